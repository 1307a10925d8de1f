"""A file's cells, column by column. Each different text is kept once, so judging it is quick."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from gatebrain.errors import counted, error_at
from gatebrain.tables.table import MAX_COLUMNS, Array, check_size

HEAD_ROWS = 200  # enough to find the separator and the header in
ROWS_AT_ONCE = 4096


class Cells(NamedTuple):
    """One column: its different `texts`, and for each row, which of them it holds."""

    texts: list[str]
    codes: Array


class Grid(NamedTuple):
    """A table's rows, before it is known which of them are titles, names or data."""

    head: list[list[str]]  # the first rows
    lines: Sequence[int] | Array  # every row's line in the file
    # The columns from a given row on, given the header. One of plain numbers may come as an array.
    columns: Callable[[int, list[str]], list[Cells | Array]]
    underlined: int | None = None  # the row that has a rule below it
    is_spaced: bool = False  # its cells are parted only by spaces, so a name may be in pieces
    place: str = ""  # where it is, in a file that has several

    @classmethod
    def of(
        cls,
        rows: list[list[str]],
        lines: list[int],
        source: str,
        underlined: int | None = None,
        place: str = "",
    ) -> "Grid":
        def columns(start: int, header: list[str]) -> list[Cells | Array]:
            return list(columns_of(rows[start:], lines[start:], source))

        return cls(rows[:HEAD_ROWS], lines, columns, underlined, place=place)


class RawTable(NamedTuple):
    """A table's header and columns of cells, before their kinds are known."""

    source: str
    header: list[str] | None
    columns: list[Cells | Array]
    lines: Sequence[int] | Array
    notes: list[str]
    groups: list[str] | None = None  # a row above the header that says Inputs and Outputs


def filled_width(row: list[str]) -> int:
    """The number of cells up to the last that holds something."""
    width = len(row)
    while width and not row[width - 1].strip():
        width -= 1
    return width


def columns_of(rows: Iterable[list[str]], lines: Sequence[int] | Array, source: str) -> list[Cells]:
    """A row may lack or add empty cells at its end, but no others."""
    remaining: Iterator[list[str]] = iter(rows)
    chunk = list(islice(remaining, ROWS_AT_ONCE))
    width = Counter(map(len, chunk)).most_common(1)[0][0]
    needed = Counter(map(filled_width, chunk)).most_common(1)[0][0]
    if needed > MAX_COLUMNS:
        check_size(f"{source}, line {lines[0]}", inputs=needed - 1)
    width = max(needed, min(width, MAX_COLUMNS))
    known: list[dict[str, int]] = [{} for _ in range(width)]
    codes, done = [array("i") for _ in range(width)], 0
    while chunk:
        for index, row in enumerate(chunk):
            if len(row) == width:
                continue
            if len(row) < needed or filled_width(row) > width:
                cause = (
                    f"this row has {counted(filled_width(row), 'cell')}, but others have {needed}."
                )
                raise error_at(source, lines[done + index], cause)
            chunk[index] = (row + [""] * width)[:width]
        for cells, texts, column in zip(zip(*chunk), known, codes):
            for cell in dict.fromkeys(cells):
                texts.setdefault(cell, len(texts))
            column.extend(map(texts.__getitem__, cells))
        done += len(chunk)
        chunk = list(islice(remaining, ROWS_AT_ONCE))
    return [
        Cells(list(texts), np.array(column, np.min_scalar_type(len(texts))))
        for texts, column in zip(known, codes)
    ]
