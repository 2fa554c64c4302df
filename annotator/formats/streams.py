"""Files that are sent while they are still being written."""

import io
import time
import zipfile
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, NamedTuple

_LINES_PER_CHUNK = 500
_CHUNK_BYTES = 1 << 20


class Member(NamedTuple):
    path: str
    chunks: Iterable[bytes]
    compress: bool = True
    """Audio and models shrink too little to be worth the time."""


def encoded(lines: Iterable[str]) -> Iterator[bytes]:
    lines = iter(lines)
    while chunk := "".join(islice(lines, _LINES_PER_CHUNK)):
        yield chunk.encode()


def from_start(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    while chunk := file.read(_CHUNK_BYTES):
        yield chunk


def zipped(members: Iterable[Member]) -> Iterator[bytes]:
    """Each member is read to its end before the next is asked for."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path, chunks, compress in members:
            stored = zipfile.ZipInfo(path, time.localtime()[:6])
            with archive.open(path if compress else stored, "w", force_zip64=True) as file:
                for chunk in chunks:
                    file.write(chunk)
                    yield pipe.drain()
    yield pipe.drain()


class _Pipe(io.RawIOBase):
    """As it can't seek, `zipfile` never goes back to bytes that have been sent."""

    def __init__(self) -> None:
        self._waiting: list[bytes] = []

    def write(self, content: bytes) -> int:  # type: ignore[override]
        self._waiting.append(bytes(content))
        return len(content)

    def drain(self) -> bytes:
        waiting, self._waiting = self._waiting, []
        return b"".join(waiting)
