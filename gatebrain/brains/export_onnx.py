"""A brain as an ONNX model: float32 in and out, float64 inside, as `predict` computes."""

import json
from typing import Any

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.errors import GatebrainError
from gatebrain.nn import Array
from gatebrain.nn.activations import LEAK
from gatebrain.nn.network import Layer

OPSET, IR_VERSION = 17, 8
_OPERATORS = {"relu": "Relu", "abs": "Abs", "sigmoid": "Sigmoid", "tanh": "Tanh",
              "softmax": "Softmax", "linear": "Identity"}  # fmt: skip


class _Graph:
    def __init__(self) -> None:
        try:
            import onnx
        except ImportError:
            raise GatebrainError(
                "Exporting to ONNX needs the onnx package: pip install onnx"
            ) from None
        self.onnx = onnx
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def constant(self, array: Array) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(self.onnx.numpy_helper.from_array(np.ascontiguousarray(array), name))
        return name

    def add(self, operator: str, *inputs: str | Array, output: str = "", **attributes: Any) -> str:
        names = [item if isinstance(item, str) else self.constant(item) for item in inputs]
        output = output or f"{operator.lower()}{len(self.nodes)}"
        self.nodes.append(self.onnx.helper.make_node(operator, names, [output], **attributes))
        return output

    def layer(self, layer: Layer, values: str) -> str:
        z = self.add("MatMul", values, layer.weights.T)
        if layer.biases.size:
            z = self.add("Add", z, layer.biases.ravel())
        name = layer.activation.name
        if name in _OPERATORS:
            return self.add(_OPERATORS[name], z)
        if name == "maxout":
            first = np.arange(0, len(layer.weights), 2, dtype=np.int64)
            return self.add("Max", *(self.add("Gather", z, first + n, axis=1) for n in (0, 1)))
        # Runtimes lack PRelu in float64, so spell it out: max(z, 0) + slope · min(z, 0).
        slopes = layer.slopes.ravel() if name == "prelu" else np.array([LEAK])
        below = self.add("Mul", self.add("Min", z, np.zeros(1)), slopes)
        return self.add("Add", self.add("Relu", z), below)


def to_onnx(brain: Brain) -> bytes:
    graph = _Graph()
    helper, types = graph.onnx.helper, graph.onnx.TensorProto
    values = graph.add("Cast", "inputs", to=types.DOUBLE)
    values = graph.add("Mul", values, brain.encoding.scale.ravel())
    values = graph.add("Add", values, brain.encoding.shift.ravel())
    for layer in brain.network.layers:
        values = graph.layer(layer, values)
    graph.add("Cast", values, output="outputs", to=types.FLOAT)
    inputs, outputs = (
        [helper.make_tensor_value_info(name, types.FLOAT, ["rows", width])]
        for name, width in (("inputs", brain.shape[0]), ("outputs", brain.shape[-1]))
    )
    model = helper.make_model(
        helper.make_graph(graph.nodes, "brain", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
        producer_name="gatebrain",
    )
    names = {"input_names": brain.table.input_names, "output_names": brain.table.output_names}
    helper.set_model_props(model, {key: json.dumps(value) for key, value in names.items()})
    return bytes(model.SerializeToString())
