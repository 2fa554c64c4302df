"""A WAV for each call, in a folder for each label. Its samples are the recording's, unfiltered."""

import posixpath
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import IO

import numpy as np
import soundfile
from numpy.typing import NDArray

from annotator.formats.calls_csv import csv_lines
from annotator.formats.streams import Member, from_start
from annotator.formats.writers.bundle import Paths, bundle
from annotator.formats.writers.content import Export, Format, Row, Source, Table, shown_label
from annotator.formats.writers.csv_table import csv_file
from classifier.arrays import Floats
from classifier.audio.reader import Audio
from classifier.errors import AudioError

MARGIN_S = 0.01
"""Kept on each side of a call, so that a spectrogram's windows see all of it."""
MAX_CLIPS = 200_000
"""A zip's list of files is held in memory until its end."""

_INDEX_COLUMNS = (
    *("clip", "clip_start_s", "file", "start_s", "end_s", "channel", "label", "status", "model"),
    *("settings", "problem"),
)
_BLOCK_FRAMES = 1 << 20
_IN_MEMORY_BYTES = 8 << 20
_FULL_SCALE = 2**15


def write(export: Export) -> Iterator[bytes]:
    return bundle(export, _members(export))


def _members(export: Export) -> Iterator[Member]:
    paths = Paths()
    with tempfile.TemporaryFile() as index:
        index.writelines(csv_file(Table(_INDEX_COLUMNS, tuple)))
        for kind, source, boxes in export.boxes():
            stem = posixpath.splitext(posixpath.basename(source.name))[0]
            for row, wav in _clips(source, boxes, MARGIN_S if kind == "calls" else 0):
                if wav:
                    ending = f"_{row['start_s']:.3f}s.wav"
                    path = paths.new(kind, shown_label(row), stem, ending=ending)
                    yield Member(path, from_start(wav), compress=False)
                    row = {**row, "clip": path}
                _, line = csv_lines(_INDEX_COLUMNS, [row])
                index.write(line.encode())
        yield Member("clips.csv", from_start(index))


def _clips(
    source: Source, boxes: Iterable[Row], margin_s: float
) -> Iterator[tuple[Row, IO[bytes] | None]]:
    """Each box with its clip, or with the reason for none: one lost file doesn't stop the rest."""
    with ExitStack() as stack:
        audio = None
        for box in boxes:
            with tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES) as wav:
                try:
                    audio = audio or stack.enter_context(source.open())
                    start = max(round((box["start_s"] - margin_s) * audio.sample_rate_hz), 0)
                    stop = round((box["end_s"] + margin_s) * audio.sample_rate_hz)
                    _cut(audio, start, min(stop, audio.frames), box["channel"], wav)
                except AudioError as error:
                    yield {**box, "problem": str(error)}, None
                else:
                    yield {**box, "clip_start_s": start / audio.sample_rate_hz}, wav


def _cut(audio: Audio, start: int, stop: int, channel: int, wav: IO[bytes]) -> None:
    """In 16 bits where that loses nothing, and otherwise as floats."""
    starts = range(start, stop, _BLOCK_FRAMES)

    def blocks() -> Iterator[Floats]:
        return (audio.read(at, min(at + _BLOCK_FRAMES, stop), channel=channel) for at in starts)

    whole = all(np.array_equal(_as_int16(block) / _FULL_SCALE, block) for block in blocks())
    subtype = "PCM_16" if whole else "FLOAT"
    rate_hz = max(round(audio.sample_rate_hz), 1)
    with soundfile.SoundFile(wav, "w", rate_hz, 1, subtype, format="WAV") as file:
        for block in blocks():
            file.write(_as_int16(block) if whole else block)


def _as_int16(samples: Floats) -> NDArray[np.int16]:
    return np.asarray(np.clip(samples * _FULL_SCALE, -_FULL_SCALE, _FULL_SCALE - 1), np.int16)


FORMAT = Format(
    title="Audio clips",
    description="A WAV of each call at its true rate, in a folder for each label.",
    suffix=".zip",
    write=write,
    max_boxes=MAX_CLIPS,
)
