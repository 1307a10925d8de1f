"""How a network learns, in NumPy. Read in this order:

    activations  what a neuron does with its sum
    network      the forward pass and backpropagation
    losses       how wrong an answer is
    initializers the first weights
    optimizers   from gradient to step (and levenberg_marquardt, a different kind of step)
    training     the loop
    surgery      redrawing and adding hidden units

Each example is a column, so a layer computes z = W @ a + b on arrays of shape (units, rows).
Any array may have leading axes, written `...`: that is how a thousand networks train at once.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@lru_cache(maxsize=16)
def filled(value: float, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    """A constant array, made once. Never write to it."""
    return np.full(shape, value, dtype) if value else np.zeros(shape, dtype)
