"""Simulated frogs that are easy to tell apart."""

import numpy as np
import soundfile

RATE_HZ = 16_000
VOICES = {"1": (560, 14), "4": (4000, 40)}  # By key: pitch, and pulses a second.


def write_chorus(path, clips, seed=0):
    """A simulated recording, in each of whose clips the species with the given keys call."""
    random = np.random.default_rng(seed)
    samples = random.normal(0, 0.003, (len(clips), 10 * RATE_HZ))
    time_s = np.arange(RATE_HZ) / RATE_HZ
    for clip, keys in zip(samples, clips, strict=True):
        for hz, pulses in map(VOICES.get, keys):
            call = np.sin(2 * np.pi * hz * time_s) * np.sin(np.pi * pulses * time_s) ** 8
            for second in random.choice(10, 3, replace=False):
                clip[second * RATE_HZ :][:RATE_HZ] += 0.1 * call
    soundfile.write(path, samples.ravel(), RATE_HZ)
    return path
