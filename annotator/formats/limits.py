"""How much Callbox reads of a table, and the refusals past that."""

import zipfile
from typing import IO

from classifier.errors import TableError

MAX_TABLE_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_LINES = 2_000_000
MAX_CELLS = 200_000_000
MAX_WORKBOOK_CELLS = 20_000_000
MAX_SHEET_ROWS = 100_000
MAX_SHEET_COLUMNS = 200


def content_of(file: IO[bytes]) -> bytes:
    content = file.read(MAX_TABLE_BYTES + 1)
    if len(content) > MAX_TABLE_BYTES:
        raise TableError(f"The table is larger than the limit of {MAX_TABLE_BYTES // 10**6} MB.")
    return content


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise TableError(f"It unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB.")


def check_archive(archive: zipfile.ZipFile) -> None:
    """`zipfile` reads no more of a member than its stated size, so those sizes can be trusted."""
    check_unpacked(sum(member.file_size for member in archive.infolist()))
