"""MIML-kNN (Zhang 2010): a linear layer over the label counts of a bag's neighbours."""

from dataclasses import dataclass

import numpy as np

from classifier.arrays import Flags, Floats, Ints
from classifier.frog.paper.miml import MimlLearner, least_squares


@dataclass(kw_only=True, eq=False)
class MimlKnn(MimlLearner):
    """In a small training set, both counts are cut so that not every bag is a neighbour."""

    references: int = 10
    """A bag's neighbours are this many of the nearest training bags, and its citers."""
    citers: int = 20
    """A training bag cites those that are among this many of its own nearest."""

    learned = ("truth", "reach", "weights", "bias")

    def _learn(self, distances: Floats, truth: Flags) -> Ints:
        self.truth_ = truth
        np.fill_diagonal(distances, np.inf)  # No bag is its own neighbour.
        self.reach_ = self._distance_at(distances, self.citers)
        self.weights_, self.bias_ = least_squares(self._label_counts(distances), truth)
        return np.arange(len(truth))

    def _score(self, distances: Floats) -> Floats:
        return self._label_counts(distances) @ self.weights_ + self.bias_

    def _label_counts(self, distances: Floats) -> Floats:
        referred = distances <= self._distance_at(distances, self.references)[:, None]
        neighbours = referred | (distances <= self.reach_)
        counts: Floats = neighbours.astype(np.float32) @ self.truth_.astype(np.float32)
        return counts

    def _distance_at(self, distances: Floats, rank: int) -> Floats:
        """Each bag's distance to the training bag of that rank, where the nearest is the first."""
        index = max(min(rank, len(self.truth_) // 3), 1) - 1
        return np.partition(distances, index, axis=1)[:, index].copy()
