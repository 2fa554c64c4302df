"""Getting a data folder and its database ready for use."""

import os
from pathlib import Path

import django
from django.core.management import call_command
from django.db import DatabaseError
from filelock import FileLock

from classifier.errors import CallboxError
from webapp.data_folder import data_folder


def choose_folder(data: Path | None) -> Path:
    """Make `data`, or else the default, the data folder of this process and its children."""
    if data is not None:
        os.environ["CALLBOX_DATA"] = str(data.expanduser().resolve())
    try:
        folder = data_folder()
    except OSError as error:
        raise CallboxError(f"{error.filename} can't hold the data: {error.strerror}.") from error
    if not os.access(folder, os.W_OK):
        raise CallboxError(f"{folder} can't hold the data: it is read-only.")
    return folder


def start_django(folder: Path) -> None:
    """Load Django and bring the database up to date."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    with FileLock(folder / "migrate.lock"):  # `callbox token` may run while a server starts.
        django.setup()
        try:
            call_command("migrate", verbosity=0, skip_checks=True)
        except DatabaseError as error:
            raise CallboxError(f"The database in {folder} can't be used: {error}.") from error
