"""What a user chooses about a survey's results."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class SurveyOptions:
    species: str | None = None
    """Of the nightly plot and the detection history. None is the project's first label."""
    precision: float = 0.9
    apply_thresholds: bool = False
    confirmed_only: bool = False
