"""The tables in a zip, which is how a whole folder of them is sent."""

import zipfile
from functools import partial
from typing import IO

from annotator.formats.folder import Files
from annotator.formats.limits import check_archive, content_of
from annotator.formats.workbook import ZIP_START
from classifier.errors import TableError

_IN_WORKBOOKS = "[Content_Types].xml"


def unpacked(name: str, file: IO[bytes]) -> Files:
    """A zip's members but for hidden ones, or else the file itself. `file` must stay open."""
    if file.read(len(ZIP_START)) == ZIP_START:
        try:
            archive = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
            raise TableError(f"{name} is damaged. Save or pack it again.") from error
        if _IN_WORKBOOKS not in archive.namelist():
            check_archive(archive)
            return {
                path: partial(_member, archive, member)
                for member in archive.infolist()
                if not member.is_dir() and not is_hidden(path := member.filename.replace("\\", "/"))
            }
    return {name: partial(_whole, file)}


def is_hidden(path: str) -> bool:
    """Also the lock that Excel keeps beside an open workbook."""
    hidden = (".", "~$", "__MACOSX")
    return any(part.startswith(hidden) and part.strip(".") for part in path.split("/"))


def _whole(file: IO[bytes]) -> bytes:
    file.seek(0)
    return content_of(file)


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(member) as file:
            return content_of(file)
    except TableError:
        raise
    except Exception as error:  # Each way of compressing has errors of its own.
        raise TableError("It can't be unpacked: it is damaged, or has a password.") from error
