"""A brain as an ONNX model. It computes in float32, which every program that reads ONNX has."""

import json
from typing import Any, NamedTuple

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.features import SINE_FREQUENCY, Feature
from gatebrain.brains.layers import slopes_of
from gatebrain.errors import GatebrainError, shortened
from gatebrain.nn import Layer
from gatebrain.tables.table import Array

OPSET, IR_VERSION = 17, 8
SAMPLE_ROWS = 4096
MOST_ROUNDING = 2e-5  # what float32 may do to an input, once it is scaled


class Model(NamedTuple):
    """An exported model."""

    data: bytes
    note: str  # what it takes, and how closely it agrees with the brain


class _Graph:
    """The operators and constants of a model, as they are added."""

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

    def feature(self, feature: Feature, fed: str) -> str:
        inputs = [self.add("Gather", fed, np.array([n], np.int64), axis=1) for n in feature.columns]
        if feature.form == "sine":
            frequency = np.array([SINE_FREQUENCY], np.float32)
            return self.add("Sin", self.add("Mul", inputs[0], frequency))
        return self.add("Mul", inputs[0], inputs[-1])

    def layer(self, layer: Layer, values: str) -> str:
        """The activation's operator takes each of a unit's sums, then anything that it learns."""
        activation, each = layer.activation, layer.activation.sums_per_unit
        if not (activation.is_built_in and (operator := activation.stated("onnx"))):
            raise GatebrainError(
                f"The activation {activation} cannot be exported: gatebrain can run it, but does "
                "not know its ONNX operator."
            )
        inputs: list[str | Array] = [
            self.sums(layer, values, slice(n, None, each)) for n in range(each)
        ]
        if activation.learns:
            inputs.append(slopes_of(layer).ravel())
        return self.add(operator, *inputs, **activation.stated("onnx_attributes") or {})

    def sums(self, layer: Layer, values: str, which: slice) -> str:
        weights = layer.weights[which]
        biases = layer.biases[which, 0] if layer.biases.size else np.zeros(len(weights), np.float32)
        return self.add("Gemm", values, weights, biases, transB=1)


def to_onnx(brain: Brain) -> Model:
    graph = _Graph()
    helper, types = graph.onnx.helper, graph.onnx.TensorProto
    rounded_columns = _columns_past_float32(brain)
    precision = np.float64 if rounded_columns else np.float32
    scale, shift = (array.ravel().astype(precision) for array in brain.encoding[:2])
    values = graph.add("Add", graph.add("Mul", "inputs", scale), shift)
    if rounded_columns:
        values = graph.add("Cast", values, to=types.FLOAT)
    if features := [graph.feature(feature, values) for feature in brain.encoding.features]:
        values = graph.add("Concat", values, *features, axis=1)
    for layer in brain.network.copy(np.float32).layers:
        values = graph.layer(layer, values)
    if brain.table.quantities:
        scale, shift = (array.ravel().astype(np.float32) for array in brain.encoding[2:4])
        values = graph.add("Add", graph.add("Mul", values, scale), shift)
    graph.add("Identity", values, output="outputs")

    input_type = types.DOUBLE if rounded_columns else types.FLOAT
    inputs = helper.make_tensor_value_info("inputs", input_type, ["rows", brain.input_count])
    outputs = helper.make_tensor_value_info("outputs", types.FLOAT, ["rows", brain.shape[-1]])
    model = helper.make_model(
        helper.make_graph(graph.nodes, "brain", [inputs], [outputs], graph.constants),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
        producer_name="gatebrain",
    )
    names = {
        key: getattr(brain.table, key) for key in ("input_names", "output_names", "categories")
    }
    helper.set_model_props(model, {key: json.dumps(value) for key, value in names.items()})

    note = "It takes float32 inputs."
    if rounded_columns:
        note = (
            f"It takes float64 inputs, because float32 cannot hold {rounded_columns[0]} closely "
            "enough. onnxruntime can run it; OpenCV cannot."
        )
    if brain.table.categories:
        spread = shortened(", ".join(brain.table.input_names), 80)
        note += f" Give each category as a 0 or 1 for each word: {spread}."
    note += (
        f" On its table's rows it agrees with the brain to {_agreement(model, brain, precision):g}."
    )
    model.doc_string = note
    return Model(bytes(model.SerializeToString()), note)


def _sample(brain: Brain) -> Array:
    inputs = brain.table.inputs
    return inputs[:: 1 + len(inputs) // SAMPLE_ROWS]


def _columns_past_float32(brain: Brain) -> list[str]:
    """The inputs, such as timestamps, whose differences are tiny beside their size."""
    rows = _sample(brain)
    scale, shift = (array.astype(np.float32) for array in brain.encoding[:2])
    with np.errstate(all="ignore"):
        rounded = rows.T.astype(np.float32) * scale + shift
    exact = brain.encoding(rows)[: brain.input_count]
    errors = (np.abs(rounded - exact) / np.maximum(np.abs(exact), 1)).max(axis=1)
    names = brain.table.input_names
    return [name for name, error in zip(names, errors) if not error <= MOST_ROUNDING]


def _agreement(model: Any, brain: Brain, precision: type) -> float:
    """Run the model, and round its worst difference from the brain up to a power of ten."""
    from onnx.reference import ReferenceEvaluator

    rows = _sample(brain)
    with np.errstate(all="ignore"):
        outputs: Any = ReferenceEvaluator(model).run(None, {"inputs": rows.astype(precision)})
    worst = np.abs(outputs[0] - brain.predict(rows)).max()
    # Each program rounds in its own way, so allow it three times as much.
    return float(10 ** np.ceil(np.log10(max(3 * worst, 1e-6))))
