"""The annotation tables of DAS, the Deep Audio Segmenter."""

from annotator.formats.reading import Format, Reading, Status, TableBox, place_of, points_left_out
from annotator.formats.table import Column, Row, Table
from classifier.errors import TableError

_PROPOSAL = "_proposals"  # Ends the name of a prediction that nobody has approved.

COLUMNS = (
    Column(name="name", filled=False),
    Column(name="start_seconds", number=True, filled=False),
    Column(name="stop_seconds", number=True, filled=False),
)


def read(table: Table) -> Reading:
    """A row with no times only declares a class."""
    timed = [row for row in table.rows(COLUMNS) if row.numbers]
    spans = [
        row for row in timed if row.numbers.get("start_seconds") != row.numbers.get("stop_seconds")
    ]
    return Reading(boxes=list(map(_box, spans)), notes=points_left_out(len(timed) - len(spans)))


def _box(row: Row) -> TableBox:
    if len(row.numbers) < 2:
        raise TableError(f"{place_of(row)}: one of its two times is empty.")
    name = row.texts["name"]
    return TableBox(
        place=place_of(row),
        start_s=row.numbers["start_seconds"],
        end_s=row.numbers["stop_seconds"],
        label=name.removesuffix(_PROPOSAL),
        status=Status.PROPOSED if name.endswith(_PROPOSAL) else Status.CONFIRMED,
    )


FORMAT = Format("DAS", lambda table: table.has(COLUMNS), read)
