"""Writing a fitted model's arithmetic as an ONNX graph."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from classifier.learning.graph import Graph

Value = str | float | NDArray[Any]
"""The name of a node's result, or a constant."""

_OPSETS = {"": 17, "ai.onnx.ml": 3}
_IR_VERSION = 8


class GraphBuilder:
    """From one float32 matrix to another, in double precision between them.

    An SVM needs that: its coefficients reach 100,000 and all but cancel out.
    """

    input = "input"

    def __init__(self, columns: int) -> None:
        self._columns = columns
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: Value, **attributes: Any) -> str:
        """Add a node, and name its result."""
        result = f"node{len(self._nodes)}"
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self._nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def double(self, value: str) -> str:
        return self.add("Cast", value, to=TensorProto.DOUBLE)

    def single(self, value: str) -> str:
        return self.add("Cast", value, to=TensorProto.FLOAT)

    def affine(self, value: str, weights: Value, bias: Value) -> str:
        return self.add("Add", self.add("MatMul", value, weights), bias)

    def finish(self, output: str) -> Graph:
        ends = [
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["rows", columns])]
            for name, columns in ((self.input, self._columns), (self.single(output), "columns"))
        ]
        model = helper.make_model(
            helper.make_graph(self._nodes, "classifier", ends[0], ends[1], self._constants),
            opset_imports=[helper.make_opsetid(*opset) for opset in _OPSETS.items()],
            ir_version=_IR_VERSION,
        )
        return Graph(model.SerializeToString())

    def _constant(self, value: Value) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value, np.float64), name))
        return name
