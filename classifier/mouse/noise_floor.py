"""The background of a spectrogram: hiss, and any tone that outlasts a mouse's call."""

import numpy as np
from scipy.ndimage import find_objects, label, maximum_filter1d, median_filter, minimum_filter1d

from classifier.arrays import Flags, Floats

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
    lasting = minimum_filter1d(means, REACH_CHUNKS, axis=0, mode="constant")
    # One chunk wider on each side, to cover those in which a tone starts and stops.
    floor: Floats = maximum_filter1d(lasting, REACH_CHUNKS + 2, axis=0, mode="constant")

    # In a short file, or an island in silence, a call may fill its bins from start to end.
    # There the background is read from the bins around it.
    for (chunks,) in find_objects(label(heard)[0]):
        if chunks.stop - chunks.start < REACH_CHUNKS:
            frames = slice(chunks.start * CHUNK_FRAMES, chunks.stop * CHUNK_FRAMES)
            typical = np.median(power[frames][sounding[frames]], axis=0)
            floor[chunks] = median_filter(typical, _SMOOTH_BINS, mode="mirror")
    return floor
