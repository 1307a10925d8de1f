"""The built-in chips: those of the nand2tetris course, in any width."""

import re
from collections.abc import Callable
from functools import cache, partial

from gatebrain.circuits.model.building import Builder, Bus, bus
from gatebrain.circuits.model.netlist import WORD_BITS, MemoryBlock, Netlist, select
from gatebrain.circuits.model.ports import MAX_BUS


def _named(name: str, width: int) -> Builder:
    return Builder(name if width == 1 else f"{name}{width}")


@cache
def bitwise(kind: str, width: int = 1) -> Netlist:
    """One gate for each bit."""
    b = _named("DFF" if kind == "dff" else kind.title(), width)
    pins = [b.input(name, width) for name in (["in"] if kind in ("not", "dff") else "ab")]
    b.output("out", [b.gate(kind, *bits) for bits in zip(*pins)])
    return b.chip


@cache
def any_of(ways: int) -> Netlist:
    b = Builder(f"Or{ways}Way")
    b.output("out", [b.gate("or", *b.input("in", ways))])
    return b.chip


@cache
def mux(width: int = 1) -> Netlist:
    """a when sel is 0, and b when it is 1."""
    b = _named("Mux", width)
    first, second, (sel,) = b.input("a", width), b.input("b", width), b.input("sel")
    b.output("out", select(b.gate, sel, first, second))
    return b.chip


@cache
def mux_of(ways: int, width: int) -> Netlist:
    """Each bit of sel halves the candidates."""
    b = Builder(f"Mux{ways}Way{width}")
    left = [b.input(name, width) for name in "abcdefgh"[:ways]]
    for sel in b.input("sel", ways.bit_length() - 1):
        left = [
            b.use(mux(width), a=x, b=y, sel=[sel])["out"] for x, y in zip(left[::2], left[1::2])
        ]
    b.output("out", left[0])
    return b.chip


@cache
def dmux(ways: int = 2) -> Netlist:
    """The input goes to the output that sel picks, and the others are 0."""
    b = Builder("DMux" if ways == 2 else f"DMux{ways}Way")
    branches, sel = b.input("in"), b.input("sel", ways.bit_length() - 1)
    for bit in reversed(sel):
        sides = b.gate("not", bit), bit
        branches = tuple(b.gate("and", branch, side) for branch in branches for side in sides)
    for name, branch in zip("abcdefghijklmnop", branches):
        b.output(name, [branch])
    return b.chip


def one_hot(b: Builder, enable: str, sel: Bus, name: str = "") -> list[str]:
    """A net for each value of `sel`. Only the present one is 1, and only while `enable` is."""
    outputs = b.use(dmux(2 ** len(sel)), name, sel=sel, **{"in": [enable]})
    return [net for (net,) in outputs.values()]


def add_bits(b: Builder, bits: Bus, total: str, carry: str) -> Netlist:
    """Make `b` a half adder for two bits, or a full adder for three."""
    first, second, *third = bits
    odd = b.gate("xor", first, second, net="odd" if third else total)
    both = b.gate("and", first, second, net="both" if third else carry)
    if third:
        b.gate("xor", odd, *third, net=total)
        b.gate("or", b.gate("and", odd, *third, net="passed"), both, net=carry)
    b.output(total, [total])
    b.output(carry, [carry])
    return b.chip


@cache
def half_adder() -> Netlist:
    b = Builder("HalfAdder")
    return add_bits(b, b.input("a") + b.input("b"), "sum", "carry")


@cache
def full_adder() -> Netlist:
    b = Builder("FullAdder")
    return add_bits(b, b.input("a") + b.input("b") + b.input("c"), "sum", "carry")


def ripple(b: Builder, first: Bus, second: Bus, carry: Bus = ()) -> Bus:
    """first + second + carry, a place at a time. It has one bit more than `second`."""
    sums: Bus = ()
    for place, bit in enumerate(second):
        bits = (*first[place : place + 1], bit, *carry)
        pins = {pin: [net] for pin, net in zip("abc", bits)}
        added = b.use(full_adder() if len(bits) == 3 else half_adder(), "", **pins)
        sums, carry = sums + added["sum"], added["carry"]
    return sums + carry


@cache
def adder(width: int, carry: bool = False) -> Netlist:
    """With `carry`, the input c is added too."""
    b = _named("Add", width)
    first, second = b.input("a", width), b.input("b", width)
    b.output("out", ripple(b, first, second, b.input("c") if carry else ())[:width])
    return b.chip


@cache
def incrementer(width: int) -> Netlist:
    b = _named("Inc", width)
    lowest, *rest = b.input("in", width)
    b.output("out", [b.gate("not", lowest), *ripple(b, (), tuple(rest), (lowest,))[:-1]])
    return b.chip


