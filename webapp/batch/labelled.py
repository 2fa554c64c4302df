"""Joining a table of labels to the recordings that it describes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from annotator.formats.labels_csv import LabelRow, read_labels
from classifier.audio.reader import Audio, open_audio
from classifier.calls import Segment
from classifier.errors import AudioError, TrainingError
from classifier.learning.training import Example, LabelledRecording
from classifier.profile import Profile
from webapp.batch.find import RecordingFile
from webapp.batch.metadata import metadata_by_recording
from webapp.batch.report import Remarks, Report, counted, listed
from webapp.batch.tables import opened_table, part_inside, rows_by_recording


def labelled_recordings(
    table: Path,
    files: Sequence[RecordingFile],
    *,
    profile: Profile[Any],
    time_expansion: float | None,
    report: Report,
) -> list[LabelledRecording]:
    """The readable recordings that have labels. Every row that is left out is reported."""
    with opened_table(table) as opened:
        rows, notes = read_labels(opened, profile)
    report.remarks(str(table), Remarks(notes=notes))
    shares = rows_by_recording(table, rows, files, report)
    if rows and (unused := [file.name for file, own in shares.items() if not own]):
        report.note(f"Not used, as the table has no label for them: {listed(unused)}")
    shares = {file: own for file, own in shares.items() if own}
    metadata = metadata_by_recording(shares, report)
    recordings = []
    for file, own in shares.items():
        remarks = Remarks()
        try:
            with open_audio(file.path, time_expansion=time_expansion) as audio:
                remarks.notes += audio.notes
                examples = _examples(own, audio, profile, remarks)
        except AudioError as error:
            remarks.problems.append(f"{error} Left out {counted(len(own), 'row')}.")
            examples = []
        report.remarks(file.name, remarks)
        if examples:
            opener = partial(_open_by_name, file, time_expansion)
            recordings.append(
                LabelledRecording(
                    name=file.name, open=opener, examples=examples, metadata=metadata[file]
                )
            )
    if not recordings:
        raise TrainingError(f"{table} leaves no label to learn from.")
    return recordings


def _examples(
    rows: Sequence[LabelRow], audio: Audio, profile: Profile[Any], remarks: Remarks
) -> list[Example]:
    """One for each clip or call, however many rows it has."""
    examples = []
    for segment, own in _by_segment(rows).items():
        labels = tuple(dict.fromkeys(label for row in own for label in row.labels))
        if not profile.clip_s and len({row.labels for row in own}) > 1:
            lines = " and ".join(str(row.line) for row in own)
            remarks.problems.append(f"Lines {lines} disagree about one call, which was left out.")
        elif segment is None:
            examples.append(Example(None, labels))
        elif inside := part_inside(segment, audio, line=own[0].line, remarks=remarks):
            examples.append(Example(inside, labels))
    return examples


def _by_segment(rows: Sequence[LabelRow]) -> Mapping[Segment | None, list[LabelRow]]:
    """In order of time, so that the order of the table's rows changes nothing."""
    groups = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.segment.start_s if row.segment else -1):
        groups[row.segment].append(row)
    return groups


@contextmanager
def _open_by_name(file: RecordingFile, time_expansion: float | None) -> Iterator[Audio]:
    """Damage may show only while learning, and the error must then say which file has it."""
    try:
        with open_audio(file.path, time_expansion=time_expansion) as audio:
            yield audio
    except AudioError as error:
        raise AudioError(f"{file.name}: {error}") from error
