"""A first look at a data set, by guessing each row's targets from the rows nearest to it."""

from typing import NamedTuple

import numpy as np

from gatebrain.brains.encoding import Encoding
from gatebrain.tables.table import Array, Table

FEWEST_ROWS, MOST_ROWS = 20, 1024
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


def survey_of(table: Table, held_out: Array) -> Survey:
    """A truth table has no noise, and neither have rows that are too few or too alike to tell."""
    if table.is_logic:
        return Survey(0, 0)
    rows = np.random.default_rng(0).permutation(np.flatnonzero(table.taught(held_out)))[:MOST_ROWS]
    rows = rows[~np.isnan(table.targets[rows]).any(axis=1)]
    targets = table.targets[rows]
    if len(rows) < FEWEST_ROWS or not np.ptp(targets, axis=0).any():
        return Survey(0, 0)
    encoding = Encoding.fit(table, rows, "-1/1")
    targets = encoding.targets(targets)
    distances = _squared_distances(encoding(table.inputs[rows]).T)
    in_order = np.sort(distances, axis=1)

    errors = []
    for count in (NEAR, round(WIDE_SHARE * len(rows))):
        is_neighbour = distances <= in_order[:, [count - 1]]
        guesses = is_neighbour @ targets / is_neighbour.sum(axis=1, keepdims=True)
        misses = guesses - targets[:MOST_GUESSES]
        errors.append(float((misses**2).mean() / targets.var(axis=0).mean()))
    return Survey(*errors)


def _squared_distances(points: Array) -> Array:
    """From each point that is guessed to all the others, as |a - b|² = a·a + b·b - 2 a·b."""
    squares = np.vecdot(points, points)
    distances = squares[:MOST_GUESSES, None] + squares - 2 * points[:MOST_GUESSES] @ points.T
    np.fill_diagonal(distances, np.inf)  # a row is not its own neighbour
    return np.asarray(distances)
