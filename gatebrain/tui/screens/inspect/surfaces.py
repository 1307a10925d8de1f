"""The views of what happens between 0 and 1: Surfaces and Margins."""

from functools import partial

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from gatebrain.analysis.margins import noise_margins, wire_tolerance
from gatebrain.analysis.surfaces import Plane
from gatebrain.brains.brain import Brain
from gatebrain.display import neurons as show
from gatebrain.display import surfaces
from gatebrain.display.palette import Palette
from gatebrain.tui.background import SlowValue
from gatebrain.tui.screens.inspect.view import ROW_KEYS, View
from gatebrain.tui.widgets.picture import Picture


class SurfacesView(View):
    """The output over the square of two inputs."""

    NAME = "Surfaces"
    BINDINGS = [
        Binding("a", "turn(0)", "Across", tooltip="Put the next input along the bottom"),
        Binding("b", "turn(1)", "Up", tooltip="Put the next input up the side"),
        Binding("down", "turn(2)", "Output", key_display="↓"),
        *ROW_KEYS,
    ]

    def compose(self) -> ComposeResult:
        self.axes = [0, 1, 0]  # across, up, output
        self.picture = Picture(self._draw, "planes", "Surfaces")
        yield self.picture

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "turn" or not self.brain.knows_gates

    def prepare(self) -> None:
        inputs, outputs = self.brain.shape[0], self.brain.shape[-1]
        across, up, output = self.axes[0] % inputs, self.axes[1] % inputs, self.axes[2] % outputs
        if up == across:
            up = (up + 1) % inputs
        self.axes = [across, up, output]
        if self.brain.knows_gates:
            self.picture.caption(surfaces.KEY)
        else:
            others = f"other inputs as in {self.selection.row_name}" if inputs > 2 else ""
            key = "filled above 0.5, ░ undecided"
            if self.brain.table.quantities:
                key = "filled in the upper half of its range"
            self.picture.caption(f"{self.brain.table.output_names[output]}: {key}", others)

    def _draw(self, width: int, height: int) -> RenderableType:
        if self.brain.knows_gates:
            return surfaces.gate_surfaces(self.brain, width, height, self.palette)
        if self.brain.shape[0] < 2:
            return Text("A surface needs two inputs, and this table has one.")
        plane = Plane(tuple(self.selection.inputs.tolist()), *self.axes)
        return surfaces.plane_picture(self.brain, plane, width, height, self.palette)

    def action_turn(self, axis: int) -> None:
        self.axes[axis] += 1
        self.redraw()


class MarginsView(View):
    """How far A and B may stray, as proven for each gate."""

    NAME = "Margins"

    def compose(self) -> ComposeResult:
        self.proof: SlowValue[Text] = SlowValue(self, self.redraw)
        yield Picture(self._draw, "margins", "Noise margins")
        yield self.gate_strip()

    def _draw(self, width: int, height: int) -> RenderableType:
        if not self.brain.knows_gates:
            return Text("Noise margins are defined for the six gates only.")
        return self.proof.result or Text("Proving…")

    def prepare(self) -> None:
        if self.brain.knows_gates:
            self.proof.ask((self.brain, self.palette), partial(_proof, self.brain, self.palette))


def _proof(brain: Brain, palette: Palette) -> Text:
    return show.margins_text(noise_margins(brain), palette).append(
        f"\n\n{show.tolerance_sentence(wire_tolerance(brain))}"
    )
