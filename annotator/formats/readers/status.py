"""The columns in which Callbox's exports say whether a person has ruled on a row."""

from annotator.formats.reading import Status, flag, place_of
from annotator.formats.table import Column, Row, heading_key
from classifier.errors import TableError

COLUMNS = tuple(Column(name=name, required=False, filled=False) for name in ("status", "confirmed"))

_STATUSES = {
    **dict.fromkeys(["confirmed", "accepted", "reviewed", "checked", "ok", ""], Status.CONFIRMED),
    **dict.fromkeys(["proposed", "unconfirmed", "unreviewed", "pending"], Status.PROPOSED),
    "rejected": Status.REJECTED,
}


def status_of(row: Row) -> Status:
    """A row that says nothing is a person's."""
    cell = row.texts.get("status", "")
    if (status := _STATUSES.get(cell.casefold())) is None:
        expected = "confirmed, proposed or rejected"
        raise TableError(f"{place_of(row)}: status is {cell!r}, where {expected} is expected.")
    return status if status == Status.REJECTED or flag(row, "confirmed") else Status.PROPOSED


def is_model_result(row: Row) -> bool:
    has_review = any(column.name in row.texts for column in COLUMNS)
    return not has_review and any(
        heading_key(name) in ("confidence", "score") for name in row.others
    )
