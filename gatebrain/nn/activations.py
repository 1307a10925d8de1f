"""What a neuron does with its sum z. Arrays are (..., units, rows).

To add one, write a class here with `forward` and `derivative`. The rest is optional: `formula`
and `slope_formula` go into explanations, and `python` and `onnx` into exports.
"""

from copy import copy

import numpy as np

from gatebrain.nn.arrays import Array
from gatebrain.nn.part import Part


class Activation(Part):
    """An activation function, a = f(z), for each number on its own."""

    built_in = {}
    places: tuple[str, ...] = ("hidden",)  # the layers that the options offer it for
    bends_once = False  # f' has no peak or dip but at 0, which proofs of margins rely on
    sums_per_unit = 1
    learns = 0  # how many numbers of its own each unit learns

    def forward(self, z: Array) -> Array:
        raise NotImplementedError

    def derivative(self, z: Array) -> Array:
        raise NotImplementedError

    def backward(self, z: Array, upstream: Array) -> Array:
        """The chain rule: from `upstream`, which is dE/da, to dE/dz = dE/da · f'(z)."""
        return upstream * self.derivative(z)

    def using(self, learned: Array) -> "Activation":
        """This activation as part of a layer, which keeps the numbers that it learns."""
        return self

    def own_gradient(self, z: Array, upstream: Array) -> Array:
        """dE/dp for each number p that it learns."""
        raise NotImplementedError


class ReLU(Activation):
    """A unit whose sum is negative gives 0, and passes no gradient back."""

    formula, slope_formula = "max(z, 0)", "1 if z > 0, else 0"
    python, onnx = "[max(z, 0.0) for z in sums]", "Relu"
    bends_once = True

    def forward(self, z: Array) -> Array:
        return np.maximum(z, 0)

    def derivative(self, z: Array) -> Array:
        return z > 0


class LeakyReLU(Activation):
    """A ReLU with a small slope below 0, so that no unit is ever quite dead."""

    name = "leaky-relu"
    formula, slope_formula = "z if z > 0, else 0.1·z", "1 if z > 0, else 0.1"
    python, onnx = "[z if z > 0 else 0.1 * z for z in sums]", "LeakyRelu"
    onnx_attributes = {"alpha": 0.1}
    bends_once = True

    def forward(self, z: Array) -> Array:
        return np.maximum(z, 0.1 * z)

    def derivative(self, z: Array) -> Array:
        return np.where(z > 0, 1, z.dtype.type(0.1))


class PReLU(Activation):
    """A leaky ReLU in which each unit learns its own slope."""

    formula, slope_formula = "z if z > 0, else slope·z", "1 if z > 0, else the slope"
    python, onnx = "[z if z > 0 else s * z for z, s in zip(sums, layer['slopes'])]", "PRelu"
    bends_once = True
    learns = 1
    slopes: Array = 0.25  # to begin with

    def forward(self, z: Array) -> Array:
        return np.where(z > 0, z, self.slopes * z)

    def derivative(self, z: Array) -> Array:
        return np.where(z > 0, 1, self.slopes)

    def using(self, learned: Array) -> Activation:
        in_layer = copy(self)
        in_layer.slopes = learned
        return in_layer

    def own_gradient(self, z: Array, upstream: Array) -> Array:
        return (upstream * np.minimum(z, 0)).sum(axis=-1)


class Abs(Activation):
    """A fold at 0. One such unit can make XOR."""

    formula, slope_formula = "|z|", "the sign of z"
    python, onnx = "[abs(z) for z in sums]", "Abs"
    bends_once = True

    def forward(self, z: Array) -> Array:
        return np.abs(z)

    def derivative(self, z: Array) -> Array:
        return np.sign(z)


class Maxout(Activation):
    """Unit j has two sums, 2j and 2j + 1, and passes on the larger. Only that one learns."""

    formula, slope_formula = "the larger of its two sums", "1 for the larger sum, else 0"
    python, onnx = "[max(pair) for pair in zip(sums[0::2], sums[1::2])]", "Max"
    bends_once = True
    sums_per_unit = 2

    def forward(self, z: Array) -> Array:
        return np.maximum(z[..., 0::2, :], z[..., 1::2, :])

    def derivative(self, z: Array) -> Array:
        first_won = z[..., 0::2, :] >= z[..., 1::2, :]
        return np.stack([first_won, ~first_won], axis=-2).reshape(z.shape)

    def backward(self, z: Array, upstream: Array) -> Array:
        return upstream.repeat(2, axis=-2) * self.derivative(z)


class Sigmoid(Activation):
    """Squeezes any sum to between 0 and 1."""

    formula, slope_formula = "1 / (1 + e^-z)", "a·(1 - a)"
    python, onnx = "[0.5 + 0.5 * math.tanh(z / 2) for z in sums]", "Sigmoid"
    places, bends_once = ("hidden", "output"), True

    def forward(self, z: Array) -> Array:
        return 0.5 + 0.5 * np.tanh(z / 2)  # equal to 1 / (1 + e^-z), and cannot overflow

    def derivative(self, z: Array) -> Array:
        a = self.forward(z)
        return a * (1 - a)


class Tanh(Activation):
    """Squeezes any sum to between -1 and 1."""

    formula, slope_formula = "tanh(z)", "1 - a²"
    python, onnx = "[math.tanh(z) for z in sums]", "Tanh"
    bends_once = True

    def forward(self, z: Array) -> Array:
        return np.tanh(z)

    def derivative(self, z: Array) -> Array:
        return 1 - np.tanh(z) ** 2


class Softmax(Activation):
    """Outputs that add up to 1. Each depends on every sum: da_i/dz_j = a_i · ([i = j] - a_j)."""

    formula, onnx = "e^z / Σ e^z", "Softmax"
    python = "[1 / sum(math.exp(min(other - z, 700)) for other in sums) for z in sums]"
    places = ("output",)

    def forward(self, z: Array) -> Array:
        powers = np.exp(z - z.max(axis=-2, keepdims=True))  # the shift cancels, and keeps it finite
        return powers / powers.sum(axis=-2, keepdims=True)

    def backward(self, z: Array, upstream: Array) -> Array:
        a = self.forward(z)
        return a * (upstream - (upstream * a).sum(axis=-2, keepdims=True))


class Linear(Activation):
    """No bend at all."""

    formula, slope_formula = "z", "1"
    python, onnx = "sums", "Identity"
    places, bends_once = ("hidden", "output"), True

    def forward(self, z: Array) -> Array:
        return z

    def derivative(self, z: Array) -> Array:
        return np.ones_like(z)

    def backward(self, z: Array, upstream: Array) -> Array:
        return upstream
