"""The rows that a network is trained on, and how it is doing on them."""

from typing import NamedTuple

import numpy as np

from gatebrain.nn import Array
from gatebrain.nn.losses import Loss
from gatebrain.nn.network import Network, Trace


class Examples(NamedTuple):
    """The leading axis is 1, for rows that all networks share, or has an entry for each."""

    inputs: Array  # (1, inputs, rows)
    targets: Array  # (1, outputs, rows)
    taught: Array  # like targets: 1, or 0 for a don't-care
    share: Array  # like targets: each output's weight in the average

    @classmethod
    def of(cls, inputs: Array, targets: Array) -> "Examples":
        """Examples from (inputs, rows) and (outputs, rows), where a NaN target is a don't-care."""
        inputs, targets = inputs[np.newaxis], targets[np.newaxis]
        known = ~np.isnan(targets)
        taught = known.astype(np.float32, order="C")
        filled = np.where(known, targets, 0).astype(np.float32, order="C")
        return cls(np.ascontiguousarray(inputs), filled, taught, taught / max(1, int(known.sum())))

    @property
    def rows(self) -> int:
        return int(self.inputs.shape[-1])

    def part(self, rows: slice) -> "Examples":
        return Examples(*(array[..., rows] for array in self))

    def shuffled(self, orders: Array) -> "Examples":
        """A copy for each network, with the rows in its own order. `orders` is (networks, rows)."""
        return Examples(*(array[0].take(orders, axis=-1).swapaxes(0, 1) for array in self))


class Reading(NamedTuple):
    error: Array  # (...): the loss, averaged over the taught outputs
    misses: Array  # (..., outputs, rows): |y - t|, and 0 for a don't-care


def read(network: Network, trace: Trace, examples: Examples, loss: Loss) -> Reading:
    z, y = trace.sums[-1], trace.values[-1]
    losses = loss.each(network.layers[-1], z, y, examples.targets)
    error = np.vecdot(losses.reshape(*losses.shape[:-2], -1), examples.share.ravel())
    return Reading(error, np.abs(y - examples.targets) * examples.taught)


def measure(network: Network, examples: Examples, loss: Loss) -> Reading:
    """A forward pass over any number of rows, block by block, and its reading."""
    blocks = network.blocks(examples.rows)
    if len(blocks) == 1:
        return read(network, network.forward(examples.inputs), examples, loss)
    parts = map(examples.part, blocks)
    errors, misses = zip(*(read(network, network.forward(p.inputs), p, loss) for p in parts))
    return Reading(np.sum(errors, axis=0), np.concatenate(misses, axis=-1))
