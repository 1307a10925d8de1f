"""What the views of the Inspect screen share: what they are shown, and what they may ask for."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from textual.binding import Binding
from textual.containers import Vertical
from textual.message import Message

from gatebrain.analysis.neurons import Neuron, NeuronActivity
from gatebrain.brains.brain import Brain
from gatebrain.brains.questions import row_text
from gatebrain.display import surfaces
from gatebrain.display.answers import gate_grid
from gatebrain.display.palette import Palette
from gatebrain.tables.table import Array
from gatebrain.tui.themes import palette_of
from gatebrain.tui.widgets.picture import Drawn, Picture

ROW_KEYS = [
    Binding("left", "screen.row(-1)", "Row", key_display="←→"),
    Binding("right", "screen.row(1)", "Next row", show=False),
]


class Selection(NamedTuple):
    """A brain, with the row of its table and the neuron that are chosen."""

    activity: NeuronActivity
    row: int
    neuron: Neuron

    @property
    def inputs(self) -> Array:
        return np.asarray(self.activity.brain.table.inputs[self.row])

    @property
    def row_name(self) -> str:
        return row_text(self.activity.brain.table, self.inputs)


@dataclass
class Choose(Message):
    """Choose another row, or another neuron."""

    row: int | None = None
    neuron: Neuron | None = None


class View(Vertical, can_focus=True):
    """It draws the `selection` that it is given. To change anything else, it posts a message."""

    NAME: ClassVar[str]

    def __init__(self, selection: Selection) -> None:
        super().__init__(id=self.NAME.lower() + "-view")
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

    def gate_strip(self) -> Picture:
        return Picture(
            lambda w, h: surfaces.gate_surfaces(self.brain, w, h, self.palette),
            "strip",
            surfaces.KEY,
        )

    def answers(self) -> Picture:
        return Picture(
            lambda w, h: gate_grid(self.brain, w, h, self.palette), "grid", "What it answers now"
        )
