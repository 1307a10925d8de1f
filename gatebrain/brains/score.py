"""Grading outputs against a table."""

from typing import NamedTuple

import numpy as np

from gatebrain.tables.table import Array, frozen

UNDECIDED = 0.001  # an output this close to 0.5 says neither 0 nor 1


class Score(NamedTuple):
    """How a brain does on some rows of its table."""

    rows: int  # rows that ask for something; a row of don't-cares does not count
    wrong: Array  # indices into the table
    worst_miss: float
    worst_row: int  # the furthest from its target of the wrong rows, or of all if none is wrong
    typical_errors: tuple[float, ...] = ()  # of quantities: each one's mean miss, in its own units

    @property
    def rows_right(self) -> int:
        return self.rows - len(self.wrong)

    @property
    def accuracy(self) -> float:
        return self.rows_right / max(1, self.rows)

    @property
    def typical_error(self) -> float | None:
        return self.typical_errors[0] if self.typical_errors else None

    def __str__(self) -> str:
        if self.typical_errors:
            return "±" + ", ".join(f"{error:.3g}" for error in self.typical_errors[:3])
        return f"{self.rows_right:,}/{self.rows:,}"

    @property
    def in_words(self) -> str:
        return f"a typical error of {self}" if self.typical_errors else f"{self} rows right"


def to_answers(outputs: Array, classes: bool) -> Array:
    """The bits that (rows, outputs) stand for. With classes, only the largest output is 1."""
    if classes:
        return np.asarray(np.arange(outputs.shape[1]) == outputs.argmax(axis=1)[:, None])
    return outputs > 0.5


def allowed_miss(tolerance: float) -> float:
    """How far from its target a learned output may be. No tolerance admits an undecided one."""
    return min(tolerance, 0.5 - 2 * UNDECIDED)


def is_undecided(outputs: Array | float) -> Array:
    return np.asarray(np.abs(outputs - 0.5) <= UNDECIDED)


def undecided_rows(outputs: Array, classes: bool) -> Array:
    """For each row, whether an output is undecided, or the two likeliest classes are level."""
    if not classes:
        return np.asarray(is_undecided(outputs).any(axis=1))
    if outputs.shape[1] == 1:
        return np.zeros(len(outputs), bool)
    runner_up, winner = np.sort(outputs, axis=1)[:, -2:].T
    return np.asarray(winner - runner_up <= 2 * UNDECIDED)


def are_right(outputs: Array, targets: Array, classes: bool) -> Array:
    """For each row, whether every output is clearly on the correct side of 0.5."""
    if classes:
        correct = outputs.argmax(axis=1) == targets.argmax(axis=1)
        return np.asarray(correct & ~undecided_rows(outputs, classes))
    sided = np.where(targets == 1, outputs > 0.5 + UNDECIDED, outputs < 0.5 - UNDECIDED)
    return np.asarray((sided | np.isnan(targets)).all(axis=1))


def grade(outputs: Array, targets: Array, classes: bool, rows: Array) -> Score:
    """The score on some `rows` of a table, given the outputs and targets of all its rows."""
    if not len(rows):
        return Score(0, rows, 0.0, 0)
    if len(rows) < len(outputs):
        outputs, targets = outputs[rows], targets[rows]
    right = are_right(outputs, targets, classes)
    errors = outputs - targets
    misses = np.fmax.reduce(np.abs(errors, out=errors), axis=1, initial=0)  # fmax skips NaN
    candidates = misses if right.all() else np.where(right, -1, misses)
    wrong = frozen(rows[~right])
    return Score(len(rows), wrong, float(misses.max()), int(rows[candidates.argmax()]))


def grade_quantities(misses: Array, spread: Array, tolerance: float, rows: Array) -> Score:
    """`misses` is (rows, outputs). A row is right within `tolerance` of each output's `spread`."""
    if not len(rows):
        return Score(0, rows, 0.0, 0)
    relative = (misses / spread).max(axis=1)
    wrong, typical = frozen(rows[relative > tolerance]), tuple(misses.mean(axis=0).tolist())
    return Score(len(rows), wrong, float(relative.max()), int(rows[relative.argmax()]), typical)
