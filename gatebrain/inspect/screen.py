"""Inspect: six views of the inside of the brain, sharing one chosen row and weight."""

from asyncio import Lock, to_thread
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import ContentSwitcher, Tab, Tabs

from gatebrain.brains.brain import Brain
from gatebrain.brains.questions import parse_question
from gatebrain.inspect.backprop.explanation import Explanation
from gatebrain.inspect.backprop.step import BackpropStep
from gatebrain.inspect.backprop.view import ApplyStep, BackpropView, WriteWorksheet
from gatebrain.inspect.backprop.worksheet import worksheet
from gatebrain.inspect.edits import Edit, moved, switched
from gatebrain.inspect.landscape.view import LandscapeView
from gatebrain.inspect.network.view import HiddenSpaceView, NetworkView
from gatebrain.inspect.neurons.activity import Neuron, NeuronActivity
from gatebrain.inspect.neurons.view import NeuronsView, NumbersView
from gatebrain.inspect.surfaces.plane import most_telling
from gatebrain.inspect.view import Choose, Move, Selection, View
from gatebrain.inspect.weights.view import WeightsView
from gatebrain.inspect.weights.weight import Weight, with_weight
from gatebrain.ui.flows import ask, flow, tell, write_file
from gatebrain.ui.keys import (
    RESTART_KEY,
    REWIND_KEYS,
    SPEED_KEYS,
    STEP_KEY,
    TRAIN_KEYS,
    UNDO_KEYS,
    hidden,
)
from gatebrain.ui.page import Page
from gatebrain.ui.scene import Scene
from gatebrain.ui.session import Session, State
from gatebrain.ui.work import Work, scored

VIEWS = (NetworkView, HiddenSpaceView, LandscapeView, NeuronsView, WeightsView, BackpropView)


