"""Simulated recordings that any mouse detector should get right: loud sweeps in faint noise."""

import numpy as np
import soundfile

RATE_HZ = 250_000
SWEEP_S = 0.04


def write_sweeps(path, starts_s=(0.2, 0.5), *, duration_s=1, repeats=1, slowed=1):
    """Write a WAV with a rise from 55 to 80 kHz at each start, and give its path."""
    samples = np.random.default_rng(0).normal(0, 0.002, round(duration_s * RATE_HZ))
    hz = np.linspace(55_000, 80_000, round(SWEEP_S * RATE_HZ))
    sweep = 0.1 * np.sin(2 * np.pi * np.cumsum(hz) / RATE_HZ) * np.hanning(len(hz)) ** 0.25
    for start_s in starts_s:
        samples[round(start_s * RATE_HZ) :][: len(sweep)] += sweep
    path.parent.mkdir(parents=True, exist_ok=True)
    with soundfile.SoundFile(path, "w", RATE_HZ // slowed, 1, "PCM_16", format="WAV") as file:
        for _ in range(repeats):
            file.write(samples)
    return path
