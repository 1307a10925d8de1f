"""What a Karnaugh map shows: one output's answer to every row, and the groups of its ones."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from string import ascii_letters
from typing import NamedTuple

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.score import is_undecided, to_answers, undecided_rows
from gatebrain.rules.karnaugh import Layout
from gatebrain.rules.minimising import Term, shortest_cover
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
        answers = "".join(DONT_CARE if np.isnan(bit) else f"{bit:.0f}" for bit in wanted)
        levels = np.nan_to_num(wanted, nan=0.5)
        return cls(
            table.output_names[output], table.input_names, answers, [""] * len(wanted), levels
        )

    @classmethod
    def of_brain(cls, brain: Brain, output: int = 0) -> "AnswerMap":
        """With classes, a cell is 1 where this class is the brain's choice."""
        table = brain.table
        outputs = brain.predict(every_row(len(table.input_names)))
        bits = to_answers(outputs, table.classes)[:, output]
        unclear = is_undecided(outputs[:, output]) | np.isnan(outputs[:, output])
        if table.classes:
            unclear = undecided_rows(outputs, classes=True)
        answers = "".join(np.where(unclear, UNDECIDED, np.where(bits, "1", "0")))
        wanted = _wanted(table, output)
        taught = set(to_numbers(table.inputs[brain.taught]).tolist())
        marks = []
        for row, (answer, target) in enumerate(zip(answers, wanted.tolist())):
            if np.isnan(target):
                marks.append(DONT_CARE)
            else:
                marks.append(WRONG * (answer != f"{target:.0f}") + HELD_OUT * (row not in taught))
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
        asked = [(name, bit) for name, bit in zip(self.input_names, group.term) if bit is not None]
        return between.join(name if bit else f"!{name}" for name, bit in asked) or "1"


def _wanted(table: Table, output: int) -> Array:
    """The target of every row of bits: NaN where the table does not care, or lacks the row."""
    wanted = np.full(2 ** len(table.input_names), np.nan)
    np.fmax.at(wanted, to_numbers(table.inputs).astype(int), table.targets[:, output])
    return wanted


@lru_cache(maxsize=256)  # the rounded answers change far less often than the weights
def _shortest_terms(answers: str) -> list[Term]:
    values = [np.nan if answer == DONT_CARE else answer == "1" for answer in answers]
    return shortest_cover(np.array(values, float)).terms
