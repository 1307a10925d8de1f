"""A table split into the examples that are taught and those that are held out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gatebrain.brains.encoding import Encoding
from gatebrain.brains.measuring import examples_of
from gatebrain.brains.noise import NOISY_COPIES, noisy_copies
from gatebrain.errors import GatebrainError
from gatebrain.nn import Examples
from gatebrain.recipe import Recipe
from gatebrain.tables.gates import is_six_gates
from gatebrain.tables.table import MAX_ROWS, MAX_TARGETS, Array, Table
from gatebrain.training.holding_out import rows_to_hold_out


class DataSplit(NamedTuple):
    """The examples are float32, which trains twice as fast."""

    encoding: Encoding
    held_out: Array  # row numbers in the table
    taught: Examples
    unseen: Examples | None  # the held-out rows
    has_target: Array  # like the taught targets: False for a don't-care
    exact_inputs: Array  # the taught inputs in float64, as queries are answered
    members: tuple["DataSplit", ...] = ()  # in a stack whose seeds hold out different rows

    @classmethod
    def of(
        cls,
        table: Table,
        recipe: Recipe,
        encoding: Encoding | None = None,
        held_out: Array | None = None,
    ) -> "DataSplit":
        if held_out is None:
            held_out = rows_to_hold_out(table, recipe)
        rows = table.taught(held_out)
        inputs, targets = table.inputs[rows], table.targets[rows]
        if not len(inputs):
            raise GatebrainError(f"{table.name} has no rows left to learn from.")
        encoding = encoding or Encoding.fit(table, rows, recipe.levels, recipe.features)
        targets = encoding.targets(targets)
        if recipe.train_noise:
            inputs, targets = _with_noise(table, inputs, targets, recipe.train_noise)
        exact_inputs = encoding(inputs)
        taught = examples_of(exact_inputs.astype(np.float32), targets)
        unseen = None
        if len(held_out):
            fed = encoding(table.inputs[held_out]).astype(np.float32)
            unseen = examples_of(fed, encoding.targets(table.targets[held_out]))
        return cls(encoding, held_out, taught, unseen, taught.sample_weight > 0, exact_inputs)

    @classmethod
    def stacked(cls, members: Sequence["DataSplit"]) -> "DataSplit":
        """The taught arrays get a leading axis, with one place for each of `members`."""
        if all(member is members[0] for member in members):
            return members[0]
        taught = Examples(*map(np.stack, zip(*(member.taught for member in members))))
        exact_inputs = np.stack([member.exact_inputs for member in members])
        return members[0]._replace(
            taught=taught,
            has_target=taught.sample_weight > 0,
            exact_inputs=exact_inputs,
            members=tuple(members),
        )

    def of_member(self, member: int) -> "DataSplit":
        return self.members[member] if self.members else self

    def of_members(self, members: Array) -> "DataSplit":
        return self.stacked([self.members[n] for n in members]) if self.members else self

    @property
    def rows(self) -> int:
        """How many examples are taught, counting any noisy copies."""
        return int(self.exact_inputs.shape[-1])

    def misses(self, outputs: Array) -> Array:
        """How far each of these outputs for the taught rows is from its target, if it has one."""
        misses: Array = np.abs(outputs - self.taught.targets) * self.has_target
        return misses

    def explained(self, outputs: Array) -> Array:
        """R²: 1 for outputs that hit every target, and 0 for always answering the mean."""
        targets, counts = self.taught.targets, self.has_target.sum(axis=-1, keepdims=True)
        means = targets.sum(axis=-1, keepdims=True) / np.maximum(counts, 1)
        missed, variance = ((self.misses(a) ** 2).sum(axis=(-2, -1)) for a in (outputs, means))
        return np.where(variance > 0, 1 - missed / variance, 1)

    def worst_miss(self, outputs: Array) -> Array:
        worst: Array = self.misses(outputs).max(axis=(-2, -1))
        return worst


def _with_noise(table: Table, inputs: Array, targets: Array, noise: float) -> tuple[Array, Array]:
    most = min(MAX_ROWS, MAX_TARGETS // targets.shape[1]) // NOISY_COPIES
    if len(inputs) > most:
        raise GatebrainError(f"train-noise takes at most {most:,} rows of this table.")
    copies = list(noisy_copies(inputs, noise, is_six_gates(table)))
    return np.vstack(copies), np.tile(targets, (NOISY_COPIES, 1))
