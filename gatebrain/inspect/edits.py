"""The edits that Inspect makes to the brain on show."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.inspect.neurons.activity import Neuron, with_outgoing
from gatebrain.tables.table import Array
from gatebrain.ui.work import Work


class Edit(NamedTuple):
    """As `Session.edit` takes it."""

    brain: Brain
    switched_off: dict[tuple[int, int], Array] | None = None
    what: Hashable = None


def moved(amounts: Array, work: Work) -> Edit:
    network = work.shown.network.copy()
    network.parameters[:] += amounts
    return Edit(work.shown.with_network(network), what=(amounts != 0).tobytes())


def switched(neuron: Neuron, work: Work) -> Edit:
    """Off or, if it is off, on again with the outgoing weights that it had."""
    brain, off = work.shown, dict(work.switched_off)
    outgoing = off.pop(neuron, None)
    if outgoing is None:
        off[neuron] = brain.network.layers[neuron.layer + 1].weights[:, neuron.unit]
        outgoing = np.zeros_like(off[neuron])
    return Edit(with_outgoing(brain, neuron, outgoing), off)
