"""The network, with each neuron drawn as its own picture and each weight as a line."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize

from gatebrain.brains.brain import Brain
from gatebrain.inspect.figures.subject import Subject
from gatebrain.inspect.network.tiles import signed_input, values_on_rows, values_over
from gatebrain.inspect.surfaces.figure import remarks_on, titled
from gatebrain.inspect.surfaces.figure_parts import (
    Frame,
    marks_legend,
    paint_curve,
    paint_output,
    paint_values,
)
from gatebrain.inspect.surfaces.map_figure import (
    map_legend,
    paint_cells,
    paint_map,
    write_expression,
)
from gatebrain.inspect.surfaces.plane import signed_values
from gatebrain.tables.table import Array
from gatebrain.ui.activity import Neuron
from gatebrain.ui.answer_map import AnswerMap
from gatebrain.ui.slide import BLUE, GREY, INK, ORANGE, Caption, legend_entry, plain

WIDTH, HEIGHT = 24, 10  # of the drawing, in its own units
MOST_UNITS = 16  # drawn of each layer
NARROW = 4  # a network with wider layers is drawn from the top down, where they have more room
FEW_EDGES = 10  # between two layers, each of which can then carry its number
POINTS = 48
ON_WHITE: Any = {"boxstyle": "round,pad=0.12", "fc": "white", "ec": "none", "alpha": 0.9}


def draw(ax: Axes, subject: Subject) -> Caption:
    brain, plane = subject.brain, subject.plane
    drawing = _Drawing(ax, subject)
    drawing.draw()
    key = [
        legend_entry("positive weight", color=ORANGE, lw=2.5),
        legend_entry("negative", color=BLUE, lw=2.5, ls="--"),
        *(map_legend(drawing.map.signs) if drawing.map else marks_legend(brain)[:4]),
    ]
    is_cut = max(_widths(brain)) > MOST_UNITS
    left_out = f"The first {MOST_UNITS} of each layer are drawn." if is_cut else ""
    title = "Inside the network" if drawing.map else titled("Inside the network", brain, plane)
    return Caption(title, key, _remarks(subject), left_out)


def _widths(brain: Brain) -> list[int]:
    """Of each layer that has weights leaving it."""
    return [layer.weights.shape[1] for layer in brain.network.layers]


def _remarks(subject: Subject) -> list[str]:
    brain, plane = subject.brain, subject.plane
    across, up = (brain.table.input_names[column] for column in (plane.across, plane.up))
    remarks = [f"Each picture has {across} across and {up} up; light is high."]
    if plane.is_line:
        remarks = [f"Each picture is a curve over {across}."]
    if subject.as_maps:
        remarks = ["Each picture is a Karnaugh map like the output's; light is high."]
    remarks += remarks_on(brain, [plane])
    remarks.append("Thicker lines are larger weights.")
    if brain.table.classes:
        remarks.append(f"The last weights are those of {brain.table.output_names[plane.output]}.")
    if brain.network.layers[0].activation.sums_per_unit > 1:
        remarks.append("Of a neuron's two sets of weights, the first is drawn.")
    return remarks


class _Drawing:
    """One network being drawn. `frames` has a list for each layer, from the inputs on."""

    def __init__(self, ax: Axes, subject: Subject) -> None:
        self.ax, self.brain, self.plane = ax, subject.brain, subject.plane
        self.counts = [min(size, MOST_UNITS) for size in _widths(self.brain)] + [1]
        self.beside = subject.beside
        self.has_features = len(self.brain.fed_names) > len(self.brain.table.input_names)
        self.scale = min(1, ax.bbox.width / ax.figure.dpi / 7.5)  # the axes may be a small one
        most_inputs = 2 * NARROW if self.has_features else NARROW  # across, their wires have room
        is_broad = self.counts[0] > most_inputs or max(self.counts[1:]) > NARROW
        self.is_downward = is_broad and len(self.counts) <= 5
        self.map = AnswerMap.of_brain(self.brain, self.plane.output) if subject.as_maps else None
        self.frames = self._lay_out()

    def _lay_out(self) -> list[list[Frame]]:
        length, breadth = (HEIGHT, WIDTH) if self.is_downward else (WIDTH, HEIGHT)
        hidden = self.counts[1:-1]
        last = (3.4 if len(hidden) < 2 else 2.6) if self.is_downward else 5.5
        if self.map:  # its cells hold text
            last *= 1.35
        room = (length - last - 1) / (len(hidden) + 1)
        filled = 0.8 if self.is_downward else 0.66  # across the page, names need lines of their own
        sides = [min(filled * breadth / count, 0.55 * room, 3.2) for count in self.counts[:-1]]
        sides = [min(sides[0], 0.4 * room, 2.2) if self.has_features else 0.6, *sides[1:], last]
        gap = (length - sum(sides) - 0.9) / (len(sides) - 1)
        frames, start = [], 0.75 if self.has_features and self.is_downward else 0.5
        for count, side in zip(self.counts, sides):
            along, start = start + side / 2, start + side + gap
            places = (np.arange(count) + 0.5) * breadth / count
            if self.is_downward:
                frames.append([Frame.around(x, HEIGHT - along, side) for x in places])
            else:
                frames.append([Frame.around(along + 1, HEIGHT - y, side) for y in places])
        return frames

    def draw(self) -> None:
        self.ax.set(xlim=(-0.6, WIDTH + 1.2), ylim=(0, HEIGHT), aspect=1, autoscale_on=False)
        self.ax.set_axis_off()
        fed, *hidden = self._values()
        for name, values, frame in zip(self.brain.fed_names, fed, self.frames[0]):
            self._draw_input(name, values, frame)
        for layer, values in enumerate(hidden):
            for unit, frame in enumerate(self.frames[layer + 1]):
                self._draw_neuron(Neuron(layer, unit), values[unit], frame)
        if self.map:
            self._draw_map(self.map, self.frames[-1][0])
        else:
            self._draw_output(self.frames[-1][0])
        for layer in range(len(self.frames) - 1):
            self._draw_edges(layer)

    def _values(self) -> list[Array]:
        """For the inputs and each hidden layer, each unit's values over its picture."""
        if self.map:
            return values_on_rows(self.brain)
        return values_over(self.brain, self.plane, POINTS, POINTS)

    def _write(self, place: tuple[float, float], text: str, size: float, **look: Any) -> None:
        look = {"ha": "center", "va": "center", "color": INK, "bbox": ON_WHITE} | look
        self.ax.text(*place, text, size=size * self.scale, zorder=7, **look)

    def _draw_input(self, name: str, values: Array, frame: Frame) -> None:
        letters = 80 // self.counts[0] if self.is_downward else 12
        size = 14 if len(name) < letters / 2 else 10
        name, side = plain(name, max(letters, 7)), frame.right - frame.left
        if self.has_features:
            self._paint_tile(signed_input(values), -1, frame)
            self._write(frame.at(0.5, 1 + 0.1 / side), name, size, weight="bold", va="bottom")
        else:
            self._write(frame.at(0.5, 0.5), name, size, weight="bold")

    def _paint_tile(self, signed: Array, lowest: float, frame: Frame) -> None:
        if self.map:
            paint_cells(self.ax, frame, self.map.layout, (signed - lowest) / (1 - lowest))
        elif self.plane.is_line:
            paint_curve(self.ax, frame, signed[0])
        else:
            paint_values(self.ax, frame, signed, Normalize(lowest, 1), 0)
        frame.outline(self.ax)

    def _draw_neuron(self, neuron: Neuron, values: Array, frame: Frame) -> None:
        signed = signed_values(self.brain, neuron, values)
        activation = self.brain.network.layers[neuron.layer].activation
        lowest = 0 if "relu" in activation.name else -1  # these give next to nothing below 0
        self._paint_tile(signed, lowest, frame)
        name, side = neuron.name(self.brain), frame.right - frame.left
        meaning = (
            self.plane.meaning(self.brain.table, signed) if side > 1.5 and not self.map else ""
        )
        if not self.is_downward and side > 0.7:
            name += f": {plain(meaning, 24)}" if meaning else ""
            self._write(frame.at(0.5, 1 + 0.1 / side), name, 12 if side > 1.5 else 9, va="bottom")
        elif self._label_room(neuron.layer):
            name += f"\n{plain(meaning, 12)}" if meaning else ""
            self._write(frame.at(0.5, 1 + 0.08 / side), name, 10, va="bottom", bbox=None)
        self._write_bias(neuron, frame)

    def _label_room(self, layer: int) -> float:
        """From the top down, a lone hidden layer has its names above it, where the edges end."""
        if not self.is_downward or len(self.counts) != 3 or layer:
            return 0
        return 0.9 if self.brain.table.is_logic and self.counts[1] < 13 and not self.map else 0.5

    def _draw_map(self, shown: AnswerMap, frame: Frame) -> None:
        """The expression goes beside the map or, across the page, below it."""
        if self.is_downward:
            wider = 0.5 if len(shown.input_names) == 4 else 1.8
            frame = Frame(frame.left - wider, frame.right + wider, 0.1, frame.top - 0.2)
            text = Frame(frame.right + 0.5, WIDTH + 1.2, 0, frame.top)
        else:
            frame = frame._replace(left=frame.left + 0.2, bottom=frame.bottom + 2)
            self._write_bias(Neuron(len(self.counts) - 2, self.plane.output), frame)
            text = Frame(frame.left + 1, WIDTH + 1.2, 0, frame.bottom - 0.9)
        paint_map(self.ax, frame, shown)
        write_expression(self.ax, text, shown, 0.5)

    def _draw_output(self, frame: Frame) -> None:
        paint_output(self.ax, frame, self.brain, self.plane, 0.6 * self.scale)
        frame.outline(self.ax)
        table = self.brain.table
        name = "class" if table.classes else plain(table.output_names[self.plane.output], 20)
        if self.is_downward:
            self._write(frame.at(1.15, 0.5), name, 14, ha="left", weight="bold")
        else:
            self._write(frame.at(0.5, 1.07), name, 14, va="bottom", weight="bold")
        if not table.classes:
            self._write_bias(Neuron(len(self.counts) - 2, self.plane.output), frame)

    def _write_bias(self, neuron: Neuron, frame: Frame) -> None:
        layer, side = self.brain.network.layers[neuron.layer], frame.right - frame.left
        has_room = side > 2 and not self.is_downward
        if has_room and layer.biases.size and layer.activation.sums_per_unit == 1:
            text = f"bias {layer.biases[neuron.unit, 0]:+.2f}"
            self._write(frame.at(0.5, -0.06), text, 10, va="top", color=GREY)

    def _draw_edges(self, index: int) -> None:
        layer, sources, targets = self.brain.network.layers[index], *self.frames[index : index + 2]
        weights = layer.weights[:: layer.activation.sums_per_unit]  # a maxout's first sum
        if index == len(self.frames) - 2:
            weights = weights[[self.plane.output]]
        weights = weights[: len(targets), : len(sources)]
        leave, enter = ((0.5, 0), (0.5, 1)) if self.is_downward else ((1, 0.5), (0, 0.5))
        ends = np.array([[(a.at(*leave), b.at(*enter)) for a in sources] for b in targets])
        ends, weights = ends.reshape(-1, 2, 2), weights.ravel()
        ends[:, 1, 1] += self._label_room(index)
        largest, count = np.abs(weights).max(), len(weights)
        if self.beside:  # one scale for both, so that a thinner line is a smaller weight
            layers = [*self.brain.network.layers, *self.beside.network.layers]
            largest = max(np.abs(each.weights).max() for each in layers)
            count = max(each.weights[:MOST_UNITS, :MOST_UNITS].size for each in layers)
        fractions = np.abs(weights) / max(largest, 1e-9)
        thickest = self.scale * np.interp(count, [FEW_EDGES, 50, 200], [4, 2, 0.4])
        for chosen, colour, dashes in ((weights > 0, ORANGE, "-"), (weights < 0, BLUE, "--")):
            widths = thickest * (0.12 + 0.88 * fractions[chosen])
            lines = LineCollection(list(ends[chosen]), colors=colour, lw=widths, ls=dashes)
            self.ax.add_collection(lines).set_zorder(1)
        if len(weights) <= FEW_EDGES:
            for (start, end), weight in zip(ends, weights):
                along = 0.5 if len(targets) == 1 else 0.24
                if self.is_downward and len(targets) == 1:  # just below its neuron
                    start, along = start - (0, 0.3), 0
                self._write(start + along * (end - start), f"{weight:+.2f}", 11)
