"""What CircuitVerse and Logisim-evolution mean by their Verilog, but leave unsaid in it."""

import re

from gatebrain.circuits.formats.verilog.design import Bit, Module
from gatebrain.circuits.formats.verilog.syntax_tree import Node


def is_circuitverse_flip_flop(module: Module) -> bool:
    return {"q", "q_inv", "clk", "a_rst", "pre", "en"} <= module.ports.keys()


def first_values(module: Module) -> dict[Bit, str]:
    """CircuitVerse stores a flip-flop's inverse apart from it, and gives neither a first value."""
    inverse = module.ports["q_inv"].bits if is_circuitverse_flip_flop(module) else []
    return dict.fromkeys(inverse, "1") | module.first_values()


def open_enables(module: Module) -> set[str]:
    """The pins that are 1 if nothing is joined to them.

    CircuitVerse leaves an enable open to mean "always". It writes `if (en == 0)`, which an open
    pin fails in a simulator, just as a 1 does.
    """
    enables = set(module.ports["en"].bits if is_circuitverse_flip_flop(module) else ())
    for cell in module.cells.values():
        if cell.type == "$eq" and set(cell.connections["B"]) == {"0"}:
            tested = [bit for bit in cell.connections["A"] if bit != "0"]
            enables.update(() if tested[1:] else tested)
    return {pin for pin, port in module.ports.items() if enables.issuperset(port.bits)}


def clock_trees(module: Module) -> list[list[Bit]]:
    """Logisim's Clock parts. Each is five inputs.

    They are the clock, its inverse, a tick for its rising edge, one for its falling edge, and the
    board's own clock.
    """
    return [
        port.bits
        for name, port in module.ports.items()
        if re.fullmatch(r"logisimClockTree\d+|LOGISIM_CLOCK_TREE_\d+", name) and len(port.bits) == 5
    ]


def inside_shell(top: Node) -> str | None:
    """The user's circuit, if `top` is what Logisim wraps round it to fit it to a board."""
    if top.name.lower() == "logisimtoplevelshell":
        for cell in top.walk("CELL"):
            if cell.name == "CIRCUIT_0":
                return next(cell.walk("CELLTYPE")).name
    return None
