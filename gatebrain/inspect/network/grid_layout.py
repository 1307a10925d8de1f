"""The layout with a grid of tiles for each layer, and no wires: the six gates, and large maps."""

from typing import NamedTuple

from gatebrain.inspect.network.columns import (
    Size,
)
from gatebrain.inspect.network.drawing import (
    LABEL,
    LEAST_ERROR_HEIGHT,
    Drawing,
    below_title,
    square_in,
    tile_sizes,
)
from gatebrain.inspect.weights.weight import Weight
from gatebrain.rules.karnaugh import Layout
from gatebrain.ui.activity import Neuron
from gatebrain.ui.canvas import Box
from gatebrain.ui.diagram import window
from gatebrain.ui.map_picture import least_size
from gatebrain.ui.palette import ink

MOST_LAYERS = 3


class Tiling(NamedTuple):
    """A grid of tiles of one `width` and `height`, each with a name above and a weight below."""

    across: int
    down: int
    width: int
    height: int

    @classmethod
    def best(cls, count: int, room: Size, layout: Layout | None) -> "Tiling":
        """The largest tiles with which all fit. Failing that, as many small ones as do."""
        for width, height in tile_sizes(layout, room[1] - 2):
            across, down = max(1, room[0] // (width + 2)), max(1, room[1] // (height + 2))
            if across * down >= count and width <= room[0]:
                down = -(-count // across)
                return cls(-(-count // down), down, width, height)
        return cls(across, max(1, (room[1] - 1) // (height + 2)), width, height)


class GridLayout(Drawing):
    def draw_neurons(self) -> tuple[Box, Box]:
        area, tilings = self.area, self._tilings(self.area)
        widths = [t.across * (t.width + 2) + self._layer_gap for t in tilings]
        left = len(widths) * max(widths, default=0) + 2
        neurons, rest = area._replace(width=left), self._beside(left)
        output, error = self._share_out(rest)
        used = max((t.down * (t.height + 2) for t in tilings), default=area.height)
        if area.height - used >= LEAST_ERROR_HEIGHT:  # it fits below the tiles
            neurons = neurons._replace(height=used)
            output = below_title(rest) if self.map_layout else square_in(rest)
            error = Box(area.x, used, left - 2, area.height - used)
        self._draw_tiled(neurons._replace(width=left - 1))
        if not self.map_layout:  # beside a map, it would seem to point at one of its rows
            bold = ink(self.palette.text, bold=True)
            self.canvas.write(rest.x - 2, neurons.middle - 2, "→", bold)
        return output, error

    def _shown_layers(self) -> range:
        return window(len(self.hidden), self._most_layers(), self.neuron.layer)

    def _most_layers(self) -> int:
        if not self.map_layout:
            return MOST_LAYERS
        room = self.canvas.width - 4 - least_size(self.map_layout)[0]
        return max(1, min(MOST_LAYERS, room // (LABEL + 2 + self._layer_gap)))

    def _tilings(self, area: Box) -> list[Tiling]:
        layers = self._shown_layers()
        share = 0.54 if self.brain.table.is_logic or area.width > 100 else 0.36  # points need room
        room = int(area.width * share)
        if self.map_layout:
            room = min(room, area.width - 2 - least_size(self.map_layout)[0])
        most = room // max(len(layers), 1) - self._layer_gap
        return [Tiling.best(self.hidden[n], (most, area.height), self.map_layout) for n in layers]

    @property
    def _layer_gap(self) -> int:
        return 3 if len(self.hidden) > 1 else 0

    def _draw_tiled(self, area: Box) -> None:
        layers = self._shown_layers()
        for place, layer in enumerate(layers):
            width, count = area.width // len(layers), self.hidden[layer]
            room = width - self._layer_gap, area.height
            across, down, wide, high = Tiling.best(count, room, self.map_layout)
            units = self._units_in_view(layer, across * down)
            values = self._tile_values(layer, wide, high)
            left, top = area.x + place * width, area.y + (area.height - down * (high + 2)) // 2
            if len(units) < count and top + down * (high + 2) < area.bottom:
                self.canvas.write(left, area.bottom - 1, f"{len(units)} of {count}", self.muted)
            for index, unit in enumerate(units):
                row, column = divmod(index, across)
                x, y = left + column * (wide + 2), top + 1 + row * (high + 2)
                self._draw_titled_tile(Neuron(layer, unit), values[unit], Box(x, y, wide, high))
                if layer == len(self.hidden) - 1:
                    onward = Weight(layer + 1, self.plane.output, unit)
                    self._draw_label(onward, x, y + high, wide)
