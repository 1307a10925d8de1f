"""The shortest sum of products of a column of bits: find every prime term, then choose some."""

from dataclasses import dataclass

import numpy as np

from gatebrain.errors import GatebrainError
from gatebrain.rules.covering import cheapest_cover
from gatebrain.tables.table import Array

MAX_INPUTS = 12
ALWAYS_PROVEN = 6  # up to this many inputs, the search for the shortest runs to its end
EITHER = 2  # the third place on an input's axis, after 0 and 1

Term = tuple[int | None, ...]  # what a product asks of each input: 0, 1, or None for nothing


@dataclass(frozen=True)
class Cover:
    """A sum of products. With no terms it is 0, and a term that asks nothing is 1."""

    terms: list[Term]
    minimal: bool  # it is proven that none has fewer terms, or as many with fewer literals

    @property
    def literals(self) -> int:
        return sum(bit is not None for term in self.terms for bit in term)


def check_size(inputs: int) -> None:
    if inputs > MAX_INPUTS:
        raise GatebrainError(
            f"A rule is found for at most {MAX_INPUTS} inputs, and this has {inputs}."
        )


def shortest_cover(values: Array) -> Cover:
    """The shortest sum of products of 2^n values in counting order: 0, 1, or NaN for either."""
    inputs = len(values).bit_length() - 1
    check_size(inputs)
    cube = np.reshape(values, (2,) * inputs)
    if not (cube == 1).any():
        return Cover([], minimal=True)
    if not (cube == 0).any():
        return Cover([(None,) * inputs], minimal=True)
    primes = _prime_terms(cube)
    literals = (primes != EITHER).sum(axis=1)
    covers = _covers(primes, np.flatnonzero(cube == 1))
    chosen, minimal = cheapest_cover(covers, literals, to_the_end=inputs <= ALWAYS_PROVEN)
    in_order = sorted(primes[chosen].tolist(), key=lambda term: (-term.count(EITHER), term))
    terms = [tuple(None if bit == EITHER else bit for bit in term) for term in in_order]
    return Cover(terms, minimal)


def _prime_terms(cube: Array) -> Array:
    """The products that hold no 0, and would hold one if any literal were dropped."""
    allowed = cube != 0
    for axis in reversed(range(cube.ndim)):
        both = allowed.take([0], axis) & allowed.take([1], axis)
        allowed = np.concatenate([allowed, both], axis)
    prime = allowed.copy()
    for axis in range(cube.ndim):
        before = (slice(None),) * axis
        prime[*before, :EITHER] &= ~allowed[*before, EITHER:]
    return np.argwhere(prime)


def _covers(terms: Array, rows: Array) -> Array:
    """Whether each term is true on each of the rows, which are given by number."""
    place_values = 1 << np.arange(terms.shape[1])[::-1]
    asked = ((terms != EITHER) @ place_values).astype(np.uint16)
    ones = ((terms == 1) @ place_values).astype(np.uint16)
    covers: Array = rows.astype(np.uint16) & asked[:, None] == ones[:, None]
    return covers
