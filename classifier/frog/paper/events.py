"""Acoustic event detection: steps 3 to 5, on the levels that `denoising` gives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy.ndimage import find_objects, label

from classifier.arrays import Flags, Floats
from classifier.frog.paper.denoising import STFT, above_noise, spectrogram

LOWEST_THRESHOLD_DB = 6
"""Otsu's method always finds two classes: in plain noise it would box 200 events a clip."""
TOLERANCE_HZ = 300
"""How far an event's dominant frequency may lie from a species' own."""
LARGE_AREA = 3000
SMALL_AREA = 300
SMALL_CALLS_HZ = (300, 800)
"""The band where small events are kept, as Limnodynastes terraereginae's calls are small."""
GROWTH_DB = 5

_OTSU_STEP_DB = 0.1
_TOUCHING = np.ones((3, 3), bool)


@dataclass(frozen=True, slots=True, eq=False)
class Region:
    """Pixels that touch, as a mask of (frames, bins) over their box, and that box's corner."""

    first_frame: int
    first_bin: int
    mask: Flags

    def crop(self, image: Floats) -> Floats:
        """The image's values in the box, with zeros outside the region."""
        frames, bins = self.mask.shape
        return image[self.first_frame :, self.first_bin :][:frames, :bins] * self.mask


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Event:
    """A syllable. Its box is the detected one; the grown region inside it is what is described."""

    start_s: float
    end_s: float
    low_hz: float
    high_hz: float
    dominant_hz: float
    first_bin: int
    grown_db: Floats
    """Levels above the noise in the box, as (frames, bins); zero outside the grown region."""


def find_events(
    samples: Floats, sample_rate_hz: float, *, dominant_hz: Sequence[float] | None
) -> list[Event]:
    """The events of one mono clip, in order of time.

    `dominant_hz` has the frequency of each species; with None, events of any frequency are kept.
    """
    level_db = above_noise(spectrogram(samples, sample_rate_hz))
    duration_s = len(samples) / sample_rate_hz
    events = []
    loud = level_db > max(otsu_threshold(level_db), LOWEST_THRESHOLD_DB)
    for region in split_large(regions(loud), level_db):
        patch_db = region.crop(level_db)
        frequency_hz = dominant_frequency(patch_db, region.first_bin)
        if is_kept(patch_db.size, frequency_hz, dominant_hz):
            frames, bins = patch_db.shape
            events.append(
                Event(
                    start_s=region.first_frame * STFT.frame_s,
                    end_s=min((region.first_frame + frames) * STFT.frame_s, duration_s),
                    low_hz=max(region.first_bin - 0.5, 0) * STFT.bin_hz,
                    high_hz=(region.first_bin + bins - 0.5) * STFT.bin_hz,
                    dominant_hz=frequency_hz,
                    first_bin=region.first_bin,
                    grown_db=patch_db * grow(patch_db),
                )
            )
    return sorted(events, key=lambda event: (event.start_s, event.low_hz))


def otsu_threshold(level_db: Floats) -> float:
    """Step 3: the level that parts the values into the two most distinct classes.

    Where they are all alike, none lies above it.
    """
    counts = np.bincount((level_db.ravel() / _OTSU_STEP_DB).astype(np.intp))
    (steps,) = counts.nonzero()
    if len(steps) < 2:
        return np.inf
    below, moment = counts[steps].cumsum(dtype=float), (counts[steps] * steps).cumsum(dtype=float)
    gap = moment[-1] / below[-1] * below[:-1] - moment[:-1]
    best = np.argmax(np.square(gap) / (below[:-1] * (below[-1] - below[:-1])))
    return float(steps[best] + 1 + steps[best + 1]) / 2 * _OTSU_STEP_DB


def regions(loud: Flags, first_frame: int = 0, first_bin: int = 0) -> Iterator[Region]:
    """The groups of touching pixels, but for specks that step 4 is sure to drop."""
    if not loud.any():
        return
    numbers, _ = label(loud, _TOUCHING)
    lowest, highest = (hz / STFT.bin_hz - first_bin for hz in SMALL_CALLS_HZ)
    for number, (frames, bins) in enumerate(find_objects(numbers), 1):
        area = (frames.stop - frames.start) * (bins.stop - bins.start)
        if area > SMALL_AREA or (bins.start <= highest and bins.stop > lowest):
            mask = numbers[frames, bins] == number
            yield Region(first_frame + frames.start, first_bin + bins.start, mask)


def split_large(found: Iterator[Region], level_db: Floats) -> Iterator[Region]:
    """Step 4: cut each large region where it is weakest, and so on until its parts are small."""
    for region in found:
        if region.mask.size < LARGE_AREA:
            yield region
            continue
        patch_db = region.crop(level_db)
        mask, frame, bin_ = region.mask, region.first_frame, region.first_bin
        left_in_time, when = _valley(patch_db.sum(axis=1))
        left_in_frequency, where = _valley(patch_db.sum(axis=0))
        if left_in_time <= left_in_frequency:
            parts = chain(
                regions(mask[:when], frame, bin_), regions(mask[when:], frame + when, bin_)
            )
        else:
            parts = chain(
                regions(mask[:, :where], frame, bin_), regions(mask[:, where:], frame, bin_ + where)
            )
        yield from split_large(parts, level_db)


def _valley(profile: Floats) -> tuple[float, int]:
    """The lowest point away from the ends: its share of the lower peak beside it, and where."""
    margin = len(profile) // 8
    if not margin:
        return np.inf, 0
    at = margin + int(profile[margin:-margin].argmin())
    return float(profile[at] / min(profile[:at].max(), profile[at:].max())), at


def dominant_frequency(patch_db: Floats, first_bin: int) -> float:
    """The mean over a region's frames of each one's peak frequency."""
    return (first_bin + int(patch_db.argmax(axis=1).sum()) / len(patch_db)) * STFT.bin_hz


def is_kept(area: int, frequency_hz: float, dominant_hz: Sequence[float] | None) -> bool:
    """Step 4: whether an event is near some species' frequency, and isn't too small."""
    fits = dominant_hz is None or any(abs(frequency_hz - hz) <= TOLERANCE_HZ for hz in dominant_hz)
    return fits and (area > SMALL_AREA or SMALL_CALLS_HZ[0] <= frequency_hz <= SMALL_CALLS_HZ[1])


def grow(patch_db: Floats) -> Flags:
    """Step 5: the pixels that can be reached from the peak without falling 5 dB below it."""
    seed = patch_db.argmax()
    numbers, _ = label(patch_db > max(float(patch_db.flat[seed]) - GROWTH_DB, 0), _TOUCHING)
    grown: Flags = numbers == numbers.flat[seed]
    return grown
