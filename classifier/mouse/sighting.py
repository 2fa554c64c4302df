"""One call in its surroundings: what is measured, and what a classifier is shown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor

import numpy as np

from classifier.audio.reader import Audio
from classifier.calls import Segment
from classifier.errors import AudioError
from classifier.mouse.contour import Trace, trace
from classifier.mouse.settings import MouseSettings
from classifier.mouse.stretch import Stretch, frame_grid
from classifier.mouse.whistles import Whistles

MAX_SEGMENT_S = 30

_BLOCK_FRAMES = 16_384
_NEIGHBOUR_FRAMES = 1000  # Up to here, one stretch for two segments is less work than two.

_Span = tuple[int, int, Segment]


@dataclass(frozen=True, eq=False)
class Sighting:
    """A segment, as frames `first` to `stop` of one channel. It keeps its whole stretch alive, so
    take what is needed from it and let it go.
    """

    audio: Audio
    segment: Segment
    whistles: Whistles
    first: int
    stop: int

    @property
    def stretch(self) -> Stretch:
        return self.whistles.stretch

    @cached_property
    def trace(self) -> Trace | None:
        stretch, segment = self.stretch, self.segment
        inside = (stretch.bin_hz >= (segment.low_hz or 0)) & (
            stretch.bin_hz <= (segment.high_hz or np.inf)
        )
        return trace(stretch, self.first, self.whistles.cells(self.first, self.stop), inside)


def block_frames(audio: Audio) -> int:
    """How much is looked at in one go: about 17 s, shared among the channels."""
    return max(_BLOCK_FRAMES // audio.channels, 2048)


def clearest(sightings: Sequence[Sighting]) -> Sighting:
    """Of one segment's sightings on several channels, that where the call stands out most."""

    def clarity(sighting: Sighting) -> float:
        rows = sighting.stretch.rows(sighting.first, sighting.stop)
        cells = sighting.whistles.cells(sighting.first, sighting.stop)
        return float((sighting.stretch.level_db[rows] * cells).max(axis=1).sum())

    return sightings[0] if len(sightings) == 1 else max(sightings, key=clarity)


def sight(audio: Audio, segments: Sequence[Segment], settings: MouseSettings) -> Iterator[Sighting]:
    """A sighting of each segment; they come in order of start. Only audio near them is read."""
    stft, _ = frame_grid(audio, settings)
    spans = [(*_frames(audio, segment, stft.frame_s), segment) for segment in segments]
    for group in _neighbours(spans, block_frames(audio)):
        named = {segment.channel for _, _, segment in group}
        start, end = group[0][0], max(stop for _, stop, _ in group)
        views = {
            channel: Whistles(Stretch(audio, settings, start, end, channel=channel))
            for channel in range(1, audio.channels + 1)
            if channel in named or None in named
        }
        for first, stop, segment in group:
            heard = views.values() if segment.channel is None else [views[segment.channel]]
            yield clearest([Sighting(audio, segment, view, first, stop) for view in heard])


def _frames(audio: Audio, segment: Segment, frame_s: float) -> tuple[int, int]:
    """The frames that are mostly inside the segment; one at least."""
    where = f"The stretch from {segment.start_s:g} to {segment.end_s:g} s"
    if not 0 <= segment.start_s < min(segment.end_s, audio.duration_s):
        raise AudioError(f"{where} isn't within the recording's {audio.duration_s:g} s.")
    end_s = min(segment.end_s, audio.duration_s)
    if end_s - segment.start_s > MAX_SEGMENT_S:
        raise AudioError(f"{where} is too long for one call; the limit is {MAX_SEGMENT_S} s.")
    if segment.channel is not None and not 1 <= segment.channel <= audio.channels:
        raise AudioError(f"{where} is on channel {segment.channel}, which the recording lacks.")
    first = floor(segment.start_s / frame_s + 0.5)
    return first, max(ceil(end_s / frame_s - 0.5), first + 1)


def _neighbours(spans: Sequence[_Span], longest: int) -> Iterator[Sequence[_Span]]:
    begin = 0
    for at in range(1, len(spans) + 1):
        if (
            at == len(spans)
            or spans[at][0] - spans[at - 1][1] > _NEIGHBOUR_FRAMES
            or spans[at][1] - spans[begin][0] > longest
        ):
            yield spans[begin:at]
            begin = at
