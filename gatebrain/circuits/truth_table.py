"""A circuit's truth table, on ideal gates."""

from pathlib import Path

import numpy as np

from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.judging import UNDRIVEN, ideal_outputs, rests_on_open_pin, undriven_outputs
from gatebrain.circuits.reading import open_circuit
from gatebrain.errors import GatebrainError, quoted
from gatebrain.tables.table import MAX_ROWS, Table, check_size, every_row

MAX_INPUTS = MAX_ROWS.bit_length() - 1


def table_in_file(path: Path) -> Table:
    return table_of(open_circuit(path))


def table_of(circuit: Circuit) -> Table:
    """A bus's highest bit comes first, so that its columns read as a binary number."""
    if cause := _why_none(circuit):
        raise GatebrainError(f"{circuit.name} has no truth table: {cause}.")
    inputs, outputs = (
        tuple(net for nets in groups.values() for net in reversed(nets))
        for groups in (circuit.input_groups, circuit.output_groups)
    )
    if len(inputs) > MAX_INPUTS:
        raise GatebrainError(
            f"{circuit.name} has {len(inputs):,} inputs, which is past the limit of {MAX_INPUTS} "
            "for a circuit's truth table."
        )
    check_size(circuit.name, 2 ** len(inputs), len(inputs), len(outputs))
    rows = every_row(len(inputs))
    in_its_order = rows.astype("uint8")[:, [inputs.index(net) for net in circuit.inputs]]
    given = ideal_outputs(circuit, in_its_order)
    for net, is_undriven in zip(circuit.outputs, undriven_outputs(circuit)):
        if is_undriven:
            cause = f"nothing drives the output {quoted(net)}"
            raise GatebrainError(f"{circuit.name} has no truth table: {cause}.")
    notes = circuit.notes + ("It reads an open pin, as 0.",) * rests_on_open_pin(circuit)
    targets = given[:, [circuit.outputs.index(net) for net in outputs]]
    if (is_open := targets == UNDRIVEN).any():  # as the table of one of its brains leaves it
        targets = np.where(is_open, np.nan, targets)
    return Table(circuit.name, inputs, outputs, rows, targets, notes=notes)


def _why_none(circuit: Circuit) -> str:
    wiring = circuit.wiring
    if wiring.flip_flops or len(wiring.blocks) > len(wiring.brains):
        return "it has memory, so its outputs depend on more than its inputs"
    if wiring.loops:
        return f"the loop through {quoted(wiring.loops[0])} can act as memory"
    if not (circuit.inputs and circuit.outputs):
        return "it needs at least one input and one output"
    return ""
