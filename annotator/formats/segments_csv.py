"""A table of stretches of recordings: `file,start_s,end_s`."""

from dataclasses import dataclass
from typing import BinaryIO

from annotator.formats.table import read_table
from classifier.errors import TableError


@dataclass(frozen=True, slots=True)
class SegmentRow:
    line: int
    file: str
    start_s: float
    end_s: float


def read_segments(file: BinaryIO) -> list[SegmentRow]:
    segments = [
        SegmentRow(row.line, row.texts["file"], **row.numbers)
        for row in read_table(file, texts=["file"], numbers=["start_s", "end_s"])
    ]
    for segment in segments:
        if segment.end_s <= segment.start_s:
            raise TableError(
                f"Line {segment.line}: end_s ({segment.end_s}) is not after "
                f"start_s ({segment.start_s})."
            )
    return segments
