"""How wrong an output y is, when its target is t. Arrays are (..., outputs, rows).

The error E is the average loss or, where each target has a sample weight, the weighted sum.
"""

import numpy as np

from gatebrain.nn.arrays import Array
from gatebrain.nn.network import Trace
from gatebrain.nn.part import Part


class Loss(Part):
    """A loss function. Give `forward`, the loss of each output, and its `derivative` by y."""

    built_in = {}

    def forward(self, y: Array, t: Array) -> Array:
        raise NotImplementedError

    def derivative(self, y: Array, t: Array) -> Array:
        raise NotImplementedError

    def error(self, trace: Trace, targets: Array, sample_weight: Array = None) -> Array:
        """E: one number, or one for each seed."""
        sample_weight = _equal_weight(targets) if sample_weight is None else sample_weight
        return (sample_weight * self.each(trace, targets)).sum(axis=(-2, -1))

    def gradient(self, trace: Trace, targets: Array, sample_weight: Array = None) -> Array:
        """The output layer's error term dE/dz, where backpropagation starts."""
        sample_weight = _equal_weight(targets) if sample_weight is None else sample_weight
        return self.delta(trace, targets, sample_weight)

    def each(self, trace: Trace, t: Array) -> Array:
        return self.forward(trace.values[-1], t)

    def delta(self, trace: Trace, t: Array, sample_weight: Array) -> Array:
        upstream = sample_weight * self.derivative(trace.values[-1], t)
        return trace.output_activation.backward(trace.sums[-1], upstream)

    @property
    def title(self) -> str:
        return str(self.stated("heading") or f"{self.name} error")


def _equal_weight(targets: Array) -> float:
    outputs, rows = targets.shape[-2:]
    return float(1 / (outputs * rows))


class CrossEntropy(Loss):
    """-ln of the probability given to the right answer.

    After a sigmoid or a softmax, its slope cancels theirs and leaves dE/dz = y - t, so an output
    that is sure of a wrong answer still learns. There it is worked out from z, because y rounds to
    0 or 1 when z is huge. A softmax row is one answer, so its outputs' weights add up.
    """

    name = heading = "cross-entropy"
    formula = "-ln(a) for a target t of 1, -ln(1 - a) for 0"
    slope_formula = "(a - t) / (a·(1 - a))"

    def forward(self, y: Array, t: Array) -> Array:
        y = np.clip(y, 1e-7, 1 - 1e-7)
        return -t * np.log(y) - (1 - t) * np.log(1 - y)

    def derivative(self, y: Array, t: Array) -> Array:
        y = np.clip(y, 1e-7, 1 - 1e-7)
        return (y - t) / (y * (1 - y))

    def each(self, trace: Trace, t: Array) -> Array:
        z, unit = trace.sums[-1], trace.output_activation.name
        if self.is_built_in and unit == "sigmoid":  # ln(1 + e^z) - t·z, kept from overflowing
            return np.maximum(z, 0) - t * z + np.log1p(np.exp(-np.abs(z)))
        if self.is_built_in and unit == "softmax":
            z = z - z.max(axis=-2, keepdims=True)
            return z.shape[-2] * t * (np.log(np.exp(z).sum(axis=-2, keepdims=True)) - z)
        return super().each(trace, t)

    def delta(self, trace: Trace, t: Array, sample_weight: Array) -> Array:
        y, unit = trace.values[-1], trace.output_activation.name
        if self.is_built_in and unit == "sigmoid":
            return sample_weight * (y - t)
        if self.is_built_in and unit == "softmax":
            return y.shape[-2] * sample_weight * (y - t)
        return super().delta(trace, t, sample_weight)


class Squared(Loss):
    """Squared error. Large misses count far more than small ones."""

    formula, slope_formula = "(a - t)², for the target t", "2·(a - t)"
    working = "({a} - {t})²"

    def forward(self, y: Array, t: Array) -> Array:
        return (y - t) ** 2

    def derivative(self, y: Array, t: Array) -> Array:
        return 2 * (y - t)


class Absolute(Loss):
    """Absolute error. Every miss pulls equally hard, however small."""

    formula, slope_formula = "|a - t|, for the target t", "the sign of (a - t)"
    working = "|{a} - {t}|"

    def forward(self, y: Array, t: Array) -> Array:
        return np.abs(y - t)

    def derivative(self, y: Array, t: Array) -> Array:
        return np.sign(y - t)
