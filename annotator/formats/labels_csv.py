"""A table of people's labels, for calls or for clips. Callbox's own exports are such tables."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, BinaryIO

from annotator.formats.labels import label_key, one_spelling
from annotator.formats.segments_csv import FILE, TIMES, times_of
from annotator.formats.table import Column, Row, heading_key, read_table
from classifier.calls import Segment
from classifier.errors import TableError
from classifier.profile import Profile

_JOINER = ";"
_VERDICTS = (
    Column(name="status", required=False, filled=False),
    Column(name="present", required=False, filled=False),
)
_BOX = tuple(
    Column(name=name, number=True, required=False, filled=False)
    for name in ("low_hz", "high_hz", "channel")
)
_CALL_COLUMNS = (FILE, *TIMES, Column(name="label", also=("labels",), filled=False))
_CLIP_COLUMNS = (
    FILE,
    *(replace(column, required=False, filled=False) for column in TIMES),
    Column(name="labels", also=("label",), filled=False, joined_by=_JOINER),
)
# What Callbox's exports say of a call or a clip, and so is no fact about its recording.
_NOT_METADATA = ("confidence", "score", "source", "proposed_label", "model")

_NO_CALL = {
    label_key(name)
    for name in ("noise", "rejected", "reject", "none", "no call", "not a call", "no frogs")
}
_UNCHECKED = {"proposed", "unconfirmed", "unreviewed", "pending"}
_PRESENT = dict.fromkeys(["1", "1.0", "1,0", "true", "yes", "y"], True)
_PRESENT |= dict.fromkeys(["0", "0.0", "0,0", "false", "no", "n"], False)


@dataclass(frozen=True, slots=True)
class LabelRow:
    line: int
    file: str
    segment: Segment | None
    """None for the whole recording."""
    labels: tuple[str, ...]
    """None at all where a person found no call."""
    metadata: dict[str, str]
    """The other columns' filled cells, by heading."""


def read_labels(file: BinaryIO, profile: Profile[Any]) -> tuple[list[LabelRow], list[str]]:
    """The rows that hold a person's verdict, and notes on how the table was understood."""
    clip_s = profile.clip_s
    rows = read_table(file, [*(_CLIP_COLUMNS if clip_s else _CALL_COLUMNS), *_VERDICTS, *_BOX])
    reasons = {row.line: _why_no_verdict(row, clip_s) for row in rows}
    notes = [
        f"Left out {count:,} of the rows: {reason}."
        for reason, count in Counter(filter(None, reasons.values())).items()
    ]
    if any("status" not in row.texts and {"confidence", "score"} & set(row.others) for row in rows):
        notes.append("This looks like a model's result. Every row is taken as checked by a person.")
    rows = [row for row in rows if not reasons[row.line]]

    written = {row.line: _labels(row) for row in rows}
    names = [name for labels in written.values() for name in labels]
    spelling = one_spelling(names, known=[label.name for label in profile.labels])
    if clip_s:
        _refuse_other_joiners(spelling)
    notes += _spelling_notes(spelling)
    kept = {name: chosen for name, chosen in spelling.items() if label_key(name) not in _NO_CALL}
    facts = _metadata_headings(rows, profile)
    return [
        LabelRow(
            row.line,
            row.texts["file"],
            _clip(row, clip_s) if clip_s else _box(row),
            tuple(kept[name] for name in written[row.line] if name in kept),
            {heading: cell for heading, cell in row.others.items() if heading in facts},
        )
        for row in rows
    ], notes


def _why_no_verdict(row: Row, clip_s: float | None) -> str:
    if row.texts.get("status", "").casefold() in _UNCHECKED:
        return "they are a model's proposals, which nobody has confirmed"
    if row.texts.get("present") == "" and row.texts.get("labels", True):
        return "their `present` is empty"
    if row.texts.get("label") == "" and not _is_denied(row):
        return "they have no label"
    if clip_s and "low_hz" in row.numbers and _is_denied(row):
        return "a rejected box doesn't say what else its clip holds"
    return ""


def _is_denied(row: Row) -> bool:
    present = row.texts.get("present") or "1"
    if present.casefold() not in _PRESENT:
        raise TableError(f"Line {row.line}: present is {present!r}, where 1 or 0 is expected.")
    return not _PRESENT[present.casefold()] or row.texts.get("status", "").casefold() == "rejected"


def _labels(row: Row) -> list[str]:
    if _is_denied(row):
        return []
    if "label" in row.texts:
        return [row.texts["label"]]
    return [name.strip() for name in row.texts["labels"].split(_JOINER) if name.strip()]


def _box(row: Row) -> Segment:
    low_hz, high_hz, channel = (row.numbers.get(column.name) for column in _BOX)
    if low_hz is not None and high_hz is not None and high_hz <= low_hz:
        raise TableError(f"Line {row.line}: high_hz ({high_hz}) is not above low_hz ({low_hz}).")
    return Segment(*times_of(row), low_hz, high_hz, None if channel is None else int(channel))


def _clip(row: Row, clip_s: float) -> Segment | None:
    if not any(column.name in row.numbers for column in TIMES):
        return None
    start_s, end_s = times_of(row)
    if "low_hz" in row.numbers:  # A box around one call tags the clip that it lies in.
        start_s = (start_s + end_s) / 2 // clip_s * clip_s
        end_s = start_s + clip_s
    return Segment(start_s, end_s)


def _refuse_other_joiners(names: Iterable[str]) -> None:
    """A name may hold a comma, but not between two names that also stand alone."""
    keys = {label_key(name): name for name in names}
    for name in keys.values():
        for joiner in ",|":
            if joiner in name and all(label_key(part) in keys for part in name.split(joiner)):
                raise TableError(f"“{name}” looks like several labels. Join them with {_JOINER!r}.")


def _spelling_notes(spelling: dict[str, str]) -> list[str]:
    changes = [
        f"“{name}” as {'no call' if label_key(name) in _NO_CALL else chosen}"
        for name, chosen in spelling.items()
        if name != chosen or label_key(name) in _NO_CALL
    ]
    return [f"Read {', '.join(changes)}."] if changes else []


def _metadata_headings(rows: Sequence[Row], profile: Profile[Any]) -> set[str]:
    own = {heading_key(name) for name in (*_NOT_METADATA, *profile.measurement_names)}
    headings = {heading for row in rows for heading in row.others}
    return {heading for heading in headings if heading_key(heading) not in own}
