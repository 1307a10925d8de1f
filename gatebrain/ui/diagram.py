"""The network as a diagram: neurons lit by one row, and edges that show the weights."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from rich.cells import cell_len, set_cell_size

from gatebrain.brains.brain import Brain
from gatebrain.tables.table import Array
from gatebrain.ui.activity import (
    Neuron,
    NeuronActivity,
    is_off,
    resting_value,
    value_names,
)
from gatebrain.ui.canvas import DASHED, SOLID, Canvas, Cell, abbreviated
from gatebrain.ui.palette import Palette, ink, pickable
from gatebrain.ui.question import LAMPS
from gatebrain.ui.sentences import bit_mark

MOST_UNITS = 16
COLUMN_WIDTH = 20
WEAK, STRONG = 0.22, 0.6  # of the layer's largest weight


def window(size: int, most: int, around: int) -> range:
    """Up to `most` of `size` things, including the one at `around`."""
    start = min(around // most * most, max(0, size - most))
    return range(start, min(size, start + most))


class DiagramLayout:
    """The places of a diagram's neurons and edges. Column 0 is the inputs.

    `room` gives the columns to show, each with the cells that its numbers need.
    """

    def __init__(
        self, brain: Brain, room: dict[int, int], chosen: Neuron | None, width: int, height: int
    ) -> None:
        self.brain = brain
        self.shown: dict[int, range] = {}
        self.labels: dict[int, list[str]] = {}
        self.rows: dict[int, tuple[int, ...]] = {}
        for c in room:
            around = chosen.unit if chosen and c == chosen.layer + 1 else 0
            units = self.shown[c] = window(brain.shape[c], min(MOST_UNITS, height - 1), around)
            names = value_names(brain, c - 1)[units.start : units.stop]
            names = [abbreviated(name, 8).rstrip() for name in names]
            self.labels[c] = [set_cell_size(name, max(map(cell_len, names))) for name in names]
            pitch = min((height - 1) // len(names), 6)
            first = 1 + (height - 1 - pitch * (len(names) - 1)) // 2
            self.rows[c] = tuple(range(first, first + pitch * len(names), pitch))
        self.widths = {c: cell_len(self.labels[c][0]) + 4 + room[c] for c in room}
        gap = (width - sum(self.widths.values())) // (len(room) - 1)
        self.lefts = dict(zip(room, accumulate((self.widths[c] + gap for c in room), initial=0)))

    def weights(self, c: int) -> Array:
        """The shown weights that leave a column, over the layer's largest."""
        layer = self.brain.network.layers[c]
        weights = layer.weights[:: layer.activation.sums_per_unit]  # a maxout's first sum
        shown = weights[np.ix_(self.shown[c + 1], self.shown[c])]
        return np.asarray(shown / (np.abs(weights).max() or 1))

    def edges_of(self, c: int, column: int, units: Sequence[int]) -> Array:
        """Which of the edges that leave column `c` touch these `units` of `column`."""
        touching = np.zeros((len(self.shown[c + 1]), len(self.shown[c])), bool)
        if column == c + 1:
            touching[np.isin(self.shown[column], units)] = True
        elif column == c:
            touching[:, np.isin(self.shown[column], units)] = True
        return touching

    def ends(self, c: int, target: int, source: int) -> tuple[Cell, Cell]:
        """The cells at which an edge that leaves column `c` starts and ends."""
        start = self.lefts[c] + self.widths[c], self.rows[c][source]
        return start, (self.lefts[c + 1] - 1, self.rows[c + 1][target])

    def draw_edges(
        self, canvas: Canvas, c: int, weights: Array, picked: Array, palette: Palette
    ) -> None:
        """Solid is positive and dashed negative. Larger is brighter, and the largest are thick."""
        size = np.abs(weights)
        # Where neurons stand close together, only the largest edges can be told apart.
        least = max(WEAK, np.sort(size, axis=None)[::-1][canvas.height :].max(initial=0))
        visible = (size > least) | (picked & (size > 0))
        thick = (size > STRONG) & (picked | ~picked.any()) & (canvas.height > 15)
        strength = np.where(picked, 0.75 + 0.25 * size, 0.1 + size * (0.5 if picked.any() else 0.9))
        for edge in sorted(zip(*visible.nonzero()), key=(strength + picked).__getitem__):
            colour = palette.signed(float(np.copysign(strength[edge], weights[edge])))
            dashes = SOLID if weights[edge] > 0 else DASHED
            canvas.curve(*self.ends(c, *edge), colour, dashes, thick[edge])

    def write_titles(self, canvas: Canvas, palette: Palette) -> None:
        shape = self.brain.shape
        for c, units in self.shown.items():
            title = "inputs" if c == 0 else self.brain.network.layers[c - 1].activation.name
            if len(units) < shape[c]:
                title += f" ({len(units)} of {shape[c]})"
            if c == min(self.shown) and c > 0:  # there are more layers than fit
                title = f"… {title}"
            if c == max(self.shown) and c < len(shape) - 1:
                title = f"{title} …"
            x = max(0, self.lefts[c] + (self.widths[c] - len(title)) // 2)
            canvas.write(min(x, canvas.width - len(title)), 0, title, ink(palette.muted))


def diagram(
    activity: NeuronActivity,
    row: Array,
    chosen: Neuron | None,
    width: int,
    height: int,
    palette: Palette,
) -> Canvas:
    canvas, brain = Canvas(width, height), activity.brain
    if height < 3 or width < 30:
        return canvas
    values = [a[:, 0] for a in brain.network.forward(brain.encoding(row[None])).values]
    focus = chosen.layer + 1 if chosen else 0
    columns = window(len(values), max(2, (width + 8) // COLUMN_WIDTH), focus)
    layout = DiagramLayout(brain, dict.fromkeys(columns, 5), chosen, width, height)
    for c in columns[:-1]:
        picked = layout.edges_of(c, focus, [chosen.unit] if chosen else [])
        layout.draw_edges(canvas, c, layout.weights(c), picked, palette)
    layout.write_titles(canvas, palette)
    for c in columns:
        brightest = max(np.abs(values[c]).max(), 1)
        for unit, label, y in zip(layout.shown[c], layout.labels[c], layout.rows[c]):
            neuron, value = Neuron(c - 1, unit), float(values[c][unit])
            glyph, number = _lamp(brain, c, unit, value), _number(value)
            if 0 < c < len(values) - 1 and (is_off(brain, neuron) or activity.is_dead(neuron)):
                glyph, number, value = "✗", "  off" if is_off(brain, neuron) else " dead", 0
            style = palette.chip(float(np.copysign(0.15 + 0.85 * abs(value) / brightest, value)))
            if not value:
                style = ink(palette.muted, palette.faded(palette.muted, 0.2))
            text = f" {glyph}{label} {number} "
            if neuron == chosen:
                style, text = palette.selected, f"[{text[1:-1]}]"
            canvas.write(layout.lefts[c], y, text, pickable(style, "neuron", *neuron))
    return canvas


def _lamp(brain: Brain, column: int, unit: int, value: float) -> str:
    """Lit for an output above 0.5, and for any other value above what a sum of 0 would give."""
    layers = brain.network.layers
    if column == len(layers) and not brain.table.quantities:
        return LAMPS[bit_mark(value)]
    if column == 0:
        resting = brain.encoding(np.full((1, brain.input_count), 0.5))[unit, 0]
        is_bit = brain.table.bit_columns[unit] if unit < brain.input_count else brain.table.is_logic
        resting = resting if is_bit else 0
    else:
        resting = resting_value(brain, Neuron(column - 1, unit))
    return "●" if value > resting else "○"


def _number(value: float) -> str:
    size = abs(value)
    decimals = 2 if size < 9.99 else 1 if size < 99.9 else 0
    return f"{value + 0:5.{decimals}f}" if size < 9999 else " huge"
