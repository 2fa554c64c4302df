"""The one reader of text tables, in whichever way people and their programs have saved them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import BinaryIO

import charset_normalizer

from annotator.formats.cells import decimal_marks, from_text, readings
from classifier.errors import TableError

MAX_TABLE_BYTES = 200_000_000
MAX_TITLE_LINES = 100

_SEPARATORS = ",\t;| "
_MAX_HEADER_CHARS = 100_000


@dataclass(frozen=True, kw_only=True)
class Column:
    name: str
    also: tuple[str, ...] = ()
    """Other headings that it may have."""
    number: bool = False
    required: bool = True
    """Whether the header must name it."""
    filled: bool = True
    """Whether every row must have a value in it, if the header names it."""
    joined_by: str = ""
    """What joins the several values that one of its cells may hold."""


@dataclass(frozen=True, slots=True)
class Row:
    """One row's cells, under the names by which their columns were asked for."""

    line: int
    texts: dict[str, str]
    """Empty where the cell is, and absent where the column is."""
    numbers: dict[str, float]
    """Absent where the cell is empty."""
    others: dict[str, str]
    """The filled cells of the columns that weren't asked for, by heading."""


@dataclass(frozen=True)
class _Header:
    line: int
    separator: str
    headings: list[str]
    places: dict[Column, int]


def read_table(file: BinaryIO, columns: Sequence[Column]) -> list[Row]:
    """Read a table with these columns, in any order. TableError names the line at fault."""
    lines = io.StringIO(_decode(file), newline=None)
    header = _find_header(lines, columns)
    records = dict(_records(lines, header))
    texts = {column.name: at for column, at in header.places.items() if not column.number}
    numbers = {column.name: at for column, at in header.places.items() if column.number}
    others = {
        from_text(heading): at
        for at, heading in enumerate(header.headings)
        if heading and at not in header.places.values()
    }
    values = {
        cells[at]: readings(cells[at]) for cells in records.values() for at in numbers.values()
    }
    marks = decimal_marks(values.values())
    if not marks:  # Spreadsheets separate with semicolons where the comma is the decimal mark.
        commas = any("," in cell for cell in values)
        marks = {"," if commas and header.separator == ";" else "."}
    return [
        Row(
            line,
            {name: from_text(cells[at]) for name, at in texts.items()},
            {
                name: _number(cells[at], values[cells[at]], marks, where=f"Line {line}: {name}")
                for name, at in numbers.items()
                if cells[at]
            },
            {heading: from_text(cells[at]) for heading, at in others.items() if cells[at]},
        )
        for line, cells in records.items()
    ]


def heading_key(name: str) -> str:
    """What is left of a column's name without case and spacing: `Start (s)` is `start_s`."""
    return re.sub(r"[\W_]", "", name.casefold())


def _decode(file: BinaryIO) -> str:
    content = file.read(MAX_TABLE_BYTES + 1)
    if len(content) > MAX_TABLE_BYTES:
        raise TableError(f"The table is larger than the limit of {MAX_TABLE_BYTES // 10**6} MB.")
    # A table has too little prose to judge an encoding by, so the first that fits is taken.
    text = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"], steps=1, chunk_size=4
    ).best()
    if text is None:
        raise TableError("This isn't a text table. Save it as CSV in UTF-8.")
    return str(text)


def _find_header(lines: Iterator[str], columns: Sequence[Column]) -> _Header:
    """The first line that, split at some separator, names all the required columns."""
    by_key = {heading_key(name): one for one in columns for name in (one.name, *one.also)}
    required = fewest_missing = [column.name for column in columns if column.required]
    for line, text in enumerate(islice(lines, MAX_TITLE_LINES + 1), start=1):
        for separator in _SEPARATORS:
            split = csv.reader(
                [text[:_MAX_HEADER_CHARS]], delimiter=separator, skipinitialspace=True
            )
            headings = [heading.strip() for heading in next(split)]
            named = [by_key.get(heading_key(heading)) for heading in headings]
            names = [column.name for column in named if column]
            missing = [name for name in required if name not in names]
            if not missing:
                if twice := [name for name in names if names.count(name) > 1]:
                    raise TableError(f"Line {line}: there are two columns named {twice[0]}.")
                places = {column: at for at, column in enumerate(named) if column}
                return _Header(line, separator, headings, places)
            fewest_missing = min(fewest_missing, missing, key=len)
    raise TableError(
        f"No column is named {' or '.join(fewest_missing)}. "
        f"The table needs a header with {', '.join(required)}."
    )


def _records(lines: Iterator[str], header: _Header) -> Iterator[tuple[int, list[str]]]:
    """Each row's line and cells, passing over empty rows and repeats of the header."""
    width = len(header.headings)
    keys = {at: heading_key(header.headings[at]) for at in header.places.values()}
    # A list that was typed without quotes is split like the row. In the last column that is plain.
    last, last_at = max(header.places.items(), key=lambda place: place[1])
    spills = last.joined_by == header.separator and not any(header.headings[last_at + 1 :])
    for line, cells in _split(lines, header):
        if not any(cells):
            continue
        if spills:
            cells[last_at:] = [last.joined_by.join(filter(None, cells[last_at:]))]
        if any(cells[width:]):
            raise TableError(
                f"Line {line} has more cells than the header. "
                f"Put quotes around any cell that holds {header.separator!r}."
            )
        cells += [""] * (width - len(cells))
        for column, at in header.places.items():
            if column.filled and not cells[at]:
                raise TableError(f"Line {line}: {column.name} is empty.")
        if any(heading_key(cells[at]) != key for at, key in keys.items()):
            yield line, cells


def _split(lines: Iterator[str], header: _Header) -> Iterator[tuple[int, list[str]]]:
    # A strict reader refuses a quote that is never closed, where a lax one swallows the rows below.
    # It would also refuse spaces after a closing quote.
    padded_quote = re.compile(rf'(?<!")" +(?=[{header.separator}\n]|$)')
    trimmed = (padded_quote.sub('"', line) for line in lines)
    reader = csv.reader(trimmed, delimiter=header.separator, skipinitialspace=True, strict=True)
    line = header.line + 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        raise TableError(f"Line {line} can't be split into cells. Check its quotes.") from error


def _number(cell: str, values: dict[str, float], marks: set[str], *, where: str) -> float:
    """The cell's only value, or else the one under the decimal mark that the table uses."""
    if not values:
        raise TableError(f"{where} is {cell!r}, which is not a number.")
    if len(set(values.values())) == 1:
        return next(iter(values.values()))
    own_mark = "," if "," in cell else "."
    if marks != {own_mark}:
        raise TableError(
            f"{where} is {cell!r}, which could mean {values[',']:g} or {values['.']:g}. "
            "Use one decimal mark throughout, and no thousands separator."
        )
    return values[own_mark]
