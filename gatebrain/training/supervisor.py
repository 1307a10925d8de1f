"""What happens between two epochs: rescuing seeds that stall, and ending those that are done."""

import numpy as np

from gatebrain.brains.history import Ending, Event
from gatebrain.brains.measuring import outputs_of
from gatebrain.nn import Network
from gatebrain.tables.table import Array
from gatebrain.training.progress import ErrorWindows
from gatebrain.training.rescue import Rescue
from gatebrain.training.trainer import Trainer

MOST_EPOCHS_AT_ONCE = 64
MOST_NUMBERS_AT_ONCE = 2**17  # bounds what the trainer holds on to meanwhile
LEAST_EXPLAINED = 0.01  # of the targets' variance


class Supervisor:
    """The judge of a trainer's progress. Training goes round: `rescue`, `advance`, `endings`."""

    def __init__(self, trainer: Trainer, noise: float | Array) -> None:
        self.trainer, self.tolerance = trainer, trainer.tolerance
        self.windows = ErrorWindows(trainer.error, trainer.recipe.patience)
        self.stops_early = True  # False for a brain that had learned before the run began
        self.going = np.ones(len(trainer.rngs), bool)
        self.rescuer = Rescue(trainer)
        self.earlier_epochs = 0  # those that the windows had seen before this run
        # Each member's pass mark: half of what guessing from the nearest rows explains.
        self.to_explain = np.full(len(self.going), np.maximum((1 - noise) / 2, LEAST_EXPLAINED))

    @property
    def epoch(self) -> int:
        return self.earlier_epochs + self.trainer.epoch

    def epochs_unwatched(self) -> int:
        """How many epochs the trainer may run before they must be looked at."""
        trainer, window = self.trainer, self.windows.length
        if trainer.is_stack:  # its seeds end at different times
            return 1
        fitting = MOST_NUMBERS_AT_ONCE // (trainer.network.parameters.size + trainer.outputs.size)
        left = trainer.recipe.epochs - trainer.epoch
        return max(1, min(MOST_EPOCHS_AT_ONCE, fitting, left, window - self.epoch % window))

    def rescue(self) -> list[tuple[int, Event]]:
        """At the end of a window, help the members that stalled in it. Says what it did to each."""
        trainer = self.trainer
        if not self.windows.is_full(self.epoch):
            return []
        kept = self.windows.close(self.epoch)
        if not (self.stops_early and trainer.recipe.given.rescue):
            return []
        unlearned = trainer.worst_miss() > self.tolerance
        return self.rescuer.help(kept, self.going & unlearned)

    def endings(self) -> dict[int, Ending]:
        """The members that are done, and how. One that has diverged gets its last weights back."""
        trainer, recipe = self.trainer, self.trainer.recipe
        self.windows.note(trainer.errors)
        is_last = trainer.epoch >= recipe.epochs
        endings = {}
        if self.stops_early or is_last:
            close = self._members(trainer.worst_miss() <= self.tolerance)
            endings = dict.fromkeys(self._learned(close), Ending.LEARNED)
        for member in self._members(~trainer.is_sound).tolist():
            endings[member] = Ending.DIVERGED
            trainer.network_of(member).parameters = trainer.of_members(trainer.before, member)
        may_converge = self.stops_early and trainer.epoch and not recipe.is_logic
        if may_converge and self.windows.is_full(self.epoch):
            is_useful = trainer.split.explained(trainer.outputs) >= self.to_explain
            for member in self._members(self.windows.has_converged()).tolist():
                endings.setdefault(member, Ending.CONVERGED if is_useful[member] else Ending.STUCK)
        if is_last:
            stuck = self.windows.is_stuck(self.epoch)
            for member in np.flatnonzero(self.going).tolist():
                endings.setdefault(member, Ending.STUCK if stuck[member] else Ending.STOPPED)
        return endings

    def _members(self, chosen: Array) -> Array:
        return (chosen & self.going).nonzero()[0]

    def _learned(self, close: Array) -> list[int]:
        """Queries are answered in float64, so that is where the learning must hold."""
        if not len(close):
            return []
        trainer, split = self.trainer, self.trainer.split.of_members(close)
        parameters = trainer.of_members(trainer.network.parameters, close).astype(np.float64)
        outputs = outputs_of(Network(trainer.network.architecture, parameters), split.exact_inputs)
        return list(close[split.worst_miss(outputs) <= self.tolerance].tolist())

    def drop_finished(self) -> Array:
        """Shrink the stack to the members that are still going. Returns where they were."""
        members = np.flatnonzero(self.going)
        for part in (self.trainer, self.windows, self.rescuer):
            part.keep(members)
        self.going = self.going[members]
        self.to_explain = self.to_explain[members]
        return members
