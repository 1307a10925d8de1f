"""The heat map of the weights, where they can be edited."""

from itertools import accumulate

import numpy as np
from rich.console import Group, RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from gatebrain.brains.brain import Brain
from gatebrain.brains.layers import with_biases
from gatebrain.inspect.view import EDIT_KEY, View
from gatebrain.inspect.weights.weight import Weight
from gatebrain.ui.activity import sum_names, value_names
from gatebrain.ui.canvas import Canvas, abbreviated
from gatebrain.ui.diagram import window
from gatebrain.ui.palette import Palette, ink, pickable
from gatebrain.ui.widgets.picture import Picture


class WeightsView(View):
    """A heat map of each layer, with a cursor."""

    HELP = "Weights: all of them as a heat map."
    STYLES = "InspectPage.-wide #map { padding: 0 1; }"
    BINDINGS = [
        Binding("up", "cell(-1, 0)", "Choose", key_display="↑↓←→"),
        Binding("down", "cell(1, 0)", "Down", show=False),
        Binding("left", "cell(0, -1)", "Left", show=False),
        Binding("right", "cell(0, 1)", "Right", show=False),
        EDIT_KEY,
    ]

    def compose(self) -> ComposeResult:
        self.map = Picture(self._maps, "map", "Weights")
        yield Horizontal(self.map, self.answers())

    def prepare(self) -> None:
        weight, brain = self.selection.weight, self.brain
        title = f"The {weight.name(brain)} = {weight.value(brain.network):.6g}"
        self.map.caption(title, brain.score.in_words)

    def _maps(self, width: int, height: int) -> RenderableType:
        """The chosen layer, and as many of its neighbours as fit whole."""
        layers, chosen = self.brain.network.layers, self.selection.weight
        bottoms = accumulate(len(layer.weights) + 2 for layer in layers)
        whole = max(1, sum(bottom <= height + 1 for bottom in bottoms))
        shown = range(whole) if chosen.layer < whole else [chosen.layer]
        parts: list[RenderableType] = []
        for index in shown:
            parts += [heat_map(self.brain, index, chosen, width, height, self.palette), Text()]
        return Group(*parts[:-1])

    def action_cell(self, down: int, right: int) -> None:
        self.choose(weight=self.selection.weight.stepped(self.brain.network, down, right))

    @on(Picture.Picked)
    def _pick(self, event: Picture.Picked) -> None:
        weight = Weight(*event.what[1:])
        if weight == self.selection.weight:
            self.action_edit()
        self.choose(weight=weight)


def heat_map(
    brain: Brain, index: int, chosen: Weight, width: int, height: int, palette: Palette
) -> Canvas:
    """One layer: a row for each sum, a column for each input, then the bias."""
    grid = with_biases(brain.network.layers[index])
    around = chosen if chosen.layer == index else Weight(index, 0, 0)
    titles, labels = [*value_names(brain, index - 1), "bias"], sum_names(brain, index)
    rows = window(len(grid), max(1, height - 2), around.row)
    columns = window(grid.shape[1], max(1, (width - 7) // 6), around.column)
    partial = (len(rows), len(columns)) != grid.shape
    canvas, muted = Canvas(width, len(rows) + 1 + partial), ink(palette.muted)
    pitch = min(max((width - 7) // len(columns), 6), 9)
    largest = np.abs(grid).max() or 1
    for x, column in enumerate(columns):
        title = abbreviated(titles[column], pitch - 1).strip()
        canvas.write(7 + pitch * x, 0, f"{title:^{pitch}}", muted)
    for y, row in enumerate(rows, 1):
        canvas.write(0, y, abbreviated(labels[row], 6), ink(palette.text))
        for x, column in enumerate(columns):
            value, style, ends = grid[row, column], palette.chip(grid[row, column] / largest), "  "
            if (index, row, column) == chosen:
                style, ends = palette.selected, "[]"
            digits = max(0, pitch - 5 - (abs(value) >= 9.95) - (pitch > 7))
            number = f"{value:+.{digits}f}" if abs(value) < 999 else "huge"
            text = f"{ends[0]}{number:^{pitch - 2}}{ends[1]}"
            canvas.write(7 + pitch * x, y, text, pickable(style, "weight", index, row, column))
    if partial:
        whole = " × ".join(map(str, grid.shape))
        note = f"Too large to draw whole: {len(rows)} × {len(columns)} of {whole}."
        canvas.write(0, len(rows) + 1, note, muted)
    return canvas
