"""AOEF, the JSON of soundevent and Whombat.

Whombat takes a project's annotations only for recordings that it knows, so a dataset comes too.
"""

import hashlib
import math
import tempfile
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import IO, Any
from uuid import NAMESPACE_DNS, UUID, uuid4, uuid5

import msgspec

from annotator.formats.streams import Member, from_start
from annotator.formats.writers.bundle import bundle
from annotator.formats.writers.content import Export, Format, Row, Source, shown_label

AOEF_VERSION = "1.1.0"

_RECORDINGS = uuid5(uuid5(NAMESPACE_DNS, "soundevent"), "recording")  # As soundevent derives ids.
_LISTS = (
    *("recordings", "clips", "sound_events", "sound_event_annotations", "clip_annotations"),
    *("tasks", "tags"),
)


def write(export: Export) -> Iterator[bytes]:
    return bundle(export, _members(export))


def _members(export: Export) -> Iterator[Member]:
    with ExitStack() as stack:
        lists = {name: stack.enter_context(tempfile.TemporaryFile()) for name in _LISTS}
        project = _Project(lists, export)
        both = zip(export.by_source(export.calls), export.by_source(export.tags), strict=True)
        for (source, calls), (_, tags) in both:
            project.add_recording(source, calls, tags)
        known = {name: lists[name] for name in ("recordings", "tags")}
        yield Member("dataset.json", _document(export, known, collection_type="dataset"))
        labels = sorted(project.label_tags)
        annotations = _document(
            export, lists, collection_type="annotation_project", project_tags=labels
        )
        yield Member("annotation_project.json", annotations)


def _document(export: Export, lists: Mapping[str, IO[bytes]], **fields: object) -> Iterator[bytes]:
    description = "\n".join(f"{name}: {value}" for name, value in export.about.items())
    data = {"uuid": uuid4(), "name": export.title, "description": description, **fields}
    whole = {"version": AOEF_VERSION, "created_on": datetime.now(), "data": data}
    yield msgspec.json.encode(whole).removesuffix(b"}}")
    for name, items in lists.items():
        yield f',"{name}":['.encode()
        yield from from_start(items)
        yield b"]"
    yield b"}}"


class _Project:
    """AOEF tells of one call in several lists, so each list grows in a file of its own."""

    def __init__(self, lists: Mapping[str, IO[bytes]], export: Export) -> None:
        self.label_tags: set[int] = set()
        self._lists = lists
        self._tag_ids: dict[tuple[str, str], int] = {}
        self._label_key = "species" if export.tags else "call_type"
        self._feature_names = ("confidence", *export.measurement_names)

    def add_recording(self, source: Source, calls: Iterable[Row], tags: Iterable[Row]) -> None:
        """A call belongs to the clip that it starts in. With no clips, the whole file is one."""
        recording = self._add_source(source)
        spans = groupby(tags, key=itemgetter("start_s", "end_s"))
        clips = {span: self._of_clip(list(rows)) for span, rows in spans}
        clips = clips or {(0.0, source.duration_s): ([], False)}
        starts = [start_s for start_s, _ in clips]
        events: list[list[UUID]] = [[] for _ in clips]
        for call in calls:
            at = max(bisect_right(starts, call["start_s"]) - 1, 0)
            events[at].append(self._add_call(recording, call))
        for ((start_s, end_s), (ids, done)), inside in zip(clips.items(), events, strict=True):
            clip = self._add("clips", recording=recording, start_time=start_s, end_time=end_s)
            self._add("clip_annotations", clip=clip, tags=ids, sound_events=inside)
            self._add("tasks", clip=clip, status_badges=[{"state": "completed"}] if done else [])

    def _add_source(self, source: Source) -> UUID:
        md5 = _md5(source)
        return self._add(
            "recordings",
            uuid5(_RECORDINGS, md5) if md5 else None,
            path=source.name,
            hash=md5,
            duration=source.duration_s,
            channels=source.channels,
            samplerate=round(source.sample_rate_hz),
            time_expansion=source.time_expansion,
            date=source.start and source.start.date(),
            time=source.start and source.start.time(),
            latitude=source.latitude,
            longitude=source.longitude,
            tags=[self._tag(*pair) for pair in source.metadata.items()],
        )

    def _add_call(self, recording: UUID, call: Row) -> UUID:
        corners = [call[name] for name in ("start_s", "low_hz", "end_s", "high_hz")]
        values = ((name, call.get(name)) for name in self._feature_names)
        event = self._add(
            "sound_events",
            recording=recording,
            geometry={"type": "BoundingBox", "coordinates": corners},
            features={name: at for name, at in values if at is not None and math.isfinite(at)},
        )
        tags = [self._label(shown_label(call)), *self._facts(call, "status", "model", "settings")]
        return self._add("sound_event_annotations", sound_event=event, tags=tags)

    def _of_clip(self, rows: list[Row]) -> tuple[list[int], bool]:
        """Its tags, and whether a person has ruled on every species."""
        done = all(row["confirmed"] for row in rows)
        ids = [self._label(row["label"]) for row in rows if row["present"]]
        ids.append(self._tag("status", "confirmed" if done else "proposed"))
        ids += {tag for row in rows for tag in self._facts(row, "model", "settings")}
        return ids, done

    def _facts(self, row: Row, *names: str) -> list[int]:
        return [self._tag(name, row[name]) for name in names if row.get(name)]

    def _label(self, name: str) -> int:
        self.label_tags.add(tag := self._tag(self._label_key, name))
        return tag

    def _tag(self, key: str, value: str) -> int:
        if (key, value) not in self._tag_ids:
            self._tag_ids[key, value] = len(self._tag_ids)
            self._append("tags", {"id": self._tag_ids[key, value], "key": key, "value": value})
        return self._tag_ids[key, value]

    def _add(self, name: str, uuid: UUID | None = None, **fields: Any) -> UUID:
        uuid = uuid or uuid4()
        self._append(name, {"uuid": uuid, **fields})
        return uuid

    def _append(self, name: str, item: Mapping[str, Any]) -> None:
        file = self._lists[name]
        file.write((b"," if file.tell() else b"") + msgspec.json.encode(item))


def _md5(source: Source) -> str | None:
    """Whombat knows a recording by this. A lost file has none."""
    try:
        with source.path.open("rb") as file:
            return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
    except FileNotFoundError:
        return None


FORMAT = Format(
    title="Whombat",
    description="A dataset and an annotation project in AOEF, which soundevent reads too.",
    suffix=".zip",
    write=write,
)
