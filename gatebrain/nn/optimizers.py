"""Which way to step: parameters -= rate · direction(gradient). Both are flat, like parameters."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import Any, Self

import numpy as np

from gatebrain.nn.arrays import Array
from gatebrain.nn.loop import Examples, descend
from gatebrain.nn.losses import Loss
from gatebrain.nn.network import Network, Trace
from gatebrain.nn.part import Part


class Optimizer(Part):
    """A rule for turning gradients into steps. To write one, give `direction`.

    It may remember what it likes, since every run works on a copy of its own.
    """

    built_in = {}
    usual_rate = 0.01  # suits a small network
    patience = 400  # at that rate, the epochs within which the error should fall by a fifth
    remembers = True  # a step depends on the steps before it
    state_names: tuple[str, ...] = ()  # what it remembers them in
    adapts = False  # steps keep their size as the gradient shrinks
    follows_gradient = True

    def direction(self, gradient: Array) -> Array:
        raise NotImplementedError

    def for_new_run(self, tolerance: float) -> Self:
        """A copy that has taken no step, for a run that aims to come within `tolerance`."""
        return type(self)() if self.is_built_in else deepcopy(self)

    def take_steps(
        self, network: Network, batches: Iterable[Examples], loss: Loss, rate: Array
    ) -> Iterator[Trace]:
        return descend(network, batches, loss, self, rate)

    def forget_parameters(self, replaced: Any) -> None:
        """Drop what it remembers of the parameters at the index `replaced`."""
        for name in self.state_names:
            if isinstance(memory := getattr(self, name), np.ndarray):
                memory[replaced] = 0


class Adam(Optimizer):
    """Each parameter moves by its average gradient, over the usual size of its gradient."""

    formula = "m̂ / (√v̂ + ε)"
    usual_rate, patience, adapts = 0.2, 40, True
    beta1, beta2, epsilon = 0.8, 0.95, 1e-8  # shorter memories than usual suit runs of 30 steps
    state_names = ("m", "v", "t")
    m: Array = 0
    v: Array = 0
    t = 0

    def direction(self, gradient: Array) -> Array:
        self.t += 1
        self.m += (1 - self.beta1) * (gradient - self.m)  # a running average of the gradient
        self.v += (1 - self.beta2) * (gradient**2 - self.v)  # and one of its square
        m_hat = self.m / (1 - self.beta1**self.t)  # m and v start at 0, so at first they are small
        v_hat = self.v / (1 - self.beta2**self.t)
        return m_hat / (np.sqrt(v_hat) + self.epsilon)


class Descent(Optimizer):
    """Plain gradient descent: straight down the slope."""

    name, formula = "sgd", "gradient"
    usual_rate, remembers = 0.5, False

    def direction(self, gradient: Array) -> Array:
        return gradient


class Momentum(Optimizer):
    """A heavy ball, which keeps most of its speed from one step to the next."""

    formula = "0.9·velocity + gradient"
    usual_rate, patience = 0.2, 100
    state_names = ("velocity",)
    velocity: Array = 0

    def direction(self, gradient: Array) -> Array:
        self.velocity = 0.9 * self.velocity + gradient
        return self.velocity
