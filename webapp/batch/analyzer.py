"""Turning one recording into rows of the calls CSV."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from annotator.formats.calls_csv import call_row
from annotator.formats.segments_csv import SegmentRow
from classifier.audio.reader import Audio, open_audio
from classifier.calls import Segment
from classifier.errors import CallboxError
from classifier.learning.model_file import Model
from classifier.profile import Profile
from classifier.progress import Progress
from webapp.batch.find import RecordingFile

_ROUNDING_S = 0.01  # A segment that is the whole file often has its end rounded up.


@dataclass
class Outcome:
    name: str
    rows: list[dict[str, object]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    failed: bool = False


@dataclass(frozen=True, kw_only=True)
class Analyzer:
    profile: Profile[Any]
    model: Model | None
    settings: Any
    time_expansion: float | None
    segments: Mapping[RecordingFile, Sequence[SegmentRow]] | None
    """The stretches to describe; with None, calls are detected."""

    def run(self, file: RecordingFile, progress: Progress) -> Outcome:
        """Whatever goes wrong fails this recording alone."""
        try:
            with open_audio(file.path, time_expansion=self.time_expansion) as audio:
                outcome = Outcome(file.name, notes=list(audio.notes))
                if self.segments is None:
                    self._detect(audio, outcome, progress)
                else:
                    self._describe(audio, outcome, self.segments[file])
                return outcome
        except CallboxError as error:
            reason = str(error)
        except Exception as error:
            reason = f"The analysis failed unexpectedly ({type(error).__name__}: {error})."
        return Outcome(file.name, problems=[reason], failed=True)

    def _detect(self, audio: Audio, outcome: Outcome, progress: Progress) -> None:
        analysis = self.profile.analyze(
            audio, model=self.model, settings=self.settings, progress=progress
        )
        outcome.rows = [call_row(outcome.name, call) for call in analysis.calls]
        outcome.notes += analysis.notes

    def _describe(self, audio: Audio, outcome: Outcome, rows: Sequence[SegmentRow]) -> None:
        inside: dict[SegmentRow, Segment] = {}
        for row in rows:
            segment = Segment(max(row.start_s, 0), min(row.end_s, audio.duration_s))
            subject = f"The segment on line {row.line}, {row.start_s} to {row.end_s} s,"
            recording = f"the recording's {audio.duration_s:.3f} s"
            if segment.end_s <= segment.start_s:
                outcome.problems.append(f"{subject} lies outside {recording} and was left out.")
                continue
            if max(segment.start_s - row.start_s, row.end_s - segment.end_s) > _ROUNDING_S:
                outcome.notes.append(f"{subject} lies partly outside {recording}.")
            inside[row] = segment
        calls = self.profile.describe(
            audio, list(inside.values()), model=self.model, settings=self.settings
        )
        # A Decimal is written unrounded, so the result joins to the user's table on these times.
        outcome.rows = [
            call_row(outcome.name, call)
            | {"start_s": Decimal(str(row.start_s)), "end_s": Decimal(str(row.end_s))}
            for row, call in zip(inside, calls, strict=True)
        ]
