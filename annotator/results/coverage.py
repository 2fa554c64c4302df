"""Which of a project's recordings have results, and why the others are left out."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from annotator.models import Job, Project
from annotator.results.metadata import Metadata
from annotator.results.report import LeftOut


class Facts(NamedTuple):
    """What results need to know of a recording."""

    pk: int
    name: str
    duration_s: float
    reviewed: bool
    start_clock: datetime | None
    utc_offset_s: int | None


class Coverage:
    def __init__(self, project: Project, *, match_case: bool = False) -> None:
        self.left_out: list[LeftOut] = []
        self._included: dict[int, Facts] = {}
        typed = {}
        columns = ("metadata", "call_count", "job__state", "job__reason", *Facts._fields)
        for metadata, call_count, state, reason, *fields in project.recordings.values_list(
            *columns
        ):
            recording = Facts(*fields)
            typed[recording.pk] = metadata
            self._included[recording.pk] = recording
            if state == Job.State.FAILED:
                self.leave_out(recording, f"Its analysis failed. {reason}")
            elif call_count is None:
                self.leave_out(recording, "It hasn't been analysed yet.")
            elif not recording.duration_s:
                self.leave_out(recording, "It holds no sound.")
        self.metadata = Metadata(typed, match_case=match_case)

    def __iter__(self) -> Iterator[Facts]:
        return iter(list(self._included.values()))

    def __len__(self) -> int:
        return len(self._included)

    def leave_out(self, recording: Facts, reason: str) -> None:
        del self._included[recording.pk]
        self.left_out.append(LeftOut(recording.pk, recording.name, reason))
