"""Raven's selection tables."""

from collections.abc import Sequence

from annotator.formats.readers import status
from annotator.formats.reading import (
    Format,
    Reading,
    TableBox,
    band,
    exact,
    place_of,
    points_left_out,
)
from annotator.formats.table import Column, Row, Table
from classifier.errors import TableError

_BEGIN, _END, _OFFSET = "Begin Time (s)", "End Time (s)", "File Offset (s)"
_LOW, _HIGH = "Low Freq (Hz)", "High Freq (Hz)"
_LABELS = ("Annotation", "Species", "Tags", "Common Name", "Label", "Call Type", "Class", "Type")

COLUMNS = (
    *(Column(name=name, number=True) for name in (_BEGIN, _END)),
    Column(name=_OFFSET, number=True, required=False),
    *(
        Column(name=name, number=True, required=False, filled=False)
        for name in (_LOW, _HIGH, "Channel")
    ),
    *(
        Column(name=name, required=False, filled=False)
        for name in ("Selection", "View", "Begin Path", "Begin File", *_LABELS)
    ),
    *status.COLUMNS,
)


def read(table: Table) -> Reading:
    rows = _one_view(table.rows(COLUMNS))
    if len(set(map(_file, rows))) > 1 and _OFFSET not in rows[0].numbers:
        raise TableError(f"It covers several files, so it needs the measurement {_OFFSET}.")
    filled = [name for name in _LABELS if any(row.texts.get(name) for row in rows)]
    spans = [row for row in rows if row.numbers[_BEGIN] != row.numbers[_END]]
    notes = [f"The labels are those in the column {filled[0]}."] if len(filled) > 1 else []
    return Reading(
        boxes=[_box(row, row.texts[filled[0]] if filled else "") for row in spans],
        notes=notes + points_left_out(len(rows) - len(spans)),
        model_result=any(map(status.is_model_result, rows)),
    )


def _one_view(rows: Sequence[Row]) -> list[Row]:
    """Each view repeats a selection's row, and so does each channel that it spans."""
    chosen: dict[object, Row] = {}
    for row in rows:
        selection = row.texts.get("Selection") or row.line
        key = (selection, _file(row), row.numbers[_BEGIN], row.numbers[_END])
        if key not in chosen or (_is_waveform(chosen[key]) and not _is_waveform(row)):
            chosen[key] = row
    return list(chosen.values())


def _is_waveform(row: Row) -> bool:
    return row.texts.get("View", "").casefold().startswith("waveform")


def _file(row: Row) -> str:
    return row.texts.get("Begin Path") or row.texts.get("Begin File", "")


def _box(row: Row, label: str) -> TableBox:
    """Over several files the times run on, and the offset places the box in its own."""
    start_s, end_s = row.numbers[_BEGIN], row.numbers[_END]
    offset_s = row.numbers.get(_OFFSET, start_s)
    if abs(offset_s - start_s) > 0.001:  # Raven rounds the offset more than the times.
        if not _file(row):
            raise TableError("It covers several files, so it needs the measurement Begin File.")
        start_s, end_s = offset_s, exact(offset_s + end_s - start_s)
    low_hz, high_hz = band(row.numbers.get(_LOW), row.numbers.get(_HIGH))
    if _is_waveform(row) and not low_hz:  # Drawn on a waveform, it spans every frequency.
        low_hz = high_hz = None
    return TableBox(
        place=place_of(row),
        file=_file(row),
        start_s=start_s,
        end_s=end_s,
        low_hz=low_hz,
        high_hz=high_hz,
        channel=row.numbers.get("Channel"),
        label=label,
        status=status.status_of(row),
    )


FORMAT = Format("Raven", lambda table: table.has(COLUMNS), read)
