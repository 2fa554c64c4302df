"""The paper's random forest."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier

from classifier.arrays import Floats, Ints
from classifier.learning.graph_builder import GraphBuilder
from classifier.learning.splits import oversampled
from classifier.mouse.methods.feature_learner import FeatureLearner
from classifier.mouse.methods.learner import Count, Watcher

_TREES_AT_ONCE = 10
_MOST_LEAVES = 2048  # Keeps the model of a very large training set small enough to load.


@dataclass(kw_only=True, eq=False)
class Forest(FeatureLearner):
    trees: Count = 500

    def _learn(self, features: Floats, classes: Ints, rng: Generator, watcher: Watcher) -> None:
        rows = oversampled(classes, rng)
        self._forest = RandomForestClassifier(
            max_leaf_nodes=_MOST_LEAVES, warm_start=True, random_state=self.seed
        )
        for grown in range(0, self.trees, _TREES_AT_ONCE):
            trees = min(grown + _TREES_AT_ONCE, self.trees)
            self._forest.set_params(n_estimators=trees).fit(features[rows], classes[rows])
            watcher.progress(trees / self.trees)

    def _probabilities(self, features: Floats) -> Floats:
        probabilities: Floats = self._forest.predict_proba(features)
        return probabilities

    def _write(self, graph: GraphBuilder, features: str) -> str:
        trees = [_attributes(at, each.tree_) for at, each in enumerate(self._forest.estimators_)]
        return graph.add(
            "TreeEnsembleRegressor",
            graph.single(features),
            domain="ai.onnx.ml",
            n_targets=len(self.classes_),
            aggregate_function="AVERAGE",
            **{name: np.concatenate([tree[name] for tree in trees]).tolist() for name in trees[0]},
        )


def _attributes(number: int, tree: Any) -> dict[str, NDArray[Any]]:
    """One tree, as ONNX lists it."""
    leaf = tree.children_left < 0
    shares = tree.value[:, 0] * leaf[:, None]
    voting, voted = np.nonzero(shares)
    # ONNX keeps thresholds as float32. Rounded down, they divide float32 values just as before.
    nearest = tree.threshold.astype(np.float32)
    return {
        "nodes_treeids": np.full(len(leaf), number),
        "nodes_nodeids": np.arange(len(leaf)),
        "nodes_modes": np.where(leaf, b"LEAF", b"BRANCH_LEQ"),
        "nodes_featureids": np.maximum(tree.feature, 0),
        "nodes_values": np.where(nearest > tree.threshold, np.nextafter(nearest, -np.inf), nearest),
        "nodes_truenodeids": np.maximum(tree.children_left, 0),
        "nodes_falsenodeids": np.maximum(tree.children_right, 0),
        "target_treeids": np.full(len(voting), number),
        "target_nodeids": voting,
        "target_ids": voted,
        "target_weights": shares[voting, voted],
    }
