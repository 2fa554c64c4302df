"""From a clip to its levels above the noise: the paper's spectrogram, and steps 1 and 2.

Spectrograms are (frames, bins), in decibels.
"""

import numpy as np
import soxr

from classifier.arrays import Floats
from classifier.audio.stft import Stft, decibels

STFT = Stft(16_000, 512, 256, hamming=True)

_MIRRORED_S = 0.05  # With silence beyond its ends, a clip would start and stop with a click.
_RANGE_DB = 120  # Anything further below the clip's peak is digital silence.
_WIENER_SIZE = 5
_HISTOGRAM_STEP_DB = 0.5
_HISTOGRAM_SMOOTHING = 7
_PROFILE_SMOOTHING = 5


def spectrogram(samples: Floats, sample_rate_hz: float) -> Floats:
    """625 frames by 256 bins for 10 s. Audio slower than 16 kHz gives only the bins that it has."""
    nyquist_hz = min(sample_rate_hz, STFT.sample_rate_hz) / 2
    band = slice(max(round(nyquist_hz / STFT.bin_hz), 1))
    ratio = STFT.sample_rate_hz / sample_rate_hz
    length = round(len(samples) * ratio)
    if length < STFT.hop:
        return np.empty((0, band.stop), np.float32)
    margin = round(_MIRRORED_S * sample_rate_hz)
    samples = np.pad(np.asarray(samples, np.float32), margin, "reflect")
    if ratio != 1:
        samples = soxr.resample(samples, sample_rate_hz, STFT.sample_rate_hz)
    first = round(margin * ratio) - (STFT.size - STFT.hop) // 2
    return decibels(STFT.power(samples[first:], band=band)[: STFT.frame_count(length)])


def above_noise(level_db: Floats) -> Floats:
    """Steps 1 and 2. Frames of digital silence, as between triggers, are not taken as the noise."""
    level_db = level_db - level_db.max(initial=-np.inf)
    # A recorder's constant offset fills the two lowest bins, so they take the third's level.
    level_db[:, :2] = level_db[:, :3][:, -1:]
    sounding = level_db.max(axis=1) > -_RANGE_DB
    cleaned: Floats = np.zeros_like(level_db)
    if sounding.any():
        smooth = wiener_filter(np.maximum(level_db[sounding], -_RANGE_DB))
        cleaned[sounding] = subtract_noise(smooth)
    return cleaned


def wiener_filter(level_db: Floats) -> Floats:
    """Step 1: pull each pixel to its local mean, the more so the less its surroundings vary."""
    mean = _local_mean(level_db)
    variance = np.maximum(_local_mean(np.square(level_db)) - np.square(mean), 1e-6)
    gain = np.maximum(1 - variance.mean() / variance, 0)
    filtered: Floats = mean + gain * (level_db - mean)
    return filtered


def subtract_noise(level_db: Floats) -> Floats:
    """Step 2: take off each band's modal level, and raise what is then negative to zero."""
    return np.maximum(level_db - _moving_average(modal_levels(level_db), _PROFILE_SMOOTHING), 0)


def modal_levels(level_db: Floats) -> Floats:
    """Each band's commonest level, in the side of its histogram that lies left of the median."""
    frames, bins = level_db.shape
    margin = _HISTOGRAM_SMOOTHING // 2
    lowest = level_db.min() - (margin + 0.5) * _HISTOGRAM_STEP_DB
    steps = ((level_db - lowest) / _HISTOGRAM_STEP_DB).astype(np.intp)
    height = int(steps.max()) + margin + 1
    cells = steps * bins + np.arange(bins)
    counts = np.bincount(cells.ravel(), minlength=height * bins).reshape(height, bins)
    # The raw counts settle a tie, so that a steady band's mode is its level and no lower.
    smooth = _moving_average(counts.astype(np.float32), _HISTOGRAM_SMOOTHING) + counts / frames / 10
    smooth[counts.cumsum(axis=0) - counts >= frames / 2] = 0
    modes: Floats = lowest + (smooth.argmax(axis=0) + 0.5) * _HISTOGRAM_STEP_DB
    return modes.astype(level_db.dtype)


def _local_mean(image: Floats) -> Floats:
    return _moving_average(_moving_average(image, _WIENER_SIZE).T, _WIENER_SIZE).T


def _moving_average(values: Floats, size: int) -> Floats:
    """Along the first axis, with the edges repeated. It is several times faster than SciPy's."""
    count, reach = len(values), size // 2
    padded = np.concatenate([values[:1]] * reach + [values] + [values[-1:]] * reach)
    total: Floats = padded[:count] + padded[1 : count + 1]
    for shift in range(2, size):
        total += padded[shift : shift + count]
    total *= 1 / size
    return total
