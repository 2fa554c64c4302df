"""The chunks of a WAV file, and the mending of one that a recorder never finished."""

import io
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

_MAX_CHUNKS = 1000
_MAX_METADATA_BYTES = 1 << 20
_TO_END_OF_FILE = b"\xff\xff\xff\xff"


@dataclass(frozen=True)
class Chunk:
    name: bytes
    offset: int
    size: int
    """As the file claims it, which may be more than there is."""


def chunks(file: BinaryIO) -> Iterator[Chunk]:
    """The chunks up to the first that makes no sense; none if this isn't a RIFF WAV."""
    file.seek(0)
    header = file.read(12)
    if header[:4] != b"RIFF" or header[8:] != b"WAVE":
        return
    offset = 12
    for _ in range(_MAX_CHUNKS):
        file.seek(offset)
        header = file.read(8)
        if len(header) < 8 or not all(32 <= letter < 127 for letter in header[:4]):
            return
        (size,) = struct.unpack("<I", header[4:])
        yield Chunk(header[:4], offset + 8, size)
        offset += 8 + size + size % 2


def read_chunk(path: Path, name: bytes) -> bytes:
    """The content of a metadata chunk; empty if there is none."""
    with path.open("rb") as file:
        for chunk in chunks(file):
            if chunk.name == name:
                return file.read(min(chunk.size, _MAX_METADATA_BYTES))
    return b""


def unfinished_data(path: Path) -> Chunk | None:
    """The data chunk, if its size is zero with audio after it, or is more than the file holds."""
    length = path.stat().st_size
    with path.open("rb") as file:
        found = list(chunks(file))
    data = next((chunk for chunk in found if chunk.name == b"data"), None)
    if data is None:
        return None
    if data.size:
        return data if data.offset + data.size > length else None
    last = found[-1]
    only_chunks_follow = length - (last.offset + last.size) in (0, 1)
    return None if only_chunks_follow else data


class MendedWav(io.FileIO):
    """Reads as if the data chunk ran to the end of the file, which itself stays as it is."""

    def __init__(self, path: Path, data: Chunk) -> None:
        super().__init__(path)
        self._size_at = data.offset - 4

    def readinto(self, buffer: Any, /) -> int:
        start = self.tell()
        count = super().readinto(buffer) or 0
        first, stop = max(self._size_at, start), min(self._size_at + 4, start + count)
        if first < stop:
            buffer[first - start : stop - start] = _TO_END_OF_FILE[: stop - first]
        return count
