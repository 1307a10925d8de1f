"""What each hidden neuron computes, and what the brain would lose without it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.measuring import outputs_of
from gatebrain.brains.score import are_right
from gatebrain.nn import Architecture, Trace
from gatebrain.rules.minimising import shortest_cover
from gatebrain.rules.writing import literals
from gatebrain.tables.table import Array, to_numbers

MAX_ROWS = 1024  # larger tables are judged on a sample
MAX_EXPRESSION_INPUTS = 7  # minimising takes time that grows as 3^inputs


class Neuron(NamedTuple):
    """Where a neuron is in its network."""

    layer: int  # 0 is the first hidden layer; the last is the outputs
    unit: int

    def name(self, brain: Brain) -> str:
        return value_names(brain, self.layer)[self.unit]


def hidden_neurons(architecture: Architecture) -> list[Neuron]:
    hidden = architecture.sizes[1:-1]
    return [Neuron(layer, unit) for layer, size in enumerate(hidden) for unit in range(size)]


def value_names(brain: Brain, layer: int) -> list[str]:
    """The names of a layer's values. Layer -1 is the inputs."""
    hidden = len(brain.shape) - 2
    if layer in (-1, hidden):
        return list(brain.table.output_names if layer == hidden else brain.fed_names)
    prefix = "h" if hidden == 1 else f"h{layer + 1}."
    return [f"{prefix}{unit + 1}" for unit in range(brain.shape[layer + 1])]


def sum_names(brain: Brain, layer: int) -> list[str]:
    """The names of a layer's sums: its units' names, with a and b for a maxout's two."""
    names = value_names(brain, layer)
    if brain.network.layers[layer].activation.sums_per_unit == 1:
        return names
    return [name + part for name in names for part in "ab"]


def switched_off(brain: Brain, neuron: Neuron) -> Brain:
    """The brain with the weights that leave `neuron` set to 0."""
    return with_outgoing(brain, neuron, 0)


def with_outgoing(brain: Brain, neuron: Neuron, weights: Array | float) -> Brain:
    network = brain.network.copy()
    network.layers[neuron.layer + 1].weights[:, neuron.unit] = weights
    return brain.with_network(network)


def is_off(brain: Brain, neuron: Neuron) -> bool:
    """Whether all the weights that leave a hidden neuron are 0."""
    return not brain.network.layers[neuron.layer + 1].weights[:, neuron.unit].any()


def resting_value(brain: Brain, neuron: Neuron) -> float:
    """What a neuron gives for a sum of 0."""
    weights, _, activation = brain.network.layers[neuron.layer]
    return float(activation.forward(np.zeros((len(weights), 1)))[neuron.unit, 0])


class NeuronActivity:
    """A brain's neurons, as they behave over its table."""

    def __init__(self, brain: Brain) -> None:
        self.brain = brain
        self.is_sample = len(brain.table) > MAX_ROWS
        self.rows = np.arange(len(brain.table))
        if self.is_sample:
            self.rows = np.sort(np.random.default_rng(0).choice(self.rows, MAX_ROWS, replace=False))

    @cached_property
    def trace(self) -> Trace:
        return self.brain.network.forward(self.brain.encoding(self.brain.table.inputs[self.rows]))

    def values(self, neuron: Neuron) -> Array:
        return np.asarray(self.trace.values[neuron.layer + 1][neuron.unit])

    def fires(self, neuron: Neuron) -> Array:
        """The rows on which its sum (for a maxout, its larger sum) is above 0."""
        each = self.brain.network.layers[neuron.layer].activation.sums_per_unit
        sums = self.trace.sums[neuron.layer][neuron.unit * each : (neuron.unit + 1) * each]
        return np.asarray(sums.max(axis=0) > 0)

    def is_dead(self, neuron: Neuron) -> bool:
        """Whether it has the same value on every row, and so tells the next layer nothing."""
        return bool(np.ptp(self.values(neuron)) < 1e-9)

    def needed_for(self, neuron: Neuron) -> Array:
        """The rows that are right now, and wrong once it is switched off."""
        without = outputs_of(switched_off(self.brain, neuron).network, self.trace.values[0])
        is_lost = self._are_right(self.trace.values[-1]) & ~self._are_right(without)
        return np.asarray(self.rows[is_lost])

    def _are_right(self, outputs: Array) -> Array:
        table = self.brain.table
        targets = self.brain.encoding.targets(table.targets[self.rows])
        if table.quantities:
            misses = np.abs(outputs.T - targets).max(axis=1)
            return np.asarray(misses <= self.brain.recipe.tolerance)
        return are_right(outputs.T, targets, table.classes)

    def expression(self, neuron: Neuron) -> str | None:
        """When it fires, as a sum of products. Rows that the table lacks count as don't-cares."""
        table = self.brain.table
        if not table.is_logic or len(table.input_names) > MAX_EXPRESSION_INPUTS:
            return None
        fires = np.full(2 ** len(table.input_names), np.nan)
        fires[to_numbers(table.inputs[self.rows])] = self.fires(neuron)
        products = (literals(term, table.input_names) for term in shortest_cover(fires).terms)
        return " | ".join("&".join(product) or "always" for product in products) or "never"
