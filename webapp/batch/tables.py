"""Sharing out a table's rows among the recordings that were found."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, TypeVar

from annotator.formats.labels_csv import LabelRow
from annotator.formats.names import match_names
from annotator.formats.segments_csv import SegmentRow
from classifier.audio.reader import Audio
from classifier.calls import Segment
from classifier.errors import TableError
from webapp.batch.find import RecordingFile
from webapp.batch.report import Remarks, Report, counted

_ROUNDING_S = 0.01  # A segment that is the whole file often has its end rounded up.

RowT = TypeVar("RowT", SegmentRow, LabelRow)


@contextmanager
def opened_table(table: Path) -> Iterator[BinaryIO]:
    """The open file. An error in it is given the file's name."""
    try:
        with table.open("rb") as file:
            yield file
    except TableError as error:
        raise TableError(f"{table}: {error}") from error


def rows_by_recording(
    table: Path, rows: Sequence[RowT], recordings: Sequence[RecordingFile], report: Report
) -> dict[RecordingFile, list[RowT]]:
    """Each recording's rows, in the table's order. Rows that go to none are reported."""
    counts = Counter(row.file for row in rows)
    matches = match_names(counts, {file.name: str(file.path) for file in recordings})
    for name, candidates in matches.ambiguous.items():
        report.problem(
            f"{table}: {name} is ambiguous: it may or may not be {' or '.join(candidates)}. "
            f"Name its folder. Left out {counted(counts[name], 'row')}."
        )
    for name in matches.unknown:  # One table often covers more recordings than one run does.
        report.note(
            f"{table}: {name} is not among the recordings. Left out {counted(counts[name], 'row')}."
        )
    if rows and not matches.found:
        raise TableError(f"{table}: No row could be matched to a recording.")
    shares: dict[str, list[RowT]] = {file.name: [] for file in recordings}
    for row in rows:
        if row.file in matches.found:
            shares[matches.found[row.file]].append(row)
    return {file: shares[file.name] for file in recordings}


def part_inside(segment: Segment, audio: Audio, *, line: int, remarks: Remarks) -> Segment | None:
    """As much of a row's segment as the audio holds. Whatever is cut off is reported."""
    start_s, end_s = max(segment.start_s, 0), min(segment.end_s, audio.duration_s)
    subject = f"The segment on line {line}, {segment.start_s} to {segment.end_s} s,"
    recording = f"the recording's {audio.duration_s:.3f} s"
    if end_s <= start_s:
        remarks.problems.append(f"{subject} lies outside {recording} and was left out.")
        return None
    if segment.channel is not None and not 1 <= segment.channel <= audio.channels:
        remarks.problems.append(f"{subject} was left out: there is no channel {segment.channel}.")
        return None
    if max(start_s - segment.start_s, segment.end_s - end_s) > _ROUNDING_S:
        remarks.notes.append(f"{subject} lies partly outside {recording}.")
    return replace(segment, start_s=start_s, end_s=end_s)
