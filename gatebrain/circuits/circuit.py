"""A circuit, and running rows of inputs through it."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from gatebrain.brains.brain import Brain, as_rows
from gatebrain.circuits.engines.levels import levels_of
from gatebrain.circuits.engines.memories import PartAnswers
from gatebrain.circuits.engines.simulator import Mode, Oscillation, Simulator
from gatebrain.circuits.formats.bench import parse_netlist
from gatebrain.circuits.model.brain_part import BrainPart
from gatebrain.circuits.model.hierarchy import Scope, flatten
from gatebrain.circuits.model.holding import Cell, cells_of, find_part
from gatebrain.circuits.model.netlist import Netlist
from gatebrain.circuits.model.ports import Groups, group_ports
from gatebrain.circuits.model.wiring import WiredBlock, Wiring
from gatebrain.errors import GatebrainError, counted, printable, quoted
from gatebrain.tables.table import Array, is_bit


class Circuit:
    """Gates and wires, with named inputs and outputs. It can run on any brain's gates."""

    def __init__(
        self, text: str | Netlist, source: str = "The circuit", name: str | None = None
    ) -> None:
        self.text = text if isinstance(text, str) else ""  # if it can be edited in the app
        self.name = printable(name or source)
        self.top = Scope.top(parse_netlist(text, source) if isinstance(text, str) else text)
        self.netlist = flatten(self.top)
        self.notes = tuple(map(printable, self.netlist.notes))
        self.wiring = Wiring(self.netlist)
        self.inputs, self.outputs = tuple(self.netlist.inputs), tuple(self.netlist.outputs)
        self.name_buses({})
        self._parts: dict[str, Scope | None] = {}
        self._cells: dict[tuple[str, int], list[Cell]] = {}

    def __repr__(self) -> str:
        return f"Circuit({self.name!r}: {self.size})"

    @property
    def gates(self) -> int:
        """How many two-input gates it takes. Flip-flops and memory blocks are not counted."""
        return len(self.wiring.operations)

    @cached_property
    def depth(self) -> int:
        """The most gates that a signal goes through, between inputs, flip-flops and outputs."""
        return int(levels_of(self.wiring).depths.max(initial=0))

    @property
    def brain_parts(self) -> list[BrainPart]:
        """The brains that are wired into it, each once."""
        return list(dict.fromkeys(self.wiring.brains.values()))

    @property
    def size(self) -> str:
        words = sum(block.words for block in self.netlist.blocks.values() if not block.brain)
        counts = [
            (len(self.inputs), "input"),
            (len(self.outputs), "output"),
            (self.gates, "learned gate"),
            (len(self.wiring.flip_flops), "flip-flop"),
            (words, "memory word"),
            (len(self.wiring.brains), "brain part"),
        ]
        return ", ".join(counted(*count) for count in counts if count[0])

    def has_part(self, chip: str) -> bool:
        """Whether a chip of this name, such as "ROM32K", is anywhere in it."""
        if chip not in self._parts:
            self._parts[chip] = find_part(self.top, chip)
        return self._parts[chip] is not None

    def _part(self, chip: str) -> Scope:
        if not (self.has_part(chip) and (part := self._parts[chip])):
            raise GatebrainError(f"{self.name} has no part called {quoted(chip)}.")
        return part

    def cells(self, chip: str, index: int) -> list[Cell]:
        """Where the first chip of this name keeps one of its words."""
        if (chip, index) not in self._cells:
            self._cells[chip, index] = cells_of(self.wiring, self._part(chip), chip, index)
        return self._cells[chip, index]

    def block(self, chip: str) -> WiredBlock:
        """The memory block that the first chip of this name is."""
        if self._part(chip).chip.brain:
            raise GatebrainError(f"{chip} is a brain, and holds no words.")
        if (path := self._part(chip).path) not in self.wiring.blocks:
            raise GatebrainError(
                f"{chip} is made of smaller parts, so its words are not one array."
            )
        return self.wiring.blocks[path]

    def name_buses(self, buses: Groups) -> None:
        """Group the ports into these buses, and into those that their own names spell out."""
        buses = self.netlist.buses | buses
        self.input_groups = group_ports(self.inputs, buses)
        self.output_groups = group_ports(self.outputs, buses)

    def run(
        self,
        brain: Brain | None,
        rows: ArrayLike,
        analog: bool = False,
        noise: float = 0.0,
        seed: int = 0,
    ) -> Array:
        """From (n, inputs) to (n, outputs) of bits, on the brain's gates (None: ideal ones).

        If the circuit has memory, the rows follow one another in time, with a clock after each.
        """
        bits = _as_bits(as_rows(rows, len(self.inputs)))
        blocks = self.run_in_blocks(brain, Mode.of(analog, noise, seed), bits)
        if not self.wiring.remembers:
            return next(blocks)[1]
        outputs = np.empty((len(bits), len(self.outputs)), np.uint8)
        for block, values in blocks:
            outputs[block] = values
        return outputs

    def run_in_blocks(
        self, brain: Brain | None, mode: Mode, rows: Array, parts: PartAnswers | None = None
    ) -> Iterator[tuple[slice, Array]]:
        """Each block of the rows, with its outputs. Without memory, all rows are one block."""
        simulator = Simulator(self.wiring, brain, mode, self.wiring.outputs, parts)
        if not self.wiring.remembers:
            values = simulator.settle(rows, simulator.first_memory(len(rows))).values
            bits = values if values.dtype == np.uint8 else (values > 0.5).view(np.uint8)
            yield slice(0, len(rows)), bits
            return
        memory, step = simulator.first_memory(), simulator.clocks_at_once
        for start in range(0, len(rows), step):
            block = slice(start, start + step)
            try:
                values, memory = simulator.run(rows[block], memory, start)
            except Oscillation as found:
                cause = self.oscillation(found.restless)
                raise GatebrainError(f"Row {start + found.row}: {cause}") from None
            yield block, values

    def oscillation(self, restless: Array, wiring: Wiring | None = None) -> str:
        net = (wiring or self.wiring).loops[int(restless.argmax())]
        return f"{self.name} oscillates: the loop through {quoted(net)} never settles."


def _as_bits(rows: Array) -> Array:
    if rows.dtype.kind == "f":
        valid = is_bit(rows).all()
    else:  # seen as unsigned, a negative number is a large one
        valid = rows.view(f"u{rows.itemsize}").max(initial=0) <= 1
    if not valid:
        raise GatebrainError("A circuit's inputs must be 0 or 1.")
    return rows.astype(np.uint8, copy=False)
