"""A zip of one tool's files, beside the tables that say what that tool has no room for."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count

from annotator.formats.cells import as_text
from annotator.formats.streams import Member, encoded, zipped
from annotator.formats.writers.content import Export, Row, Source
from annotator.formats.writers.csv_table import csv_file

_MAX_NAME_BYTES = 180  # File systems allow 255, and an ending is added.
_NOT_IN_NAMES = re.compile(r'[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069<>:"/\\|?*]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.I)
_BREAKS = re.compile(r"[\x00-\x1f\x85\u2028\u2029]")

Lines = Callable[[Source, Iterable[Row]], Iterator[str]]


class Paths:
    """Hands out paths that unpack inside their folder on any system, and never collide."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def new(self, *names: str, ending: str) -> str:
        stem = "/".join(map(_safe_name, names))
        numbered = chain([stem], (f"{stem} ({number})" for number in count(2)))
        path = next(path for each in numbered if (path := each + ending).lower() not in self._taken)
        self._taken.add(path.lower())
        return path


def bundle(export: Export, members: Iterable[Member]) -> Iterator[bytes]:
    about = (f"{name}: {value}\n" for name, value in export.about.items())
    tables = (Member(f"{name}.csv", csv_file(table)) for name, table in export.tables.items())
    return zipped(chain([Member("about.txt", encoded(about))], members, tables))


def file_per_recording(export: Export, lines: Lines, *, ending: str) -> Iterator[Member]:
    """Named and in folders as the recordings are. One with no boxes gets no file."""
    paths = Paths()
    for kind, source, boxes in export.boxes():
        if first := next(boxes, None):
            names = posixpath.splitext(source.name)[0].split("/")
            path = paths.new(kind, *names, ending=ending)
            yield Member(path, encoded(lines(source, chain([first], boxes))))


def edges_as_stored(box: Row, source: Source) -> list[str]:
    """Start, end, low and high where a tool that plays the file at its own rate finds them."""
    factor = source.time_expansion
    times = [f"{box[name] * factor:.6f}" for name in ("start_s", "end_s")]
    return times + [f"{box[name] / factor:.6f}" for name in ("low_hz", "high_hz")]


def text_cell(text: str | None) -> str:
    """For tab-separated files, whose tools know no quoting."""
    return as_text(_BREAKS.sub(" ", text or ""))


def _safe_name(name: str) -> str:
    short = _NOT_IN_NAMES.sub("_", name).encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
    short = short.strip(". ")
    return f"_{short}" if not short or _WINDOWS_DEVICE.match(short) else short
