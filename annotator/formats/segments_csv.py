"""A table of stretches of recordings: `file,start_s,end_s`."""

from dataclasses import dataclass
from typing import BinaryIO

from annotator.formats.table import Column, Row, read_table
from classifier.errors import TableError

FILE = Column(name="file")
TIMES = (Column(name="start_s", number=True), Column(name="end_s", number=True))


@dataclass(frozen=True, slots=True)
class SegmentRow:
    line: int
    file: str
    start_s: float
    end_s: float


def read_segments(file: BinaryIO) -> list[SegmentRow]:
    rows = read_table(file, [FILE, *TIMES])
    return [SegmentRow(row.line, row.texts["file"], *times_of(row)) for row in rows]


def times_of(row: Row) -> tuple[float, float]:
    if missing := [column.name for column in TIMES if column.name not in row.numbers]:
        raise TableError(f"Line {row.line}: there is no {missing[0]}.")
    start_s, end_s = row.numbers["start_s"], row.numbers["end_s"]
    if end_s <= start_s:
        raise TableError(f"Line {row.line}: end_s ({end_s}) is not after start_s ({start_s}).")
    return start_s, end_s
