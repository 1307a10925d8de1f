"""One training run: table + recipe → brain, an epoch at a time."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.features import NOT_FOR_GATES, features_named
from gatebrain.brains.grading import for_further_training
from gatebrain.brains.history import Ending, Event, History
from gatebrain.brains.measuring import measure
from gatebrain.errors import GatebrainError
from gatebrain.nn import Network
from gatebrain.recipe import MAX_EPOCHS, SETTINGS, Recipe
from gatebrain.tables.gates import is_six_gates
from gatebrain.tables.table import Table
from gatebrain.training import resuming
from gatebrain.training.defaults import fill_in
from gatebrain.training.holding_out import rows_to_hold_out, taught_elsewhere
from gatebrain.training.restart import FIRST_SHARE, GentleStart, has_every_row_right
from gatebrain.training.split import DataSplit
from gatebrain.training.supervisor import Supervisor
from gatebrain.training.trainer import Trainer, first_weights

FIXED_ONCE_BUILT = (
    "hidden",
    "activation",
    "output_activation",
    "init",
    "levels",
    "bias",
    "features",
)

quietly = np.errstate(all="ignore")  # overflow is expected, and ends a run as "diverged"


def _is_as_built(brain: Brain, recipe: Recipe, name: str) -> bool:
    if name == "features":  # in any order or spelling
        named = features_named(recipe.features, brain.table.input_names)
        return set(named) == set(brain.encoding.features)
    return (
        recipe.text(name) == brain.recipe.text(name) or getattr(recipe, name) == brain.shape[1:-1]
    )


class Run:
    """One seed's training.

    Call `step` until `ending` is set. `brain()` is the brain as it is now.

    With `start`, training goes on from where that brain's run stopped. If it has already learned,
    the run lasts all its epochs.
    """

    @quietly
    def __init__(self, table: Table, recipe: Recipe, start: Brain | None = None) -> None:
        self.table, self.recipe = table, recipe
        self.history, self.taught_before = History(), np.empty((0, 0))
        rng = np.random.default_rng(recipe.seed)
        if start is None:
            self.split = DataSplit.of(table, recipe)
            self.full_recipe = fill_in(table, recipe, self.split)
            weights = first_weights(self.full_recipe, self.split, rng)
            network = Network(self.full_recipe.architecture, weights)
        else:
            self._take_over(start)
            network = start.network.copy(np.float32)
        self.trainer = Trainer(self.full_recipe, self.split, [rng], network)
        self.supervisor = Supervisor(self.trainer, self.full_recipe.noise)
        self._gentle = GentleStart(self.trainer)
        self._lacks_state = False  # of the optimiser that trained `start`
        if start is not None:
            self._resume(start)
        self.first_epoch = self.epoch
        self.ending = self.supervisor.endings().get(0)
        if start and self.ending == Ending.LEARNED and self.full_recipe.epochs:
            self.supervisor.stops_early, self.ending = False, None
        if not self.history.error:
            self._record()

    def _take_over(self, start: Brain) -> None:
        """Its columns, held-out rows, history and shape."""
        recipe = self.recipe
        table = self.table = for_further_training(start, self.table)
        for name in FIXED_ONCE_BUILT:
            if not _is_as_built(start, recipe, name):
                raise GatebrainError(
                    f"{SETTINGS[name].flag} cannot change in a brain that is already built. "
                    "Train a new one instead."
                )
        if start.encoding.features and is_six_gates(table):
            raise GatebrainError(NOT_FOR_GATES)
        kept = ("activation", "output_activation", "features")
        built = {name: getattr(start.recipe, name) for name in kept}
        self.recipe = replace(recipe, **built)
        held_out = rows_to_hold_out(table, recipe, start)
        self.taught_before = taught_elsewhere(start, table, held_out)
        if start.epochs:  # before any, its weights may have been edited since they were measured
            self.history = start.history.copy()
        self.split = DataSplit.of(table, recipe, start.encoding, held_out)
        self.full_recipe = fill_in(table, recipe, self.split, start)

    def _resume(self, start: Brain) -> None:
        """Take up its checkpoint or, if it has none that fits, start gently."""
        trainer, checkpoint, gentle = self.trainer, start.checkpoint, self._gentle
        # A rate that was given is obeyed, and a solver takes back its own bad steps.
        may_be_gentle = not self.recipe.learning_rate and trainer.optimizer.follows_gradient
        all_right = may_be_gentle and has_every_row_right(trainer)
        if checkpoint and resuming.fits(checkpoint, trainer, self._task):
            resuming.restore(checkpoint, self.supervisor, gentle)
            if self.recipe.seed == start.recipe.seed:
                trainer.rngs[0].bit_generator.state = checkpoint.random
            gentle.guards_rows |= all_right and bool(trainer.worst_miss() <= trainer.tolerance)
        elif may_be_gentle and (start.epochs or all_right):  # otherwise it has nothing to lose
            self._lacks_state = trainer.optimizer.remembers
            gentle.share, gentle.guards_rows = FIRST_SHARE if self._lacks_state else 1.0, all_right

    @quietly
    def retune(self, recipe: Recipe) -> None:
        """Go on at once with the rate and the l2 of `recipe`. The optimiser keeps its memory."""
        trainer, before = self.trainer, self.recipe
        recipe = replace(before, learning_rate=recipe.learning_rate, l2=recipe.l2)
        full = fill_in(self.table, recipe, self.split, self.brain())
        changes = []
        if recipe.learning_rate != before.learning_rate:
            trainer.rates[:] = full.rate
            changes.append(f"rate {full.rate:g}")
        if recipe.l2 != before.l2:  # on auto, it is what a new run would get
            trainer.penalty = fill_in(self.table, recipe, self.split).penalty
            changes.append(f"penalty {trainer.penalty.l2:g}")
        self.recipe = recipe
        self.full_recipe = trainer.recipe = full._replace(penalty=trainer.penalty)
        trainer.restart_loop()
        # Progress is judged afresh, since errors from before the change say nothing about it.
        stops_early = self.supervisor.stops_early
        self.supervisor = Supervisor(trainer, full.noise)
        self.supervisor.stops_early = stops_early
        self._gentle, self._lacks_state = GentleStart(trainer), False
        self._task = resuming.checksum_of_task(trainer)
        if changes and self.epoch:
            self.history.note(Event(self.epoch, "changed", ", ".join(changes)))

    @cached_property
    def _task(self) -> int:
        return resuming.checksum_of_task(self.trainer)

    @property
    def epoch(self) -> int:
        return self.history.error.last_epoch

    @property
    def cost(self) -> int:
        """About how many multiplications an epoch takes. A step's overhead is worth 100,000."""
        rows, architecture = self.split.rows, self.trainer.network.architecture
        solving = 1 if self.trainer.optimizer.follows_gradient else rows * architecture.sizes[-1]
        steps = rows // self.full_recipe.batch_size
        return rows * solving * architecture.parameter_count + 100_000 * steps

    @quietly
    def step(self, epochs: int = 1) -> None:
        """Train for at least one epoch, and at most `epochs`."""
        for _, event in self.supervisor.rescue():
            self.history.note(event._replace(epoch=self.epoch))
            self._gentle = GentleStart(self.trainer)
        if self._gentle.is_over:
            self.trainer.advance(min(epochs, self.supervisor.epochs_unwatched()))
        else:
            self._advance_gently()
        self.ending = self.supervisor.endings().get(0)
        self._record()

    def _advance_gently(self) -> None:
        was_at_full_rate = self._gentle.share == 1
        self._gentle.advance()
        if self._lacks_state:
            detail = "the optimiser had no memory of these weights"
            self.history.note(Event(self.epoch, "warmed", detail))
        elif was_at_full_rate and self._gentle.share < 1:
            self.history.note(Event(self.epoch, "warmed", "a full step made a right row wrong"))
        self._lacks_state = False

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
        checkpoint = None
        if not self._lacks_state and self.ending != Ending.DIVERGED:
            checkpoint = resuming.checkpoint_of(self.supervisor, self._gentle, self._task)
        is_presets = self.full_recipe.penalty != self.recipe.penalty
        return Brain(
            self.trainer.network,
            self.split.encoding,
            self.table,
            self.recipe,
            self.history.copy(),
            self.split.held_out,
            self.ending,
            self.taught_before,
            self.full_recipe.penalty.l2 if is_presets else 0.0,
            checkpoint,
        )
