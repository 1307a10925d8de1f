"""The network: its forward pass and its backward pass."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gatebrain.nn.activations import Activation
from gatebrain.nn.arrays import Array


class Architecture(NamedTuple):
    """A network's shape, without its numbers."""

    sizes: Sequence[int]  # from input to output, such as (5, 10, 1)
    activations: Sequence[Activation]  # one for each size after the first
    bias: bool = True

    def layer_shapes(self) -> Iterator[list[tuple[int, int]]]:
        """For each layer, the shapes of its weights, its biases, and what its activation learns."""
        for inputs, units, activation in zip(self.sizes, self.sizes[1:], self.activations):
            sums = units * activation.sums_per_unit
            yield [(sums, inputs), (sums if self.bias else 0, 1), (units * activation.learns, 1)]

    @property
    def parameter_count(self) -> int:
        return sum(rows * columns for shapes in self.layer_shapes() for rows, columns in shapes)


class Layer(NamedTuple):
    """One layer's part of the parameters. Writing to these arrays changes the network."""

    weights: Array  # (..., units, inputs)
    biases: Array  # (..., units, 1), or empty in a network without biases
    activation: Activation

    def backward(self, delta: Array) -> Array:
        """From this layer's error term dE/dz, to dE/da for the values a that it was fed."""
        return self.weights.mT @ delta


class Trace(NamedTuple):
    """What the forward pass worked out, which the loss and the backward pass need."""

    sums: list[Array]  # each layer's z
    values: list[Array]  # the inputs, then each layer's a; the last are the outputs
    output_activation: Activation
    deltas: list[Array]  # each layer's error term dE/dz, filled in by the backward pass


class Network:
    """All its parameters are in one flat array, so that one subtraction updates them all."""

    def __init__(self, architecture: Architecture, parameters: Array) -> None:
        self.architecture = architecture
        self._parameters = parameters  # (..., parameter_count)
        self.layers: list[Layer] = []
        start = 0
        for activation, shapes in zip(architecture.activations, architecture.layer_shapes()):
            views = []
            for rows, columns in shapes:
                part = parameters[..., start : start + rows * columns]
                views.append(part.reshape(*parameters.shape[:-1], rows, columns))
                start += rows * columns
            weights, biases, learned = views
            self.layers.append(Layer(weights, biases, activation.using(learned)))

    def forward(self, inputs: Array) -> Trace:
        """z = W @ a + b, then a = f(z), layer after layer. `inputs` is (..., inputs, rows)."""
        sums, values = [], [inputs]
        for weights, biases, activation in self.layers:
            z = weights @ values[-1]
            if self.architecture.bias:
                z += biases
            sums.append(z)
            values.append(activation.forward(z))
        return Trace(sums, values, activation, [])

    def backward(self, trace: Trace, delta: Array) -> Array:
        """Backpropagation: from the outputs' error term dE/dz, to dE/dp for every parameter p.

        As z = W @ a + b, the chain rule gives dE/dW = delta @ a.T, dE/db = delta summed over the
        rows, and dE/da = W.T @ delta. The activation turns dE/da into the next delta.
        """
        gradients: list[Array] = []  # gathered last to first
        trace.deltas.clear()
        for index in reversed(range(len(self.layers))):
            trace.deltas.insert(0, delta)
            if self.architecture.bias:
                gradients.append(delta.sum(axis=-1))
            gradients.append((delta @ trace.values[index].mT).reshape(*delta.shape[:-2], -1))
            if index > 0:
                upstream = self.layers[index].backward(delta)
                activation, z = self.layers[index - 1].activation, trace.sums[index - 1]
                if activation.learns:
                    gradients.append(activation.own_gradient(z, upstream))
                delta = activation.backward(z, upstream)
        return np.concatenate(gradients[::-1], axis=-1)

    @property
    def parameters(self) -> Array:
        return self._parameters

    @parameters.setter
    def parameters(self, values: Array) -> None:
        if values is not self._parameters:
            self._parameters[...] = values  # in place, since the layers are views of this array

    @cached_property
    def is_weight(self) -> Array:
        """For each parameter, whether it is a weight, and not a bias or a slope."""
        marks = Network(self.architecture, np.zeros(self.architecture.parameter_count, bool))
        for layer in marks.layers:
            layer.weights[:] = True
        return marks.parameters

    def copy(self, dtype: Any = float) -> "Network":
        return Network(self.architecture, self.parameters.astype(dtype))

    def __reduce__(self) -> tuple[Any, ...]:
        return Network, (self.architecture, self.parameters)  # copies get their own views

    def __repr__(self) -> str:
        sizes, activations, _ = self.architecture
        return f"Network({'-'.join(map(str, sizes))}, {', '.join(map(str, activations))})"
