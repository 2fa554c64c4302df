"""The default method: the starter's compact CNN, fine-tuned on the lab's own labels."""

from dataclasses import dataclass
from math import nan
from typing import Any

import numpy as np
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
from classifier.mouse.methods.cnn_batches import BATCH, Batches
from classifier.mouse.methods.learner import Count, Learner, Watcher
from classifier.mouse.shipped import STARTER_FILE, shipped_model

_RATE = 1e-3
_EPOCHS = 15
_FEWEST_STEPS, _MOST_STEPS = 150, 6000
_HELD_BACK_ONE_IN, _MOST_HELD_BACK = 5, 1000
_HELD_BACK_UNTIL = 0.7
"""The share of the training after which the calls that set the calibration are learned too."""
_CALLS_TO_PLACE_A_LABEL = 50
_USUAL_TEMPERATURE, _USUAL_WORTH_CALLS = 1.4, 30


@dataclass(kw_only=True, eq=False)
class FineTunedCnn(Learner):
    shown = "image"
    learns_rejections = True

    epochs: Count | None = None
    """By default 15, more for very few calls and fewer for very many."""

    def _fit(self, inputs: Rows, classes: Ints, watcher: Watcher) -> None:
        keras.utils.set_random_seed(self.seed)
        rng = np.random.default_rng(self.seed)
        steps = -(-len(classes) // BATCH)
        epochs = self.epochs or min(max(_EPOCHS, _FEWEST_STEPS // steps), -(-_MOST_STEPS // steps))
        held = np.flatnonzero(stratified_folds(classes, _HELD_BACK_ONE_IN, rng) == 0)
        held = rng.permutation(held)[:_MOST_HELD_BACK]
        rows = np.setdiff1d(np.arange(len(classes)), held)
        self._network = self._from_starter(inputs[rows], classes[rows])
        _compile(self._network, steps * epochs)
        batches = Batches(inputs, classes, rejects=NOT_A_CALL in self.classes_, rng=rng)

        for epoch in range(epochs):
            losses = []
            for step, drawn in enumerate(batches.draw(rows, steps), start=1):
                losses.append(self._network.train_on_batch(*batches.batch(drawn)))
                watcher.progress((epoch + step / steps) / epochs)
            point = {"epoch": epoch + 1, "loss": float(np.mean(losses)), "validation_accuracy": nan}
            if len(rows) < len(classes):
                logits = outputs_of(self._network, inputs[held], batch=BATCH)
                point["validation_accuracy"] = float((logits.argmax(1) == classes[held]).mean())
                if epoch + 1 >= _HELD_BACK_UNTIL * epochs:
                    self._temperature = _temperature(logits, classes[held])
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
        logits = outputs_of(self._network, inputs, batch=BATCH)
        probabilities: Floats = softmax(logits / self._temperature, axis=1)
        return probabilities

    def to_graph(self, sample: NDArray[np.float32]) -> Graph:
        return keras_graph(for_export(self._network, temperature=self._temperature), sample)


def _compile(network: Any, steps: int) -> None:
    warmup = steps // 20
    rate = keras.optimizers.schedules.CosineDecay(
        _RATE / 10, steps - warmup, alpha=0.02, warmup_target=_RATE, warmup_steps=max(warmup, 1)
    )
    network.compile(keras.optimizers.Adam(rate), _loss)


def _loss(right: Any, logits: Any) -> Any:
    """Cross-entropy, where more than one class may be right."""
    ops = keras.ops
    return ops.logsumexp(logits, 1) - ops.logsumexp(ops.where(right > 0, logits, -1e9), 1)


def _temperature(logits: Floats, classes: Ints) -> float:
    """A handful of held-back calls says little, so it leans on what fine-tuning usually needs."""
    trust = len(classes) / (len(classes) + _USUAL_WORTH_CALLS)
    return float(fit_temperature(logits, classes) ** trust * _USUAL_TEMPERATURE ** (1 - trust))
