"""Reading a project over many queries as it stood at one moment, while people go on working."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

# Not `transaction.atomic`, which on SQLite takes the write lock for as long as a download lasts.
_BEGIN = {
    "sqlite": "BEGIN DEFERRED",
    "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
}


@contextmanager
def snapshot() -> Iterator[None]:
    """Nothing within it may write."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute(_BEGIN[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
