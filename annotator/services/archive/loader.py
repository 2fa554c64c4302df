"""Writing an archive's tables into a new project."""

from array import array
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any, TypeVar, cast

import msgspec
from django.contrib.auth.hashers import make_password
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import DateTimeField, Field, JSONField, Model, ProtectedError, UUIDField

from annotator.formats.archive import records
from annotator.formats.archive.container import Archive, ArchiveError
from annotator.models import Project, Provenance, User
from annotator.services import bulk, provenance, storage
from annotator.services.archive import parts
from annotator.services.archive.checks import Checks
from annotator.services.archive.files import FileIds
from annotator.services.archive.ids import Ids

MAX_SHARED_ROWS = 10_000
STAND_IN = " (from an archive)"
"""No account's name can hold a space or a bracket."""

_ROWS_PER_BATCH = 2000
_MAX_NAME_LENGTH = 150

RecordT = TypeVar("RecordT", bound=records.Record)


class Loader:
    """Commits a batch at a time, as one long transaction would keep everyone else from saving."""

    def __init__(self, archive: Archive, project: Project, file_ids: FileIds) -> None:
        self.ids = Ids(project)
        self._newly_shared: list[Model] = []
        self._archive = archive
        self._project = project
        self._file_ids = file_ids
        self._checks = Checks()

    def load(self) -> None:
        known = {parts.AUTHORS_PATH, parts.PROVENANCES_PATH, *(part.path for part in parts.PARTS)}
        for path in self._archive.hashes:
            if path.endswith(".jsonl") and path not in known:
                raise ArchiveError(f"It holds {path[:100]}, a table that Callbox doesn't know.")
        self._share(parts.AUTHORS_PATH, records.Author, User, _stand_in)
        self._share(parts.PROVENANCES_PATH, records.Provenance, Provenance, _provenance)
        for part in parts.PARTS:
            self._insert(part)

    def undo(self) -> None:
        discard(self._project)
        for row in self._newly_shared:
            with suppress(ProtectedError):  # Another project has come to use it.
                row.delete()

    def _share(
        self,
        path: str,
        kind: type[RecordT],
        model: type[Model],
        store: Callable[[RecordT], tuple[Model, bool]],
    ) -> None:
        ids = {}
        for _, record in self._records(path, kind, MAX_SHARED_ROWS):
            row, created = store(record)
            ids[record.id] = row.pk
            self._newly_shared += [row] if created else []
        self.ids.add(model, ids.keys(), ids.values())

    def _insert(self, part: parts.Part) -> None:
        old_ids = array("q")
        rows = self._rows(part, old_ids)
        try:
            while batch := list(islice(rows, _ROWS_PER_BATCH)):
                with transaction.atomic():
                    bulk.insert(part.model, batch)
        except (IntegrityError, DataError) as error:
            message = f"{part.path} repeats a record, or holds one that contradicts itself."
            raise ArchiveError(message) from error
        self.ids.add(
            part.model, old_ids, part.rows_of(self._project).values_list("pk", flat=True).iterator()
        )

    def _rows(self, part: parts.Part, old_ids: "array[int]") -> Iterator[dict[str, object]]:
        fields = {name: field for name, field in part.fields.items() if name != "id"}
        own_file = "file_id" in part.left_out
        others = [field for field in part.model._meta.fields if field.name in part.left_out]
        fixed: dict[str, object] = {field.attname: field.get_default() for field in others}
        if part.to_project == "project":
            fixed["project_id"] = self._project.pk
        columns = [(name, field.attname, self._converter(field)) for name, field in fields.items()]
        for where, record in self._records(part.path, part.record, part.most):
            old_ids.append(record.id)
            values = msgspec.structs.asdict(record)
            row = fixed.copy()
            try:
                self._checks.check(record)
                self.ids.translate_within(values)
                for name, column, convert in columns:
                    value = values[name]
                    row[column] = convert(value) if convert and value is not None else value
            except (ArchiveError, OverflowError) as error:
                raise ArchiveError(f"{where}: {error}") from error
            if own_file:
                file_id = self._file_ids[part.path, record.id]
                row["file_id"] = UUIDField().get_db_prep_save(file_id, connection)
            yield row

    def _converter(self, field: "Field[Any, Any]") -> Callable[[Any], object] | None:
        """From a record's value to the database's, where they differ."""
        if field.is_relation:
            return partial(self.ids.get, cast(type[Model], field.related_model))
        if isinstance(field, JSONField):
            return bulk.as_json
        if isinstance(field, DateTimeField):
            return partial(field.get_db_prep_save, connection=connection)
        return None

    def _records(
        self, path: str, kind: type[RecordT], most: int | None
    ) -> Iterator[tuple[str, RecordT]]:
        last_id = 0
        for count, (where, record) in enumerate(self._archive.records(path, kind), start=1):
            if record.id <= last_id:
                raise ArchiveError(f"{where}: Ids must rise from line to line.")
            if most and count > most:
                raise ArchiveError(f"{path} has more than {most:,} records.")
            last_id = record.id
            yield where, record


def discard(project: Project) -> None:
    """Delete a project that was being loaded, likewise a batch at a time."""
    storage.remove_on_commit(list(project.recordings.all()), list(project.versions.all()))
    for part in reversed(parts.PARTS):
        ids = part.rows_of(project).order_by().values_list("pk", flat=True)
        while batch := list(ids[:_ROWS_PER_BATCH]):
            part.model._default_manager.filter(pk__in=batch).delete()
    project.delete()


def _stand_in(author: records.Author) -> tuple[User, bool]:
    """Bears an author's name, but can't sign in, and is nobody's account here."""
    name = "".join(filter(str.isprintable, author.name)).removesuffix(STAND_IN)
    username = name[: _MAX_NAME_LENGTH - len(STAND_IN)] + STAND_IN
    unusable = {"password": make_password(None)}
    return User.objects.get_or_create(username=username, is_active=False, defaults=unusable)


def _provenance(record: records.Provenance) -> tuple[Provenance, bool]:
    return provenance.find_or_create(
        model_title=record.model_title, model_digest=record.model_digest, settings=record.settings
    )
