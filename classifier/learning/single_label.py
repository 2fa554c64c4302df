"""Measures for examples that have one class each."""

from collections.abc import Sequence

import numpy as np

from classifier.arrays import Floats, Ints
from classifier.learning.training import Spread


def confusion_counts(truth: Ints, predicted: Ints, classes: int) -> Ints:
    """How often each true class (row) was taken for each class (column)."""
    return np.bincount(truth * classes + predicted, minlength=classes**2).reshape(classes, classes)


def precision_and_recall(counts: Ints) -> tuple[Floats, Floats]:
    """Of each class; NaN if it was never predicted, or never there."""
    with np.errstate(invalid="ignore"):
        return counts.diagonal() / counts.sum(axis=0), counts.diagonal() / counts.sum(axis=1)


def overall(counts: Ints) -> tuple[float, float, float]:
    """Accuracy, and the mean precision and recall of the classes that are there.

    One that is there but was never predicted has a precision of 0.
    """
    there = counts.any(axis=1)
    precision, recall = (np.nan_to_num(each[there]) for each in precision_and_recall(counts))
    return float(counts.trace() / counts.sum()), float(precision.mean()), float(recall.mean())


def spread(of_folds: Sequence[float]) -> Spread | float | None:
    """Over the folds where the measure isn't NaN. One value alone has no deviation."""
    known = [float(value) for value in of_folds if not np.isnan(value)]
    if len(known) < 2:
        return known[0] if known else None
    return Spread(float(np.mean(known)), float(np.std(known, ddof=1)))
