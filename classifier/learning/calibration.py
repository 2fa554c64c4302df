"""Making a classifier's confidence mean what it says."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from classifier.arrays import Floats, Ints


def fit_temperature(logits: Floats, classes: Ints) -> float:
    """What to divide the logits by, so that they best predict these held-out classes."""

    def loss(temperature: float) -> float:
        return -float(
            log_softmax(logits / temperature, axis=1)[np.arange(len(classes)), classes].mean()
        )

    return float(minimize_scalar(loss, bounds=(0.5, 5), method="bounded").x)


def calibration_error(confidence: Floats, correct: Floats, *, bins: int = 10) -> float:
    """The mean gap between confidence and accuracy, over bins of confidence."""
    which = np.minimum((confidence * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(which, confidence - correct)).sum() / len(confidence))
