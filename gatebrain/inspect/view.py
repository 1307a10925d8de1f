"""The base of Inspect's views, with the keys and actions that several of them have."""

from typing import Any, ClassVar

import numpy as np
from textual.binding import Binding
from textual.containers import Vertical

from gatebrain.brains.brain import Brain
from gatebrain.inspect.inspector import Inspector
from gatebrain.inspect.selection import Selection
from gatebrain.inspect.weights.weight import Weight, with_weight
from gatebrain.ui.activity import Neuron
from gatebrain.ui.answers import gate_grid
from gatebrain.ui.flows import ask, flow
from gatebrain.ui.palette import Palette
from gatebrain.ui.scene import Scene
from gatebrain.ui.widgets.picture import Picture
from gatebrain.ui.work import scored

ROW_KEYS = [
    Binding("left", "row(-1)", "Row", key_display="←→"),
    Binding("right", "row(1)", "Next row", show=False),
]
PLANE_KEYS = [
    Binding("g", "slice('gate')", "Gate", tooltip="Draw the next gate"),
    Binding("g", "slice('rows')", "Slice", tooltip="Give the other inputs other values"),
    Binding("X", "turn(0)", "Axes", key_display="X Y", tooltip="The next input across"),
    Binding("Y", "turn(1)", "Up", show=False, tooltip="The next input up the side"),
    Binding("Z", "turn(2)", "Output", tooltip="Draw the next output"),
]
EDIT_KEY = Binding(
    "e,enter", "edit", "Edit", key_display="e", tooltip="Type a value for this weight"
)
SWITCH_KEY = Binding("x", "switch", "Off/on", tooltip="Switch the chosen neuron off, or on again")
NUDGE = 0.25


class View(Vertical, can_focus=True):
    """One way of looking at the brain. A subclass lays out its pictures in `compose`."""

    HELP: ClassVar[str]  # its paragraph of the screen's help
    STYLES: ClassVar[str] = ""  # Textual's CSS

    def __init__(self, inspector: Inspector, name: str) -> None:
        super().__init__(id=f"{name}-view", name=name)
        self.inspector = inspector
        self.choose, self.redraw = inspector.choose, inspector.page.redraw

    @property
    def selection(self) -> Selection:
        return self.inspector.selection

    @property
    def brain(self) -> Brain:
        return self.selection.brain

    @property
    def palette(self) -> Palette:
        return self.inspector.page.palette

    def prepare(self) -> None:
        """Work out what to draw from `selection`, and ask for any slow values."""

    def stage(self, scene: Scene) -> None:
        """Show what a lesson's new step is about."""

    def figure_choices(self) -> dict[str, Any]:
        """The fields of a figure's `Subject` that make it show what is on screen."""
        return {"plane": self.selection.plane}

    def take_focus(self) -> None:
        self.screen.set_focus(next((w for w in self.query("*") if w.can_focus), self))

    def answers(self) -> Picture:
        """The six gates' 24 answers, which a wide screen has room for."""
        return Picture(
            lambda w, h: gate_grid(self.brain, w, h, self.palette), "grid", "What it answers now"
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        brain, table = self.brain, self.brain.table
        has_more_inputs = brain.input_count > 2 and not brain.knows_gates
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

    def choose_neuron(self, neuron: Neuron) -> None:
        self.choose(weight=Weight.first_into(neuron, self.brain.network))

    def action_row(self, by: int) -> None:
        rows = np.flatnonzero(self.brain.table.specified)
        self.choose(row=int(rows[(rows.searchsorted(self.selection.row) + by) % len(rows)]))

    def action_neuron(self, by: int) -> None:
        sizes = self.brain.shape[1:]
        neurons = [Neuron(layer, unit) for layer, size in enumerate(sizes) for unit in range(size)]
        self.choose_neuron(neurons[(neurons.index(self.selection.neuron) + by) % len(neurons)])

    def action_slice(self, kind: str) -> None:
        """Choose the next row that does not lie in the plane on show."""
        table, row = self.brain.table, self.selection.row
        shown = self.selection.plane.rows_on(table)
        rows = np.setdiff1d(np.flatnonzero(table.specified), shown, assume_unique=True)
        if len(rows):
            self.choose(row=int(rows[rows.searchsorted(row) % len(rows)]))

    def action_turn(self, axis: int) -> None:
        axes = list(self.selection.axes)
        count = self.brain.shape[-1] if axis == 2 else self.brain.input_count
        axes[axis] = (axes[axis] + 1) % count
        if axis < 2 and axes[0] == axes[1]:
            axes[axis] = (axes[axis] + 1) % count
        self.choose(axes=tuple(axes))

    def action_switch(self) -> None:
        self.inspector.switch(self.selection.neuron)

    def action_edit(self) -> None:
        self.inspector.session.set_training(False)
        self._edit_weight(self.brain, self.selection.weight)

    @flow
    async def _edit_weight(self, brain: Brain, weight: Weight) -> None:
        def accept(typed: str) -> Brain:
            return scored(with_weight(brain, weight, typed))

        value = f"{weight.value(brain.network):.6g}"
        if edited := await ask(self, f"The {weight.name(brain)}", accept, value=value):
            self.inspector.session.edit(edited)
