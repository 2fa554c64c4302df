"""Mouse recordings that are hard to detect calls in: real ones degraded, and simulated ones."""

import csv
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile
from numpy.random import Generator
from scipy.signal import fftconvolve, welch

from benchmarks.running import SHARED
from classifier.arrays import Floats
from classifier.mouse.simulator.rig import SAMPLE_RATE_HZ, Rig
from classifier.mouse.simulator.scene import simulate

REAL = SHARED / "data" / "usv"

Span = tuple[str, float, float]


def write_spans(path: Path, spans: Iterable[Span]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("file", "start_s", "end_s"), *spans])


def _hiss_level(samples: Floats) -> float:
    """The deviation of white noise as strong as the recording's own at 50 to 100 kHz."""
    hz, density = welch(samples, SAMPLE_RATE_HZ, nperseg=512, average="median")
    return float(np.sqrt(np.median(density[(hz > 50e3) & (hz < 100e3)]) * SAMPLE_RATE_HZ / 2))


def _noise(rng: Generator, samples: Floats) -> Floats:
    """The noise floor rises by 7 dB."""
    return samples + rng.normal(0, 2 * _hiss_level(samples), len(samples))


def _echo(rng: Generator, samples: Floats) -> Floats:
    """A further echo, as strong as the sound, that takes 80 ms to fall by 60 dB."""
    response = rng.standard_normal(20_000) * np.geomspace(1, 1e-3, 20_000)
    response /= np.linalg.norm(response)
    response[0] = 1
    echoed: Floats = fftconvolve(samples, response / np.sqrt(2))[: len(samples)]
    return echoed


def _gain(rng: Generator, samples: Floats) -> Floats:
    """60 dB quieter, at 24 bits."""
    return np.rint(samples * 1e-3 * 2**23) / 2**23


def _tones(rng: Generator, samples: Floats) -> Floats:
    """Three steady tones, each about 20 dB over the noise."""
    turns = np.outer(rng.uniform(40e3, 100e3, 3), np.arange(len(samples)) / SAMPLE_RATE_HZ)
    toned: Floats = samples + _hiss_level(samples) * np.sin(2 * np.pi * turns).sum(axis=0)
    return toned


def _clicks(rng: Generator, samples: Floats) -> Floats:
    """Ten broadband clicks a second, of 1 ms each."""
    onsets = (rng.random(len(samples)) < 10 / SAMPLE_RATE_HZ) * rng.uniform(10, 60, len(samples))
    envelope = fftconvolve(onsets, np.geomspace(1, 0.02, 250))[: len(samples)]
    clicked: Floats = samples + envelope * rng.normal(0, _hiss_level(samples), len(samples))
    return clicked


DEGRADATIONS: dict[str, Callable[[Generator, Floats], Floats]] = {
    "noise": _noise,
    "echo": _echo,
    "gain": _gain,
    "tones": _tones,
    "clicks": _clicks,
}

_USUAL = Rig(call_db=28, echo_ms=45, echo_db=0, pause_ms=130)
SIMULATED_RIGS = {
    "faint": replace(_USUAL, call_db=17, call_spread_db=3),
    "long echoes": replace(_USUAL, echo_ms=110, echo_db=6),
    "busy cage": replace(
        _USUAL, clicks_per_s=8, rustles_per_s=5, squeaks_per_s=0.5, steady_tones=2
    ),
    "close calls": replace(_USUAL, call_db=35, echo_ms=0, pause_ms=45),
}


def write_hard_sets(folder: Path, *, seed: int) -> Iterator[tuple[str, Path]]:
    """Each set's name, and its folder of recordings with a `calls.csv`."""
    rng = np.random.default_rng(seed)
    for name, degrade in DEGRADATIONS.items():
        (here := folder / name).mkdir()
        for path in sorted((REAL / "recordings").iterdir()):
            degraded = degrade(rng, soundfile.read(path)[0])
            soundfile.write(here / path.name, degraded, SAMPLE_RATE_HZ, "FLOAT")
        (here / "calls.csv").write_bytes((REAL / "calls.csv").read_bytes())
        yield f"real with {name}", here
    for name, rig in SIMULATED_RIGS.items():
        (here := folder / name).mkdir()
        spans: list[Span] = []
        for file in ("1.wav", "2.wav", "3.wav"):
            scene = simulate(rng, duration_s=8, rig=rig)
            soundfile.write(here / file, scene.samples, SAMPLE_RATE_HZ)
            spans += [(file, call.start_s, call.end_s) for call in scene.calls]
        write_spans(here / "calls.csv", spans)
        yield f"simulated {name}", here
