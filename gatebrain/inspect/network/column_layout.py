"""The layout with a column of tiles for each layer, and wires between. Layer -1 is the inputs."""

from functools import cached_property

from rich.cells import cell_len
from rich.style import Style

from gatebrain.errors import shortened
from gatebrain.inspect.network.columns import (
    NO_TILE,
    Column,
    Place,
    Wanted,
    fit_columns,
    gap_between,
)
from gatebrain.inspect.network.drawing import (
    LABEL,
    Drawing,
    tile_sizes,
)
from gatebrain.inspect.network.wires import Wire, wires_between
from gatebrain.inspect.surfaces.picture import draw_axes
from gatebrain.ui.activity import Neuron, is_off, value_names
from gatebrain.ui.canvas import Box, Canvas, abbreviated
from gatebrain.ui.diagram import window
from gatebrain.ui.map_picture import least_size
from gatebrain.ui.palette import ink

TALLEST_IN_COLUMN, LEAST_BESIDE_COLUMNS = 6, 40


class ColumnLayout(Drawing):
    def suits(self) -> bool:
        return bool(self._columns)

    def draw_neurons(self) -> tuple[Box, Box]:
        columns = self._columns
        gap = gap_between(list(columns.values()), self._room_for_columns(self.area))
        left = sum(column.width + gap for column in columns.values())
        output, error = self._share_out(self._beside(left))
        self._draw_columns(columns, gap, self.area._replace(width=left), output)
        return output, error

    def _room_for_columns(self, area: Box) -> int:
        beside = least_size(self.map_layout)[0] if self.map_layout else LEAST_BESIDE_COLUMNS
        return max(area.width // 3, min(int(0.6 * area.width), area.width - beside))

    def _wanted(self, layer: int, area: Box) -> Wanted:
        names = value_names(self.brain, layer)
        tiles = tile_sizes(self.map_layout, TALLEST_IN_COLUMN)
        if not self.map_layout:
            tiles.append((4, 2))
        if layer >= 0:
            return Wanted(len(names), tiles, 0)
        has_tiles = self.has_features or (self.inputs == 2 and area.width > 100)
        small = [tile for tile in tiles if tile[1] <= 4 or not self.hidden] or tiles[-1:]
        longest = min(max(map(cell_len, names)), max(7, area.width // 11))
        return Wanted(len(names), small if has_tiles else [NO_TILE], longest)

    @cached_property
    def _columns(self) -> dict[int, Column]:
        """As many layers as fit, round the chosen one. None, where a grid is better."""
        if self.brain.knows_gates and not self.has_features:
            return {}
        room, count = (self._room_for_columns(self.area), self.area.height), len(self.hidden) + 1
        for most in range(count, 0, -1):
            layers = [n - 1 for n in window(count, most, min(self.neuron.layer + 1, count - 1))]
            wanted = [self._wanted(layer, self.area) for layer in layers]
            if columns := fit_columns(wanted, room):
                is_whole = most == count and all(
                    a.units == b.units for a, b in zip(wanted, columns)
                )
                if is_whole or self.has_features or not self.map_layout:
                    return dict(zip(layers, columns))
        return {}

    def _draw_columns(self, columns: dict[int, Column], gap: int, area: Box, output: Box) -> None:
        x, ports, places = area.x, {}, {}
        for layer, column in columns.items():
            places[layer] = self._draw_column(layer, column, area._replace(x=x))
            ports[layer] = {unit: place.ports for unit, place in places[layer].items()}
            x += column.width + gap
        # Spread out beside a map, wires would seem to point at its rows.
        lines = 1 if self.map_layout else max(1, output.height - 2)
        inlet = output._replace(y=output.middle - lines // 2, height=lines)
        ports[len(self.hidden)] = {self._output_in_view: inlet}
        for layer in columns:
            sources, targets, wires = ports[layer], ports.get(layer + 1, {}), []
            if targets:
                wires = wires_between(
                    self.brain.network, layer + 1, sources, targets, self.chosen, gap
                )
            self._draw_wires(wires)
            self._number_wires(wires)
            if not wires:
                x = next(iter(sources.values())).right + gap // 2
                self.canvas.write(x, area.middle, "→" if targets else "…", self.muted)
            names = value_names(self.brain, layer)  # after the wires, since a long one juts out
            for unit, place in places[layer].items():
                self._name_in_column(Neuron(layer, unit), names[unit], place)

    @property
    def _output_in_view(self) -> int:
        """Classes share one picture, so the wires into it are those of one class at a time."""
        is_chosen = self.brain.table.classes and self.neuron.layer == len(self.hidden)
        return self.neuron.unit if is_chosen else self.plane.output

    def _draw_column(self, layer: int, column: Column, area: Box) -> dict[int, Place]:
        names, units = value_names(self.brain, layer), self._units_in_view(layer, column.units)
        is_cut = len(units) < len(names)
        places = dict(zip(units, column.places(area.x, area.y, area.height - is_cut)))
        if is_cut:
            text = f"{len(units)} of {len(names)}"
            self.canvas.write(area.x, area.bottom - 1, text, self.muted)
        if column.tile != NO_TILE:
            values = self._tile_values(layer, *column.tile)
            for unit, place in places.items():
                self._draw_tile(Neuron(layer, unit), values[unit], place.tile)
        return places

    def _name_in_column(self, neuron: Neuron, name: str, place: Place) -> None:
        box, is_brick = place.name, place.pointer != "{}"
        if neuron.layer < 0:
            name = abbreviated(name, box.width - is_brick).strip()
            style = ink(self.palette.text, bold=True)
        else:
            style = self._name_style(neuron)
            if is_brick and len(name) >= box.width:
                name = str(neuron.unit + 1)
            if is_off(self.brain, neuron):
                name = "off" if is_brick else f"{name} off"
        text = place.pointer.format(name)
        spare = box.width - cell_len(text)
        if is_brick:  # next to its tile
            x = box.x + (spare if box.x < place.tile.x else 0)
        else:
            x = box.x + (spare // 2 if place.tile.height else spare)
        self.canvas.write(x, box.y, text, style)

    def _number_wires(self, wires: list[Wire]) -> None:
        """Wires that fan in or out carry their numbers at the open end, if they are long enough."""
        fans_in = len({wire.weight.row for wire in wires}) == 1
        fans_out = len({wire.weight.column for wire in wires}) == 1
        for weight, start, end in wires:
            if (fans_in or fans_out) and end[0] - start[0] >= LABEL + 2:
                x, y = start if fans_in else (end[0] - LABEL + 2, end[1])
                self._draw_label(weight, x, y, LABEL - 1)

    @property
    def _chosen_style(self) -> Style:
        return self.palette.selected

    def _output_title(self, width: int) -> str:
        title = super()._output_title(width)
        if not self.brain.table.classes:
            return title
        name = self.brain.table.output_names[self._output_in_view]
        return shortened(f"{title} (wires: {name})", width + 4)

    def _draw_axes(self, box: Box) -> None:
        """Wires and the error are close by, so the axes' names keep in."""
        line = Canvas(box.width + 2, 1)
        draw_axes(line, self.brain, self.plane, Box(1, 0, box.width, 0), self.palette)
        self.canvas.place(box.x - 1, box.bottom, line)
