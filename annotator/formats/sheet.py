"""A sheet of metadata: a row for each recording, and any columns."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from annotator.formats.table import Column, heading_key, tables_in
from classifier.errors import TableError

ANIMAL = "animal"
"""The one name that has a meaning: training and evaluation are split by it."""

_FILE = Column(
    name="file",
    also=("file name", "recording", "recording name", "audio file", "sound file", "wav", "path"),
    filled=False,
)
_DECIMAL_COMMA = re.compile(r"-?\d+(,\d+)?")
_WHOLE = re.compile(r"(-?\d+)\.0+")
_DATE = re.compile(r"(\d\d?)([./-])(\d\d?)\2(\d{4})")


@dataclass(frozen=True, slots=True)
class SheetRow:
    line: int
    file: str
    values: dict[str, str]
    """The filled cells, by the names of their columns."""


def read_sheet(content: bytes) -> tuple[list[str], list[SheetRow]]:
    """The columns and rows of a table, or of a workbook's first sheet that names files."""
    table = next((table for table in tables_in(content) if table.has([_FILE])), None)
    if table is None:
        raise TableError(
            "No column is named file. The sheet needs one, with the recordings' names, "
            "beside the columns to attach."
        )
    keys = [metadata_name(heading).casefold() for heading in table.headings([_FILE]) if heading]
    if twice := [key for key in keys if keys.count(key) > 1]:
        raise TableError(f"There are two columns named {twice[0]}. Rename one of them.")
    rows = table.rows([_FILE])
    headings = dict.fromkeys(heading for row in rows for heading in row.others)
    columns = {
        metadata_name(heading): _as_typed([row.others.get(heading, "") for row in rows])
        for heading in headings
    }
    if ANIMAL in columns:  # `p1` and `P1` must not land on both sides of a split.
        first: dict[str, str] = {}
        columns[ANIMAL] = [first.setdefault(name.casefold(), name) for name in columns[ANIMAL]]
    return list(columns), [
        SheetRow(
            row.line, row.texts["file"], {n: cells[at] for n, cells in columns.items() if cells[at]}
        )
        for at, row in enumerate(rows)
    ]


def metadata_name(heading: str) -> str:
    return ANIMAL if heading_key(heading) in (ANIMAL, f"{ANIMAL}id") else heading


def _as_typed(cells: Sequence[str]) -> list[str]:
    """A column without what saving it has done to its numbers and dates. `007` stays."""
    filled = list(filter(None, cells))
    # A column of `1,250` and `2,500` may be in thousands, and so is left as it is.
    if all(map(_DECIMAL_COMMA.fullmatch, filled)) and any(
        len(cell.partition(",")[2]) not in (0, 3) for cell in filled
    ):
        cells = [cell.replace(",", ".") for cell in cells]
    dates = _iso_dates(filled)
    return [
        dates.get(cell) or (whole[1] if (whole := _WHOLE.fullmatch(cell)) else cell)
        for cell in cells
    ]


def _iso_dates(cells: Sequence[str]) -> dict[str, str]:
    """Empty unless all are dates and only one order of day and month fits. Dots put day first."""
    found = [match for cell in cells if (match := _DATE.fullmatch(cell))]
    if len(found) < len(cells):
        return {}
    fitting = []
    for day, month in [(1, 3)] if all(match[2] == "." for match in found) else [(1, 3), (3, 1)]:
        with suppress(ValueError):
            fitting.append(
                {m[0]: date(int(m[4]), int(m[month]), int(m[day])).isoformat() for m in found}
            )
    return fitting[0] if len(fitting) == 1 else {}
