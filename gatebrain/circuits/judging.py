"""Judging a design, on ideal gates, by every row of what is expected of it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gatebrain.circuits.against import differs
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.engines.memories import PartAnswers
from gatebrain.circuits.engines.simulator import Mode, Simulator
from gatebrain.circuits.expected import ANY, Expected, Time
from gatebrain.circuits.model.building import OPEN
from gatebrain.errors import GatebrainError, quoted, shortened
from gatebrain.tables.table import Array

MOST_ROWS_WITH_A_LOOP = 20_000  # since they are run one at a time
UNDRIVEN, RESTLESS = 2, 3  # in place of an output's bit: nothing drives it, or a loop never settles
GUESSES = "a part guesses"


class Doubt(NamedTuple):
    """A reason why a design that gets every row right may yet be wrong."""

    label: str
    sentence: str


class Judgement(NamedTuple):
    """What a design gives in each row, and which rows that makes wrong."""

    expected: Expected
    given: Array  # (rows, outputs)
    wrong_rows: Array  # their indices
    compared: int  # rows that want a value of some output, or are wrong whatever they want
    doubts: list[Doubt]

    @property
    def right(self) -> int:
        return self.compared - len(self.wrong_rows)

    @property
    def passes(self) -> bool:
        """Of a sampled comparison, this says only that no row of the sample is wrong."""
        return 0 < self.right == self.compared and not self.doubts


def judge(circuit: Circuit, expected: Expected) -> Judgement:
    if circuit.wiring.loops and len(expected.inputs) > MOST_ROWS_WITH_A_LOOP:
        raise GatebrainError(
            f"A design with a loop is judged on up to {MOST_ROWS_WITH_A_LOOP:,} rows. "
            f"Break the loop through {quoted(circuit.wiring.loops[0])}."
        )
    given = ideal_outputs(circuit, expected.inputs, expected.times)
    is_wrong = (differs(given, expected.outputs) | (given == RESTLESS)).any(axis=1)
    compared = int((is_wrong | (expected.outputs != ANY).any(axis=1)).sum())
    doubts = []
    if unchecked := expected.unchecked(circuit):
        names = shortened(", ".join(unchecked), 60)
        doubts.append(Doubt("partly tested", f"Never compared: {names}."))
    if rests_on_open_pin(circuit):
        doubts.append(Doubt("pins open", "It reads an open pin."))
    unknown = (given == UNDRIVEN) & (expected.outputs != ANY)
    if unknown[:, ~undriven_outputs(circuit)].any():
        names = ", ".join(part.name for part in circuit.brain_parts if part.answers.has_open_bits)
        sentence = f"It needs an answer that the table of {shortened(names, 60)} leaves open."
        doubts.append(Doubt(GUESSES, sentence))
    if circuit.wiring.remembers and not expected.is_sequence:
        doubts.append(Doubt("in this order", "It remembers, so another order of rows may fail."))
    return Judgement(expected, given, np.flatnonzero(is_wrong), compared, doubts)


def ideal_outputs(circuit: Circuit, rows: Array, times: Sequence[Time] = ()) -> Array:
    """Each is 0, 1, UNDRIVEN or RESTLESS. Without `times`, there is a clock after each row.

    An output that changes with what a brain's table leaves open is UNDRIVEN, whatever its weights.
    """
    given = _outputs(circuit, rows, times, open_bits=0)
    if any(part.answers.has_open_bits for part in circuit.brain_parts):
        given[given != _outputs(circuit, rows, times, open_bits=1)] = UNDRIVEN
    given[:, undriven_outputs(circuit)] = UNDRIVEN
    return given


def _outputs(circuit: Circuit, rows: Array, times: Sequence[Time], open_bits: int) -> Array:
    wiring = circuit.wiring
    parts = PartAnswers.of(wiring, True, open_bits)
    if wiring.loops or (times and wiring.is_clocked):
        return _row_by_row(Simulator(wiring, None, Mode(), wiring.outputs, parts), rows, times)
    return np.vstack([bits for _, bits in circuit.run_in_blocks(None, Mode(), rows, parts)])


def undriven_outputs(circuit: Circuit) -> Array:
    return np.array([_is_undriven(circuit, net) for net in circuit.outputs], bool)


def _row_by_row(simulator: Simulator, rows: Array, times: Sequence[Time]) -> Array:
    given = np.empty((len(rows), simulator.width), np.uint8)
    memory, sampled, clocks = simulator.first_memory(), None, 0
    for index in range(len(rows)):
        row = rows[[index]]
        moment = simulator.settle(row, memory)
        while times and clocks < times[index].clocks:
            moment = simulator.settle(row, moment.clocked if sampled is None else sampled)
            sampled, clocks = None, clocks + 1
        given[index] = RESTLESS if moment.restless.any() else moment.values[0]
        if not times:
            moment = simulator.settle(row, moment.clocked)
        elif times[index].is_sampling:
            sampled = moment.clocked
        memory = moment.memory
    return given


def _is_undriven(circuit: Circuit, net: str) -> bool:
    parts, seen = circuit.netlist.parts, set()
    while net in parts and parts[net].kind == "wire" and net not in seen:
        seen.add(net)
        net = parts[net].sources[0]
    return net.endswith(OPEN)


def rests_on_open_pin(circuit: Circuit) -> bool:
    """Whether any output does. An open pin reads as 0, which may be right by luck."""
    parts = circuit.netlist.parts
    waiting, seen = list(circuit.outputs), set(circuit.outputs)
    while waiting:
        if (net := waiting.pop()).endswith(OPEN):
            return True
        sources = set(parts[net].sources) - seen if net in parts else set()
        if net in parts and parts[net].kind == "read":
            sources |= set(circuit.netlist.blocks[parts[net].path].write_nets) - seen
        waiting += sources
        seen |= sources
    return False
