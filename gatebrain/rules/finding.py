"""The rule of each output of a table, or of a brain's answers."""

from dataclasses import dataclass, field, replace

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.grading import in_brains_order
from gatebrain.errors import GatebrainError, quoted, unknown
from gatebrain.rules import columns, writing
from gatebrain.rules.minimising import Cover, shortest_cover
from gatebrain.rules.naming import spelled
from gatebrain.tables.expressions.notation import MAX_LENGTH
from gatebrain.tables.reading import ReadableTable, read_table
from gatebrain.tables.table import Array, Table

FORMS = ("sop", "pos")


@dataclass(frozen=True)
class Rule:
    """The shortest expression of one output. Rows are numbered as in Σm: 0110 is row 6."""

    output: str
    expression: str  # as gatebrain reads it, with its inputs declared
    terms: int
    literals: int
    minimal: bool  # it is proven that none has fewer terms, or as many with fewer literals
    cover: Cover = field(repr=False)  # of the 1s or, for a product of sums, of the 0s
    values: Array = field(repr=False, compare=False)  # each row's 0, 1 or NaN
    notes: tuple[str, ...] = field(default=(), repr=False)
    # Only for a brain:
    differs: tuple[int, ...] = ()  # rows where it answers the opposite of the table
    undecided: tuple[int, ...] = ()  # rows where it says neither bit; the rule takes either
    unseen: dict[int, int | None] = field(default_factory=dict, repr=False)  # untaught rows' bits

    def __str__(self) -> str:
        return self.expression


def rule(
    table_or_brain: Brain | Table | ReadableTable,
    form: str = "sop",
    against: Table | ReadableTable | None = None,
) -> list[Rule]:
    """Each output's shortest sum of products or, with `form="pos"`, product of sums.

    A brain's rule is that of its answers to every row, taught or not. They are compared with its
    own table, or with the one given as `against`.
    """
    if form not in FORMS:
        raise unknown("form", form, FORMS)
    if isinstance(table_or_brain, Brain):
        brain = table_or_brain
        table = brain.table if against is None else in_brains_order(brain, _as_table(against))
        return _brains_rules(brain, table, form)
    if against is not None:
        raise GatebrainError("Only a brain's rule is compared with a table: leave out against.")
    table = _as_table(table_or_brain)
    return _rules(table, columns.wanted_columns(table), form)


def _as_table(table: Table | ReadableTable) -> Table:
    return table if isinstance(table, Table) else read_table(table)


def _rules(table: Table, values: Array, form: str) -> list[Rule]:
    width = len(table.input_names)
    names = spelled([*table.input_names, *table.output_names])
    inputs, outputs = names[:width], names[width:]
    as_textbook = writing.can_be_side_by_side(inputs, outputs)
    write = writing.sum_of_products if form == "sop" else writing.product_of_sums
    rules = []
    for output, name, column in zip(table.output_names, outputs, values.T):
        cover = shortest_cover(column if form == "sop" else 1 - column)
        text = f"{name}({','.join(inputs)}) = {write(cover.terms, inputs, as_textbook)}"
        pairs = zip([*table.input_names, output], [*inputs, name])
        notes = [f"{quoted(old)} is written {new}." for old, new in pairs if old != new]
        if len(text) > MAX_LENGTH:
            notes.append(f"{name} is past the {MAX_LENGTH:,} characters that can be read back.")
        size = len(cover.terms), cover.literals
        rules.append(Rule(output, text, *size, cover.minimal, cover, column, tuple(notes)))
    return rules


def _brains_rules(brain: Brain, table: Table, form: str) -> list[Rule]:
    columns.require_bits(table)
    answers = columns.answered_columns(brain)
    too_low = (answers == 0) & columns.rows_wanting(table, 1)
    too_high = (answers == 1) & columns.rows_wanting(table, 0)
    rules = _rules(brain.table, answers, form)
    return [
        replace(
            found,
            differs=_rows(wrong),
            undecided=_rows(np.isnan(found.values)),
            unseen={row: _bit(found.values[row]) for row in _rows(unseen)},
        )
        for found, wrong, unseen in zip(
            rules, (too_low | too_high).T, columns.never_taught(brain).T
        )
    ]


def _rows(marked: Array) -> tuple[int, ...]:
    return tuple(np.flatnonzero(marked).tolist())


def _bit(value: float) -> int | None:
    return None if np.isnan(value) else int(value)
