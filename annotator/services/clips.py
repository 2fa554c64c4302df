"""Clips as people see and review them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from annotator.errors import ConflictError, InputError
from annotator.models import Clip, User
from annotator.services import recordings, tags
from annotator.services.vocabulary import Vocabulary

_COLUMNS = ("id", "recording", "start_s", "end_s", "reviewed", "version", "provenance")
_TAG_COLUMNS = ("label", "tagged", "boxed", "score", "predicted", "evidence")
_SHARE_OF_BYTE = [round(byte / 255, 2) for byte in range(256)]


@transaction.atomic
def review_clip(
    *, clip: Clip, user: User, labels: Sequence[str] | None, version: int | None = None
) -> None:
    """Say which species the clip holds, or with None take that back.

    With `version`, refuse if somebody has changed the review since that version was read.
    """
    recording = recordings.lock(clip.recording)
    clip = Clip.objects.get(pk=clip.pk)
    if version not in (None, clip.version):
        raise ConflictError("This clip has changed since you loaded it. Reload to see how.")
    vocabulary = Vocabulary(recording.project_id)
    chosen = {vocabulary.find(name, field="labels").pk for name in labels or ()}
    left_out = clip.tags.filter(boxed=True).exclude(label__in=chosen).first()
    if labels is not None and left_out:
        message = f"This clip has a box of {left_out.label}. Reject or relabel the box first."
        raise InputError("labels", message)
    before = _snapshot(clip)
    clip.reviewed = labels is not None
    tags.mark(clip.tags.all(), "tagged", [(clip.pk, label) for label in chosen])
    if (after := _snapshot(clip)) != before:
        clip.version += 1
        clip.save(update_fields=["reviewed", "version"])
        clip.history.create(user=user, before=before, after=after)
        recordings.recount(recording)


def rows(
    clips: QuerySet[Clip], vocabulary: Vocabulary, *, evidence: bool = True
) -> Iterator[dict[str, Any]]:
    """Clips as docs/rest-data.md gives them, streamed from one query by recording and time."""
    joined = clips.order_by("recording_id", "start_s").values_list(
        *_COLUMNS, *(f"tags__{name}" for name in _TAG_COLUMNS)
    )
    for values, group in groupby(joined.iterator(), key=lambda row: row[: len(_COLUMNS)]):
        row = dict(zip(_COLUMNS, values, strict=True))
        row |= {"labels": [], "boxed": [], "tags": [], "present": []}
        stored = {label: rest for label, *rest in (tag[len(_COLUMNS) :] for tag in group)}
        for label in vocabulary.labels:
            if label.pk not in stored:
                continue
            tagged, boxed, score, predicted, slices = stored[label.pk]
            if tagged or boxed:
                row["labels"].append(label.name)
            if boxed:
                row["boxed"].append(label.name)
            if tagged or boxed or (predicted and not row["reviewed"]):
                row["present"].append(label.name)
            if score is not None:
                shares = [_SHARE_OF_BYTE[byte] for byte in bytes(slices)] if evidence else []
                opinion = {"score": score, "present": predicted, "evidence": shares}
                row["tags"].append({"label": label.name, **opinion})
        yield row


def _snapshot(clip: Clip) -> dict[str, object]:
    tagged = clip.tags.filter(tagged=True).order_by("label__position")
    return {"reviewed": clip.reviewed, "labels": list(tagged.values_list("label__name", flat=True))}
