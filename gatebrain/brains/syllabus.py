"""Which rows are taught, which are held out, and the examples that the network sees."""

from itertools import product
from typing import NamedTuple

import numpy as np

from gatebrain.brains.encoding import Encoding
from gatebrain.errors import GatebrainError
from gatebrain.nn import Array
from gatebrain.nn.examples import Examples
from gatebrain.recipe import Recipe
from gatebrain.tables.gates import gate_named, is_six_gates
from gatebrain.tables.table import MAX_ROWS, Table

NOISY_COPIES = 25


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
            held_out = _held_out(table, recipe)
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


def _held_out(table: Table, recipe: Recipe) -> Array:
    if recipe.hold_out is None:
        return np.empty(0, np.intp)
    if isinstance(recipe.hold_out, str):
        if not is_six_gates(table):
            raise GatebrainError(
                f"{table.name} has no gates to hold out. Give a fraction, like 0.2."
            )
        return np.flatnonzero((table.inputs[:, :3] == gate_named(recipe.hold_out).bits).all(axis=1))
    rows = np.flatnonzero(table.specified)
    count = max(1, round(recipe.hold_out * len(rows)))
    # A stream of its own, so that holding rows out does not change a seed's first weights.
    return np.sort(np.random.default_rng([recipe.seed, 1]).permutation(rows)[:count])


def _with_noise(table: Table, inputs: Array, targets: Array, noise: float) -> tuple[Array, Array]:
    """Shifted copies of each row. The shifts are the same for every seed."""
    if len(inputs) * NOISY_COPIES > MAX_ROWS:
        raise GatebrainError(f"train-noise takes at most {MAX_ROWS // NOISY_COPIES:,} rows.")
    if is_six_gates(table):  # a 5 x 5 grid around A and B; an opcode is not a wire
        grid = product(np.linspace(-noise, noise, 5), repeat=2)
        shifts = np.array([[(0, 0, 0, a, b)] for a, b in grid])
    else:
        shifts = np.random.default_rng(0).uniform(-noise, noise, (NOISY_COPIES, *inputs.shape))
        shifts[0] = 0
    return (inputs + shifts).reshape(-1, inputs.shape[1]), np.tile(targets, (NOISY_COPIES, 1))
