"""The CSV of calls, one row each, that both `callbox analyze` and the server's export write."""

import csv
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from annotator.formats.cells import as_text
from classifier.calls import Call

_BOX_COLUMNS = ("start_s", "end_s", "low_hz", "high_hz", "label", "confidence", "channel")
_DECIMALS_BY_UNIT = {"s": 6, "hz": 1, "score": 6}  # Rare species' scores would tie with fewer.
_OTHER_DECIMALS = 4


def call_columns(measurement_names: Iterable[str]) -> list[str]:
    return ["file", *_BOX_COLUMNS, *measurement_names]


def call_row(file: str, call: Call) -> dict[str, object]:
    box = {name: getattr(call, name) for name in _BOX_COLUMNS}
    return {"file": file, **box, **call.measurements}


def csv_lines(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> Iterator[str]:
    """The header, then a line a row. A value that is absent, None or not finite is left blank."""
    writer = csv.writer(_Echo())
    decimals = {
        name: _DECIMALS_BY_UNIT.get(name.rpartition("_")[2], _OTHER_DECIMALS) for name in columns
    }
    yield writer.writerow(as_text(name) for name in columns)
    for row in rows:
        yield writer.writerow([_cell(row.get(name), decimals[name]) for name in columns])


class _Echo:
    """A file for `csv.writer` that hands each line back."""

    def write(self, line: str) -> str:
        return line


def _cell(value: object, decimals: int) -> object:
    if isinstance(value, float):
        return f"{value:z.{decimals}f}".rstrip("0").rstrip(".") if math.isfinite(value) else None
    return as_text(value) if isinstance(value, str) else value
