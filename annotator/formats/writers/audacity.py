"""Audacity label tracks with frequencies, one for each recording."""

from collections.abc import Iterable, Iterator

from annotator.formats.writers.bundle import bundle, edges_as_stored, file_per_recording, text_cell
from annotator.formats.writers.content import Export, Format, Row, Source, shown_label


def lines(source: Source, boxes: Iterable[Row]) -> Iterator[str]:
    for box in boxes:
        start, end, low, high = edges_as_stored(box, source)
        yield f"{start}\t{end}\t{text_cell(shown_label(box))}\n\\\t{low}\t{high}\n"


def write(export: Export) -> Iterator[bytes]:
    return bundle(export, file_per_recording(export, lines, ending=".txt"))


FORMAT = Format(
    title="Audacity",
    description="A label track for each recording.",
    suffix=".zip",
    write=write,
)
