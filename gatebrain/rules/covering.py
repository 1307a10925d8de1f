"""The covering problem: choose the fewest terms, then the fewest literals, that hold every row.

A set of rows or of terms is one Python integer, with a bit for each member.
"""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

import numpy as np

from gatebrain.rules.swapping import cover_by_swapping
from gatebrain.tables.table import Array

FEW_ROWS = 24  # so few are searched to the end, however many inputs there are


class Choice(NamedTuple):
    """A problem part-way solved."""

    chosen: int  # the terms that are taken
    terms: int  # those that may still be
    rows: int  # the rows that are still to be covered


def cheapest_cover(covers: Array, literals: Array, to_the_end: bool) -> tuple[list[int], bool]:
    """The chosen terms, and whether they are proven best. `covers` is terms by rows."""
    chart = Chart(covers, literals)
    core = chart.reduced(Choice(0, (1 << len(covers)) - 1, (1 << covers.shape[1]) - 1))
    best = core.chosen
    if core.rows:
        terms, rows = np.array(list(members(core.terms))), list(members(core.rows))
        fewest = chart.least_cost(core, [1] * len(covers))
        picked = cover_by_swapping(covers[terms][:, rows], literals[terms], fewest)
        best |= sum(1 << term for term in terms[picked].tolist())
        if to_the_end or len(rows) <= FEW_ROWS:
            best = chart.search(core, best)
        elif chart.may_beat(core, best):
            return list(members(best)), False
    return list(members(best)), True


def members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def _as_sets(matrix: Array) -> list[int]:
    packed = np.packbits(matrix, axis=1, bitorder="little")
    return [int.from_bytes(line.tobytes(), "little") for line in packed]


class Chart:
    """The prime implicant chart: which terms hold which rows."""

    def __init__(self, covers: Array, literals: Array) -> None:
        self.rows_of = _as_sets(covers)
        self.terms_of = _as_sets(covers.T)
        self.literals: list[int] = literals.tolist()

    def cost(self, terms: int) -> tuple[int, int]:
        return terms.bit_count(), sum(self.literals[term] for term in members(terms))

    def search(self, choice: Choice, best: int) -> int:
        """Branch and bound: the cheapest way to finish `choice`, or `best` if none is cheaper."""
        chosen, terms, rows = choice
        if not rows:
            return min(best, chosen, key=self.cost)
        if not self.may_beat(choice, best):
            return best
        options = min((self.terms_of[row] & terms for row in members(rows)), key=int.bit_count)
        for term in sorted(members(options), key=lambda t: -(self.rows_of[t] & rows).bit_count()):
            terms &= ~(1 << term)  # later branches do without it
            rest = Choice(chosen | 1 << term, terms, rows & ~self.rows_of[term])
            if all(self.terms_of[row] & terms for row in members(rest.rows)):
                best = self.search(self.reduced(rest), best)
        return best

    def reduced(self, choice: Choice) -> Choice:
        """What is left to decide, once every choice that cannot be wrong is made."""
        while True:
            simpler = self._without_weak_terms(self._without_easy_rows(self._essentials(choice)))
            if simpler == choice:
                return choice
            choice = simpler

    def _essentials(self, choice: Choice) -> Choice:
        """A row that only one term holds needs that term."""
        chosen, terms, rows = choice
        for row in members(rows):
            options = self.terms_of[row] & terms
            if options.bit_count() == 1:
                chosen |= options
                rows &= ~self.rows_of[options.bit_length() - 1]
        return Choice(chosen, terms & ~chosen, rows)

    def _without_easy_rows(self, choice: Choice) -> Choice:
        """A row that is in every term of another row gets covered along with it."""
        chosen, terms, rows = choice
        for row in members(rows):
            if rows >> row & 1:
                along = rows ^ 1 << row
                for term in members(self.terms_of[row] & terms):
                    along &= self.rows_of[term]
                    if not along:
                        break
                rows &= ~along
        return Choice(chosen, terms, rows)

    def _without_weak_terms(self, choice: Choice) -> Choice:
        """A term is not needed if another, no longer than it, holds all its open rows."""
        chosen, terms, rows = choice
        for term in members(terms):
            held, rivals = self.rows_of[term] & rows, terms ^ 1 << term
            for row in members(held):
                rivals &= self.terms_of[row]
                if not rivals:
                    break
            if not held or any(self.literals[r] <= self.literals[term] for r in members(rivals)):
                terms ^= 1 << term
        return Choice(chosen, terms, rows)

    def may_beat(self, choice: Choice, best: int) -> bool:
        """False if it is certain that no way to finish `choice` is cheaper than `best`."""
        terms_left, literals_left = (
            a - b for a, b in zip(self.cost(best), self.cost(choice.chosen))
        )
        needed = self.least_cost(choice, [1] * len(self.literals))
        if needed != terms_left:
            return needed < terms_left
        # It takes just as many terms, so each has at least the literals of the shortest.
        shortest = min(self.literals[term] for term in members(choice.terms))
        extra = self.least_cost(choice, [count - shortest for count in self.literals])
        if needed * shortest + extra >= literals_left:
            return False
        return self.least_cost(choice, self.literals) < literals_left

    def least_cost(self, choice: Choice, costs: list[int]) -> int:
        """A lower bound on the cost of covering the open rows.

        Give the rows prices, so that no term's rows add up to more than it costs. Then no cover
        costs less than all the rows do. Two ways to set the prices are tried.
        """
        options = [list(members(self.terms_of[row] & choice.terms)) for row in members(choice.rows)]
        options.sort(key=len)
        even = {
            term: costs[term] / (self.rows_of[term] & choice.rows).bit_count()
            for term in members(choice.terms)
        }
        totals = []
        for prices in ([0.0] * len(options), [min(map(even.__getitem__, o)) for o in options]):
            slack = {term: float(costs[term]) for term in even}
            for price, terms in zip(prices, options):
                for term in terms:
                    slack[term] -= price
            total = sum(prices)
            for terms in options:
                if (rise := min(map(slack.__getitem__, terms))) > 0:
                    total += rise
                    for term in terms:
                        slack[term] -= rise
            totals.append(total)
        return ceil(max(totals) - 1e-6)  # less what rounding may have added
