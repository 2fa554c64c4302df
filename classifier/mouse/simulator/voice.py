"""Turning a call's contours into sound, with the flaws of a real voice."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from classifier.arrays import Floats
from classifier.mouse.simulator.chance import happens, log_uniform, wander
from classifier.mouse.simulator.noises import click
from classifier.mouse.simulator.rig import HISS_AMPLITUDE, SAMPLES_PER_MS, mix, whistle
from classifier.mouse.simulator.shapes import STEP_MS, Part


def steady_voice(rng: Generator, parts: Sequence[Part], level_db: float) -> Floats:
    """The call's whistles and no more, each at one level."""
    sound = _room_for(parts)
    for part in parts:
        amplitude = HISS_AMPLITUDE * 10 ** ((level_db + part.gain_db) / 20)
        piece = whistle(part.khz, amplitude * _ramps(rng, len(part.khz)), step_ms=STEP_MS)
        mix(sound, piece, int(part.start_ms * SAMPLES_PER_MS))
    return sound


def voice(rng: Generator, parts: Sequence[Part], level_db: float) -> Floats:
    """The call's whistles, with what may come with them and doesn't change their type: a faint
    overtone, breath, a click and specks.
    """
    call = _room_for(parts)
    steps = int(len(call) / SAMPLES_PER_MS / STEP_MS) + 1
    swell_db = _swell(rng, steps)
    starts = [round(part.start_ms / STEP_MS) for part in parts]
    levels_db = [
        swell_db[start : start + len(part.khz)] + _own_level(rng, part)
        for start, part in zip(starts, parts, strict=True)
    ]
    shift_db = level_db - max(level.max() for level in levels_db)
    overtone = 10 ** (rng.uniform(-38, -17) / 20) if happens(rng, 0.4) else 0
    breath = 10 ** (rng.uniform(-48, -24) / 20) / HISS_AMPLITUDE if happens(rng, 0.25) else 0
    for part, level in zip(parts, levels_db, strict=True):
        amplitude = HISS_AMPLITUDE * 10 ** ((level + shift_db) / 20) * _ramps(rng, len(level))
        start = int(part.start_ms * SAMPLES_PER_MS)
        sound = whistle(part.khz, amplitude, step_ms=STEP_MS)
        mix(call, sound, start)
        if overtone:
            mix(call, whistle(2 * part.khz, overtone * amplitude, step_ms=STEP_MS), start)
        if breath:
            mix(call, breath * sound * rng.standard_normal(len(sound), np.float32), start)
    if happens(rng, 0.15):
        mix(call, click(rng), -SAMPLES_PER_MS if happens(rng, 0.6) else len(call) // 2)
    for _ in range(rng.integers(1, 8) if happens(rng, 0.1) else 0):
        speck = np.hanning(rng.integers(5, 10)) * 10 ** ((level_db - rng.uniform(10, 28)) / 20)
        khz = np.full(len(speck), rng.uniform(35, 120))
        mix(
            call,
            whistle(khz, HISS_AMPLITUDE * speck, step_ms=STEP_MS),
            int(rng.integers(len(call))),
        )
    return call


def _room_for(parts: Sequence[Part]) -> Floats:
    return np.zeros(
        int((max(part.end_ms for part in parts) + STEP_MS) * SAMPLES_PER_MS), np.float32
    )


def _swell(rng: Generator, steps: int) -> Floats:
    """How the whole call grows and fades, in dB."""
    time_ms = np.arange(steps) * STEP_MS
    duration_ms = time_ms[-1]
    level = rng.uniform(0, 4) * wander(rng, steps, step=log_uniform(rng, 6, 50) / STEP_MS)
    for elapsed_ms, probability in ((time_ms, 0.6), (duration_ms - time_ms, 0.45)):
        if happens(rng, probability):
            fade_ms = duration_ms * rng.uniform(0.1, 0.6)
            level -= rng.uniform(4, 20) * np.maximum(1 - elapsed_ms / fade_ms, 0)
    if duration_ms > 35 and happens(rng, 0.4):  # The animal turns away, or the whistle falters.
        middle_ms = duration_ms * rng.uniform(0.2, 0.8)
        if happens(rng, 0.75):
            width_ms = min(rng.uniform(3, 20), duration_ms / 5)
            level -= rng.uniform(8, 26) * np.exp(-np.square((time_ms - middle_ms) / width_ms))
        else:
            level[np.abs(time_ms - middle_ms) < rng.uniform(1, 4.5)] -= 50
    return level


def _own_level(rng: Generator, part: Part) -> Floats:
    """A part's own flutter, and the air's loss at high frequencies, in dB."""
    flutter = rng.uniform(0, 2.5) * wander(rng, len(part.khz), step=rng.uniform(1, 6) / STEP_MS)
    return part.gain_db + flutter - rng.triangular(0, 0, 0.8) * np.maximum(part.khz - 75, 0)


def _ramps(rng: Generator, steps: int) -> Floats:
    from_edge = np.minimum(np.arange(steps), np.arange(steps)[::-1]) + 0.5
    ramp_steps = min(log_uniform(rng, 0.1, 2.5) / STEP_MS, steps / 3)
    ramps: Floats = np.sin(np.pi / 2 * np.minimum(from_edge / ramp_steps, 1)) ** 2
    return ramps
