"""What a step asks for, checked against the real weights."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from msgspec import Struct

from gatebrain.brains.brain import Brain
from gatebrain.brains.questions import row_text
from gatebrain.circuits.live import LiveCircuit
from gatebrain.errors import counted, shortened, unknown
from gatebrain.ui.activity import (
    Neuron,
    hidden_neurons,
    is_off,
    value_names,
)


def neuron_named(brain: Brain, name: str) -> Neuron:
    neurons = {
        known: Neuron(layer, unit)
        for layer in range(len(brain.shape) - 1)
        for unit, known in enumerate(value_names(brain, layer))
    }
    if name not in neurons:
        raise unknown("neuron", name, neurons)
    return neurons[name]


class Goal(Struct, forbid_unknown_fields=True):
    """What a step asks of the brain and the circuit. It is met when all that is given holds."""

    hidden_at_most: int | None = None
    off: int = 0  # at least so many neurons are switched off
    epochs: int = 0  # at least
    finished: bool = False  # a run has ended
    right: int | Literal["all"] = 0  # at least so many rows
    wrong: int = 0  # at least
    learned: bool = False
    error_below: float | None = None
    held_out_error_below: float | None = None
    circuit: Literal["right", "wrong"] | None = None  # on its present inputs
    clocks: int = 0  # the circuit has had at least so many

    def lacking(self, brain: Brain, live: LiveCircuit | None) -> str:
        """What is still wrong, in a sentence; nothing once the goal is met."""
        return next(self._faults(brain, live), "")

    def _faults(self, brain: Brain, live: LiveCircuit | None) -> Iterator[str]:
        if self.off and (off := _switched_off(brain)) < self.off:
            yield f"{counted(off, 'neuron')} switched off so far."
        if brain.epochs < self.epochs:
            yield f"{brain.epochs} of {counted(self.epochs, 'epoch')} so far."
        if self.finished and not brain.ending:
            yield "Training has not finished yet." if brain.epochs else "Training has not started."
        yield from self._faults_in_answers(brain)
        hidden = sum(brain.shape[1:-1])
        if self.hidden_at_most is not None and hidden > self.hidden_at_most:
            yield f"That works with {counted(hidden, 'hidden neuron')}. Now try with fewer."
        if (clocks := live.clocks if live else 0) < self.clocks:
            yield f"{clocks} of {counted(self.clocks, 'clock')} so far."
        if self.circuit and not (live and live.is_right == (self.circuit == "right")):
            now = "differs from" if self.circuit == "right" else "agrees with"
            inputs = " for these inputs" if not live or live.inputs else ""
            yield f"The brain {now} ideal gates{inputs}."

    def _faults_in_answers(self, brain: Brain) -> Iterator[str]:
        wrong, rows = brain.score.wrong, np.count_nonzero(brain.taught)
        wanted = rows if self.right == "all" or self.learned else self.right
        if rows - len(wrong) < wanted:
            example = f" One that is wrong: {_spelled_out(brain, wrong[0])}." if len(wrong) else ""
            yield f"{rows - len(wrong)} of {rows} right.{example}"
        if len(wrong) < self.wrong:
            yield f"{rows - len(wrong)} of {rows} are still right."
        if self.learned and not brain.learned:
            yield "All are right, but some only just. It needs more training."
        if self.error_below is not None and not brain.error < self.error_below:
            yield f"The error over all rows is {brain.error:.3g}; the goal is {self.error_below:g}."
        if (most := self.held_out_error_below) is not None:
            if (error := brain.held_out_error) is None:
                yield "This needs rows that are held out, as many as the lesson holds out."
            elif not error < most:
                yield f"The held-out error is {error:.3g}. It must be below {most:g}."


def _switched_off(brain: Brain) -> int:
    return sum(is_off(brain, neuron) for neuron in hidden_neurons(brain.network.architecture))


def _spelled_out(brain: Brain, row: int) -> str:
    table = brain.table
    if brain.knows_gates or not table.is_logic:
        return shortened(row_text(table, table.inputs[row]))
    return shortened(", ".join(f"{n}={x:g}" for n, x in zip(table.input_names, table.inputs[row])))
