"""The contract that every method keeps."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from classifier.arrays import Floats, Ints
from classifier.learning.graph import Graph
from classifier.learning.packed_rows import Rows
from classifier.mouse.labelled_calls import Labels, in_order
from classifier.progress import Progress, ignore_progress, part_of

Count = Annotated[int, Meta(ge=1, le=100_000)]
Positive = Annotated[float, Meta(gt=0, le=1e9)]


@dataclass(frozen=True)
class Watcher:
    """Who is told how a fit is going."""

    progress: Progress = ignore_progress
    on_epoch: Callable[[dict[str, float]], None] = lambda point: None

    def part(self, start: float, end: float) -> "Watcher":
        """For a step of the work, whose own learning curve is of no interest."""
        return Watcher(part_of(self.progress, start, end))


UNWATCHED = Watcher()


@dataclass(kw_only=True, eq=False)
class Learner(ABC):
    """An estimator in scikit-learn's style. Its fields are the options that users may set."""

    shown: ClassVar[str]
    """The one of `INPUTS` that it learns from."""
    learns_rejections: ClassVar[bool] = False
    """Whether it is also given the boxes labelled NOT_A_CALL."""

    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0

    def fit(self, inputs: Rows, labels: Labels, watcher: Watcher = UNWATCHED) -> Self:
        """Learn from two examples or more of each label."""
        self.classes_ = in_order(labels)
        self.chosen_: dict[str, Any] = {}
        """What the fit settled on, for the model's manifest."""
        column = {label: at for at, label in enumerate(self.classes_)}
        self._fit(inputs, np.array([column[label] for label in labels]), watcher)
        return self

    @abstractmethod
    def _fit(self, inputs: Rows, classes: Ints, watcher: Watcher) -> None:
        """`classes` index `classes_`."""

    @abstractmethod
    def predict_proba(self, inputs: Rows) -> Floats:
        """A column for each of `classes_`."""

    @abstractmethod
    def to_graph(self, sample: NDArray[np.float32]) -> Graph:
        """`predict_proba` as a graph, which was checked against it on `sample`."""
