"""Putting a brain to a table that may not be its own."""

from dataclasses import replace
from typing import Any

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.encoding import Encoding
from gatebrain.brains.layers import fed_through
from gatebrain.brains.score import is_undecided, to_answers
from gatebrain.errors import GatebrainError, quoted, shortened
from gatebrain.tables.cubes import with_dont_cares
from gatebrain.tables.table import Array, InputField, Table, fold, frozen, numbered


def in_brains_order(brain: Brain, table: Table) -> Table:
    """`table` with its columns matched by name to the brain's.

    The brain may have outputs that the table does not ask about: they become don't-cares.
    """
    own = brain.table
    if _kind(table) != _kind(own) and (table.quantities or own.quantities):
        raise GatebrainError(
            f"It answers with {_kind(own)}, and {table.name} wants {_kind(table)}."
        )
    names = [tuple(field.name for field in each.fields) for each in (own, table)]
    inputs = _match(names[0], names[1], "in")
    outputs = _match(table.output_names, own.output_names, "out")
    is_short = own.quantities and len(table.output_names) < len(own.output_names)
    if inputs is None or outputs is None or len(inputs) != len(table.fields) or is_short:
        raise GatebrainError(
            f"Its columns ({_columns(own)}) are not those of {table.name} ({_columns(table)})."
        )
    columns = [_as_field(table, table.fields[n], field) for n, field in zip(inputs, own.fields)]
    unasked = 0 if table.classes else np.nan
    targets = np.full((len(table), len(own.output_names)), unasked, table.targets.dtype)
    targets[:, outputs] = table.targets
    return replace(
        table,
        input_names=own.input_names,
        output_names=own.output_names,
        inputs=frozen(np.hstack(columns)),
        targets=frozen(targets),
        categories=own.categories,
    )


def _as_field(table: Table, given: InputField, wanted: InputField) -> Array:
    """One of a table's inputs, with any words in the order that the brain knows them in."""
    values = table.inputs[:, given.columns]
    if not (given.words or wanted.words):
        return values
    words = given.words
    if not words:  # numbers, which the brain takes as categories
        numbers, places = np.unique(values, return_inverse=True)
        words, values = (
            tuple(f"{n:g}" for n in numbers),
            places.reshape(-1, 1) == np.arange(len(numbers)),
        )
    known = list(map(fold, wanted.words))
    spread = np.zeros((len(table), len(known)))
    for word, column in zip(words, values.T):
        if fold(word) not in known:
            raise GatebrainError(
                f"It does not know {quoted(word)}, which {table.name} has as {given.name}."
            )
        spread[:, known.index(fold(word))] = column
    return spread


def _kind(table: Table) -> str:
    if table.quantities:
        return "quantities"
    return "classes" if table.classes else "bits"


def for_further_training(brain: Brain, table: Table) -> Table:
    """`table` as the brain would go on to learn it, with columns and classes in its order."""
    own = brain.table
    if table is own:
        return table
    if _kind(table) != _kind(own):
        raise GatebrainError(
            f"This brain answers with {_kind(own)}, and the outputs of {table.name} are "
            f"{_kind(table)}. Train a new one instead."
        )
    try:
        return in_brains_order(brain, table)
    except GatebrainError as error:
        raise GatebrainError(f"This brain cannot learn {table.name}. {error}") from None


def scored_on(brain: Brain, table: Table) -> Brain:
    """The same weights, to be scored on every row of `table`. Its own pass mark has no say."""
    recipe = brain.recipe.but({"tolerance": None, "train_noise": None})
    matched = in_brains_order(brain, table)
    return replace(brain, table=matched, recipe=recipe, held_out=np.empty(0, np.intp), ending=None)


def in_units_of(brain: Brain, rows: Array) -> Brain:
    """The same answers, with a quantity's misses measured against its spread over `rows`.

    Otherwise the brain's own output scale would set how far off counts as close.
    """
    if not brain.table.quantities:
        return brain
    if brain.network.architecture.activations[-1].name != "linear":
        raise GatebrainError("It answers with quantities, but its output is not linear.")
    own, fitted = brain.encoding, Encoding.fit(brain.table, rows, brain.recipe.levels)
    inputs = brain.shape[0]
    network = fed_through(brain.network, np.eye(inputs), np.zeros((inputs, 1)))  # it has biases
    weights, biases, _ = network.layers[-1]
    weights *= own.output_scale / fitted.output_scale
    biases *= own.output_scale / fitted.output_scale
    biases += (own.output_shift - fitted.output_shift) / fitted.output_scale
    encoding = own._replace(output_scale=fitted.output_scale, output_shift=fitted.output_shift)
    return replace(brain, network=network, encoding=encoding)


def score_facts(brain: Brain) -> dict[str, Any]:
    """Its scores, as the commands' JSON gives them."""
    scores = [brain.score, *filter(None, [brain.held_out_score])]
    facts: list[dict[str, Any]] = [
        {"rows": s.rows, "rows_right": s.rows_right, "accuracy": s.accuracy} for s in scores
    ]
    for fact, score in zip(facts, scores):
        if score.typical_errors:  # a quantity is near or far, not right or wrong
            fact |= {"rows_right": None, "accuracy": None, "typical_error": score.typical_error}
            fact["typical_errors"] = dict(zip(brain.table.output_names, score.typical_errors))
    return facts[0] | ({"held_out": facts[1]} if facts[1:] else {})


def answered(brain: Brain, table: Table) -> Table:
    """The rows of `table`, with the brain's answers where the wanted outputs were."""
    outputs = scored_on(brain, table).outputs
    answers = to_answers(outputs, brain.table.classes)
    columns = _match(table.output_names, brain.table.output_names, "out")
    if table.quantities:
        return replace(table, targets=outputs[:, columns])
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
    inputs = " ".join(field.name for field in table.fields)
    return f"{shortened(inputs, 60)} → {shortened(' '.join(table.output_names))}"
