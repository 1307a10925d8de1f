"""A brain as a part: a memory block whose address is a row of its table.

Each word holds the outputs for one row, with the table's first output as its lowest bit.
"""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.score import to_answers
from gatebrain.tables.table import Array, Table, every_row, to_numbers

MOST_PINS = 16  # inputs, and outputs too: a word has 16 bits
Pins = dict[str, list[int]]  # the places of each pin's bits, in an address or in a word


class Answers(NamedTuple):
    """A word for each row of inputs that there could be."""

    brain: Brain
    given: Array  # by the weights
    wanted: Array  # by the table; 0 in the bits that it leaves open
    cared_for: Array  # 1 in the bits that the table decides

    @classmethod
    @lru_cache(maxsize=16)  # a design is read again after each edit
    def of(cls, brain: Brain) -> "Answers":
        table = brain.table
        outputs = brain.predict(every_row(len(table.input_names)))
        given = _words(to_answers(outputs, table.classes))
        ones, zeros = np.zeros_like(given), np.zeros_like(given)
        rows = to_numbers(table.inputs)
        np.bitwise_or.at(ones, rows, _words(table.targets == 1))
        np.bitwise_or.at(zeros, rows, _words(table.targets == 0))
        cared_for = ones ^ zeros  # observed rows may contradict each other
        return cls(brain, given, ones & cared_for, cared_for)

    @property
    def every_bit(self) -> int:
        return (1 << len(self.brain.table.output_names)) - 1

    def ideal(self, open_bits: int | None = None) -> Array:
        """The table's words. Where it is open no answer is wrong, so the weights' own stands."""
        filling = self.given if open_bits is None else open_bits * self.every_bit
        return np.asarray(self.wanted | filling & ~self.cared_for)

    @property
    def has_open_bits(self) -> bool:
        return bool((self.cared_for != self.every_bit).any())

    @property
    def rows(self) -> int:
        """Those that the table says something about, whether or not they were held out."""
        return int(np.count_nonzero(self.cared_for))

    @property
    def wrong_rows(self) -> int:
        return int(np.count_nonzero(self.given != self.ideal()))


class BrainPart:
    """One brain's file, wherever a design uses it. Its answers change as the brain is trained."""

    def __init__(self, path: Path, brain: Brain, inputs: Pins, outputs: Pins) -> None:
        self.path, self.inputs, self.outputs = path, inputs, outputs
        self.answers = Answers.of(brain)

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def brain(self) -> Brain:
        return self.answers.brain

    def take(self, brain: Brain) -> None:
        """Other weights, for the same table."""
        if brain is not self.brain:
            self.answers = Answers.of(brain)

    def disregard_table(self) -> None:
        """From now on it is what its weights answer, even among ideal gates."""
        given, every_bit = self.answers.given, self.answers.every_bit
        self.answers = Answers(self.brain, given, given, np.full_like(given, every_bit))


def why_no_part(table: Table) -> str | None:
    """Why a brain with this table cannot be wired in, if it cannot."""
    if table.quantities:
        return "its outputs are quantities, and a wire carries only a bit"
    if table.categories:
        return f"its input {next(iter(table.categories))} is a word, and a wire carries only a bit"
    if not table.bit_columns.all():
        name = table.input_names[int(table.bit_columns.argmin())]
        return f"its input {name} is a measurement, and a wire carries only a bit"
    for side, names in (("inputs", table.input_names), ("outputs", table.output_names)):
        if len(names) > MOST_PINS:
            return f"it has {len(names)} {side}, and the limit is {MOST_PINS}"
    return None


def _words(bits: Array) -> Array:
    return to_numbers(bits[:, ::-1]).astype(np.uint16)
