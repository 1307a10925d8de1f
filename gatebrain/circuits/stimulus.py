"""Rows of inputs on which to compare two circuits. Those that are random are seeded."""

import numpy as np

from gatebrain.circuits.circuit import Circuit
from gatebrain.tables.table import Array, to_bits

EXHAUSTIVE_BITS = 16
RANDOM_ROWS, CORNER_ROWS = 4096, 512
PHASES, CLOCKS_IN_A_PHASE = 16, 64


def counting_order(circuit: Circuit) -> list[int]:
    """The inputs' places, from the one that changes slowest in a truth table to the fastest."""
    place = {net: index for index, net in enumerate(circuit.inputs)}
    return [place[net] for nets in circuit.input_groups.values() for net in reversed(nets)]


def counting_rows(circuit: Circuit, bits: int, others: Array | int = 0) -> Array:
    """Every value of the last `bits` inputs, while the rest are as in the row `others`."""
    rows = np.zeros((2**bits, len(circuit.inputs)), np.uint8)
    rows[:] = others
    if bits:
        rows[:, counting_order(circuit)[-bits:]] = to_bits(np.arange(2**bits), bits)
    return rows


def sampled_rows(circuit: Circuit) -> Array:
    """The corner cases that chance would miss, such as a long carry, and then random rows."""
    rng, width = np.random.default_rng(0), len(circuit.inputs)
    place = {net: index for index, net in enumerate(circuit.inputs)}
    single = np.eye(min(width, CORNER_ROWS), width, dtype=np.uint8)
    corners, alike = np.zeros((2, CORNER_ROWS, width), np.uint8)
    shared = rng.integers(0, 2, (CORNER_ROWS, width), np.uint8)
    for nets in circuit.input_groups.values():
        columns, size = [place[net] for net in nets], len(nets)
        ends = np.zeros((3, size), np.uint8)  # 0, 1, and the highest bit alone
        ends[1, 0] = ends[2, -1] = 1
        corners[:, columns] = rng.choice(np.vstack([ends, 1 - ends]), CORNER_ROWS)
        alike[:, columns] = shared[:, :size] if size > 1 else rng.integers(0, 2, (CORNER_ROWS, 1))
    flat = np.repeat(np.array([[0], [1]], np.uint8), width, axis=1)
    random = rng.integers(0, 2, (RANDOM_ROWS, width), np.uint8)
    rows = np.vstack([flat, single, 1 - single, corners, alike, random])
    return rows[np.sort(np.unique(rows, axis=0, return_index=True)[1])]


def sequence_rows(circuit: Circuit) -> Array:
    """Inputs for one clock after another.

    Lone inputs are often held for a phase, since a counter that is reset at every other clock
    never gets far. For a latch they change one at a time, so that no race decides the answer.
    """
    rng, width = np.random.default_rng(0), len(circuit.inputs)
    clocks = PHASES * CLOCKS_IN_A_PHASE
    if circuit.wiring.loops and width:
        flips = np.zeros((clocks, width), np.uint8)
        flips[np.arange(clocks), rng.integers(0, width, clocks)] = 1
        return np.bitwise_xor.accumulate(flips)
    chances = rng.choice([0, 0.1, 0.5, 0.9, 1], (PHASES, width))
    in_buses = {net for nets in circuit.input_groups.values() if nets[1:] for net in nets}
    chances[0] = chances[:, [net in in_buses for net in circuit.inputs]] = 0.5
    rows = rng.random((clocks, width)) < np.repeat(chances, CLOCKS_IN_A_PHASE, axis=0)
    return rows.astype(np.uint8)
