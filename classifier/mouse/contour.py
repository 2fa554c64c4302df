"""Following a call's frequency from frame to frame."""

from dataclasses import dataclass

import numpy as np

from classifier.arrays import Flags, Floats, Ints
from classifier.audio.stft import decibels
from classifier.calls import Contour
from classifier.mouse.stretch import Stretch

_CLEAR_OF_NOISE_DB = 9
_CLEAR_WITHOUT_MAP_DB = 14
_PART_OF_FRAME = 10 ** (-20 / 10)
_PART_OF_CALL = 10 ** (-32 / 10)


@dataclass(frozen=True, eq=False)
class Trace:
    """The frames in which a call shows, which may be none, as rows of (frames, bins) arrays."""

    contour: Contour
    power: Floats
    """The whole analysis band."""
    cells: Flags
    """Those of the call's own sound, in all its components."""
    peak_bins: Ints


def trace(stretch: Stretch, first: int, whistle: Flags, inside: Flags) -> Trace:
    """Trace from frame `first`, in the `whistle` cells of the bins that are `inside` its box."""
    rows = stretch.rows(first, first + len(whistle))
    level_db, power = stretch.level_db[rows], stretch.power[rows]
    own = whistle & inside & (level_db > _CLEAR_OF_NOISE_DB)
    if not own.any():  # A person may box something that the detector takes for no whistle.
        own = inside & (level_db > _CLEAR_WITHOUT_MAP_DB)
    own_power = power * own
    peak_bins = own_power.argmax(axis=1)
    peaks = own_power[np.arange(len(own_power)), peak_bins]
    shown = np.flatnonzero(peaks > peaks.max() * _PART_OF_CALL)

    power, peak_bins = power[shown], peak_bins[shown]
    offset, amplitude_db = refined_peaks(power, peak_bins)
    contour = Contour(
        time_s=(first + shown + 0.5) * stretch.stft.frame_s,
        frequency_hz=stretch.bin_hz[peak_bins] + offset * stretch.stft.bin_hz,
        amplitude_db=amplitude_db,
    )
    cells = own_power[shown] > peaks[shown, None] * _PART_OF_FRAME
    return Trace(contour, power, cells, peak_bins)


def refined_peaks(power: Floats, bins: Ints) -> tuple[Floats, Floats]:
    """Each row's peak between the bins, by a parabola: its offset from `bins`, and its level."""
    around = np.minimum(np.maximum(bins[:, None] + (-1, 0, 1), 0), power.shape[1] - 1)
    below, at, above = decibels(power[np.arange(len(bins))[:, None], around]).T
    below, above = np.minimum(below, at), np.minimum(above, at)
    offset = (above - below) / (2 * (2 * at - below - above) + 1e-6)
    # A Hann window loses 1.42 dB half way between two bins.
    return offset, at + 1.42 * np.square(2 * offset)
