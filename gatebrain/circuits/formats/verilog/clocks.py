"""Finding a design's one clock, and refusing what needs more exact timing than that."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from gatebrain.circuits.formats.verilog.design import Bit, Cell, Module, source_of
from gatebrain.circuits.formats.verilog.yosys import Yosys
from gatebrain.errors import quoted


class FlipFlop(NamedTuple):
    """What a cell's type says about it."""

    edge: str  # P or N; nothing if its clock goes unnamed, as it may in BLIF
    resets: list[tuple[str, int, int]]  # each one's pin, active level and value; the last wins


def flip_flop(cell: Cell) -> FlipFlop | None:
    if match := re.fullmatch(r"\$_DFFSR_([NP])([NP])([NP])_", cell.type):
        return FlipFlop(match[1], [("S", "NP".index(match[2]), 1), ("R", "NP".index(match[3]), 0)])
    if match := re.fullmatch(r"\$_DFF_([NP])([NP])([01])_", cell.type):
        return FlipFlop(match[1], [("R", "NP".index(match[2]), int(match[3]))])
    match = re.fullmatch(r"\$_FF_|\$_DFF_([NP])_", cell.type)
    return FlipFlop(match[1] or "", []) if match else None


@dataclass
class Uses:
    """How a module uses its nets, each with one place at which it does."""

    clocks: dict[Bit, str] = field(default_factory=dict)
    resets: dict[Bit, str] = field(default_factory=dict)  # asynchronous ones
    data: dict[Bit, str] = field(default_factory=dict)


class Clocks:
    """Follows clocks and resets out through the modules, to the inputs of the top one."""

    def __init__(self, modules: dict[str, Module], top: str, yosys: Yosys) -> None:
        self.modules, self.yosys = modules, yosys
        self._uses: dict[str, Uses] = {}
        self._edges: dict[str, str] = {}
        clocks = self.of(top).clocks
        if len(clocks) > 1:
            names = " and ".join(_name(modules[top], bit) for bit in list(clocks)[:3])
            cause = f"there are several clocks, {names}. Only one is simulated."
            raise yosys.error(list(clocks.values())[1], cause)
        if {"P", "N"} <= self._edges.keys():
            cause = "both edges of the clock are used. Only one is simulated."
            raise yosys.error(self._edges["N"], cause)

    def of(self, name: str) -> Uses:
        if name not in self._uses:
            module, uses = self.modules[name], Uses()
            for cell in module.cells.values():
                self._add_cell(cell, uses)
            inputs = set()
            for pin, port in module.ports.items():
                if port.direction == "input":
                    inputs.update(port.bits)
                else:
                    uses.data |= dict.fromkeys(port.bits, source_of(module.netnames[pin]))
            self._check_clocks(module, uses, inputs)
            uses.resets = dict(self._inputs_behind(module, uses.resets, inputs))
            self._uses[name] = uses
        return self._uses[name]

    def _add_cell(self, cell: Cell, uses: Uses) -> None:
        place = source_of(cell)
        if cell.type in self.modules:
            inner = self.of(cell.type)
            for pin, port in self.modules[cell.type].ports.items():
                outer = cell.connections.get(pin) or ["z"] * len(port.bits)
                for own, bit in zip(port.bits, outer) if port.direction == "input" else ():
                    for role in ("clocks", "resets", "data"):
                        if own in getattr(inner, role):
                            getattr(uses, role).setdefault(bit, place)
        elif found := flip_flop(cell):
            self._edges.setdefault(found.edge, place)
            pins = cell.connections
            uses.clocks |= dict.fromkeys(pins.get("C", ()), place)
            resets = [pins[pin][0] for pin, _, _ in found.resets]
            uses.resets |= dict.fromkeys(resets, place)
            uses.data |= dict.fromkeys([*pins["D"], *resets], place)
        else:
            uses.data |= dict.fromkeys(cell.bits("input"), place)

    def _check_clocks(self, module: Module, uses: Uses, inputs: set[Bit]) -> None:
        for bit, place in uses.clocks.items():
            if bit not in inputs:
                cause = f"the clock {_name(module, bit)} is not an input, but is made inside."
                raise self.yosys.error(place, f"{cause} Use one clock, with an enable.")
            if bit in uses.data:
                cause = f"the clock {_name(module, bit)} is also used as data."
                raise self.yosys.error(uses.data[bit], f"{cause} It may only drive flip-flops.")

    def _inputs_behind(
        self, module: Module, resets: dict[Bit, str], inputs: set[Bit]
    ) -> Iterator[tuple[Bit, str]]:
        """A reset that comes from memory can act between two clocks, which we cannot show."""
        drivers = {bit: cell for cell in module.cells.values() for bit in cell.bits("output")}
        waiting, seen = list(resets.items()), set(resets)
        while waiting:
            bit, place = waiting.pop()
            if bit in inputs:
                yield bit, place
            elif cell := drivers.get(bit):
                if cell.type in self.modules or flip_flop(cell):
                    cause = "this asynchronous reset is made inside the design."
                    raise self.yosys.error(place, f"{cause} Make it an input, or synchronous.")
                waiting += [(source, place) for source in cell.bits("input") if source not in seen]
                seen.update(cell.bits("input"))


def _name(module: Module, bit: Bit) -> str:
    wires = {**module.ports, **{k: w for k, w in module.netnames.items() if k not in module.ports}}
    for name, wire in wires.items():
        if bit in wire.bits and not wire.hide_name:
            return quoted(wire.net(name, wire.bits.index(bit)))
    return "here"
