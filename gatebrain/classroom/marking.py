"""Marking many brains: each gets a report, whatever goes wrong with it."""

from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from gatebrain import files
from gatebrain.brains.brain import Brain
from gatebrain.brains.grading import facing, score_facts
from gatebrain.brains.history import Ending
from gatebrain.brains.questions import row_text
from gatebrain.errors import GatebrainError, error_at, printable
from gatebrain.storage import folder
from gatebrain.tables.reading import read_table
from gatebrain.tables.table import Table

if TYPE_CHECKING:
    from gatebrain.lessons.lesson import Lesson

WRONG_ROWS_SHOWN = 32
Report = dict[str, Any]
KEYS = ("brain", "table", "rows", "rows_right", "learned", "error")
NEWER_KEYS = ("shape", "epochs", "held_out", "same_as")


class Entry(NamedTuple):
    """One brain to mark. Without a table, it is marked on its own."""

    name: str
    where: files.PathLike
    table: Table | None = None
    problem: str | None = None


def roster_entries(path: Path, usual: Table | None, reading: dict[str, Any]) -> Iterator[Entry]:
    """Files are looked for beside the roster first. `usual` is for lines that name no table."""
    from gatebrain.classroom.roster import read_roster

    tables: dict[str, Table | str] = {"": usual or "it names no table."}
    for number, cells in read_roster(path, ["brain"], ["table"]):
        name, typed = cells["brain"], cells["table"]
        if typed not in tables:
            try:
                tables[typed] = read_table(_beside(path, typed), **reading)
            except GatebrainError as error:
                tables[typed] = str(error)
        table = tables[typed] if name else "it names no brain."
        if isinstance(table, str):
            yield Entry(name, name, problem=str(error_at(str(path), number, table)))
        else:
            yield Entry(name, _beside(path, name, ".json"), table)


def _beside(roster: Path, name: str, ending: str = "") -> files.PathLike:
    for candidate in (roster.parent / name, roster.parent / f"{name}{ending}"):
        if files.is_file(candidate):
            return candidate
    return name


class LessonGoal:
    """A lesson's last goal, with the table and the circuit that a student meets it on."""

    def __init__(self, lesson: "Lesson") -> None:
        from gatebrain.lessons.staging import Stage

        places = [index for index, step in enumerate(lesson.steps) if step.goal]
        if not places:
            raise GatebrainError(f"{lesson.path.name} has no step with a goal to mark by.")
        self.step, self.stage = lesson.steps[places[-1]], Stage.at(lesson, places[-1])
        self.stage.solve(self.step)  # which sets any circuit's inputs
        self.table, self.tolerance = self.stage.brain.table, self.stage.brain.recipe.tolerance
        self.held_out_rows = len(self.stage.brain.held_out)

    def lacking(self, brain: Brain) -> str:
        if brain.epochs and not brain.ending:  # a file does not say how a good run ended
            brain = replace(brain, ending=Ending.STOPPED)
        self.stage.brain = brain
        return self.stage.lacking(self.step)


class Marker:
    """It remembers the weights that it has seen, so as to point out copies."""

    def __init__(self, tolerance: float | None = None, goal: LessonGoal | None = None) -> None:
        self.tolerance, self.goal = tolerance, goal
        if tolerance is None and goal:
            self.tolerance = goal.tolerance
        self._first_with: dict[bytes, str] = {}

    def mark(self, entry: Entry) -> Report:
        report: Report = dict.fromkeys(KEYS + NEWER_KEYS)
        report |= {"brain": printable(entry.name), "wrong_rows": [], "error": entry.problem}
        if self.goal:
            report |= {"passed": False, "lacking": None}
        if entry.problem:
            return report
        try:
            brain = folder.load(entry.where)
        except GatebrainError as error:
            return report | {"error": str(error)}
        report |= {"shape": brain.shape, "epochs": brain.epochs}
        report["same_as"] = self._earlier_copy(brain, report["brain"])
        try:
            return report | self._marks(brain, entry.table)
        except GatebrainError as error:
            return report | {"error": f"{report['brain']}: {error}"}

    def _earlier_copy(self, brain: Brain, name: str) -> str | None:
        weights = brain.network.parameters + 0.0  # which makes -0 into 0
        digest = sha256(brain.shape_text.encode() + weights.tobytes()).digest()
        earlier = self._first_with.get(digest)
        self._first_with.setdefault(digest, name)
        return earlier

    def _marks(self, own: Brain, table: Table | None) -> Report:
        brain = own if table is None else facing(own, table)
        is_split_alike = self.goal and len(own.held_out) == self.goal.held_out_rows
        if is_split_alike and _have_the_same_rows(brain.table, own.table):
            brain = replace(brain, held_out=own.held_out)  # a goal may be about those
        if self.tolerance is not None:
            brain = replace(brain, recipe=brain.recipe.but({"tolerance": self.tolerance}))
        wrong = brain.score.wrong[: 0 if brain.table.quantities else WRONG_ROWS_SHOWN]
        marks = score_facts(brain) | {
            "table": brain.table.name,
            "learned": brain.learned,
            "wrong_rows": [row_text(brain.table, brain.table.inputs[row]) for row in wrong],
        }
        if self.goal:
            lacking = self.goal.lacking(brain)
            marks |= {"passed": not lacking, "lacking": lacking or None}
        return marks


def _have_the_same_rows(one: Table, other: Table) -> bool:
    same_targets = np.array_equal(one.targets, other.targets, equal_nan=True)
    return same_targets and np.array_equal(one.inputs, other.inputs)
