"""A grid of styled characters to draw on, with braille for lines finer than a character."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.console import Console, ConsoleOptions
from rich.segment import Segment
from rich.style import Style

from gatebrain.tables.table import Array

_DOT_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]], np.uint8)
_PLAIN = Style()


def abbreviated(name: str, width: int) -> str:
    """`name` in exactly `width` cells, keeping what tells sepal_length from sepal_width."""
    if cell_len(name) > width > 2:
        last = re.search(r"\d{1,2}(?=\D?$)|(?<=[ _-])[^ _-](?=[^ _-]*$)|$", name)
        ending = f"…{last[0] if last else ''}"
        name = set_cell_size(name, width - cell_len(ending)) + ending
    return set_cell_size(name, width)


class Canvas:
    """Whatever is drawn outside it is left out, so a picture survives any size."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = max(width, 0), max(height, 0)
        self.characters = [[" "] * self.width for _ in range(self.height)]
        self.styles = [[_PLAIN] * self.width for _ in range(self.height)]

    def write(self, x: int, y: int, text: str, style: Style) -> int:
        """Returns the column after the text."""
        cells = list(text)
        if cell_len(text) != len(text):  # a wide character fills two cells, and an accent none
            cells = [cell for c in text for cell in [c, ""][: cell_len(c)]]
        self.paste(x, y, [(cell, style) for cell in cells])
        return x + len(cells)

    def paste(self, x: int, y: int, cells: Sequence[tuple[str, Style]]) -> None:
        start, end = max(x, 0), min(x + len(cells), self.width)
        if 0 <= y < self.height and start < end:
            self.characters[y][start:end], self.styles[y][start:end] = zip(
                *cells[start - x : end - x]
            )

    def centre(self, x: int, y: int, text: str, style: Style) -> None:
        self.write(x - cell_len(text) // 2, y, text, style)

    def dots(self, x: Array, y: Array, owner: Array, styles: Sequence[Style]) -> None:
        """Braille dots, 2 across and 4 down to a cell. A cell takes its highest owner's style."""
        inside = (x >= 0) & (x < 2 * self.width) & (y >= 0) & (y < 4 * self.height)
        x, y = x[inside], y[inside]
        cells = (y >> 2) * self.width + (x >> 1)
        bits = np.zeros(self.height * self.width, np.uint8)
        top = np.zeros(len(bits), np.intp)
        np.bitwise_or.at(bits, cells, _DOT_BITS[y & 3, x & 1])
        np.maximum.at(top, cells, owner[inside])
        drawn = np.flatnonzero(bits)
        for cell, pattern, index in zip(drawn.tolist(), bits[drawn].tolist(), top[drawn].tolist()):
            row, column = divmod(cell, self.width)
            self.characters[row][column] = chr(0x2800 + pattern)
            self.styles[row][column] = styles[index]

    def lines(self) -> list[list[Segment]]:
        lines = []
        for characters, styles in zip(self.characters, self.styles):
            line, start = [], 0
            for _, run in groupby(map(id, styles)):
                end = start + len(list(run))
                line.append(Segment("".join(characters[start:end]), styles[start]))
                start = end
            lines.append(line)
        return lines

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        for line in self.lines():
            yield from line
            yield Segment.line()
