"""Plain whistles whose true values are known, made without the models' own simulator."""

import numpy as np

from classifier.audio.reader import MemoryAudio
from classifier.profiles import get_profile

RATE = 250_000
MOUSE = get_profile("mouse")


def hiss(duration_s, *, rate=RATE, level=0.001, seed=0):
    return np.random.default_rng(seed).normal(0, level, round(duration_s * rate))


def add_whistle(samples, start_s, duration_ms, khz, *, rate=RATE, amplitude=0.02):
    """Add a sine that passes through the frequencies `khz` at even intervals."""
    count = round(duration_ms * rate / 1000)
    hz = 1000 * np.interp(np.linspace(0, 1, count), np.linspace(0, 1, len(khz)), khz)
    from_edge = np.minimum(np.arange(count), np.arange(count)[::-1])
    ramps = np.minimum(from_edge / (0.0003 * rate), 1)
    first = round(start_s * rate)
    samples[first : first + count] += amplitude * ramps * np.sin(2 * np.pi * np.cumsum(hz) / rate)
    return samples


def analysis_of(audio, **settings):
    if isinstance(audio, np.ndarray):
        audio = MemoryAudio(audio, RATE)
    return MOUSE.analyze(audio, model=None, settings=MOUSE.settings(settings))


def calls_in(audio, **settings):
    return analysis_of(audio, **settings).calls


def spans(calls):
    return np.array([(call.start_s, call.end_s) for call in calls]).reshape(-1, 2)
