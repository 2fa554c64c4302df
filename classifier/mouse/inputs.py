"""What a model may ask to be shown of a call. Stored models depend on every detail."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from classifier.arrays import Floats
from classifier.audio.stft import Stft, decibels
from classifier.mouse.call_image import FREQUENCY_STEPS, TIME_STEPS, call_image
from classifier.mouse.measurements import PAPER_FEATURES, measure
from classifier.mouse.sighting import Sighting
from classifier.mouse.stretch import WINDOW_S

_PAPER_BINS, _PAPER_FRAMES = 192, 834
_PAPER_HZ = 125_000 - np.arange(_PAPER_BINS)[::-1] / WINDOW_S
_PAPER_RANGE_DB = 50
_OVER_HISS_DB = 6


@dataclass(frozen=True)
class Input:
    of: Callable[[Sighting], NDArray[Any]]
    shape: tuple[int, ...]
    dtype: DTypeLike
    batch: int
    """How many calls a model is shown at once."""


def _image(sighting: Sighting) -> NDArray[np.uint8]:
    return call_image(sighting.stretch, sighting.first, sighting.stop)


def _features(sighting: Sighting) -> Floats:
    """The paper's 20 measurements; a blank one is NaN."""
    measured = measure(sighting)
    return np.array([measured[name] for name in PAPER_FEATURES], np.float32)


def _paper_image(sighting: Sighting) -> NDArray[np.uint8]:
    """The paper's spectrogram, (frequency, time), with the call's first 427 ms in the middle."""
    audio, segment = sighting.audio, sighting.segment
    stft = Stft.timed(audio.sample_rate_hz, window_s=WINDOW_S, hop_s=WINDOW_S / 4, hamming=True)
    first = round(segment.start_s / stft.frame_s)
    frames = min(max(round(segment.end_s / stft.frame_s) - first, 1), _PAPER_FRAMES)
    bins = np.rint(_PAPER_HZ / stft.bin_hz).astype(int)
    bins = bins[bins < stft.bins]
    image = np.zeros((_PAPER_BINS, _PAPER_FRAMES), np.uint8)
    if len(bins):
        power = stft.read(audio, first, first + frames, channel=sighting.stretch.channel)
        level_db = decibels(power[:, bins].T)
        black_db = max(level_db.max() - _PAPER_RANGE_DB, np.median(level_db) + _OVER_HISS_DB)
        brightness = np.maximum(level_db - black_db, 0) / max(level_db.max() - black_db, 1)
        start = (_PAPER_FRAMES - frames) // 2
        image[: len(bins), start : start + frames] = 255 * brightness
    return image


INPUTS = {
    "image": Input(_image, (TIME_STEPS, FREQUENCY_STEPS), np.uint8, batch=16),
    "features": Input(_features, (len(PAPER_FEATURES),), np.float32, batch=64),
    "paper_image": Input(_paper_image, (_PAPER_BINS, _PAPER_FRAMES), np.uint8, batch=1),
}
"""By the name in a manifest's settings."""
