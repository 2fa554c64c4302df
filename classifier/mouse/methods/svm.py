"""The paper's RBF support vector machines, one-vs-all and one-vs-one."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
from numpy.random import Generator
from scipy.special import softmax
from sklearn.svm import SVC

from classifier.arrays import Floats, Ints
from classifier.learning.calibration import fit_temperature
from classifier.learning.graph_builder import GraphBuilder
from classifier.learning.splits import oversampled, stratified_folds
from classifier.mouse.methods.feature_learner import FeatureLearner, Standardiser
from classifier.mouse.methods.learner import Positive, Watcher
from classifier.progress import Progress, ignore_progress, part_of

_GRID_C = (1, 10, 50, 100, 1000, 5000, 10_000, 100_000)
_GRID_GAMMA = (0.0001, 0.0005, 0.001, 0.005, 0.01, 0.1)
_FOLDS = 5
_MOST_SEARCHED = 1500
"""Calls. An SVM's time grows faster than their square, and the search trains 240 of them."""
_SEARCHED = 0.8
_SHARPNESS = 4  # Brings the scores' best temperature within the range that calibration tries.


@dataclass(kw_only=True, eq=False)
class Svm(FeatureLearner):
    """Two-class machines, whose margins add up to a score for each class."""

    c: Positive | None = None
    gamma: Positive | None = None
    """Either is found by the paper's grid search, unless it is given."""

    @abstractmethod
    def _sides(self) -> Floats:
        """Whether each machine (row) is for each class (1), against it (-1) or blind to it (0)."""

    def _scores(self, margins: Floats) -> Floats:
        return margins

    def _write_scores(self, graph: GraphBuilder, margins: str) -> str:
        return margins

    def _learn(self, features: Floats, classes: Ints, rng: Generator, watcher: Watcher) -> None:
        rows = _thinned(classes, rng)
        search = part_of(watcher.progress, 0, _SEARCHED)
        self.chosen_, scores = self._search(features[rows], classes[rows], rng, search)
        self._sharpness = _SHARPNESS / fit_temperature(_SHARPNESS * scores, classes[rows])
        last = part_of(watcher.progress, _SEARCHED, 1)
        self._machines = self._train(features, classes, _copies(classes, rng), self.chosen_, last)

    def _search(
        self, features: Floats, classes: Ints, rng: Generator, progress: Progress
    ) -> tuple[dict[str, float], Floats]:
        """The most accurate setting on held-out calls, and its scores for them."""
        pairs = product(
            [self.c] if self.c else _GRID_C, [self.gamma] if self.gamma else _GRID_GAMMA
        )
        grid = [{"c": c, "gamma": gamma} for c, gamma in pairs]
        fold = stratified_folds(classes, _FOLDS, rng)
        scores = np.zeros((len(grid), len(classes), len(self.classes_)))
        for number in range(fold.max() + 1):
            held = fold == number
            scaled = Standardiser(features[~held])(features)
            copies = _copies(classes[~held], rng)
            for at, setting in enumerate(grid):
                machines = self._train(scaled[~held], classes[~held], copies, setting)
                scores[at, held] = self._scores(_margins(machines, scaled[held]))
                progress((number + (at + 1) / len(grid)) / _FOLDS)
        best = (scores.argmax(axis=2) == classes).sum(axis=1).argmax()
        return grid[best], scores[best]

    def _train(
        self,
        features: Floats,
        classes: Ints,
        copies: Ints,
        setting: dict[str, float],
        progress: Progress = ignore_progress,
    ) -> list[SVC]:
        machines, all_sides = [], self._sides()
        for sides in all_sides:
            rows = np.flatnonzero(sides[classes])
            machine = SVC(C=setting["c"], gamma=setting["gamma"])
            machines.append(machine.fit(features[rows], sides[classes[rows]], copies[rows]))
            progress(len(machines) / len(all_sides))
        return machines

    def _probabilities(self, features: Floats) -> Floats:
        scores = self._scores(_margins(self._machines, features))
        probabilities: Floats = softmax(self._sharpness * scores, axis=1)
        return probabilities

    def _write(self, graph: GraphBuilder, features: str) -> str:
        machines, gamma = self._machines, self.chosen_["gamma"]
        every = np.vstack([machine.support_vectors_ for machine in machines])
        vectors, which = np.unique(every, axis=0, return_inverse=True)
        owner = np.repeat(range(len(machines)), [len(each.support_) for each in machines])
        weights = np.zeros((len(vectors), len(machines)))
        np.add.at(weights, (which, owner), np.hstack([each.dual_coef_[0] for each in machines]))
        # -gamma |x - v|^2 = 2 gamma x.v - gamma |v|^2 - gamma |x|^2
        near = graph.affine(features, 2 * gamma * vectors.T, -gamma * np.square(vectors).sum(1))
        own = graph.add("Mul", graph.add("ReduceSumSquare", features, axes=[1]), gamma)
        kernel = graph.add("Exp", graph.add("Sub", near, own))
        margins = graph.affine(kernel, weights, np.hstack([each.intercept_ for each in machines]))
        scores = self._write_scores(graph, margins)
        return graph.add("Softmax", graph.add("Mul", scores, self._sharpness))


class OneVsAll(Svm):
    def _sides(self) -> Floats:
        return 2 * np.eye(len(self.classes_)) - 1


class OneVsOne(Svm):
    """Each pair of classes has a vote. The margins, at under half a vote, only break ties."""

    def _sides(self) -> Floats:
        return np.array([a - b for a, b in combinations(np.eye(len(self.classes_)), 2)])

    def _scores(self, margins: Floats) -> Floats:
        votes = np.sign(margins) + np.tanh(margins) / len(self.classes_)
        scores: Floats = votes @ (self._sides() / 2)
        return scores

    def _write_scores(self, graph: GraphBuilder, margins: str) -> str:
        tie_break = graph.add("Div", graph.add("Tanh", margins), len(self.classes_))
        votes = graph.add("Add", graph.add("Sign", margins), tie_break)
        return graph.add("MatMul", votes, self._sides() / 2)


def _margins(machines: Sequence[SVC], features: Floats) -> Floats:
    return np.column_stack([machine.decision_function(features) for machine in machines])


def _copies(classes: Ints, rng: Generator) -> Ints:
    """Oversampling, as weights: to an SVM they are the same as copies, and quicker."""
    return np.bincount(oversampled(classes, rng))


def _thinned(classes: Ints, rng: Generator) -> Ints:
    """About `_MOST_SEARCHED` rows at most, in which a rare class still reaches every fold."""
    share = _MOST_SEARCHED / len(classes)
    members = [rng.permutation(np.flatnonzero(classes == each)) for each in np.unique(classes)]
    return np.concatenate([rows[: max(round(share * len(rows)), _FOLDS)] for rows in members])
