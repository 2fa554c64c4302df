"""Sharing out a table's segments among the recordings that were found."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from annotator.formats.names import match_names
from annotator.formats.segments_csv import SegmentRow, read_segments
from classifier.errors import TableError
from webapp.batch.find import RecordingFile
from webapp.batch.report import Report, counted


def segments_by_recording(
    table: Path, recordings: Sequence[RecordingFile], report: Report
) -> dict[RecordingFile, list[SegmentRow]]:
    """Each recording's rows, in the table's order. Rows that go to none are reported."""
    try:
        with table.open("rb") as file:
            rows = read_segments(file)
    except TableError as error:
        raise TableError(f"{table}: {error}") from error
    counts = Counter(row.file for row in rows)
    matches = match_names(counts, {file.name: str(file.path) for file in recordings})
    for name, candidates in matches.ambiguous.items():
        report.problem(
            f"{table}: {name} is ambiguous: it may or may not be {' or '.join(candidates)}. "
            f"Name its folder. Left out {counted(counts[name], 'segment')}."
        )
    for name in matches.unknown:  # One table often covers more recordings than one run does.
        report.note(
            f"{table}: {name} is not among the recordings. "
            f"Left out {counted(counts[name], 'segment')}."
        )
    if rows and not matches.found:
        raise TableError(f"{table}: No row could be matched to a recording.")
    shares: dict[str, list[SegmentRow]] = {file.name: [] for file in recordings}
    for row in rows:
        if row.file in matches.found:
            shares[matches.found[row.file]].append(row)
    return {file: shares[file.name] for file in recordings}
