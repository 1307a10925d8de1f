"""Finding a design's one clock, and refusing what needs more exact timing than that."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from gatebrain.circuits.formats.verilog import exports
from gatebrain.circuits.formats.verilog.design import Bit, Cell, Module, source_of
from gatebrain.circuits.formats.verilog.yosys import Yosys
from gatebrain.errors import quoted


class Storage(NamedTuple):
    """A flip-flop or a latch, as its cell's type describes it."""

    is_latch: bool
    level: str  # of its clock or enable: P or N, or nothing if that goes unnamed, as in BLIF
    # What acts at once: each one's pin, active level, and the bit that it gives. The last wins.
    resets: list[tuple[str, str, Bit]]


def storage(cell: Cell) -> Storage | None:
    match = re.fullmatch(r"\$_(FF|DFF|ALDFF|DLATCH)(SR)?_(?:([NP])([NP01]*)_)?", cell.type)
    if not match:
        return None
    kind, has_set, level, rest = match.groups("")
    resets: list[tuple[str, str, Bit]] = []
    if has_set:
        resets = [("S", rest[0], "1"), ("R", rest[1], "0")]
    elif kind == "ALDFF":
        resets = [("L", rest, cell.connections["AD"][0])]
    elif rest:
        resets = [("R", rest[0], rest[1])]
    return Storage(kind == "DLATCH", level, resets)


@dataclass
class Uses:
    """How a module uses its nets, each with one place at which it does."""

    clocks: dict[Bit, str] = field(default_factory=dict)
    data: dict[Bit, str] = field(default_factory=dict)


class Clocks:
    """Follows clocks out through the modules, to the inputs of the top one."""

    def __init__(self, modules: dict[str, Module], top: str, yosys: Yosys) -> None:
        self.modules, self.yosys = modules, yosys
        self._uses: dict[str, Uses] = {}
        self._edges: dict[str, str] = {}
        uses = self.of(top)
        clocks = dict(uses.clocks)
        self.ticks: set[Bit] = set()  # inputs of the top module that are 1 at every clock
        for tree in exports.clock_trees(modules[top]):
            self._join_tree(tree, modules[top], uses, clocks)
        if len(clocks) > 1:
            names = " and ".join(_name(modules[top], bit) for bit in list(clocks)[:3])
            cause = f"there are several clocks, {names}. Only one is simulated."
            raise yosys.error(list(clocks.values())[1], cause)
        if {"P", "N"} <= self._edges.keys():
            cause = "both edges of the clock are used. Only one is simulated."
            raise yosys.error(self._edges["N"], cause)

    def _join_tree(self, tree: list[Bit], top: Module, uses: Uses, clocks: dict[Bit, str]) -> None:
        """Count a clock tree as one of `clocks`, and leave none of its bits as an input."""
        clock, inverse, rising, falling, board = tree
        if place := clocks.pop(board, None) or clocks.get(clock):
            clocks[clock] = place
            uses.clocks |= dict.fromkeys((clock, inverse, board), place)
            self._check_clocks(top, uses)
            self.ticks |= {rising, falling}
            edges = (("P", rising), ("N", falling))
            self._edges |= {edge: uses.data[tick] for edge, tick in edges if tick in uses.data}

    def of(self, name: str) -> Uses:
        if name not in self._uses:
            module, uses = self.modules[name], Uses()
            for cell in module.cells.values():
                self._add_cell(cell, uses)
            for pin, port in module.ports.items():
                if port.direction == "output":
                    uses.data |= dict.fromkeys(port.bits, source_of(module.netnames[pin]))
            self._check_clocks(module, uses)
            self._uses[name] = uses
        return self._uses[name]

    def _add_cell(self, cell: Cell, uses: Uses) -> None:
        place = source_of(cell)
        if cell.type in self.modules:
            inner = self.of(cell.type)
            for pin, port in self.modules[cell.type].ports.items():
                outer = cell.connections.get(pin) or ["z"] * len(port.bits)
                for own, bit in zip(port.bits, outer) if port.direction == "input" else ():
                    if own in inner.clocks:
                        uses.clocks.setdefault(bit, place)
                    if own in inner.data:
                        uses.data.setdefault(bit, place)
            return
        if (found := storage(cell)) and not found.is_latch:
            self._edges.setdefault(found.level, place)
            uses.clocks |= dict.fromkeys(cell.connections.get("C", ()), place)
        for pin, bits in cell.connections.items():
            if cell.port_directions.get(pin) == "input" and not (found and pin == "C"):
                uses.data |= dict.fromkeys(bits, place)

    def _check_clocks(self, module: Module, uses: Uses) -> None:
        inputs = set(module.port_bits("input"))
        for bit, place in uses.clocks.items():
            if isinstance(bit, str):
                raise self.yosys.error(place, "the clock here is left open, or never changes.")
            if bit not in inputs:
                cause = f"the clock {_name(module, bit)} is not an input, but is made inside."
                raise self.yosys.error(place, f"{cause} Use one clock, with an enable.")
            if bit in uses.data:
                cause = f"the clock {_name(module, bit)} is also used as data."
                raise self.yosys.error(uses.data[bit], f"{cause} It may only drive flip-flops.")


def _name(module: Module, bit: Bit) -> str:
    name = module.name_of(bit)
    if not name:
        return "here"
    wire = module.netnames[name]
    return quoted(wire.net(name, wire.bits.index(bit)))
