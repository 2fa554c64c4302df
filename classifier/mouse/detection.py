"""Finding calls in a recording of any length, a block at a time."""

from collections.abc import Callable, Iterator

import numpy as np

from classifier.arrays import Flags, Floats, Ints
from classifier.audio.reader import Audio
from classifier.audio.stft import decibels
from classifier.calls import Segment
from classifier.mouse.settings import MouseSettings
from classifier.mouse.sighting import Sighting, block_frames, clearest
from classifier.mouse.stretch import Stretch, frame_grid
from classifier.mouse.whistles import Whistles
from classifier.profile import Progress, ignore_progress

Detector = Callable[[Whistles, MouseSettings], tuple[Floats, float, float]]
"""Gives a score for each frame, the score that keeps a call going, and that which it must reach."""


def _learned(whistles: Whistles, settings: MouseSettings) -> tuple[Floats, float, float]:
    doubt = 0.5 - settings.sensitivity
    return whistles.log_odds, 3 * doubt, 1.5 + 8 * doubt


def _level_threshold(whistles: Whistles, settings: MouseSettings) -> tuple[Floats, float, float]:
    stretch = whistles.stretch
    peak_db = decibels(stretch.peak_power[stretch.rows(stretch.first, stretch.stop)])
    return peak_db, settings.threshold_db, settings.threshold_db


DETECTORS: dict[str, Detector] = {"learned": _learned, "premoli2021": _level_threshold}


def runs(active: Flags, *, hold: float) -> Ints:
    """The (first, stop) of each run of active frames, bridging gaps shorter than `hold` frames."""
    edges = np.flatnonzero(np.diff(active, prepend=False, append=False)).reshape(-1, 2)
    if not len(edges):
        return edges
    apart = edges[1:, 0] - edges[:-1, 1] >= hold
    return np.column_stack([edges[np.append(True, apart), 0], edges[np.append(apart, True), 1]])


def detect(
    audio: Audio, settings: MouseSettings, *, progress: Progress = ignore_progress
) -> Iterator[Sighting]:
    """Each call, in order of time. One that several microphones hear is found once."""
    stft, _ = frame_grid(audio, settings)
    total = stft.frame_count(audio.frames)
    frames_per_ms = 1e-3 / stft.frame_s
    hold = settings.hold_ms * frames_per_ms
    start = 0
    while start < total:
        end = min(start + block_frames(audio), total)
        views = [
            Whistles(Stretch(audio, settings, start, end, channel=channel))
            for channel in range(1, audio.channels + 1)
        ]
        scores, going, needed = zip(
            *(DETECTORS[settings.detector](view, settings) for view in views), strict=True
        )
        origin = views[0].stretch.first
        score = np.max(scores, axis=0)[start - origin : end - origin]
        found = (start + runs(score > going[0], hold=hold)).tolist()
        # A call that may go on in the next block starts that block instead.
        if found and end < total and end - found[-1][1] <= hold and found[-1][0] > start:
            end = found.pop()[0]
        for first, stop in found:
            long_enough = stop - first >= settings.min_duration_ms * frames_per_ms
            if long_enough and score[first - start : stop - start].max() > needed[0]:
                segment = Segment(first * stft.frame_s, min(stop * stft.frame_s, audio.duration_s))
                yield clearest([Sighting(audio, segment, view, first, stop) for view in views])
        start = end
        progress(start / total)
