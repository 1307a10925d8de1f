"""The views of the Inspect screen."""

from functools import partial
from typing import TYPE_CHECKING, ClassVar

from rich.console import Group, RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical

from gatebrain.analysis.margins import noise_margins, wire_tolerance
from gatebrain.analysis.neurons import (
    Anatomy,
    Neuron,
    hidden_neurons,
    sum_names,
    value_names,
    with_weight,
)
from gatebrain.analysis.step import Step
from gatebrain.analysis.surfaces import Plane
from gatebrain.brains.brain import Brain
from gatebrain.display import neurons as show
from gatebrain.display import surfaces
from gatebrain.display.answers import gate_grid
from gatebrain.display.diagram import diagram, window
from gatebrain.display.explanation import Explanation, page_text
from gatebrain.display.palette import Palette, ink
from gatebrain.display.sentences import answer_line
from gatebrain.display.worksheet import worksheet
from gatebrain.tables.gates import GATES
from gatebrain.tui.background import Latest
from gatebrain.tui.widgets.picture import Picture
from gatebrain.tui.widgets.rows import Rows

if TYPE_CHECKING:
    from gatebrain.tui.screens.inspect import InspectPage

ROW_KEYS = [
    Binding("left", "screen.row(-1)", "Row", key_display="←→"),
    Binding("right", "screen.row(1)", "Next row", show=False),
]
SWITCH_KEY = Binding(
    "x", "screen.switch", "Off/on", tooltip="Switch the chosen neuron off, or on again"
)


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


class WeightsView(View):
    NAME = "Weights"
    BINDINGS = [
        Binding("up", "move(-1, 0)", "Choose", key_display="↑↓←→"),
        Binding("down", "move(1, 0)", "Down", show=False),
        Binding("left", "move(0, -1)", "Left", show=False),
        Binding("right", "move(0, 1)", "Right", show=False),
        Binding(
            "e,enter", "edit", "Edit", key_display="e", tooltip="Type a new value for this weight"
        ),
    ]
    index = row = column = 0

    def compose(self) -> ComposeResult:
        self.map = Picture(self._maps, "map", "Weights")
        yield Horizontal(self.map, self.answers())

    def update(self) -> None:
        self.index = min(self.index, len(self.brain.shape) - 2)
        grid = self.brain.network.layers[self.index].with_biases
        self.row, self.column = min(self.row, len(grid) - 1), min(self.column, grid.shape[1] - 1)
        self.map.caption(
            f"{self._weight_name} = {grid[self.row, self.column]:.6g}",
            f"{self.brain.score} rows right",
        )

    @property
    def _weight_name(self) -> str:
        sources, target = (
            value_names(self.brain, self.index - 1),
            sum_names(self.brain, self.index)[self.row],
        )
        return (
            f"Weight from {sources[self.column]} to {target}"
            if self.column < len(sources)
            else f"Bias of {target}"
        )

    def _maps(self, width: int, height: int) -> RenderableType:
        """The chosen layer, and as many of its neighbours as fit whole."""
        layers = self.brain.network.layers
        whole = max(
            1,
            sum(
                sum(len(x.weights) + 2 for x in layers[: n + 1]) <= height + 1
                for n in range(len(layers))
            ),
        )
        shown = range(whole) if self.index < whole else window(len(layers), 1, self.index)
        parts: list[RenderableType] = []
        for index in shown:
            cursor = (self.row, self.column) if index == self.index else None
            parts += [show.heat_map(self.brain, index, cursor, width, height, self.palette), Text()]
        return Group(*parts[:-1])

    def action_move(self, down: int, right: int) -> None:
        layers = self.brain.network.layers
        self.row, self.column = self.row + down, max(0, self.column + right)
        if not 0 <= self.row < len(layers[self.index].weights):
            self.index = (self.index + down) % len(layers)
            self.row = 0 if down > 0 else len(layers[self.index].weights) - 1
        self.page.redraw()

    @on(Picture.Picked)
    def _pick(self, event: Picture.Picked) -> None:
        if event.what[1:] == (self.index, self.row, self.column):
            self.action_edit()
        _, self.index, self.row, self.column = event.what
        self.page.redraw()

    def action_edit(self) -> None:
        self.page.host.attempt(self._edit)

    async def _edit(self) -> None:
        self.page.host.pacer.pause()
        value = self.brain.network.layers[self.index].with_biases[self.row, self.column]
        change = partial(with_weight, self.brain, self.index, self.row, self.column)
        if edited := await self.page.host.ask(self._weight_name, change, value=f"{value:.6g}"):
            self.page.session.edit(edited)


