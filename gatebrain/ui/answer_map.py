"""What a Karnaugh map shows: one output's answer to every row, and the groups of its ones."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from string import ascii_letters
from typing import NamedTuple

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.rules.columns import answered_columns, rows_wanting
from gatebrain.rules.karnaugh import Layout
from gatebrain.rules.minimising import Term, shortest_cover
from gatebrain.rules.writing import literals
from gatebrain.tables.gates import is_six_gates
from gatebrain.tables.table import Array, Table, every_row, to_numbers

MAPPED_INPUTS = range(3, 7)
WRONG, HELD_OUT, DONT_CARE, UNDECIDED = "✗", "*", "-", "?"
MEANINGS = {WRONG: "wrong", HELD_OUT: "held out", DONT_CARE: "don't care", UNDECIDED: "undecided"}
LIKE_DIGITS = "lIoO"


@lru_cache(maxsize=4)
def has_map(table: Table) -> bool:
    """Whether this table's picture is a Karnaugh map. The six gates have their own pictures."""
    return table.is_logic and len(table.input_names) in MAPPED_INPUTS and not is_six_gates(table)


class Group(NamedTuple):
    """One product of the shortest expression, and the letter that marks its cells."""

    letter: str
    term: Term

    def holds(self, rows: Array) -> Array:
        """For each of these rows of bits, whether it is in the group."""
        asked = [n for n, bit in enumerate(self.term) if bit is not None]
        return np.asarray((rows[:, asked] == [self.term[n] for n in asked]).all(axis=1))


@dataclass(frozen=True, eq=False)
class AnswerMap:
    """One output of a table or a brain. Each field of cells is in counting order."""

    name: str
    input_names: tuple[str, ...]
    answers: str  # 0, 1, UNDECIDED, or in a table DONT_CARE
    marks: list[str]  # any of WRONG, HELD_OUT and DONT_CARE
    levels: Array  # from 0 to 1: the answers before they are rounded

    @classmethod
    def of_table(cls, table: Table, output: int = 0) -> "AnswerMap":
        wanted = _wanted(table, output)
        answers = _written(wanted, DONT_CARE)
        levels = np.nan_to_num(wanted, nan=0.5)
        return cls(
            table.output_names[output], table.input_names, answers, [""] * len(wanted), levels
        )

    @classmethod
    def of_brain(cls, brain: Brain, output: int = 0) -> "AnswerMap":
        """With classes, a cell is 1 where this class is the brain's choice."""
        table = brain.table
        answers = _written(answered_columns(brain)[:, output], UNDECIDED)
        wanted = _wanted(table, output)
        taught = set(to_numbers(table.inputs[brain.taught]).tolist())
        marks = []
        for row, (answer, target) in enumerate(zip(answers, wanted.tolist())):
            if np.isnan(target):
                marks.append(DONT_CARE)
            else:
                marks.append(WRONG * (answer != f"{target:.0f}") + HELD_OUT * (row not in taught))
        outputs = brain.predict(every_row(len(table.input_names)))
        levels = np.nan_to_num(outputs[:, output], nan=0.5).clip(0, 1)
        return cls(table.output_names[output], table.input_names, answers, marks, levels)

    @property
    def layout(self) -> Layout:
        return Layout(len(self.input_names))

    @property
    def side_names(self) -> tuple[str, ...]:
        return self.input_names[: self.layout.side_inputs]

    @property
    def top_names(self) -> tuple[str, ...]:
        return self.input_names[self.layout.side_inputs :]

    @cached_property
    def groups(self) -> list[Group]:
        """Their letters are none of the columns' names."""
        taken = {*LIKE_DIGITS, *self.input_names, self.name}
        letters = [letter for letter in ascii_letters if letter not in taken]
        return list(map(Group, letters, _shortest_terms(self.answers)))

    @property
    def signs(self) -> list[str]:
        """Those of `MEANINGS` that are on this map."""
        used = self.answers + "".join(self.marks)
        return [sign for sign in MEANINGS if sign in used]

    def product(self, group: Group, between: str = " & ") -> str:
        """Such as A & !C."""
        return between.join(literals(group.term, self.input_names)) or "1"


def _written(bits: Array, missing: str) -> str:
    return "".join(missing if np.isnan(bit) else f"{bit:.0f}" for bit in bits.tolist())


def _wanted(table: Table, output: int) -> Array:
    """The target of every row of bits: NaN where the table does not care, or lacks the row."""
    ones, zeros = (rows_wanting(table, bit)[:, output] for bit in (1, 0))
    return np.where(ones | zeros, ones, np.nan)


@lru_cache(maxsize=256)  # the rounded answers change far less often than the weights
def _shortest_terms(answers: str) -> list[Term]:
    values = [np.nan if answer == DONT_CARE else answer == "1" for answer in answers]
    return shortest_cover(np.array(values, float)).terms
