"""A price on large weights, which keeps a network from bending around every noisy point."""

from typing import NamedTuple

import numpy as np

from gatebrain.nn.arrays import Array
from gatebrain.nn.network import Network, Trace


class Penalty(NamedTuple):
    """P = l1 · Σ|w| + l2 · Σw², over the weights only. Training then lowers E + P.

    l1 pulls every weight equally hard, so those of little use end near 0. l2 pulls large ones most.
    """

    l1: float = 0.0
    l2: float = 0.0

    def __bool__(self) -> bool:
        return bool(self.l1 or self.l2)

    def of(self, network: Network) -> Array:
        """P: one number, or one for each seed."""
        return sum(
            (self.l1 * np.abs(layer.weights) + self.l2 * layer.weights**2).sum(axis=(-2, -1))
            for layer in network.layers
        )

    def slope(self, w: Array) -> Array:
        """dP/dw for a weight w."""
        return self.l1 * np.sign(w) + 2 * self.l2 * w

    def gradient(self, network: Network) -> Array:
        """dP/dp for every parameter p. It is 0 for all but the weights."""
        return network.is_weight * self.slope(network.parameters)

    def on(self, network: Network) -> Network:
        """The network to train in its place. The two share their parameters."""
        return PenalisedNetwork(network, self) if self else network


class PenalisedNetwork(Network):
    """A network whose backward pass gives the gradient of E + P."""

    def __init__(self, network: Network, penalty: Penalty) -> None:
        super().__init__(network.architecture, network.parameters)
        self.penalty = penalty

    def backward(self, trace: Trace, delta: Array) -> Array:
        return super().backward(trace, delta) + self.penalty.gradient(self)
