"""What an import would do. Making the plan reads no audio and changes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import msgspec

from annotator.errors import InputError
from annotator.formats.folder import Files, Part, match_parts, read_folder
from annotator.formats.reading import Status
from annotator.models import Project, Recording
from annotator.services.imports import placing
from annotator.services.imports.mapping import LabelChoice, Mapped, map_labels
from annotator.services.imports.placing import PlannedBox, PlannedClip
from annotator.services.vocabulary import Vocabulary
from classifier.errors import TableError

MAX_FILES = 20_000
MAX_ROWS = 100_000  # Storing more would keep other writers waiting for too long.

_MODEL_RESULT = (
    "It has a model's scores and no status, so its rows count as unchecked. "
    "If you have checked them, add a column named status that says confirmed."
)


class MatchChoice(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    table: str
    file: str | None = None
    """None for the whole table."""
    recording: int | None
    """None to leave the rows out."""


class Choices(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    matches: Sequence[MatchChoice] = ()
    labels: Sequence[LabelChoice] = ()
    skip_unmatched: bool = False
    every_call: bool = False
    """Whether the tables box every call, so that the clips of their recordings are reviewed."""


@dataclass(kw_only=True, eq=False)
class Entry:
    """The rows of one table that are about one recording, or a file that gave none."""

    table: str
    file: str = ""
    format: str = ""
    rows: int = 0
    recording: Recording | None = None
    candidates: list[int] = field(default_factory=list)
    left_out: bool = False
    fault: str = ""
    notes: list[str] = field(default_factory=list)
    boxes: list[PlannedBox] = field(default_factory=list)
    clips: list[PlannedClip] = field(default_factory=list)
    boxes_every_call: bool = False


@dataclass(frozen=True)
class Plan:
    tables: list[Entry]
    labels: list[Mapped]

    @property
    def unchecked(self) -> int:
        return sum(box.status == Status.PROPOSED for entry in self.tables for box in entry.boxes)


def make_plan(*, project: Project, files: Files, choices: Choices) -> Plan:
    if len(files) > MAX_FILES:
        raise InputError("files", f"That is more than the limit of {MAX_FILES:,} files at a time.")
    folder = read_folder(files, tags_clips=project.tags_clips, max_rows=MAX_ROWS)
    recordings = {recording.name: recording for recording in project.recordings.all()}
    match_parts(folder.parts, {name: each.uploaded_as for name, each in recordings.items()})
    entries = {part: _entry(part, recordings) for part in folder.parts}
    tables = [
        *(Entry(table=path, fault=fault) for path, fault in folder.faults.items()),
        *entries.values(),
        *(Entry(table=path, notes=[why], left_out=True) for path, why in folder.others.items()),
    ]
    _follow(choices.matches, tables, {each.pk: each for each in recordings.values()})
    taken = {part: entry.recording for part, entry in entries.items() if entry.recording}
    vocabulary = Vocabulary(project.pk)
    mapped = map_labels(
        (name for part in taken for name in placing.written_labels(part)),
        choices.labels,
        vocabulary,
    )
    for part, recording in taken.items():
        entry = entries[part]
        of_checked_boxes = not (part.reading.model_result or part.reading.of_clips)
        entry.boxes_every_call = choices.every_call and of_checked_boxes
        try:
            entry.boxes = list(placing.placed_boxes(part, recording, mapped, vocabulary))
            entry.clips = placing.placed_clips(part, recording, mapped)
            if project.tags_clips and (entry.clips or entry.boxes_every_call):
                placing.check_clips(entry.clips, recording, project.analyzer.clip_s or 0)
            elif not project.tags_clips:
                placing.check_agreement(entry.boxes)
        except TableError as error:
            entry.fault = str(error)
    return Plan(tables, list(mapped.values()))


def _entry(part: Part, recordings: dict[str, Recording]) -> Entry:
    notes = [*part.reading.notes, *([_MODEL_RESULT] if part.reading.model_result else [])]
    return Entry(
        table=part.table,
        file=part.file,
        format=part.reading.format,
        rows=part.size,
        recording=recordings.get(part.recording or ""),
        candidates=[recordings[name].pk for name in part.candidates],
        notes=notes,
    )


def _follow(
    matches: Sequence[MatchChoice], entries: Sequence[Entry], recordings: dict[int, Recording]
) -> None:
    chosen = {(match.table, match.file): match.recording for match in matches}
    known = {(entry.table, file) for entry in entries for file in (entry.file, None)}
    for (table, file), pk in chosen.items():
        if (table, file) not in known:
            raise InputError(
                "choices", f"The files have no rows of {file or 'any file'} in {table}."
            )
        if pk is not None and pk not in recordings:
            raise InputError("choices", f"This project has no recording {pk}.")
    for entry in entries:
        for key in ((entry.table, None), (entry.table, entry.file)):
            if key in chosen:
                entry.recording = recordings.get(chosen[key] or 0) if entry.format else None
                entry.left_out = chosen[key] is None
