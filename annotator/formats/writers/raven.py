"""Raven selection tables, one for each recording."""

import posixpath
from collections.abc import Iterable, Iterator

from annotator.formats.writers.bundle import bundle, edges_as_stored, file_per_recording, text_cell
from annotator.formats.writers.content import Export, Format, Row, Source, shown_label

_HEADINGS = (
    *("Selection", "View", "Channel", "Begin Time (s)", "End Time (s)", "Low Freq (Hz)"),
    *("High Freq (Hz)", "Begin File", "Annotation", "Status", "Model", "Settings", "Confidence"),
)


def lines(source: Source, boxes: Iterable[Row]) -> Iterator[str]:
    yield "\t".join(_HEADINGS) + "\n"
    file = posixpath.basename(source.name)
    for number, box in enumerate(boxes, start=1):
        texts = (file, shown_label(box), *map(box.get, ("status", "model", "settings")))
        confidence = box.get("confidence")
        cells = (
            *(str(number), "Spectrogram 1", str(box["channel"]), *edges_as_stored(box, source)),
            *(_unmistakable(text_cell(text)) for text in texts),
            "" if confidence is None else f"{confidence:.4f}",
        )
        yield "\t".join(cells) + "\n"


def write(export: Export) -> Iterator[bytes]:
    return bundle(export, file_per_recording(export, lines, ending=".Table.1.selections.txt"))


def _unmistakable(cell: str) -> str:
    """Spreadsheets and pandas take a leading quote for the start of a quoted cell."""
    return '"' + cell.replace('"', '""') + '"' if cell.lstrip().startswith('"') else cell


FORMAT = Format(
    title="Raven",
    description="A selection table for each recording.",
    suffix=".zip",
    write=write,
)
