"""A layer's parameters as they are shown and stored."""

import numpy as np

from gatebrain.nn import Architecture, Layer, Network
from gatebrain.tables.table import Array


def slopes_of(layer: Layer) -> Array:
    """What its activation learns, (units, 1). It is empty for all but PReLU."""
    return layer.activation.slopes if layer.activation.learns else np.empty((0, 1))  # type: ignore[attr-defined]


def with_biases(layer: Layer) -> Array:
    """The weights, with any biases as a last column."""
    return np.hstack([layer.weights, layer.biases]) if layer.biases.size else layer.weights


def blank_network(architecture: Architecture, dtype: type = float) -> Network:
    return Network(architecture, np.zeros(architecture.parameter_count, dtype))


def fed_through(network: Network, matrix: Array, shift: Array) -> Network:
    """A network that does to x what `network` does to matrix @ x + shift.

    W @ (matrix @ x + shift) + b is linear in x too, so only the first layer changes.
    """
    sizes = (matrix.shape[1], *network.architecture.sizes[1:])
    other = blank_network(network.architecture._replace(sizes=sizes, bias=True))
    for index, (old, new) in enumerate(zip(network.layers, other.layers)):
        if index == 0:
            new.weights[:], new.biases[:] = old.weights @ matrix, old.weights @ shift
        else:
            new.weights[:] = old.weights
        if network.architecture.bias:
            new.biases[:] += old.biases
        slopes_of(new)[:] = slopes_of(old)
    return other
