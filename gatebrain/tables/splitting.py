"""Cutting a table's lines into cells."""

import csv
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from gatebrain.errors import counted, error_at
from gatebrain.tables.table import MAX_INPUTS, MAX_NUMBER, MAX_OUTPUTS, Array, check_size, is_bit

_MOST_CELLS = 2 * (MAX_INPUTS + MAX_OUTPUTS)


class Decimals(Sequence[str]):
    """A column that has been read as numbers without ever being held as text."""

    def __init__(self, numbers: Array) -> None:
        self.numbers = numbers

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, index: Any) -> Any:
        return self.numbers[index].astype(str).tolist()


def split_line(line: str, separator: str, source: str, number: int) -> list[str]:
    if separator == " ":
        return line.replace("|", " | ").split()
    if separator == "|":
        return [cell.strip(" \t*`") for cell in line.strip().removeprefix("|").split("|")]
    try:
        row = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise error_at(source, number, f"{error}.") from None
    return [cell.strip() for cell in row]


def split_columns(
    lines: list[str], numbers: list[int], separator: str, source: str
) -> list[Sequence[str]]:
    """The cells, column by column. A row may lack or add empty cells at its end, but no others."""
    first = split_line(lines[0], separator, source, numbers[0])
    width = len(first)
    if width > _MOST_CELLS:
        check_size(f"{source}, line {numbers[0]}", inputs=width - 1)
    if quick := _split_measurements(lines, separator, first) or _split_evenly(
        lines, separator, width
    ):
        return quick
    rows = [split_line(line, separator, source, number) for number, line in zip(numbers, lines)]
    for row in rows:
        while row and not row[-1]:
            row.pop()
    width = Counter(map(len, rows)).most_common(1)[0][0]
    for number, row in zip(numbers, rows):
        if len(row) != width:
            cause = f"this row has {counted(len(row), 'cell')}, but others have {width}."
            raise error_at(source, number, cause)
    cells = list(chain.from_iterable(rows))
    return [cells[column::width] for column in range(width)]


def _split_evenly(lines: list[str], separator: str, width: int) -> list[Sequence[str]] | None:
    """The columns from one split of the whole text, which is many times quicker than row by row.

    Line ends become cells of their own, and must come round after every `width` others.
    """
    if separator == "|":
        lines = [line.strip().removeprefix("|") for line in lines]
    body = f"{separator}\0{separator}".join(lines)
    if any(mark in body for mark in '"*`'):
        return None
    cells = body.replace("|", " | ").split() if separator == " " else body.split(separator)
    if len(cells) + 1 != len(lines) * (width + 1) or set(cells[width :: width + 1]) - {"\0"}:
        return None
    return [cells[column :: width + 1] for column in range(width)]


def _split_measurements(
    lines: list[str], separator: str, first: list[str]
) -> list[Sequence[str]] | None:
    """NumPy's own reader, if the columns that begin with a decimal hold nothing but numbers."""
    decimal = ["." in cell for cell in first]
    if not any(decimal) or separator == "|":
        return None
    kinds = [(str(n), float if is_decimal else object) for n, is_decimal in enumerate(decimal)]
    try:
        rows = np.loadtxt(
            lines, kinds, comments=None, delimiter=separator.strip(" ") or None, ndmin=1
        )
    except ValueError:
        return None
    columns: list[Sequence[str]] = []
    for (name, _), is_decimal in zip(kinds, decimal):
        values = rows[name].copy()
        if not is_decimal:
            columns.append(values.tolist())
            if '"' in "".join(columns[-1]):
                return None
        elif np.abs(values).max() <= MAX_NUMBER and not is_bit(values).all():
            columns.append(Decimals(values))
        else:
            return None
    return columns if len(rows) == len(lines) else None
