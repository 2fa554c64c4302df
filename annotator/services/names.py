"""Names of recordings. They are only ever shown and exported, and never used as paths."""

import posixpath
import re
import unicodedata
from itertools import count

from annotator.models import Project


def tidy(name: str) -> str:
    """One spelling for a relative path, whichever system it came from."""
    name = re.sub(r"[\x00-\x1f\x7f]", " ", unicodedata.normalize("NFC", name))
    parts = (part.strip() for part in re.split(r"[/\\]", name))
    return "/".join(part for part in parts if part not in ("", ".", "..")) or "recording"


def unused(project: Project, name: str) -> str:
    """`pup.wav`, or `pup (2).wav` if that is taken. Spreadsheets ignore letter case, so do we."""
    stem, suffix = posixpath.splitext(name)
    similar = project.recordings.filter(name__istartswith=stem).values_list("name", flat=True)
    taken = {other.casefold() for other in similar}
    numbers = count(2)
    while name.casefold() in taken:
        name = f"{stem} ({next(numbers)}){suffix}"
    return name
