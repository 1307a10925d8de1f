"""The heat map of the weights, where they can be edited."""

from dataclasses import dataclass
from itertools import accumulate

from rich.console import Group, RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.message import Message

from gatebrain.analysis.neurons import (
    sum_names,
    value_names,
)
from gatebrain.brains.layers import with_biases
from gatebrain.display import neurons as show
from gatebrain.display.diagram import window
from gatebrain.tui.screens.inspect.view import View
from gatebrain.tui.widgets.picture import Picture


@dataclass
class EditWeight(Message):
    """Let the user type a new value for one weight or bias."""

    name: str
    place: tuple[int, int, int]  # layer, row and column
    shape: tuple[int, ...]  # of the brain that the place is in


class WeightsView(View):
    """A heat map of each layer, with a cursor."""

    NAME = "Weights"
    BINDINGS = [
        Binding("up", "move(-1, 0)", "Choose", key_display="↑↓←→"),
        Binding("down", "move(1, 0)", "Down", show=False),
        Binding("left", "move(0, -1)", "Left", show=False),
        Binding("right", "move(0, 1)", "Right", show=False),
        Binding(
            "e,enter", "edit", "Edit", key_display="e", tooltip="Type a new value for this weight"
        ),
    ]
    index = row = column = 0

    def compose(self) -> ComposeResult:
        self.map = Picture(self._maps, "map", "Weights")
        yield Horizontal(self.map, self.answers())

    def prepare(self) -> None:
        self.index = min(self.index, len(self.brain.shape) - 2)
        grid = with_biases(self.brain.network.layers[self.index])
        self.row, self.column = min(self.row, len(grid) - 1), min(self.column, grid.shape[1] - 1)
        self.map.caption(
            f"{self._weight_name} = {grid[self.row, self.column]:.6g}",
            self.brain.score.in_words,
        )

    @property
    def _weight_name(self) -> str:
        sources, target = (
            value_names(self.brain, self.index - 1),
            sum_names(self.brain, self.index)[self.row],
        )
        return (
            f"Weight from {sources[self.column]} to {target}"
            if self.column < len(sources)
            else f"Bias of {target}"
        )

    def _maps(self, width: int, height: int) -> RenderableType:
        """The chosen layer, and as many of its neighbours as fit whole."""
        layers = self.brain.network.layers
        bottoms = accumulate(len(layer.weights) + 2 for layer in layers)
        whole = max(1, sum(bottom <= height + 1 for bottom in bottoms))
        shown = range(whole) if self.index < whole else window(len(layers), 1, self.index)
        parts: list[RenderableType] = []
        for index in shown:
            cursor = (self.row, self.column) if index == self.index else None
            parts += [show.heat_map(self.brain, index, cursor, width, height, self.palette), Text()]
        return Group(*parts[:-1])

    def action_move(self, down: int, right: int) -> None:
        layers = self.brain.network.layers
        self.row, self.column = self.row + down, max(0, self.column + right)
        if not 0 <= self.row < len(layers[self.index].weights):
            self.index = (self.index + down) % len(layers)
            self.row = 0 if down > 0 else len(layers[self.index].weights) - 1
        self.redraw()

    @on(Picture.Picked)
    def _pick(self, event: Picture.Picked) -> None:
        if event.what[1:] == (self.index, self.row, self.column):
            self.action_edit()
        _, self.index, self.row, self.column = event.what
        self.redraw()

    def action_edit(self) -> None:
        place = self.index, self.row, self.column
        self.post_message(EditWeight(self._weight_name, place, self.brain.shape))
