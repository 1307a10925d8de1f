"""What a column of cells holds: bits, strings of bits, numbers or words."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

import numpy as np

from gatebrain.errors import GatebrainError, counted, error_at, quoted
from gatebrain.tables.cubes import DASH
from gatebrain.tables.layout import VECTOR, Layout, is_value
from gatebrain.tables.splitting import Decimals
from gatebrain.tables.spreadsheet import unmarked
from gatebrain.tables.table import MAX_NUMBER, Array

_WORDS = {"true": "1", "t": "1", "false": "0", "f": "0", "–": "-", "—": "-", "−": "-"}
_BITS = re.compile("[01x-]+")
_CODES = bytes.maketrans(b"01x-", bytes([0, 1, DASH, DASH]))
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+")


class Column(NamedTuple):
    """One column of a file, and what its cells hold."""

    kind: Literal["bits", "numbers", "words", "bar", "gap"]
    title: str  # as in the header, or empty
    cells: Sequence[str]
    values: Array  # bits: (rows, width) of 0, 1 and DASH; numbers: (rows, 1)

    @property
    def names(self) -> list[str]:
        """A name for each bit or number in the column."""
        width = self.values.shape[1]
        if vector := VECTOR.fullmatch(self.title):
            first, last = int(vector[2]), int(vector[3])
            step = 1 if last > first else -1
            return [f"{vector[1]}[{index}]" for index in range(first, last + step, step)]
        if width > 1 and self.title:
            return [f"{self.title}[{index}]" for index in reversed(range(width))]
        return [self.title] * width


class ColumnReader:
    """Judges each column of a file as a whole."""

    def __init__(self, layout: Layout, source: str) -> None:
        self.layout = layout
        self.source = source

    def columns(self) -> list[Column]:
        return [self._column(*pair) for pair in zip(self._titles(), self.layout.columns)]

    def error(self, column: Sequence[str], cell: str, cause: str) -> GatebrainError:
        """An error at the first row in which `column` holds `cell`."""
        shown = quoted(cell.strip()) if cell.strip() else "an empty cell"
        number = next(n for n, other in enumerate(self.layout.columns, 1) if other is column)
        line = self.layout.lines[column.index(cell)]
        return error_at(self.source, line, f"{shown} in column {number} {cause}")

    def _titles(self) -> list[str]:
        """The header, with Logisim's ways of naming a vector's bits reduced to `D[3]`."""
        header = self.layout.header or [""] * len(self.layout.columns)
        titles = [unicodedata.normalize("NFC", title) for title in header]
        for index, title in enumerate(titles):
            if unmarked(title) != title:
                titles[index] = unmarked(title)
            elif title.startswith("'") and is_value(title[1:]):
                titles[index] = title[1:]  # a spreadsheet's mark for "this is text"
            elif bit := re.fullmatch(r"(\w+):(\d+)", title):
                titles[index] = f"{bit[1]}[{bit[2]}]"
            elif VECTOR.fullmatch(title):
                names = Column("bits", title, [], np.empty((0, 1))).names
                spread = slice(index + 1, index + len(names))
                below = [column[0].strip() for column in self.layout.columns[spread]]
                if titles[spread] == [""] * (len(names) - 1) and all(below):
                    titles[index : index + len(names)] = names
        return titles

    def _column(self, title: str, cells: Sequence[str]) -> Column:
        nothing = np.empty((len(cells), 0))
        vector = VECTOR.fullmatch(title)
        if not vector and isinstance(cells, Decimals):
            return Column("numbers", title, cells, cells.numbers[:, None])
        tidy = {c: unmarked(unicodedata.normalize("NFKC", c).strip()).lower() for c in set(cells)}
        distinct = set(tidy.values())
        if distinct in ({"|"}, {"->"}, {"→"}) or (title == "|" and distinct <= {"|", ""}):
            return Column("bar", title, cells, nothing)
        if distinct == {""}:
            return Column("gap", title, cells, nothing)
        if "" in distinct:
            raise self.error(
                cells, _first(cells, {c for c in tidy if not tidy[c]}), "needs a value."
            )
        if vector:
            width = abs(int(vector[2]) - int(vector[3])) + 1
            return self._bits(
                title, cells, {c: self._vector(cells, c, tidy[c], width) for c in tidy}
            )

        spelt = {cell: _spelt_as_bits(text) for cell, text in tidy.items()}
        odd = {cell for cell, bits in spelt.items() if bits is None}
        if not odd:
            return self._bits(title, cells, self._even_bits(cells, spelt))
        words = {cell for cell in odd if not is_value(tidy[cell])}
        if words and 2 * sum(map(words.__contains__, cells)) > len(cells):
            return Column("words", title, cells, nothing)
        if strays := words | {
            cell for cell, text in tidy.items() if odd and text.strip("x-") == ""
        }:
            raise self.error(cells, _first(cells, words or strays), "is not a bit or a number.")
        return Column("numbers", title, cells, self._numbers(cells, tidy, spelt))

    def _bits(self, title: str, cells: Sequence[str], strings: dict[str, str]) -> Column:
        as_typed = all(cell == bits for cell, bits in strings.items())
        text = "".join(cells if as_typed else map(strings.__getitem__, cells))
        codes = np.frombuffer(text.encode().translate(_CODES), np.uint8)
        return Column("bits", title, cells, codes.reshape(len(cells), -1))

    def _even_bits(self, cells: Sequence[str], spelt: dict[str, str | None]) -> dict[str, str]:
        """The bit strings, which must be equally long."""
        strings = {cell: bits for cell, bits in spelt.items() if bits}
        if len(set(map(len, strings.values()))) == 1:
            return strings
        lengths = [len(strings[cell]) for cell in cells]
        usual = int(np.bincount(lengths).argmax())
        cell = next(cell for cell, length in zip(cells, lengths) if length != usual)
        raise self.error(
            cells,
            cell,
            f"has {counted(len(strings[cell]), 'bit')} where others have {usual}. If a spreadsheet "
            "dropped leading zeros, format the column as text. For a number, add a decimal point.",
        )

    def _vector(self, cells: Sequence[str], cell: str, text: str, width: int) -> str:
        """A Logisim value: binary if as long as its vector, hex if a quarter as long."""
        if len(text) == width and _BITS.fullmatch(text):
            return text
        if len(text) == -(-width // 4) and re.fullmatch("[0-9a-fx-]+", text):
            bits = "".join("xxxx" if digit in "x-" else f"{int(digit, 16):04b}" for digit in text)
            if "1" not in bits[:-width]:
                return bits[-width:]
        raise self.error(cells, cell, f"is not {counted(width, 'bit')} in binary or hex.")

    def _numbers(
        self, cells: Sequence[str], tidy: dict[str, str], spelt: dict[str, str | None]
    ) -> Array:
        with_commas = [cell for cell, text in tidy.items() if "," in text]
        if with_commas and all(_THOUSANDS.fullmatch(tidy[cell]) for cell in with_commas):
            cause = (
                "could have a decimal comma or a thousands comma. Write it with a point, or none."
            )
            raise self.error(cells, _first(cells, set(with_commas)), cause)
        numbers = dict.fromkeys(tidy, float("nan"))
        for cell, text in tidy.items():
            with suppress(ValueError):
                numbers[cell] = float(spelt[cell] or text.replace(",", ".").replace("−", "-"))
        if bad := {cell for cell, number in numbers.items() if not abs(number) <= MAX_NUMBER}:
            raise self.error(cells, _first(cells, bad), f"is not a number within ±{MAX_NUMBER:g}.")
        return np.array([numbers[cell] for cell in cells])[:, None]


def _spelt_as_bits(text: str) -> str | None:
    """`text` as a string of 0, 1 and x, if it is one or more bits in any spelling."""
    text = _WORDS.get(text, text)
    if _BITS.fullmatch(text) and not re.fullmatch("-[01]", text):  # -1 is a number
        return text
    if re.fullmatch(r"\+?[01]([.,]0*)?(e[-+]?0+)?", text):
        return text.lstrip("+")[0]
    return None


def _first(cells: Sequence[str], among: set[str]) -> str:
    return next(cell for cell in cells if cell in among)
