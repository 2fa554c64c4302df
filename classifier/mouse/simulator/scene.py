"""A whole simulated recording, and the truth about its calls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy.ndimage import uniform_filter, uniform_filter1d

from classifier.arrays import Floats
from classifier.audio.reader import MemoryAudio
from classifier.audio.stft import Stft, decibels
from classifier.mouse.call_types import TYPE_NAMES
from classifier.mouse.simulator.chance import happens
from classifier.mouse.simulator.noises import background
from classifier.mouse.simulator.rig import SAMPLE_RATE_HZ, SAMPLES_PER_MS, Rig, mix
from classifier.mouse.simulator.shapes import Part, draw_shape
from classifier.mouse.simulator.voice import steady_voice, voice

Repertoire = Callable[[Generator], tuple[str, list[Part]]]
"""Draws the next call's label and shape."""

_STFT = Stft(SAMPLE_RATE_HZ, 512, 256)
_SHORTEST_PAUSE_MS = 14
_LONGEST_TAIL_MS = 25


@dataclass(frozen=True)
class TrueCall:
    """A call as a careful person would box it: from where it shows to where its echo has faded."""

    start_s: float
    end_s: float
    label: str
    parts: Sequence[Part]
    """Timed from the start of the recording."""
    level_db: float
    """Its loudest moment, over the noise around it."""

    @property
    def low_hz(self) -> float:
        return 1000 * float(min(part.khz.min() for part in self.parts))

    @property
    def high_hz(self) -> float:
        return 1000 * float(max(part.khz.max() for part in self.parts))


@dataclass(frozen=True)
class Scene:
    samples: Floats
    calls: list[TrueCall]

    @property
    def audio(self) -> MemoryAudio:
        return MemoryAudio(self.samples, SAMPLE_RATE_HZ)


def any_type(rng: Generator) -> tuple[str, list[Part]]:
    label = TYPE_NAMES[rng.integers(len(TYPE_NAMES))]
    return label, draw_shape(rng, label)


def simulate(
    rng: Generator, *, duration_s: float, rig: Rig, repertoire: Repertoire = any_type
) -> Scene:
    """A 250 kHz recording. A call that the noise would hide altogether is left out of it."""
    noise = background(rng, rig, int(duration_s * SAMPLE_RATE_HZ))
    sound = noise.copy()
    calls: list[TrueCall] = []
    at_ms = rng.uniform(0, rig.pause_ms)
    while True:
        label, parts = repertoire(rng)
        duration_ms = max(part.end_ms for part in parts)
        if at_ms + duration_ms > duration_s * 1000:
            return Scene(rig.record(rng, sound), calls)
        sing = steady_voice if rig.steady_voice else voice
        heard = rig.echo(rng, sing(rng, parts, rng.normal(rig.call_db, rig.call_spread_db)))
        start = int(at_ms * SAMPLES_PER_MS)
        if extent := _visible_extent(heard, noise[start : start + len(heard)], rig, duration_ms):
            first_ms, last_ms, level_db = extent
            mix(sound, heard, start)
            start_s, end_s = (at_ms + first_ms) / 1000, min((at_ms + last_ms) / 1000, duration_s)
            if calls:  # An echo that runs into this call ends a little before it.
                latest_s = start_s - _SHORTEST_PAUSE_MS / 1000
                calls[-1] = replace(calls[-1], end_s=min(calls[-1].end_s, latest_s))
            timed = [replace(part, start_ms=part.start_ms + at_ms) for part in parts]
            calls.append(TrueCall(start_s, end_s, label, timed, level_db))
        at_ms += duration_ms + _pause_ms(rng, rig)


def _pause_ms(rng: Generator, rig: Rig) -> float:
    if rig.call_db > 28 and happens(rng, 0.07):  # Faint calls so close would be taken for one.
        return rng.uniform(_SHORTEST_PAUSE_MS, 30) + rig.echo_ms / 8
    return 34 + float(rng.lognormal(np.log(rig.pause_ms - 30), 0.7))


def _visible_extent(
    call: Floats, noise: Floats, rig: Rig, duration_ms: float
) -> tuple[float, float, float] | None:
    """Where the call shows over this noise, in ms from its start, and by how many dB at most."""
    frames = _STFT.frame_count(len(call))
    band = _STFT.band(max(rig.band_khz[0], 30) * 1000, rig.band_khz[1] * 1000)
    own, other = (
        _STFT.read(MemoryAudio(sound, SAMPLE_RATE_HZ), 0, frames, band=band)
        for sound in (call, noise)
    )
    ridge = np.arange(frames), own.argmax(axis=1)
    masking = np.maximum(uniform_filter(other, (7, 5))[ridge], np.median(other))
    loudness_db = decibels(uniform_filter1d(own[ridge], 3))
    level_db = loudness_db - decibels(masking)
    # The broadband splash of a click or of breath is no sign of a whistle.
    level_db[own[ridge] < 12 * own.mean(axis=1)] = 0

    frame_ms = _STFT.frame_s * 1000
    time_ms = (np.arange(frames) + 0.5) * frame_ms
    direct = time_ms < duration_ms
    clear = direct & (level_db > 6)
    if np.maximum(level_db[direct] - 5, 0).sum() < 30 or clear.sum() < 0.3 * direct.sum():
        return None
    tail_ms = min(5 + 0.6 * duration_ms, _LONGEST_TAIL_MS) if rig.echo_ms else 0
    in_tail = (time_ms < duration_ms + tail_ms) & (loudness_db > loudness_db.max() - 28)
    shows = np.flatnonzero(np.where(direct, level_db > 1, in_tail & (level_db > 6)))
    last_ms = min((shows[-1] + 1) * frame_ms, duration_ms + tail_ms)
    return shows[0] * frame_ms, last_ms, float(level_db.max())
