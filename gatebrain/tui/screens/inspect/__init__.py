"""Inspect: six views of the inside of the brain, sharing one chosen row and neuron."""

from asyncio import Lock, to_thread
from functools import partial
from typing import Any

import numpy as np
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import ContentSwitcher, Tab, Tabs

from gatebrain.analysis.explanation import Explanation
from gatebrain.analysis.neurons import Neuron, NeuronActivity, with_outgoing, with_weight
from gatebrain.analysis.step import Step
from gatebrain.brains.brain import Brain
from gatebrain.brains.layers import with_biases
from gatebrain.brains.questions import parse_question
from gatebrain.display.worksheet import worksheet
from gatebrain.tui.flows import ask, flow, tell, write_file
from gatebrain.tui.keys import (
    RESTART_KEY,
    SPEED_KEYS,
    STEP_KEY,
    TRAIN_KEYS,
    UNDO_KEYS,
    hidden,
)
from gatebrain.tui.page import Page
from gatebrain.tui.screens.inspect.neurons import NetworkView, NeuronsView
from gatebrain.tui.screens.inspect.step import StepView, WriteWorksheet
from gatebrain.tui.screens.inspect.surfaces import MarginsView, SurfacesView
from gatebrain.tui.screens.inspect.view import Choose, Selection, View
from gatebrain.tui.screens.inspect.weights import EditWeight, WeightsView
from gatebrain.tui.session import Session, scored

VIEWS = (NetworkView, NeuronsView, WeightsView, SurfacesView, StepView, MarginsView)


class InspectPage(Page):
    """It gives the view on show a `Selection`, and does what the views ask for."""

    HEADING = "Inspect"
    ABOUT = """Tab moves between six views, which all follow training as it happens.

    Network: neurons are lit by one row of the table. Solid orange edges are positive weights and
    dashed blue ones negative; larger is brighter, and the weakest are left out. The chosen neuron's
    sum is written out as weight × input.

    Neurons: each one's value on every row, and the rows it fires on as an expression (! is NOT,
    & is AND, | is OR). Switch one off with x to see what it was for.

    Weights: a heat map, where you can edit any number. Edits can be undone, and reach a file only
    when you save.

    Surfaces: the output for every A and B between 0 and 1. One neuron can only cut this square with
    a straight line, and XOR needs two cuts.

    Backprop: one step of learning, page by page. Margins: how far the inputs may stray."""
    AUTO_FOCUS = "NetworkView"
    BINDINGS = [
        Binding("tab", "view(1)", "View", tooltip="The next view", priority=True),
        Binding("shift+tab", "view(-1)", "Last view", show=False, priority=True),
        Binding("slash", "type_row", "Type a row", show=False, tooltip="Choose a row by typing it"),
        *TRAIN_KEYS,
        RESTART_KEY,
        *hidden(STEP_KEY, *SPEED_KEYS),
        *UNDO_KEYS,
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.selection = _first_selection(self.brain)
        self.views: list[View] = [kind(self.selection) for kind in VIEWS]
        self.view = self.views[0]
        self._switching = Lock()

    def body(self) -> ComposeResult:
        tabs = Tabs(*(Tab(view.NAME, id=f"tab{n}") for n, view in enumerate(self.views)))
        tabs.can_focus = False
        yield tabs
        yield ContentSwitcher(*self.views, initial=self.view.id, classes="fill")

    def prepare(self) -> None:
        brain, (activity, row, neuron) = self.brain, self.selection
        if brain.table is not activity.brain.table:
            self.selection = _first_selection(brain)
        elif brain is not activity.brain:  # it may have another shape
            layer = min(neuron.layer, len(brain.shape) - 2)
            neuron = Neuron(layer, min(neuron.unit, brain.shape[layer + 1] - 1))
            self.selection = Selection(NeuronActivity(brain), row, neuron)
        self.set_class(brain.knows_gates, "gates")
        self.view.selection = self.selection
        if self.view.is_mounted:
            self.view.prepare()

    def action_view(self, by: int) -> None:
        index = (self.views.index(self.view) + by) % len(self.views)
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
        return not (action == "row" and self.view.NAME == "Surfaces" and self.brain.knows_gates)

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
            self._choose(neuron=neuron)

    def action_row(self, by: int) -> None:
        rows = np.flatnonzero(self.brain.table.specified)
        self._choose(row=int(rows[(rows.searchsorted(self.selection.row) + by) % len(rows)]))

    def action_neuron(self, by: int) -> None:
        sizes = self.brain.shape[1:]
        neurons = [Neuron(layer, unit) for layer, size in enumerate(sizes) for unit in range(size)]
        self._choose(neuron=neurons[(neurons.index(self.selection.neuron) + by) % len(neurons)])

    @flow
    async def action_type_row(self) -> None:
        accept = partial(_row_asked, self.brain)
        row = await ask(self, "Look at which row?", accept, value=self.selection.row_name)
        self.post_message(Choose(row=row))

    def action_switch(self) -> None:
        if self.selection.neuron.layer == len(self.brain.shape) - 2:
            tell(self, "Choose a hidden neuron to switch off.")
        else:
            self.session.set_training(False)
            self._switch(self.selection.neuron, self.brain.shape)

    @flow
    async def _switch(self, neuron: Neuron, shape: tuple[int, ...]) -> None:
        async with self._switching:  # a second x waits, and then switches it back
            work, brain = self.session.work, self.session.brain
            if brain.shape != shape:
                return
            off = dict(work.switched_off)
            outgoing = off.pop(neuron, None)
            if outgoing is None:
                off[neuron] = brain.network.layers[neuron.layer + 1].weights[:, neuron.unit]
                outgoing = np.zeros_like(off[neuron])
            edited = await to_thread(lambda: scored(with_outgoing(brain, neuron, outgoing)))
            if self.session.work is work:
                self.session.edit(edited, off)

    @on(EditWeight)
    def _asked_to_edit(self, request: EditWeight) -> None:
        self.session.set_training(False)
        if request.shape == self.brain.shape:
            self._edit_weight(self.brain, request)

    @flow
    async def _edit_weight(self, brain: Brain, request: EditWeight) -> None:
        layer, row, column = request.place
        value = with_biases(brain.network.layers[layer])[row, column]

        def accept(typed: str) -> Brain:
            return scored(with_weight(brain, layer, row, column, typed))

        if edited := await ask(self, request.name, accept, value=f"{value:.6g}"):
            self.session.edit(edited)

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


def _first_selection(brain: Brain) -> Selection:
    """A row three quarters of the way down (XOR 1 0 of the six gates), and its brightest neuron."""
    rows = np.flatnonzero(brain.table.specified)
    row = int(rows[len(rows) * 3 // 4])
    values = brain.network.forward(brain.encoding(brain.table.inputs[[row]])).values[1]
    return Selection(NeuronActivity(brain), row, Neuron(0, int(values.argmax())))


def _row_asked(brain: Brain, typed: str) -> int:
    return Step.asking(brain, parse_question(brain.table, [typed])).row
