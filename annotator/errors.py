"""What the services refuse. Each message is written for the user."""

from classifier.errors import CallboxError


class InputError(CallboxError):
    """A value that can't be accepted, with the name of the field that holds it."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


class ConflictError(CallboxError):
    """A change to something that has itself changed since it was read."""
