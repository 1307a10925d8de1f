"""Checking a circuit against a table, and telling a wrong circuit from a wrong brain."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.engines.simulator import Mode
from gatebrain.circuits.expected import ANY, Expected
from gatebrain.circuits.faults import Fault
from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.model.ports import numbers
from gatebrain.tables.table import Array

Report = Callable[[int], object]  # is told how many rows are done


class WrongRow(NamedTuple):
    """The first row at which the circuit's outputs are not the table's."""

    row: int  # from 1
    line: int | None
    time: str | None
    inputs: dict[str, int]  # buses as numbers
    wanted: dict[str, int]  # the outputs that are wrong
    got: dict[str, int]
    blame: str  # "circuit" if ideal gates are wrong there too, else "brain"
    fault: Fault | None
    oscillation: str | None


class Verdict(NamedTuple):
    """`wrong` is None if the table is met both on ideal gates and on the brain's."""

    rows: int  # those that want a value of some output
    wrong: WrongRow | None
    ideal_wrong_row: int | None  # the first that ideal gates get wrong
    blank_rows: int  # those that compare nothing
    unchecked: list[str]  # the outputs that no row compares


Finding = tuple[WrongRow | None, int | None]  # as in a Verdict


def against(
    circuit: Circuit, brain: Brain, mode: Mode, expected: Expected, report: Report = int
) -> Verdict:
    if expected.times or circuit.wiring.loops:
        wrong, ideal_row = _row_by_row(LiveCircuit(circuit, brain, mode), expected, report)
    else:
        wrong, ideal_row = _in_blocks(circuit, brain, mode, expected, report)
    rows = expected.compared_rows
    return Verdict(rows, wrong, ideal_row, len(expected.inputs) - rows, expected.unchecked(circuit))


def _in_blocks(
    circuit: Circuit, brain: Brain, mode: Mode, expected: Expected, report: Report
) -> Finding:
    ours, ideal = (_first_wrong(circuit, gates, mode, expected, report) for gates in (brain, None))
    ideal_row = ideal and ideal[0] + 1
    # A wrong brain may happen to hide a wrong circuit. On a tie, the circuit is to blame.
    if (found := min(filter(None, (ideal, ours)), key=lambda f: f[0], default=None)) is None:
        return None, None
    row, bits = found
    inputs = dict(zip(circuit.inputs, expected.inputs[row].tolist()))
    live = LiveCircuit(circuit, brain, mode, inputs)
    if found is ours and circuit.wiring.is_clocked:
        next(islice(replay(live, expected), row, None))
    return _wrong_row(live, expected, row, bits, is_circuit_wrong=found is ideal), ideal_row


def differs(bits: Array, wanted: Array) -> Array:
    return np.asarray((bits != wanted) & (wanted != ANY))


def _first_wrong(
    circuit: Circuit, brain: Brain | None, mode: Mode, expected: Expected, report: Report
) -> tuple[int, Array] | None:
    """That row's index, and the outputs for it."""
    for block, bits in circuit.run_in_blocks(brain, mode, expected.inputs):
        if (wrong := differs(bits, expected.outputs[block]).any(axis=1)).any():
            return block.start + int(wrong.argmax()), bits[wrong.argmax()]
        report(block.stop)
    return None


def _row_by_row(live: LiveCircuit, expected: Expected, report: Report) -> Finding:
    wrong, outputs = None, live.circuit.wiring.outputs
    for row in replay(live, expected):
        got, ideal = live.values[outputs] > 0.5, live.ideal_values[outputs]
        if differs(ideal, expected.outputs[row]).any() or live.oscillates_on_ideal_gates:
            wrong = wrong or _wrong_row(live, expected, row, ideal, is_circuit_wrong=True)
            return wrong, row + 1
        if not wrong and (differs(got, expected.outputs[row]).any() or live.oscillation):
            wrong = _wrong_row(live, expected, row, got, is_circuit_wrong=False)
        report(row)
    return wrong, None


def replay(live: LiveCircuit, expected: Expected) -> Iterator[int]:
    """Bring `live` to each row in turn."""
    sampled = None
    for row, bits in enumerate(expected.inputs):
        if row and not expected.times:
            live.clock()
        live.set(dict(zip(live.circuit.inputs, bits.tolist())))
        if expected.times:
            clocks, is_sampling = expected.times[row]
            if sampled and live.clocks < clocks:
                live.clock(sampled)
                sampled = None
            live.run(clocks - live.clocks)
            sampled = live.sample() if is_sampling else sampled
        yield row


def _wrong_row(
    live: LiveCircuit, expected: Expected, row: int, bits: Array, is_circuit_wrong: bool
) -> WrongRow:
    circuit, table = live.circuit, expected.outputs[row]
    got, wanted = (
        numbers(circuit.output_groups, dict(zip(circuit.outputs, values)))
        for values in (bits, np.where(table == ANY, bits, table))
    )
    names = [name for name in got if got[name] != wanted[name]]
    wrong_nets = [net for net, is_wrong in zip(circuit.outputs, differs(bits, table)) if is_wrong]
    return WrongRow(
        row + 1,
        expected.lines[row] if expected.lines else None,
        str(expected.times[row]) if expected.times else None,
        numbers(circuit.input_groups, dict(zip(circuit.inputs, expected.inputs[row]))),
        {name: wanted[name] for name in names},
        {name: got[name] for name in names},
        "circuit" if is_circuit_wrong else "brain",
        None if is_circuit_wrong else live.fault_behind(wrong_nets),
        live.oscillation,
    )
