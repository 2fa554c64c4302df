"""The paper's stack: a meta-learner on the opinions of its five perceptrons."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from classifier.arrays import Floats, Ints
from classifier.learning.graph_builder import GraphBuilder
from classifier.learning.splits import stratified_folds
from classifier.mouse.methods.feature_learner import FeatureLearner, Standardiser
from classifier.mouse.methods.learner import Count, Watcher
from classifier.mouse.methods.mlp import PAPER_NETWORKS, Layers, Perceptron

_FOLDS = 3
_BASES_DONE = 0.75


@dataclass(kw_only=True, eq=False)
class Stacking(FeatureLearner):
    bases: ClassVar[tuple[Layers, ...]] = PAPER_NETWORKS
    meta: ClassVar[Layers] = (1024, 128, 32)
    meta_sees_features: ClassVar[bool] = False

    epochs: Count = 500

    def _learn(self, features: Floats, classes: Ints, rng: Generator, watcher: Watcher) -> None:
        marks = np.linspace(0, _BASES_DONE, len(self.bases) * (_FOLDS + 1) + 1).tolist()
        parts = (watcher.part(*span) for span in pairwise(marks))
        train = partial(Perceptron, epochs=self.epochs, rng=rng)

        def trained_bases(inputs: Floats, truth: Ints) -> list[Perceptron]:
            return [train(layers, inputs, truth, watcher=next(parts)) for layers in self.bases]

        # The meta-learner must see how the bases do on calls that they didn't train on.
        fold = stratified_folds(classes, _FOLDS, rng)
        opinions = np.empty((len(classes), len(self.bases) * len(self.classes_)))
        for number in range(_FOLDS):
            held = fold == number
            scaled = Standardiser(features[~held])(features)
            bases = trained_bases(scaled[~held], classes[~held])
            opinions[held] = np.hstack([base(scaled[held]) for base in bases])
        self._bases = trained_bases(features, classes)
        last = Watcher(watcher.part(_BASES_DONE, 1).progress, watcher.on_epoch)
        self._meta = train(self.meta, self._shown([opinions], features), classes, watcher=last)

    def _probabilities(self, features: Floats) -> Floats:
        return self._meta(self._shown([base(features) for base in self._bases], features))

    def _shown(self, opinions: list[Floats], features: Floats) -> Floats:
        return np.hstack(opinions + [features] * self.meta_sees_features)

    def _write(self, graph: GraphBuilder, features: str) -> str:
        opinions = [base.write(graph, features) for base in self._bases]
        shown = graph.add("Concat", *opinions, *[features] * self.meta_sees_features, axis=1)
        return self._meta.write(graph, shown)
