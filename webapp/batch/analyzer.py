"""Turning one recording into rows of the result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from annotator.formats.calls_csv import call_row
from annotator.formats.folder import Part
from annotator.formats.tags_csv import tag_rows
from classifier.audio.reader import Audio, open_audio
from classifier.calls import Call, Contour, Segment
from classifier.errors import CallboxError
from classifier.learning.model_file import Model
from classifier.profile import Profile
from classifier.progress import Progress
from webapp.batch.find import RecordingFile
from webapp.batch.report import Remarks
from webapp.batch.tables import part_inside


@dataclass
class Outcome:
    name: str
    remarks: Remarks
    failed: bool = False
    count: int = 0
    """Of calls, or of clips."""
    rows: list[dict[str, object]] = field(default_factory=list)
    contours: list[tuple[dict[str, object], Contour]] = field(default_factory=list)
    """Each with its call's row."""


@dataclass(frozen=True, kw_only=True)
class Analyzer:
    profile: Profile[Any]
    model: Model
    settings: Any
    time_expansion: float | None
    segments: Mapping[RecordingFile, Sequence[Part]] | None
    """The stretches to describe; with None, calls are detected."""

    def run(self, file: RecordingFile, progress: Progress) -> Outcome:
        """Whatever goes wrong fails this recording alone."""
        try:
            with open_audio(file.path, time_expansion=self.time_expansion) as audio:
                outcome = Outcome(file.name, Remarks(notes=list(audio.notes)))
                if self.segments is None:
                    self._analyze(audio, outcome, progress)
                else:
                    self._describe(audio, outcome, self.segments[file])
                return outcome
        except CallboxError as error:
            reason = str(error)
        except Exception as error:
            reason = f"The analysis failed unexpectedly ({type(error).__name__}: {error})."
        return Outcome(file.name, Remarks(problems=[reason]), failed=True)

    def _analyze(self, audio: Audio, outcome: Outcome, progress: Progress) -> None:
        analysis = self.profile.analyze(
            audio, model=self.model, settings=self.settings, progress=progress
        )
        outcome.remarks.notes += analysis.notes
        if self.profile.clip_s:
            outcome.count = len(analysis.clips)
            outcome.rows += tag_rows(outcome.name, analysis.clips)
        else:
            for call in analysis.calls:
                _add_call(outcome, call)

    def _describe(self, audio: Audio, outcome: Outcome, parts: Sequence[Part]) -> None:
        pairs: list[tuple[Segment, Segment]] = []
        for part, box in [(each, box) for each in parts for box in each.boxes]:
            given = box.segment_at(audio.time_expansion)
            times = Segment(given.start_s, given.end_s)
            inside = part_inside(times, audio, place=part.place_of(box), remarks=outcome.remarks)
            if inside:
                pairs.append((given, inside))
        calls = self.profile.describe(
            audio, [inside for _, inside in pairs], model=self.model, settings=self.settings
        )
        for (given, _), call in zip(pairs, calls, strict=True):
            # A Decimal is written unrounded, so the result joins to the user's table on its times.
            _add_call(
                outcome, call, start_s=Decimal(str(given.start_s)), end_s=Decimal(str(given.end_s))
            )


def _add_call(outcome: Outcome, call: Call, **cells: object) -> None:
    row = call_row(outcome.name, call) | cells
    outcome.count += 1
    outcome.rows.append(row)
    if call.contour:
        outcome.contours.append((row, call.contour))