class InspectPage(Page):
    """It gives the view on show a `Selection`, and does what the views ask for."""

    HEADING = "Inspect"
    ABOUT = """Tab moves between six views, which all follow training as it happens. The keys , and
    . wind the run back and on; training or editing from there starts a branch.

    Network: each hidden neuron is drawn over two inputs, filled where it fires. The output is a
    weighted sum of those pictures, and the table's rows sit on it. Choose a weight with ↑ ↓ and
    nudge it with ← →, or drag it, or turn the wheel over it. Press i for the numbers on one row.

    Hidden space: the rows as the last hidden layer passes them on. The output can only draw a
    straight line here, so learning bends the grid until that is enough.

    Landscape: the error for every value of two weights, with the path that training took. The
    arrow points downhill, against the gradient.

    Neurons: each one's value on every row, and when it fires. Switch one off with x to see what it
    was for. Weights: all of them as a heat map. Backprop: one step of learning, page by page.

    In the first three views, w writes the picture as a figure for a slide. Edits can be undone,
    and reach a file only when you save."""
    CSS = """
    Tabs { height: 1; padding-left: 1; }
    Tabs Underline { display: none; }
    Tab { margin-right: 1; }
    Tab.-active { color: $primary; text-style: bold reverse; }
    #grid { display: none; }
    InspectPage.gates.-wide #grid { display: block; width: 36; }
    """ + "".join(view.STYLES for view in (*VIEWS, NumbersView))
    AUTO_FOCUS = "NetworkView"
    BINDINGS = [
        Binding("tab", "view(1)", "View", tooltip="The next view", priority=True),
        Binding("shift+tab", "view(-1)", "Last view", show=False, priority=True),
        Binding("slash", "type_row", "Type a row", show=False, tooltip="Choose a row by typing it"),
        *TRAIN_KEYS,
        *REWIND_KEYS,
        RESTART_KEY,
        *hidden(STEP_KEY, *SPEED_KEYS),
        *UNDO_KEYS,
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.selection = _first_selection(self.state)
        self.views: list[View] = [kind(self.selection) for kind in VIEWS]
        self.view = self.views[0]
        self._spare: View = NumbersView(self.selection)  # changes places with Network
        self._editing = Lock()

    def body(self) -> ComposeResult:
        tabs = Tabs(*(Tab(view.NAME, id=f"tab{n}") for n, view in enumerate(self.views)))
        tabs.can_focus = False
        yield tabs
        yield ContentSwitcher(*self.views, self._spare, initial=self.view.id, classes="fill")

    def prepare(self) -> None:
        brain, state, old = self.brain, self.state, self.selection
        if brain.table is not old.activity.brain.table:
            self.selection = _first_selection(state)
        elif brain is not old.activity.brain:  # it may have another shape
            weight = old.weight.within(brain.network)
            self.selection = old._replace(activity=NeuronActivity(brain), weight=weight)
        self.selection = self.selection._replace(latest=state.latest, timeline=state.timeline)
        self.set_class(brain.knows_gates, "gates")
        self.view.selection = self.selection
        if self.view.is_mounted:
            self.view.prepare()

    def stage(self, scene: Scene) -> None:
        self.prepare()
        if scene.row is not None:
            self.selection = self.selection._replace(row=scene.row)
        if scene.weight:
            self.selection = self.selection._replace(weight=scene.weight)
        if isinstance(self._spare, NetworkView):
            self.views[0], self._spare = self._spare, self.views[0]
        self.query_one(BackpropView).page = scene.page
        names = [view.NAME.lower().replace(" ", "-") for view in self.views]
        self._turn_to(names.index(scene.view))

    def action_numbers(self) -> None:
        self.views[0], self._spare = self._spare, self.views[0]
        self._show(0)

    def action_view(self, by: int) -> None:
        self._turn_to((self.views.index(self.view) + by) % len(self.views))

    def _turn_to(self, index: int) -> None:
        with self.prevent(Tabs.TabActivated):  # at once, so that keys typed ahead reach the view
            self.query_one(Tabs).active = f"tab{index}"
        self._show(index)

    @on(Tabs.TabActivated)
    def _tab_clicked(self, event: Tabs.TabActivated) -> None:
        self._show(int(event.tabs.active.removeprefix("tab")))

    def _show(self, index: int) -> None:
        self.view = self.views[index]
        self.query_one(ContentSwitcher).current = self.view.id
        self.redraw()
        self.view.take_focus()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        brain, table = self.brain, self.brain.table
        has_more_inputs = brain.shape[0] > 2 and not brain.knows_gates
        available: dict[tuple[object, ...], bool] = {
            ("slice", "gate"): brain.knows_gates,
            ("slice", "rows"): has_more_inputs and table.is_logic,
            ("turn", 0): has_more_inputs,
            ("turn", 1): has_more_inputs,
            ("turn", 2): brain.shape[-1] > 1 and not table.classes,
            ("switch",): len(brain.shape) > 2,
            ("neuron", 1): sum(brain.shape[1:]) > 1,
        }
        return available.get((action, *parameters), True)

    # Choosing

    def _choose(self, **changes: Any) -> None:
        self.selection = self.selection._replace(**changes)
        self.redraw()

    @on(Choose)
    def _chosen(self, request: Choose) -> None:
        """A request may have waited while the brain changed, so it is checked against this one."""
        table, sizes = self.brain.table, self.brain.shape[1:]
        if request.row is not None and request.row < len(table) and table.specified[request.row]:
            self._choose(row=request.row)
        if (
            (neuron := request.neuron)
            and neuron.layer < len(sizes)
            and neuron.unit < sizes[neuron.layer]
        ):
            self._choose(weight=Weight.first_into(neuron, self.brain.network))
        if request.weight:
            self._choose(weight=request.weight.within(self.brain.network))

    def action_row(self, by: int) -> None:
        rows = np.flatnonzero(self.brain.table.specified)
        self._choose(row=int(rows[(rows.searchsorted(self.selection.row) + by) % len(rows)]))

    def action_neuron(self, by: int) -> None:
        sizes = self.brain.shape[1:]
        neurons = [Neuron(layer, unit) for layer, size in enumerate(sizes) for unit in range(size)]
        neuron = neurons[(neurons.index(self.selection.neuron) + by) % len(neurons)]
        self._choose(weight=Weight.first_into(neuron, self.brain.network))

    def action_weight(self, by: int) -> None:
        self._choose(weight=self.selection.weight.moved(self.brain.network, by))

    def action_cell(self, down: int, right: int) -> None:
        self._choose(weight=self.selection.weight.stepped(self.brain.network, down, right))

    def action_slice(self, kind: str) -> None:
        """The next row that does not lie in the plane on show."""
        table, row = self.brain.table, self.selection.row
        shown = self.selection.plane.rows_on(table)
        rows = np.setdiff1d(np.flatnonzero(table.specified), shown, assume_unique=True)
        if len(rows):
            self._choose(row=int(rows[rows.searchsorted(row) % len(rows)]))

    def action_turn(self, axis: int) -> None:
        axes, count = list(self.selection.axes), self.brain.shape[-1 if axis == 2 else 0]
        axes[axis] = (axes[axis] + 1) % count
        if axis < 2 and axes[0] == axes[1]:
            axes[axis] = (axes[axis] + 1) % count
        self._choose(axes=tuple(axes))

    @flow
    async def action_type_row(self) -> None:
        accept = partial(_row_asked, self.brain)
        row = await ask(self, "Look at which row?", accept, value=self.selection.row_name)
        self.post_message(Choose(row=row))

    # Editing

    def action_nudge(self, by: float) -> None:
        self._move(Move.of(self.brain, self.selection.weight, by))

    @on(Move)
    def _move(self, move: Move) -> None:
        if self.brain.network.parameters.size == move.amounts.size:
            self._edit(move.shape, partial(moved, move.amounts))

    def _edit(self, shape: tuple[int, ...], edit: Callable[[Work], Edit]) -> None:
        self.session.set_training(False)
        self._edit_in_turn(shape, edit)

    @flow
    async def _edit_in_turn(self, shape: tuple[int, ...], edit: Callable[[Work], Edit]) -> None:
        async with self._editing:  # each edit waits, and then starts from the last one's result
            work = self.session.work
            if work.shown.shape == shape:
                result = await to_thread(edit, work)
                await to_thread(scored, result.brain)
                if self.session.work is work:
                    self.session.edit(*result)

    def action_switch(self) -> None:
        """The neuron is the chosen one or, on the output's weights, the one they come from."""
        neuron, last = self.selection.neuron, len(self.brain.shape) - 2
        if neuron.layer == last and isinstance(self.view, NetworkView):
            neuron = Neuron(last - 1, self.selection.weight.column)
        if neuron.layer == last or neuron.unit == self.brain.shape[neuron.layer + 1]:
            tell(self, "Choose a hidden neuron to switch off.")
        else:
            self._edit(self.brain.shape, partial(switched, neuron))

    def action_edit(self) -> None:
        self.session.set_training(False)
        self._edit_weight(self.brain, self.selection.weight)

    @flow
    async def _edit_weight(self, brain: Brain, weight: Weight) -> None:
        def accept(typed: str) -> Brain:
            return scored(with_weight(brain, weight, typed))

        value = f"{weight.value(brain.network):.6g}"
        if edited := await ask(self, f"The {weight.name(brain)}", accept, value=value):
            self.session.edit(edited)

    @on(ApplyStep)
    def _take_step(self, request: ApplyStep) -> None:
        if self.session.brain is request.before:
            self._edit(request.before.shape, lambda work: Edit(request.after, {}))

    @flow
    async def action_figure(self) -> None:
        from gatebrain.inspect.exporting import write_figure

        weights = self.view.axes if isinstance(self.view, LandscapeView) else None
        kind = self.view.NAME.lower().replace(" ", "-")
        await write_figure(self, self.state, kind, plane=self.selection.plane, weights=weights)

    @on(WriteWorksheet)
    def _asked_to_write(self, request: WriteWorksheet) -> None:
        self._write_worksheet(request.explanation)

    @flow
    async def _write_worksheet(self, explanation: Explanation) -> None:
        kinds = {"blank": "for a student to fill in", "answers": "with all the working"}
        if kind := await ask(self, "Which worksheet?", choices=kinds, placeholder=None):
            question, name = "Write it to which file?", f"worksheet-{kind}.md"
            await write_file(
                self, question, name, lambda _: worksheet(explanation, kind == "answers")
            )


def _first_selection(state: State) -> Selection:
    """A row three quarters of the way down, which of the six gates is XOR 1 0."""
    brain = state.brain
    rows = np.flatnonzero(brain.table.specified)
    row, axes = int(rows[len(rows) * 3 // 4]), (*most_telling(brain.table), 0)
    return Selection(
        NeuronActivity(brain), state.latest, state.timeline, row, Weight(0, 0, 0), axes
    )


def _row_asked(brain: Brain, typed: str) -> int:
    return BackpropStep.asking(brain, parse_question(brain.table, [typed])).row
