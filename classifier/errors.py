"""Errors whose message is written for the user."""


class CallboxError(Exception):
    """Input that Callbox can't work with. The message names the cause and is safe to show."""


class AudioError(CallboxError):
    """A recording that can't be read or analysed."""


class ModelError(CallboxError):
    """A file that isn't a usable Callbox model."""


class SettingsError(CallboxError):
    """Analysis settings that are unknown or out of range."""


class TrainingError(CallboxError):
    """Labels that no model can be trained on. The message says what to label next."""


class TableError(CallboxError):
    """A table that is unreadable or ambiguous."""
