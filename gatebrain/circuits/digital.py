"""Digital mode: each gate is whatever truth table the brain gives it, 64 vectors to a word."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from gatebrain.circuits.wiring import Wiring
from gatebrain.tables.table import Array

BLOCK_BYTES = 2**21  # of registers in use at once
MOST_WORDS = 2048

# A wire is (register, inverted). Tracking inversion, instead of doing it, makes NOT free and lets
# most gates be one simulator operation. Register 0 is always all zeros.
Signal = tuple[int, int]
Truth = tuple[int, ...]  # outputs for A B = 00, 01, 10, 11


class DigitalGates:
    """Maps (vectors, inputs + memory) to (vectors, wanted wires)."""

    def __init__(self, wiring: Wiring, truths: Sequence[Truth], wanted: Sequence[int]) -> None:
        self.sources = wiring.first_gate - 2
        self.steps: list[tuple[np.ufunc, int, int]] = []  # step n makes value 1 + sources + n
        self._inverses: dict[int, int] = {}
        signals: list[Signal] = [(0, 0), (0, 1), *((1 + n, 0) for n in range(self.sources))]
        for opcode, a, b, _ in wiring.operations:
            signals.append(self._compile(truths[opcode], signals[a], signals[b]))
        results = [signals[wire] for wire in wanted]
        self.inverted = np.array([inverted for _, inverted in results], np.uint8)
        self._allocate([value for value, _ in results])

    def _compile(self, truth: Truth, a: Signal, b: Signal) -> Signal:
        form, invert_x, invert_y, inverted = _cheapest_form(truth, a[1], b[1], a[0] == b[0])
        if form in ("constant", "x", "y"):
            return {"constant": 0, "x": a[0], "y": b[0]}[form], inverted
        x = self._inverse(a[0]) if invert_x else a[0]
        y = self._inverse(b[0]) if invert_y else b[0]
        return self._emit(getattr(np, f"bitwise_{form}"), x, y), inverted

    def _inverse(self, value: int) -> int:
        if value not in self._inverses:
            self._inverses[value] = self._emit(np.invert, value, value)
        return self._inverses[value]

    def _emit(self, operation: np.ufunc, x: int, y: int) -> int:
        self.steps.append((operation, x, y))
        return self.sources + len(self.steps)

    def _allocate(self, results: list[int]) -> None:
        """Reuse a register once its value has been read for the last time, to stay in the cache."""
        last_read = {value: n for n, (_, x, y) in enumerate(self.steps) for value in (x, y)}
        last_read |= dict.fromkeys([0, *results], len(self.steps))
        self.registers = 1 + self.sources
        register, free = list(range(self.registers)), []
        self.program = []
        for n, (operation, x, y) in enumerate(self.steps):
            free += [register[value] for value in {x, y} if last_read[value] == n]
            if not free:
                free.append(self.registers)
                self.registers += 1
            register.append(free.pop())
            operands = (x, -1) if operation is np.invert else (x, y, -1)
            self.program.append((operation, [register[value] for value in operands]))
        self.results = [register[value] for value in results]

    def __call__(self, bits: Array) -> Array:
        words = min(max(BLOCK_BYTES // 8 // self.registers, 256), MOST_WORDS, -(-len(bits) // 64))
        registers = np.zeros((self.registers, words), np.uint64)
        rows = list(registers)
        program = [(operation, [rows[r] for r in operands]) for operation, operands in self.program]
        outputs = np.empty((len(bits), len(self.results)), np.uint8)
        flips = (self.inverted * np.uint8(255))[:, None]
        for start in range(0, len(bits), 64 * max(1, words)):
            block = slice(start, start + 64 * words)
            registers[1 : 1 + self.sources] = _pack(bits[block], words)
            for operation, operands in program:
                operation(*operands)
            _unpack(registers[self.results].view(np.uint8) ^ flips, outputs[block])
        return outputs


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


def _pack(bits: Array, words: int) -> Array:
    """(vectors, wires) of 0 and 1 to (wires, words).

    Each eighth of the vectors goes to its own bit of a byte. That is whole-word shifts and one
    small transpose, where np.packbits would transpose eight times as much.
    """
    if len(bits) < 64 * words:
        bits = np.pad(bits, ((0, 64 * words - len(bits)), (0, 0)))
    eighths = np.ascontiguousarray(bits, np.uint8).reshape(8, bits.size // 8).view(np.uint64)
    octets = eighths[0].copy()
    for place in range(1, 8):
        octets |= eighths[place] << np.uint64(place)
    by_wire: Array = octets.view(np.uint8).reshape(8 * words, bits.shape[1]).T.copy()
    return by_wire.view(np.uint64)


def _unpack(octets: Array, bits: Array) -> None:
    """The inverse of `_pack`, from (wires, bytes) into `bits`."""
    by_vector = octets.T.copy()
    for place in range(8):
        eighth = bits[place * len(by_vector) : (place + 1) * len(by_vector)]
        np.bitwise_and(by_vector[: len(eighth)], 1, out=eighth)
        by_vector.reshape(-1).view(np.uint64)[:] >>= np.uint64(1)
