"""Comparing a circuit of learned gates with the same circuit of ideal ones."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.engines.memories import State
from gatebrain.circuits.engines.simulator import Mode, Simulator
from gatebrain.circuits.faults import Fault, first_fault
from gatebrain.circuits.model.hierarchy import with_blocks_cut_out
from gatebrain.circuits.model.netlist import Netlist
from gatebrain.circuits.model.ports import numbers
from gatebrain.circuits.model.wiring import Wiring
from gatebrain.tables.table import Array, to_bits

EXHAUSTIVE_BITS = 20
RANDOM_VECTORS = 2**20
ANALOG_RANDOM_VECTORS = 2**12
BLOCK_BITS = 2**24


class CounterExample(NamedTuple):
    """Inputs on which the brain's circuit and the ideal one differ."""

    inputs: dict[str, int]  # buses as numbers
    state: dict[str, int]
    outputs: dict[str, int]
    ideal: dict[str, int]
    oscillation: str | None
    fault: Fault | None = None  # where there is more than one brain that could be to blame


class Check(NamedTuple):
    """The result of comparing a brain's circuit with the ideal one."""

    exhaustive: bool
    vectors: int
    mismatches: int
    example: CounterExample | None


def check(
    circuit: Circuit, brain: Brain, mode: Mode, report: Callable[[float], object] = float
) -> Check:
    """Memory counts as further inputs, and what is stored in it as further outputs.

    A memory block may hold anything, so what is read from it is an input too, and all that goes
    into it is an output. `report` is told what share of the work is done.
    """
    netlist = with_blocks_cut_out(circuit.netlist)
    wiring = Wiring(netlist) if circuit.wiring.blocks else circuit.wiring
    simulators = [Simulator(wiring, gates, mode, wiring.outputs) for gates in (brain, None)]
    width = wiring.first_read - 2
    exhaustive = width <= EXHAUSTIVE_BITS
    total = 2**width if exhaustive else ANALOG_RANDOM_VECTORS if mode.analog else RANDOM_VECTORS
    step = max(64, BLOCK_BITS // (width + len(wiring.outputs)) // 64 * 64)
    rng = np.random.default_rng(mode.seed)
    remembered = [*wiring.flip_flops, *wiring.loops]
    mismatches, example = 0, None
    for start in range(0, total, step):
        report(start / total)
        count = min(step, total - start)
        if exhaustive:
            bits = to_bits(np.arange(start, start + count), width + 1)[:, 1:]
        else:
            octets = np.frombuffer(rng.bytes(count * width // 8), np.uint8)
            bits = np.unpackbits(octets).reshape(count, width)
        inputs, memory = bits[:, : wiring.inputs], bits[:, wiring.inputs :]
        ours, ideal = (simulator.settle(inputs, State(memory), start) for simulator in simulators)
        got, wanted = (np.hstack([m.values, m.clocked.bits]) > 0.5 for m in (ours, ideal))
        differ = got != wanted
        if not differ.any() and not ours.restless.any():
            continue
        bad = differ.any(axis=1) | ours.restless.any(axis=1)
        mismatches += int(bad.sum())
        if example is None:
            row = int(bad.argmax())
            names = [*netlist.outputs, *(f"next {net}" for net in remembered)]
            groups = circuit.output_groups | {
                name: (name,) for name in names[len(circuit.outputs) :]
            }
            given = dict(zip(netlist.inputs, inputs[row]))
            blocks = circuit.netlist.blocks.items()
            read = {f"{path}out": block.out for path, block in blocks if not block.brain}
            example = CounterExample(
                numbers(circuit.input_groups, given),
                dict(zip(remembered, memory[row].tolist())) | numbers(read, given),
                numbers(groups, dict(zip(names, got[row]))),
                numbers(groups, dict(zip(names, wanted[row]))),
                circuit.oscillation(ours.restless[row], wiring)
                if ours.restless[row].any()
                else None,
                _fault(netlist, wiring, brain, mode, bits[[row]]) if wiring.brains else None,
            )
    return Check(exhaustive, total, mismatches, example)


def _fault(netlist: Netlist, wiring: Wiring, brain: Brain, mode: Mode, row: Array) -> Fault | None:
    """Without noise, since a row that is run by itself would meet other noise than it did."""
    inputs, memory = row[:, : wiring.inputs], State(row[:, wiring.inputs :])
    quiet, every_wire = mode._replace(noise=0), range(wiring.wires)
    ours, ideal = (
        Simulator(wiring, gates, quiet, every_wire).settle(inputs, memory).values[0]
        for gates in (brain, None)
    )
    wires = [*wiring.outputs, *wiring.next_memory]
    return first_fault(netlist, wiring, ours, (ours > 0.5) != ideal, wires)
