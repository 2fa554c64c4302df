"""What becomes of each label that the tables use."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

import msgspec

from annotator.formats.labels import label_key, means_no_call, one_spelling
from annotator.services.vocabulary import Vocabulary, spelling


class Action(StrEnum):
    LABEL = "label"
    REJECT = "reject"
    CLASSIFY = "classify"
    SKIP = "skip"


class LabelChoice(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    written: str
    action: Action = Action.LABEL
    label: str = ""
    """One of the project's, or one to add. Empty for the one that suggests itself."""


@dataclass(kw_only=True)
class Mapped:
    """One label of the tables, in all its spellings. That of rows with no label is empty."""

    written: str
    spellings: list[str] = field(default_factory=list)
    rows: int = 0
    action: Action
    label: str
    new: bool


def map_labels(
    written: Iterable[str], choices: Sequence[LabelChoice], vocabulary: Vocabulary
) -> dict[str, Mapped]:
    """By `label_key`, the most used first."""
    counts = Counter(written)
    chosen = {label_key(choice.written): choice for choice in choices}
    # A species is known by its code and by its name.
    known = {label.description: label.name for label in vocabulary.labels if label.description}
    known |= {label.name: label.name for label in vocabulary.labels}
    suggested = one_spelling([*counts, *(choice.label for choice in choices)], known=known)
    added: dict[str, str] = {}
    mapped: dict[str, Mapped] = {}
    for name, count in counts.items():
        if (key := label_key(name)) not in mapped:
            choice = chosen.get(key) or LabelChoice(written=name, action=_usual_action(name))
            wanted = choice.label or name
            own = vocabulary.by_name(wanted)
            label = own.name if own else known.get(suggested[wanted], "")
            new = choice.action == Action.LABEL and not label
            if new:
                label = added.setdefault(spelling(wanted), suggested[wanted])
            label = label if choice.action == Action.LABEL else ""
            mapped[key] = Mapped(written=name, action=choice.action, label=label, new=new)
        mapped[key].spellings.append(name)
        mapped[key].rows += count
    return dict(sorted(mapped.items(), key=lambda pair: -pair[1].rows))


def _usual_action(name: str) -> Action:
    if not name:
        return Action.CLASSIFY
    return Action.REJECT if means_no_call(name) else Action.LABEL
