"""From a gradient to a step. Parameters and gradients are (networks, parameter_count)."""

import numpy as np

from gatebrain.nn import Array
from gatebrain.nn.examples import Examples
from gatebrain.nn.losses import Loss
from gatebrain.nn.network import Network, Trace


class Descent:
    """Plain gradient descent: p ← p - rate · g."""

    memories = 0  # how many numbers it remembers for each parameter

    def __init__(self, network: Network, loss: Loss, rate: float) -> None:
        self.loss = loss
        self.rate = np.full((len(network.parameters), 1), rate, network.parameters.dtype)
        self.attach(network)

    def attach(self, network: Network) -> None:
        """Start afresh on `network`."""
        self.network = network
        self.gradient = network.copy(network.parameters.dtype)
        self.memory = [np.zeros_like(network.parameters) for _ in range(self.memories)]
        self.steps = 0

    def keep(self, which: Array) -> None:
        """Carry on with only some of the networks."""
        self.network, self.gradient = self.network[which], self.gradient[which]
        self.rate = self.rate[which]
        self.memory = [memory[which] for memory in self.memory]

    def forget(self, member: int, parameters: Array) -> None:
        """Drop what is remembered of some parameters of one network, as they have been replaced."""
        for memory in self.memory:
            memory[member, parameters] = 0

    def step(self, trace: Trace, batch: Examples) -> Trace | None:
        """Improve the network on `batch`, whose forward pass is `trace`.

        An optimiser that has to try its step out returns the forward pass after it.
        """
        network, z, y = self.network, trace.sums[-1], trace.values[-1]
        delta = self.loss.delta(network.layers[-1], z, y, batch.targets, batch.share)
        network.backward(trace, delta, self.gradient)
        self.steps += 1
        network.parameters -= self.rate * self.direction(self.gradient.parameters)
        return None

    def direction(self, gradient: Array) -> Array:
        return gradient


class Momentum(Descent):
    """A heavy ball: v ← 0.9 v + g, then p ← p - rate · v."""

    memories = 1
    BETA = 0.9

    def direction(self, gradient: Array) -> Array:
        (velocity,) = self.memory
        velocity *= self.BETA
        velocity += gradient
        return velocity


class Adam(Descent):
    """Each parameter moves by its average gradient over the usual size of its gradient.

    m and v are fading sums of g and g². Dividing by the sum of their fading weights, which at
    step t is (1 - β^t) / (1 - β), makes them averages: the m̂ and v̂ of the textbooks.
    """

    memories = 2
    BETA1, BETA2, EPSILON = 0.8, 0.95, 1e-8  # shorter memories than usual suit runs of 30 steps

    def direction(self, gradient: Array) -> Array:
        m, v = self.memory
        m *= self.BETA1
        m += gradient
        v *= self.BETA2
        v += gradient * gradient
        m_hat = m * ((1 - self.BETA1) / (1 - self.BETA1**self.steps))
        v_hat = v * ((1 - self.BETA2) / (1 - self.BETA2**self.steps))
        direction: Array = m_hat / (np.sqrt(v_hat) + self.EPSILON)
        return direction
