"""Training a brain further without undoing what it has learned."""

from gatebrain.brains.score import UNDECIDED

FIRST_SHARE = 1 / 100
GROWTH = 1.3  # reaches the full rate in 18 good epochs
SAFE_MISS = 0.5 - 2 * UNDECIDED  # a row this close to its target is still right


class GentleRestart:
    """Chooses what share of the learning rate to use, and which epochs to take back.

    A new Adam takes full-sized steps however small the gradient is, and a few of those wreck a
    trained network. So the rate starts low, and rises only while the error falls.
    """

    def __init__(self, error: float, worst_miss: float, warms_up: bool) -> None:
        self.error, self.worst_miss = error, worst_miss
        self.all_right = worst_miss < SAFE_MISS
        self.share = FIRST_SHARE if warms_up else 1.0

    @property
    def is_over(self) -> bool:
        """A brain that began with every row right is looked after for the whole run."""
        return self.share == 1 and not self.all_right

    def accepts(self, error: float, worst_miss: float) -> bool:
        """Whether to keep the epoch that led here."""
        worse = error > self.error and worst_miss > self.worst_miss
        if self.all_right and (worse or not worst_miss < SAFE_MISS):
            self.share /= 4
            return False
        if error <= self.error:
            self.share = min(self.share * GROWTH, 1.0)
        elif self.share > FIRST_SHARE:
            self.share /= 2
        self.error, self.worst_miss = error, worst_miss
        return True
