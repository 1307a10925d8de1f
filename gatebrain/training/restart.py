"""Training a brain further without undoing what it has learned."""

from gatebrain.brains.score import UNDECIDED
from gatebrain.training.trainer import Trainer

FIRST_SHARE = 1 / 100
GROWTH = 1.3  # reaches the full rate in 18 good epochs
SAFE_MISS = 0.5 - 2 * UNDECIDED  # a row this close to its target is still right


class GentleRestart:
    """Uses only a share of the learning rate, and takes back epochs that do harm.

    A new Adam takes full-sized steps however small the gradient is, and a few of those wreck a
    trained network. So the rate starts low, and rises only while the error falls.
    """

    def __init__(self, trainer: Trainer, warms_up: bool) -> None:
        self.trainer = trainer
        self.worst_miss = trainer.worst_miss()
        # Quantities have no right side, and a penalty is meant to give up some rows.
        guards_rows = not (trainer.split.encoding.output_scale.size or trainer.penalty)
        self.all_right = guards_rows and self.worst_miss < SAFE_MISS
        self.share = FIRST_SHARE if warms_up else 1.0

    @property
    def is_over(self) -> bool:
        """A brain that began with every row right is looked after for the whole run."""
        return self.share == 1 and not self.all_right

    def advance(self) -> None:
        trainer = self.trainer
        full_rates, error = trainer.rates.copy(), trainer.error
        trainer.rates *= self.share
        trainer.advance()
        trainer.rates[:] = full_rates

        worst_miss = trainer.worst_miss()
        is_worse = trainer.error > error and worst_miss > self.worst_miss
        if self.all_right and (is_worse or not worst_miss < SAFE_MISS):
            trainer.take_back()
            self.share /= 4
            return
        self.worst_miss = worst_miss
        if trainer.error <= error:
            self.share = min(self.share * GROWTH, 1.0)
        elif self.share > FIRST_SHARE:
            self.share /= 2
