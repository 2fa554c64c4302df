"""Which groups of recordings are kept out of training, so that models can be compared on them."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from annotator.models import ModelVersion, Project
from annotator.services.verdicts import Verdicts

MIN_GROUPS = 3
HELD_OUT_SHARE = 0.2


def seen_by(versions: Iterable[ModelVersion], verdicts: Sequence[Verdicts]) -> set[str]:
    """The groups that any of these models trained on, under this name or another."""
    groups: set[str] = set()
    hashes: set[str] = set()
    for version in versions:
        groups.update(version.groups)
        hashes.update(version.audio_hashes)
    return groups | {each.group for each in verdicts if each.recording.sha256 in hashes}


def kept_out(project: Project, verdicts: Sequence[Verdicts]) -> set[str]:
    """The groups held out so far, but for those that new metadata has joined to a trained one."""
    trained = seen_by(project.versions.filter(origin=ModelVersion.Origin.TRAINED), verdicts)
    return {each.group for each in verdicts if each.recording.held_out} - trained


def held_out(project: Project, verdicts: Sequence[Verdicts]) -> set[str]:
    """Those kept out so far, and as many new groups as make up the share."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for each in verdicts:
        for example in each.examples.values():
            counts[each.group].update(example.labels or [""])
    held = kept_out(project, verdicts)
    if len(counts) < MIN_GROUPS:
        return held
    total = sum(counts.values(), Counter[str]())
    spent = sum((counts[group] for group in held & counts.keys()), Counter[str]())
    unseen = counts.keys() - held - seen_by(project.versions.all(), verdicts)
    for group in sorted(unseen, key=lambda name: hashlib.sha256(name.encode()).digest()):
        if len(held & counts.keys()) >= round(HELD_OUT_SHARE * len(counts)):
            break
        taken = spent + counts[group]
        if all(2 * taken[label] <= total[label] for label in counts[group] if label):
            held.add(group)
            spent = taken
    return held


def remember(held: set[str], verdicts: Sequence[Verdicts], project: Project) -> None:
    ids = [each.recording.pk for each in verdicts if each.group in held]
    project.recordings.filter(pk__in=ids).update(held_out=True)
