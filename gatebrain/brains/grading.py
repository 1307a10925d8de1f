"""Putting a brain to a table that may not be its own."""

from dataclasses import replace

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.score import to_answers
from gatebrain.errors import GatebrainError, shortened
from gatebrain.tables.table import Table, fold, numbered


def in_brains_order(brain: Brain, table: Table) -> Table:
    """`table` with its columns matched by name to the brain's.

    The brain may have outputs that the table does not ask about: they become don't-cares.
    """
    own = brain.table
    inputs = _match(own.input_names, table.input_names, "in")
    outputs = _match(table.output_names, own.output_names, "out")
    if inputs is None or outputs is None or len(inputs) != len(table.input_names):
        raise GatebrainError(
            f"Its columns ({_columns(own)}) are not those of {table.name} ({_columns(table)})."
        )
    targets = np.full(
        (len(table), len(own.output_names)), 0 if table.classes else np.nan, np.float32
    )
    targets[:, outputs] = table.targets
    return Table(
        table.name,
        own.input_names,
        own.output_names,
        table.inputs[:, inputs],
        targets,
        table.classes,
    )


def facing(brain: Brain, table: Table) -> Brain:
    """The same weights, to be scored on every row of `table`."""
    return replace(brain, table=in_brains_order(brain, table), held_out=np.empty(0, np.intp))


def answered(brain: Brain, table: Table) -> Table:
    """The rows of `table`, with the brain's answers where the wanted outputs were."""
    answers = to_answers(facing(brain, table).outputs, brain.table.classes)
    columns = _match(table.output_names, brain.table.output_names, "out")
    if brain.table.classes:  # it may answer with a class that the table does not have
        return replace(table, output_names=brain.table.output_names, targets=answers, classes=True)
    return replace(table, targets=answers[:, columns], classes=False)


def _match(names: tuple[str, ...], among: tuple[str, ...], prefix: str) -> list[int] | None:
    """Where each name is. Columns that were never given names can only go by position."""
    for spelling in (str, fold):
        places = {spelling(name): place for place, name in enumerate(among)}
        found = [places[spelling(name)] for name in names if spelling(name) in places]
        if len(set(found)) == len(names) and len(places) == len(among):
            return found
    unnamed = numbered(prefix, len(names)) in (names, among)
    return list(range(len(names))) if unnamed and len(names) == len(among) else None


def _columns(table: Table) -> str:
    return (
        f"{shortened(' '.join(table.input_names), 60)} → {shortened(' '.join(table.output_names))}"
    )
