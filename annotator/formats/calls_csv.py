"""The CSV of calls, one row each, that both `callbox analyze` and the server's export write."""

import csv
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from annotator.formats.cells import as_text
from classifier.calls import Call

REVIEW_COLUMNS = ("status", "source", "proposed_label", "model", "settings")
"""What the server's export adds: who or what decided a row. None is a fact about a recording."""

_BOX_COLUMNS = ("start_s", "end_s", "low_hz", "high_hz", "label", "confidence", "channel")
_DECIMALS_BY_UNIT = {"s": 6, "hz": 1, "score": 6}  # Rare species' scores would tie with fewer.
_OTHER_DECIMALS = 4
_as_text = lru_cache(maxsize=1024)(as_text)  # Most text repeats from row to row.


def call_columns(measurement_names: Iterable[str]) -> list[str]:
    return ["file", *_BOX_COLUMNS, *measurement_names]


def call_row(file: str, call: Call) -> dict[str, object]:
    box = {name: getattr(call, name) for name in _BOX_COLUMNS}
    return {"file": file, **box, **call.measurements}


def csv_lines(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> Iterator[str]:
    """The header, then a line a row. A value that is absent, None or not finite is left blank."""
    writer = csv.writer(_Echo())
    specs = [
        f"z.{_DECIMALS_BY_UNIT.get(name.rpartition('_')[2], _OTHER_DECIMALS)}f" for name in columns
    ]
    yield writer.writerow(as_text(name) for name in columns)
    for row in rows:
        yield writer.writerow(map(_cell, map(row.get, columns), specs))


class _Echo:
    """A file for `csv.writer` that hands each line back."""

    def write(self, line: str) -> str:
        return line


def _cell(value: object, spec: str) -> object:
    if isinstance(value, float):
        return format(value, spec).rstrip("0").rstrip(".") if math.isfinite(value) else None
    return _as_text(value) if isinstance(value, str) else value
