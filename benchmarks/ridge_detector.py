"""A detector of pure signal processing, which the learned one is compared with."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.ndimage import median_filter, uniform_filter1d

from benchmarks.hard_sets import Span
from classifier.audio.reader import open_audio
from classifier.mouse.detection import Evidence, runs
from classifier.mouse.settings import MouseSettings
from classifier.mouse.stretch import Stretch, frame_grid

_SLOPES_BINS_PER_FRAME = (-2, -1, -0.5, 0, 0.5, 1, 2, 3)
_GOING_DB, _NEEDED_DB, _HOLD_FRAMES = 3.8, 5.5, 20


def ridge_calls(path: Path) -> Iterator[Span]:
    """Average along each slope, take away the broadband level, and threshold the best ridge."""
    settings = MouseSettings()
    with open_audio(path) as audio:
        stft, _ = frame_grid(audio, settings)
        total = stft.frame_count(audio.frames)
        stretch = Stretch(audio, settings, 0, total)
    level_db = uniform_filter1d(stretch.level_db[stretch.rows(0, total)], 2, axis=1)
    level_db -= median_filter(uniform_filter1d(level_db, 5, axis=0), (1, 41))
    ridges = [
        np.mean([np.roll(level_db, (at, round(at * slope)), (0, 1)) for at in range(-3, 4)], axis=0)
        for slope in _SLOPES_BINS_PER_FRAME
    ]
    score = np.max(ridges, axis=(0, 2))
    for first, stop in runs(Evidence(score - _GOING_DB), hold=_HOLD_FRAMES):
        if stop - first >= 4 and score[first:stop].max() > _NEEDED_DB:
            yield path.name, first * stft.frame_s, stop * stft.frame_s
