"""The project's main table as CSV."""

import codecs
from collections.abc import Iterator

from annotator.formats.calls_csv import csv_lines
from annotator.formats.streams import encoded
from annotator.formats.writers.content import Export, Format, Table


def csv_file(table: Table) -> Iterator[bytes]:
    yield codecs.BOM_UTF8  # Without it, Excel reads UTF-8 as the system's code page.
    yield from encoded(csv_lines(table.columns, table.rows()))


def write(export: Export) -> Iterator[bytes]:
    return csv_file(export.tags or export.calls)


FORMAT = Format(
    title="CSV",
    description="One table with all results and metadata, for R, Python or callbox train.",
    suffix=".csv",
    media_type="text/csv; charset=utf-8",
    write=write,
)
