"""MIML-SVM (Zhou and Zhang 2007): an SVM a label, on a bag's distances to typical bags."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from classifier.arrays import Flags, Floats, Ints
from classifier.frog.paper.medoids import k_medoids
from classifier.frog.paper.miml import ABSENT, MimlLearner


@dataclass(kw_only=True, eq=False)
class MimlSvm(MimlLearner):
    C: float = 0.1
    gamma: float = 0.6
    """Of the Gaussian kernel."""
    ratio: float = 0.2
    """The share of the bags that become medoids."""
    seed: int = 0

    maximal_distance = True
    learned = ("support", "weights", "bias", "always_labelled")

    def decide(self, bags: Sequence[Floats], scores: Floats) -> Flags:
        """If every training bag had a label, any bag with events gets at least its likeliest."""
        present = scores > 0
        if self.always_labelled_:
            likeliest = np.where(self.seen_, scores, -np.inf).argmax(axis=1)
            present[np.arange(len(bags)), likeliest] = [len(bag) > 0 for bag in bags]
        return present

    def _learn(self, distances: Floats, truth: Flags) -> Ints:
        from sklearn.svm import SVC

        medoids = k_medoids(distances, self.ratio, np.random.default_rng(self.seed))
        self.always_labelled_ = truth.any(axis=1).all()
        self.support_ = distances[:, medoids]
        kernel = self._kernel(self.support_)
        weights = np.zeros(truth.shape)
        self.bias_ = np.where(truth.all(axis=0), -ABSENT, ABSENT)
        for label in np.flatnonzero(truth.any(axis=0) & ~truth.all(axis=0)):
            machine = SVC(C=self.C, kernel="precomputed").fit(kernel, truth[:, label])
            weights[machine.support_, label] = machine.dual_coef_[0]
            self.bias_[label] = machine.intercept_[0]
        used = weights.any(axis=1)
        self.support_, self.weights_ = self.support_[used], weights[used]
        return medoids

    def _score(self, distances: Floats) -> Floats:
        scores: Floats = self._kernel(distances) @ self.weights_ + self.bias_
        return scores

    def _kernel(self, vectors: Floats) -> Floats:
        vectors, support = vectors.astype(float), self.support_.astype(float)
        exponent = 2 * vectors @ support.T
        exponent -= np.square(vectors).sum(axis=1)[:, None]
        exponent -= np.square(support).sum(axis=1)
        exponent *= self.gamma
        kernel: Floats = np.exp(exponent, out=exponent)
        return kernel
