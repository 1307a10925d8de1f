"""Grading outputs against a table."""

from typing import NamedTuple

import numpy as np

from gatebrain.nn import Array


class Score(NamedTuple):
    rows: int  # rows that ask for something; a row of don't-cares does not count
    wrong: Array  # indices into the table
    worst_miss: float
    worst_row: int

    @property
    def rows_right(self) -> int:
        return self.rows - len(self.wrong)

    @property
    def accuracy(self) -> float:
        return self.rows_right / max(1, self.rows)

    def __str__(self) -> str:
        return f"{self.rows_right:,}/{self.rows:,}"


def to_answers(outputs: Array, classes: bool) -> Array:
    """The bits that (rows, outputs) stand for. With classes, only the largest output is 1."""
    if classes:
        return np.asarray(np.arange(outputs.shape[1]) == outputs.argmax(axis=1)[:, None])
    return outputs > 0.5


def are_right(outputs: Array, targets: Array, classes: bool) -> Array:
    """For each row, whether every output is on the correct side of 0.5, and not at it."""
    if classes:
        correct = np.where(targets == 1, outputs, -np.inf).max(axis=1)
        return np.asarray(correct > np.where(targets == 1, -np.inf, outputs).max(axis=1))
    sided = np.where(targets == 1, outputs > 0.5, outputs < 0.5)
    return np.asarray((sided | np.isnan(targets)).all(axis=1))


def grade(outputs: Array, targets: Array, classes: bool, rows: Array) -> Score:
    """The score on some `rows` of a table, given the outputs and targets of all its rows."""
    outputs, targets = outputs[rows], targets[rows]
    misses = np.where(np.isnan(targets), 0, np.abs(outputs - targets)).max(axis=1)
    wrong = rows[~are_right(outputs, targets, classes)]
    if not len(rows):
        return Score(0, wrong, 0.0, 0)
    return Score(len(rows), wrong, float(misses.max()), int(rows[misses.argmax()]))
