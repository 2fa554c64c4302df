"""Dividing and balancing examples that have one class each."""

import numpy as np
from numpy.random import Generator

from classifier.arrays import Ints


def stratified_folds(classes: Ints, folds: int, rng: Generator) -> Ints:
    """Each example's fold. A class of two examples or more is never all in one fold."""
    shuffled = rng.permutation(len(classes))
    dealt = shuffled[np.argsort(classes[shuffled], kind="stable")]
    fold = np.empty(len(classes), int)
    fold[dealt] = np.arange(len(classes)) % folds
    return fold


def oversampled(classes: Ints, rng: Generator) -> Ints:
    """Every example once, and random ones again until all classes are as large as the largest."""
    members = [np.flatnonzero(classes == each) for each in np.unique(classes)]
    largest = max(map(len, members))
    again = [rng.choice(rows, largest - len(rows)) for rows in members]
    return np.concatenate([np.arange(len(classes)), *again])
