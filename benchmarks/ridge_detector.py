"""A detector of pure signal processing, which the learned one is compared with."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.ndimage import uniform_filter, uniform_filter1d

from benchmarks.hard_sets import Span
from classifier.arrays import Floats
from classifier.audio.reader import open_audio
from classifier.mouse.detection import Evidence, runs
from classifier.mouse.settings import MouseSettings
from classifier.mouse.stretch import Stretch, frame_grid

_SLOPES_BINS_PER_FRAME = (-2, -1, -0.5, 0, 0.5, 1, 2, 3)
_GOING_DB, _NEEDED_DB, _HOLD_FRAMES = 5.5, 8, 10  # The best of 60 on the real and the hard sets.


def ridge_score(path: Path) -> tuple[Floats, float]:
    """Each frame's best ridge in dB, and the frames' length in seconds.

    The broadband level is taken away, and what is left is averaged along each slope.
    """
    settings = MouseSettings()
    with open_audio(path) as audio:
        stft, _ = frame_grid(audio, settings)
        total = stft.frame_count(audio.frames)
        stretch = Stretch(audio, settings, 0, total)
    power = 10 ** (stretch.level_db[stretch.rows(0, total)] / 10) - 0.999
    level_db = 10 * np.log10(uniform_filter(power, (3, 3)))
    level_db -= uniform_filter1d(level_db, 51, axis=1)
    ridges = [
        np.mean([np.roll(level_db, (at, round(at * slope)), (0, 1)) for at in range(-3, 4)], axis=0)
        for slope in _SLOPES_BINS_PER_FRAME
    ]
    return np.max(ridges, axis=(0, 2)), stft.frame_s


def ridge_calls(path: Path) -> Iterator[Span]:
    score, frame_s = ridge_score(path)
    for first, stop in runs(Evidence(score - _GOING_DB), hold=_HOLD_FRAMES):
        if score[first:stop].max() > _NEEDED_DB:
            yield path.name, first * frame_s, stop * frame_s
