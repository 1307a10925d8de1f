"""Single weights and biases: their names, their order, and changing them."""

from typing import NamedTuple

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.layers import with_biases
from gatebrain.errors import GatebrainError, quoted
from gatebrain.nn import Network
from gatebrain.ui.activity import Neuron, sum_names, value_names

MAX_EDIT = 10_000


class Weight(NamedTuple):
    """A place in a network. The column after a layer's last input is the bias."""

    layer: int
    row: int  # which of the layer's sums it goes into
    column: int

    def within(self, network: Network) -> "Weight":
        """The nearest place that `network` has."""
        layer = min(self.layer, len(network.layers) - 1)
        rows, columns = _grid_shape(network, layer)
        return Weight(layer, min(self.row, rows - 1), min(max(self.column, 0), columns - 1))

    def moved(self, network: Network, by: int) -> "Weight":
        """The next or the last one, neuron by neuron, and round again."""
        rows, columns = _grid_shape(network, self.layer)
        place = self.row * columns + self.column + by
        if 0 <= place < rows * columns:
            return Weight(self.layer, *divmod(place, columns))
        layer = (self.layer + by) % len(network.layers)
        rows, columns = _grid_shape(network, layer)
        return Weight(layer, 0, 0) if by > 0 else Weight(layer, rows - 1, columns - 1)

    def stepped(self, network: Network, down: int, right: int) -> "Weight":
        """The neighbour in the layers' grids, which stand one above the other."""
        layer, row = self.layer, self.row + down
        if not 0 <= row < _grid_shape(network, layer)[0]:
            layer = (layer + down) % len(network.layers)
            row = 0 if down > 0 else _grid_shape(network, layer)[0] - 1
        return Weight(layer, row, self.column + right).within(network)

    @classmethod
    def first_into(cls, neuron: Neuron, network: Network) -> "Weight":
        layer = network.layers[min(neuron.layer, len(network.layers) - 1)]
        return cls(neuron.layer, neuron.unit * layer.activation.sums_per_unit, 0)

    def neuron(self, network: Network) -> Neuron:
        return Neuron(self.layer, self.row // network.layers[self.layer].activation.sums_per_unit)

    def index(self, network: Network) -> int:  # type: ignore[override]
        """Its place in the flat array of parameters."""
        places = Network(network.architecture, np.arange(network.parameters.size))
        return int(with_biases(places.layers[self.layer])[self.row, self.column])

    def value(self, network: Network) -> float:
        weights, biases, _ = network.layers[self.layer]
        is_bias = self.column == weights.shape[1]
        return float(biases[self.row, 0] if is_bias else weights[self.row, self.column])

    def name(self, brain: Brain) -> str:
        sources, target = value_names(brain, self.layer - 1), sum_names(brain, self.layer)[self.row]
        if self.column == len(sources):
            return f"bias of {target}"
        return f"weight from {sources[self.column]} to {target}"


def _grid_shape(network: Network, layer: int) -> tuple[int, int]:
    rows, inputs = network.layers[layer].weights.shape
    return rows, inputs + network.architecture.bias


def with_weight(brain: Brain, weight: Weight, value: float | str) -> Brain:
    """The brain with one weight or bias changed."""
    try:
        number = float(value)
    except ValueError:
        number = float("nan")
    if not abs(number) <= MAX_EDIT:
        raise GatebrainError(
            f"A weight must be a number within ±{MAX_EDIT:,}, not {quoted(value)}."
        )
    network = brain.network.copy()
    network.parameters[weight.index(network)] = number
    return brain.with_network(network)


def weight_named(brain: Brain, name: str) -> Weight:
    """Such as "bias of h1" or "weight from A to out"."""
    for layer in range(len(brain.network.layers)):
        rows, columns = _grid_shape(brain.network, layer)
        for row, target in enumerate(sum_names(brain, layer)[:rows]):
            if name.endswith(f" {target}"):
                for weight in (Weight(layer, row, column) for column in range(columns)):
                    if weight.name(brain) == name:
                        return weight
    example = Weight(0, 0, 0).name(brain)
    raise GatebrainError(f"There is no {quoted(name)}. A weight is named like '{example}'.")
