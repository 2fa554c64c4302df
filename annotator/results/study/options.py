"""What a user chooses about a study's results."""

from collections.abc import Sequence
from dataclasses import dataclass

BOUT_GAPS_MS = (100, 250, 500, 1000, 2000)
MAX_COLUMNS = 3


@dataclass(frozen=True, kw_only=True)
class StudyOptions:
    """None leaves the choice to Callbox."""

    group_by: Sequence[str] | None = None
    """The first column's groups are compared, within the strata that the others make."""
    reference: str | None = None
    animal: str | None = None
    litter: str | None = None
    recordings_are_animals: bool = False
    match_case: bool = False
    confirmed_only: bool = False
    bout_gap_ms: int = 250
