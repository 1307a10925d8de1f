"""How wrong an answer is.

`each` gives the loss of every output y against its target t. `delta` gives the output layer's
error term dE/dz, where the error E is the sum of share · loss. Arrays are (..., outputs, rows).
"""

import numpy as np

from gatebrain.nn import Array
from gatebrain.nn.activations import log_softmax
from gatebrain.nn.network import Layer


class Loss:
    title: str

    def each(self, layer: Layer, z: Array, y: Array, t: Array) -> Array:
        raise NotImplementedError

    def derivative(self, y: Array, t: Array) -> Array:
        raise NotImplementedError

    def delta(self, layer: Layer, z: Array, y: Array, t: Array, share: Array) -> Array:
        return layer.activation.backward(z, y, layer.slopes, share * self.derivative(y, t))


class Squared(Loss):
    title = "squared error"

    def each(self, layer: Layer, z: Array, y: Array, t: Array) -> Array:
        loss: Array = (y - t) ** 2
        return loss

    def derivative(self, y: Array, t: Array) -> Array:
        slope: Array = 2 * (y - t)
        return slope


class Absolute(Loss):
    title = "absolute error"

    def each(self, layer: Layer, z: Array, y: Array, t: Array) -> Array:
        loss: Array = np.abs(y - t)
        return loss

    def derivative(self, y: Array, t: Array) -> Array:
        slope: Array = np.sign(y - t)
        return slope


class CrossEntropy(Loss):
    """-ln of the probability given to the right answer.

    It is computed from z, because y rounds to 0 or 1 when z is huge. Its derivative cancels the
    sigmoid's or the softmax's and leaves dE/dz = y - t: a confidently wrong output still learns.
    """

    title = "cross-entropy"

    def each(self, layer: Layer, z: Array, y: Array, t: Array) -> Array:
        if layer.activation.name == "softmax":
            return np.asarray(-t * log_softmax(z) * _classes(layer))
        # ln(1 + e^z) - t·z, arranged so that the exponent is never positive
        loss: Array = ((z > 0) - t) * z + np.log1p(np.exp(-np.abs(z)))
        return loss

    def delta(self, layer: Layer, z: Array, y: Array, t: Array, share: Array) -> Array:
        delta: Array = share * (y - t)
        if layer.activation.name == "softmax":
            delta *= _classes(layer)
        return delta


def _classes(layer: Layer) -> int:
    """A row's class is one answer spread over this many outputs, so it gets all their shares."""
    return int(layer.weights.shape[-2])


LOSSES: dict[str, Loss] = {
    "cross-entropy": CrossEntropy(),
    "squared": Squared(),
    "absolute": Absolute(),
}
