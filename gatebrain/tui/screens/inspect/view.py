"""What the views of the Inspect screen share."""

from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding
from textual.containers import Vertical

from gatebrain.brains.brain import Brain
from gatebrain.display import surfaces
from gatebrain.display.answers import gate_grid
from gatebrain.display.palette import Palette
from gatebrain.tui.widgets.picture import Picture

if TYPE_CHECKING:
    from gatebrain.tui.screens.inspect import InspectPage

ROW_KEYS = [
    Binding("left", "screen.row(-1)", "Row", key_display="←→"),
    Binding("right", "screen.row(1)", "Next row", show=False),
]


class View(Vertical, can_focus=True):
    NAME: ClassVar[str]

    def __init__(self, page: "InspectPage") -> None:
        super().__init__(id=f"{self.NAME.lower()}-view")
        self.page = page

    @property
    def brain(self) -> Brain:
        return self.page.brain

    @property
    def palette(self) -> Palette:
        return self.page.palette

    def update(self) -> None:
        """Called just before it is drawn."""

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
