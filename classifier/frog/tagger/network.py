"""A small network that scores each cell for each species. A clip scores as its best cells do.

It learns from clip tags alone (multiple-instance learning). It is so small that NumPy trains it
in less time than TensorFlow takes to import.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from classifier.arrays import Flags, Floats, Ints
from classifier.frog.clips import CLIP_S
from classifier.frog.tagger.cells import BANDS, Cells
from classifier.progress import Progress

_UNITS = 64
_PLACES = 12  # A band's place is told only roughly, so that a call may be a little higher or lower.
_FURTHEST = 5  # In standard deviations: a stranger feature counts for no more than this.
_FEWEST_UPDATES, _MOST_UPDATES = 300, 3000
_BATCH = 16
_STEPS_SHOWN = 8  # Of each clip's steps in time, in each batch.
_RATE = 6e-3
_DECAY = 0.05
_DROPOUT = 0.3
_FEATURE_NOISE = 0.5
_PITCH_JITTER = 0.7  # In bands.


@dataclass(frozen=True, eq=False)
class Network:
    centre: Floats
    spread: Floats
    to_units: Floats
    place_to_units: Floats
    to_species: Floats
    place_to_species: Floats
    bias: Floats

    def run(self, cells: Cells) -> tuple[Floats, Floats, Floats]:
        """The clip's logits, each step's as (steps, species), and each unit's top response."""
        units, logits = self.forward(self.standardised(cells.features)[None], _PLACE_CODE)
        by_step = _soft_maximum(logits[0], axis=1)[0] + self.bias
        clip = _soft_maximum(by_step, axis=0)[0] + _length_term(cells)
        return clip, by_step, units.max(axis=(0, 1, 2))

    def standardised(self, features: Ints) -> Floats:
        scaled = features.astype(np.float32)
        scaled -= self.centre
        scaled /= self.spread
        return np.clip(scaled, -_FURTHEST, _FURTHEST, out=scaled)

    def forward(self, inputs: Floats, places: Floats) -> tuple[Floats, Floats]:
        """Each cell's units and logits, from inputs of (clips, steps, bands, features)."""
        units = (_flat(inputs) @ self.to_units).reshape(*inputs.shape[:3], -1)
        units += places @ self.place_to_units
        np.maximum(units, 0, out=units)
        logits = (_flat(units) @ self.to_species).reshape(*inputs.shape[:3], -1)
        logits += places @ self.place_to_species
        return units, logits


