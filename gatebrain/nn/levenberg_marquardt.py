"""Levenberg-Marquardt: solve for the step that would put every row right at once.

Each output of each row has a shortfall r: how far its sum z is from where it should be. The
Jacobian J says how every parameter moves every z. Were the network linear, the step would solve
J · step = r. It is not, so a damping λ keeps the step short:

    step = Jᵀ (J Jᵀ + λI)⁻¹ r  =  (Jᵀ J + λI)⁻¹ Jᵀ r

λ falls after a step that shrinks the shortfalls, and rises after any other. A step that makes
them much worse is undone.
"""

from collections.abc import Iterable, Iterator
from math import log
from typing import Any, Self

import numpy as np

from gatebrain.nn.arrays import Array
from gatebrain.nn.loop import Examples
from gatebrain.nn.losses import Loss
from gatebrain.nn.network import Network, Trace
from gatebrain.nn.optimizers import Optimizer

LOOSEN, TIGHTEN, MUCH_WORSE = 1.5, 3, 3
LEAST_DAMPING, MOST_DAMPING = 1e-3, 1e6
OVERSHOOT = 7  # aiming far past the tolerance crosses it in fewer steps than creeping up to it


class LevenbergMarquardt(Optimizer):
    """An optimiser that solves for its steps, always on the whole table. λ starts at 1 / rate."""

    name = "lm"
    usual_rate, patience, adapts, follows_gradient = 0.3, 8, True, False
    state_names = ("damping",)
    damping = 0.0  # until its first step
    tolerance = 0.1

    def for_new_run(self, tolerance: float) -> Self:
        new = super().for_new_run(tolerance)
        new.tolerance = tolerance
        return new

    def take_steps(
        self, network: Network, batches: Iterable[Examples], loss: Loss, rate: Array
    ) -> Iterator[Trace]:
        examples = next(iter(batches))
        margin = OVERSHOOT + log(1 - self.tolerance) - log(self.tolerance)
        taught = examples.sample_weight > 0
        # An error term of 1 on each taught output in turn: (outputs, rows, outputs, 1).
        each_output = np.eye(len(taught), dtype=np.float32)[:, None, :, None] * taught.T[..., None]
        trace = network.forward(examples.inputs)
        shortfalls = _shortfalls(trace, examples.targets, taught, margin)
        while True:
            yield trace
            damping = self.damping or np.reciprocal(rate, dtype=float).item()
            damping = min(max(damping, LEAST_DAMPING), MOST_DAMPING)
            before = network.parameters.copy()
            network.parameters += _step(_jacobian(network, trace, each_output), shortfalls, damping)
            new_trace = network.forward(examples.inputs)
            new_shortfalls = _shortfalls(new_trace, examples.targets, taught, margin)
            old, new = shortfalls.dot(shortfalls), new_shortfalls.dot(new_shortfalls)
            self.damping = damping / LOOSEN if new < old else damping * TIGHTEN
            if new < MUCH_WORSE * old:
                trace, shortfalls = new_trace, new_shortfalls
            else:
                network.parameters = before

    def forget_parameters(self, replaced: Any) -> None:
        self.damping = 0.0


def _shortfalls(trace: Trace, targets: Array, taught: Array, margin: float) -> Array:
    """A linear output should equal its target. Any other's sum should clear a margin."""
    z = trace.sums[-1]
    if trace.output_activation.name == "linear":
        return np.ravel((targets - z) * taught)
    wanted = np.where(targets, np.maximum(z, margin), np.minimum(z, -margin))
    return np.ravel((wanted - z) * taught)


def _jacobian(network: Network, trace: Trace, each_output: Array) -> Array:
    """dz/dp for each output of each row, (outputs · rows, parameters).

    This is the ordinary backward pass, with the rows moved to a leading axis so that they are
    not added up.
    """
    by_row = trace._replace(
        sums=[z.T[..., None] for z in trace.sums], values=[a.T[..., None] for a in trace.values]
    )
    gradients = network.backward(by_row, each_output)
    return np.asarray(gradients.reshape(-1, gradients.shape[-1]), np.float64)


def _step(j: Array, r: Array, damping: float) -> Array:
    if len(r) <= j.shape[1]:  # the two forms are equal, so solve the smaller system
        return _solve(j @ j.T, r, damping) @ j
    return _solve(j.T @ j, r @ j, damping)


def _solve(matrix: Array, right: Array, damping: float) -> Array:
    diagonal = matrix.ravel()[:: len(matrix) + 1]
    diagonal *= 1 + 1e-12  # keeps the matrix invertible even if its entries dwarf λ
    diagonal += damping
    return np.linalg.solve(matrix, right)
