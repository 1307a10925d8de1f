"""From lines that may hold don't-cares ("cubes") to one row for each combination of inputs.

Every format of bits ends here. They differ only in what an output's 0 and - mean, and in what
the rows that no line lists should be.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gatebrain.errors import GatebrainError, quoted
from gatebrain.tables.table import MAX_ROWS, Array, check_size, to_bits, to_numbers

DASH = 2  # beside 0 and 1
MAX_COVERED = 2**26  # rows covered, counting one again for each line that overlaps on it


class Cubes(NamedTuple):
    """Lines of bits in which an input may be a dash, which stands for both values."""

    source: str
    lines: Sequence[int] | Array
    inputs: Array  # (cubes, inputs) of 0, 1 and DASH
    output_names: Sequence[str]


class Contradiction(GatebrainError):
    """Two lines want different outputs for the same inputs."""


class Coverage:
    """The rows that some cubes cover: all 2^inputs if `complete`, else just the listed ones."""

    def __init__(self, cubes: Cubes, complete: bool = False) -> None:
        self.cubes = cubes
        self.width = cubes.inputs.shape[1]
        check_size(cubes.source, 0, self.width, len(cubes.output_names))
        self.ones = to_numbers(cubes.inputs == 1)
        self.dashes = to_numbers(cubes.inputs == DASH)
        self.dash_counts = np.bitwise_count(self.dashes)
        self._check_limits(complete)
        if complete:
            self.keys = np.arange(2**self.width, dtype=np.uint64)
        else:
            self.keys = np.empty(0, np.uint64)  # each row's inputs as a number, sorted
            for _, keys in self._expansions():
                merged = np.sort(np.concatenate([self.keys, keys.ravel()]))
                self.keys = merged[np.append(True, merged[1:] != merged[:-1])]
                check_size(cubes.source, len(self.keys), outputs=len(cubes.output_names))
        self._keeps_order = not complete and not self.dashes.any()

    @cached_property
    def order(self) -> Array | slice:
        """A plain list keeps its own order. An expanded one is in counting order."""
        if not self._keeps_order:
            return slice(None)
        rows = self._rows_of(self.ones)
        if len(rows) > len(self.keys):  # some are listed twice
            return rows[np.sort(np.unique(rows, return_index=True)[1])]
        return rows

    def _rows_of(self, keys: Array) -> Array:
        return keys.astype(np.intp) if self.is_complete else np.searchsorted(self.keys, keys)

    def _check_limits(self, complete: bool) -> None:
        source = self.cubes.source
        if len(self.dashes):
            widest = int(self.dash_counts.argmax())
            place = f"{source}, line {self.cubes.lines[widest]}"
            check_size(place, rows=2 ** int(self.dash_counts[widest]))
        if complete:
            check_size(source, 2**self.width, outputs=len(self.cubes.output_names))
        if np.exp2(self.dash_counts, dtype=float).sum() > MAX_COVERED:
            raise GatebrainError(
                f"{source}: counting overlaps, its don't-cares cover more than the limit of "
                f"{MAX_COVERED:,} rows."
            )

    def _expansions(self) -> Iterator[tuple[Array, Array]]:
        """Groups of cubes, each with the keys of its rows, (cubes, rows of each)."""
        for count in np.flatnonzero(np.bincount(self.dash_counts)).tolist():
            alike = np.flatnonzero(self.dash_counts == count)
            for start in range(0, len(alike), MAX_ROWS >> count):
                group = alike[start : start + (MAX_ROWS >> count)]
                keys, dashes = self.ones[group, None], self.dashes[group, None]
                for _ in range(count):
                    rest = dashes & (dashes - np.uint64(1))  # without the lowest dash
                    keys, dashes = np.hstack([keys, keys | (dashes ^ rest)]), rest
                yield group, keys

    @property
    def is_complete(self) -> bool:
        return bool(len(self.keys) == 2**self.width)

    @property
    def inputs(self) -> Array:
        return to_bits(self.keys[self.order], self.width).astype(np.float32)

    def any(self, marks: Array) -> Array:
        """From marks on (cubes, outputs), whether any cube marks each of (rows, outputs)."""
        outputs = marks.shape[1]
        words = [to_numbers(marks[:, start : start + 64]) for start in range(0, outputs, 64)]
        merged = np.zeros((len(words), len(self.keys)), np.uint64)
        for group, keys in self._expansions():
            rows = self._rows_of(keys.ravel())
            for word, total in zip(words, merged):
                np.bitwise_or.at(total, rows, word[group].repeat(keys.shape[1]))
        bits = [to_bits(total, min(64, outputs - 64 * n)) for n, total in enumerate(merged)]
        return np.hstack(bits).view(bool)[self.order]

    def agreed(self, on: Array, off: Array) -> Array:
        """Targets where both 1 and 0 are claims, and what nobody claims is a don't-care."""
        ones, zeros = self.any(on), self.any(off)
        if (clashes := ones & zeros).any():
            row, output = divmod(int(clashes.argmax()), clashes.shape[1])
            key = self.keys[self.order][row]
            covers = (key & ~self.dashes) == self.ones
            one, zero = (self.cubes.lines[(covers & m[:, output]).argmax()] for m in (on, off))
            raise Contradiction(
                f"{self.cubes.source}, lines {min(one, zero)} and {max(one, zero)}: for inputs "
                f"{int(key):0{self.width}b}, {quoted(self.cubes.output_names[output])} is 1 on "
                f"line {one} but 0 on line {zero}."
            )
        return with_dont_cares(ones, ~(ones | zeros))


def with_dont_cares(ones: Array, dont_care: Array) -> Array:
    return np.where(dont_care, np.float32("nan"), ones)
