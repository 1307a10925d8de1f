"""Running a network over any number of rows, a block at a time, so that memory stays small."""

import numpy as np

from gatebrain.nn import Examples, Loss, Network
from gatebrain.tables.table import Array

CACHED_BYTES = 2**19  # about what stays in the processor's cache between two operations


def examples_of(inputs: Array, targets: Array) -> Examples:
    """From inputs as they are fed, and a table's (rows, outputs) with NaN for "don't care"."""
    targets = targets.T.astype(inputs.dtype, order="C")
    unknown = np.isnan(targets)
    targets[unknown] = 0
    sample_weight = (~unknown).astype(inputs.dtype)
    sample_weight /= max(1, np.count_nonzero(sample_weight))
    return Examples(inputs, targets, sample_weight)


def blocks(network: Network, rows: int) -> list[slice]:
    widest = max(network.architecture.sizes)
    step = max(256, CACHED_BYTES // network.parameters.itemsize // widest)
    return [slice(start, start + step) for start in range(0, rows, step)]


def outputs_of(network: Network, inputs: Array) -> Array:
    """The last layer's values, (..., outputs, rows)."""
    parts = [network.forward(inputs[..., b]).values[-1] for b in blocks(network, inputs.shape[-1])]
    return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=-1)


def measure(network: Network, examples: Examples, loss: Loss) -> tuple[Array, Array]:
    """The error, and the outputs."""
    errors, outputs = [], []
    for block in blocks(network, examples.inputs.shape[-1]):
        inputs, targets, sample_weight = examples.columns(block)
        trace = network.forward(inputs)
        errors.append(loss.error(trace, targets, sample_weight))
        outputs.append(trace.values[-1])
    return np.sum(errors, axis=0), np.concatenate(outputs, axis=-1)


def gradient_of(network: Network, examples: Examples, loss: Loss) -> Network:
    """dE/dp for every parameter p, laid out like the network."""
    total = np.zeros_like(network.parameters)
    for block in blocks(network, examples.inputs.shape[-1]):
        inputs, targets, sample_weight = examples.columns(block)
        trace = network.forward(inputs)
        total += network.backward(trace, loss.gradient(trace, targets, sample_weight))
    return Network(network.architecture, total)
