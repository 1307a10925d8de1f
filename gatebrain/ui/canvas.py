"""A grid of styled characters to draw on, with braille for lines finer than a character."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.console import Console, ConsoleOptions
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from gatebrain.tables.table import Array
from gatebrain.ui.palette import ink

DOT_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]], np.uint8)
_PLAIN = Style()
SOLID, DASHED, DOTTED = "-", "------  ", "-   "  # which of a curve's dots are drawn
Cell = tuple[int, int]  # x, y


def abbreviated(name: str, width: int) -> str:
    """`name` in exactly `width` cells, keeping what tells sepal_length from sepal_width."""
    if cell_len(name) > width > 2:
        last = re.search(r"\d{1,2}(?=\D?$)|(?<=[ _-])[^ _-](?=[^ _-]*$)|$", name)
        ending = f"…{last[0] if last else ''}"
        name = set_cell_size(name, width - cell_len(ending)) + ending
    return set_cell_size(name, width)


class Box(NamedTuple):
    """A rectangle of cells."""

    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def centre(self) -> int:
        """The column halfway across."""
        return self.x + self.width // 2

    @property
    def middle(self) -> int:
        """The line halfway down."""
        return self.y + self.height // 2

    def dots_at(self, fractions: Array) -> Array:
        """From how far across and up some places are, from 0 to 1, to their braille dots."""
        x = 2 * self.x + fractions[0] * (2 * self.width - 1)
        return np.array([x, 4 * self.y + (1 - fractions[1]) * (4 * self.height - 1)])

    def cells_at(self, fractions: Array) -> tuple[Array, Array]:
        x, y = np.rint(self.dots_at(fractions)).astype(int)
        return x // 2, y // 4


def is_border(regions: Array) -> Array:
    """Where a grid of numbers differs from its neighbour to the left or above."""
    changes = np.zeros(regions.shape, bool)
    changes[:, 1:] = regions[:, 1:] != regions[:, :-1]
    changes[1:] |= regions[1:] != regions[:-1]
    return changes


@lru_cache(maxsize=1024)
def curve_dots(start: Cell, end: Cell) -> Array:
    """x and y of the braille dots on a gentle S from one cell to another."""
    across, down = 2 * (end[0] - start[0]) + 1, 4 * (end[1] - start[1])
    t = np.linspace(0, 1, max(2 * abs(across), 3 * abs(down), 2))
    bend = 0.5 * t + 0.5 * t * t * (3 - 2 * t)
    dots = np.rint([2 * start[0] + across * t, 4 * start[1] + down * bend + 1.4]).astype(int)
    dots = dots[:, np.append(True, np.diff(dots).any(axis=0))]
    # The corner of a stair is left out, since its two neighbours already touch.
    is_corner = (np.abs(dots[:, 2:] - dots[:, :-2]) == 1).all(axis=0)
    is_corner[1:] &= ~is_corner[:-1]
    return np.delete(dots, np.flatnonzero(is_corner) + 1, axis=1)


@lru_cache(maxsize=4096)
def _over(colour: str, below: Style) -> Style:
    return Style(color=colour, bgcolor=below.bgcolor)


class Canvas:
    """A grid of styled characters. What falls outside is left out, so any size will do."""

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

    def write_text(self, x: int, y: int, text: Text) -> None:
        """A line in which each part has one style: its own, or else the line's."""
        if isinstance(text.style, Style):
            self.write(x, y, text.plain, text.style)
        for start, end, style in text.spans:
            self.write(x + cell_len(text.plain[:start]), y, text.plain[start:end], style)  # type: ignore[arg-type]

    def write_over(self, x: int, y: int, text: str, colour: str) -> None:
        """Write on top of what is there, and keep its background."""
        if 0 <= y < self.height and 0 <= x < self.width:
            self.write(x, y, text, _over(colour, self.styles[y][x]))

    def fill(self, box: Box, codes: Array, cells: Sequence[tuple[str, Style]]) -> None:
        """Give each cell of `box` the one of `cells` that its code names."""
        for y, row in enumerate(codes.tolist(), box.y):
            self.paste(box.x, y, [cells[code] for code in row])

    def shade(self, box: Box, codes: Array, colours: Sequence[str]) -> None:
        """Give each cell of `box` the background that its code names."""
        self.fill(box, codes, [(" ", ink(colour, colour)) for colour in colours])

    def line(self, box: Box, fractions: Array, colour: str, alone: bool = False) -> None:
        """Join up some places of `box` in braille. `alone` clears other dots out of its cells."""
        points = box.dots_at(np.nan_to_num(fractions).clip(0, 1))
        along = np.append(0, np.abs(np.diff(points)).max(axis=0, initial=0).cumsum())
        steps = np.linspace(0, along[-1], int(along[-1]) + 2)
        x, y = (np.rint(np.interp(steps, along, axis)).astype(int) for axis in points)
        self._dots_over(x, y, colour, alone)

    def curve(
        self, start: Cell, end: Cell, colour: str, dashes: str = SOLID, thick: bool = False
    ) -> None:
        """A network's edge from one cell to another."""
        x, y = curve_dots(start, end)
        is_drawn = np.resize([dash == "-" for dash in dashes], len(x))
        x, y = x[is_drawn], y[is_drawn]
        if thick:
            x, y = np.append(x, x), np.append(y, y + 1)
        self._dots_over(x, y, colour)

    def borders(self, box: Box, regions: Array, colour: str) -> None:
        """Dots wherever `regions`, which has a number for each dot of `box`, changes."""
        y, x = is_border(regions).nonzero()
        self._dots_over(x + 2 * box.x, y + 4 * box.y, colour, alone=True)

    def _dots_over(self, x: Array, y: Array, colour: str, alone: bool = False) -> None:
        cells, patterns, _ = self._braille(x, y, np.zeros_like(x))
        for cell, pattern in zip(cells, patterns):
            row, column = divmod(cell, self.width)
            old = self.characters[row][column]
            if "\u2800" <= old <= "\u28ff" and not alone:
                pattern |= ord(old) - 0x2800
            self.characters[row][column] = chr(0x2800 + pattern)
            self.styles[row][column] = _over(colour, self.styles[row][column])

    def centre(self, x: int, y: int, text: str, style: Style) -> None:
        self.write(x - cell_len(text) // 2, y, text, style)

    def dots(self, x: Array, y: Array, owner: Array, styles: Sequence[Style]) -> None:
        """Braille dots, 2 across and 4 down to a cell. A cell takes its highest owner's style."""
        for cell, pattern, index in zip(*self._braille(x, y, owner)):
            row, column = divmod(cell, self.width)
            self.characters[row][column] = chr(0x2800 + pattern)
            self.styles[row][column] = styles[index]

    def _braille(self, x: Array, y: Array, owner: Array) -> tuple[list[int], list[int], list[int]]:
        """The cells that these dots fall in, each one's pattern, and its highest owner."""
        inside = (x >= 0) & (x < 2 * self.width) & (y >= 0) & (y < 4 * self.height)
        x, y = x[inside], y[inside]
        cells, places = np.unique((y >> 2) * self.width + (x >> 1), return_inverse=True)
        patterns, top = np.zeros(len(cells), np.uint8), np.zeros(len(cells), np.intp)
        np.bitwise_or.at(patterns, places, DOT_BITS[y & 3, x & 1])
        np.maximum.at(top, places, owner[inside])
        return cells.tolist(), patterns.tolist(), top.tolist()

    def place(self, x: int, y: int, other: "Canvas") -> None:
        for row, cells in enumerate(zip(other.characters, other.styles), y):
            self.paste(x, row, list(zip(*cells)))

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
