"""Outputs given as lists of rows: `Σm(1, 4, 6) + d(7)` and `ΠM(0, 2)`."""

import re
from collections.abc import Callable, Sequence
from functools import cache, reduce
from typing import NamedTuple, TypeVar

from lark import Token

from gatebrain.errors import counted, quoted
from gatebrain.tables.expressions.notation import Notation

# Ranges are short to type, so the length of the text is no limit on the work they make.
MAX_LISTED = 16_384

_RANGE = re.compile(r"(\d{1,19})(?:(?:-|–|\.\.)(\d{1,19}))?")

Value = TypeVar("Value")


class RowList(NamedTuple):
    """An output that is `value` on the `listed` rows, and the opposite on the others."""

    value: bool
    listed: dict[int, int]  # each row's number, and its place in the text
    dont_cares: dict[int, int]
    inputs: tuple[str, ...] = ()  # the first is the highest bit of a row's number

    @property
    def highest(self) -> int:
        return max([0, *self.listed, *self.dont_cares])

    def over(self, inputs: Sequence[str], notation: Notation) -> "RowList":
        """The same list, as rows of these inputs."""
        last = 2 ** len(inputs) - 1
        for row, place in (self.listed | self.dont_cares).items():
            if row > last:
                size = counted(len(inputs), "input")
                raise notation.error(place, f"there is no row {row}: {size} make rows 0 to {last}.")
        return self._replace(inputs=tuple(inputs))

    def evaluate(
        self, values: Sequence[Value], constant: Callable[[bool], Value], gate: Callable[..., Value]
    ) -> Value:
        """A sum of minterms or a product of maxterms, from the inputs' values."""
        if not self.listed:
            return constant(not self.value)
        inner, outer = ("and", "or") if self.value else ("or", "and")

        @cache
        def literal(column: int, plain: bool) -> Value:
            return values[column] if plain else gate("not", values[column])

        def term(row: int) -> Value:
            bits = [digit == "1" for digit in f"{row:0{len(values)}b}"]
            literals = [literal(column, bit == self.value) for column, bit in enumerate(bits)]
            return reduce(lambda a, b: gate(inner, a, b), literals)

        return reduce(lambda a, b: gate(outer, a, b), map(term, self.listed))


def read_row_list(tokens: Sequence[Token], notation: Notation, room: int) -> RowList:
    """From the tokens of one list and its don't-cares, which may name up to `room` rows."""
    listed = _rows(tokens[0], notation, room)
    dont_cares = _rows(tokens[-1], notation, room - len(listed)) if len(tokens) > 1 else {}
    for row, place in dont_cares.items():
        if row in listed:
            raise notation.error(place, f"row {row} is both listed and a don't-care.")
    maxterms = tokens[0].lstrip("\\").startswith(("Π", "π", "∏", "p", "P", "M"))
    return RowList(not maxterms, listed, dont_cares)


def _rows(token: Token, notation: Notation, room: int) -> dict[int, int]:
    if not token.endswith(")"):
        raise notation.error(token.end_pos or 0, "a ) is missing.")
    rows: dict[int, int] = {}
    for item in re.compile(r"[^\s,)]+").finditer(token, token.index("(") + 1):
        place = (token.start_pos or 0) + item.start()
        found = _RANGE.fullmatch(item[0])
        if not found or int(found[2] or found[1]) < int(found[1]):
            raise notation.error(place, f"{quoted(item[0])} is no row number, or range like 4-7.")
        if re.match(r"0\d", item[0]):
            cause = f"{quoted(item[0])} may be binary. Write rows in decimal, with no leading 0."
            raise notation.error(place, cause)
        first, last = int(found[1]), int(found[2] or found[1])
        room -= last - first + 1
        if room < 0:
            raise notation.error(place, f"the lists are past the limit of {MAX_LISTED:,} rows.")
        rows |= dict.fromkeys(range(first, last + 1), place)
    return rows
