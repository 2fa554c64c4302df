"""What the multiple-instance, multiple-label (MIML) learners share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from classifier.arrays import Flags, Floats, Ints
from classifier.errors import ModelError, TrainingError
from classifier.frog.paper.bags import Bags

ABSENT = -1.0
"""The score that learners aim at for an absent label; for a present one it is the opposite."""

_BATCH_BAGS = 1000
_FAR = 100  # In spans. A feature that hardly varied in training would otherwise overflow.
_ROUNDING = 1e-4  # Inputs that vary by less than this in some direction are the same in it.


@dataclass(kw_only=True, eq=False)
class MimlLearner(ABC):
    """A scikit-learn-style estimator, whose samples are bags of (instances, features).

    A learner keeps some of its training bags, and scores a new bag by its distances to those. An
    empty bag has no label: it is left out of training, and scores ABSENT.
    """

    maximal_distance: ClassVar[bool] = False
    learned: ClassVar[tuple[str, ...]]
    """The names of the arrays that `_learn` sets."""

    def fit(self, bags: Sequence[Floats], truth: Flags) -> Self:
        """Learn from `truth`, which is (bags, labels)."""
        if len(bags) != len(truth):
            raise ValueError(f"There are {len(bags)} bags, but labels for {len(truth)}.")
        filled = _filled(bags)
        if not len(filled):
            raise TrainingError(
                "No acoustic events were found in the tagged clips. Check the species' dominant "
                "frequencies, or tag clips with clearer calls."
            )
        truth = np.asarray(truth, bool)[filled]
        instances = np.concatenate([bags[index] for index in filled])
        low, high = instances.min(axis=0), instances.max(axis=0)
        self.centre_ = instances.mean(axis=0)
        self.span_ = np.where(high > low, high - low, np.inf)
        self.seen_: Flags = truth.sum(axis=0) > 0
        scaled = self._scaled(bags, filled)
        distances = scaled.distances(scaled, maximal=self.maximal_distance)
        self.kept_ = scaled.take(self._learn(distances, truth))
        return self

    def decision_function(self, bags: Sequence[Floats]) -> Floats:
        """Scores as (bags, labels), above zero for a label that is present."""
        scores = np.full((len(bags), len(self.seen_)), ABSENT)
        filled = _filled(bags)
        for at in range(0, len(filled), _BATCH_BAGS):
            batch = filled[at : at + _BATCH_BAGS]
            scaled = self._scaled(bags, batch)
            scores[batch] = self._score(scaled.distances(self.kept_, maximal=self.maximal_distance))
        return scores

    def predict(self, bags: Sequence[Floats]) -> Flags:
        return self.decide(bags, self.decision_function(bags))

    def decide(self, bags: Sequence[Floats], scores: Floats) -> Flags:
        """The labels that are present, from these bags' `decision_function`."""
        return scores > 0

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """The parameters and all that was learned, for a model file."""
        values = self.get_params() | {name: getattr(self, f"{name}_") for name in self._stored()}
        values |= {"instances": self.kept_.instances, "sizes": self.kept_.sizes}
        return {name: np.asarray(value) for name, value in values.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        try:
            learner = cls(**{field.name: arrays[field.name].item() for field in fields(cls)})
            for name in cls._stored():
                setattr(learner, f"{name}_", arrays[name])
            learner.kept_ = Bags(arrays["instances"], arrays["sizes"])
        except KeyError as error:
            raise ModelError(f"The model is incomplete: it has no {error.args[0]}.npy.") from error
        return learner

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return asdict(self)

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - self.get_params().keys():
            raise ValueError(f"{type(self).__name__} has no parameter {min(unknown)}.")
        vars(self).update(params)
        return self

    def __sklearn_tags__(self) -> Any:
        """Lets scikit-learn's searches and cross-validation take a learner."""
        from sklearn.utils import Tags, TargetTags

        return Tags(estimator_type=None, target_tags=TargetTags(required=True, multi_output=True))

    @abstractmethod
    def _learn(self, distances: Floats, truth: Flags) -> Ints:
        """Learn from the distances among the training bags, and say which bags to keep."""

    @abstractmethod
    def _score(self, distances: Floats) -> Floats:
        """Scores from the distances to the kept bags."""

    @classmethod
    def _stored(cls) -> tuple[str, ...]:
        return ("centre", "span", "seen", *cls.learned)

    def _scaled(self, bags: Sequence[Floats], chosen: Ints) -> Bags:
        """Each feature spans 1 in training. Centring moves no distance, but keeps its precision."""
        scaled = ((bags[index] - self.centre_) / self.span_ for index in chosen)
        return Bags.pack([bag.clip(-_FAR, _FAR) for bag in scaled])


def least_squares(inputs: Floats, truth: Flags, ridge: float = 0) -> tuple[Floats, Floats]:
    """The weights and bias that best map inputs to 1 for a present label, and ABSENT otherwise."""
    inputs, targets = inputs.astype(float), np.where(truth, -ABSENT, ABSENT)
    centre, prior = inputs.mean(axis=0), targets.mean(axis=0)
    left, singular, right = np.linalg.svd(inputs - centre, full_matrices=False)
    singular[singular < _ROUNDING] = 0
    gain = singular / np.maximum(np.square(singular) + ridge, _ROUNDING**2)
    weights = right.T * gain @ (left.T @ (targets - prior))
    return weights, prior - centre @ weights


def _filled(bags: Sequence[Floats]) -> Ints:
    return np.flatnonzero([len(bag) for bag in bags])
