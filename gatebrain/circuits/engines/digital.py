"""Digital mode on many vectors at once, 64 of them to a word."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from gatebrain.circuits.engines.memories import NO_WORDS
from gatebrain.circuits.engines.steps import Lookup, Steps, Truth
from gatebrain.circuits.model.wiring import Wiring
from gatebrain.tables.table import Array

BLOCK_BYTES = 2**21  # of registers in use at once
MOST_WORDS = 2048
_OPERATIONS = {"and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor, "not": np.invert}


class DigitalGates:
    """The engine for many vectors, from (vectors, inputs + memory) to (vectors, wanted wires)."""

    def __init__(self, wiring: Wiring, truths: Sequence[Truth], wanted: Sequence[int]) -> None:
        steps = Steps(wiring, truths, wanted)
        self.sources, self.steps, self.lookups = steps.sources, steps.steps, steps.lookups
        self._contents = self._found = NO_WORDS
        self.inverted = np.array([inverted for _, inverted in steps.results], np.uint8)
        self._allocate([value for value, _ in steps.results])

    def _allocate(self, results: list[int]) -> None:
        """Reuse a register once its value has been read for the last time, to stay in the cache."""
        last_read = {value: n for n, (_, x, y) in enumerate(self.steps) for value in (x, y)}
        addresses = {value for lookup in self.lookups.values() for value in lookup.address}
        last_read |= dict.fromkeys([0, *results, *addresses], len(self.steps))
        self.registers = 1 + self.sources
        register, free = list(range(self.registers)), []
        self.program: list[tuple[Callable[..., object], list[int]]] = []
        for n, (operation, x, y) in enumerate(self.steps):
            free += [register[value] for value in {x, y} if last_read[value] == n]
            if not free:
                free.append(self.registers)
                self.registers += 1
            register.append(free.pop())
            if lookup := self.lookups.get(1 + self.sources + n):
                places = [register[value] for value in (-1, *lookup.address)]
                self.program.append((partial(self._read, lookup), places))
                continue
            operands = (x, -1) if operation == "not" else (x, y, -1)
            self.program.append((_OPERATIONS[operation], [register[value] for value in operands]))
        self.results = [register[value] for value in results]

    def _read(self, lookup: Lookup, result: Array, *address: Array) -> None:
        """A block's bits are read one after another, so the first finds the words for all."""
        if lookup.bit == 0:
            places = np.full(64 * len(result), lookup.start)
            for place, register in enumerate(address):
                places += np.unpackbits(register.view(np.uint8)).astype(int) << place
            self._found = self._contents[places]
        result[:] = np.packbits(self._found >> lookup.bit & 1).view(np.uint64)

    def __call__(self, bits: Array, contents: Array = NO_WORDS) -> Array:
        self._contents = contents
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
