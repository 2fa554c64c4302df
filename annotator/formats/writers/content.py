"""What every writer is given. Rows are streamed, and have the columns of docs/exporting.md."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from classifier.audio.reader import Audio

Row = Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class Source:
    """A recording. Its duration and rate are true ones, like the times and frequencies of rows."""

    name: str
    path: Path
    open: Callable[[], AbstractContextManager[Audio]]
    duration_s: float
    sample_rate_hz: float
    channels: int = 1
    time_expansion: float = 1
    start: datetime | None = None
    latitude: float | None = None
    longitude: float | None = None
    metadata: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Callable[[], Iterable[Row]]
    """Starts afresh each time, in the order of the export's sources and then of time."""


@dataclass(frozen=True, kw_only=True)
class Export:
    title: str
    about: Mapping[str, str]
    """When and how it was made."""
    sources: Sequence[Source]
    measurement_names: Sequence[str]
    calls: Table
    tags: Table | None = None
    """A row for each clip and species, where the project tags clips."""
    recordings: Table

    @property
    def tables(self) -> dict[str, Table]:
        """By name. The first is the project's main result."""
        tags = {"tags": self.tags} if self.tags else {}
        return tags | {"calls": self.calls, "recordings": self.recordings}

    def by_source(self, table: Table | None) -> Iterator[tuple[Source, Iterator[Row]]]:
        """Every source, with its rows if it has any."""
        groups = groupby(table.rows() if table else (), key=itemgetter("file"))
        group = next(groups, None)
        for source in self.sources:
            if group and group[0] == source.name:
                yield source, group[1]
                group = next(groups, None)
            else:
                yield source, iter(())

    def boxes(self) -> Iterator[tuple[str, Source, Iterator[Row]]]:
        """For tools that know only boxes: "calls", then "tags" as a box around each whole clip."""
        for source, calls in self.by_source(self.calls):
            yield "calls", source, calls
        for source, tags in self.by_source(self.tags):
            yield "tags", source, (_as_box(tag, source) for tag in tags if tag["present"])


@dataclass(frozen=True, kw_only=True)
class Format:
    title: str
    description: str
    suffix: str
    media_type: str = "application/zip"
    write: Callable[[Export], Iterator[bytes]]
    max_boxes: int | None = None


def shown_label(box: Row) -> str:
    """A tool that knows no status must not take a rejected box for a call of its type."""
    return "rejected" if box.get("status") == "rejected" else str(box["label"])


def _as_box(tag: Row, source: Source) -> Row:
    return {
        **tag,
        "low_hz": 0.0,
        "high_hz": source.sample_rate_hz / 2,
        "channel": 1,
        "confidence": tag["score"],
        "status": "confirmed" if tag["confirmed"] else "proposed",
    }
