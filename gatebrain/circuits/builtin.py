"""The circuits that come with gatebrain."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from gatebrain.circuits.model.building import Builder, Bus
from gatebrain.circuits.model.chips import add_bits, ripple
from gatebrain.circuits.model.netlist import Netlist, select
from gatebrain.errors import GatebrainError, quoted

MAX_BITS = 128


class BuiltinCircuit(NamedTuple):
    """A way to build a circuit, with a line about it."""

    build: Callable[..., object]
    about: str
    bits: int | None = None  # the default size, if it can be given as in adder:8


def _pins(b: Builder, *names: str) -> Bus:
    return tuple(b.input(name)[0] for name in names)


def _numbered(b: Builder, side: dict[str, int], name: str, bits: int) -> Bus:
    return b.port(side, name, tuple(f"{name}{place}" for place in range(bits)))


def _operands(b: Builder, bits: int) -> tuple[Bus, Bus]:
    return _numbered(b, b.chip.inputs, "A", bits), _numbered(b, b.chip.inputs, "B", bits)


def _half_adder(b: Builder) -> None:
    add_bits(b, _pins(b, "A", "B"), "S", "C")


def _full_adder(b: Builder) -> None:
    add_bits(b, _pins(b, "A", "B", "Cin"), "S", "Cout")


def _adder(b: Builder, bits: int) -> None:
    total = ripple(b, *_operands(b, bits))
    b.join(_numbered(b, b.chip.outputs, "S", bits + 1), total)


def _carry_adder(b: Builder, bits: int) -> None:
    *total, carry = ripple(b, *_operands(b, bits), b.input("Cin"))
    b.join(_numbered(b, b.chip.outputs, "S", bits), total)
    b.output("Cout", [carry])


def _multiplier(b: Builder, bits: int) -> None:
    """Long multiplication: add a shifted copy of A for each bit of B."""
    first, second = _operands(b, bits)
    product, *copies = [tuple(b.gate("and", x, y) for x in first) for y in second]
    for shift, copy in enumerate(copies, 1):
        product = product[:shift] + ripple(b, product[shift:], copy)
    b.join(
        _numbered(b, b.chip.outputs, "P", 2 * bits),
        product if copies else (*product, b.constant(0)),
    )


def _comparator(b: Builder, bits: int) -> None:
    """From the lowest bit up, so that a higher bit that differs overrules what came before."""
    equal = greater = ""
    for x, y in zip(*_operands(b, bits)):
        same = b.gate("xnor", x, y)
        wins = b.gate("nor", same, y)
        greater = b.gate("or", wins, b.gate("and", same, greater)) if greater else wins
        equal = b.gate("and", same, equal) if equal else same
    for name, net in (("LT", b.gate("nor", equal, greater)), ("EQ", equal), ("GT", greater)):
        b.output(name, [net])


def _multiplexer(b: Builder) -> None:
    sel, low, high = _pins(b, "S", "A", "B")
    b.output("Y", select(b.gate, sel, [low], [high]))


def _xor_from_nands(b: Builder) -> None:
    x, y = _pins(b, "A", "B")
    both = b.gate("nand", x, y)
    b.output("Y", [b.gate("nand", b.gate("nand", x, both), b.gate("nand", both, y), net="Y")])


def _sr_latch(b: Builder) -> None:
    _pins(b, "S", "R")
    b.output("Q", [b.gate("nor", "Qn", "R", net="Q")])
    b.output("Qn", [b.gate("nor", "S", "Q", net="Qn")])


def _counter(b: Builder, bits: int, has_enable: bool = True) -> None:
    """A bit flips when all those below it are 1."""
    flips = b.input("EN")[0] if has_enable else b.constant(1)
    for place, net in enumerate(_numbered(b, b.chip.outputs, "Q", bits)):
        b.gate("dff", b.gate("xor", flips, net, net=f"next{place}"), net=net)
        if place < bits - 1:
            flips = b.gate("and", flips, net, net=f"flip{place + 1}")


BUILTINS = {
    "half-adder": BuiltinCircuit(_half_adder, "adds two bits"),
    "full-adder": BuiltinCircuit(_full_adder, "adds two bits and a carry"),
    "adder": BuiltinCircuit(_adder, "S = A + B", 4),
    "comparator": BuiltinCircuit(_comparator, "is A less than, equal to or greater than B?", 4),
    "multiplexer": BuiltinCircuit(_multiplexer, "A when S is 0, B when S is 1"),
    "xor-from-nands": BuiltinCircuit(_xor_from_nands, "XOR from four NANDs"),
    "multiplier": BuiltinCircuit(_multiplier, "P = A × B", 4),
    "carry-adder": BuiltinCircuit(_carry_adder, "A + B + Cin gives S and Cout", 4),
    "sr-latch": BuiltinCircuit(_sr_latch, "remembers a bit: S sets it, R resets it"),
    "free-counter": BuiltinCircuit(partial(_counter, has_enable=False), "counts every clock", 4),
    "counter": BuiltinCircuit(_counter, "counts clocks while EN is 1", 4),
}
_OTHER_NAMES = {"mux": "multiplexer", "xor": "xor-from-nands", "latch": "sr-latch"}


def builtin_circuit(text: str) -> Netlist | None:
    """The built-in that `text` names, if it names one."""
    name, colon, size = re.sub("[_ ]", "-", text.strip().lower()).partition(":")
    name = _OTHER_NAMES.get(name, name)
    if (builtin := BUILTINS.get(name)) is None:
        return None
    if builtin.bits is None:
        if colon:
            raise GatebrainError(f"{name} has no size to choose.")
        builtin.build(b := Builder(name))
    else:
        if colon and not (re.fullmatch("[0-9]{1,3}", size) and 1 <= int(size) <= MAX_BITS):
            raise GatebrainError(f"{name} takes 1 to {MAX_BITS} bits, not {quoted(size)}.")
        bits = int(size or builtin.bits)
        builtin.build(b := Builder(f"{name}:{bits}"), bits)
    return b.chip
