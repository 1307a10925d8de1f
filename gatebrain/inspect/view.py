"""What the views of the Inspect screen share: what they are shown, and what they may ask for."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from textual.binding import Binding
from textual.containers import Vertical
from textual.message import Message

from gatebrain.brains.brain import Brain
from gatebrain.brains.questions import row_text
from gatebrain.inspect.neurons.activity import Neuron, NeuronActivity
from gatebrain.inspect.surfaces.plane import Plane
from gatebrain.inspect.weights.weight import Weight
from gatebrain.tables.table import Array
from gatebrain.training.timeline import Timeline
from gatebrain.ui.answers import gate_grid
from gatebrain.ui.palette import Palette
from gatebrain.ui.themes import palette_of
from gatebrain.ui.widgets.picture import Drawn, Picture

ROW_KEYS = [
    Binding("left", "screen.row(-1)", "Row", key_display="←→"),
    Binding("right", "screen.row(1)", "Next row", show=False),
]
PLANE_KEYS = [
    Binding("g", "screen.slice('gate')", "Gate", tooltip="Draw the next gate"),
    Binding("g", "screen.slice('rows')", "Slice", tooltip="Give the other inputs other values"),
    Binding("X", "screen.turn(0)", "Axes", key_display="X Y", tooltip="The next input across"),
    Binding("Y", "screen.turn(1)", "Up", show=False, tooltip="The next input up the side"),
    Binding("Z", "screen.turn(2)", "Output", tooltip="Draw the next output"),
]
EDIT_KEY = Binding(
    "e,enter", "screen.edit", "Edit", key_display="e", tooltip="Type a value for this weight"
)
SWITCH_KEY = Binding(
    "x", "screen.switch", "Off/on", tooltip="Switch the chosen neuron off, or on again"
)
NUDGE = 0.25


class Selection(NamedTuple):
    """A brain and its run, with the row, the weight and the axes that are chosen."""

    activity: NeuronActivity
    latest: Brain
    timeline: Timeline
    row: int
    weight: Weight
    axes: tuple[int, int, int]  # the inputs that go across and up, and the output

    @property
    def neuron(self) -> Neuron:
        return self.weight.neuron(self.activity.brain.network)

    @property
    def plane(self) -> Plane:
        return Plane(tuple(self.inputs.tolist()), *self.axes)

    @property
    def inputs(self) -> Array:
        return np.asarray(self.activity.brain.table.inputs[self.row])

    @property
    def row_name(self) -> str:
        return row_text(self.activity.brain.table, self.inputs)


@dataclass
class Choose(Message):
    """Choose another row, neuron or weight."""

    row: int | None = None
    neuron: Neuron | None = None
    weight: Weight | None = None


@dataclass
class Move(Message):
    """Add these amounts to the weights of a brain of this shape."""

    amounts: Array
    shape: tuple[int, ...]

    @classmethod
    def of(cls, brain: Brain, weight: Weight, by: float) -> "Move":
        amounts = np.zeros(brain.network.parameters.size)
        amounts[weight.index(brain.network)] = by
        return cls(amounts, brain.shape)


class View(Vertical, can_focus=True):
    """It draws the `selection` that it is given. To change anything else, it posts a message."""

    NAME: ClassVar[str]
    STYLES: ClassVar[str] = ""

    def __init__(self, selection: Selection) -> None:
        super().__init__(id=type(self).__name__)
        self.selection = selection

    @property
    def brain(self) -> Brain:
        return self.selection.activity.brain

    @property
    def palette(self) -> Palette:
        return palette_of(self.app)

    def prepare(self) -> None:
        """Work out what to show from `selection`, and ask for any slow values."""

    def redraw(self) -> None:
        self.prepare()
        for widget in self.query(Drawn):
            widget.redraw()

    def take_focus(self) -> None:
        self.screen.set_focus(next((w for w in self.query("*") if w.can_focus), self))

    def answers(self) -> Picture:
        return Picture(
            lambda w, h: gate_grid(self.brain, w, h, self.palette), "grid", "What it answers now"
        )
