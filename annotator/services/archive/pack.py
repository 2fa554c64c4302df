"""Writing a project's archive."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
from django.db.models import JSONField, Model, TextField
from django.db.models.functions import Cast

from annotator.errors import ConflictError
from annotator.formats.archive import container, records
from annotator.formats.streams import Member, from_start
from annotator.models import ModelVersion, Project, Provenance, User
from annotator.services.archive import parts
from annotator.services.snapshot import snapshot

_RECORDS_PER_CHUNK = 500

_Mentions = defaultdict[type[Model], set[int]]


def pack(project: Project) -> Iterator[bytes]:
    """Refuses at once if a file is lost, since a download can't say why it breaks off."""
    for name, path in _files(project).values():
        if not path.is_file():
            raise ConflictError(f"The file of “{name}” is lost. Upload it again, or delete it.")
    return container.written(_members(project.pk), made_by=f"Callbox {version('callbox')}")


def _members(project_id: int) -> Iterator[Member]:
    with snapshot():
        project = Project.objects.get(pk=project_id)
        own = {name: project.serializable_value(name) for name in records.Project.__struct_fields__}
        yield Member(parts.PROJECT_PATH, _lines([own]))
        mentions: _Mentions = defaultdict(set)
        for part in parts.PARTS:
            yield Member(part.path, _lines(_rows(part, project, mentions)))
        users = User.objects.filter(pk__in=mentions[User]).order_by("pk")
        authors = (records.Author(id=user.pk, name=user.username) for user in users)
        yield Member(parts.AUTHORS_PATH, _lines(authors))
        provenances = Provenance.objects.filter(pk__in=mentions[Provenance]).order_by("pk")
        fields = records.Provenance.__struct_fields__
        yield Member(parts.PROVENANCES_PATH, _lines(provenances.values(*fields)))
        files = _files(project)
    for member_path, (_, path) in files.items():
        with path.open("rb") as file:
            yield Member(member_path, from_start(file), compress=False)


def _files(project: Project) -> dict[str, tuple[str, Path]]:
    """For each path in the archive, what people call the file, and where it is."""
    versions = project.versions.exclude(origin=ModelVersion.Origin.STARTER)
    return {
        **{parts.model_path(each.number): (each.title, each.path) for each in versions},
        **{
            parts.audio_path(each.sha256): (each.name, each.path)
            for each in project.recordings.all()
        },
    }


def _rows(part: parts.Part, project: Project, mentions: _Mentions) -> Iterator[dict[str, Any]]:
    """JSON columns go through as text. `mentions` gathers the ids in the shared tables."""
    fields = part.fields
    as_text = [name for name, field in fields.items() if isinstance(field, JSONField)]
    shared = {
        name: mentions[model]
        for name, field in fields.items()
        for model in (User, Provenance)
        if field.related_model is model
    }
    columns = (
        Cast(field.name, TextField()) if name in as_text else field.name
        for name, field in fields.items()
    )
    for values in part.rows_of(project).values_list(*columns).iterator():
        row = dict(zip(fields, values, strict=True))
        for name in as_text:
            row[name] = row[name] and msgspec.Raw(row[name])
        for name, ids in shared.items():
            if row[name]:
                ids.add(row[name])
        yield row


def _lines(rows: Iterable[object]) -> Iterator[bytes]:
    encoder = msgspec.json.Encoder()
    rows = iter(rows)
    while chunk := list(islice(rows, _RECORDS_PER_CHUNK)):
        yield encoder.encode_lines(chunk)
