"""An Excel workbook's sheets as tab-separated text, which the table reader then takes."""

import csv
import io
import re
import warnings
import zipfile
from datetime import date, datetime, time
from typing import Any

from annotator.formats.cells import as_text
from annotator.formats.limits import MAX_WORKBOOK_CELLS, check_archive
from classifier.errors import TableError

ZIP_START = b"PK\x03\x04"
OLD_EXCEL_START = b"\xd0\xcf\x11\xe0"


def sheet_texts(content: bytes) -> dict[str, str]:
    """Each visible sheet by its title. A row keeps its number as a line."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_archive(archive)
        with warnings.catch_warnings(action="ignore"):  # Of styles and extensions that it skips.
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            return _texts([sheet for sheet in book.worksheets if sheet.sheet_state == "visible"])
    except TableError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise TableError("This isn't a readable .xlsx workbook. Save it again.") from error


def _texts(sheets: list[Any]) -> dict[str, str]:
    texts, cells = {}, 0
    for sheet in sheets:
        sheet.reset_dimensions()  # The stated size may be wrong, and would hide rows.
        text = io.StringIO()
        writer = csv.writer(text, delimiter="\t", lineterminator="\n")
        for row in sheet.iter_rows():
            if (cells := cells + len(row) + 1) > MAX_WORKBOOK_CELLS:
                raise TableError(f"It has more than the limit of {MAX_WORKBOOK_CELLS:,} cells.")
            writer.writerow(map(_shown, row))
        texts[sheet.title] = text.getvalue()
    return texts


def _shown(cell: Any) -> str:
    """What the person sees in the cell, but with all of a number's digits and an ISO date."""
    match value := cell.value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float() if value == int(value):
            padded = re.fullmatch("0+", cell.number_format)  # As for the animal 007.
            return str(int(value)).zfill(len(padded[0]) if padded else 0)
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case date() | time():
            return value.isoformat()
        case str():
            line = " ".join(value.splitlines())
            return as_text(line) if line.startswith("'") else line
    return str(value)
