"""A simulated lab whose pups, cage and labelling rules the starter model has never met.

Its contours are random curves, labelled afterwards, so many lie close to a line between two types.
Its rules turn on duration and bandwidth, which the feature-based methods are given as numbers.
"""

from collections.abc import Iterator
from functools import partial
from itertools import count, pairwise
from pathlib import Path

import numpy as np
import soundfile
from numpy.random import Generator
from scipy.signal import find_peaks

from classifier.arrays import Floats
from classifier.audio.reader import open_audio
from classifier.calls import Segment
from classifier.learning.training import Example, LabelledRecording
from classifier.mouse.simulator.chance import happens, wander
from classifier.mouse.simulator.rig import SAMPLE_RATE_HZ, Rig
from classifier.mouse.simulator.scene import simulate
from classifier.mouse.simulator.shapes import STEP_MS, Part

_RECORDING_S = 20
_SHORT_MS, _FLAT_KHZ, _TURN_KHZ = 20, 6, 4


def pups(folder: Path, *, seed: int) -> Iterator[LabelledRecording]:
    """One recording after another, each of its own pup, with about 130 labelled calls."""
    for number in count():
        rng = np.random.default_rng((seed, number))
        rig = Rig(
            call_db=rng.uniform(26, 36),
            pause_ms=80,
            echo_ms=60,
            echo_db=-3,
            rustles_per_s=2,
            steady_tones=1,
            band_khz=(25, 115),
        )
        repertoire = partial(_call, pitch_khz=rng.normal(62, 4))
        scene = simulate(rng, duration_s=_RECORDING_S, rig=rig, repertoire=repertoire)
        path = folder / f"pup{seed}-{number}.wav"
        soundfile.write(path, scene.samples, SAMPLE_RATE_HZ, "PCM_16")
        examples = [Example(Segment(c.start_s, c.end_s), (c.label,)) for c in scene.calls]
        yield LabelledRecording(name=path.name, open=partial(open_audio, path), examples=examples)


def _call(rng: Generator, *, pitch_khz: float) -> tuple[str, list[Part]]:
    while True:
        duration_ms = float(np.clip(rng.lognormal(np.log(42), 0.6), 6, 180))
        steps = round(duration_ms / STEP_MS)
        khz = rng.normal(pitch_khz, 6) + rng.normal(0, 11) * np.linspace(-0.5, 0.5, steps)
        khz += rng.uniform(0.5, 7) * wander(rng, steps, step=rng.uniform(12, 40) / STEP_MS)
        jumps = rng.choice(4, p=[0.6, 0.17, 0.16, 0.07]) if duration_ms > 30 else 0
        cuts = (steps * (np.arange(1, jumps + 1) + rng.uniform(-0.3, 0.3, jumps))) // (jumps + 1)
        leap_khz = rng.uniform(10, 30) if happens(rng, 0.7) else -rng.uniform(10, 20)
        parts = [
            Part(khz[first:stop] + leap_khz * (at % 2), first * STEP_MS, rng.normal(0, 2))
            for at, (first, stop) in enumerate(pairwise([0, *cuts.astype(int).tolist(), steps]))
        ]
        doubled = duration_ms > 25 and happens(rng, 0.22)
        if doubled:
            lowest = min(parts, key=lambda part: part.khz.mean())
            parts.append(Part(lowest.khz * rng.choice([1.5, 2]), lowest.start_ms, -6))
        if all(part.khz.min() > 33 and part.khz.max() < 113 for part in parts):
            return _label(khz, jumps, doubled), parts


def _label(khz: Floats, jumps: int, doubled: bool) -> str:
    if doubled:
        return "harmonics" if jumps else "composite"
    if jumps:
        return "two_syllable" if jumps == 1 else "frequency_steps"
    if len(khz) * STEP_MS < _SHORT_MS:
        return "short"
    if np.ptp(khz) < _FLAT_KHZ:
        return "flat"
    peaks, dips = (len(find_peaks(way * khz, prominence=_TURN_KHZ)[0]) for way in (1, -1))
    if peaks or dips:
        return "chevron" if (peaks, dips) == (1, 0) else "complex"
    return "upward" if khz[-1] > khz[0] else "downward"
