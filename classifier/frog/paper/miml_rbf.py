"""MIML-RBF (Zhang and Wang 2009): a linear layer over Gaussians about each label's typical bags."""

from dataclasses import dataclass

import numpy as np

from classifier.arrays import Flags, Floats, Ints
from classifier.frog.paper.medoids import k_medoids
from classifier.frog.paper.miml import MimlLearner, least_squares


@dataclass(kw_only=True, eq=False)
class MimlRbf(MimlLearner):
    ratio: float = 0.1
    """The share of each label's bags that become medoids."""
    scale: float = 0.6
    """The Gaussians' width, as a share of the mean distance between medoids."""
    ridge: float = 0.0
    """A penalty on the squared weights, which many medoids need. The paper has none."""
    threshold: float = 0.0
    """The output above which a label is present. Scores are counted from it."""
    seed: int = 0

    learned = ("width", "weights", "bias")

    def _learn(self, distances: Floats, truth: Flags) -> Ints:
        rng = np.random.default_rng(self.seed)
        groups = [np.flatnonzero(tagged) for tagged in truth.T if tagged.any()]
        found = [
            group[k_medoids(distances[np.ix_(group, group)], self.ratio, rng)]
            for group in groups or [np.arange(len(truth))]
        ]
        medoids: Ints = np.unique(np.concatenate(found))
        # A lone medoid is measured against all the bags instead.
        between = distances[np.ix_(medoids, medoids)] if len(medoids) > 1 else distances[medoids]
        self.width_ = self.scale * (between[between > 0].mean() if between.any() else 1.0)
        activations = self._activations(distances[:, medoids])
        self.weights_, self.bias_ = least_squares(activations, truth, self.ridge)
        return medoids

    def _score(self, distances: Floats) -> Floats:
        return self._activations(distances) @ self.weights_ + self.bias_ - self.threshold

    def _activations(self, distances: Floats) -> Floats:
        activations: Floats = np.exp(-np.square(distances / self.width_) / 2)
        return activations
