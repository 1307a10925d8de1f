"""The live views: every neuron's picture, and the space that the hidden layer makes."""

from rich.console import RenderableType
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding

from gatebrain.inspect.hidden_space.picture import hidden_space_picture
from gatebrain.inspect.network.picture import NetworkPicture
from gatebrain.inspect.neurons.activity import Neuron
from gatebrain.inspect.view import (
    EDIT_KEY,
    NUDGE,
    PLANE_KEYS,
    SWITCH_KEY,
    Choose,
    Move,
    View,
)
from gatebrain.inspect.weights.weight import Weight
from gatebrain.ui.keys import FIGURE_KEY, hidden
from gatebrain.ui.widgets.picture import Picture

WEIGHT_KEYS = [
    Binding(
        "up", "screen.weight(-1)", "Weight", key_display="↑↓", tooltip="Choose a weight or bias"
    ),
    Binding("down", "screen.weight(1)", "Next weight", show=False),
    Binding(
        "left",
        f"screen.nudge({-NUDGE})",
        "Nudge",
        key_display="←→",
        tooltip=f"Change it by {NUDGE}",
    ),
    Binding("right", f"screen.nudge({NUDGE})", "Nudge up", show=False),
    Binding("shift+left", "screen.nudge(-1)", "Take 1", show=False, tooltip="A larger nudge"),
    Binding("shift+right", "screen.nudge(1)", "Add 1", show=False, tooltip="A larger nudge"),
]
DRAG = 0.125  # for each cell that the mouse moves


class NetworkView(View):
    """A weight follows the arrows, the wheel, or a drag to the left or right."""

    NAME = "Network"
    BINDINGS = [
        *WEIGHT_KEYS,
        Binding("N", "screen.neuron(1)", "Neuron", tooltip="Choose the next neuron"),
        *hidden(EDIT_KEY),
        *PLANE_KEYS,
        SWITCH_KEY,
        Binding("i", "screen.numbers", "Numbers", tooltip="Every neuron's value on one row"),
        FIGURE_KEY,
    ]
    _dragged: tuple[Weight, int] | None = None  # with where the mouse last was

    def compose(self) -> ComposeResult:
        self.picture = Picture(self._draw, "network", "Network")
        yield self.picture

    def prepare(self) -> None:
        key = "orange: high or positive · blue: low or negative"
        if self.app.no_color:
            key = "solid blocks: high · dashed edges: negative"
        self.picture.caption(f"Chosen: the {self.selection.weight.name(self.brain)}", key)

    def _draw(self, width: int, height: int) -> RenderableType:
        chosen = self.selection
        picture = NetworkPicture(
            self.brain, chosen.latest, chosen.plane, chosen.weight, self.palette
        )
        return picture.draw(width, height)

    @on(Picture.Picked)
    def _pick(self, event: Picture.Picked) -> None:
        if event.what[0] == "neuron":
            self.post_message(Choose(neuron=Neuron(*event.what[1:])))

    def _weight_under(self, event: events.MouseEvent) -> Weight | None:
        kind, *place = event.style.meta.get("pick") or [None]
        return Weight(*place).within(self.brain.network) if kind == "weight" else None

    def on_mouse_down(self, event: events.MouseDown) -> None:
        weight = self._weight_under(event)
        self._dragged = (weight, event.screen_x) if weight else None
        self.post_message(Choose(weight=weight))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if not event.button:
            self._dragged = None
        elif self._dragged and event.screen_x != self._dragged[1]:
            weight, last = self._dragged
            self._dragged = weight, event.screen_x
            self._nudge(weight, DRAG * (event.screen_x - last))

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._nudge(self._weight_under(event), NUDGE)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._nudge(self._weight_under(event), -NUDGE)

    def _nudge(self, weight: Weight | None, by: float) -> None:
        if weight:
            self.post_message(Choose(weight=weight))
            self.post_message(Move.of(self.brain, weight, by))


class HiddenSpaceView(View):
    """The rows before and after the hidden layers."""

    NAME = "Hidden space"
    BINDINGS = [*PLANE_KEYS, FIGURE_KEY]

    def compose(self) -> ComposeResult:
        self.picture = Picture(self._draw, "space", "Hidden space")
        yield self.picture

    def prepare(self) -> None:
        self.picture.caption(
            "The hidden neurons move the rows until a straight line can part them",
            f"epoch {self.brain.epochs:,} · {self.brain.score.in_words}",
        )

    def _draw(self, width: int, height: int) -> RenderableType:
        return hidden_space_picture(self.brain, self.selection.plane, width, height, self.palette)
