"""A circuit of learned gates as plain AND, OR, XOR and NOT steps, which a processor runs quickly.

Each gate becomes whichever steps give the brain's four answers for it, right or wrong.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from gatebrain.circuits.model.wiring import WiredBlock, Wiring

# A wire is (value, inverted). Tracking inversion, instead of doing it, makes NOT free and lets
# most gates be one step. Value 0 is always 0; then come the sources, and one value for each step.
Signal = tuple[int, int]
Truth = tuple[int, ...]  # outputs for A B = 00, 01, 10, 11


class Lookup(NamedTuple):
    """What a "read" step gives: one bit of a word in a memory block."""

    start: int  # of the block's words
    address: tuple[int, ...]  # values, lowest bit first
    bit: int


class Steps:
    """A circuit as a list of steps. `results` are the wanted wires."""

    def __init__(self, wiring: Wiring, truths: Sequence[Truth], wanted: Sequence[int]) -> None:
        self.sources = wiring.first_read - 2
        self.steps: list[tuple[str, int, int]] = []
        self.lookups: dict[int, Lookup] = {}  # by value
        self._inverses: dict[int, int] = {}
        signals: list[Signal] = [(0, 0), (0, 1), *((1 + n, 0) for n in range(self.sources))]
        signals += [(0, 0)] * (wiring.first_gate - wiring.first_read)
        for operations, block in wiring.stages():
            for opcode, a, b, _ in operations:
                signals.append(self._compile(truths[opcode], signals[a], signals[b]))
            if block:
                self._read(block, signals)
        self.results = [signals[wire] for wire in wanted]

    def _read(self, block: WiredBlock, signals: list[Signal]) -> None:
        bits = (signals[wire] for wire in block.address)
        address = tuple(self._inverse(value) if inverted else value for value, inverted in bits)
        for bit, wire in enumerate(block.out):
            value = self._emit("read", 0, 0)
            self.lookups[value], signals[wire] = Lookup(block.start, address, bit), (value, 0)

    def _compile(self, truth: Truth, a: Signal, b: Signal) -> Signal:
        form, invert_x, invert_y, inverted = _cheapest_form(truth, a[1], b[1], a[0] == b[0])
        if form in ("constant", "x", "y"):
            return {"constant": 0, "x": a[0], "y": b[0]}[form], inverted
        x = self._inverse(a[0]) if invert_x else a[0]
        y = self._inverse(b[0]) if invert_y else b[0]
        return self._emit(form, x, y), inverted

    def _inverse(self, value: int) -> int:
        if value not in self._inverses:
            self._inverses[value] = self._emit("not", value, value)
        return self._inverses[value]

    def _emit(self, operation: str, x: int, y: int) -> int:
        self.steps.append((operation, x, y))
        return self.sources + len(self.steps)


@cache
def _cheapest_form(truth: Truth, flip_x: int, flip_y: int, same: bool) -> tuple[str, int, int, int]:
    """A gate in terms of its stored inputs x and y: an operation, and what to invert around it."""
    table = [
        truth[2 * (x ^ flip_x) + ((x if same else y) ^ flip_y)] for x in (0, 1) for y in (0, 1)
    ]
    forms = [
        ("constant", 0, 0, [0, 0, 0, 0]),
        ("x", 0, 0, [0, 0, 1, 1]),
        ("y", 0, 0, [0, 1, 0, 1]),
        ("xor", 0, 0, [0, 1, 1, 0]),
        ("and", 0, 0, [0, 0, 0, 1]),
        ("or", 0, 0, [0, 1, 1, 1]),
        ("and", 0, 1, [0, 0, 1, 0]),
        ("and", 1, 0, [0, 1, 0, 0]),
    ]  # with their inverses, all 16 functions
    inverted = table[0]
    plain = [bit ^ inverted for bit in table]
    return next((form, x, y, inverted) for form, x, y, outputs in forms if outputs == plain)
