"""The five measures of tagging with several labels at once. Arrays are (clips, labels).

A measure that the truth leaves undefined, such as the AUC where nothing is present, is NaN.
"""

import math

import numpy as np

from classifier.arrays import Flags, Floats, Ints


def measures(truth: Flags, scores: Floats, present: Flags) -> dict[str, float]:
    truth, scores = np.asarray(truth, bool), np.asarray(scores, float)
    return {
        "hamming_loss": hamming_loss(truth, np.asarray(present, bool)),
        "rank_loss": rank_loss(truth, scores),
        "one_error": one_error(truth, scores),
        "coverage": coverage(truth, scores),
        "micro_auc": micro_auc(truth, scores),
    }


def hamming_loss(truth: Flags, present: Flags) -> float:
    """The share of yes-or-no decisions that are wrong."""
    return _mean(truth != present)


def rank_loss(truth: Flags, scores: Floats) -> float:
    """The share of a clip's pairs of a true and a false label where the true one isn't ahead.

    It is averaged over the clips that have such pairs.
    """
    losses = [
        np.mean(score[wanted, None] <= score[~wanted])
        for wanted, score in zip(truth, scores, strict=True)
        if wanted.any() and not wanted.all()
    ]
    return _mean(np.array(losses))


def one_error(truth: Flags, scores: Floats) -> float:
    """Of the clips with a label, the share where a false label has or shares the top score."""
    on_top = scores == scores.max(axis=1, keepdims=True)
    return _mean((on_top & ~truth).any(axis=1)[truth.any(axis=1)])


def coverage(truth: Flags, scores: Floats) -> float:
    """Steps down from the top score to reach all true labels, over the clips that have any."""
    lowest = np.where(truth, scores, np.inf).min(axis=1, keepdims=True)
    return _mean((scores >= lowest).sum(axis=1)[truth.any(axis=1)] - 1)


def micro_auc(truth: Flags, scores: Floats) -> float:
    """The chance that a true tag outscores a false one, across all clips. A tie counts half."""
    false, true = np.sort(scores[~truth]), scores[truth]
    if not len(false):
        return math.nan
    beaten = np.searchsorted(false, true, "left") + np.searchsorted(false, true, "right")
    return _mean(beaten) / (2 * len(false))


def _mean(values: Flags | Floats | Ints) -> float:
    return float(values.mean()) if values.size else math.nan
