"""The Network view, in which the weights can be nudged."""

from rich.console import RenderableType
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding

from gatebrain.inspect.network.picture import NetworkPicture
from gatebrain.inspect.view import EDIT_KEY, NUDGE, PLANE_KEYS, SWITCH_KEY, View
from gatebrain.inspect.weights.weight import Weight
from gatebrain.ui.activity import Neuron
from gatebrain.ui.answer_map import has_map
from gatebrain.ui.keys import FIGURE_KEY, hidden
from gatebrain.ui.widgets.picture import Picture

DRAG = 0.125  # for each cell that the mouse moves


class NetworkView(View):
    """Every neuron's picture. A weight follows the arrows, the wheel, or a sideways drag."""

    HELP = """Network: each hidden neuron is drawn over two inputs, filled where it fires. The
    output is a weighted sum of those pictures, and the table's rows sit on it. Choose a weight with
    ↑ ↓ and nudge it with ← →, or drag it, or turn the wheel over it. For a truth table of 3 to 6
    inputs, every picture is a Karnaugh map, laid out like the output's."""
    BINDINGS = [
        Binding("up", "weight(-1)", "Weight", key_display="↑↓", tooltip="Choose a weight or bias"),
        Binding("down", "weight(1)", "Next weight", show=False),
        Binding(
            "left", f"nudge({-NUDGE})", "Nudge", key_display="←→", tooltip=f"Change it by {NUDGE}"
        ),
        Binding("right", f"nudge({NUDGE})", "Nudge up", show=False),
        Binding("shift+left", "nudge(-1)", "Take 1", show=False, tooltip="A larger nudge"),
        Binding("shift+right", "nudge(1)", "Add 1", show=False, tooltip="A larger nudge"),
        Binding("N", "neuron(1)", "Neuron", tooltip="Choose the next neuron"),
        *hidden(EDIT_KEY),
        *PLANE_KEYS,
        SWITCH_KEY,
        Binding(
            "i", "screen.show('numbers')", "Numbers", tooltip="Every neuron's value on one row"
        ),
        FIGURE_KEY,
    ]
    _dragged: tuple[Weight, int] | None = None  # with where the mouse last was

    def compose(self) -> ComposeResult:
        self.picture = Picture(self._draw, "network", "Network")
        yield self.picture

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("slice", "turn") and has_map(self.brain.table):  # it shows every row at once
            return parameters == (2,) and self.brain.shape[-1] > 1
        return super().check_action(action, parameters)

    def prepare(self) -> None:
        key = "orange: high or positive · blue: low or negative"
        if self.app.no_color:
            key = "solid blocks: high · dashed edges: negative"
        self.picture.caption(f"Chosen: the {self.selection.weight.name(self.brain)}", key)

    def _draw(self, width: int, height: int) -> RenderableType:
        chosen, latest = self.selection, self.inspector.page.state.latest
        picture = NetworkPicture(self.brain, latest, chosen.plane, chosen.weight, self.palette)
        return picture.draw(width, height)

    def action_weight(self, by: int) -> None:
        self.choose(weight=self.selection.weight.moved(self.brain.network, by))

    def action_nudge(self, by: float) -> None:
        self.inspector.nudge(self.selection.weight, by)

    def action_switch(self) -> None:
        """On one of the output's weights, it is the neuron that the weight comes from."""
        neuron, weight = self.selection.neuron, self.selection.weight
        if weight.layer == len(self.brain.shape) - 2:
            neuron = Neuron(weight.layer - 1, weight.column)
        self.inspector.switch(neuron)

    @on(Picture.Picked)
    def _pick(self, event: Picture.Picked) -> None:
        if event.what[0] == "neuron":
            self.choose_neuron(Neuron(*event.what[1:]))

    def _weight_under(self, event: events.MouseEvent) -> Weight | None:
        kind, *place = event.style.meta.get("pick") or [None]
        return Weight(*place).within(self.brain.network) if kind == "weight" else None

    def on_mouse_down(self, event: events.MouseDown) -> None:
        weight = self._weight_under(event)
        self._dragged = (weight, event.screen_x) if weight else None
        if weight:
            self.choose(weight=weight)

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
            self.choose(weight=weight)
            self.inspector.nudge(weight.within(self.brain.network), by)
