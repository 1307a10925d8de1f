"""What a neuron does with its sum z.

`forward` gives the activation a = f(z). `backward` is the chain rule: from dE/da it gives the
error term dE/dz = f'(z) · dE/da. Arrays are (..., units, rows). Only PReLU uses `slopes`.
"""

import numpy as np

from gatebrain.nn import Array, filled

LEAK = 0.1
_HALF = np.array(0.5, np.float32)  # as an array, NumPy need not convert it at every call


class Activation:
    name: str
    sums_per_unit = 1
    learns_slope = False

    def forward(self, z: Array, slopes: Array) -> Array:
        raise NotImplementedError

    def derivative(self, z: Array, a: Array, slopes: Array) -> Array:
        raise NotImplementedError

    def backward(self, z: Array, a: Array, slopes: Array, upstream: Array) -> Array:
        product: Array = upstream * self.derivative(z, a, slopes)
        return product


class Linear(Activation):
    name = "linear"

    def forward(self, z: Array, slopes: Array) -> Array:
        return z

    def derivative(self, z: Array, a: Array, slopes: Array) -> Array:
        return np.ones_like(z)


class ReLU(Activation):
    """max(z, 0). A unit whose sum is negative passes no gradient back."""

    name = "relu"

    def forward(self, z: Array, slopes: Array) -> Array:
        a: Array = np.maximum(z, _zeros(z))
        return a

    def derivative(self, z: Array, a: Array, slopes: Array) -> Array:
        return z > 0


class PReLU(Activation):
    """z above 0, and slope · z below, where each unit learns its slope."""

    name = "prelu"
    learns_slope = True

    def forward(self, z: Array, slopes: Array) -> Array:
        return z * self.derivative(z, z, slopes)

    def derivative(self, z: Array, a: Array, slopes: Array) -> Array:
        return np.where(z > 0, 1, slopes)


class LeakyReLU(PReLU):
    """PReLU with a small fixed slope, so that no unit is ever quite dead."""

    name = "leaky-relu"
    learns_slope = False

    def derivative(self, z: Array, a: Array, slopes: Array) -> Array:
        return super().derivative(z, a, z.dtype.type(LEAK))


class Abs(Activation):
    name = "abs"

    def forward(self, z: Array, slopes: Array) -> Array:
        a: Array = np.abs(z)
        return a

    def derivative(self, z: Array, a: Array, slopes: Array) -> Array:
        sign: Array = np.sign(z)
        return sign


class Maxout(Activation):
    """Unit j has two sums, 2j and 2j + 1, and passes on the larger. Only that one learns."""

    name = "maxout"
    sums_per_unit = 2

    def forward(self, z: Array, slopes: Array) -> Array:
        a: Array = np.maximum(z[..., 0::2, :], z[..., 1::2, :])
        return a

    def derivative(self, z: Array, a: Array, slopes: Array) -> Array:
        won = z == a.repeat(2, axis=-2)
        won[..., 1::2, :] &= ~won[..., 0::2, :]  # a tie goes to the first
        return np.asarray(won)

    def backward(self, z: Array, a: Array, slopes: Array, upstream: Array) -> Array:
        return super().backward(z, a, slopes, upstream.repeat(2, axis=-2))


class Sigmoid(Activation):
    """1 / (1 + e^-z), written as (1 + tanh(z / 2)) / 2, which is equal and cannot overflow."""

    name = "sigmoid"

    def forward(self, z: Array, slopes: Array) -> Array:
        a: Array = _HALF + _HALF * np.tanh(_HALF * z)
        return a

    def derivative(self, z: Array, a: Array, slopes: Array) -> Array:
        slope: Array = a * (1 - a)
        return slope


class Tanh(Activation):
    name = "tanh"

    def forward(self, z: Array, slopes: Array) -> Array:
        a: Array = np.tanh(z)
        return a

    def derivative(self, z: Array, a: Array, slopes: Array) -> Array:
        slope: Array = 1 - a * a
        return slope


class Softmax(Activation):
    """e^z, scaled so that each row's outputs add up to 1.

    Every output depends on every sum: da_i/dz_j = a_i · ([i = j] - a_j).
    """

    name = "softmax"

    def forward(self, z: Array, slopes: Array) -> Array:
        a: Array = np.exp(log_softmax(z))
        return a

    def backward(self, z: Array, a: Array, slopes: Array, upstream: Array) -> Array:
        delta: Array = a * (upstream - (upstream * a).sum(axis=-2, keepdims=True))
        return delta


def _zeros(z: Array) -> Array:
    """NumPy compares with an array of zeros several times faster than with the number 0."""
    return filled(0, (1,) * (z.ndim - 2) + z.shape[-2:], z.dtype)


def log_softmax(z: Array) -> Array:
    shifted = z - z.max(axis=-2, keepdims=True)  # changes nothing, and keeps e^z finite
    logs: Array = shifted - np.log(np.exp(shifted).sum(axis=-2, keepdims=True))
    return logs


ACTIVATIONS: dict[str, Activation] = {
    kind.name: kind()
    for kind in (ReLU, LeakyReLU, PReLU, Abs, Maxout, Sigmoid, Tanh, Linear, Softmax)
}
