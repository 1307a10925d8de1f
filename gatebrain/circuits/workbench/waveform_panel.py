"""The panel that shows a clocked circuit's wires over time."""

from collections.abc import Callable

from rich.console import RenderableType

from gatebrain.circuits import reports
from gatebrain.circuits.workbench.questions import Dialogue
from gatebrain.circuits.workbench.state import Workbench
from gatebrain.ui.themes import palette_of
from gatebrain.ui.widgets.picture import Picture


class WaveformPanel(Picture):
    """The ports, and any wires that are watched, at each of the latest clocks."""

    def __init__(self, bench: Workbench, changed: Callable[[], object]) -> None:
        super().__init__(self._draw, "waveform", "Clocks")
        self.bench, self.changed = bench, changed

    @property
    def wanted_height(self) -> int:
        """With its border."""
        return 3 + len(reports.waveform_rows(self.bench.circuit))

    def _draw(self, width: int, height: int) -> RenderableType:
        return reports.waveform(self.bench.live, width, height, palette_of(self.app))


def watch_wire(bench: Workbench) -> Dialogue:
    yield from ()
