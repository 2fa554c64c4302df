"""The background of a spectrogram: hiss, and any tone that outlasts a mouse's call."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from classifier.arrays import Flags, Floats, true_runs

CHUNK_FRAMES = 32
"""The floor has one row for so many frames."""

REACH_CHUNKS = 15
"""About half a second. What lasts so long in one bin is background; nothing further off counts."""

_SMOOTH_BINS = 31


def noise_floor(power: Floats, sounding: Flags) -> Floats:
    """The background's power as (chunks, bins). Frames that aren't `sounding` are digital silence.

    It follows the gaps between calls, however dense they are, and tones that come and go.
    """
    heard = sounding.reshape(-1, CHUNK_FRAMES).sum(axis=1, dtype=np.float32)
    means = power.reshape(len(heard), CHUNK_FRAMES, -1).sum(axis=1) / np.maximum(heard, 1)[:, None]
    lasting = _around(means, REACH_CHUNKS).min(axis=0)
    # One chunk wider on each side, to cover those in which a tone starts and stops.
    floor: Floats = _around(lasting, REACH_CHUNKS + 2).max(axis=0)

    # In a short file, or an island in silence, a call may fill its bins from start to end.
    # There the background is read from the bins around it.
    for first, stop in true_runs(heard > 0):
        if stop - first < REACH_CHUNKS:
            frames = slice(first * CHUNK_FRAMES, stop * CHUNK_FRAMES)
            typical = np.median(power[frames][sounding[frames]], axis=0)
            mirrored = np.pad(typical, _SMOOTH_BINS // 2, mode="reflect")
            floor[first:stop] = np.median(sliding_window_view(mirrored, _SMOOTH_BINS), axis=1)
    return floor


def _around(rows: Floats, width: int) -> Floats:
    """Each row's `width` neighbours, along a new first axis. Beyond the ends is silence."""
    padded = np.pad(rows, ((width // 2, width // 2), (0, 0)))
    return np.moveaxis(sliding_window_view(padded, width, axis=0), -1, 0)
