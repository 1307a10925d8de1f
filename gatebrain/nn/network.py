"""The network: its forward pass and its backward pass."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from gatebrain.nn import Array, filled
from gatebrain.nn.activations import ACTIVATIONS, Activation

CACHED_BYTES = 2**19  # about what stays in the processor's cache between two operations


class Layer(NamedTuple):
    """One layer's share of the parameters. Writing to these views changes the network."""

    activation: Activation
    weights: Array  # (..., sums, inputs); a unit has one sum, or two if it is a maxout
    biases: Array  # (..., sums, 1), or empty in a network without biases
    slopes: Array  # (..., units, 1) for PReLU, otherwise empty

    @property
    def with_biases(self) -> Array:
        """The weights, with any biases as a last column."""
        return np.concatenate([self.weights, self.biases], -1) if self.biases.size else self.weights


class Architecture(NamedTuple):
    sizes: tuple[int, ...]  # from input to output, such as (5, 10, 1)
    activations: tuple[str, ...]  # one for each size after the first
    bias: bool = True

    def layer_shapes(self) -> Iterator[tuple[Activation, list[tuple[int, int]]]]:
        """Each layer's activation, with the shapes of its weights, biases and slopes."""
        for inputs, units, name in zip(self.sizes, self.sizes[1:], self.activations):
            unit = ACTIVATIONS[name]
            sums = units * unit.sums_per_unit
            yield unit, [(sums, inputs), (sums * self.bias, 1), (units * unit.learns_slope, 1)]

    @property
    def parameter_count(self) -> int:
        return sum(high * wide for _, shapes in self.layer_shapes() for high, wide in shapes)


class Trace(NamedTuple):
    """What a forward pass computed, kept for the backward pass."""

    sums: list[Array]  # each layer's z
    values: list[Array]  # the inputs, then each layer's a


def product(left: Array, right: Array, out: Array | None = None) -> Array:
    """left @ right. A column times a row has nothing to add up, and there * is much quicker."""
    result: Array = (np.multiply if left.shape[-1] == 1 else np.matmul)(left, right, out=out)
    return result


class Network:
    """All parameters live in one flat array, so an optimiser moves them in a single step."""

    def __init__(self, architecture: Architecture, parameters: Array) -> None:
        self.architecture = architecture
        self.parameters = parameters  # (..., parameter_count)
        self.layers: list[Layer] = []
        start = 0
        for activation, shapes in architecture.layer_shapes():
            views = []
            for high, wide in shapes:
                part = parameters[..., start : start + high * wide]
                views.append(part.reshape(*parameters.shape[:-1], high, wide))
                start += high * wide
            self.layers.append(Layer(activation, *views))

    @classmethod
    def zeros(
        cls, architecture: Architecture, *leading: int, dtype: DTypeLike = np.float64
    ) -> "Network":
        return cls(architecture, np.zeros((*leading, architecture.parameter_count), dtype))

    def __repr__(self) -> str:
        sizes, activations, _ = self.architecture
        return f"Network({'-'.join(map(str, sizes))}, {', '.join(activations)})"

    def __getitem__(self, which: int | Array | None) -> "Network":
        """One or some of a stack of networks. `network[np.newaxis]` is a stack of one."""
        return Network(self.architecture, self.parameters[which])

    def copy(self, dtype: DTypeLike = np.float64) -> "Network":
        return Network(self.architecture, self.parameters.astype(dtype))

    def after(self, matrix: Array, shift: Array) -> "Network":
        """A network that does to x what this one does to matrix @ x + shift.

        W @ (matrix @ x + shift) + b is linear in x too, so only the first layer changes.
        """
        sizes = (matrix.shape[1], *self.architecture.sizes[1:])
        other = Network.zeros(self.architecture._replace(sizes=sizes, bias=True))
        for old, new in zip(self.layers, other.layers):
            first = new is other.layers[0]
            new.weights[:] = old.weights @ matrix if first else old.weights
            new.biases[:] = old.weights @ shift if first else 0
            new.biases[: len(old.biases)] += old.biases
            new.slopes[:] = old.slopes
        return other

    def forward(self, inputs: Array) -> Trace:
        """z = W @ a + b, then a = f(z), layer after layer. `inputs` is (..., inputs, rows)."""
        sums, values = [], [inputs]
        for activation, weights, biases, slopes in self.layers:
            z = weights @ values[-1]
            if biases.size:
                z += biases
            sums.append(z)
            values.append(activation.forward(z, slopes))
        return Trace(sums, values)

    def backward(self, trace: Trace, delta: Array, gradient: "Network") -> list[Array]:
        """Backpropagation. `delta` is the output layer's error term, dE/dz.

        Fills `gradient` with dE/dp for each parameter p, and returns every layer's error term.
        """
        deltas = [delta]
        ones = filled(1, (delta.shape[-1], 1), delta.dtype)  # x @ ones adds up x over the rows
        for index in reversed(range(len(self.layers))):
            # z = W @ a + b, so dE/dW = delta @ a.T, dE/db = delta and dE/da = W.T @ delta.
            product(delta, trace.values[index].mT, out=gradient.layers[index].weights)
            if self.architecture.bias:
                product(delta, ones, out=gradient.layers[index].biases)
            if index == 0:
                break
            upstream = product(self.layers[index].weights.mT, delta)
            activation, _, _, slopes = self.layers[index - 1]
            z, a = trace.sums[index - 1], trace.values[index]
            if activation.learns_slope:  # a = slope · z where z < 0
                product(upstream * np.minimum(z, 0), ones, out=gradient.layers[index - 1].slopes)
            delta = activation.backward(z, a, slopes, upstream)
            deltas.insert(0, delta)
        return deltas

    def blocks(self, rows: int) -> list[slice]:
        """`rows` cut into runs short enough for a forward pass to stay in the cache."""
        step = max(256, CACHED_BYTES // self.parameters.itemsize // max(self.architecture.sizes))
        return [slice(start, start + step) for start in range(0, rows, step)]

    def outputs(self, inputs: Array) -> Array:
        """The last layer's values, (..., outputs, rows), without keeping a trace of every row."""
        blocks = self.blocks(inputs.shape[-1])
        return np.concatenate([self.forward(inputs[..., b]).values[-1] for b in blocks], axis=-1)
