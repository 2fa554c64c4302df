"""Text and numbers as they stand in a spreadsheet's cells."""

import math
import re
from collections.abc import Iterable

# Text that has such an apostrophe of its own gets another, so that `from_text` can tell.
_LIKE_A_FORMULA = re.compile(r"'*\s*[-=+@]")
_PLAIN = re.compile(r"-?[0-9]{1,15}\.([0-9]{1,2}|[0-9]{4,})")  # Most cells, and quick to tell.
_OTHER_MARK = {".": ",", ",": "."}
_NUMBERS = {
    mark: re.compile(
        rf"[+-]?([1-9]\d{{0,2}}([{other}\s'\u2019]\d{{3}})+|\d*)([{mark}]\d*)?(e[+-]?\d+)?", re.I
    )
    for mark, other in _OTHER_MARK.items()
}


def as_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if _LIKE_A_FORMULA.match(text) else text


def from_text(cell: str) -> str:
    """The text that `as_text` was given."""
    return cell[1:] if as_text(cell[1:]) == cell else cell


def readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark that makes it a number: `1,250` has two."""
    if _PLAIN.fullmatch(cell):
        return {".": float(cell)}
    cell = cell.replace("\N{MINUS SIGN}", "-")
    values = {}
    for mark, pattern in _NUMBERS.items():
        if pattern.fullmatch(cell):
            plain = re.sub(rf"[^\deE+\-{mark}]", "", cell).replace(mark, ".")
            if re.match(r"[+-]?\.?\d", plain) and math.isfinite(value := float(plain)):
                values[mark] = value
    return values


def decimal_marks(cells: Iterable[dict[str, float]]) -> set[str]:
    """The marks that some cell can't be read without."""
    return {mark for cell in cells if len(cell) == 1 for mark in cell}
