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
_VERDICTS = tuple(
    Column(name=name, required=False, filled=False) for name in ("status", "confirmed", "present")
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
_NOT_METADATA = ("confidence", "score", "source", "proposed_label", "model", "start_time")

_NO_CALL = {
    label_key(name)
    for name in ("noise", "rejected", "reject", "none", "no call", "not a call", "no frogs")
}
_UNCHECKED = {"proposed", "unconfirmed", "unreviewed", "pending"}
_FLAGS = dict.fromkeys(["1", "1.0", "1,0", "true", "yes", "y"], True)
_FLAGS |= dict.fromkeys(["0", "0.0", "0,0", "false", "no", "n", ""], False)


@dataclass(frozen=True, slots=True)
class LabelRow:
    line: int
    file: str
    segment: Segment | None
    """None for the whole recording."""
    labels: tuple[str, ...]
    """Empty where a person found no call."""
    metadata: dict[str, str]
    """The other columns' filled cells, by heading."""


def read_labels(file: BinaryIO, profile: Profile[Any]) -> tuple[list[LabelRow], list[str]]:
    """The rows that hold a person's verdict, and notes on how the table was understood."""
    of_clips = profile.clip_s is not None
    rows = read_table(file, [*(_CLIP_COLUMNS if of_clips else _CALL_COLUMNS), *_VERDICTS, *_BOX])
    reasons = _why_not_whole_clips(rows) if of_clips else [_why_no_verdict(row) for row in rows]
    notes = [
        f"Left out {count:,} of the rows: {reason}."
        for reason, count in Counter(filter(None, reasons)).items()
    ]
    if any(map(_is_bare_result, rows)):
        notes.append("This looks like a model's result. Every row is taken as checked by a person.")
    rows = [row for row, reason in zip(rows, reasons, strict=True) if not reason]

    written = {row.line: _labels(row) for row in rows}
    names = [name for labels in written.values() for name in labels]
    spelling = one_spelling(names, known=[label.name for label in profile.labels])
    if of_clips:
        _refuse_other_joiners(spelling)
    notes += _spelling_notes(spelling)
    kept = {name: chosen for name, chosen in spelling.items() if label_key(name) not in _NO_CALL}
    facts = _metadata_headings(rows, profile)
    return [
        LabelRow(
            row.line,
            row.texts["file"],
            _clip(row) if of_clips else _box(row),
            tuple(kept[name] for name in written[row.line] if name in kept),
            {heading: cell for heading, cell in row.others.items() if heading in facts},
        )
        for row in rows
    ], notes


def _why_no_verdict(row: Row) -> str:
    if row.texts.get("status", "").casefold() in _UNCHECKED or not _flag(row, "confirmed"):
        return "nobody has confirmed them"
    if row.texts.get("present") == "":
        return "their `present` is empty"
    if row.texts.get("label") == "" and not _is_denied(row):
        return "they have no label"
    return ""


def _why_not_whole_clips(rows: Sequence[Row]) -> list[str]:
    """What a clip doesn't list is learned as absent, so only clips judged whole count."""
    clips = [(row.texts["file"], _clip(row)) for row in rows]
    reasons = {}
    for clip, row in zip(clips, rows, strict=True):
        if "low_hz" in row.numbers:
            reasons[clip] = "a box around one call doesn't say what else its clip holds"
        elif _why_no_verdict(row):
            reasons[clip] = "their clips have species that nobody has confirmed or ruled out"
    return [reasons.get(clip, "") for clip in clips]


def _is_bare_result(row: Row) -> bool:
    has_review = "status" in row.texts or "confirmed" in row.texts
    return not has_review and ("confidence" in row.others or "score" in row.others)


def _is_denied(row: Row) -> bool:
    return not _flag(row, "present") or row.texts.get("status", "").casefold() == "rejected"


def _flag(row: Row, name: str) -> bool:
    """True where the table has no such column."""
    cell = row.texts.get(name, "1")
    if cell.casefold() not in _FLAGS:
        raise TableError(f"Line {row.line}: {name} is {cell!r}, where 1 or 0 is expected.")
    return _FLAGS[cell.casefold()]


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


def _clip(row: Row) -> Segment | None:
    is_timed = any(column.name in row.numbers for column in TIMES)
    return Segment(*times_of(row)) if is_timed else None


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
