"""Checks on a design while it is still made of whole operators, such as + and *."""

from collections import Counter
from functools import cache

from gatebrain.circuits.formats.verilog.design import Cell, Module, source_of
from gatebrain.circuits.formats.verilog.yosys import Yosys
from gatebrain.circuits.model.building import MAX_DEPTH, too_deep
from gatebrain.circuits.model.netlist import MAX_GATES, too_many_gates
from gatebrain.errors import quoted

_DIVISIONS = ("$div", "$mod", "$divfloor", "$modfloor")


def check_operators(modules: dict[str, Module], top: str, yosys: Yosys) -> list[str]:
    """Refuse what cannot become gates, and return notes on what may differ from a simulator."""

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
    notes: dict[str, str] = {}  # the first place for each
    for module in modules.values():
        _refuse_two_drivers(module, yosys)
        named = {bit for w in module.netnames.values() if not w.hide_name for bit in w.bits}
        unset = named - module.first_values().keys()
        for cell in module.cells.values():
            if text := _doubt(cell, unset.isdisjoint(cell.connections.get("Q", ()))):
                notes.setdefault(text, source_of(cell))
    return [str(yosys.error(place, text)) for text, place in notes.items()]


def _fewest_gates(cell: Cell) -> int:
    if cell.type.startswith("$mem_"):
        return 4 * cell.number("SIZE") * cell.number("WIDTH") * min(1, cell.number("WR_PORTS"))
    if cell.type in ("$mul", *_DIVISIONS):
        a, b = (sum(isinstance(bit, int) for bit in cell.connections[pin]) for pin in "AB")
        return a * b
    return 0 if cell.type == "$buf" else len(cell.connections.get("Y", ())) // 32


def _doubt(cell: Cell, has_first_value: bool) -> str:
    is_memory = cell.type.startswith("$mem_")
    if cell.type == "$dffsr":
        return "if a set and a reset are both on and one ends, the other acts without a clock."
    if "dff" in cell.type and cell.type[0] == "$" and not has_first_value:
        return "a flip-flop with no initial value starts at 0, here and elsewhere, and not at x."
    if is_memory and "x" in str(cell.parameters["INIT"]):
        return "a memory with no initial values starts at 0, and not at x."
    if cell.type in _DIVISIONS and "1" not in cell.connections["B"]:
        return "a division by 0 gives some number, and not x."
    if is_memory or cell.type == "$shiftx":
        index = cell.connections["RD_ADDR" if is_memory else "B"]
        free = len({bit for bit in index if isinstance(bit, int)})
        if is_memory:
            free //= max(1, cell.number("RD_PORTS"))
        if 2**free > cell.number("SIZE" if is_memory else "A_WIDTH"):
            return "an index out of range gives some value, and not x."
    return ""


def _refuse_two_drivers(module: Module, yosys: Yosys) -> None:
    drivers = Counter(bit for cell in module.cells.values() for bit in cell.bits("output"))
    drivers.update(bit for p in module.ports.values() if p.direction == "input" for bit in p.bits)
    twice = {bit for bit, count in drivers.items() if count > 1 and isinstance(bit, int)}
    for name, wire in sorted(module.netnames.items(), key=lambda item: item[1].hide_name):
        if twice.intersection(wire.bits):
            raise yosys.error(source_of(wire), f"{quoted(name)} is driven from two places.")
