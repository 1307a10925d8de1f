"""What the layouts of the live view share: tiles, weights' labels, the output and the equation."""

from abc import ABC, abstractmethod

from rich.style import Style
from rich.text import Text

from gatebrain.brains.brain import Brain
from gatebrain.brains.layers import with_biases
from gatebrain.errors import shortened
from gatebrain.inspect.network.columns import (
    Size,
)
from gatebrain.inspect.network.tiles import signed_input, values_on_rows, values_over
from gatebrain.inspect.network.wires import Wire, draw_wires
from gatebrain.inspect.surfaces.picture import draw_axes, draw_curve, draw_surface
from gatebrain.inspect.surfaces.picture_parts import has_marks, paint_signed
from gatebrain.inspect.surfaces.plane import Plane, signed_values
from gatebrain.inspect.weights.weight import Weight
from gatebrain.rules.karnaugh import Layout
from gatebrain.tables.table import Array
from gatebrain.ui.activity import Neuron, is_off, sum_names, value_names
from gatebrain.ui.answer_map import AnswerMap, has_map
from gatebrain.ui.canvas import Box, Canvas, abbreviated
from gatebrain.ui.diagram import window
from gatebrain.ui.map_picture import greatest_size, least_size, map_picture
from gatebrain.ui.palette import Palette, ink, pickable

LABEL = 8  # the width of a weight's label, such as [+12.25]
LEAST_ERROR_WIDTH, LEAST_ERROR_HEIGHT = 19, 6
WIDEST_MAP_TILE = 24


def tile_sizes(layout: Layout | None, tallest: int) -> list[Size]:
    """From the largest down to the least. A map's cells must each be a whole number of pixels."""
    if layout is None:
        return [(2 * side, side) for side in range(max(3, tallest), 2, -1)]
    lines, columns = layout.cells.shape
    steps = range(2, WIDEST_MAP_TILE // columns + 1, 2)  # half a line could not have its own shade
    pixels = sorted({LABEL // columns, *steps})  # along a cell's side
    least, *others = [(columns * each, lines * each // 2) for each in pixels]
    return [*(size for size in reversed(others) if size[1] <= tallest), least]


class Drawing(ABC):
    """A network on a canvas. Each subclass lays out the neurons in its own way."""

    title_overhang = 0  # how much wider than its tile a neuron's title may be

    def __init__(
        self, canvas: Canvas, brain: Brain, plane: Plane, chosen: Weight, palette: Palette
    ) -> None:
        self.canvas, self.brain, self.plane, self.palette = canvas, brain, plane, palette
        self.chosen, self.neuron = chosen, chosen.neuron(brain.network)
        self.layers, self.hidden = brain.network.layers, brain.shape[1:-1]
        self.muted = ink(palette.muted)
        self.inputs = len(brain.table.input_names)
        self.has_features = len(value_names(brain, -1)) > self.inputs
        self.map_layout = Layout(self.inputs) if has_map(brain.table) else None
        self.has_marks = has_marks(brain) and not self.map_layout
        self.area = Box(1, 0, canvas.width - 2, canvas.height - 1 - self.has_marks)

    def suits(self) -> bool:
        return True

    @abstractmethod
    def draw_neurons(self) -> tuple[Box, Box]:
        """Returns the places that are left for the output's picture and for the error."""

    def _beside(self, left: int) -> Box:
        """What remains when the neurons take the first `left` cells of each line."""
        return Box(1 + left, 0, self.area.width - left, self.area.height)

    def _share_out(self, rest: Box) -> tuple[Box, Box]:
        return _map_and_error(rest, self.map_layout) if self.map_layout else _output_and_error(rest)

    def _units_in_view(self, layer: int, most: int) -> range:
        """Round the chosen neuron, or the one that the chosen weight comes from."""
        count = len(value_names(self.brain, layer))
        around = self.neuron.unit if self.neuron.layer == layer else 0
        if self.chosen.layer == layer + 1:
            around = min(self.chosen.column, count - 1)
        return window(count, most, around)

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

    def _tile_values(self, layer: int, width: int, height: int) -> Array:
        """(units, 2 · height, width): each unit's value at each pixel of its tile."""
        if not self.map_layout:
            return values_over(self.brain, self.plane, width, 2 * height)[layer + 1]
        cells = self.map_layout.cells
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
        elif box.width >= 8 and not self.map_layout:
            meaning = self.plane.meaning(
                self.brain.table, signed_values(self.brain, neuron, values)
            )
            if meaning and len(title + meaning) < box.width + self.title_overhang:
                title += f": {meaning}"
        self.canvas.centre(box.centre, box.y - 1, title, self._name_style(neuron))

    def _name_style(self, neuron: Neuron) -> Style:
        style = self._chosen_style if neuron == self.neuron else ink(self.palette.text)
        return pickable(style, "neuron", *neuron)

    @property
    def _chosen_style(self) -> Style:
        return ink(self.palette.accent, bold=True)

    def draw_map(self, box: Box) -> None:
        shown = AnswerMap.of_brain(self.brain, self.plane.output)
        bold = ink(self.palette.text, bold=True)
        self.canvas.centre(box.centre, box.y - 1, shortened(shown.name, box.width), bold)
        self.canvas.place(box.x, box.y, map_picture(shown, box.width, box.height, self.palette))

    def draw_output(self, box: Box) -> None:
        title = self._output_title(box.width)
        self.canvas.centre(box.centre, box.y - 1, title, ink(self.palette.text, bold=True))
        draw_surface(self.canvas, self.brain, self.plane, box, self.palette)
        self._draw_axes(box)

    def _output_title(self, width: int) -> str:
        return shortened(self.plane.title(self.brain), width + 6)

    def _draw_axes(self, box: Box) -> None:
        draw_axes(self.canvas, self.brain, self.plane, box, self.palette)

    def equation(self, width: int) -> Text:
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
    output = square_in(area._replace(width=2 * max(2, beside)))
    return output, Box(output.right + 1, area.y, area.right - output.right - 1, area.height)


def _map_and_error(area: Box, layout: Layout) -> tuple[Box, Box]:
    """The error goes below the map. It has no height if the map needs all the room."""
    output, lines = below_title(area), max(LEAST_ERROR_HEIGHT, area.height // 4)
    if output.height - lines < least_size(layout)[1]:
        lines = 0
    widest, tallest = greatest_size(layout)
    width, height = min(widest, area.width), min(tallest, output.height - lines)
    output = Box(area.x + (area.width - width) // 2, output.y, width, height)
    return output, Box(output.x, output.bottom, width, area.bottom - output.bottom)


def below_title(area: Box) -> Box:
    return area._replace(y=area.y + 1, height=area.height - 1)


def square_in(area: Box) -> Box:
    """The largest that leaves a line above it and a line below."""
    side = max(2, min(area.height - 2, area.width // 2))
    return Box(area.centre - side, area.y + (area.height - side) // 2, 2 * side, side)
