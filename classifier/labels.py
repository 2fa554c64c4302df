"""What calls and clips are labelled with."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LabelSpec:
    """A call type, or a species with its code as the name."""

    name: str
    description: str
    dominant_hz: float | None = None
