"""Which rows are taught, which are held out, and the examples that the network sees."""

from typing import NamedTuple

import numpy as np

from gatebrain.brains.encoding import Encoding
from gatebrain.brains.holding_out import rows_to_hold_out
from gatebrain.brains.noise import NOISY_COPIES, noisy_copies
from gatebrain.errors import GatebrainError
from gatebrain.nn import Array
from gatebrain.nn.examples import Examples
from gatebrain.recipe import Recipe
from gatebrain.tables.gates import is_six_gates
from gatebrain.tables.table import MAX_ROWS, MAX_TARGETS, Table


class Syllabus(NamedTuple):
    encoding: Encoding
    held_out: Array
    exact: Examples  # float64, as queries are answered
    examples: Examples  # float32, which trains twice as fast
    unseen: Examples | None

    @classmethod
    def of(
        cls,
        table: Table,
        recipe: Recipe,
        encoding: Encoding | None = None,
        held_out: Array | None = None,
    ) -> "Syllabus":
        if held_out is None:
            held_out = rows_to_hold_out(table, recipe)
        taught = table.taught(held_out)
        if not taught.any():
            raise GatebrainError(f"{table.name} has no rows left to learn from.")
        encoding = encoding or Encoding.fit(table, taught, recipe.levels)
        inputs, targets = table.inputs[taught], table.targets[taught]
        if recipe.train_noise:
            inputs, targets = _with_noise(table, inputs, targets, recipe.train_noise)
        exact = Examples.of(encoding(inputs), targets.T)
        unseen = None
        if len(held_out):
            fed = encoding(table.inputs[held_out]).astype(np.float32)
            unseen = Examples.of(fed, table.targets[held_out].T)
        return cls(
            encoding,
            held_out,
            exact,
            exact._replace(inputs=exact.inputs.astype(np.float32)),
            unseen,
        )


def _with_noise(table: Table, inputs: Array, targets: Array, noise: float) -> tuple[Array, Array]:
    most = min(MAX_ROWS, MAX_TARGETS // targets.shape[1]) // NOISY_COPIES
    if len(inputs) > most:
        raise GatebrainError(f"train-noise takes at most {most:,} rows of this table.")
    copies = list(noisy_copies(inputs, noise, is_six_gates(table)))
    return np.vstack(copies), np.tile(targets, (NOISY_COPIES, 1))