class SurfacesView(View):
    NAME = "Surfaces"
    BINDINGS = [
        Binding("a", "turn(0)", "Across", tooltip="Put the next input along the bottom"),
        Binding("b", "turn(1)", "Up", tooltip="Put the next input up the side"),
        Binding("down", "turn(2)", "Output", key_display="↓"),
        *ROW_KEYS,
    ]
    axes = (0, 1, 0)  # across, up, output

    def compose(self) -> ComposeResult:
        self.picture = Picture(self._draw, "planes", "Surfaces")
        yield self.picture

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "turn" or not self.brain.knows_gates

    def update(self) -> None:
        inputs, outputs = self.brain.shape[0], self.brain.shape[-1]
        across, up, output = self.axes[0] % inputs, self.axes[1] % inputs, self.axes[2] % outputs
        self.axes = across, (up + (up == across)) % inputs, output
        if self.brain.knows_gates:
            self.picture.caption(surfaces.KEY)
        else:
            others = f"other inputs as in {self.page.row_name}" * (inputs > 2)
            self.picture.caption(
                f"{self.brain.table.output_names[output]}: filled where it is above 0.5", others
            )

    def _draw(self, width: int, height: int) -> RenderableType:
        if self.brain.knows_gates:
            return surfaces.gate_surfaces(self.brain, width, height, self.palette)
        if self.brain.shape[0] < 2:
            return Text("A surface needs two inputs, and this table has one.")
        plane = Plane(tuple(self.brain.table.inputs[self.page.row].tolist()), *self.axes)
        return surfaces.plane_picture(self.brain, plane, width, height, self.palette)

    def action_turn(self, axis: int) -> None:
        across, up, output = (value + (n == axis) for n, value in enumerate(self.axes))
        self.axes = across, up, output
        self.page.redraw()


class StepView(View):
    NAME = "Step"
    BINDINGS = [
        Binding("enter", "turn(1)", "Next page"),
        Binding("backspace", "turn(-1)", "Back"),
        *ROW_KEYS,
        Binding(
            "w", "write", "Write file", tooltip="A Markdown worksheet, with or without answers"
        ),
    ]
    number = 0

    def compose(self) -> ComposeResult:
        self.text = Picture(self._draw, "working", "Step", scrolls=True)
        self.worked: Latest[Text] = Latest(self, self.page.host.redraw, rest=0)
        yield Horizontal(self.text, Picture(self._route, "route", "The network on this row"))

    def _route(self, width: int, height: int) -> RenderableType:
        row = self.brain.table.inputs[self.page.row]
        return diagram(self.page.anatomy, row, None, width, height, self.palette)

    def _draw(self, width: int, height: int) -> RenderableType:
        explanation = Explanation(Step(self.brain, self.page.row))
        pages = explanation.pages()
        self.number %= len(pages)
        title = f"{self.number + 1}/{len(pages)} {pages[self.number].title}"
        self.text.caption(title, explanation.limits or explanation.title)
        key = self.brain, self.page.row, self.number, self.palette
        return self.worked.ask(key, partial(page_text, pages[self.number], self.palette)) or Text()

    def action_turn(self, by: int) -> None:
        self.number += by
        self.text.scroll_home(animate=False)
        self.page.redraw()

    def action_write(self) -> None:
        self.page.host.attempt(self._write, Explanation(Step(self.brain, self.page.row)))

    async def _write(self, explanation: Explanation) -> None:
        kinds = {"blank": "for a student to fill in", "answers": "with all the working"}
        if kind := await self.page.host.ask("Which worksheet?", choices=kinds, placeholder=None):
            await self.page.host.write_file(
                "Write it to which file?",
                f"worksheet-{kind}.md",
                lambda _: worksheet(explanation, kind == "answers"),
            )


class MarginsView(View):
    NAME = "Margins"

    def compose(self) -> ComposeResult:
        self.proof: Latest[Text] = Latest(self, self.page.host.redraw)
        yield Picture(self._draw, "margins", "Noise margins")
        yield self.gate_strip()

    def _draw(self, width: int, height: int) -> RenderableType:
        if not self.brain.knows_gates:
            return Text("Noise margins are defined for the six gates only.")
        return self.proof.ask(
            (self.brain, self.palette), partial(_proof, self.brain, self.palette)
        ) or Text("Proving…")


def _proof(brain: Brain, palette: Palette) -> Text:
    return show.margins_text(noise_margins(brain), palette).append(
        f"\n\n{show.tolerance_sentence(wire_tolerance(brain))}"
    )


VIEWS = (NetworkView, NeuronsView, WeightsView, SurfacesView, StepView, MarginsView)
