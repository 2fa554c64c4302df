"""Turning an archive's ids into this install's, so that none can reach into another project."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from uuid import uuid4

import numpy as np
from django.db.models import Model

from annotator.formats.archive.container import ArchiveError
from annotator.models import Annotation, Clip, Label, ModelVersion, Project, Recording

MAX_FORMER_LABELS = 10_000

_HOLD_IDS = {"scores", "label_ids", "merged_ids", "report", "outcomes", "ids"}


class Ids:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._old: dict[type[Model], array[int]] = defaultdict(lambda: array("q"))
        self._new: dict[type[Model], array[int]] = defaultdict(lambda: array("q"))
        self._labels: dict[int, int] = {}
        self._results = Clip if project.tags_clips else Annotation

    def add(self, model: type[Model], old: Iterable[int], new: Iterable[int]) -> None:
        """Both in the order of the table, in which the old ones rise."""
        self._old[model], self._new[model] = array("q", old), array("q", new)

    def find(self, model: type[Model], old: object) -> int | None:
        known = self._old[model]
        at = bisect_left(known, old) if isinstance(old, int) else len(known)
        return self._new[model][at] if at < len(known) and known[at] == old else None

    def get(self, model: type[Model], old: int) -> int:
        if (new := self.find(model, old)) is None:
            raise ArchiveError(f"It refers to {model._meta.verbose_name} {old}, which it lacks.")
        return new

    def translate_within(self, row: dict[str, Any]) -> None:
        """The ids inside a record's lists and objects, which may be of things since deleted."""
        for name in row.keys() & _HOLD_IDS:
            match name, row[name]:
                case "scores", scores:
                    row[name] = {self._label(label): score for label, score in scores.items()}
                case "label_ids", dict(by_name):
                    row[name] = {key: self._label(label) for key, label in by_name.items()}
                case "label_ids" | "merged_ids", labels:
                    row[name] = [self._label(label) for label in labels]
                case "report", report:
                    for side in filter(None, (report["model"], report["baseline"])):
                        side["id"] = self.find(ModelVersion, side.get("id"))
                case "outcomes", sides:
                    for outcome in (outcome for side in sides.values() for outcome in side):
                        outcome["id"] = self.find(self._results, outcome["id"])
                        outcome["recording"] = self.find(Recording, outcome["recording"])
                case "ids", packed:
                    old = np.frombuffer(packed, "<i8").tolist()
                    new = np.array([self.find(self._results, pk) or 0 for pk in old], "<i8")
                    rising = new.argsort(kind="stable")
                    vectors = np.frombuffer(row["vectors"], np.int8).reshape(len(old), -1)
                    row.update(ids=new[rising].tobytes(), vectors=vectors[rising].tobytes())

    def _label(self, old: int) -> int:
        if old not in self._labels:
            self._labels[old] = self.find(Label, old) or self._former_label()
        return self._labels[old]

    def _former_label(self) -> int:
        """For one that was merged or deleted: an id that no label will ever have."""
        if len(self._labels) >= MAX_FORMER_LABELS:
            raise ArchiveError(f"It refers to more than {MAX_FORMER_LABELS:,} labels.")
        label = self._project.labels.create(name=uuid4().hex, position=0)
        Label.objects.filter(pk=label.pk).delete()
        return label.pk
