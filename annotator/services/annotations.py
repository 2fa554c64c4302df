"""What people do to boxes: draw, change, confirm and reject them."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from annotator.errors import ConflictError, InputError
from annotator.models import Annotation, Edit, Label, Recording, User
from annotator.models.annotations import Box
from annotator.services import history, recordings, tags
from annotator.services.analyst import Analyst
from annotator.services.proposals import confidence_of
from annotator.services.vocabulary import Vocabulary
from classifier.calls import Call, Contour, Segment
from classifier.errors import AudioError

# An edge that was rounded, as in the export, may lie this far outside the recording.
ROUNDING_S = 0.001
ROUNDING_HZ = 1.0

CHANGED = "This box has changed since you loaded it. Reload to see how."


def calls_of(recording: Recording, statuses: Sequence[str] = ()) -> QuerySet[Annotation]:
    """The boxes of these statuses, or else those that are shown: all but the rejected."""
    if statuses:
        return recording.annotations.filter(status__in=statuses)
    return recording.annotations.exclude(status=Annotation.Status.REJECTED)


def create_annotation(*, recording: Recording, user: User, **box: Any) -> Annotation:
    """Draw a box from `Segment`'s fields and a label.

    The audio gives the frequencies and the model the label, if they are left out.
    """
    [annotation] = _drafts(recording, [box])
    with transaction.atomic():
        _save(annotation, _lock_unchanged(recording), before=None, user=user)
    return annotation


def create_annotations(
    *, recording: Recording, user: User, boxes: Sequence[dict[str, Any]]
) -> tuple[list[int], int]:
    """Draw all of the boxes or none. Gives their ids, and how many of them are new.

    A box that a person has already drawn or confirmed is not drawn again, even if it has been
    edited since, so that a script can retry.
    """
    drafts = _drafts(recording, boxes)
    with transaction.atomic():
        locked = _lock_unchanged(recording)
        known: dict[tuple[float, float], list[tuple[int, history.Snapshot]]] = defaultdict(list)
        edits = Edit.objects.filter(
            annotation__recording=recording, annotation__status=Annotation.Status.CONFIRMED
        )
        for pk, state in edits.values_list("annotation", "after"):
            known[state["start_s"], state["end_s"]].append((pk, state))
        ids, created = [], 0
        for box, draft in zip(boxes, drafts, strict=True):
            state = history.snapshot(draft)
            given = {name: state[name] for name, value in box.items() if value not in (None, "")}
            same_span = known[draft.start_s, draft.end_s]
            twin = next((pk for pk, old in same_span if given.items() <= old.items()), None)
            if twin is None:
                history.save_edit(draft, before=None, user=user)
                same_span.append((draft.pk, state))
                created += 1
            ids.append(twin or draft.pk)
        _follow(locked, [(min(start for start, _ in known), max(end for _, end in known))])
    return ids, created


def update_annotation(
    *,
    annotation: Annotation,
    user: User,
    label: str | None = None,
    status: str = Annotation.Status.CONFIRMED,
    version: int | None = None,
    **edges: float,
) -> Annotation:
    """Confirm or reject a box, changing its label and any of `Segment`'s fields that are given.

    The status `proposed` undoes all edits, unless a field that is given differs from the model's.
    With `version`, refuse if somebody has changed the box since that version was read.
    """
    recording = annotation.recording
    new_label = Vocabulary(recording.project_id).find(label) if label else None
    while True:
        if version not in (None, annotation.version):
            raise ConflictError(CHANGED)
        before = history.snapshot(annotation)
        undo = status == Annotation.Status.PROPOSED
        if undo and _as_proposed(annotation, new_label, edges):
            restore_proposal(annotation)
        else:
            annotation.label = new_label or annotation.label
            annotation.status = Annotation.Status.CONFIRMED if undo else status
            _move(annotation, recording, edges)  # Measuring is too slow to do under the lock.
        with transaction.atomic():
            locked = _lock_unchanged(recording)
            stored = Annotation.objects.get(pk=annotation.pk)
            if stored.version == annotation.version:
                if history.snapshot(annotation) != before:
                    _save(annotation, locked, before=before, user=user)
                return annotation
        annotation = stored


def reject_annotation(*, annotation: Annotation, user: User) -> Annotation:
    """Hide a box but keep it, so that it can be restored and no re-run brings it back."""
    return update_annotation(annotation=annotation, user=user, status=Annotation.Status.REJECTED)


def contour_of(annotation: Annotation) -> Contour | None:
    recording = annotation.recording
    segment = Segment(*annotation.box, annotation.channel)
    return _describe(_analyst(recording), recording, segment).contour


def measure_missing(recording: Recording) -> None:
    """Measure the boxes that were rescaled, or drawn while the audio couldn't be read."""
    unmeasured = recording.annotations.filter(
        measurements={}, recording__time_expansion=recording.time_expansion
    )
    for annotation in unmeasured:
        unchanged = Annotation.objects.filter(pk=annotation.pk, version=annotation.version)
        unchanged.update(measurements=_measurements(annotation, recording))


