"""The paper's multilayer perceptron."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from sklearn.neural_network import MLPClassifier

from classifier.arrays import Floats, Ints
from classifier.learning.graph_builder import GraphBuilder
from classifier.learning.splits import oversampled
from classifier.mouse.methods.feature_learner import FeatureLearner
from classifier.mouse.methods.learner import Count, Watcher

Layers = tuple[int, ...]

PAPER_NETWORKS: tuple[Layers, ...] = (
    (32, 64),
    (32, 64, 128),
    (32, 64, 128, 256),
    (32, 64, 128, 128, 64, 32),
    (16, 32, 128, 128, 32),
)
"""The hidden layers of the five that the paper tried. The second did best."""

_RATE = 1e-4
_BATCH = 128
_FEWEST_STEPS = 16  # In an epoch. At this rate, fewer would leave a small set unlearned.


class Perceptron:
    """A tanh network, trained on these examples after oversampling."""

    def __init__(
        self,
        layers: Layers,
        inputs: Floats,
        classes: Ints,
        *,
        epochs: int,
        rng: Generator,
        watcher: Watcher,
    ) -> None:
        rows = oversampled(classes, rng)
        inputs, classes = inputs[rows].astype(np.float32), classes[rows]
        self._network = MLPClassifier(
            layers,
            activation="tanh",
            alpha=0,
            batch_size=min(-(-len(rows) // _FEWEST_STEPS), _BATCH),
            learning_rate_init=_RATE,
            random_state=np.random.RandomState(rng.integers(2**32)),
        )
        for epoch in range(1, epochs + 1):
            self._network.partial_fit(inputs, classes, classes=np.unique(classes))
            watcher.on_epoch({"epoch": epoch, "loss": float(self._network.loss_)})
            watcher.progress(epoch / epochs)

    def __call__(self, inputs: Floats) -> Floats:
        probabilities: Floats = self._network.predict_proba(inputs)
        return probabilities

    def write(self, graph: GraphBuilder, value: str) -> str:
        *hidden, (weights, bias) = zip(self._network.coefs_, self._network.intercepts_, strict=True)
        for layer in hidden:
            value = graph.add("Tanh", graph.affine(value, *layer))
        if len(bias) == 1:  # Of two classes, scikit-learn keeps only the second's log odds.
            weights, bias = weights * (0, 1), bias * (0, 1)
        return graph.add("Softmax", graph.affine(value, weights, bias))


@dataclass(kw_only=True, eq=False)
class Mlp(FeatureLearner):
    epochs: Count = 500

    def _learn(self, features: Floats, classes: Ints, rng: Generator, watcher: Watcher) -> None:
        self._network = Perceptron(
            PAPER_NETWORKS[1], features, classes, epochs=self.epochs, rng=rng, watcher=watcher
        )

    def _probabilities(self, features: Floats) -> Floats:
        return self._network(features)

    def _write(self, graph: GraphBuilder, features: str) -> str:
        return self._network.write(graph, features)
