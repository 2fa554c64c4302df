"""The CSV of calls, one row each, that both `callbox analyze` and the server's export write."""

import csv
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

_BOX_COLUMNS = ("file", "start_s", "end_s", "low_hz", "high_hz", "label", "confidence", "channel")
_DECIMALS_BY_UNIT = {"s": 6, "hz": 1}
_OTHER_DECIMALS = 4
_FORMULA_SIGNS = ("=", "+", "-", "@")


def call_columns(measurement_names: Iterable[str]) -> list[str]:
    return [*_BOX_COLUMNS, *measurement_names]


def csv_lines(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> Iterator[str]:
    """The header, then a line a row. A value that is absent, None or not finite is left blank."""
    writer = csv.writer(_Echo())
    decimals = {
        name: _DECIMALS_BY_UNIT.get(name.rpartition("_")[2], _OTHER_DECIMALS) for name in columns
    }
    yield writer.writerow(_as_text(name) for name in columns)
    for row in rows:
        yield writer.writerow([_cell(row.get(name), decimals[name]) for name in columns])


class _Echo:
    """A file for `csv.writer` that hands each line back."""

    def write(self, line: str) -> str:
        return line


def _cell(value: object, decimals: int) -> object:
    if isinstance(value, float):
        return f"{value:z.{decimals}f}".rstrip("0").rstrip(".") if math.isfinite(value) else None
    return _as_text(value) if isinstance(value, str) else value


def _as_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_SIGNS) else text
