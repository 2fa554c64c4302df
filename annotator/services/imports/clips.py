"""Storing a table's reviews of clips. Hold the recording's lock."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence

from annotator.formats.reading import Status
from annotator.models import Clip, Edit, Label, Recording, Tag, User
from annotator.services import bulk
from annotator.services.imports.placing import ROUNDING_S, PlannedBox, PlannedClip
from annotator.services.vocabulary import Vocabulary


def review_clips(
    *, recording: Recording, planned: Sequence[PlannedClip], vocabulary: Vocabulary, user: User
) -> Counter[str]:
    """Review the clips that nobody has, and count what became of each."""
    clips = list(recording.clips.all())
    starts = [clip.start_s for clip in clips]
    species: dict[Clip, set[Label]] = {}
    for row in planned:
        first, stop = (
            bisect_left(starts, time_s - ROUNDING_S) for time_s in (row.start_s, row.end_s)
        )
        for clip in clips[first : max(stop, first + 1)]:
            species.setdefault(clip, set()).update(map(vocabulary.find, row.labels))
    by_people = Tag.objects.filter(Tag.BY_PEOPLE, clip__recording=recording)
    tagged: dict[int, set[int]] = {clip.pk: set() for clip in clips}
    boxed: dict[int, set[int]] = {clip.pk: set() for clip in clips}
    for pk, label, has_box in by_people.values_list("clip", "label", "boxed"):
        (boxed if has_box else tagged)[pk].add(label)
    counts: Counter[str] = Counter()
    fresh = {}
    for clip, labels in species.items():
        if clip.version == 1 and not clip.reviewed:
            fresh[clip] = sorted(labels, key=lambda label: label.position)
        else:
            same = {label.pk for label in labels} - boxed[clip.pk] == tagged[clip.pk]
            counts["unchanged" if same and clip.reviewed else "kept"] += 1
    _save(fresh, user)
    return counts + Counter(clips_reviewed=len(fresh))


def boxed_throughout(recording: Recording, boxes: Sequence[PlannedBox]) -> list[PlannedClip]:
    """Where every call has a box, a clip holds just their species, if each box names one."""
    spans = list(recording.clips.values_list("start_s", "end_s"))
    starts = [start_s for start_s, _ in spans]
    unsure = {
        at
        for box in boxes
        if box.status == Status.PROPOSED
        for at in range(
            bisect_right(starts, box.segment.start_s) - 1, bisect_left(starts, box.segment.end_s)
        )
    }
    return [PlannedClip("", *span, ()) for at, span in enumerate(spans) if at not in unsure]


def _save(reviews: dict[Clip, list[Label]], user: User) -> None:
    for clip in reviews:
        clip.reviewed, clip.version = True, clip.version + 1
    columns = ("id", "recording_id", "start_s", "end_s", "provenance_id", "reviewed", "version")
    rows = [{name: getattr(clip, name) for name in columns} for clip in reviews]
    bulk.insert(Clip, rows, unique=["id"])
    tags = [
        {"clip_id": clip.pk, "label_id": label.pk, "tagged": True}
        for clip, labels in reviews.items()
        for label in labels
    ]
    bulk.insert(Tag, tags, unique=("clip_id", "label_id"))
    Edit.objects.bulk_create(
        Edit(
            clip=clip,
            user=user,
            before={"reviewed": False, "labels": []},
            after={"reviewed": True, "labels": [label.name for label in labels]},
        )
        for clip, labels in reviews.items()
    )
