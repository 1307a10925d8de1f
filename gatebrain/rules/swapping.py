"""A small cover, found by swapping one term for another. It is quick, and proves nothing.

Rows that stay uncovered grow heavier, which draws the search out of its dead ends.
"""

import numpy as np

from gatebrain.tables.table import Array

SWAPS_PER_ROW, MOST_SWAPS = 3, 3000
ROWS_LOOKED_AT = 8


def cover_by_swapping(covers: Array, literals: Array, fewest: int) -> list[int]:
    """The terms of the best cover met. It stops early at `fewest`, which none can go below."""
    cover = _Attempt(covers, literals)
    while len(uncovered := cover.uncovered()):
        cover.add(cover.most_useful(uncovered))
    best: list[int] = []
    for _ in range(min(SWAPS_PER_ROW * covers.shape[1], MOST_SWAPS)):
        while cover.holders.all():  # note it, and try to do with one term fewer
            best = np.flatnonzero(cover.is_chosen).tolist()
            if len(best) <= max(fewest, 2):  # with one term left, there is none to swap
                return best
            cover.drop(cover.least_useful())
        cover.drop(cover.least_useful())
        uncovered = cover.uncovered()
        cover.add(cover.most_useful(uncovered))
        cover.weights[cover.holders == 0] += 1
    return best


class _Attempt:
    """Some chosen terms, and how they hold the rows."""

    def __init__(self, covers: Array, literals: Array) -> None:
        self.covers, self.literals = covers, literals
        self.rows_of = [line.nonzero()[0] for line in covers]
        self.terms_of = [line.nonzero()[0] for line in covers.T]
        self.is_chosen = np.zeros(len(covers), bool)
        self.changed_at = np.zeros(len(covers))
        self.clock, self.added, self.dropped = 0, -1, -1
        self.weights = np.ones(covers.shape[1])
        self.holders = np.zeros(covers.shape[1], int)  # how many chosen terms hold each row
        self.owner = np.zeros(covers.shape[1], int)  # the sum of their numbers: for one, itself

    def uncovered(self) -> Array:
        return np.flatnonzero(self.holders == 0)

    def add(self, term: int) -> None:
        self.added = term
        self._change(term, 1)

    def drop(self, term: int) -> None:
        self.dropped = term
        self._change(term, -1)

    def _change(self, term: int, step: int) -> None:
        self.clock += 1
        self.is_chosen[term], self.changed_at[term] = step > 0, self.clock
        self.holders[self.rows_of[term]] += step
        self.owner[self.rows_of[term]] += step * term

    def most_useful(self, uncovered: Array) -> int:
        """Of the terms of a few uncovered rows, the one that would cover the most weight."""
        spread = uncovered[:: 1 + len(uncovered) // ROWS_LOOKED_AT]
        terms = np.concatenate([self.terms_of[row] for row in spread])
        gain = self.covers[terms[:, None], uncovered] @ self.weights[uncovered]
        order = (self.changed_at[terms], self.literals[terms], -gain, terms == self.dropped)
        return int(terms[np.lexsort(order)[0]])  # the last key counts most

    def least_useful(self) -> int:
        """The chosen term that alone holds the least weight."""
        alone = self.holders == 1
        terms = self.is_chosen.nonzero()[0]
        loss = np.bincount(self.owner[alone], self.weights[alone], len(self.covers))[terms]
        order = (self.changed_at[terms], -self.literals[terms], loss, terms == self.added)
        return int(terms[np.lexsort(order)[0]])
