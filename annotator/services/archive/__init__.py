"""Moving a whole project to another install. docs/archive.md describes the file."""

from annotator.services.archive.pack import pack
from annotator.services.archive.pieces import add_piece
from annotator.services.archive.restore import restore

__all__ = ["add_piece", "pack", "restore"]
