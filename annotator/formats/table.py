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


@dataclass(frozen=True, slots=True)
class Row:
    """One row's cells, under the names by which their columns were asked for."""

    line: int
    texts: dict[str, str]
    numbers: dict[str, float]


@dataclass(frozen=True)
class _Header:
    line: int
    separator: str
    keys: list[str]


def read_table(file: BinaryIO, *, texts: Sequence[str], numbers: Sequence[str]) -> list[Row]:
    """Read the named columns, which every row must fill. TableError names the line at fault."""
    lines = io.StringIO(_decode(file), newline=None)
    columns = [*texts, *numbers]
    header = _find_header(lines, columns)
    records = dict(_records(lines, header, columns))
    read = {line: {name: readings(row[name]) for name in numbers} for line, row in records.items()}
    marks = decimal_marks(cell for row in read.values() for cell in row.values())
    if not marks:  # Spreadsheets separate with semicolons where the comma is the decimal mark.
        commas = any("," in row[name] for row in records.values() for name in numbers)
        marks = {"," if commas and header.separator == ";" else "."}
    return [
        Row(
            line,
            {name: from_text(row[name]) for name in texts},
            {
                name: _number(row[name], values, marks, where=f"Line {line}: {name}")
                for name, values in read[line].items()
            },
        )
        for line, row in records.items()
    ]


def _decode(file: BinaryIO) -> str:
    content = file.read(MAX_TABLE_BYTES + 1)
    if len(content) > MAX_TABLE_BYTES:
        raise TableError(f"The table is larger than the limit of {MAX_TABLE_BYTES // 10**6} MB.")
    text = charset_normalizer.from_bytes(content).best()
    if text is None:
        raise TableError("This isn't a text table. Save it as CSV.")
    return str(text)


def _key(name: str) -> str:
    """What is left of a column's name without case and spacing: `Start (s)` is `start_s`."""
    return re.sub(r"[\W_]", "", name.casefold())


def _find_header(lines: Iterator[str], columns: Sequence[str]) -> _Header:
    """The first line that, split at some separator, names all the columns."""
    fewest_missing = list(columns)
    for line, text in enumerate(islice(lines, MAX_TITLE_LINES + 1), start=1):
        for separator in _SEPARATORS:
            names = csv.reader(
                [text[:_MAX_HEADER_CHARS]], delimiter=separator, skipinitialspace=True
            )
            keys = [_key(name) for name in next(names)]
            missing = [name for name in columns if _key(name) not in keys]
            if not missing:
                if twice := [name for name in columns if keys.count(_key(name)) > 1]:
                    raise TableError(f"Line {line}: there are two columns named {twice[0]}.")
                return _Header(line, separator, keys)
            fewest_missing = min(fewest_missing, missing, key=len)
    raise TableError(
        f"No column is named {' or '.join(fewest_missing)}. "
        f"The table needs a header with {', '.join(columns)}."
    )


def _records(
    lines: Iterator[str], header: _Header, columns: Sequence[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line and wanted cells, passing over empty rows and repeats of the header."""
    places = {name: header.keys.index(_key(name)) for name in columns}
    for line, cells in _split(lines, header):
        if not any(cells):
            continue
        if any(cells[len(header.keys) :]):
            raise TableError(
                f"Line {line} has more cells than the header. "
                f"Put quotes around any cell that holds {header.separator!r}."
            )
        row = {name: cells[place] if place < len(cells) else "" for name, place in places.items()}
        if empty := [name for name, cell in row.items() if not cell]:
            raise TableError(f"Line {line}: {empty[0]} is empty.")
        if any(_key(cell) != _key(name) for name, cell in row.items()):
            yield line, row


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
