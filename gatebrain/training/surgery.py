"""Changing one network's hidden units, so that it can learn where it would stall."""

import numpy as np
from numpy.random import Generator

from gatebrain.brains.layers import blank_network, slopes_of
from gatebrain.nn import Network
from gatebrain.nn.activations import PReLU
from gatebrain.nn.initializers import he
from gatebrain.tables.table import Array

SPREAD_ROWS = 128


def redraw_least_useful(network: Network, inputs: Array, rng: Generator) -> tuple[int, int]:
    """Give new weights to the hidden unit that matters least. Returns its layer and number.

    A unit matters as much as its value varies from row to row, times the size of the weights
    that carry it onwards. A dead unit scores 0.
    """
    hidden = network.forward(inputs).values[1:-1]
    usefulness = [
        values.std(axis=-1) * np.abs(after.weights).sum(axis=0)
        for values, after in zip(hidden, network.layers[1:])
    ]
    units = [(index, unit) for index, layer in enumerate(usefulness) for unit in range(len(layer))]
    scores = np.concatenate([layer / (layer.mean() + 1e-30) for layer in usefulness])
    # Break ties by chance, or one unit that cannot be used yet would be redrawn for ever.
    index, unit = units[int(np.lexsort((rng.random(len(scores)), scores))[0])]
    after = network.layers[index + 1]
    if after.biases.size:  # the next layer keeps the unit's average contribution
        after.biases[:, 0] += after.weights[:, unit] * hidden[index][unit].mean()
    _draw_units(network, index, unit, unit + 1, rng)
    return index, unit


def widened(network: Network, width: int, rng: Generator) -> Network:
    """A copy of a network with one hidden layer, grown to `width` units."""
    inputs, old_width, outputs = network.architecture.sizes
    architecture = network.architecture._replace(sizes=(inputs, width, outputs))
    wider = blank_network(architecture, network.parameters.dtype)
    for old, new in zip(network.layers, wider.layers):
        new.weights[: old.weights.shape[0], : old.weights.shape[1]] = old.weights
        new.biases[: len(old.biases)] = old.biases
        slopes_of(new)[:old_width] = slopes_of(old)
    _draw_units(wider, 0, old_width, width, rng)
    return wider


def spread_bends(network: Network, inputs: Array, rng: Generator) -> None:
    """Set the hidden biases so that each unit's sum is 0 at a taught row of its own.

    With biases of 0, every unit bends at the middle of the data, and is slow to move from there.
    """
    values = inputs[:, rng.integers(inputs.shape[1], size=SPREAD_ROWS)]
    for weights, biases, activation in network.layers[:-1]:
        sums = weights @ values
        units = np.arange(len(sums))
        biases[:, 0] = -sums[units, rng.integers(SPREAD_ROWS, size=len(units))]
        values = activation.forward(sums + biases)


def _draw_units(network: Network, index: int, start: int, stop: int, rng: Generator) -> None:
    layer = network.layers[index]
    sums = slice(start * layer.activation.sums_per_unit, stop * layer.activation.sums_per_unit)
    layer.weights[sums] = he(rng, *layer.weights[sums].shape)
    layer.biases[sums] = 0
    slopes_of(layer)[start:stop] = PReLU.slopes
    network.layers[index + 1].weights[:, start:stop] = 0  # silent until training finds it a use
