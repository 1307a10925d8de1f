"""One training run: table + recipe → brain, an epoch at a time."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.grading import for_further_training
from gatebrain.brains.history import Ending, History
from gatebrain.brains.measuring import measure
from gatebrain.errors import GatebrainError
from gatebrain.nn import Network, Optimizer
from gatebrain.recipe import MAX_EPOCHS, SETTINGS, Recipe
from gatebrain.tables.table import Table
from gatebrain.training.defaults import fill_in
from gatebrain.training.holding_out import rows_to_hold_out, taught_elsewhere
from gatebrain.training.restart import GentleRestart
from gatebrain.training.split import DataSplit
from gatebrain.training.supervisor import Supervisor
from gatebrain.training.trainer import Trainer, first_weights

FIXED_ONCE_BUILT = ("hidden", "activation", "output_activation", "init", "levels", "bias")

quietly = np.errstate(all="ignore")  # overflow is expected, and ends a run as "diverged"


class Run:
    """Call `step` until `ending` is set. `brain()` is the brain as it is now.

    With `start`, training goes on from that brain's weights and history. If that brain has
    already learned, the run lasts all its epochs.
    """

    @quietly
    def __init__(self, table: Table, recipe: Recipe, start: Brain | None = None) -> None:
        self.table, self.recipe = table, recipe
        self.history, self.taught_before = History(), np.empty((0, 0))
        self._rng = np.random.default_rng(recipe.seed)
        self._gentle: GentleRestart | None = None
        if start is None:
            self.split = DataSplit.of(table, recipe)
            self.full_recipe = fill_in(table, recipe, self.split.rows, held_out=self.split.held_out)
            weights = first_weights(self.full_recipe, self.split, self._rng)
            network = Network(self.full_recipe.architecture, weights)
            self.trainer = Trainer(self.full_recipe, self.split, [self._rng], network)
        else:
            self._resume(start)
        self.first_epoch = self.epoch
        self.supervisor = Supervisor(self.trainer)
        self.ending = self.supervisor.endings().get(0)
        if start and self.ending == Ending.LEARNED and self.full_recipe.epochs:
            self.supervisor.stops_early, self.ending = False, None
        if not self.history.error:
            self._record()

    def _resume(self, start: Brain) -> None:
        recipe, network = self.recipe, start.network
        table = self.table = for_further_training(start, self.table)
        for name in FIXED_ONCE_BUILT:
            value = getattr(recipe, name)
            if recipe.text(name) != start.recipe.text(name) and value != start.shape[1:-1]:
                raise GatebrainError(
                    f"{SETTINGS[name].flag} cannot change in a brain that is already built. "
                    "Train a new one instead."
                )
        built = {name: getattr(start.recipe, name) for name in ("activation", "output_activation")}
        self.recipe = replace(recipe, **built)
        held_out = rows_to_hold_out(table, recipe, start)
        self.taught_before = taught_elsewhere(start, table, held_out)
        if start.epochs:  # before any, its weights may have been edited since they were measured
            self.history = start.history.copy()
        self.split = DataSplit.of(table, recipe, start.encoding, held_out)
        self.full_recipe = fill_in(table, recipe, self.split.rows, network.architecture, held_out)
        self.trainer = Trainer(self.full_recipe, self.split, [self._rng], network.copy(np.float32))
        optimizer = self.full_recipe.optimizer
        if isinstance(optimizer, Optimizer):  # lm takes back its own bad steps
            gentle = GentleRestart(self.trainer, warms_up=optimizer.remembers)
            if start.epochs or gentle.all_right:  # otherwise it has nothing to lose
                self._gentle = gentle

    @property
    def epoch(self) -> int:
        return self.history.error.last_epoch

    @property
    def cost(self) -> int:
        """About how many multiplications an epoch takes. A step's overhead is worth 100,000."""
        rows, architecture = self.split.rows, self.trainer.network.architecture
        solving = rows * architecture.sizes[-1] if self.recipe.optimizer == "lm" else 1
        steps = rows // self.full_recipe.batch_size
        return rows * solving * architecture.parameter_count + 100_000 * steps

    @quietly
    def step(self, epochs: int = 1) -> None:
        """Train for at least one epoch, and at most `epochs`."""
        for _, event in self.supervisor.rescue():
            self.history.note(event._replace(epoch=self.epoch))
            self._gentle = None
        if self._gentle and not self._gentle.is_over:
            self._gentle.advance()
        else:
            self.trainer.advance(min(epochs, self.supervisor.epochs_unwatched()))
        self.ending = self.supervisor.endings().get(0)
        self._record()

    def finish(self, on_epoch: Callable[[Brain], object] | None = None) -> Brain:
        while not self.ending:
            self.step(MAX_EPOCHS if on_epoch is None else 1)
            if on_epoch is not None and self.ending != Ending.DIVERGED:
                on_epoch(self.brain())
        return self.brain()

    def _record(self) -> None:
        """Add the trainer's latest epochs to the history, except one that blew up."""
        trainer, (parameters, errors, _) = self.trainer, self.trainer.latest
        first = self.first_epoch + trainer.epoch + 1 - len(errors)
        if self.ending == Ending.DIVERGED:
            parameters, errors = parameters[:-1], errors[:-1]
        self.history.error.extend(range(first, first + len(errors)), errors.tolist())
        if self.split.unseen and len(errors):
            networks = Network(trainer.network.architecture, parameters)
            errors, _ = measure(networks, self.split.unseen, self.full_recipe.loss)
            (finite,) = np.isfinite(errors).nonzero()
            self.history.held_out.extend((first + finite).tolist(), errors[finite].tolist())

    def brain(self) -> Brain:
        return Brain(
            self.trainer.network,
            self.split.encoding,
            self.table,
            self.recipe,
            self.history.copy(),
            self.split.held_out,
            self.ending,
            self.taught_before,
        )