@cache
def alu() -> Netlist:
    b = Builder("ALU")
    x, y = b.input("x", 16), b.input("y", 16)
    zx, nx, zy, ny, f, no = (b.input(name) for name in ("zx", "nx", "zy", "ny", "f", "no"))

    def flipped(value: Bus, flip: Bus) -> Bus:
        return b.use(bitwise("xor", 16), a=value, b=flip * 16)["out"]

    def zeroed(value: Bus, zero: Bus) -> Bus:
        return b.use(bitwise("and", 16), a=value, b=[b.gate("not", *zero)] * 16)["out"]

    x, y = flipped(zeroed(x, zx), nx), flipped(zeroed(y, zy), ny)
    both, total = (b.use(chip, a=x, b=y)["out"] for chip in (bitwise("and", 16), adder(16)))
    out = flipped(b.use(mux(16), a=both, b=total, sel=f)["out"], no)
    b.output("out", out)
    b.output("zr", [b.gate("nor", *out)])
    b.output("ng", out[-1:])
    return b.chip


@cache
def one_bit() -> Netlist:
    """It takes a new value at a clock if load is 1, and otherwise takes its own again."""
    b = Builder("Bit")
    chosen = b.use(mux(), a=["out"], b=b.input("in"), sel=b.input("load"))["out"]
    b.output("out", [b.gate("dff", *chosen)])
    return b.chip


@cache
def register(width: int) -> Netlist:
    b = Builder("Register" if width == 16 else f"Register{width}")
    value, load = b.input("in", width), b.input("load")
    b.output("out", [b.use(one_bit(), "", load=load, **{"in": [net]})["out"][0] for net in value])
    return b.chip


def stored(b: Builder, value: Bus, load: str, name: str = "") -> Bus:
    return b.use(register(len(value)), name, load=[load], **{"in": value})["out"]


@cache
def program_counter(width: int) -> Netlist:
    b = Builder("PC" if width == 16 else f"PC{width}")
    target, load, inc, reset = (
        b.input("in", width),
        b.input("load"),
        b.input("inc"),
        b.input("reset"),
    )
    value = bus("out", width)
    onward = b.use(incrementer(width), "", **{"in": value})["out"]
    for other, sel in ((onward, inc), (target, load), ((b.constant(0),) * width, reset)):
        value = b.use(mux(width), a=value, b=other, sel=sel)["out"]
    b.output("out", [b.gate("dff", bit) for bit in value])
    return b.chip


@cache
def eight_registers() -> Netlist:
    b = Builder("RAM8")
    value, (load,), address = b.input("in", 16), b.input("load"), b.input("address", 3)
    words = [stored(b, value, bit) for bit in one_hot(b, load, address)]
    pins = dict(zip("abcdefgh", words))
    b.output("out", b.use(mux_of(8, 16), "", sel=address, **pins)["out"])
    return b.chip


@cache
def memory(name: str, address_bits: int, is_written: bool = True) -> Netlist:
    """A chip that is one memory block."""
    b = Builder(name)
    data, load = (b.input("in", WORD_BITS), b.input("load")[0]) if is_written else ((), None)
    address = b.input("address", address_bits) if address_bits else ()
    out = tuple(b.gate("read", *address, net=net) for net in bus("out", WORD_BITS))
    b.output("out", out)
    b.chip.blocks[""] = MemoryBlock(name, address, out, data, load)
    return b.chip


RAMS = {"RAM64": 6, "RAM512": 9, "RAM4K": 12, "RAM16K": 14}  # and the bits of their addresses
GATES = {
    "And": "and", "Or": "or", "Xor": "xor", "Not": "not", "Nand": "nand", "Nor": "nor",
    "Xnor": "xnor", "DFF": "dff",
}  # fmt: skip
# Each takes a width after its name, as in Mux8.
BUS_CHIPS: dict[str, Callable[[int], Netlist]] = {
    **{name: partial(bitwise, kind) for name, kind in GATES.items()},
    "Mux": mux,
    "Add": adder,
    "Inc": incrementer,
    "Register": register,
    "PC": program_counter,
}
CHIPS: dict[str, Callable[[], Netlist]] = {
    **{name: partial(bitwise, kind) for name, kind in GATES.items()},
    **{f"{name}16": partial(bitwise, GATES[name], 16) for name in ("Not", "And", "Or")},
    "Mux": mux,
    "DMux": dmux,
    "Mux16": partial(mux, 16),
    "Or8Way": partial(any_of, 8),
    "Mux4Way16": partial(mux_of, 4, 16),
    "Mux8Way16": partial(mux_of, 8, 16),
    "DMux4Way": partial(dmux, 4),
    "DMux8Way": partial(dmux, 8),
    "HalfAdder": half_adder,
    "FullAdder": full_adder,
    "Add16": partial(adder, 16),
    "Inc16": partial(incrementer, 16),
    "ALU": alu,
    "Bit": one_bit,
    **{name: partial(register, 16) for name in ("Register", "ARegister", "DRegister")},
    "PC": partial(program_counter, 16),
    "RAM8": eight_registers,
    **{name: partial(memory, name, bits) for name, bits in RAMS.items()},
    "Screen": partial(memory, "Screen", 13),
    "Keyboard": partial(memory, "Keyboard", 0, is_written=False),
    "ROM32K": partial(memory, "ROM32K", 15, is_written=False),
}


def built_in_chip(name: str) -> Netlist | None:
    if name in CHIPS:
        return CHIPS[name]()
    match = re.fullmatch(r"(\D+)([1-9]\d{0,3})", name, re.ASCII)
    if match and match[1] in BUS_CHIPS and 1 < int(match[2]) <= MAX_BUS:
        return BUS_CHIPS[match[1]](int(match[2]))
    return None
