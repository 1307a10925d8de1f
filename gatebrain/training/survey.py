"""A first look at a data set, by guessing each row's targets from the rows nearest to it."""

from typing import NamedTuple

import numpy as np

from gatebrain.brains.encoding import Encoding
from gatebrain.tables.table import Array, Table

FEWEST_ROWS, MOST_ROWS = 40, 1024
MOST_GUESSES = 200
NEAR, WIDE_SHARE = 2, 1 / 8  # a near guess averages 2 rows, and a wide one an eighth of them
DETAIL = 0.25  # how much better the near guesses must be


class Survey(NamedTuple):
    """The squared misses of the guesses, as a share of the targets' variance."""

    near_error: float
    wide_error: float

    @property
    def has_fine_detail(self) -> bool:
        """In a spiral, only the very nearest points tell you anything."""
        return self.wide_error - self.near_error > DETAIL

    @property
    def noise(self) -> float:
        """About how much of the targets cannot be told from the inputs."""
        return min(self.near_error, self.wide_error)


def survey(table: Table, taught: Array) -> Survey | None:
    """None for a truth table, which has no noise, and for rows too few or too alike to tell."""
    rows = np.flatnonzero(taught)
    if table.is_logic or len(rows) < FEWEST_ROWS:
        return None
    rows = np.random.default_rng(0).permutation(rows)[:MOST_ROWS]
    targets = table.targets[rows]
    if np.isnan(targets).any() or not np.ptp(targets, axis=0).any():
        return None
    encoding = Encoding.fit(table, rows, "-1/1")
    targets = encoding.targets(targets)
    distances = _squared_distances(encoding(table.inputs[rows]).T)
    in_order = np.sort(distances, axis=1)

    errors = []
    for count in (NEAR, round(WIDE_SHARE * len(rows))):
        is_neighbour = distances <= in_order[:, [count - 1]]
        guesses = is_neighbour @ targets / is_neighbour.sum(axis=1, keepdims=True)
        errors.append(unexplained(guesses.T - targets[:MOST_GUESSES].T, targets.T).item())
    return Survey(*errors)


def unexplained(misses: Array, targets: Array) -> Array:
    """The mean squared miss, over the targets' variance. Both are (..., outputs, rows)."""
    return np.asarray((misses**2).mean(axis=(-2, -1)) / targets.var(axis=-1).mean(axis=-1))


def _squared_distances(points: Array) -> Array:
    """From each point that is guessed to all the others, as |a - b|² = a·a + b·b - 2 a·b."""
    squares = np.vecdot(points, points)
    distances = squares[:MOST_GUESSES, None] + squares - 2 * points[:MOST_GUESSES] @ points.T
    np.fill_diagonal(distances, np.inf)  # a row is not its own neighbour
    return np.asarray(distances)
