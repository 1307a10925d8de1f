"""Where the tiles go when each layer is a column, with room for wires between the columns."""

from collections.abc import Sequence
from typing import NamedTuple

from gatebrain.ui.canvas import Box

Size = tuple[int, int]  # width and height
NO_TILE = (0, 0)
LEAST_GAP, WIDEST_GAP = 5, 24


class Place(NamedTuple):
    """Where one input or neuron is drawn."""

    tile: Box
    name: Box
    ports: Box  # wires end at its left side, and start from its right
    pointer: str = "{}"  # shows which tile a name belongs to, where that is not the one below it


class Column(NamedTuple):
    """A layer's tiles, one above another. Staggered like bricks, twice as many fit."""

    units: int
    tile: Size
    name_width: int
    is_staggered: bool = False

    @classmethod
    def best(
        cls, count: int, tiles: Sequence[Size], name_width: int, lines: int, may_stagger: bool
    ) -> "Column":
        """With the largest of `tiles` at which all fit. Failing that, as many as do."""
        ways = (False, True) if may_stagger and tiles[0] != NO_TILE else (False,)
        columns = [cls(count, tile, name_width, way) for tile in tiles for way in ways]
        # A plain column is easier to read, so it comes first unless its tiles would be tiny.
        columns.sort(key=lambda column: (column.tile[1] < 3, column.is_staggered))
        for column in columns:
            if column.height <= lines:
                return column
        fewer = (columns[-1]._replace(units=n) for n in range(min(count, lines), 0, -1))
        return next((each for each in fewer if each.height < lines), columns[-1]._replace(units=1))

    @property
    def _half(self) -> int:
        return max(self.tile[0], self.name_width + self.is_staggered)

    @property
    def width(self) -> int:
        return 2 * self._half + 1 if self.is_staggered else self._half

    @property
    def height(self) -> int:
        pitch = self.tile[1] + 1
        if self.is_staggered:
            return (self.units - 1) * pitch // 2 + self.tile[1]
        return self.units * pitch

    def places(self, x: int, top: int, lines: int) -> list[Place]:
        """From the top down, in the middle of so many lines."""
        if self.is_staggered:
            top += (lines - self.height) // 2
            return [self._brick(index, x, top) for index in range(self.units)]
        width, height = self.tile
        pitch = min(lines // self.units, height + 4)
        top += (lines - pitch * (self.units - 1) - height - 1) // 2
        places = []
        for y in range(top, top + pitch * self.units, pitch):
            name = Box(x, y, self.width, 1)
            tile = Box(x + (self.width - width) // 2, y + 1, width, height)
            places.append(
                Place(tile, name, tile._replace(x=x, width=self.width) if height else name)
            )
        return places

    def _brick(self, index: int, x: int, top: int) -> Place:
        """Its name and its wires are level with the gap between two bricks of the other side."""
        (width, height), half = self.tile, self._half
        y = top + index * (height + 1) // 2
        if index % 2:
            tile, line = Box(x + half + 1, y, width, height), y + height // 2
            return Place(tile, Box(x, line, half, 1), Box(x, line, self.width, 1), "{}▸")
        tile, line = Box(x + half - width, y, width, height), y + (height - 1) // 2
        return Place(tile, Box(x + half + 1, line, half, 1), Box(x, line, self.width, 1), "◂{}")


class Wanted(NamedTuple):
    """What a layer has to show."""

    units: int
    tiles: Sequence[Size]  # the sizes that would do, from the largest down
    name_width: int


def fit_columns(layers: Sequence[Wanted], room: Size) -> list[Column] | None:
    """The largest columns that leave a gap after each. None if even the least do not."""
    width, lines = room
    tallest = max(layer.tiles[0][1] for layer in layers)
    roomy = max(LEAST_GAP + 2, width // 7)
    for may_stagger, gap in ((True, roomy), (True, LEAST_GAP), (False, LEAST_GAP)):
        for most in range(tallest, -1, -1):
            columns = []
            for count, tiles, name_width in layers:
                small = [tile for tile in tiles if tile[1] <= most] or tiles[-1:]
                columns.append(Column.best(count, small, name_width, lines, may_stagger))
            is_whole = all(a.units == b.units for a, b in zip(layers, columns))
            is_worth_it = (
                is_whole or gap == roomy or not may_stagger
            )  # bricks leave wires less room
            if is_worth_it and sum(column.width + gap for column in columns) <= width:
                return columns
    return None


def gap_between(columns: Sequence[Column], width: int) -> int:
    return min(WIDEST_GAP, (width - sum(column.width for column in columns)) // len(columns))
