"""How a network learns, in NumPy. It needs nothing else from gatebrain. Read it in this order:

    loop          forward, loss, backward, update
    network       the forward pass, and backpropagation
    activations   what a neuron does with its sum
    losses        how wrong an answer is
    optimizers    which way to step
    initializers  the first weights
    penalties     a price on large weights

levenberg_marquardt is an optimiser of another kind, for later.

Each example is a column, so a layer computes z = W @ a + b on arrays of shape (units, rows).
Any array may have more axes in front, written `...`. That is how many seeds train at once.
"""

from gatebrain.nn.activations import Activation, Linear, ReLU, Sigmoid, Softmax, Tanh
from gatebrain.nn.initializers import random_network
from gatebrain.nn.levenberg_marquardt import LevenbergMarquardt
from gatebrain.nn.loop import Examples, descend, mini_batches
from gatebrain.nn.losses import Absolute, CrossEntropy, Loss, Squared
from gatebrain.nn.network import Architecture, Layer, Network, Trace
from gatebrain.nn.optimizers import Adam, Descent, Momentum, Optimizer
from gatebrain.nn.part import Part
from gatebrain.nn.penalties import Penalty

__all__ = [
    "Absolute", "Activation", "Adam", "Architecture", "CrossEntropy", "Descent",
    "Examples", "Layer", "LevenbergMarquardt", "Linear", "Loss", "Momentum", "Network", "Optimizer",
    "Part", "Penalty", "ReLU", "Sigmoid", "Softmax", "Squared", "Tanh", "Trace", "descend",
    "mini_batches", "random_network",
]  # fmt: skip