def fit_network(
    clips: Sequence[Cells], truth: Flags, rng: Generator, progress: Progress
) -> Network:
    """Adam, with a learning rate that warms up, holds, and falls away."""
    network = _untrained(clips, truth, rng)
    weights = {name: getattr(network, name) for name in _PACE}
    means = {name: np.zeros_like(array) for name, array in weights.items()}
    squares = {name: np.zeros_like(array) for name, array in weights.items()}
    batch_shape = (_BATCH, _STEPS_SHOWN, BANDS, len(network.centre))
    noise = _FEATURE_NOISE * rng.standard_normal((2 * _BATCH, *batch_shape[1:]), np.float32)
    updates = min(_FEWEST_UPDATES + len(clips) * 3 // 4, _MOST_UPDATES)
    for update in range(1, updates + 1):
        progress(update / updates)
        rows = rng.integers(len(clips), size=_BATCH)
        inputs = network.standardised(np.stack([_some_steps(clips[row], rng) for row in rows]))
        inputs *= (rng.random((_BATCH, 1, 1, batch_shape[3])) > _DROPOUT) / np.float32(1 - _DROPOUT)
        inputs += noise.ravel()[rng.integers(inputs.size) :][: inputs.size].reshape(batch_shape)
        places = _places(rng.normal(0, _PITCH_JITTER, _BATCH))
        lengths = np.array([[_length_term(clips[row])] for row in rows], np.float32)
        rate = _RATE * min(update / 30, 1, 2 * (1 - update / updates) + 0.02)
        for name, gradient in _gradients(network, inputs, places, lengths, truth[rows]).items():
            means[name] += 0.1 * (gradient - means[name])
            squares[name] += 0.01 * (gradient * gradient - squares[name])
            move = means[name] / (np.sqrt(squares[name] / (1 - 0.99**update)) + 1e-8)
            pace, decay = _PACE[name]
            weights[name] -= rate * (pace * move + decay * weights[name])
    return network


_PACE = {
    "to_units": (1, _DECAY),
    "to_species": (1, _DECAY),
    "place_to_units": (5, 0),
    "place_to_species": (5, 0),
    "bias": (5, 0),
}
"""How fast each array learns, and how fast it forgets."""


def _untrained(clips: Sequence[Cells], truth: Flags, rng: Generator) -> Network:
    sample = [_some_steps(clips[row], rng) for row in rng.permutation(len(clips))[:200]]
    features = _flat(np.array(sample, np.float32))
    width, species = features.shape[1], truth.shape[1]
    arrays = (
        features.mean(axis=0, dtype=float),
        features.std(axis=0, dtype=float) + 1,
        rng.normal(0, width**-0.5, (width, _UNITS)),
        rng.normal(0, 0.3, (_PLACES, _UNITS)),
        rng.normal(0, 0.3 * _UNITS**-0.5, (_UNITS, species)),
        np.zeros((_PLACES, species)),
        np.log(truth.mean(axis=0) + 1e-3) - 1,
    )
    return Network(*(array.astype(np.float32) for array in arrays))


def _gradients(
    network: Network, inputs: Floats, places: Floats, lengths: Floats, truth: Flags
) -> dict[str, Floats]:
    """Of the batch's mean cross-entropy."""
    units, logits = network.forward(inputs, places)
    pooled, shares = _soft_maximum(logits.reshape(len(inputs), -1, truth.shape[1]), axis=1)
    errors = (expit(pooled + network.bias + lengths) - truth) / len(inputs)
    at_logits = (shares * errors[:, None]).reshape(logits.shape)
    at_units = (_flat(at_logits) @ network.to_species.T).reshape(units.shape)
    at_units *= units > 0
    return {
        "to_units": _flat(inputs).T @ _flat(at_units),
        "to_species": _flat(units).T @ _flat(at_logits),
        "place_to_units": _flat(places).T @ _flat(at_units.sum(axis=1)),
        "place_to_species": _flat(places).T @ _flat(at_logits.sum(axis=1)),
        "bias": errors.sum(axis=0),
    }


def _soft_maximum(values: Floats, *, axis: int) -> tuple[Floats, Floats]:
    """The logarithm of the mean exponential, and each value's share in it."""
    top = values.max(axis=axis, keepdims=True)
    # Shares below this floor would be subnormal numbers, on which processors are very slow.
    shares = np.exp(np.maximum(values - top, -30))
    total = shares.sum(axis=axis, keepdims=True)
    return (top + np.log(total / values.shape[axis])).squeeze(axis), shares / total


def _length_term(cells: Cells) -> float:
    """Turns the mean over time into a sum, so a call counts the same in a clip of any length."""
    return float(np.log(max(cells.duration_s, 1e-3) / CLIP_S))


def _some_steps(cells: Cells, rng: Generator) -> Ints:
    """Evenly spread. As cells overlap, they cover nearly all of a clip."""
    along = (np.arange(_STEPS_SHOWN) + rng.random()) / _STEPS_SHOWN
    return cells.features.take((along * len(cells.features)).astype(int), axis=0)


def _places(shifts: Floats) -> Floats:
    """Each band's nearness to each place, as (shifts, 1, bands, places)."""
    bands = np.arange(BANDS)[:, None] + shifts[:, None, None, None]
    distance = (bands - np.linspace(0, BANDS - 1, _PLACES)) * _PLACES / BANDS
    nearness: Floats = np.exp(-np.minimum(np.square(distance) / 2, 20)).astype(np.float32)
    return nearness


def _flat(array: Floats) -> Floats:
    return array.reshape(-1, array.shape[-1])


_PLACE_CODE = _places(np.zeros(1))
