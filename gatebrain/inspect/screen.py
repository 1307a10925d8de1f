"""The Inspect screen: a row of tabs, and the view that is chosen."""

from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import ContentSwitcher, Tab, Tabs

from gatebrain.brains.questions import parse_question
from gatebrain.inspect.backprop.step import BackpropStep
from gatebrain.inspect.figures.writing import write_figure
from gatebrain.inspect.inspector import Inspector
from gatebrain.inspect.network.settings import CONTROLS, with_more_layers, with_more_neurons
from gatebrain.inspect.network.view import NetworkView
from gatebrain.inspect.view import View
from gatebrain.inspect.views import VIEW_NAMES, VIEWS
from gatebrain.ui import keys
from gatebrain.ui.flows import ask, flow
from gatebrain.ui.page import Page
from gatebrain.ui.scene import Scene
from gatebrain.ui.session import Session

WIDGETS: dict[str, type[View]] = {view.name: view.widget_class() for view in VIEWS}
INTRODUCTION = """Tab moves between the views, which all follow training as it happens. The keys ,
and . wind the run back and on; training or editing from there starts a branch. Edits can be undone,
and reach a file only when you save. Where a view has a figure for a slide, w writes it."""


class InspectPage(Page):
    """The screen that shows the inside of the brain, one view at a time."""

    HEADING = "Inspect"
    ABOUT = "\n\n".join([INTRODUCTION, *(widget.HELP for widget in WIDGETS.values())])
    CSS = """
    Tabs { height: 1; padding-left: 1; }
    Tabs Underline { display: none; }
    Tab { margin-right: 1; }
    Tab.-active { color: $primary; text-style: bold reverse; }
    #grid { display: none; }
    InspectPage.gates.-wide #grid { display: block; width: 36; }
    """ + "".join(widget.STYLES for widget in WIDGETS.values())
    AUTO_FOCUS = "View"
    BINDINGS = [
        Binding("tab", "view(1)", "View", tooltip="The next view", priority=True),
        Binding("shift+tab", "view(-1)", "Last view", show=False, priority=True),
        Binding("slash", "type_row", "Type a row", show=False, tooltip="Choose a row by typing it"),
        *keys.TRAIN_KEYS,
        *keys.REWIND_KEYS,
        keys.RESTART_KEY,
        *keys.hidden(keys.STEP_KEY, *keys.SPEED_KEYS),
        Binding("o", "settings", "Settings", show=False, tooltip="Open them, or close them"),
        Binding("ctrl+o", "app.options", "More", show=False, tooltip="The form of all the options"),
        *keys.hidden(*keys.NEURON_KEYS),
        Binding(
            "left_curly_bracket",
            "layers(-1)",
            "Layers",
            show=False,
            key_display="{ }",
            tooltip="Start again with one hidden layer fewer, or one more",
        ),
        Binding("right_curly_bracket", "layers(1)", "Add layer", show=False),
        *keys.UNDO_KEYS,
        keys.GATES_KEY,
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.inspector = Inspector(self)
        self.views = {name: widget(self.inspector, name) for name, widget in WIDGETS.items()}
        self.view = self.views[VIEW_NAMES[0]]
        self._last_shown: dict[str, str] = {}  # for each tab, which of its views

    def body(self) -> ComposeResult:
        tabs = Tabs(*(Tab(view.title, id=f"{view.name}-tab") for view in VIEWS if not view.under))
        tabs.can_focus = False
        yield tabs
        yield ContentSwitcher(*self.views.values(), initial=self.view.id, classes="fill")

    def follow(self) -> None:
        self.inspector.follow()

    def prepare(self) -> None:
        self.set_class(self.brain.knows_gates, "gates")
        if self.view.is_mounted:
            self.view.prepare()

    def stage(self, scene: Scene) -> None:
        if scene.row is not None:
            self.inspector.choose(row=scene.row)
        if scene.weight:
            self.inspector.choose(weight=scene.weight)
        for view in self.views.values():
            view.stage(scene)
        self._last_shown.clear()
        self.action_show(scene.view)

    def action_view(self, by: int) -> None:
        index = VIEW_NAMES.index(self.query_one(Tabs).active.removesuffix("-tab"))
        self._open_tab(VIEW_NAMES[(index + by) % len(VIEW_NAMES)])

    @on(Tabs.TabActivated)
    def _tab_clicked(self, event: Tabs.TabActivated) -> None:
        self._open_tab(event.tabs.active.removesuffix("-tab"))

    def _open_tab(self, tab: str) -> None:
        self.action_show(self._last_shown.get(tab, tab))

    def action_show(self, name: str) -> None:
        tab = next(view.under or name for view in VIEWS if view.name == name)
        self.view, self._last_shown[tab] = self.views[name], name
        with self.prevent(Tabs.TabActivated):  # at once, so that keys typed ahead reach the view
            self.query_one(Tabs).active = f"{tab}-tab"
        self.query_one(ContentSwitcher).current = self.view.id
        self.redraw()
        self.view.take_focus()

    async def action_settings(self) -> None:
        """In a lesson, whose text has their room, the form of options opens in their place."""
        network = self.query_one(NetworkView)
        if self.scene:
            await self.app.run_action("options")
        elif self.view is network and network.cursor:
            network.point_at(None)
        else:
            network.point_at(network.cursor or CONTROLS[0])
            self.action_show("network")

    async def action_neurons(self, more: int) -> None:
        await self.inspector.set_up(partial(with_more_neurons, more=more))

    async def action_layers(self, more: int) -> None:
        await self.inspector.set_up(partial(with_more_layers, more=more))

    @flow
    async def action_type_row(self) -> None:
        brain, name = self.brain, self.inspector.selection.row_name

        def accept(typed: str) -> int:
            return BackpropStep.asking(brain, parse_question(brain.table, [typed])).row

        row = await ask(self, "Look at which row?", accept, value=name)
        if row is not None and self.brain.table is brain.table:
            self.inspector.choose(row=row)

    @flow
    async def action_figure(self) -> None:
        await write_figure(self, self.state, self.view.name, **self.view.figure_choices())
