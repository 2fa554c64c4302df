"""Everything in a cage that isn't a call: hiss, clicks, bedding, squeaks and electrical tones."""

import numpy as np
import scipy.fft
from numpy.random import Generator

from classifier.arrays import Floats
from classifier.mouse.simulator.chance import happens, log_uniform, wander
from classifier.mouse.simulator.rig import (
    HISS_AMPLITUDE,
    SAMPLE_RATE_HZ,
    SAMPLES_PER_MS,
    Rig,
    mix,
    whistle,
)


def background(rng: Generator, rig: Rig, length: int) -> Floats:
    """Hiss of variance 1, with the rig's share of every other noise."""
    sound: Floats = rng.standard_normal(length, np.float32)
    for noise, per_s in (
        (click, rig.clicks_per_s),
        (_rustle, rig.rustles_per_s),
        (_squeak, rig.squeaks_per_s),
    ):
        for _ in range(rng.poisson(per_s * length / SAMPLE_RATE_HZ)):
            mix(sound, rig.echo(rng, noise(rng)), int(rng.integers(length)))
    for _ in range(rig.steady_tones):
        tone = _steady_tone(rng, length)
        mix(sound, tone, int(rng.integers(length - len(tone) + 1)))
    return sound


def click(rng: Generator) -> Floats:
    """A knock or a tick: under 2 ms, and at times with a ring of a few kHz in width."""
    length = int(log_uniform(rng, 0.05, 2) * SAMPLES_PER_MS)
    burst = rng.standard_normal(length) * np.exp(np.linspace(0, -4, length))
    width_khz = log_uniform(rng, 2.5, 80)
    level = 10 ** (rng.triangular(3, 12, 48) / 20) * np.sqrt(1500 / length)
    return _coloured(rng, np.pad(burst * level, 250), rng.uniform(0, 110), width_khz)


def _rustle(rng: Generator) -> Floats:
    """Bedding or scratching: a crackling burst, most often strongest at low frequencies."""
    duration_ms = log_uniform(rng, 6, 350)
    count = int(duration_ms * 5)
    envelope = np.exp(rng.uniform(0, 1.3) * wander(rng, count, step=log_uniform(rng, 1, 30)))
    if happens(rng, 0.5):
        envelope *= np.exp(np.linspace(0, -rng.uniform(1, 5), count))
    elif happens(rng, 0.8):
        envelope *= np.hanning(count + 2)[1:-1]
    envelope *= 10 ** (rng.triangular(0, 10, 48) / 20) / np.sqrt(np.square(envelope).mean())
    burst = envelope.repeat(SAMPLES_PER_MS // 5)
    burst *= rng.standard_normal(len(burst))
    centre_khz = rng.uniform(0, 25) if happens(rng, 0.65) else rng.uniform(25, 115)
    return _coloured(rng, burst, centre_khz, log_uniform(rng, 9, 90))


def _squeak(rng: Generator) -> Floats:
    """An audible squeal, whose rough overtones reach far into the ultrasound."""
    count = int(log_uniform(rng, 30, 380))
    khz = rng.uniform(2.2, 5.5) * (1 + rng.uniform(0.01, 0.1) * wander(rng, count, step=60))
    khz *= 1 + log_uniform(rng, 0.002, 0.03) * wander(rng, count, step=1.5)
    turns = np.cumsum(khz.repeat(SAMPLES_PER_MS) / SAMPLES_PER_MS)
    pulses = np.diff(np.floor(turns), prepend=0) * 8
    pulses += log_uniform(rng, 0.1, 1.5) * rng.standard_normal(len(pulses))
    envelope = np.hanning(count + 2)[1:-1] ** rng.uniform(0.05, 0.6)
    envelope *= 10 ** ((rng.uniform(25, 62) + 3 * wander(rng, count, step=25)) / 20)
    sound = pulses * envelope.repeat(SAMPLES_PER_MS)
    return _coloured(rng, sound, rng.uniform(3, 15), rng.uniform(7, 30))


def _steady_tone(rng: Generator, length: int) -> Floats:
    """A monitor's or lamp's whine, throughout or for a while."""
    count = length // SAMPLES_PER_MS
    if happens(rng, 0.4):
        count = min(count, int(rng.uniform(650, 3000)))
    drift_khz = log_uniform(rng, 0.003, 0.25) * wander(rng, count, step=log_uniform(rng, 5, 2000))
    flutter_db = rng.uniform(0, 2) * wander(rng, count, step=log_uniform(rng, 5, 500))
    amplitude = HISS_AMPLITUDE * 10 ** ((rng.triangular(0, 8, 45) + flutter_db) / 20)
    return whistle(rng.uniform(28, 122) + drift_khz, amplitude, step_ms=1)


def _coloured(rng: Generator, sound: Floats, centre_khz: float, width_khz: float) -> Floats:
    """The sound through a broad resonance with uneven sides."""
    size = scipy.fft.next_fast_len(len(sound), real=True)
    khz = np.linspace(0, 125, 500)
    gain = (1 + np.square((khz - centre_khz) / width_khz)) ** -rng.uniform(1, 2)
    gain *= 10 ** (rng.uniform(0, 4) * wander(rng, len(khz), step=log_uniform(rng, 6, 60)) / 20)
    spectrum = scipy.fft.rfft(sound.astype(np.float32), size)
    spectrum *= np.interp(np.linspace(0, 125, len(spectrum)), khz, gain)
    coloured: Floats = scipy.fft.irfft(spectrum, size)
    return coloured
