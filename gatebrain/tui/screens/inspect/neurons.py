"""The views that have a chosen neuron: Network and Neurons."""

from functools import partial
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical

from gatebrain.analysis.neurons import (
    Anatomy,
    Neuron,
    hidden_neurons,
    value_names,
)
from gatebrain.analysis.step import Step
from gatebrain.display import neurons as show
from gatebrain.display.diagram import diagram
from gatebrain.display.palette import ink
from gatebrain.display.sentences import answer_line
from gatebrain.tables.gates import GATES
from gatebrain.tui.background import Latest
from gatebrain.tui.screens.inspect.view import ROW_KEYS, View
from gatebrain.tui.widgets.picture import Picture
from gatebrain.tui.widgets.rows import Rows

if TYPE_CHECKING:
    from gatebrain.tui.screens.inspect import InspectPage

SWITCH_KEY = Binding(
    "x", "screen.switch", "Off/on", tooltip="Switch the chosen neuron off, or on again"
)


class NeuronView(View):
    """A view with a chosen neuron, whose role takes a moment to work out."""

    def __init__(self, page: "InspectPage") -> None:
        super().__init__(page)
        self.role: Latest[tuple[Neuron, Text]] = Latest(self, page.host.redraw)

    def role_text(self) -> Text:
        anatomy, neuron, palette = self.page.anatomy, self.page.neuron, self.palette
        if neuron.layer == len(self.brain.shape) - 2:
            return Text(
                answer_line(self.brain, self.brain.answer(self.brain.table.inputs[self.page.row]))
            )
        known = self.role.ask(
            (anatomy, neuron, palette), lambda: (neuron, show.neuron_role(anatomy, neuron, palette))
        )
        return known[1] if known and known[0] == neuron else Text("Fires on: …", ink(palette.muted))

    @property
    def neuron_name(self) -> str:
        return value_names(self.brain, self.page.neuron.layer)[self.page.neuron.unit]


class NetworkView(NeuronView):
    NAME = "Network"
    BINDINGS = [
        Binding("up", "neuron(-1)", "Neuron", key_display="↑↓"),
        Binding("down", "neuron(1)", "Next neuron", show=False),
        *ROW_KEYS,
        SWITCH_KEY,
    ]

    def compose(self) -> ComposeResult:
        self.picture, self.sum = (
            Picture(self._diagram, "diagram", "Network"),
            Picture(self._sum, "sum", "Sum"),
        )
        with Vertical(id="anatomy"):
            yield self.picture
            yield Vertical(self.sum, self.answers(), id="side")
        yield self.gate_strip()

    def update(self) -> None:
        self.picture.caption(
            f"Lit by {self.page.row_name}", "solid: positive · dashed: negative · ✗: dead or off"
        )
        self.sum.caption(f"{self.neuron_name}: weight × input")

    def _diagram(self, width: int, height: int) -> RenderableType:
        page = self.page
        return diagram(
            page.anatomy,
            self.brain.table.inputs[page.row],
            page.neuron,
            width,
            height,
            self.palette,
        )

    def _sum(self, width: int, height: int) -> RenderableType:
        room = height - (2 if width > 2 * show.TERM_WIDTH else 8)
        terms = show.neuron_sum(
            Step(self.brain, self.page.row), self.page.neuron, width, room, self.palette
        )
        return Group(terms, self.role_text())

    def action_neuron(self, by: int) -> None:
        sizes = self.brain.shape[1:]
        neurons = [Neuron(layer, unit) for layer, size in enumerate(sizes) for unit in range(size)]
        self.page.neuron = neurons[(neurons.index(self.page.neuron) + by) % len(neurons)]
        self.page.redraw()

    @on(Picture.Picked)
    def _pick(self, event: Picture.Picked) -> None:
        _, layer, unit = event.what
        if layer >= 0:
            self.page.neuron = Neuron(layer, unit)
        else:  # an input: go to the row in which it is flipped
            row = self.brain.table.inputs[self.page.row].copy()
            row[unit] = 1 - row[unit]
            if (index := self.brain.table.find(row)) is not None and self.brain.table.specified[
                index
            ]:
                self.page.row = index
        self.page.redraw()


class NeuronsView(NeuronView):
    NAME = "Neurons"
    BINDINGS = [SWITCH_KEY]

    def compose(self) -> ComposeResult:
        self.firing: Latest[dict[Neuron, str]] = Latest(self, self.page.host.redraw)
        self.list, self.detail = (
            Rows(self._line, "neurons", "Neurons"),
            Picture(self._detail, "role", "Neuron"),
        )
        yield self.list
        yield Horizontal(self.detail, self.answers(), id="below")

    def update(self) -> None:
        page, table = self.page, self.brain.table
        self.neurons = hidden_neurons(self.brain.network.architecture)
        rows = min(len(table), show.STRIP_ROWS)
        header = (
            f"value on {rows} of the rows"
            if rows < len(table)
            else "each row"
            if rows > 4
            else "rows"
        )
        if self.brain.knows_gates:
            header = "".join(f"{gate.label:5}" for gate in GATES)
        self.strip_width = max(rows + rows // 4, len(header)) + 1
        self.list.caption("What each hidden neuron computes")
        title = Text(f"{'':6}{header:{self.strip_width}}fires on", ink(self.palette.muted))
        self.list.show(len(self.neurons), title, "This network has no hidden neurons.")
        if self.neurons:
            page.neuron = page.neuron if page.neuron in self.neurons else self.neurons[0]
            self.list.cursor = self.neurons.index(page.neuron)
            near = self.neurons[max(0, self.list.cursor - 48) : self.list.cursor + 48]
            self.firing.ask((page.anatomy, near[0]), partial(_firing_texts, page.anatomy, near))
        self.detail.caption(self.neuron_name, f"{self.brain.score} rows right")

    def _line(self, index: int) -> Text:
        neuron = self.neurons[index]
        line = Text(f"{value_names(self.brain, neuron.layer)[neuron.unit]:6}")
        line.append_text(show.activity_strip(self.page.anatomy, neuron, self.palette))
        line.align("left", 6 + self.strip_width)
        line.append((self.firing.result or {}).get(neuron, "…"))
        line.truncate(self.list.text_width, overflow="ellipsis")
        return line

    def _detail(self, width: int, height: int) -> RenderableType:
        return Group(
            self.role_text(), Text(show.limits_note(self.page.anatomy), ink(self.palette.muted))
        )

    def on_rows_moved(self) -> None:
        self.page.neuron = self.neurons[self.list.cursor]
        self.page.redraw()


def _firing_texts(anatomy: Anatomy, neurons: list[Neuron]) -> dict[Neuron, str]:
    return {neuron: show.firing_text(anatomy, neuron) for neuron in neurons}
