"""The network as a diagram: neurons lit by one row, and edges that show the weights."""

from functools import lru_cache
from itertools import accumulate

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.style import Style

from gatebrain.brains.brain import Brain
from gatebrain.inspect.neurons.activity import Neuron, NeuronActivity, value_names
from gatebrain.tables.table import Array
from gatebrain.ui.canvas import Canvas, abbreviated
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
    """Where the neurons stand. Column 0 is the inputs.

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

    def edges(self, c: int) -> Array:
        """The dots of the edges that leave a column."""
        left = self.lefts[c] + self.widths[c]
        return _edge_dots(left, self.lefts[c + 1], self.rows[c], self.rows[c + 1])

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
    shown, labels, rows, lefts = layout.shown, layout.labels, layout.rows, layout.lefts
    for c in columns[:-1]:
        layer = brain.network.layers[c]
        weights = layer.weights[:: layer.activation.sums_per_unit]
        weights = weights[np.ix_(shown[c + 1], shown[c])] / (np.abs(weights).max() or 1)
        picked = np.zeros(weights.shape, bool)
        if chosen and focus in (c, c + 1):
            (picked.T if focus == c else picked)[chosen.unit - shown[focus].start] = True
        draw_edges(canvas, layout.edges(c), weights.ravel(), picked.ravel(), palette)
    layout.write_titles(canvas, palette)
    for c in columns:
        brightest = max(np.abs(values[c]).max(), 1)
        for unit, label, y in zip(shown[c], labels[c], rows[c]):
            neuron, value = Neuron(c - 1, unit), float(values[c][unit])
            glyph, number = _lamp(brain, c, unit, value), _number(value)
            if 0 < c < len(values) - 1 and (activity.is_off(neuron) or activity.is_dead(neuron)):
                glyph, number, value = "✗", "  off" if activity.is_off(neuron) else " dead", 0
            style: Style = palette.chip(
                float(np.copysign(0.15 + 0.85 * abs(value) / brightest, value))
            )
            if not value:
                style = ink(palette.muted, palette.faded(palette.muted, 0.2))
            ends = "  "
            if neuron == chosen:
                style, ends = ink(palette.background, palette.accent, bold=True), "[]"
            text = f"{ends[0]}{glyph}{label} {number}{ends[1]}"
            canvas.write(lefts[c], y, text, pickable(style, "neuron", *neuron))
    return canvas


def _lamp(brain: Brain, column: int, unit: int, value: float) -> str:
    """Lit for an output above 0.5, and for any other value above what a sum of 0 would give."""
    layers = brain.network.layers
    if column == len(layers) and not brain.table.quantities:
        return LAMPS[bit_mark(value)]
    if column == 0:
        resting = brain.encoding(np.full((1, brain.shape[0]), 0.5))[unit, 0]
        resting = resting if brain.table.bit_columns[unit] else 0
    else:
        weights, _, activation = layers[column - 1]
        resting = activation.forward(np.zeros((len(weights), 1)))[unit, 0]
    return "●" if value > resting else "○"


def _number(value: float) -> str:
    size = abs(value)
    return (
        f"{value + 0:5.{2 if size < 9.99 else 1 if size < 99.9 else 0}f}"
        if size < 9999
        else " huge"
    )


@lru_cache(maxsize=32)
def _edge_dots(left: int, right: int, starts: tuple[int, ...], ends: tuple[int, ...]) -> Array:
    """x, y, which edge and how far along it, for each dot of the curves between two columns."""
    parts = []
    across = max(2 * (right - left) - 1, 1)
    for edge, (end, start) in enumerate((end, start) for end in ends for start in starts):
        t = np.linspace(0, 1, 2 * max(across, 6 * abs(end - start)))
        bend = 0.5 * t + 0.5 * t * t * (3 - 2 * t)
        points = np.rint([2 * left + across * t, 4 * (start + (end - start) * bend) + 1.4]).astype(
            int
        )
        points = points[:, np.append(True, np.abs(np.diff(points)).any(axis=0))]
        x, y = points
        corner = (np.abs(x[2:] - x[:-2]) == 1) & (
            np.abs(y[2:] - y[:-2]) == 1
        )  # a stair's extra dot
        corner[1:] &= ~corner[:-1]
        x, y = points[:, ~np.pad(corner, 1)]
        parts.append([x, y, np.full(len(x), edge), np.arange(len(x))])
    return np.hstack(parts)


def draw_edges(
    canvas: Canvas, geometry: Array, weights: Array, picked: Array, palette: Palette
) -> None:
    """Solid is positive and dashed is negative. Larger is brighter, and the largest are thick."""
    size = np.abs(weights)
    # Where neurons stand close together, only the largest edges can be told apart.
    least = max(WEAK, np.sort(size)[::-1][canvas.height :].max(initial=0))
    x, y, edge, along = geometry
    unbroken = (weights > 0)[edge] | (along % 8 < 6)
    visible = ((size > least) | (picked & (size > 0)))[edge] & unbroken
    thick = visible & ((size > STRONG) & (picked | ~picked.any()))[edge] & (canvas.height > 15)
    strength = np.where(picked, 0.75 + 0.25 * size, 0.1 + size * (0.5 if picked.any() else 0.9))
    order = np.argsort(strength + picked)
    styles = [ink(palette.signed(s)) for s in np.copysign(strength, weights)[order].tolist()]
    owner = np.argsort(order)[np.append(edge[visible], edge[thick])]
    canvas.dots(np.append(x[visible], x[thick]), np.append(y[visible], y[thick] + 1), owner, styles)
