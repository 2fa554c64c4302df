"""A simulated cage and microphone. Levels are in dB over the hiss in one spectrogram cell."""

from dataclasses import dataclass

import numpy as np
import scipy.fft
from numpy.random import Generator

from classifier.arrays import Floats
from classifier.mouse.simulator.chance import happens, log_uniform, wander

SAMPLE_RATE_HZ = 250_000
SAMPLES_PER_MS = SAMPLE_RATE_HZ // 1000

HISS_AMPLITUDE = float(np.sqrt(6 / 512))
"""The sine that is as strong as hiss of variance 1, in a cell of a 512-point spectrogram."""


@dataclass(frozen=True, kw_only=True)
class Rig:
    """The conditions of one recording. The defaults are a quiet cage with a slight echo."""

    call_db: float = 30.0
    """The typical call at its loudest."""
    call_spread_db: float = 5.0
    steady_voice: bool = False
    """Whether calls keep one level throughout, with no overtone, breath or click."""
    pause_ms: float = 110.0
    """The typical time between calls."""
    echo_ms: float = 25.0
    """How long the echo takes to fall by 60 dB; 0 for none."""
    echo_db: float = -8.0
    """The echo's energy against the direct sound's."""
    clicks_per_s: float = 0.5
    rustles_per_s: float = 0.5
    squeaks_per_s: float = 0.0
    steady_tones: int = 0
    clip_db: float = 70.0
    """The level at which the recorder clips."""
    band_khz: tuple[float, float] = (0.0, 125.0)
    """What the recorder's filters pass."""

    @classmethod
    def random(cls, rng: Generator) -> "Rig":
        """Any rig, from a clean pup chamber to a noisy, echoing courtship cage."""
        call_db = rng.triangular(12, 23, 52) if happens(rng, 0.92) else rng.uniform(45, 85)
        return cls(
            call_db=call_db,
            call_spread_db=rng.uniform(2, 8),
            pause_ms=log_uniform(rng, 40, 220),
            echo_ms=rng.triangular(12, 50, 130) if happens(rng, 0.75) else 0,
            echo_db=rng.triangular(-16, 3, 13),
            clicks_per_s=log_uniform(rng, 0.3, 12),
            rustles_per_s=log_uniform(rng, 0.2, 8),
            squeaks_per_s=rng.uniform(0.5, 2) if happens(rng, 0.18) else 0,
            steady_tones=int(rng.integers(1, 5)) if happens(rng, 0.35) else 0,
            clip_db=max(call_db + rng.uniform(0, 10), 42) if happens(rng, 0.15) else 95,
            band_khz=(
                rng.uniform(20, 42) if happens(rng, 0.15) else 0,
                rng.uniform(92, 122) if happens(rng, 0.15) else 125,
            ),
        )

    def echo(self, rng: Generator, sound: Floats) -> Floats:
        """The sound with its echo, from a new place in the cage."""
        if not self.echo_ms:
            return sound
        length = int(self.echo_ms * rng.uniform(0.8, 1.2) * SAMPLES_PER_MS)
        response = rng.standard_normal(length, np.float32)
        reflections = rng.integers(length // 4, size=rng.integers(5))
        response[reflections] *= np.sqrt(length) / 14
        response *= np.exp(np.linspace(0, -np.log(1000), length, dtype=np.float32))
        response *= 10 ** (self.echo_db / 20) / np.sqrt(np.square(response).sum())
        response[0] = 1
        response /= np.sqrt(np.square(response).sum())
        size = scipy.fft.next_fast_len(len(sound) + length, real=True)
        spectrum = scipy.fft.rfft(sound, size) * scipy.fft.rfft(response, size)
        echoed: Floats = scipy.fft.irfft(spectrum, size)[: len(sound) + length]
        return echoed

    def record(self, rng: Generator, sound: Floats) -> Floats:
        """The sound as a 16-bit recorder with an uneven response keeps it, from -1 to 1."""
        limit = HISS_AMPLITUDE * 10 ** (self.clip_db / 20)
        size = scipy.fft.next_fast_len(len(sound), real=True)
        spectrum = scipy.fft.rfft(np.clip(sound, -limit, limit), size)
        khz = np.linspace(0, 125, 1000)
        gain = 10 ** (rng.uniform(0, 4) * wander(rng, len(khz), step=250) / 20)
        gain *= (khz >= self.band_khz[0]) & (khz <= self.band_khz[1])
        spectrum *= gain.astype(np.float32).repeat(len(spectrum) // len(khz) + 1)[: len(spectrum)]
        recorded = scipy.fft.irfft(spectrum, size)[: len(sound)]
        steps = min(log_uniform(rng, 10, 200), 32000 / np.abs(recorded).max())
        samples: Floats = np.rint(recorded * np.float32(steps)) / np.float32(32768)
        return samples


def whistle(khz: Floats, amplitude: Floats, *, step_ms: float) -> Floats:
    """A sine that follows both curves. Past Nyquist it folds back, as on an unfiltered rig."""
    points = np.arange(int(len(khz) * step_ms * SAMPLES_PER_MS)) / (step_ms * SAMPLES_PER_MS) - 0.5
    knots = np.arange(len(khz))
    turns = np.cumsum(np.interp(points, knots, khz / SAMPLES_PER_MS))
    turns -= np.floor(turns)
    sine: Floats = np.sin(2 * np.pi * turns, dtype=np.float32)
    sine *= np.interp(points, knots, amplitude)
    return sine


def mix(into: Floats, sound: Floats, start: int) -> None:
    """Add as much of `sound` as fits from sample `start`."""
    skipped = max(-start, 0)
    target = into[start + skipped : max(start + len(sound), 0)]
    target += sound[skipped : skipped + len(target)]
