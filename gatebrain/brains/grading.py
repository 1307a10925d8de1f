"""Putting a brain to a table that may not be its own."""

from dataclasses import replace

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.score import is_undecided, to_answers
from gatebrain.errors import GatebrainError, shortened
from gatebrain.tables.cubes import with_dont_cares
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


def for_further_training(brain: Brain, table: Table) -> Table:
    """`table` as the brain would go on to learn it, with columns and classes in its order."""
    own = brain.table
    if table is own:
        return table
    if table.classes != own.classes:
        kinds = {True: "classes", False: "bits"}
        raise GatebrainError(
            f"This brain answers with {kinds[own.classes]}, and the outputs of {table.name} are "
            f"{kinds[table.classes]}. Train a new one instead."
        )
    try:
        matched = in_brains_order(brain, table)
    except GatebrainError as error:
        raise GatebrainError(f"This brain cannot learn {table.name}. {error}") from None
    return replace(matched, notes=table.notes, source=table.source)


def facing(brain: Brain, table: Table) -> Brain:
    """The same weights, to be scored on every row of `table`. Its own pass mark has no say."""
    recipe = brain.recipe.but({"tolerance": None, "train_noise": None})
    matched = in_brains_order(brain, table)
    return replace(brain, table=matched, recipe=recipe, held_out=np.empty(0, np.intp), ending=None)


def answered(brain: Brain, table: Table) -> Table:
    """The rows of `table`, with the brain's answers where the wanted outputs were."""
    outputs = facing(brain, table).outputs
    answers = to_answers(outputs, brain.table.classes)
    columns = _match(table.output_names, brain.table.output_names, "out")
    if brain.table.classes:  # it may answer with a class that the table does not have
        return replace(table, output_names=brain.table.output_names, targets=answers, classes=True)
    answers = with_dont_cares(answers, is_undecided(outputs))
    return replace(table, targets=answers[:, columns], classes=False)


def _match(names: tuple[str, ...], among: tuple[str, ...], prefix: str) -> list[int] | None:
    """Where each name is. Columns that were never given names can only go by position."""
    for spelling in (str, fold, _without_number):
        places = {spelling(name): place for place, name in enumerate(among)}
        found = [places[spelling(name)] for name in names if spelling(name) in places]
        if len(set(found)) == len(names) and len(places) == len(among):
            return found
    unnamed = numbered(prefix, len(names)) in (names, among)
    return list(range(len(names))) if unnamed and len(names) == len(among) else None


def _without_number(name: str) -> str:
    """Our CSV calls the column `out` `out_1`, since Logisim reserves that word."""
    return fold(name).removesuffix("_1")


def _columns(table: Table) -> str:
    return (
        f"{shortened(' '.join(table.input_names), 60)} → {shortened(' '.join(table.output_names))}"
    )
