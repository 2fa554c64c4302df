"""Choosing typical bags, given only the distances between them."""

import math

import numpy as np

from classifier.arrays import Floats, Ints

_MAX_ROUNDS = 100


def k_medoids(distances: Floats, ratio: float, rng: np.random.Generator) -> Ints:
    """The most central member of each cluster, with `ratio` clusters an item, rounded up."""
    count = min(math.ceil(ratio * len(distances)), len(distances))
    medoids = rng.choice(len(distances), count, replace=False)
    for _ in range(_MAX_ROUNDS):
        cluster = distances[medoids].argmin(axis=0)
        cluster[medoids] = np.arange(count)  # Of two equal medoids, each keeps itself.
        moved = np.array(
            [_most_central(distances, np.flatnonzero(cluster == each)) for each in range(count)]
        )
        if np.array_equal(moved, medoids):
            break
        medoids = moved
    return medoids


def _most_central(distances: Floats, members: Ints) -> int:
    return int(members[distances[np.ix_(members, members)].sum(axis=1).argmin()])
