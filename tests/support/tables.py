"""Tables as people save them, and importing them through the in-process API."""

import io
import json
import zipfile

import openpyxl
from django.core.files.uploadedfile import SimpleUploadedFile


def workbook(**sheets):
    """A cell is a value, or a value with its number format."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for line, row in enumerate(rows, start=1):
            for column, cell in enumerate(row, start=1):
                value, shown = cell if isinstance(cell, tuple) else (cell, None)
                made = sheet.cell(line, column, value)
                made.number_format = shown or made.number_format
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def send_tables(scientist, files, *, to="", **choices):
    """`files` is a zip, or texts and bytes by their paths."""
    content = files if isinstance(files, bytes) else zipped(files)
    form = {"files": SimpleUploadedFile("tables.zip", content), "choices": json.dumps(choices)}
    return scientist.client.post(f"/api/v1/projects/{scientist.project}/imports/{to}", form)


def imported(scientist, files, **choices):
    """The counts that aren't zero."""
    response = send_tables(scientist, files, **choices)
    assert response.status_code == 200, response.content
    return {
        name: value for name, value in response.json().items() if value and name != "recordings"
    }
