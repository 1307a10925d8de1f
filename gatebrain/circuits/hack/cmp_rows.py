"""The rows of a script's .cmp file, and how a value is written in one of their cells."""

import re
from pathlib import Path
from typing import NamedTuple

from gatebrain import files
from gatebrain.circuits.formats.tst import BASES, Column

WORD_BITS = 16  # only a whole word has a sign


class Row(NamedTuple):
    """One line of the file."""

    line: int
    cells: list[str]


def read_rows(path: Path) -> list[Row]:
    lines = enumerate(files.read_text(path).split("\n"), 1)
    return [
        Row(line, [cell.strip() for cell in text.strip().strip("|").split("|")])
        for line, text in lines
        if text.strip()
    ]


def signed(value: int, bits: int = WORD_BITS) -> int:
    return value - 2**bits if bits == WORD_BITS and value >> (bits - 1) else value


def cell_text(value: int, bits: int, column: Column) -> str:
    """As the course's simulator writes it: a column that is too narrow has the last digits."""
    width = column.width or bits
    if BASES[column.form] == 10:
        return str(signed(value, bits))[-width:]
    return format(value, f"0{width}{column.form.lower()}")[-width:]


def is_blank(cell: str) -> bool:
    return set(cell) == {"*"}


def wanted_value(cell: str, value: int, bits: int, column: Column) -> int:
    """`value` if the cell allows it, else what the cell wants. A * stands for any digit.

    Raises ValueError if the cell holds no number.
    """
    shown, base = cell_text(value, bits, column), BASES[column.form]
    if cell == shown or is_blank(cell):
        return value
    digits = shown.rjust(len(cell), "0")[-len(cell) :]
    filled = re.sub(r"\*", lambda star: digits[star.start()], cell)
    wanted = int(filled, base)
    if wanted == int(shown, base):
        return value
    return wanted + 2**bits if bits == WORD_BITS and -(2 ** (bits - 1)) <= wanted < 0 else wanted
