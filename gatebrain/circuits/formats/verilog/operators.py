"""Checks on a design while it is still made of whole operators, such as + and *."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from gatebrain.circuits.formats.verilog import exports
from gatebrain.circuits.formats.verilog.design import Bit, Cell, Module, source_of
from gatebrain.circuits.formats.verilog.yosys import Yosys
from gatebrain.circuits.model.building import MAX_DEPTH, too_deep
from gatebrain.circuits.model.netlist import MAX_GATES, too_many_gates
from gatebrain.errors import quoted

_SHARED_BUS = "A shared bus cannot be made of learned gates: use a multiplexer."


def check_operators(modules: dict[str, Module], top: str, yosys: Yosys) -> list[str]:
    """Refuse what cannot become gates, and return notes on what its author may not expect."""

    opened: list[str] = []

    @cache
    def gates_in(name: str) -> int:
        if name in opened:
            raise yosys.error(source_of(modules[name]), f"{quoted(name)} contains itself.")
        if len(opened) > MAX_DEPTH:
            raise too_deep(str(yosys.paths[0]))
        opened.append(name)
        cells = modules[name].cells.values()
        gates = sum(gates_in(c.type) if c.type in modules else _fewest_gates(c) for c in cells)
        opened.pop()
        return gates

    if gates_in(top) > MAX_GATES:
        raise too_many_gates(str(yosys.paths[0]))
    notes: list[str] = []
    for module in modules.values():
        needed = _needed_bits(module)
        notes += _check_drivers(module, needed, yosys)
        for cell in module.cells.values():
            if cell.type in modules and not needed.isdisjoint(cell.bits("output")):
                notes += _open_pins(cell, modules[cell.type], yosys)
    return notes


def _fewest_gates(cell: Cell) -> int:
    if cell.type.startswith("$mem_"):
        return 4 * cell.number("SIZE") * cell.number("WIDTH") * min(1, cell.number("WR_PORTS"))
    if cell.type in ("$mul", "$div", "$mod", "$divfloor", "$modfloor"):
        a, b = (sum(isinstance(bit, int) for bit in cell.connections[pin]) for pin in "AB")
        return a * b
    return 0 if cell.type == "$buf" else len(cell.connections.get("Y", ())) // 32


def _needed_bits(module: Module) -> set[Bit]:
    """Those that its outputs depend on. Synthesis drops the rest, such as a loop's counter."""
    drivers: dict[Bit, list[str]] = {}
    for name, cell in module.cells.items():
        for bit in cell.bits("output"):
            drivers.setdefault(bit, []).append(name)
    needed, unseen = module.port_bits("output"), dict(module.cells)
    for bit in needed:
        for name in drivers.get(bit, ()):
            if name in unseen:
                needed += unseen.pop(name).bits("input")
    return {bit for bit in needed if isinstance(bit, int)}


def _check_drivers(module: Module, needed: set[Bit], yosys: Yosys) -> Iterator[str]:
    """Refuse a wire with two drivers, and give a note on one with none."""
    for name, port in module.ports.items():
        if port.direction == "inout":
            cause = f"{quoted(name)} is an inout, which others may drive too. {_SHARED_BUS}"
            raise yosys.error(source_of(module.netnames[name]), cause)
    drivers = Counter(bit for cell in module.cells.values() for bit in cell.bits("output"))
    drivers.update(module.port_bits("input"))
    twice = {bit for bit in needed if drivers[bit] > 1}
    undriven = needed - drivers.keys() - module.first_values().keys()
    for name, wire in sorted(module.netnames.items(), key=lambda item: item[1].hide_name):
        if twice.intersection(wire.bits):
            cause = f"{quoted(name)} is driven from two places. Set it in one. {_SHARED_BUS}"
            raise yosys.error(source_of(wire), cause)
        if undriven.intersection(wire.bits) and not wire.hide_name:
            part = "" if undriven.issuperset(wire.bits) else "part of "
            text = f"nothing drives {part}{quoted(name)}, so that is 0."
            yield str(yosys.error(source_of(wire), text))


def _open_pins(use: Cell, module: Module, yosys: Yosys) -> Iterator[str]:
    for pin, port in module.ports.items():
        is_open = port.direction == "input" and not use.connections.get(pin)
        if is_open and not exports.is_circuitverse_flip_flop(module):
            value = int(pin in exports.open_enables(module))
            text = f"the pin {quoted(pin)} is left open, and is taken as {value}."
            yield str(yosys.error(source_of(use), text))
