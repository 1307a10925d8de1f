"""The picture of the chip on show, in which an input, a part or an output is chosen."""

from collections.abc import Callable
from dataclasses import dataclass

from rich.console import RenderableType
from rich.text import Text
from textual.binding import Binding
from textual.message import Message

from gatebrain.circuits.workbench.browsing import Spot
from gatebrain.circuits.workbench.state import Workbench
from gatebrain.ui.widgets.picture import Picture


class SchematicPanel(Picture):
    """It draws the workbench's state, and calls `changed` after changing what is chosen."""

    BINDINGS = [
        Binding("up,left", "move(-1)", show=False),
        Binding("down,right", "move(1)", show=False),
    ]

    @dataclass
    class Clicked(Message):
        """A click on an input, a part or an output, and perhaps on one `pin` of the part."""

        spot: Spot
        pin: str = ""

    def __init__(self, bench: Workbench, changed: Callable[[], object]) -> None:
        super().__init__(self._draw, "schematic", "Circuit", scrolls=True)
        self.bench, self.changed = bench, changed
        self.natural_size = (40, 10)  # of the whole picture, with the border
        self.is_in_gate = False  # it shows the network's answer for one gate

    def prepare(self) -> None:
        """Lay the chip out if it has changed, set the captions, and scroll to what is chosen."""

    def spots(self) -> list[Spot]:
        view = self.bench.view
        counts = (
            ("input", len(view.ports[0])),
            ("part", len(view)),
            ("output", len(view.ports[1])),
        )
        return [Spot(kind, n) for kind, count in counts for n in range(count)]  # type: ignore[arg-type]

    def _draw(self, width: int, height: int) -> RenderableType:
        return Text("\n".join(f"{s == self.bench.chosen} {s}" for s in self.spots()))

    def action_move(self, by: int) -> None:
        if spots := self.spots():
            self.bench.choose(spots[(spots.index(self.bench.chosen) + by) % len(spots)])
            self.changed()

    def go_in(self) -> None:
        """Into the chosen part: a chip, or a gate."""
        if self.bench.chosen.kind == "part":
            self.bench.enter(self.bench.chosen.number)

    def go_out(self) -> None:
        self.bench.leave()
