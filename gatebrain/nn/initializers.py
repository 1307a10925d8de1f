"""The first weights. Biases start at 0."""

from collections.abc import Callable, Sequence
from math import sqrt

import numpy as np
from numpy.random import Generator

from gatebrain.nn import Array
from gatebrain.nn.network import Architecture, Network

FIRST_SLOPE = 0.25


def he(rng: Generator, units: int, inputs: int) -> Array:
    """Variance 2 / inputs: signals keep their size from one ReLU layer to the next."""
    return rng.normal(0, sqrt(2 / inputs), (units, inputs))


def xavier(rng: Generator, units: int, inputs: int) -> Array:
    """Variance 2 / (inputs + units): the same idea for tanh, forwards and backwards."""
    return uniform(rng, units, inputs) * sqrt(6 / (inputs + units))


def uniform(rng: Generator, units: int, inputs: int) -> Array:
    return rng.uniform(-1, 1, (units, inputs))


def scaled_uniform(rng: Generator, units: int, inputs: int) -> Array:
    return uniform(rng, units, inputs) * sqrt(2 / inputs)


def zeros(rng: Generator, units: int, inputs: int) -> Array:
    """Every unit starts alike and gets the same gradient, so they never come to differ."""
    return np.zeros((units, inputs))


INITIALIZERS: dict[str, Callable[[Generator, int, int], Array]] = {
    "he": he,
    "xavier": xavier,
    "uniform": uniform,
    "scaled-uniform": scaled_uniform,
    "zeros": zeros,
}


def draw(architecture: Architecture, method: str, rngs: Sequence[Generator]) -> Network:
    """A stack of new networks, one from each random generator."""
    network = Network.zeros(architecture, len(rngs), dtype=np.float32)
    for layer in network.layers:
        layer.weights[:] = [INITIALIZERS[method](rng, *layer.weights.shape[1:]) for rng in rngs]
        layer.slopes[:] = FIRST_SLOPE
    return network
