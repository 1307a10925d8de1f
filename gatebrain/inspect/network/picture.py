"""The live view: each hidden neuron's own picture, the output's, and the error."""

from typing import NamedTuple

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from gatebrain.brains.brain import Brain
from gatebrain.brains.layers import with_biases
from gatebrain.errors import shortened
from gatebrain.inspect.network.columns import (
    NO_TILE,
    Column,
    Place,
    Size,
    Wanted,
    fit_columns,
    gap_between,
)
from gatebrain.inspect.network.tiles import signed_input, values_on_rows, values_over
from gatebrain.inspect.network.wires import Wire, draw_wires, wires_between
from gatebrain.inspect.surfaces.picture import draw_axes, draw_curve, draw_surface
from gatebrain.inspect.surfaces.picture_parts import has_marks, marks_legend, paint_signed
from gatebrain.inspect.surfaces.plane import Plane, signed_values
from gatebrain.inspect.weights.weight import Weight
from gatebrain.rules.karnaugh import Layout
from gatebrain.tables.table import Array
from gatebrain.ui.activity import Neuron, is_off, sum_names, value_names
from gatebrain.ui.answer_map import AnswerMap, has_map
from gatebrain.ui.canvas import Box, Canvas, Cell, abbreviated
from gatebrain.ui.diagram import window
from gatebrain.ui.map_picture import greatest_size, least_size, map_picture
from gatebrain.ui.palette import Palette, ink, pickable
from gatebrain.ui.plot import draw_error

LABEL = 8  # the width of a weight's label, such as [+12.25]
LEAST_ERROR_WIDTH, LEAST_ERROR_HEIGHT = 19, 6
MOST_LAYERS, WIDEST_MAP_TILE = 3, 24
TALLEST_IN_COLUMN, LEAST_BESIDE_COLUMNS = 6, 40


