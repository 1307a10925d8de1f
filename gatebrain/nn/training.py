"""The training loop. The app, the commands, the library and sweeps all drive this one."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator

from gatebrain.nn.examples import Examples, Reading, measure, read
from gatebrain.nn.optimizers import Descent


def epochs(
    optimizer: Descent, examples: Examples, batch_size: int, rngs: Sequence[Generator]
) -> Iterator[Reading]:
    """Yield how the optimiser's networks are doing: now, and after every epoch, for ever.

    The loop has no state of its own. Whoever changes the networks between two epochs drops this
    generator and starts another.
    """
    network, loss = optimizer.network, optimizer.loss
    whole_table, trace = batch_size >= examples.rows, None
    while True:
        if whole_table:
            trace = trace or network.forward(examples.inputs)  # serves the reading and the step
            yield read(network, trace, examples, loss)
            trace = optimizer.step(trace, examples)
        else:
            yield measure(network, examples, loss)
            for batch in batches(examples, batch_size, rngs):
                optimizer.step(network.forward(batch.inputs), batch)


def batches(examples: Examples, size: int, rngs: Sequence[Generator]) -> Iterator[Examples]:
    """The rows in a new random order, `size` at a time."""
    shuffled = examples.shuffled(np.stack([rng.permutation(examples.rows) for rng in rngs]))
    # Scale the shares so that a batch's gradient estimates the whole table's.
    shuffled.share[:] *= examples.rows / size
    for start in range(0, examples.rows, size):
        yield shuffled.part(slice(start, start + size))
