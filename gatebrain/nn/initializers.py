"""The first weights, drawn from a NumPy random generator. Biases start at 0."""

from collections.abc import Callable
from math import sqrt
from typing import Any

import numpy as np

from gatebrain.nn.arrays import Array
from gatebrain.nn.network import Architecture, Network

Initializer = Callable[[Any, int, int], Array]


def he(rng: Any, units: int, inputs: int) -> Array:
    """Variance 2 / inputs: signals keep their size from one ReLU layer to the next."""
    return rng.normal(0, sqrt(2 / inputs), (units, inputs))


def xavier(rng: Any, units: int, inputs: int) -> Array:
    """Variance 2 / (inputs + units): the same idea for tanh, forwards and backwards."""
    return uniform(rng, units, inputs) * sqrt(6 / (inputs + units))


def uniform(rng: Any, units: int, inputs: int) -> Array:
    return rng.uniform(-1, 1, (units, inputs))


def scaled_uniform(rng: Any, units: int, inputs: int) -> Array:
    return uniform(rng, units, inputs) * sqrt(2 / inputs)


def zeros(rng: Any, units: int, inputs: int) -> Array:
    """Every unit starts alike and gets the same gradient, so they never come to differ."""
    return np.zeros((units, inputs))


INITIALIZERS: dict[str, Initializer] = {
    method.__name__.replace("_", "-"): method
    for method in (he, xavier, uniform, scaled_uniform, zeros)
}


def random_network(architecture: Architecture, rng: Any, method: Initializer = he) -> Network:
    return Network(architecture, first_parameters(architecture, rng, method))


def first_parameters(architecture: Architecture, rng: Any, method: Initializer) -> Array:
    parts = []
    for activation, shapes in zip(architecture.activations, architecture.layer_shapes()):
        weights, biases, learned = shapes
        parts += [method(rng, *weights), np.zeros(biases)]
        if activation.learns:
            parts.append(np.full(learned, getattr(activation, "slopes", 0)))
    return np.concatenate(parts, axis=None)
