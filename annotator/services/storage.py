"""The files of recordings. A row is only ever committed after its file is whole on disk."""

import hashlib
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from django.core.files.move import file_move_safe
from django.db import transaction

from annotator.models import Recording


def content_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def keep(source: Path, recording: Recording) -> None:
    """Move a finished file to the recording's place, to survive a power cut."""
    with source.open("rb+") as file:
        os.fsync(file.fileno())
    recording.path.parent.mkdir(exist_ok=True)
    file_move_safe(str(source), str(recording.path), allow_overwrite=True)


def remove(recording: Recording) -> None:
    recording.path.unlink(missing_ok=True)
    shutil.rmtree(recording.cache_root, ignore_errors=True)


def remove_on_commit(recordings: Sequence[Recording]) -> None:
    def remove_all() -> None:
        for recording in recordings:
            remove(recording)

    transaction.on_commit(remove_all, robust=True)
