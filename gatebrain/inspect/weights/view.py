"""The heat map of the weights, where they can be edited."""

from itertools import accumulate

from rich.console import Group, RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from gatebrain.inspect.diagram import window
from gatebrain.inspect.neurons import picture as show
from gatebrain.inspect.view import EDIT_KEY, Choose, View
from gatebrain.inspect.weights.weight import Weight
from gatebrain.ui.widgets.picture import Picture


class WeightsView(View):
    """A heat map of each layer, with a cursor."""

    NAME = "Weights"
    STYLES = "InspectPage.-wide #map { padding: 0 1; }"
    BINDINGS = [
        Binding("up", "screen.cell(-1, 0)", "Choose", key_display="↑↓←→"),
        Binding("down", "screen.cell(1, 0)", "Down", show=False),
        Binding("left", "screen.cell(0, -1)", "Left", show=False),
        Binding("right", "screen.cell(0, 1)", "Right", show=False),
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
        layers, (chosen, row, column) = self.brain.network.layers, self.selection.weight
        bottoms = accumulate(len(layer.weights) + 2 for layer in layers)
        whole = max(1, sum(bottom <= height + 1 for bottom in bottoms))
        shown = range(whole) if chosen < whole else window(len(layers), 1, chosen)
        parts: list[RenderableType] = []
        for index in shown:
            cursor = (row, column) if index == chosen else None
            parts += [show.heat_map(self.brain, index, cursor, width, height, self.palette), Text()]
        return Group(*parts[:-1])

    @on(Picture.Picked)
    async def _pick(self, event: Picture.Picked) -> None:
        weight = Weight(*event.what[1:])
        if weight == self.selection.weight:
            await self.run_action("screen.edit")
        self.post_message(Choose(weight=weight))
