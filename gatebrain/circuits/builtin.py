"""The circuits that come with gatebrain, written as .bench text that users can open and edit."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from gatebrain.errors import GatebrainError, quoted

MAX_BITS = 128


class Builtin(NamedTuple):
    """A circuit that comes with gatebrain."""

    lines: Callable[..., Iterator[str]]
    about: str
    bits: int | None = None  # the default size, if it can be given as in adder:8


def _ports(inputs: Sequence[str], outputs: Sequence[str]) -> Iterator[str]:
    yield from (f"INPUT({net})" for net in inputs)
    yield from (f"OUTPUT({net})" for net in outputs)


def _bus(name: str, bits: int) -> list[str]:
    return [f"{name}{place}" for place in range(bits)]


def _add_bits(bits: Sequence[str], total: str, carry: str, tag: str = "") -> Iterator[str]:
    """A half adder for two bits, a full adder for three."""
    if len(bits) == 2:
        yield f"{total} = XOR({bits[0]}, {bits[1]})"
        yield f"{carry} = AND({bits[0]}, {bits[1]})"
    else:
        yield from _add_bits(bits[:2], f"odd{tag}", f"both{tag}")
        yield from _add_bits([f"odd{tag}", bits[2]], total, f"passed{tag}")
        yield f"{carry} = OR(passed{tag}, both{tag})"


def _half_adder() -> Iterator[str]:
    yield from _ports("AB", "SC")
    yield from _add_bits("AB", "S", "C")


def _full_adder() -> Iterator[str]:
    yield from _ports(["A", "B", "Cin"], ["S", "Cout"])
    yield from _add_bits(["A", "B", "Cin"], "S", "Cout")


def _ripple(a: Sequence[str], b: Sequence[str], sums: Sequence[str], tag: str) -> Iterator[str]:
    """a + b into `sums`, which has one bit more than b. a may be one bit shorter than b."""
    carry: list[str] = []
    for place, bit in enumerate(b):
        onward = sums[-1] if place == len(b) - 1 else f"carry{tag}{place + 1}"
        yield from _add_bits(
            [*a[place : place + 1], bit, *carry], sums[place], onward, f"{tag}{place}"
        )
        carry = [onward]


def _adder(bits: int) -> Iterator[str]:
    a, b, sums = _bus("A", bits), _bus("B", bits), _bus("S", bits + 1)
    yield from _ports(a + b, sums)
    yield from _ripple(a, b, sums, "")


def _multiplier(bits: int) -> Iterator[str]:
    """Long multiplication: add a shifted copy of A for each bit of B."""
    product = _bus("P", 2 * bits)
    yield from _ports(_bus("A", bits) + _bus("B", bits), product)
    copies = [_bus(f"copy{row}_", bits) for row in range(bits)]
    copies[0][0] = "P0"
    for row, copy in enumerate(copies):
        yield from (f"{net} = AND(A{place}, B{row})" for place, net in enumerate(copy))
    if bits == 1:
        yield "P1 = GND"
    running = copies[0][1:]
    for row in range(1, bits):
        sums = product[row:] if row == bits - 1 else [product[row], *_bus(f"sum{row}_", bits)]
        yield from _ripple(running, copies[row], sums, f"{row}_")
        running = sums[1:]


def _comparator(bits: int) -> Iterator[str]:
    """From the lowest bit up, so that a higher bit that differs overrules what came before."""
    yield from _ports(_bus("A", bits) + _bus("B", bits), ["LT", "EQ", "GT"])
    for n in range(bits):
        equal, greater = ("EQ", "GT") if n == bits - 1 else (f"equal{n}", f"greater{n}")
        same, wins = (equal, greater) if n == 0 else (f"same{n}", f"wins{n}")
        yield f"{same} = XNOR(A{n}, B{n})"
        yield f"{wins} = NOR({same}, B{n})"
        if n:
            yield f"{equal} = AND({same}, equal{n - 1})"
            yield f"kept{n} = AND({same}, greater{n - 1})"
            yield f"{greater} = OR({wins}, kept{n})"
    yield "LT = NOR(EQ, GT)"


def _multiplexer() -> Iterator[str]:
    yield from _ports("SAB", "Y")
    yield from ("notS = NOT(S)", "a = AND(notS, A)", "b = AND(S, B)", "Y = OR(a, b)")


def _xor_from_nands() -> Iterator[str]:
    yield from _ports("AB", "Y")
    yield from ("n = NAND(A, B)", "a = NAND(A, n)", "b = NAND(n, B)", "Y = NAND(a, b)")


def _sr_latch() -> Iterator[str]:
    yield from _ports("SR", ["Q", "Qn"])
    yield from ("Q = NOR(Qn, R)", "Qn = NOR(S, Q)")


def _counter(bits: int) -> Iterator[str]:
    yield from _ports(["EN"], _bus("Q", bits))
    for n in range(bits):
        flips = f"flip{n}" if n else "EN"
        yield f"Q{n} = DFF(next{n})"
        yield f"next{n} = XOR({flips}, Q{n})"
        if n < bits - 1:
            yield f"flip{n + 1} = AND({flips}, Q{n})"


BUILTINS = {
    "half-adder": Builtin(_half_adder, "adds two bits"),
    "full-adder": Builtin(_full_adder, "adds two bits and a carry"),
    "adder": Builtin(_adder, "S = A + B", 4),
    "comparator": Builtin(_comparator, "is A less than, equal to or greater than B?", 4),
    "multiplexer": Builtin(_multiplexer, "A when S is 0, B when S is 1"),
    "xor-from-nands": Builtin(_xor_from_nands, "XOR from four NANDs"),
    "multiplier": Builtin(_multiplier, "P = A × B", 4),
    "sr-latch": Builtin(_sr_latch, "remembers a bit: S sets it, R resets it"),
    "counter": Builtin(_counter, "counts clocks while EN is 1", 4),
}
_OTHER_NAMES = {"mux": "multiplexer", "xor": "xor-from-nands", "latch": "sr-latch"}


def builtin_circuit(text: str) -> tuple[str, str] | None:
    """The full name and the .bench text of the built-in that `text` names, if it names one."""
    name, colon, size = re.sub("[_ ]", "-", text.strip().lower()).partition(":")
    name = _OTHER_NAMES.get(name, name)
    if (builtin := BUILTINS.get(name)) is None:
        return None
    if builtin.bits is None:
        if colon:
            raise GatebrainError(f"{name} has no size to choose.")
        lines = builtin.lines()
    else:
        if colon and not (re.fullmatch("[0-9]{1,3}", size) and 1 <= int(size) <= MAX_BITS):
            raise GatebrainError(f"{name} takes 1 to {MAX_BITS} bits, not {quoted(size)}.")
        bits = int(size or builtin.bits)
        name, lines = f"{name}:{bits}", builtin.lines(bits)
    return name, "\n".join([f"# {name}: {builtin.about}", *lines]) + "\n"
