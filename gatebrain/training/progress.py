"""Watching each seed's error, in windows of some epochs, to see whether it is still falling."""

import numpy as np

from gatebrain.tables.table import Array

REAL_GAIN = 0.99  # a new low counts once it is below this share of the last
CONVERGED = 0.002  # a window gains less than this share of the first error


class ErrorWindows:
    """The lowest error in each window of epochs. Every array has one number for each seed."""

    def __init__(self, first_error: Array, length: int) -> None:
        self.length = length
        self.first = np.array(first_error, ndmin=1)
        self.lowest = self.first  # in this window
        self.previous = self.first  # the lowest in the window before
        self.record = self.first  # the last low that was a real gain
        self.record_epoch = np.zeros(len(self.first), int)

    def note(self, errors: Array) -> None:
        """Take in the errors of some more epochs."""
        self.lowest = np.minimum(self.lowest, errors.min(axis=0))

    def is_full(self, epoch: int) -> bool:
        return epoch > 0 and epoch % self.length == 0

    def close(self, epoch: int) -> Array:
        """Begin a new window. Returns the share of its error that each seed kept in the last."""
        lowest = self.lowest
        kept, gained = lowest / self.previous, lowest < REAL_GAIN * self.record
        self.record = np.where(gained, lowest, self.record)
        self.record_epoch[gained] = epoch
        self.previous, self.lowest = lowest, np.full_like(lowest, np.inf)
        return np.asarray(kept)

    def has_converged(self) -> Array:
        return np.asarray(self.previous - self.lowest < CONVERGED * self.first)

    def is_stuck(self, epoch: int) -> Array:
        """Whether the error has set no new low for a long time."""
        is_gaining = self.lowest < REAL_GAIN * self.record
        return np.asarray(~is_gaining & (epoch - self.record_epoch >= max(self.length, epoch // 5)))

    def keep(self, members: Array) -> None:
        self.lowest = self.lowest[members]
        self.first, self.previous = self.first[members], self.previous[members]
        self.record, self.record_epoch = self.record[members], self.record_epoch[members]
