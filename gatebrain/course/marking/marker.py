"""Marking many brains: each gets a report, whatever goes wrong with it."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from gatebrain import files
from gatebrain.brains.brain import Brain
from gatebrain.brains.grading import in_units_of, score_facts, scored_on
from gatebrain.brains.questions import row_text
from gatebrain.course.marking.copies import Copies
from gatebrain.course.marking.lesson_goal import LessonGoal
from gatebrain.errors import GatebrainError, printable
from gatebrain.storage import folder
from gatebrain.tables.table import Table

WRONG_ROWS_SHOWN = 32
Report = dict[str, Any]
SCORE_KEYS = ("brain", "table", "rows", "rows_right", "learned", "error")
FILE_KEYS = ("shape", "epochs", "held_out", "same_as", "on_trust")


class Submission(NamedTuple):
    """One brain to mark. Without a table, it is marked on its own."""

    name: str
    where: files.PathLike
    table: Table | None = None
    problem: str | None = None


class Marker:
    """The marker of a class's brains. It remembers their weights, so as to point out copies."""

    def __init__(self, tolerance: float | None = None, goal: LessonGoal | None = None) -> None:
        self.tolerance, self.goal = tolerance, goal
        self._copies = Copies()

    @np.errstate(all="ignore")  # forged weights may overflow
    def mark(self, submission: Submission) -> Report:
        report: Report = dict.fromkeys(SCORE_KEYS + FILE_KEYS)
        report |= {
            "brain": printable(submission.name),
            "wrong_rows": [],
            "error": submission.problem,
        }
        if self.goal:
            report |= {"passed": False, "lacking": None}
        if submission.problem:
            return report
        try:
            brain = folder.load(submission.where)
        except GatebrainError as error:
            return report | {"error": str(error)}
        report |= {"shape": brain.shape, "epochs": brain.epochs}
        report["same_as"] = self._copies.earlier(brain, report["brain"])
        try:
            return report | self._marks(brain, submission.table)
        except GatebrainError as error:
            return report | {"error": f"{report['brain']}: {error}"}

    def _marks(self, brain: Brain, table: Table | None) -> Report:
        """`on_trust` lists the keys that only the brain's file vouches for."""
        if self.goal:
            judgement = self.goal.judge(brain, self.goal.table if table is None else table)
            on_trust = ["epochs", *judgement.on_trust]
            marks = {"passed": judgement.passed, "lacking": judgement.lacking, "on_trust": on_trust}
            return _scores(judgement.brain) | marks
        on_trust = ["epochs"]
        if table is None:
            on_trust += ["table", "rows_right", "learned"]
            on_trust += ["held_out"] if len(brain.held_out) else []
        else:
            brain = scored_on(brain, table)
            brain = in_units_of(brain, brain.taught)
        if self.tolerance is not None:
            brain = replace(brain, recipe=brain.recipe.but({"tolerance": self.tolerance}))
        return _scores(brain) | {"on_trust": on_trust}


def _scores(brain: Brain) -> Report:
    if not np.isfinite(brain.outputs).all():
        raise GatebrainError("Its weights are so large that some answers are not numbers.")
    table = brain.table
    wrong = brain.score.wrong[: 0 if table.quantities else WRONG_ROWS_SHOWN]
    scores = score_facts(brain) | {
        "table": table.name,
        "learned": brain.learned,
        "wrong_rows": [row_text(table, table.inputs[row]) for row in wrong],
    }
    if table.quantities:
        targets = table.targets[brain.taught]
        misses = np.abs(targets - np.median(targets, axis=0)).mean(axis=0)
        scores["guessing_errors"] = dict(zip(table.output_names, misses.tolist()))
    return scores


def far_off(report: Report) -> list[str]:
    """The quantities on which it misses by more than half as much as a fixed guess would."""
    guessing = {} if report["learned"] else report.get("guessing_errors", {})
    return [
        name for name, miss in guessing.items() if not report["typical_errors"][name] <= miss / 2
    ]
