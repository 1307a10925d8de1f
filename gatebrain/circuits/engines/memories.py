"""What a circuit holds from clock to clock, and the reading and writing of its memory blocks."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.circuits.model.holding import Cell
from gatebrain.circuits.model.wiring import WiredBlock, Wiring
from gatebrain.tables.table import Array

WORD = np.dtype("<u2")
NO_WORDS = np.zeros(0, WORD)


class State(NamedTuple):
    """All that a circuit holds. Its arrays are never changed, so an earlier state can be kept."""

    bits: Array  # (vectors, flip-flops and loops)
    words: Array = NO_WORDS  # of all the memory blocks

    def matches(self, other: "State") -> bool:
        return all(x is y or np.array_equal(x, y) for x, y in zip(self, other))

    def number_in(self, cells: Sequence[Cell]) -> int:
        bits = (
            self.bits[0, bit] > 0.5 if word is None else self.words[word] >> bit & 1
            for word, bit, _ in cells
        )
        return number(int(bit) ^ cell.inverted for bit, cell in zip(bits, cells))

    def with_number(self, cells: Sequence[Cell], value: int) -> "State":
        bits, words = self.bits.copy(), self.words.copy()
        for place, (word, bit, inverted) in enumerate(cells):
            level = value >> place & 1 ^ inverted
            if word is None:
                bits[0, bit] = level
            else:
                words[word] = int(words[word]) & ~(1 << bit) | level << bit
        return State(bits, words)

    def with_words(self, span: slice, values: Array) -> "State":
        words = self.words.copy()
        words[span] = values
        return State(self.bits, words)


class PartAnswers(NamedTuple):
    """What the parts that are brains answer, at one moment. No `State` holds this."""

    words: Array  # laid out as a state's, with 0 for other blocks; none without such parts
    brains: dict[WiredBlock, Brain]

    @classmethod
    def of(cls, wiring: Wiring, is_ideal: bool, open_bits: int | None = None) -> "PartAnswers":
        """From their tables if `is_ideal`, and otherwise from their weights."""
        words = np.zeros(wiring.words, WORD) if wiring.brains else NO_WORDS
        brains = {}
        for block, part in wiring.brains.items():
            answers = part.answers
            words[block.span] = answers.ideal(open_bits) if is_ideal else answers.given
            brains[block] = answers.brain
        return cls(words, brains)

    def put_in(self, words: Array) -> Array:
        if not self.brains:
            return words
        return words | self.words if words.size else self.words

    def taken_from(self, words: Array) -> Array:
        return words ^ self.words if self.brains else words


def number(bits: Iterable[int]) -> int:
    """Lowest bit first."""
    return sum(bit << place for place, bit in enumerate(bits))


class Bank:
    """Blocks of one size that are read together. Their outputs lie side by side, in `out`."""

    def __init__(self, blocks: Sequence[WiredBlock], address: Array, out: slice) -> None:
        self.blocks, self.address, self.out = blocks, address, out
        self.starts = np.array([block.start for block in blocks])
        if (address == address[0]).all():  # as in a large memory that is made of small ones
            self.address = address[:1]
        self._weights = 1 << np.arange(address.shape[1])

    def read(self, address: Array, words: Array) -> Array:
        """From the bits on the `address` wires to those on `out`. Vectors may be a first axis."""
        found = words.take(self.starts + address @ self._weights)
        return np.unpackbits(found.view(np.uint8), axis=-1, bitorder="little")


class WritePorts:
    """The wires that say what a clock writes in the blocks."""

    def __init__(self, wiring: Wiring) -> None:
        self._blocks = wiring.written
        self.wires = sorted({wire for block in self._blocks for wire in block.write_wires})
        self._loads = np.searchsorted(self.wires, [block.load or 0 for block in self._blocks])

    def loading(self, levels: Array) -> list[WiredBlock]:
        """The blocks whose load is 1, given the `levels` on `wires`."""
        return [self._blocks[n] for n in np.flatnonzero(levels[self._loads] > 0.5)]

    def clock(self, levels: Array, words: Array) -> Array:
        """The words after a clock."""
        if self._blocks and (loading := self.loading(levels)):
            bit_on = dict(zip(self.wires, (levels > 0.5).tolist())).__getitem__
            words = words.copy()
            for block in loading:
                address, data = (number(map(bit_on, bus)) for bus in (block.address, block.data))
                words[block.start + address] = data
        return words
