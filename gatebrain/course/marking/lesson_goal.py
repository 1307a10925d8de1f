"""Marking by a lesson. Of a student's file, only the network and its encoding are believed."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from msgspec import structs

from gatebrain.brains.brain import Brain
from gatebrain.brains.grading import in_units_of, scored_on
from gatebrain.brains.history import Ending
from gatebrain.course.goals import Goal
from gatebrain.course.lesson import Lesson
from gatebrain.course.staging import Setup
from gatebrain.errors import GatebrainError, counted
from gatebrain.tables.builtin import fresh_points
from gatebrain.tables.table import Array, Table
from gatebrain.training.holding_out import rows_to_hold_out


class Judgement(NamedTuple):
    """Whether a brain meets a goal. `passed` is None where only the student's word says so."""

    brain: Brain  # as it was scored
    passed: bool | None
    lacking: str | None
    on_trust: list[str]


class LessonGoal:
    """A lesson's last goal, with the table, settings and circuit that its solution meets it on."""

    def __init__(self, lesson: Lesson, tolerance: float | None = None) -> None:
        goals = [(index, step.goal) for index, step in enumerate(lesson.steps) if step.goal]
        if not goals:
            raise GatebrainError(f"{lesson.path.name} has no step with a goal to mark by.")
        index, self.goal = goals[-1]
        self._setup, self._step = Setup.at(lesson, index), lesson.steps[index]
        self._setup.solve(self._step)  # which sets any circuit's inputs
        self.solution = self._setup.brain
        self.table, self._recipe = self.solution.table, self.solution.recipe
        if tolerance is not None:
            self._recipe = self._recipe.but({"tolerance": tolerance})

    def judge(self, own: Brain, table: Table) -> Judgement:
        held_out = rows_to_hold_out(table, self._recipe)
        fresh = fresh_points(table) if len(held_out) else None
        on_trust = ["held_out"] if len(held_out) and fresh is None else []
        rests_on_split = bool(on_trust) and self.goal.held_out_error_below is not None
        if fresh is not None:
            table, held_out = _with_fresh_rows(table, held_out, fresh)
        brain = replace(scored_on(own, table), recipe=self._recipe, held_out=held_out)
        brain = in_units_of(brain, brain.taught)
        if brain.epochs:  # a file does not say how a good run ended
            brain = replace(brain, ending=Ending.STOPPED)

        lacking = self._unlike_outputs(brain) or self._setup.lacking_in(
            brain, self._step, self._setup.live(brain)
        )
        if rests_on_split and not np.array_equal(own.held_out, held_out):
            lacking = "It did not hold out the rows that the lesson does. Use the lesson's seed."
        if lacking:
            return Judgement(brain, False, lacking, on_trust)
        if rests_on_split:
            doubt = "Only its file says that it was not taught the held-out rows."
            return Judgement(brain, None, doubt, on_trust)
        if structs.replace(self.goal, epochs=0, finished=False, clocks=0) == Goal():
            doubt = "The goal asks only that something was run, which weights cannot show."
            return Judgement(brain, None, doubt, on_trust)
        return Judgement(brain, True, None, on_trust)

    def _unlike_outputs(self, brain: Brain) -> str:
        """A loss means something else on other outputs: on a lone softmax, it is always 0."""
        if self.goal.error_below is None and self.goal.held_out_error_below is None:
            return ""
        if _outputs(brain) == _outputs(self.solution):
            return ""
        return f"The lesson measures the error of {_outputs(self.solution)}, not {_outputs(brain)}."


def _outputs(brain: Brain) -> str:
    return counted(brain.shape[-1], f"{brain.network.architecture.activations[-1].name} output")


def _with_fresh_rows(table: Table, held_out: Array, fresh: Table) -> tuple[Table, Array]:
    """`table` with `fresh` in place of its held-out rows, and where those now are."""
    taught = table.taught(held_out)
    inputs = np.vstack([table.inputs[taught], fresh.inputs])
    targets = np.vstack([table.targets[taught], fresh.targets])
    return replace(table, inputs=inputs, targets=targets), np.arange(taught.sum(), len(inputs))
