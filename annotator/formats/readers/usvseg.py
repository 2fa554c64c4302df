"""USVSEG's tables. Their `maxfreq` is the pitch at the loudest point, and so no edge of a box."""

from annotator.formats.reading import Format, Reading, Status, TableBox, place_of
from annotator.formats.table import Column, Row, Table

COLUMNS = (
    Column(name="start", number=True),
    Column(name="end", number=True),
    Column(name="maxfreq", filled=False),
    Column(name="label", also=("type",), required=False, filled=False),  # If a person added one.
)


def read(table: Table) -> Reading:
    return Reading(boxes=list(map(_box, table.rows(COLUMNS))))


def _box(row: Row) -> TableBox:
    label = row.texts.get("label", "")
    return TableBox(
        place=place_of(row),
        start_s=row.numbers["start"],
        end_s=row.numbers["end"],
        label=label,
        status=Status.CONFIRMED if label else Status.PROPOSED,
    )


FORMAT = Format("USVSEG", lambda table: table.has(COLUMNS), read)
