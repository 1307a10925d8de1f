"""What a table wants, or a brain answers, on every row of bits in counting order."""

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.score import is_undecided, to_answers, undecided_rows
from gatebrain.errors import GatebrainError
from gatebrain.rules.minimising import MAX_INPUTS
from gatebrain.tables.table import Array, Table, every_row, is_bit, to_numbers


def require_bits(table: Table) -> None:
    """Refuse a table that has no rule, or is too wide for one to be found."""
    if table.quantities or table.categories or not table.bit_columns.all():
        raise GatebrainError(f"{table.name} holds more than bits, so it has no Boolean rule.")
    if len(table.input_names) > MAX_INPUTS:
        raise GatebrainError(
            f"{table.name} has {len(table.input_names)} inputs, which is past the limit of "
            f"{MAX_INPUTS} for a rule."
        )


def wanted_columns(table: Table) -> Array:
    """(2^inputs, outputs) of 0, 1 and NaN. Rows that the table lacks are don't-cares."""
    require_bits(table)
    ones, zeros = (rows_wanting(table, bit) for bit in (1, 0))
    if (ones & zeros).any():
        raise GatebrainError(
            f"{table.name} has rows that contradict each other, so no rule fits it. "
            "Train a brain on it, and ask for that brain's rule."
        )
    return np.where(ones | zeros, ones, np.nan)


def rows_wanting(table: Table, bit: int) -> Array:
    """(2^inputs, outputs): whether some row of the table asks for that bit."""
    wanting = np.zeros((2 ** len(table.input_names), len(table.output_names)), bool)
    rows, outputs = np.nonzero(table.targets == bit)
    wanting[to_numbers(table.inputs)[rows], outputs] = True
    return wanting


def answered_columns(brain: Brain) -> Array:
    """(2^inputs, outputs) of the brain's bits, with NaN where it is undecided."""
    table = brain.table
    require_bits(table)
    outputs = brain.predict(every_row(len(table.input_names)))
    undecided = undecided_rows(outputs, True)[:, None] if table.classes else is_undecided(outputs)
    return np.where(undecided, np.nan, to_answers(outputs, table.classes))


def never_taught(brain: Brain) -> Array:
    """(2^inputs, outputs): where the brain was never told what to answer."""
    table = brain.table
    unseen = np.ones((2 ** len(table.input_names), len(table.output_names)), bool)
    if brain.epochs:
        rows, outputs = np.nonzero(brain.taught[:, None] & ~np.isnan(table.targets))
        unseen[to_numbers(table.inputs)[rows], outputs] = False
    if len(before := brain.taught_before):
        unseen[to_numbers(before[is_bit(before).all(axis=1)])] = False
    return unseen
