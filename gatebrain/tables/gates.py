"""The six gates, and the 24-row table generated from their definitions."""

from collections.abc import Callable
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from gatebrain.errors import unknown
from gatebrain.recipe import TableSource
from gatebrain.tables.table import Table

CORNERS = tuple(product((0, 1), repeat=2))  # A and B, in counting order


class Gate(NamedTuple):
    """One of the six gates."""

    name: str
    opcode: int
    rule: Callable[[int, int], int]

    @property
    def label(self) -> str:
        return self.name.upper()

    @property
    def bits(self) -> tuple[int, ...]:
        return tuple(map(int, f"{self.opcode:03b}"))

    @property
    def truth(self) -> tuple[int, ...]:
        """Its output at each of the `CORNERS`."""
        return tuple(self.rule(a, b) for a, b in CORNERS)


GATES = (
    Gate("or", 0b000, lambda a, b: a | b),
    Gate("nor", 0b001, lambda a, b: 1 - (a | b)),
    Gate("and", 0b010, lambda a, b: a & b),
    Gate("nand", 0b011, lambda a, b: 1 - (a & b)),
    Gate("xor", 0b100, lambda a, b: a ^ b),
    Gate("xnor", 0b101, lambda a, b: 1 - (a ^ b)),
)
GATE_NAMES = {gate.name: gate for gate in GATES} | {"nxor": GATES[-1]}


def gate_named(name: str) -> Gate:
    if name.lower() not in GATE_NAMES:
        raise unknown("gate", name, [gate.name for gate in GATES])
    return GATE_NAMES[name.lower()]


@cache
def six_gates() -> Table:
    rows = [(*gate.bits, a, b, gate.rule(a, b)) for gate in GATES for a, b in CORNERS]
    inputs, targets = np.hsplit(np.array(rows, np.float32), [5])
    names = ("op2", "op1", "op0", "A", "B")
    return Table("six gates", names, ("out",), inputs, targets, source=TableSource("gates"))


def is_six_gates(table: Table) -> bool:
    """Whether `table` is the six gates, whatever its names and the order of its rows."""
    gates = six_gates()
    if table is gates:
        return True
    if not table.is_logic or (table.inputs.shape, table.targets.shape) != (
        gates.inputs.shape,
        gates.targets.shape,
    ):
        return False
    order = np.lexsort(table.inputs.T[::-1])
    return bool(
        (table.inputs[order] == gates.inputs).all()
        and (table.targets[order] == gates.targets).all()
    )
