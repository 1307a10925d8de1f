"""One training run: table + recipe → brain, an epoch at a time."""

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.cohort import Cohort
from gatebrain.brains.grading import for_further_training
from gatebrain.brains.history import Ending, History
from gatebrain.brains.holding_out import rows_to_hold_out, taught_elsewhere
from gatebrain.brains.plan import make_plan
from gatebrain.brains.restart import GentleRestart
from gatebrain.brains.syllabus import Syllabus
from gatebrain.errors import GatebrainError
from gatebrain.nn.examples import measure
from gatebrain.recipe import SETTINGS, Recipe
from gatebrain.tables.table import Table

BUILT_IN_SETTINGS = ("hidden", "activation", "output_activation", "init", "levels", "bias")


class Run:
    """Call `step` until `ending` is set. `brain()` is the brain as it is now.

    With `start`, training goes on from that brain's weights and history with a gentle restart.
    If that brain has already learned, the run lasts all its epochs.
    """

    def __init__(self, table: Table, recipe: Recipe, start: Brain | None = None) -> None:
        self.table, self.recipe = table, recipe
        self.ending: Ending | None = None
        self.taught_before = np.empty((0, 0))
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
        recipe, network = self.recipe, start.network
        table = self.table = for_further_training(start, self.table)
        for name in BUILT_IN_SETTINGS:
            value = getattr(recipe, name)
            if value != getattr(start.recipe, name) and value != start.shape[1:-1]:
                raise GatebrainError(
                    f"{SETTINGS[name].flag} cannot change in a brain that is already built. "
                    "Train a new one instead."
                )
        held_out = rows_to_hold_out(table, recipe, start)
        self.taught_before = taught_elsewhere(start, table, held_out)
        self.history = start.history.copy()
        self.syllabus = Syllabus.of(table, recipe, start.encoding, held_out)
        self.plan = make_plan(table, recipe, self.syllabus.examples.rows, network.architecture)
        weights = network.copy(np.float32)[np.newaxis]
        cohort = Cohort(recipe, self.plan, self.syllabus, [recipe.seed], weights)
        if any(verdict.ending == Ending.LEARNED for verdict in cohort.verdicts):
            cohort = Cohort(recipe, self.plan, self.syllabus, [recipe.seed], weights, False)
        self.cohort = cohort
        error, misses = cohort.reading
        gentle = GentleRestart(error.item(), misses.max(), cohort.optimizer.memories > 0)
        has_learning_to_lose = start.epochs > 0 or gentle.all_right
        if has_learning_to_lose and recipe.optimizer != "lm":  # lm takes back its own bad steps
            cohort.gentle = gentle

    @property
    def epoch(self) -> int:
        return self.history.error.last_epoch

    @property
    def cost(self) -> int:
        """About how many multiplications an epoch takes. A step's overhead is worth 100,000."""
        rows, architecture = self.syllabus.examples.rows, self.cohort.network.architecture
        solving = rows * architecture.sizes[-1] if self.recipe.optimizer == "lm" else 1
        steps = rows // self.plan.batch_size
        return rows * solving * architecture.parameter_count + 100_000 * steps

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
        return Brain(
            self.cohort.network[0],
            self.syllabus.encoding,
            self.table,
            self.recipe,
            self.history.copy(),
            self.syllabus.held_out,
            self.ending,
            self.taught_before,
        )
