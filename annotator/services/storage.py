"""The files of recordings and models. A row is committed only once its file is whole on disk."""

import hashlib
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from django.core.files.move import file_move_safe
from django.db import transaction

from annotator.models import ModelVersion, Recording
from classifier.learning.model_file import Model, save_model


def content_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def keep(source: Path, recording: Recording) -> None:
    move_into_place(source, recording.path)


def move_into_place(source: Path, target: Path) -> None:
    """Move a finished file into the data folder, to survive a power cut."""
    _flush(source)
    target.parent.mkdir(exist_ok=True)
    file_move_safe(str(source), str(target), allow_overwrite=True)


def keep_model(model: Model, version: ModelVersion) -> None:
    version.path.parent.mkdir(exist_ok=True)
    save_model(model, version.path)
    _flush(version.path)


def remove(recording: Recording) -> None:
    recording.path.unlink(missing_ok=True)
    shutil.rmtree(recording.cache_root, ignore_errors=True)


def remove_on_commit(
    recordings: Sequence[Recording], versions: Sequence[ModelVersion] = ()
) -> None:
    def remove_all() -> None:
        for recording in recordings:
            remove(recording)
        for version in versions:
            version.path.unlink(missing_ok=True)

    transaction.on_commit(remove_all, robust=True)


def _flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())
