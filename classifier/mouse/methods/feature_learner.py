"""What the methods that learn from the paper's 20 measurements share."""

from abc import abstractmethod

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import StandardScaler

from classifier.arrays import Floats, Ints
from classifier.learning.graph import Graph
from classifier.learning.graph_builder import GraphBuilder
from classifier.learning.onnx_export import checked
from classifier.learning.packed_rows import Rows
from classifier.mouse.methods.learner import Learner, Watcher


class Standardiser:
    """Fills blank measurements with the median of some calls, and scales by their deviation."""

    def __init__(self, features: Floats) -> None:
        self._imputer = SimpleImputer(strategy="median", keep_empty_features=True)
        self._scaler = StandardScaler().fit(self._imputer.fit_transform(features))

    def __call__(self, features: Floats) -> Floats:
        scaled: Floats = self._scaler.transform(self._imputer.transform(features))
        return scaled

    def write(self, graph: GraphBuilder) -> str:
        blank = graph.add("IsNaN", graph.input)
        filled = graph.add("Where", blank, self._imputer.statistics_, graph.double(graph.input))
        return graph.add("Div", graph.add("Sub", filled, self._scaler.mean_), self._scaler.scale_)


class FeatureLearner(Learner):
    """A subclass sees standardised measurements, with no blanks."""

    shown = "features"

    def _fit(self, inputs: Rows, classes: Ints, watcher: Watcher) -> None:
        features = np.asarray(inputs, np.float64)
        self._standardised = Standardiser(features)
        rng = np.random.default_rng(self.seed)
        self._learn(self._standardised(features), classes, rng, watcher)

    def predict_proba(self, inputs: Rows) -> Floats:
        return self._probabilities(self._standardised(np.asarray(inputs, np.float64)))

    def to_graph(self, sample: NDArray[np.float32]) -> Graph:
        graph = GraphBuilder(sample.shape[1])
        probabilities = self._write(graph, self._standardised.write(graph))
        return checked(graph.finish(probabilities), sample, [self.predict_proba(sample)])

    @abstractmethod
    def _learn(self, features: Floats, classes: Ints, rng: Generator, watcher: Watcher) -> None: ...

    @abstractmethod
    def _probabilities(self, features: Floats) -> Floats: ...

    @abstractmethod
    def _write(self, graph: GraphBuilder, features: str) -> str:
        """Add `_probabilities` to the graph."""
