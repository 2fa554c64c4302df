"""Banks of filters along frequency."""

import numpy as np

from classifier.arrays import Floats

_BLOCKS = 6


def mel(frequency_hz: Floats) -> Floats:
    return np.log1p(frequency_hz / 700)


def mel_spaced(low_hz: float, high_hz: float, count: int) -> Floats:
    low, high = mel(np.array([low_hz, high_hz]))
    frequency_hz: Floats = 700 * np.expm1(np.linspace(low, high, count))
    return frequency_hz


def triangles(frequency_hz: Floats, centre_hz: Floats) -> Floats:
    """Filters that average a spectrum about each centre, as (centres, frequencies)."""
    width_hz = np.maximum(np.gradient(centre_hz), frequency_hz[1])
    weights = np.maximum(1 - np.abs(frequency_hz - centre_hz[:, None]) / width_hz[:, None], 0)
    filters: Floats = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
    return filters


def gabors(count: int, centres: range, *, period: float, spread: float) -> Floats:
    """Complex filters for a ripple about each centre, as (centres, count). A level gives them 0."""
    distance = np.arange(count) - np.array(centres)[:, None]
    bell = np.exp(-np.square(distance / spread) / 2) * (np.abs(distance) <= 3.5 * spread)
    bell /= bell.sum(axis=1, keepdims=True)
    wave = np.exp(2j * np.pi * distance / period)
    filters: Floats = bell * (wave - (bell * wave).sum(axis=1, keepdims=True))
    return filters


class Bank:
    """Narrow filters in order of frequency. Skipping their zeros saves most of the work."""

    def __init__(self, filters: Floats) -> None:
        self._blocks = []
        for block in np.array_split(filters, _BLOCKS):
            used = np.flatnonzero(block.any(axis=0))
            reach = slice(used[0], used[-1] + 1)
            self._blocks.append((block[:, reach].astype(np.float32), reach))

    def __call__(self, spectra: Floats) -> Floats:
        """From (frequencies, frames) to (filters, frames)."""
        return np.concatenate([block @ spectra[reach] for block, reach in self._blocks])
