"""The default method: the starter's compact CNN, fine-tuned on the lab's own labels."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.special import softmax

from classifier.arrays import Floats, Ints
from classifier.learning.calibration import fit_temperature
from classifier.learning.graph import Graph
from classifier.learning.onnx_export import keras_graph
from classifier.learning.packed_rows import Rows
from classifier.learning.quiet_keras import keras, outputs_of
from classifier.learning.splits import stratified_folds
from classifier.mouse.compact_cnn import build_trunk, for_export, with_head
from classifier.mouse.labelled_calls import NOT_A_CALL
from classifier.mouse.methods.learner import Count, Learner, Watcher
from classifier.mouse.shipped import STARTER_FILE, shipped_model

_BATCH = 32
_RATE = 1e-3
_EPOCHS = 15
_FEWEST_STEPS, _MOST_STEPS = 150, 8000
_HELD_BACK_ONE_IN, _MOST_HELD_BACK = 5, 1000
_HELD_BACK_UNTIL = 0.7
"""The share of the training after which the calls that set the calibration are learned too."""
_CALLS_TO_PLACE_A_LABEL = 50


@dataclass(kw_only=True, eq=False)
class FineTunedCnn(Learner):
    shown = "image"

    epochs: Count | None = None
    """By default 15, more for very few calls and fewer for very many."""

    def _fit(self, inputs: Rows, classes: Ints, watcher: Watcher) -> None:
        keras.utils.set_random_seed(self.seed)
        rng = np.random.default_rng(self.seed)
        steps = -(-len(classes) // _BATCH)
        epochs = self.epochs or min(max(_EPOCHS, _FEWEST_STEPS // steps), -(-_MOST_STEPS // steps))
        held = np.flatnonzero(stratified_folds(classes, _HELD_BACK_ONE_IN, rng) == 0)
        held = rng.permutation(held)[:_MOST_HELD_BACK]
        rows = np.setdiff1d(np.arange(len(classes)), held)
        self._network = self._from_starter(inputs[rows], classes[rows])
        _compile(self._network, steps * epochs)

        for epoch in range(epochs):
            drawn = rng.choice(rows, (steps, _BATCH), p=_balanced(classes[rows]))
            scores = []
            for step, batch in enumerate(drawn, start=1):
                images = _varied(np.asarray(inputs[batch], np.float32), rng)
                scores.append(self._network.train_on_batch(images, classes[batch]))
                watcher.progress((epoch + step / steps) / epochs)
            loss, accuracy = np.mean(scores, axis=0).tolist()
            point = {"epoch": epoch + 1, "loss": loss, "accuracy": accuracy}
            if len(rows) < len(classes):
                logits = outputs_of(self._network, inputs[held], batch=_BATCH)
                point["validation_accuracy"] = float((logits.argmax(1) == classes[held]).mean())
                if epoch + 1 >= _HELD_BACK_UNTIL * epochs:
                    # A few calls that are all right mustn't make the model surer than it is.
                    self._temperature = max(fit_temperature(logits, classes[held]), 1)
                    rows = np.arange(len(classes))
            watcher.on_epoch(point)
        self.chosen_ = {"epochs": epochs, "temperature": self._temperature}

    def _from_starter(self, inputs: Rows, classes: Ints) -> Any:
        """The starter with the lab's labels. A new one begins as the types that it is taken for."""
        starter = shipped_model(STARTER_FILE)
        known = (*starter.manifest.labels, NOT_A_CALL)
        trunk = build_trunk()
        original = with_head(trunk, len(known))
        original.set_weights([starter.arrays[name] for name in sorted(starter.arrays)])
        blend = np.zeros((len(known), len(self.classes_)), np.float32)
        for column, label in enumerate(self.classes_):
            if label in known:
                blend[known.index(label), column] = 1
            else:
                own = np.flatnonzero(classes == column)[:_CALLS_TO_PLACE_A_LABEL]
                logits = original(np.asarray(inputs[own], np.float32))
                blend[:, column] = softmax(logits, axis=1).mean(axis=0)
        network = with_head(trunk, len(self.classes_))
        network.layers[-1].set_weights([w @ blend for w in original.layers[-1].get_weights()])
        return network

    def predict_proba(self, inputs: Rows) -> Floats:
        logits = outputs_of(self._network, inputs, batch=_BATCH)
        probabilities: Floats = softmax(logits / self._temperature, axis=1)
        return probabilities

    def to_graph(self, sample: NDArray[np.float32]) -> Graph:
        return keras_graph(for_export(self._network, temperature=self._temperature), sample)


def _compile(network: Any, steps: int) -> None:
    warmup = steps // 20
    rate = keras.optimizers.schedules.CosineDecay(
        _RATE / 10, steps - warmup, alpha=0.02, warmup_target=_RATE, warmup_steps=max(warmup, 1)
    )
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    network.compile(keras.optimizers.Adam(rate), loss, metrics=["accuracy"])


def _balanced(classes: Ints) -> Floats:
    """Each call's chance to be drawn. A label 100 times rarer than another is seen a tenth as much:
    evening them out altogether would make the model see rare types everywhere.
    """
    weight: Floats = 1 / np.sqrt(np.bincount(classes)[classes])
    return weight / float(weight.sum())


def _varied(images: Floats, rng: Generator) -> Floats:
    """Each image moved by up to two steps in time and frequency."""
    shifts = rng.integers(-2, 3, (len(images), 2))
    return np.array([np.roll(*pair, axis=(0, 1)) for pair in zip(images, shifts, strict=True)])