def _drafts(recording: Recording, boxes: Sequence[dict[str, Any]]) -> list[Annotation]:
    """Unsaved annotations, all measured in one pass over the audio."""
    vocabulary, analyst = Vocabulary(recording.project_id), _analyst(recording)
    labels, segments = [], []
    for at, box in enumerate(boxes):
        edges = dict(box)
        with _numbered(at, len(boxes)):
            name = edges.pop("label", None)
            segments.append(_checked(Segment(**edges), recording))
            labels.append(vocabulary.find(name) if name else None)
    calls: Sequence[Call | None]
    try:
        with recordings.open_recording(recording) as audio:
            calls = analyst.describe(audio, segments)
    except AudioError:
        if not all(labels) or any(None in (one.low_hz, one.high_hz) for one in segments):
            raise
        calls = [None] * len(boxes)
    provenance = analyst.provenance()
    drafts = []
    for at, (segment, label, call) in enumerate(zip(segments, labels, calls, strict=True)):
        with _numbered(at, len(boxes)):
            drafts.append(draft := _draft(recording, segment, label, call, vocabulary))
        draft.provenance = provenance if call else None
    return drafts


def _draft(
    recording: Recording,
    segment: Segment,
    label: Label | None,
    call: Call | None,
    vocabulary: Vocabulary,
) -> Annotation:
    """With no `call`, the audio couldn't be measured, and the person has given all the rest."""
    annotation = Annotation(
        recording=recording,
        status=Annotation.Status.CONFIRMED,
        source=Annotation.Source.PERSON,
        **asdict(segment) | {"channel": segment.channel or 1},
    )
    if call:
        annotation.box = _completed(segment, call, recording)
        annotation.channel = call.channel
        annotation.measurements, annotation.scores = call.measurements, call.scores
        if not label and (label := vocabulary.by_id(call.label)):
            annotation.proposed_label = label
            annotation.proposed_confidence = confidence_of(call, label, vocabulary)
    if label is None:
        raise InputError("label", "No label suggests itself for this box. Choose one.")
    annotation.label = label
    return annotation


@contextmanager
def _numbered(at: int, count: int) -> Iterator[None]:
    """Say which of several boxes is at fault."""
    try:
        yield
    except InputError as error:
        if count == 1:
            raise
        raise InputError(error.field, f"Box {at + 1} of {count}: {error}") from error


def _has_proposal(annotation: Annotation) -> bool:
    """Whether the box can go back to being a proposal."""
    by_hand = annotation.source == Annotation.Source.PERSON
    return not by_hand and annotation.proposed_label_id is not None


def _as_proposed(annotation: Annotation, label: Label | None, edges: dict[str, Any]) -> bool:
    """Whether these fields, if there are any, are the proposal's own."""
    if not _has_proposal(annotation):
        return not (label or edges)
    first = Segment(*annotation.first_box, annotation.first_channel)
    return replace(first, **edges) == first and label in (None, annotation.proposed_label)


def restore_proposal(annotation: Annotation) -> None:
    """Undo every edit, without saving."""
    if not _has_proposal(annotation):
        raise InputError("status", "No model proposed this box. To take it back, reject it.")
    annotation.status = Annotation.Status.PROPOSED
    annotation.label = annotation.proposed_label or annotation.label
    if annotation.proposed_box:
        annotation.box, annotation.channel = annotation.first_box, annotation.first_channel
        measured = annotation.proposed_measurements
        annotation.measurements = measured or _measurements(annotation, annotation.recording)
    annotation.proposed_box = annotation.proposed_channel = annotation.proposed_measurements = None


