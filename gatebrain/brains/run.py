"""One training run: table + recipe → brain, an epoch at a time."""

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.cohort import Cohort, Ending
from gatebrain.brains.history import History
from gatebrain.brains.plan import make_plan
from gatebrain.brains.syllabus import Syllabus
from gatebrain.errors import GatebrainError
from gatebrain.nn.examples import measure
from gatebrain.recipe import SETTINGS, Recipe
from gatebrain.tables.table import Table

BUILT_IN_SETTINGS = ("hidden", "activation", "output_activation", "init", "levels", "bias")


class Run:
    """Call `step` until `ending` is set. `brain()` is the brain as it is now.

    With `start`, training goes on from that brain's weights and history with a fresh optimiser.
    If that brain has already learned, the run lasts all its epochs.
    """

    def __init__(self, table: Table, recipe: Recipe, start: Brain | None = None) -> None:
        self.table, self.recipe = table, recipe
        self.ending: Ending | None = None
        if start is None:
            self.history = History()
            self.syllabus = Syllabus.of(table, recipe)
            self.plan = make_plan(table, recipe, self.syllabus.examples.rows)
            self.cohort = Cohort(recipe, self.plan, self.syllabus, [recipe.seed])
        else:
            self._resume(start)
        self.first_epoch = self.history.error.last_epoch
        self._record()

    def _resume(self, start: Brain) -> None:
        table, recipe, network = self.table, self.recipe, start.network
        if (len(table.input_names), len(table.output_names)) != (start.shape[0], start.shape[-1]):
            raise GatebrainError(
                f"A {start.shape_text} brain cannot learn {table.name} ({table.size})."
            )
        for name in BUILT_IN_SETTINGS:
            value = getattr(recipe, name)
            if value != getattr(start.recipe, name) and value != start.shape[1:-1]:
                raise GatebrainError(
                    f"{SETTINGS[name].flag} cannot change in a brain that is already built. "
                    "Train a new one instead."
                )
        same_rows = table is start.table and recipe.hold_out == start.recipe.hold_out
        self.history = start.history.copy()
        self.syllabus = Syllabus.of(
            table, recipe, start.encoding, start.held_out if same_rows else None
        )
        self.plan = make_plan(table, recipe, self.syllabus.examples.rows, network.architecture)
        weights = network.copy(np.float32)[np.newaxis]
        self.cohort = Cohort(recipe, self.plan, self.syllabus, [recipe.seed], weights)
        if any(verdict.ending == Ending.LEARNED for verdict in self.cohort.verdicts):
            self.cohort = Cohort(recipe, self.plan, self.syllabus, [recipe.seed], weights, False)

    @property
    def epoch(self) -> int:
        return self.history.error.last_epoch

    def step(self) -> None:
        self.cohort.advance()
        for _, event in self.cohort.events:
            self.history.note(event._replace(epoch=self.first_epoch + event.epoch))
        self._record()

    def finish(self) -> Brain:
        while not self.ending:
            self.step()
        return self.brain()

    def _record(self) -> None:
        cohort = self.cohort
        self.ending = cohort.verdicts[0].ending if cohort.verdicts else None
        if self.ending == Ending.DIVERGED or (cohort.epoch == 0 and self.history.error):
            return  # the weights are those of the last epoch recorded
        epoch = self.first_epoch + cohort.epoch
        self.history.error.add(epoch, cohort.reading.error.item())
        if self.syllabus.unseen:
            with np.errstate(all="ignore"):
                error = measure(cohort.network, self.syllabus.unseen, cohort.optimizer.loss).error
            if np.isfinite(error).all():
                self.history.held_out.add(epoch, error.item())

    def brain(self) -> Brain:
        network, syllabus = self.cohort.network[0].copy(), self.syllabus
        history = self.history.copy()
        return Brain(
            network, syllabus.encoding, self.table, self.recipe, history, syllabus.held_out
        )