def tile_sizes(layout: Layout | None, tallest: int) -> list[Size]:
    """From the largest down to the least. A map's cells must each be a whole number of pixels."""
    if layout is None:
        return [(2 * side, side) for side in range(max(3, tallest), 2, -1)]
    lines, columns = layout.cells.shape
    steps = range(2, WIDEST_MAP_TILE // columns + 1, 2)  # half a line could not have its own shade
    pixels = sorted({LABEL // columns, *steps})  # along a cell's side
    least, *others = [(columns * each, lines * each // 2) for each in pixels]
    return [*(size for size in reversed(others) if size[1] <= tallest), least]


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


class NetworkPicture:
    """The picture of a whole network, in the first of three layouts that suits it.

    A small one has a number on every wire. Others have a column of tiles for each layer, with
    wires between them. The six gates, and maps too large for columns, are a grid without wires.
    """

    def __init__(
        self, brain: Brain, latest: Brain, plane: Plane, chosen: Weight, palette: Palette
    ) -> None:
        """`latest` is the brain at the end of its run, which is not `brain` when wound back."""
        self.brain, self.latest, self.plane, self.palette = brain, latest, plane, palette
        self.chosen, self.neuron = chosen, chosen.neuron(brain.network)
        self.layers, self.hidden = brain.network.layers, brain.shape[1:-1]
        self.muted = ink(palette.muted)
        self.inputs = len(brain.table.input_names)
        self.has_features = len(value_names(brain, -1)) > self.inputs
        self.layout = Layout(self.inputs) if has_map(brain.table) else None
        self.has_marks = has_marks(brain) and not self.layout

    def draw(self, width: int, height: int) -> Canvas:
        canvas = self.canvas = Canvas(width, height)
        if width < 60 or height < 9:
            return canvas
        area = Box(1, 0, width - 2, height - 1 - self.has_marks)
        is_wired = self.is_wired = self._can_be_wired(area.height)
        columns = {} if is_wired else self._columns(area)
        self.has_columns = bool(columns)
        if columns:
            gap = gap_between(list(columns.values()), self._room_for_columns(area))
            left = sum(column.width + gap for column in columns.values())
        else:
            left = self._wired_width(area) if is_wired else self._tiled_width(area)
        neurons, rest = area._replace(width=left), Box(1 + left, 0, area.width - left, area.height)
        output, error = (
            _map_and_error(rest, self.layout) if self.layout else _output_and_error(rest)
        )
        if is_wired:
            self._draw_wired(neurons, output)
        elif columns:
            self._draw_columns(columns, gap, neurons, output)
        else:
            used = max((t.down * (t.height + 2) for t in self._tilings(area)), default=area.height)
            if area.height - used >= LEAST_ERROR_HEIGHT:  # it fits below the tiles
                neurons = neurons._replace(height=used)
                output = _below_title(rest) if self.layout else _square_in(rest)
                error = Box(area.x, used, left - 2, area.height - used)
            self._draw_tiled(neurons._replace(width=left - 1))
            if not self.layout:  # beside a map, it would seem to point at one of its rows
                canvas.write(rest.x - 2, neurons.middle - 2, "→", ink(self.palette.text, bold=True))
        if self.layout:
            self._draw_map(output)
        else:
            self._draw_output(output)
        if error.height:
            draw_error(canvas, error, self.brain, self.latest, self.palette)
        canvas.write_text(1, height - 1, self._equation(width - 2))
        if self.has_marks:
            key = marks_legend(self.brain, self.palette)
            canvas.write_text(max(1, min(output.x, width - key.cell_len)), height - 2, key)
        return canvas

    # Small networks

    def _can_be_wired(self, height: int) -> bool:
        if len(self.hidden) > 1 or self.layers[0].activation.sums_per_unit > 1:
            return False
        if self.has_features:  # these have tiles of their own
            return False
        lines = self.brain.shape[0] + 2  # a label for each input, and the bias with its name
        if not self.hidden:
            return lines <= height - 2
        return lines + 1 <= height // self.hidden[0]

    def _wired_tile(self, area: Box) -> Size:
        side = min(area.height // self.hidden[0] - 1, max(5, self.canvas.width // 13))
        return next(size for size in tile_sizes(self.layout, side) if size[0] <= 2 * side)

    def _wired_width(self, area: Box) -> int:
        if not self.hidden:
            return max(24, area.width // 4)
        return self._wired_tile(area)[0] + 2 * LABEL + max(10, area.width // 7)

    def _draw_wired(self, area: Box, output: Box) -> None:
        names = [shortened(name, 6) for name in self.brain.table.input_names]
        pitch = max(1, min(area.height // (len(names) + 1), 8))
        first = (output if not self.hidden else area).middle - pitch * (len(names) - 1) // 2
        start = area.x + max(map(len, names)) + 1
        sources = [(start, first + n * pitch) for n in range(len(names))]
        if not self.hidden:  # each input is level with its weight
            sources = [(start, y) for y in self._label_lines(len(names), output)[: len(names)]]
            self._draw_edges_into(self.plane.output, sources, output)
        else:
            (width, height), pitch = self._wired_tile(area), area.height // self.hidden[0]
            x = area.right - width - LABEL - max(2, area.width // 12)
            values = self._tile_values(0, width, height)
            for unit in range(self.hidden[0]):
                tile = Box(x, area.y + unit * pitch + (pitch - height + 1) // 2, width, height)
                self._draw_edges_into(unit, sources, tile)
                self._draw_titled_tile(Neuron(0, unit), values[unit], tile)
                onward = Weight(1, self.plane.output, unit)
                leaves = tile.right + LABEL - 1, tile.middle
                self._draw_wires([Wire(onward, leaves, (output.x - 1, output.middle))])
                self._draw_label(onward, tile.right, tile.middle)
            if self.brain.network.architecture.bias:
                bias = Weight(1, self.plane.output, self.hidden[0])
                self._draw_label(bias, tile.right, tile.middle + 1)
                self.canvas.write(tile.right + 2, tile.middle + 2, "↑ bias", self.muted)
        for name, (_, y) in zip(names, sources):
            self.canvas.write(area.x, y, name, ink(self.palette.text, bold=True))

    def _draw_edges_into(self, row: int, sources: list[Cell], tile: Box) -> None:
        """The edges from the inputs into one sum of the first layer."""
        lines, x = self._label_lines(len(sources), tile), tile.x - LABEL
        for column, source in enumerate(sources):
            self._draw_wires([Wire(Weight(0, row, column), source, (x, lines[column]))])
        for column, y in enumerate(lines):
            self._draw_label(Weight(0, row, column), x, y, LABEL - 1)
        if len(lines) > len(sources):
            self.canvas.write(x + 1, lines[-1] + 1, "↑ bias", self.muted)

    def _label_lines(self, inputs: int, tile: Box) -> range:
        """A line for each weight into a tile, and one for any bias."""
        count = inputs + self.brain.network.architecture.bias
        pitch = max(1, min(tile.height // count, 4))
        top = tile.middle - (pitch * (count - 1) + 2) // 2
        return range(top, top + count * pitch, pitch)

    def _draw_wires(self, wires: list[Wire]) -> None:
        draw_wires(self.canvas, wires, self.brain.network, self.palette)

    def _label_style(self, weight: Weight) -> tuple[str, Style]:
        value, palette = weight.value(self.brain.network), self.palette
        number = f"{value:+.2f}" if abs(value) < 99.9 else f"{value:+.0e}"
        text, style = f" {number} ", ink(palette.high if value >= 0 else palette.low)
        if weight == self.chosen:
            text, style = f"[{number}]", palette.selected
        return text, pickable(style, "weight", *weight)

    def _draw_label(self, weight: Weight, x: int, y: int, width: int = LABEL) -> None:
        text, style = self._label_style(weight)
        self.canvas.write(x + (width - len(text) + 1) // 2, y, text, style)

    # A column for each layer. Layer -1 is the inputs.

    def _room_for_columns(self, area: Box) -> int:
        beside = least_size(self.layout)[0] if self.layout else LEAST_BESIDE_COLUMNS
        return max(area.width // 3, min(int(0.6 * area.width), area.width - beside))

    def _wanted(self, layer: int, area: Box) -> Wanted:
        names = value_names(self.brain, layer)
        tiles = tile_sizes(self.layout, TALLEST_IN_COLUMN)
        if not self.layout:
            tiles.append((4, 2))
        if layer >= 0:
            return Wanted(len(names), tiles, 0)
        has_tiles = self.has_features or (self.inputs == 2 and area.width > 100)
        small = [tile for tile in tiles if tile[1] <= 4 or not self.hidden] or tiles[-1:]
        longest = min(max(map(cell_len, names)), max(7, area.width // 11))
        return Wanted(len(names), small if has_tiles else [NO_TILE], longest)

    def _columns(self, area: Box) -> dict[int, Column]:
        """As many layers as fit, round the chosen one. None, where a grid is better."""
        if self.brain.knows_gates and not self.has_features:
            return {}
        room, count = (self._room_for_columns(area), area.height), len(self.hidden) + 1
        for most in range(count, 0, -1):
            layers = [n - 1 for n in window(count, most, min(self.neuron.layer + 1, count - 1))]
            wanted = [self._wanted(layer, area) for layer in layers]
            if columns := fit_columns(wanted, room):
                is_whole = most == count and all(
                    a.units == b.units for a, b in zip(wanted, columns)
                )
                if is_whole or self.has_features or not self.layout:
                    return dict(zip(layers, columns))
        return {}

    def _units_in_view(self, layer: int, most: int) -> range:
        """Round the chosen neuron, or the one that the chosen weight comes from."""
        count = len(value_names(self.brain, layer))
        around = self.neuron.unit if self.neuron.layer == layer else 0
        if self.chosen.layer == layer + 1:
            around = min(self.chosen.column, count - 1)
        return window(count, most, around)

    def _draw_columns(self, columns: dict[int, Column], gap: int, area: Box, output: Box) -> None:
        x, ports, places = area.x, {}, {}
        for layer, column in columns.items():
            places[layer] = self._draw_column(layer, column, area._replace(x=x))
            ports[layer] = {unit: place.ports for unit, place in places[layer].items()}
            x += column.width + gap
        # Spread out beside a map, wires would seem to point at its rows.
        lines = 1 if self.layout else max(1, output.height - 2)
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

    # A grid for each layer

    def _shown_layers(self) -> range:
        return window(len(self.hidden), self._most_layers(), self.neuron.layer)

    def _most_layers(self) -> int:
        if not self.layout:
            return MOST_LAYERS
        room = self.canvas.width - 4 - least_size(self.layout)[0]
        return max(1, min(MOST_LAYERS, room // (LABEL + 2 + self._layer_gap)))

    def _tilings(self, area: Box) -> list[Tiling]:
        layers = self._shown_layers()
        share = 0.54 if self.brain.table.is_logic or area.width > 100 else 0.36  # points need room
        room = int(area.width * share)
        if self.layout:
            room = min(room, area.width - 2 - least_size(self.layout)[0])
        most = room // max(len(layers), 1) - self._layer_gap
        return [Tiling.best(self.hidden[n], (most, area.height), self.layout) for n in layers]

    @property
    def _layer_gap(self) -> int:
        return 3 if len(self.hidden) > 1 else 0

    def _tiled_width(self, area: Box) -> int:
        widths = [t.across * (t.width + 2) + self._layer_gap for t in self._tilings(area)]
        return len(widths) * max(widths, default=0) + 2

    def _draw_tiled(self, area: Box) -> None:
        layers = self._shown_layers()
        for place, layer in enumerate(layers):
            width, count = area.width // len(layers), self.hidden[layer]
            room = width - self._layer_gap, area.height
            across, down, wide, high = Tiling.best(count, room, self.layout)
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

    # The pictures themselves

    def _tile_values(self, layer: int, width: int, height: int) -> Array:
        """(units, 2 · height, width): each unit's value at each pixel of its tile."""
        if not self.layout:
            return values_over(self.brain, self.plane, width, 2 * height)[layer + 1]
        cells = self.layout.cells
        pixels = width // cells.shape[1]
        rows = cells.repeat(pixels, axis=0).repeat(pixels, axis=1)
        return values_on_rows(self.brain)[layer + 1][:, rows]

    def _draw_tile(self, neuron: Neuron, values: Array, box: Box) -> None:
        """Filled where a neuron gives more than a sum of 0 would, or an input is above its mean."""
        is_input = neuron.layer < 0
        signed = signed_input(values) if is_input else signed_values(self.brain, neuron, values)
        if self.plane.is_line:
            draw_curve(self.canvas, box, signed[0], self.palette)
        else:
            strength = 0.3 if is_off(self.brain, neuron) else 1
            paint_signed(self.canvas, box, signed, self.palette, strength)

    def _draw_titled_tile(self, neuron: Neuron, values: Array, box: Box) -> None:
        self._draw_tile(neuron, values, box)
        title = neuron.name(self.brain)
        if is_off(self.brain, neuron):
            title += " off"
        elif box.width >= 8 and not self.layout:
            meaning = self.plane.meaning(
                self.brain.table, signed_values(self.brain, neuron, values)
            )
            if meaning and len(title + meaning) < box.width + (12 if self.is_wired else 0):
                title += f": {meaning}"
        self.canvas.centre(box.centre, box.y - 1, title, self._name_style(neuron))

    def _name_style(self, neuron: Neuron) -> Style:
        style = ink(self.palette.text)
        if neuron == self.neuron:
            style = (
                self.palette.selected if self.has_columns else ink(self.palette.accent, bold=True)
            )
        return pickable(style, "neuron", *neuron)

    def _draw_map(self, box: Box) -> None:
        shown = AnswerMap.of_brain(self.brain, self.plane.output)
        bold = ink(self.palette.text, bold=True)
        self.canvas.centre(box.centre, box.y - 1, shortened(shown.name, box.width), bold)
        self.canvas.place(box.x, box.y, map_picture(shown, box.width, box.height, self.palette))

    def _draw_output(self, box: Box) -> None:
        plane, title = self.plane, shortened(self.plane.title(self.brain), box.width + 6)
        if self.brain.table.classes and self.has_columns:
            name = self.brain.table.output_names[self._output_in_view]
            title = shortened(f"{title} (wires: {name})", box.width + 4)
        self.canvas.centre(box.centre, box.y - 1, title, ink(self.palette.text, bold=True))
        draw_surface(self.canvas, self.brain, plane, box, self.palette)
        if self.has_columns:  # wires and the error are close by, so the axes' names keep in
            line = Canvas(box.width + 2, 1)
            draw_axes(line, self.brain, plane, Box(1, 0, box.width, 0), self.palette)
            self.canvas.place(box.x - 1, box.bottom, line)
        else:
            draw_axes(self.canvas, self.brain, plane, box, self.palette)

    def _equation(self, width: int) -> Text:
        """The chosen neuron's sum, which holds the chosen weight."""
        layer, row, column = self.chosen
        sources = [*value_names(self.brain, layer - 1), ""]
        count = with_biases(self.layers[layer]).shape[1]
        name = sum_names(self.brain, layer)[row]
        text = Text(f"{name} = {self.layers[layer].activation}(", ink(self.palette.text))
        names = [abbreviated(name, 8).strip() for name in sources[:count]]
        term = 8 + sum(map(len, names)) // count
        shown = window(count, max(1, (width - text.cell_len - 3) // (term + 1)), column)
        if shown.start:
            text.append("…", self.muted)
        for place in shown:
            number, style = self._label_style(Weight(layer, row, place))
            text.append(" " * number.startswith("["), self.muted)
            text.append(number.rstrip(), style)
            text.append(f"·{names[place]}" if names[place] else "")
        return text.append(")" if shown.stop == count else " …)")


def _output_and_error(area: Box) -> tuple[Box, Box]:
    """One above the other, unless that makes the output's picture much smaller."""
    beside = min(area.height - 2, (area.width - LEAST_ERROR_WIDTH - 1) // 2)
    above = min(area.height - 2 - max(LEAST_ERROR_HEIGHT, area.height // 4), area.width // 2)
    if above >= beside - beside // 8:
        output = Box(area.x + (area.width - 2 * above) // 2, area.y + 1, 2 * above, above)
        return output, Box(area.x, output.bottom + 1, area.width, area.height - above - 2)
    output = _square_in(area._replace(width=2 * max(2, beside)))
    return output, Box(output.right + 1, area.y, area.right - output.right - 1, area.height)


def _map_and_error(area: Box, layout: Layout) -> tuple[Box, Box]:
    """The error goes below the map. It has no height if the map needs all the room."""
    output, lines = _below_title(area), max(LEAST_ERROR_HEIGHT, area.height // 4)
    if output.height - lines < least_size(layout)[1]:
        lines = 0
    widest, tallest = greatest_size(layout)
    width, height = min(widest, area.width), min(tallest, output.height - lines)
    output = Box(area.x + (area.width - width) // 2, output.y, width, height)
    return output, Box(output.x, output.bottom, width, area.bottom - output.bottom)


def _below_title(area: Box) -> Box:
    return area._replace(y=area.y + 1, height=area.height - 1)


def _square_in(area: Box) -> Box:
    """The largest that leaves a line above it and a line below."""
    side = max(2, min(area.height - 2, area.width // 2))
    return Box(area.centre - side, area.y + (area.height - side) // 2, 2 * side, side)