def _move(annotation: Annotation, recording: Recording, edges: dict[str, Any]) -> None:
    present = Segment(*annotation.box, annotation.channel)
    wanted = replace(present, **edges)
    if wanted == present:
        return
    if annotation.source != Annotation.Source.PERSON and not annotation.proposed_box:
        annotation.proposed_box, annotation.proposed_channel = annotation.box, annotation.channel
        annotation.proposed_measurements = annotation.measurements
    for name, value in asdict(_checked(wanted, recording)).items():
        setattr(annotation, name, value)
    annotation.measurements = _measurements(annotation, recording)


def _measurements(annotation: Annotation, recording: Recording) -> dict[str, float | None]:
    """Empty for a box that can't be measured, which is a person's work all the same."""
    segment = Segment(*annotation.box, annotation.channel)
    try:
        return _describe(_analyst(recording), recording, segment).measurements
    except AudioError:
        return {}


def _analyst(recording: Recording) -> Analyst:
    return Analyst(recording.project, recording.project.model)


def _describe(analyst: Analyst, recording: Recording, segment: Segment) -> Call:
    with recordings.open_recording(recording) as audio:
        return analyst.describe(audio, [segment])[0]


def _completed(segment: Segment, call: Call, recording: Recording) -> Box:
    """The person's edges, and the audio's where they gave none."""
    low_hz = call.low_hz if segment.low_hz is None else segment.low_hz
    high_hz = call.high_hz if segment.high_hz is None else segment.high_hz
    _checked(replace(segment, low_hz=low_hz, high_hz=high_hz), recording)
    return Box(segment.start_s, segment.end_s, low_hz, high_hz)


def _checked(segment: Segment, recording: Recording) -> Segment:
    """The segment, if it lies within the recording."""
    duration_s, channels = recording.duration_s, recording.channels
    if duration_s is None or recording.sample_rate_hz is None or channels is None:
        raise AudioError("This recording can't be read, so it can't have boxes.")
    if segment.channel is not None and not 1 <= segment.channel <= channels:
        raise InputError("channel", f"The channel must be from 1 to {channels}.")
    nyquist_hz = recording.sample_rate_hz / 2
    high_hz = nyquist_hz if segment.high_hz is None else segment.high_hz
    _check_span(("start_s", segment.start_s), ("end_s", segment.end_s), duration_s, ROUNDING_S)
    _check_span(("low_hz", segment.low_hz or 0), ("high_hz", high_hz), nyquist_hz, ROUNDING_HZ)
    return replace(
        segment,
        end_s=min(segment.end_s, duration_s),
        high_hz=segment.high_hz and min(high_hz, nyquist_hz),
    )


def _check_span(
    lower: tuple[str, float], upper: tuple[str, float], limit: float, rounding: float
) -> None:
    for name, value in (lower, upper):
        if not (math.isfinite(value) and 0 <= value <= limit + rounding):
            raise InputError(name, f"{name} must be from 0 to {limit:g} in this recording.")
    if lower[1] >= min(upper[1], limit):
        raise InputError(upper[0], f"{upper[0]} must be greater than {lower[0]}.")


def _lock_unchanged(recording: Recording) -> Recording:
    locked = recordings.lock(recording)
    if locked.time_expansion != recording.time_expansion:
        raise ConflictError("The recording's time-expansion factor has changed. Reload it.")
    return locked


def _save(
    annotation: Annotation, locked: Recording, *, before: history.Snapshot | None, user: User
) -> None:
    history.save_edit(annotation, before=before, user=user)
    states = filter(None, (before, history.snapshot(annotation)))
    _follow(locked, [(state["start_s"], state["end_s"]) for state in states])


def _follow(locked: Recording, spans_s: Sequence[tuple[float, float]]) -> None:
    """Bring tags and counts into step with boxes that have changed in these stretches."""
    if locked.project.tags_clips:
        for span_s in spans_s:
            tags.follow_boxes(locked, *span_s)
    if locked.call_count is not None:
        recordings.recount(locked)
