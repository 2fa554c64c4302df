"""Random draws that the simulator's parts share."""

import numpy as np
from numpy.random import Generator

from classifier.arrays import Floats


def happens(rng: Generator, probability: float) -> bool:
    return rng.random() < probability


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def wander(rng: Generator, length: int, *, step: float) -> Floats:
    """A smooth random curve with a spread of about 1, which turns about every `step` points."""
    knots = rng.standard_normal(int(length / step) + 3)
    position = np.arange(length) / step + rng.random()
    before = position.astype(int)
    ease = (1 - np.cos(np.pi * (position - before))) / 2
    curve: Floats = knots[before] * (1 - ease) + knots[before + 1] * ease
    return curve
