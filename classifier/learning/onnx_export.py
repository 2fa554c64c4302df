"""Turning a fitted model into an ONNX graph that is known to agree with it."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from classifier.arrays import Floats
from classifier.errors import ModelError
from classifier.learning.graph import Graph

_TOLERANCE = 2e-3


def checked(graph: Graph, sample: Floats, expected: Sequence[Floats]) -> Graph:
    """The graph, if it gives the fitted model's outputs for `sample`."""
    for exported, fitted in zip(graph.run(sample), expected, strict=True):
        if not np.allclose(exported, fitted, rtol=_TOLERANCE, atol=_TOLERANCE):
            raise ModelError("The exported model disagrees with the trained one, and wasn't kept.")
    return graph


def keras_graph(network: Any, sample: Floats) -> Graph:
    """Export a Keras network of one input."""
    outputs = network(sample, training=False)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "network.onnx"
        network.export(path, format="onnx", verbose=False)
        graph = Graph(path.read_bytes())
    listed = outputs if isinstance(outputs, list | tuple) else [outputs]
    return checked(graph, sample, [np.asarray(output) for output in listed])
