"""Logic as AND and XOR gates whose inputs may be inverted for nothing.

A *column* is one Python integer with a bit for each row of the truth table, so that `a & b` works
out a gate on every row at once. A *signal* is twice a node's number, plus 1 if it is inverted.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from gatebrain.tables.table import Array, every_row

FALSE, TRUE = 0, 1  # the signals of node 0
MOST_PAIRED = 60  # trying every pair of more signals than this would be slow


def column_of(bits: Array) -> int:
    return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")


class Wanted(NamedTuple):
    """The rows that must be 1, and those that must be 0. The others do not matter."""

    ones: int
    zeros: int

    @property
    def opposite(self) -> "Wanted":
        return Wanted(self.zeros, self.ones)

    def xor(self, column: int) -> "Wanted":
        flipped = column & (self.ones | self.zeros)
        return Wanted(self.ones ^ flipped, self.zeros ^ flipped)


class Gate(NamedTuple):
    """An "and" or an "xor" of two signals."""

    kind: str
    a: int
    b: int

    @property
    def is_lopsided(self) -> bool:
        """An AND with just one input inverted is none of the six gates, so it may need a NOT."""
        return self.kind == "and" and self.a % 2 != self.b % 2


class Graph:
    """Node 0 is a constant, the inputs come next, and each gate follows those that feed it."""

    def __init__(self, inputs: int) -> None:
        self.inputs, self.every_row = inputs, (1 << 2**inputs) - 1
        self.columns: list[int] = []  # of each signal
        self.gates: dict[int, Gate] = {}  # by node
        self.outputs: list[int] = []
        self._signal_of: dict[int, int] = {}
        for column in (0, *_input_columns(inputs)):
            self._add(column)

    @property
    def nodes(self) -> range:
        return range(len(self.columns) // 2)

    def input(self, index: int) -> int:
        return 2 * (1 + index)

    def gate(self, kind: str, a: int, b: int) -> int:
        """A new gate, unless some signal already has its column."""
        if kind == "or":
            return self.gate("and", a ^ 1, b ^ 1) ^ 1
        left, right = self.columns[a], self.columns[b]
        column = left & right if kind == "and" else left ^ right
        if column not in self._signal_of:
            self.gates[len(self.nodes)] = Gate(kind, a, b)
            self._add(column)
        return self._signal_of[column]

    def _add(self, column: int) -> None:
        for each in (column, column ^ self.every_row):
            self._signal_of[each] = len(self.columns)
            self.columns.append(each)

    def reuse(self, wanted: Wanted, nodes: Sequence[int], may_add: bool = True) -> int | None:
        """What is wanted, if one of these nodes gives it, or else one new gate on two of them."""
        cares = wanted.ones | wanted.zeros
        signals: dict[int, int] = {}  # by what they give on the rows that matter
        for node in nodes:
            for signal in (2 * node, 2 * node + 1):
                signals.setdefault(self.columns[signal] & cares, signal)
        if wanted.ones in signals or not may_add:
            return signals.get(wanted.ones)
        return self._one_gate(wanted, signals)

    def _one_gate(self, wanted: Wanted, signals: dict[int, int]) -> int | None:
        ways = [
            (Gate("xor", signal, signals[column ^ wanted.ones]), 0)
            for column, signal in signals.items()
            if column ^ wanted.ones in signals
        ]
        for inverted, ones in enumerate(wanted):
            covering = [column for column in signals if column & ones == ones]
            for left, right in combinations(covering[:MOST_PAIRED], 2):
                if left & right == ones:
                    ways.append((Gate("and", signals[left], signals[right]), inverted))
        if not ways:
            return None
        gate, inverted = min(ways, key=lambda way: (way[0].is_lopsided, way[0].kind == "xor"))
        return self.gate(*gate) ^ inverted

    def feeding(self, signals: Iterable[int], cut: int | None = None) -> set[int]:
        """The gates that these signals need, without looking behind the node `cut`."""
        found, waiting = set(), [signal // 2 for signal in signals]
        while waiting:
            node = waiting.pop()
            if node in self.gates and node not in found and node != cut:
                found.add(node)
                waiting += self.gates[node].a // 2, self.gates[node].b // 2
        return found

    def copy(self, replacing: dict[int, int]) -> "Graph":
        """Only what the outputs need, with other signals in the place of some nodes."""
        new = Graph(self.inputs)

        @cache
        def copied(signal: int) -> int:
            node, inverted = divmod(signal, 2)
            if node in replacing:
                return copied(replacing[node]) ^ inverted
            if node not in self.gates:
                return signal
            kind, a, b = self.gates[node]
            return new.gate(kind, copied(a), copied(b)) ^ inverted

        new.outputs = [copied(signal) for signal in self.outputs]
        return new


@cache
def _input_columns(inputs: int) -> list[int]:
    return [column_of(bits == 1) for bits in every_row(inputs).T]
