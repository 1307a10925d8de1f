"""The layout of a Karnaugh map, as plain numbers.

The first inputs run down the side and the others along the top, both in Gray code, so that
neighbouring cells differ in one input.
"""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from gatebrain.rules.minimising import Term
from gatebrain.tables.table import Array

MAP_INPUTS = range(2, 7)


class Rectangle(NamedTuple):
    """A block of a map's cells."""

    top: int
    left: int
    height: int
    width: int


@dataclass(frozen=True)
class Layout:
    """Where a table's rows lie on the map of 2 to 6 inputs."""

    inputs: int

    @property
    def side_inputs(self) -> int:
        """How many inputs, the first ones, run down the side."""
        return self.inputs // 2

    @property
    def top_inputs(self) -> int:
        return self.inputs - self.side_inputs

    @property
    def side_labels(self) -> list[str]:
        return gray_labels(self.side_inputs)

    @property
    def top_labels(self) -> list[str]:
        return gray_labels(self.top_inputs)

    @property
    def cells(self) -> Array:
        """The number of the table's row in each cell, so that `values[cells]` is the map."""
        return np.array(
            [[int(side + top, 2) for top in self.top_labels] for side in self.side_labels]
        )

    def rectangles(self, term: Term) -> list[Rectangle]:
        """A term's cells: several blocks if it wraps round an edge, or is mirrored."""
        down = _runs(self.side_labels, term[: self.side_inputs])
        across = _runs(self.top_labels, term[self.side_inputs :])
        return [
            Rectangle(top, left, height, width) for top, height in down for left, width in across
        ]


def gray_labels(bits: int) -> list[str]:
    """The Gray code of that many bits, as in 00, 01, 11, 10."""
    return [f"{place ^ place >> 1:0{bits}b}" for place in range(2**bits)]


def _runs(labels: list[str], wanted: Term) -> list[tuple[int, int]]:
    """The start and length of each stretch of labels that have the wanted bits."""
    fits = [all(bit in (None, int(digit)) for bit, digit in zip(wanted, label)) for label in labels]
    stretches = [list(run) for fit, run in groupby(range(len(fits)), fits.__getitem__) if fit]
    return [(places[0], len(places)) for places in stretches]
