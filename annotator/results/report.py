"""What the Results page shows, in the same shape for every kind of project."""

import csv
import io
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TypedDict
from urllib.parse import quote

from annotator.formats.cells import as_text

Cell = str | float | None

_MOST_LINKED = 900  # Django reads 1,000 fields of an address.


class Confirmed(TypedDict):
    confirmed: int
    total: int
    unit: str


@dataclass(frozen=True, kw_only=True)
class Result:
    """A plot with its numbers, or a table alone."""

    name: str
    title: str
    caption: str
    confirmed: int
    total: int
    unit: str
    """What `total` counts, of which people confirmed `confirmed`."""
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    links: Sequence[str] = ()
    """For a table that the page shows, the address of what is behind each row."""
    svg: str | None = None
    findings: Sequence[str] = ()
    missing: str = ""
    """What the CSV has where there is no value."""
    species: str = ""
    """The one species of the plot, or of a table that has no plot."""

    def csv(self) -> str:
        text = io.StringIO()
        rows = (self.columns, *self.rows)
        csv.writer(text).writerows([self._cell(cell) for cell in row] for row in rows)
        return text.getvalue()

    def _cell(self, cell: Cell) -> str:
        if cell is None:
            return self.missing
        return as_text(cell) if isinstance(cell, str) else f"{cell:z.8g}"


@dataclass(frozen=True)
class LeftOut:
    recording: int
    name: str
    reason: str


@dataclass(frozen=True)
class Site:
    name: str
    timezone: str
    clock: str
    recordings: Sequence[int]


@dataclass(frozen=True, kw_only=True)
class Report:
    options: Mapping[str, object]
    """As they were used, with the defaults filled in."""
    choices: Mapping[str, Sequence[str]]
    recordings: int
    left_out: Sequence[LeftOut]
    notes: Sequence[str]
    results: Sequence[Result] = ()
    methods: str = ""
    sites: Sequence[Site] = ()


@dataclass(frozen=True)
class Gallery:
    """Makes the addresses of the calls or clips behind a figure."""

    project: int
    confirmed_only: bool = False

    def link(self, recordings: Collection[int], label: str | None = None) -> str:
        """Past what an address can hold, it leads to all of the project's recordings."""
        query = [f"label={quote(label, safe='')}"] if label else []
        query += ["status=confirmed"] * self.confirmed_only
        if len(recordings) <= _MOST_LINKED:
            query += [f"recording={pk}" for pk in sorted(recordings)]
        return f"/projects/{self.project}/review/?{'&'.join(query)}"
