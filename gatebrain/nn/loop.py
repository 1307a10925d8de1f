"""The training loop. The app, the commands, the library and sweeps all run this one."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

import numpy as np

from gatebrain.nn.arrays import Array
from gatebrain.nn.losses import Loss
from gatebrain.nn.network import Network, Trace


class Examples(NamedTuple):
    """Rows to learn from."""

    inputs: Array  # (inputs, rows)
    targets: Array  # (outputs, rows)
    sample_weight: Array = None  # of each target, 0 for a don't-care; None for all alike

    def columns(self, rows: slice) -> "Examples":
        sample_weight = None if self.sample_weight is None else self.sample_weight[..., rows]
        return Examples(self.inputs[..., rows], self.targets[..., rows], sample_weight)


class Steering(Protocol):
    """All that the loop asks of an optimiser."""

    def direction(self, gradient: Array) -> Array: ...


def descend(
    network: Network, batches: Iterable[Examples], loss: Loss, optimizer: Steering, rate: Array
) -> Iterator[Trace]:
    """Take one step downhill on each batch. Before each, yield the forward pass to be looked at."""
    for inputs, targets, sample_weight in batches:
        trace = network.forward(inputs)  # forward: what does it answer?
        yield trace
        delta = loss.gradient(trace, targets, sample_weight)  # loss: which way is that wrong?
        gradient = network.backward(trace, delta)  # backward: which weights are to blame?
        network.parameters -= rate * optimizer.direction(gradient)  # update: move them


def mini_batches(examples: Examples, size: int, order: Array) -> Iterator[Examples]:
    """The rows in the given `order`, which is (..., rows), and `size` at a time."""
    inputs, targets, sample_weight = (
        None if array is None else np.moveaxis(array.take(order, axis=-1), 0, -2)
        for array in examples
    )
    rows = order.shape[-1]
    if sample_weight is not None:
        sample_weight = sample_weight * (rows / size)  # so that it estimates the whole gradient
    shuffled = Examples(inputs, targets, sample_weight)
    for start in range(0, rows, size):
        yield shuffled.columns(slice(start, start + size))
