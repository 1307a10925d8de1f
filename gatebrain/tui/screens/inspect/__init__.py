"""Inspect: six views of the inside of the brain, sharing one chosen row and neuron."""

import asyncio
from functools import partial

import numpy as np
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import ContentSwitcher

from gatebrain.analysis.neurons import Anatomy, Neuron, with_outgoing
from gatebrain.analysis.step import Step
from gatebrain.brains.brain import Brain
from gatebrain.brains.questions import parse_question, row_text
from gatebrain.display.palette import ink, pickable
from gatebrain.tables.table import Table
from gatebrain.tui.background import in_background
from gatebrain.tui.page import (
    RESTART_KEY,
    SPEED_KEYS,
    STEP_KEY,
    TRAIN_KEYS,
    UNDO_KEYS,
    Page,
    hidden,
)
from gatebrain.tui.screens.inspect.neurons import NetworkView, NeuronsView
from gatebrain.tui.screens.inspect.step import StepView
from gatebrain.tui.screens.inspect.surfaces import MarginsView, SurfacesView
from gatebrain.tui.screens.inspect.view import View
from gatebrain.tui.screens.inspect.weights import WeightsView
from gatebrain.tui.session import scored
from gatebrain.tui.widgets.picture import Picture

VIEWS = (NetworkView, NeuronsView, WeightsView, SurfacesView, StepView, MarginsView)


class InspectPage(Page):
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

    def __init__(self) -> None:
        super().__init__()
        self.views: list[View] = [kind(self) for kind in VIEWS]
        self.view: View = self.views[0]
        self.row, self.neuron = 0, Neuron(0, 0)
        self._switching = asyncio.Lock()
        self._table: Table | None = None
        self._shown: Brain | None = None
        self.update()

    def body(self) -> ComposeResult:
        yield Picture(self._tabs, "tabs")
        yield ContentSwitcher(*self.views, initial=self.view.id, classes="fill")

    def update(self) -> None:
        brain = self.brain
        if brain.table is not self._table:
            self._table, self.rows = brain.table, np.flatnonzero(brain.table.specified)
            self.row = int(self.rows[len(self.rows) * 3 // 4])
            fed = brain.encoding(brain.table.inputs[[self.row]])
            self.neuron = Neuron(0, int(brain.network.forward(fed).values[1].argmax()))
        if brain is not self._shown:
            self._shown, self.anatomy = brain, Anatomy(brain)
            layer = min(self.neuron.layer, len(brain.shape) - 2)
            self.neuron = Neuron(layer, min(self.neuron.unit, brain.shape[layer + 1] - 1))
            self.set_class(brain.knows_gates, "gates")
        if self.view.is_mounted:
            self.view.update()

    @property
    def row_name(self) -> str:
        return row_text(self.brain.table, self.brain.table.inputs[self.row])

    def _tabs(self, width: int, height: int) -> Text:
        text, palette = Text(no_wrap=True), self.palette
        for index, view in enumerate(self.views):
            chosen = view is self.view
            style = (
                ink(palette.background, palette.accent, bold=True) if chosen else ink(palette.muted)
            )
            text.append(
                f"[{view.NAME}]" if chosen else f" {view.NAME} ", pickable(style, "view", index)
            )
            text.append(" ")
        return text

    def action_view(self, by: int) -> None:
        self.view = self.views[(self.views.index(self.view) + by) % len(self.views)]
        self.query_one(ContentSwitcher).current = self.view.id
        self.view.take_focus()
        self.redraw()

    @on(Picture.Picked)
    def _pick(self, event: Picture.Picked) -> None:
        if event.what[0] == "view":
            self.action_view(event.what[1] - self.views.index(self.view))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "row":
            return not (self.view.NAME == "Surfaces" and self.brain.knows_gates)
        return super().check_action(action, parameters)

    def action_row(self, by: int) -> None:
        self.row = int(self.rows[(np.searchsorted(self.rows, self.row) + by) % len(self.rows)])
        self.redraw()

    def action_type_row(self) -> None:
        self.host.attempt(self._type_row)

    async def _type_row(self) -> None:
        row = await self.host.ask(
            "Look at which row?", partial(_row_asked, self.brain), value=self.row_name
        )
        if row is not None:
            self.row = row

    def action_switch(self) -> None:
        if self.neuron.layer == len(self.brain.shape) - 2:
            self.host.tell("Choose a hidden neuron to switch off.")
        else:
            self.host.pacer.pause()
            self.host.attempt(self._switch, self.neuron, self.brain.shape)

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
            edited = await in_background(lambda: scored(with_outgoing(brain, neuron, outgoing)))
            if self.session.work is work:
                self.session.edit(edited, off)


def _row_asked(brain: Brain, typed: str) -> int:
    return Step.asking(brain, parse_question(brain.table, [typed])).row
