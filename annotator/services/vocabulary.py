"""A project's labels as they are now, whatever they were when a result was computed."""

import re
import unicodedata
from collections.abc import Mapping

from annotator.errors import InputError
from annotator.models import Label


class Vocabulary:
    """Stored results name labels by id, which outlasts a rename and leads on through a merge."""

    def __init__(self, project_id: int) -> None:
        self.labels = list(Label.objects.filter(project=project_id))
        self._by_spelling = {spelling(label.name): label for label in self.labels}
        self._by_id = {
            str(label_id): label
            for label in self.labels
            for label_id in (label.pk, *label.merged_ids)
        }

    def by_id(self, label_id: int | str) -> Label | None:
        """None if the label has been deleted."""
        return self._by_id.get(str(label_id))

    def by_name(self, name: str) -> Label | None:
        return self._by_spelling.get(spelling(name))

    def find(self, name: str, *, field: str = "label") -> Label:
        if label := self.by_name(name):
            return label
        known = ", ".join(label.name for label in self.labels)
        raise InputError(field, f"This project has no label “{name}”. Its labels are: {known}.")

    def named(self, scores: Mapping[str, float]) -> dict[str, float]:
        """Scores by name in place of id, best first. Those of merged labels add up."""
        named: dict[str, float] = {}
        for label_id, score in scores.items():
            if label := self._by_id.get(label_id):
                named[label.name] = min(1.0, named.get(label.name, 0) + score)
        return dict(sorted(named.items(), key=lambda pair: -pair[1]))


def spelling(name: str) -> str:
    """What is left of a name when letter case, spaces, hyphens and underscores don't matter."""
    return re.sub(r"[\s_\-\u2010-\u2015]", "", unicodedata.normalize("NFC", name).casefold())
