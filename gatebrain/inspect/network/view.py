"""The Network view, in which the weights can be nudged."""

from functools import partial

from rich.console import RenderableType
from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding

from gatebrain.brains.brain import Brain
from gatebrain.inspect.network.picture import NetworkPicture
from gatebrain.inspect.network.settings import (
    CONTROLS,
    Control,
    Setup,
    with_more_layers,
    with_more_neurons,
)
from gatebrain.inspect.network.settings_panel import Shown, settings_text
from gatebrain.inspect.view import EDIT_KEY, NUDGE, PLANE_KEYS, SWITCH_KEY, View
from gatebrain.inspect.weights.weight import Weight
from gatebrain.ui.activity import Neuron
from gatebrain.ui.answer_map import has_map
from gatebrain.ui.keys import FIGURE_KEY, hidden
from gatebrain.ui.scene import Scene
from gatebrain.ui.widgets.picture import Picture

DRAG = 0.125  # for each cell that the mouse moves
CONTROL_NAMED = {control.name: control for control in CONTROLS}
SETTINGS_KEYS = [
    Binding("up", "setting(-1)", "Setting", key_display="↑↓", tooltip="Choose a setting"),
    Binding("down", "setting(1)", "Next setting", show=False),
    Binding("left", "change(-1)", "Change", key_display="←→", tooltip="Give it another value"),
    Binding("right", "change(1)", "Next value", show=False),
    Binding("escape,enter", "close", "Done", key_display="esc", tooltip="Close the settings"),
    *(
        Binding(c.key, f"step('{c.name}')", c.title.capitalize(), show=False, tooltip=c.about)
        for c in CONTROLS
    ),
]


class NetworkView(View):
    """Every neuron's picture. A weight follows the arrows, the wheel, or a sideways drag."""

    HELP = """Network: each hidden neuron is drawn over two inputs, filled where it fires. The
    output is a weighted sum of those pictures, and the table's rows sit on it. Choose a weight with
    ↑ ↓ and nudge it with ← →, or drag it, or turn the wheel over it. For a truth table of 3 to 6
    inputs, every picture is a Karnaugh map, laid out like the output's.

    Settings: click a value, or press a setting's capital letter for its next one. After that, or
    after o, the arrows work on the settings until Esc. The rate and the penalty act on the running
    brain, and a ◆ marks when. The others start again, and u goes back."""
    STYLES = """
    #network-view > #settings { height: auto; }
    InspectPage.-wide.-tall #network-view { layout: horizontal; }
    InspectPage.-wide.-tall #network-view > #settings {
        width: 31; height: 1fr; border: round $foreground 25%; border-title-color: $foreground;
    }
    InspectPage.guided #network-view > #settings { display: none; }
    """
    BINDINGS = [
        *SETTINGS_KEYS,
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
    cursor: Control | None = None  # the setting that the arrows change, while the settings are open

    def compose(self) -> ComposeResult:
        self.picture = Picture(self._draw, "network", "Network")
        self.settings = Picture(self._draw_settings, "settings")
        self.settings.caption("Settings")
        yield self.picture
        yield self.settings

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("setting", "change", "close"):
            return self.cursor is not None
        if action in ("weight", "nudge", "edit"):
            return self.cursor is None
        if action == "step":
            return self.inspector.page.scene is None
        if action in ("slice", "turn") and has_map(self.brain.table):  # it shows every row at once
            return parameters == (2,) and self.brain.shape[-1] > 1
        return super().check_action(action, parameters)

    def prepare(self) -> None:
        key = "orange: high or positive · blue: low or negative"
        if self.app.no_color:
            key = "solid blocks: high · dashed edges: negative"
        if self.cursor:
            key = self.cursor.about
        self.picture.caption(f"Chosen: the {self.selection.weight.name(self.brain)}", key)

    def stage(self, scene: Scene) -> None:
        self.cursor = None

    def _draw(self, width: int, height: int) -> RenderableType:
        chosen, latest = self.selection, self.inspector.page.state.latest
        picture = NetworkPicture(self.brain, latest, chosen.plane, chosen.weight, self.palette)
        return picture.draw(width, height)

    def _draw_settings(self, width: int, height: int) -> Text:
        brain, is_beside = self.inspector.page.state.latest, self.screen.has_class("-wide", "-tall")
        return settings_text(Shown.of(brain), self.cursor, self.palette, width, is_beside)

    def point_at(self, control: Control | None) -> None:
        self.cursor = control
        self.redraw()

    def action_close(self) -> None:
        self.point_at(None)

    def action_setting(self, by: int) -> None:
        if self.cursor:
            self.point_at(CONTROLS[(CONTROLS.index(self.cursor) + by) % len(CONTROLS)])

    async def action_change(self, by: int) -> None:
        if control := self.cursor:
            await self.inspector.set_up(lambda brain: control.stepped(Setup.of(brain), by))

    async def action_step(self, name: str) -> None:
        self.cursor = CONTROL_NAMED[name]
        await self.action_change(1)

    async def _choose_value(self, control: Control, place: int) -> None:
        def chosen(brain: Brain) -> Setup:
            setup = Setup.of(brain)
            choices = control.choices(setup)
            return control.chosen(setup, choices[place].value) if place < len(choices) else setup

        if self.cursor:
            self.cursor = control
        await self.inspector.set_up(chosen)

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
    async def _pick(self, event: Picture.Picked) -> None:
        match event.what:
            case "neuron", layer, unit:
                self.choose_neuron(Neuron(layer, unit))
            case ("open",):
                self.point_at(None if self.cursor else CONTROLS[0])
            case ("more",):
                await self.app.run_action("options")
            case "step", name:
                await self.action_step(name)
            case "choose", name, place:
                await self._choose_value(CONTROL_NAMED[name], place)
            case "neurons", more:
                await self.inspector.set_up(partial(with_more_neurons, more=more))
            case "layers", more:
                await self.inspector.set_up(partial(with_more_layers, more=more))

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
