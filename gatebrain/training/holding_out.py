"""Which rows are kept out of training, to test the brain on."""

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.errors import GatebrainError, counted
from gatebrain.recipe import Recipe
from gatebrain.tables.gates import gate_named, is_six_gates
from gatebrain.tables.table import Array, Table


def rows_to_hold_out(table: Table, recipe: Recipe, start: Brain | None = None) -> Array:
    """Row numbers, in order. None of them is a row that `start` was ever taught."""
    if recipe.hold_out is None:
        return np.empty(0, np.intp)
    candidates, count = _candidates(table, recipe.hold_out, recipe.seed)
    if start is None:
        return np.sort(candidates[:count])

    same_share = recipe.hold_out == start.recipe.hold_out
    if same_share and np.array_equal(table.inputs, start.table.inputs):
        return start.held_out[table.specified[start.held_out]]
    untaught = candidates[~_are_among(table.inputs[candidates], ever_taught(start))]
    if len(untaught) < count and not (same_share and len(untaught)):
        raise GatebrainError(
            f"hold-out {recipe.hold_out} needs {counted(count, 'row')} that this brain was never "
            f"taught, and {table.name} has {len(untaught):,}. Train a new brain to hold them out, "
            "or go on with hold-out 0."
        )
    return np.sort(untaught[:count])


def _candidates(table: Table, hold_out: float | str, seed: int) -> tuple[Array, int]:
    """The rows that may be held out, the first choice first, and how many are wanted."""
    if isinstance(hold_out, str):
        if not is_six_gates(table):
            raise GatebrainError(
                f"{table.name} has no gates to hold out. Give a fraction, like 0.2."
            )
        rows = np.flatnonzero((table.inputs[:, :3] == gate_named(hold_out).bits).all(axis=1))
        return rows, len(rows)
    # A stream of its own, so that holding rows out does not change a seed's first weights.
    rows = np.random.default_rng([seed, 1]).permutation(np.flatnonzero(table.specified))
    return rows, max(1, round(hold_out * len(rows)))


def ever_taught(brain: Brain) -> Array:
    """The inputs of every row that the brain has been trained on."""
    inputs = brain.table.inputs
    if not brain.epochs:
        return inputs[:0]
    return np.vstack([inputs[brain.taught], brain.taught_before.reshape(-1, inputs.shape[1])])


def taught_elsewhere(start: Brain, table: Table, held_out: Array) -> Array:
    """The rows that `start` was taught and `table` will not teach, for its file to remember."""
    if table is start.table and not len(held_out):
        return start.taught_before
    earlier = ever_taught(start)
    return np.asarray(earlier[~_are_among(earlier, table.inputs[table.taught(held_out)])])


def _are_among(rows: Array, others: Array) -> Array:
    return np.isin(_keys(rows), _keys(others))


def _keys(rows: Array) -> Array:
    """Each row as one string of bytes. Adding 0 turns -0.0 into 0.0."""
    numbers = np.ascontiguousarray(rows, np.float64) + 0
    return numbers.view(f"S{8 * rows.shape[1]}").ravel()
