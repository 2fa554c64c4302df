"""Turning a table's rows into boxes and clips of one recording, or naming the row that is none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from annotator.formats.folder import Part
from annotator.formats.labels import label_key
from annotator.formats.reading import Status, TableBox, TableClip
from annotator.models import Recording
from annotator.services.imports.mapping import Action, Mapped
from annotator.services.vocabulary import Vocabulary
from classifier.calls import Segment
from classifier.errors import TableError

ROUNDING_S = 0.01


@dataclass(frozen=True, slots=True)
class PlannedBox:
    place: str
    segment: Segment
    status: Status
    label: str
    """A name in the project. Where it is empty, the model's is taken."""


@dataclass(frozen=True, slots=True)
class PlannedClip:
    place: str
    start_s: float
    end_s: float
    labels: tuple[str, ...]


def _status(box: TableBox, part: Part) -> Status:
    return Status.PROPOSED if part.reading.model_result else box.status


def _judged_clips(part: Part) -> list[TableClip]:
    return [] if part.reading.model_result else part.clips


def written_labels(part: Part) -> Iterator[str]:
    """Only a person's labels are mapped."""
    yield from (box.label for box in part.boxes if _status(box, part) == Status.CONFIRMED)
    yield from (name for clip in _judged_clips(part) for name in clip.labels)


def placed_boxes(
    part: Part, recording: Recording, mapped: dict[str, Mapped], vocabulary: Vocabulary
) -> Iterator[PlannedBox]:
    for box in part.boxes:
        status = _status(box, part)
        if status == Status.CONFIRMED:
            own = mapped[label_key(box.label)]
            if own.action == Action.SKIP:
                continue
            unlabelled = Status.REJECTED if own.action == Action.REJECT else Status.PROPOSED
            label, status = own.label, status if own.label else unlabelled
        else:
            label = str(vocabulary.by_name(box.label) or "")
        yield PlannedBox(box.place, _inside(box, recording), status, label)


def _inside(box: TableBox, recording: Recording) -> Segment:
    """The box, without what reaches past the recording's end or its highest frequency."""
    duration_s, rate_hz, channels = _extent(recording)
    segment = box.segment_at(recording.time_expansion)
    if not (-ROUNDING_S <= segment.start_s < duration_s and segment.end_s > 0):
        raise TableError(
            f"{box.place}: it starts at {segment.start_s:g} s, outside the {duration_s:g} s "
            f"of {recording}."
        )
    if (segment.low_hz or 0) >= rate_hz / 2:
        raise TableError(
            f"{box.place}: it lies above {segment.low_hz:g} Hz, and {recording} reaches only "
            f"{rate_hz / 2:g} Hz."
        )
    if (segment.channel or 1) > channels:
        raise TableError(f"{box.place}: {recording} has no channel {segment.channel}.")
    return replace(
        segment,
        start_s=max(segment.start_s, 0),
        end_s=min(segment.end_s, duration_s),
        high_hz=segment.high_hz and min(segment.high_hz, rate_hz / 2),
    )


def check_agreement(boxes: Sequence[PlannedBox]) -> None:
    first: dict[Segment, PlannedBox] = {}
    for box in boxes:
        other = first.setdefault(box.segment, box)
        if box.status == other.status == Status.CONFIRMED and box.label != other.label:
            raise TableError(f"{other.place} and {box.place} give one call two labels.")


def placed_clips(part: Part, recording: Recording, mapped: dict[str, Mapped]) -> list[PlannedClip]:
    return [_clip(clip, recording, mapped) for clip in _judged_clips(part)]


def _clip(clip: TableClip, recording: Recording, mapped: dict[str, Mapped]) -> PlannedClip:
    span = clip.segment or Segment(0, _extent(recording)[0])
    labels = (mapped[label_key(name)].label for name in clip.labels)
    return PlannedClip(clip.place, span.start_s, span.end_s, tuple(filter(None, labels)))


def check_clips(clips: Sequence[PlannedClip], recording: Recording, clip_s: float) -> None:
    """A stretch with no species may span many clips. With one, it wouldn't say which has it."""
    if not recording.clip_count:
        raise TableError(f"{recording} has no clips yet. Wait until it has been analysed.")
    duration_s = _extent(recording)[0]
    for clip in clips:
        end_s = min(clip.end_s, duration_s)
        edges = (clip.start_s, *([] if end_s > duration_s - ROUNDING_S else [end_s]))
        on_grid = all(abs(edge - round(edge / clip_s) * clip_s) <= ROUNDING_S for edge in edges)
        is_one = end_s - clip.start_s <= clip_s + ROUNDING_S
        if not (on_grid and -ROUNDING_S <= clip.start_s < end_s and (is_one or not clip.labels)):
            raise TableError(
                f"{clip.place}: {clip.start_s:g} to {clip.end_s:g} s isn't one of the "
                f"{clip_s:g} s clips of {recording}. Give each clip its own row."
            )


def _extent(recording: Recording) -> tuple[float, float, int]:
    if not (recording.duration_s and recording.sample_rate_hz and recording.channels):
        raise TableError(f"{recording} can't be read, so nothing can be imported for it.")
    return recording.duration_s, recording.sample_rate_hz, recording.channels
