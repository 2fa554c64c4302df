"""From the scorers' opinions of held-out clips to probabilities and thresholds."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from classifier.arrays import Flags, Floats

_DOUBT = 0.02  # The share of tags taken to be wrong, so that no score becomes a certainty.
_THRESHOLDS = np.linspace(0.2, 0.7, 51)


def fit_blend(
    opinions: Floats, truth: Flags, usual: Floats, *, originals: int
) -> tuple[Floats, float]:
    """The weights and bias that turn opinions of (clips, species, scorers) into logits.

    All species share them, as most have too few clips for their own. The first `originals` clips
    weigh the scorers against each other. They come from the ponds that were trained on, and would
    make the blend too sure, so their moved copies join them in setting its confidence.
    """
    weights, _ = _logistic(opinions[:originals], truth[:originals], usual)
    confidence, bias = _logistic(opinions @ weights[:, None], truth, np.ones(1))
    return weights * confidence, bias


def _logistic(opinions: Floats, truth: Flags, usual: Floats) -> tuple[Floats, float]:
    """Each weight is drawn towards its `usual` value, which decides where the clips can't."""
    inputs = opinions.reshape(-1, len(usual)) * usual
    targets = (1 - _DOUBT) * truth.ravel() + _DOUBT * truth.mean()

    def loss(values: Floats) -> tuple[float, Floats]:
        logits, strayed = inputs @ values[:-1] + values[-1], values[:-1] - 1
        entropy = -(targets @ log_expit(logits) + (1 - targets) @ log_expit(-logits))
        errors = expit(logits) - targets
        return entropy + strayed @ strayed, np.append(errors @ inputs + 2 * strayed, errors.sum())

    bounds = [(0, None)] * len(usual) + [(None, None)]
    values = minimize(loss, np.append(np.ones(len(usual)), 0), jac=True, bounds=bounds).x
    return values[:-1] * usual, float(values[-1])


def choose_thresholds(scores: Floats, truth: Flags) -> Floats:
    """For each species, where the fewest held-out clips are wrong; near 0.5 if they can't tell."""
    thresholds = []
    for own, wanted in zip(scores.T, truth.T, strict=True):
        called = expit((own[:, None] - _THRESHOLDS) / 0.05)
        errors = np.abs(called - wanted[:, None]).sum(axis=0)
        thresholds.append(_THRESHOLDS[np.argmin(errors + 30 * np.square(_THRESHOLDS - 0.5))])
    return np.array(thresholds)
