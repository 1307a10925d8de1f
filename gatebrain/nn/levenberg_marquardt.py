"""Levenberg-Marquardt: solve for the step that would put every row right at once.

Each output of each row has a shortfall r: how far its sum z is from where it should be. The
Jacobian J says how every parameter moves every z. Were the network linear, the step would solve
J · step = r. It is not, so a damping λ keeps the step short:

    step = Jᵀ (J Jᵀ + λI)⁻¹ r  =  (Jᵀ J + λI)⁻¹ Jᵀ r

λ falls after a step that shrinks the shortfalls, and rises after any other. A step that makes
them much worse is undone.
"""

from math import log

import numpy as np

from gatebrain.nn import Array
from gatebrain.nn.examples import Examples
from gatebrain.nn.losses import Loss
from gatebrain.nn.network import Network, Trace
from gatebrain.nn.optimizers import Descent

LOOSEN, TIGHTEN, MUCH_WORSE = 1.5, 3, 3
LEAST_DAMPING, MOST_DAMPING = 1e-3, 1e6
OVERSHOOT = 7  # aiming far past the tolerance crosses it in fewer steps than creeping up to it


class LevenbergMarquardt(Descent):
    """Trains a stack of just one network. λ starts at 1 / rate."""

    def __init__(self, network: Network, loss: Loss, rate: float, tolerance: float) -> None:
        self.margin = OVERSHOOT + log(1 - tolerance) - log(tolerance)
        self.first_damping = 1 / rate
        super().__init__(network, loss, rate)

    def attach(self, network: Network) -> None:
        super().attach(network)
        self.jacobian: Network | None = None
        self.forget(0, np.empty(0))

    def forget(self, member: int, parameters: Array) -> None:
        self.damping = self.first_damping
        self.shortfalls: Array | None = None

    def step(self, trace: Trace, batch: Examples) -> Trace:
        r = self._shortfalls(trace, batch) if self.shortfalls is None else self.shortfalls
        j = self._jacobian(trace, batch)
        if len(r) <= j.shape[1]:  # the two forms are equal, so solve the smaller system
            step = self._solve(j @ j.T, r) @ j
        else:
            step = self._solve(j.T @ j, r @ j)
        before = self.network.parameters.copy()
        self.network.parameters += step.astype(before.dtype)
        new_trace = self.network.forward(batch.inputs)
        new_r = self._shortfalls(new_trace, batch)
        old, new = float(r.dot(r)), float(new_r.dot(new_r))
        self.damping *= 1 / LOOSEN if new < old else TIGHTEN
        if new < MUCH_WORSE * old:
            self.shortfalls = new_r
            return new_trace
        self.network.parameters[:] = before
        return trace

    def _solve(self, matrix: Array, right: Array) -> Array:
        self.damping = min(max(self.damping, LEAST_DAMPING), MOST_DAMPING)
        diagonal = matrix.ravel()[:: len(matrix) + 1]
        diagonal *= 1 + 1e-12  # keeps the matrix invertible even if its entries dwarf λ
        diagonal += self.damping
        return np.linalg.solve(matrix, right)

    def _shortfalls(self, trace: Trace, batch: Examples) -> Array:
        """A linear output should equal its target. Any other's sum should clear a margin."""
        z = trace.sums[-1]
        if self.network.layers[-1].activation.name == "linear":
            shortfalls = batch.targets - z
        else:
            shortfalls = (
                np.where(batch.targets, np.maximum(z, self.margin), np.minimum(z, -self.margin)) - z
            )
        flat: Array = (shortfalls * batch.taught).ravel()
        return flat

    def _jacobian(self, trace: Trace, batch: Examples) -> Array:
        """dz/dp for each output of each row, (outputs · rows, parameters).

        This is the ordinary backward pass with the rows moved to a leading axis, where they
        are not added up, and with an error term of 1 on each taught output in turn.
        """
        _, outputs, rows = trace.sums[-1].shape
        if self.jacobian is None:
            dtype = self.network.parameters.dtype
            self.jacobian = Network.zeros(self.network.architecture, outputs, rows, dtype=dtype)
            self.each_output = np.eye(outputs, dtype=dtype)[:, None, :, None] * batch.taught.T
        by_row = Trace([z.T for z in trace.sums], [a.T for a in trace.values])
        self.network.backward(by_row, self.each_output, self.jacobian)
        return self.jacobian.parameters.reshape(outputs * rows, -1).astype(np.float64)
