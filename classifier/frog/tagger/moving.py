"""Making a clip sound as if it came from another pond, for training and for calibration."""

import zlib
from dataclasses import replace

import numpy as np
import scipy.fft
import soxr
from numpy.random import Generator

from classifier.arrays import Floats
from classifier.frog.clips import Sound
from classifier.frog.tagger.filters import mel

_SPEED = 0.08  # Frogs of another size or temperature call this much higher and faster, or lower.
_ECHO_CHANCE = 0.4
_NOISE_DB = (-35, -10)
_KNOTS = 8


def moved(sound: Sound, *, rate_hz: int, seed: int) -> Sound:
    """At another pitch and tempo, through another microphone and echo, and in other noise."""
    rng = np.random.default_rng([seed, zlib.crc32(sound.samples.tobytes())])
    stretch = float(np.exp(rng.uniform(-_SPEED, _SPEED)))
    samples = soxr.resample(sound.samples, sound.sample_rate_hz, round(rate_hz * stretch), "LQ")
    size = scipy.fft.next_fast_len(max(len(samples), 2), real=True)
    spectrum = scipy.fft.rfft(samples, size)
    if rng.random() < _ECHO_CHANCE:
        spectrum *= scipy.fft.rfft(_echo(rng, rate_hz), size)
    pitch = mel(np.fft.rfftfreq(size, 1 / rate_hz))
    spectrum *= _colour(pitch, rng, roughness=0.45, tilt=0)
    noise = rng.standard_normal(2 * len(spectrum), np.float32).view(np.complex64)
    noise *= _colour(pitch, rng, roughness=0.6, tilt=rng.uniform(0, 1.2))
    gain = 10 ** (rng.uniform(*_NOISE_DB) / 20) * np.linalg.norm(spectrum) / np.linalg.norm(noise)
    spectrum += gain * noise
    return replace(
        sound,
        samples=scipy.fft.irfft(spectrum, size)[: len(samples)],
        sample_rate_hz=rate_hz,
        focus=(sound.focus[0] * stretch, sound.focus[1] * stretch),
    )


def _echo(rng: Generator, rate_hz: int) -> Floats:
    length = round(rate_hz * rng.uniform(0.05, 0.5))
    response = rng.standard_normal(length) * np.exp(-np.linspace(0, 5, length))
    response *= 10 ** (rng.uniform(-12, 3) / 20) / np.linalg.norm(response)
    response[0] = 1
    return response.astype(np.float32)


def _colour(pitch: Floats, rng: Generator, *, roughness: float, tilt: float) -> Floats:
    """A random smooth gain for each frequency."""
    knots = np.linspace(0, pitch[-1], _KNOTS)
    log_gain = np.interp(pitch, knots, rng.normal(0, roughness, _KNOTS) - tilt * knots)
    return np.exp(log_gain, dtype=np.float32)
