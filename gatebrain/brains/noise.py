"""The shifted copies of each row that `train_noise` teaches."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from gatebrain.tables.table import Array

NOISY_COPIES = 25


def noisy_copies(inputs: Array, noise: float, are_gates: bool) -> Iterator[Array]:
    """`inputs`, shifted in each of 25 ways. The shifts are the same for every seed."""
    if are_gates:  # a 5 x 5 grid around A and B; an opcode is not a wire
        for a, b in product(np.linspace(-noise, noise, 5), repeat=2):
            yield inputs + np.array([0, 0, 0, a, b])
    else:
        rng = np.random.default_rng(0)
        for copy in range(NOISY_COPIES):
            shifts = rng.uniform(-noise, noise, inputs.shape)
            yield inputs + shifts if copy else inputs
