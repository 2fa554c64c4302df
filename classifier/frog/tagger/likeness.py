"""Scoring a clip by its likeness to the tagged ones: kernel ridge regression.

Unlike the network, it gets something out of a species with only two or three clips.
"""

from dataclasses import dataclass

import numpy as np

from classifier.arrays import Flags, Floats, Ints

_MAX_KEPT = 2000  # Time to train grows as the cube of this, and time to tag in step with it.


@dataclass(frozen=True)
class View:
    """How to compare descriptions of (parts, features). Each part is compared on its own."""

    whitening: float
    """From 0, which keeps features as they are, to 0.5, which weighs all their patterns alike."""
    dimensions: int
    sharpness: float
    ridge: float


@dataclass(frozen=True, eq=False)
class Likeness:
    centre: Floats
    projection: Floats
    sharpness: Floats
    kept: Floats
    """The tagged clips' directions, as (parts, clips, dimensions)."""
    weights: Floats

    def score(self, description: Floats) -> Floats:
        """For each species, about 0 or less if it is absent, and about 0.4 if it is present."""
        return _compressed(self.kernel(description[None])[0] @ self.weights)

    def kernel(self, descriptions: Floats) -> Floats:
        directions = _directions(descriptions - self.centre, self.projection)
        total = np.zeros((len(descriptions), self.kept.shape[1]), np.float32)
        for part, kept in zip(directions, self.kept, strict=True):
            total += np.exp(self.sharpness * (part @ kept.T - 1))
        return total / len(directions)


def fit_likeness(
    view: View, descriptions: Floats, truth: Flags, groups: Ints, *, originals: int
) -> tuple[Likeness, Floats]:
    """Learn from the first `originals`, and score all as if their own group had been left out."""
    rows = _worth_keeping(truth[:originals])
    centre = descriptions[rows].mean(axis=0)
    projection = _projection(view, descriptions[rows] - centre)
    kept = _directions(descriptions[rows] - centre, projection)
    weights = np.zeros((len(rows), truth.shape[1]), np.float32)
    likeness = Likeness(centre, projection, np.array(view.sharpness, np.float32), kept, weights)
    kernel = likeness.kernel(descriptions)
    inverse = np.linalg.inv(kernel[rows] + view.ridge * np.eye(len(rows)))
    weights[:] = inverse @ (truth[rows] - truth[rows].mean())
    held_out = kernel @ weights
    for group in np.unique(groups[rows]):
        own, asked = np.flatnonzero(groups[rows] == group), groups == group
        owed = np.linalg.solve(inverse[np.ix_(own, own)], weights[own])
        held_out[asked] -= kernel[asked] @ inverse[:, own] @ owed
    return likeness, _compressed(held_out)


def _compressed(estimates: Floats) -> Floats:
    """More like a logit, to which the step from 0 to 0.2 matters more than that from 0.8 to 1."""
    compressed: Floats = 0.2 * np.arcsinh(estimates / 0.2)
    return compressed


def _worth_keeping(truth: Flags) -> Ints:
    """All clips or, of too many, a like number for each species and for none."""
    kinds = np.column_stack([truth, ~truth.any(axis=1)])
    order = np.random.default_rng(0).permutation(len(kinds))
    turn = np.where(kinds[order], kinds[order].cumsum(axis=0), len(kinds)).min(axis=1)
    return np.sort(order[np.argsort(turn, kind="stable")[:_MAX_KEPT]])


def _projection(view: View, centred: Floats) -> Floats:
    features = centred.reshape(-1, centred.shape[2]).astype(float)
    spread = features.std(axis=0) + 1e-3 if view.whitening else np.ones(features.shape[1])
    features /= spread
    variances, patterns = np.linalg.eigh(features.T @ features / len(features))
    scaled = patterns / (np.abs(variances) + 0.1) ** view.whitening / spread[:, None]
    projection: Floats = scaled[:, -view.dimensions :].astype(np.float32)
    return projection


def _directions(centred: Floats, projection: Floats) -> Floats:
    projected = centred.swapaxes(0, 1) @ projection
    directions: Floats = projected / (np.linalg.norm(projected, axis=2, keepdims=True) + 1e-9)
    return directions
