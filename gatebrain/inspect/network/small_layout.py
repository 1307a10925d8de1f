"""The layout for a small network, which has a number on every wire."""

from gatebrain.errors import shortened
from gatebrain.inspect.network.columns import Size
from gatebrain.inspect.network.drawing import LABEL, Drawing, tile_sizes
from gatebrain.inspect.network.wires import Wire
from gatebrain.inspect.weights.weight import Weight
from gatebrain.ui.activity import Neuron
from gatebrain.ui.canvas import Box, Cell
from gatebrain.ui.palette import ink


class SmallLayout(Drawing):
    title_overhang = 12

    def suits(self) -> bool:
        if len(self.hidden) > 1 or self.layers[0].activation.sums_per_unit > 1:
            return False
        if self.has_features:  # these have tiles of their own
            return False
        lines = self.brain.shape[0] + 2  # a label for each input, and the bias with its name
        if not self.hidden:
            return lines <= self.area.height - 2
        return lines + 1 <= self.area.height // self.hidden[0]

    def draw_neurons(self) -> tuple[Box, Box]:
        left = self._wired_width(self.area)
        output, error = self._share_out(self._beside(left))
        self._draw_wired(self.area._replace(width=left), output)
        return output, error

    def _wired_tile(self, area: Box) -> Size:
        side = min(area.height // self.hidden[0] - 1, max(5, self.canvas.width // 13))
        return next(size for size in tile_sizes(self.map_layout, side) if size[0] <= 2 * side)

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
