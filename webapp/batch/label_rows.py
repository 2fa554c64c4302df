"""What tables teach: the rows that hold a person's verdict, with each label spelled one way."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from annotator.formats.folder import Part
from annotator.formats.labels import means_no_call, one_spelling
from annotator.formats.reading import Status, TableBox, TableClip, left_out
from annotator.formats.table import heading_key
from classifier.profile import Profile
from webapp.batch.find import RecordingFile

# What Callbox's exports say of a call or a clip, and so is no fact about its recording.
_NOT_METADATA = (
    *("confidence", "score", "source", "proposed_label", "model", "settings", "start_time"),
)
_NOT_WHOLE = (
    "a box around one call doesn't say what else its clip holds "
    "(give --every-call if the tables box every call)"
)


@dataclass(frozen=True, slots=True)
class LabelRow:
    place: str
    row: TableBox | TableClip
    labels: tuple[str, ...]
    """Empty where a person found no call."""
    metadata: dict[str, str]
    """The other columns' filled cells, by heading."""


def label_rows(
    shares: Mapping[RecordingFile, Sequence[Part]], profile: Profile[Any], *, every_call: bool
) -> tuple[dict[RecordingFile, list[LabelRow]], list[str]]:
    """Each recording's rows, and notes on how the tables were understood."""
    takes_boxes = every_call or not profile.clip_s
    parts = [part for own in shares.values() for part in own]
    notes = left_out(_why_not(box, takes_boxes) for part in parts for box in part.boxes)
    if any(part.reading.model_result for part in parts):
        notes.append("This looks like a model's result. Every row is taken as checked by a person.")
    not_facts = {heading_key(name) for name in (*_NOT_METADATA, *profile.measurement_names)}
    rows = {
        file: [row for part in own for row in _rows(part, takes_boxes, not_facts)]
        for file, own in shares.items()
    }
    written = (name for own in rows.values() for row in own for name in row.labels)
    spelling = one_spelling(written, known=[label.name for label in profile.labels])
    kept = {name: chosen for name, chosen in spelling.items() if not means_no_call(name)}
    if changed := [name for name in spelling if kept.get(name) != name]:
        read = (f"“{name}” as {kept.get(name, 'no call')}" for name in changed)
        notes.append(f"Read {', '.join(read)}.")
    return {
        file: [replace(row, labels=tuple(filter(None, map(kept.get, row.labels)))) for row in own]
        for file, own in rows.items()
    }, notes


def _rows(part: Part, takes_boxes: bool, not_facts: set[str]) -> Iterator[LabelRow]:
    rows: list[TableBox | TableClip] = [*part.clips]
    rows += (box for box in part.boxes if not _why_not(box, takes_boxes))
    for row in rows:
        rejected = isinstance(row, TableBox) and row.status == Status.REJECTED
        facts = {n: cell for n, cell in row.metadata.items() if heading_key(n) not in not_facts}
        yield LabelRow(part.place_of(row), row, () if rejected else row.labels, facts)


def _why_not(box: TableBox, takes_boxes: bool) -> str:
    if not takes_boxes:
        return _NOT_WHOLE
    if box.status == Status.PROPOSED:
        return "nobody has confirmed them"
    return "" if box.label or box.status == Status.REJECTED else "they have no label"
