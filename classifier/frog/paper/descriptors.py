"""Mask descriptors and profile statistics (Briggs et al. 2012), for all a clip's events at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from classifier.arrays import Floats, Ints
from classifier.frog.paper.denoising import STFT
from classifier.frog.paper.events import Event

_MASK = (
    "min_frequency",
    "max_frequency",
    "bandwidth",
    "duration",
    "area",
    "perimeter",
    "non_compactness",
    "rectangularity",
)
_PROFILE = (
    "time_gini",
    "frequency_gini",
    "frequency_mean",
    "frequency_variance",
    "frequency_skewness",
    "frequency_kurtosis",
    "frequency_max",
    "time_max",
    "mask_mean",
    "mask_sd",
)
FEATURE_NAMES = {"mask": _MASK, "profile": _PROFILE, "both": _MASK + _PROFILE}
"""The columns of each kind of bag."""

_BINS = STFT.size // 2


@dataclass(frozen=True)
class _Pixels:
    """The grown regions' pixels, one event after another, each in order of time."""

    event: Ints
    starts: Ints
    """Where each event's pixels begin."""
    frame: Ints
    """Counted from the first of the event's own."""
    bin: Ints
    level_db: Floats

    @classmethod
    def of(cls, events: Sequence[Event]) -> "_Pixels":
        places = [event.grown_db.nonzero() for event in events]
        areas = np.array([len(frames) for frames, _ in places])
        owner, starts = np.arange(len(events)).repeat(areas), areas.cumsum() - areas
        frames, bins = (np.concatenate(axis) for axis in zip(*places, strict=True))
        levels = [event.grown_db[place] for event, place in zip(events, places, strict=True)]
        first_bins = np.array([event.first_bin for event in events])
        return cls(
            event=owner,
            starts=starts,
            frame=frames - frames[starts][owner],
            bin=bins + first_bins[owner],
            level_db=np.concatenate(levels, dtype=float),
        )

    @property
    def area(self) -> Ints:
        return np.bincount(self.event)

    @property
    def duration(self) -> Ints:
        return np.maximum.reduceat(self.frame, self.starts) + 1

    def mean(self, values: Floats, weights: Floats | None = None) -> Floats:
        """Each event's mean of a value that every pixel has."""
        weighted = values if weights is None else values * weights
        return np.bincount(self.event, weighted) / np.bincount(self.event, weights)

    def profile(self, position: Ints) -> Floats:
        """Each event's share of its summed level at each position, as (events, positions)."""
        count, width = len(self.starts), int(position.max()) + 1
        sums = np.bincount(self.event * width + position, self.level_db, count * width)
        shares: Floats = (
            sums.reshape(count, width) / np.add.reduceat(self.level_db, self.starts)[:, None]
        )
        return shares


def bag(events: Sequence[Event], kind: str) -> Floats:
    """A row for each event, with the columns `FEATURE_NAMES[kind]`."""
    names = FEATURE_NAMES[kind]
    if not events:
        return np.empty((0, len(names)), np.float32)
    pixels = _Pixels.of(events)
    columns = [
        *(_mask_descriptors(pixels) if kind != "profile" else ()),
        *(_profile_statistics(pixels) if kind != "mask" else ()),
    ]
    return np.stack(columns, axis=1, dtype=np.float32)


def _mask_descriptors(pixels: _Pixels) -> list[Floats | Ints]:
    """The shape of each grown region, in bins and frames."""
    low = np.minimum.reduceat(pixels.bin, pixels.starts)
    high = np.maximum.reduceat(pixels.bin, pixels.starts) + 1
    bandwidth, duration, area = high - low, pixels.duration, pixels.area
    perimeter = _perimeters(pixels, pixels.bin - low[pixels.event])
    rectangularity = area / (bandwidth * duration)
    return [low, high, bandwidth, duration, area, perimeter, perimeter**2 / area, rectangularity]


def _perimeters(pixels: _Pixels, column: Ints) -> Floats:
    """Half the count of pixels whose 3 by 3 box is partly inside the region and partly outside."""
    heights = pixels.duration + 2
    tops = heights.cumsum() - heights
    # All the masks on one sheet, one below another, with margins that keep them apart.
    sheet = np.zeros((heights.sum() + 2, column.max() + 5), np.uint8)
    sheet[tops[pixels.event] + pixels.frame + 2, column + 2] = 1
    threes = sheet[:-2] + sheet[1:-1] + sheet[2:]
    inside = threes[:, :-2] + threes[:, 1:-1] + threes[:, 2:]
    perimeters: Floats = np.add.reduceat(((inside > 0) & (inside < 9)).sum(axis=1), tops) / 2
    return perimeters


def _profile_statistics(pixels: _Pixels) -> list[Floats]:
    """How each region's level is spread. Frequencies are shares of 8 kHz."""
    level_db, frequency = pixels.level_db, pixels.bin / _BINS
    over_time, over_frequency = pixels.profile(pixels.frame), pixels.profile(pixels.bin)
    centre, mean_db = pixels.mean(frequency, level_db), pixels.mean(level_db)
    offset = frequency - centre[pixels.event]
    square = offset * offset
    return [
        1 - np.square(over_time).sum(axis=1),
        1 - np.square(over_frequency).sum(axis=1),
        centre,
        pixels.mean(square, level_db),
        pixels.mean(square * offset, level_db),
        pixels.mean(square * square, level_db),
        over_frequency.argmax(axis=1) / _BINS,
        over_time.argmax(axis=1) / pixels.duration,
        mean_db,
        np.sqrt(pixels.mean(np.square(level_db - mean_db[pixels.event]))),
    ]
