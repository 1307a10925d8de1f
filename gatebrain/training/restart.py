"""The gentle start, which trains a brain further without undoing what it has learned."""

from gatebrain.brains.score import UNDECIDED
from gatebrain.training.trainer import Trainer

FIRST_SHARE = 1 / 100
GROWTH = 1.3  # reaches the full rate in 18 good epochs
SAFE_MISS = 0.5 - 2 * UNDECIDED  # a row this close to its target is still right


def has_every_row_right(trainer: Trainer) -> bool:
    """Quantities have no right side, and a penalty is meant to give up some rows."""
    if trainer.split.encoding.output_scale.size or trainer.penalty:
        return False
    return bool(trainer.worst_miss() < SAFE_MISS)


class GentleStart:
    """Training at a `share` of the rate, which rises only while the error falls.

    A new Adam takes full-sized steps however small the gradient is, and a few of those wreck a
    trained network. With `guards_rows`, an epoch that makes a row wrong is taken back.
    """

    def __init__(self, trainer: Trainer, share: float = 1.0, guards_rows: bool = False) -> None:
        self.trainer, self.share, self.guards_rows = trainer, share, guards_rows

    @property
    def is_over(self) -> bool:
        return self.share == 1 and not self.guards_rows

    def advance(self) -> None:
        trainer = self.trainer
        full_rates, error = trainer.rates.copy(), trainer.error
        trainer.rates *= self.share
        trainer.advance()
        trainer.rates[:] = full_rates

        if self.guards_rows and not has_every_row_right(trainer):
            trainer.take_back()
            self.share /= 4
        elif trainer.error <= error:
            self.share = min(self.share * GROWTH, 1.0)
        elif FIRST_SHARE < self.share < 1:
            self.share /= 2
