"""The views that have a chosen neuron: Numbers and Neurons."""

from functools import partial

from rich.console import Group, RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical

from gatebrain.inspect.backprop.step import BackpropStep
from gatebrain.inspect.diagram import diagram
from gatebrain.inspect.neurons import picture as show
from gatebrain.inspect.neurons.activity import (
    Neuron,
    NeuronActivity,
    hidden_neurons,
    value_names,
)
from gatebrain.inspect.view import ROW_KEYS, SWITCH_KEY, Choose, Selection, View
from gatebrain.tables.gates import GATES
from gatebrain.ui.background import SlowValue
from gatebrain.ui.palette import ink
from gatebrain.ui.sentences import answer_line
from gatebrain.ui.widgets.picture import Picture
from gatebrain.ui.widgets.rows import Rows


class NeuronView(View):
    """A view with a chosen neuron, whose role takes a moment to work out."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.role: SlowValue[tuple[Neuron, Text]] = SlowValue(self, self.redraw)

    @property
    def _is_output(self) -> bool:
        return self.selection.neuron.layer == len(self.brain.shape) - 2

    @property
    def neuron_name(self) -> str:
        layer, unit = self.selection.neuron
        return value_names(self.brain, layer)[unit]

    def prepare(self) -> None:
        activity, neuron, palette = self.selection.activity, self.selection.neuron, self.palette
        if not self._is_output:
            key = activity, neuron, palette
            self.role.ask(key, lambda: (neuron, show.neuron_role(activity, neuron, palette)))

    def role_text(self) -> Text:
        if self._is_output:
            return Text(answer_line(self.brain, self.brain.answer(self.selection.inputs)))
        if self.role.result and self.role.result[0] == self.selection.neuron:
            return self.role.result[1]
        return Text("Fires …", ink(self.palette.muted))


class NumbersView(NeuronView):
    """The diagram lit by one row, and the chosen neuron's sum."""

    NAME = "Numbers"
    STYLES = """
    #side { height: 7; }
    InspectPage.-wide #anatomy { layout: horizontal; }
    InspectPage.-wide #side { width: 36; height: 1fr; }
    InspectPage.-wide #sum { padding: 0 1; }
    InspectPage.-wide #side #grid { height: 10; }
    InspectPage.gates.-wide.-short #side #grid { display: none; }
    """
    BINDINGS = [
        Binding("up", "screen.neuron(-1)", "Neuron", key_display="↑↓"),
        Binding("down", "screen.neuron(1)", "Next neuron", show=False),
        *ROW_KEYS,
        Binding("i", "screen.numbers", "Pictures"),
        SWITCH_KEY,
    ]

    def compose(self) -> ComposeResult:
        self.picture = Picture(self._diagram, "diagram", "Network")
        self.sum = Picture(self._sum, "sum", "Sum")
        with Vertical(id="anatomy"):
            yield self.picture
            yield Vertical(self.sum, self.answers(), id="side")

    def prepare(self) -> None:
        super().prepare()
        key = "solid: positive · dashed: negative · ✗: dead or off"
        self.picture.caption(f"Lit by {self.selection.row_name}", key)
        self.sum.caption(f"{self.neuron_name}: weight × input")

    def _diagram(self, width: int, height: int) -> RenderableType:
        activity, neuron = self.selection.activity, self.selection.neuron
        return diagram(activity, self.selection.inputs, neuron, width, height, self.palette)

    def _sum(self, width: int, height: int) -> RenderableType:
        row, neuron = self.selection.row, self.selection.neuron
        room = height - (2 if width > 2 * show.TERM_WIDTH else 8)
        terms = show.neuron_sum(BackpropStep(self.brain, row), neuron, width, room, self.palette)
        return Group(terms, self.role_text())

    @on(Picture.Picked)
    def _pick(self, event: Picture.Picked) -> None:
        _, layer, unit = event.what
        if layer >= 0:
            self.post_message(Choose(neuron=Neuron(layer, unit)))
        else:  # an input: go to the row in which it is flipped
            row = self.selection.inputs.copy()
            row[unit] = 1 - row[unit]
            self.post_message(Choose(row=self.brain.table.find(row)))


class NeuronsView(NeuronView):
    """A line for each hidden neuron: its value on each row, and when it fires."""

    NAME = "Neurons"
    STYLES = """
    #role { padding: 0 1; }
    #below { height: 6; }
    InspectPage.-wide #below { height: 10; }
    InspectPage.guided.-short #below { height: 4; }
    """
    BINDINGS = [SWITCH_KEY]

    def compose(self) -> ComposeResult:
        self.neurons: list[Neuron] = []
        self.firing: SlowValue[dict[Neuron, str]] = SlowValue(self, self.redraw)
        self.list = Rows(self._line, "neurons", "What each hidden neuron computes")
        self.detail = Picture(self._detail, "role", "Neuron")
        yield self.list
        yield Horizontal(self.detail, self.answers(), id="below")

    def prepare(self) -> None:
        super().prepare()
        activity = self.selection.activity
        self.neurons = hidden_neurons(self.brain.network.architecture)
        rows = min(len(self.brain.table), show.STRIP_ROWS)
        if self.brain.knows_gates:
            header = "".join(f"{gate.label:5}" for gate in GATES)
        elif rows < len(self.brain.table):
            header = f"value on {rows} of the rows"
        else:
            header = "each row" if rows > 4 else "rows"
        self.strip_width = max(rows + rows // 4, len(header)) + 1
        title = Text(f"{'':6}{header:{self.strip_width}}fires", ink(self.palette.muted))
        self.list.show(len(self.neurons), title, "This network has no hidden neurons.")
        if self.neurons:
            near = self.neurons[max(0, self.list.cursor - 48) : self.list.cursor + 48]
            self.firing.ask((activity, near[0]), partial(_firing_texts, activity, near))
        self.detail.caption(self.neuron_name, self.brain.score.in_words)

    def _line(self, index: int) -> Text:
        neuron = self.neurons[index]
        line = Text(f"{value_names(self.brain, neuron.layer)[neuron.unit]:6}")
        line.append_text(show.activity_strip(self.selection.activity, neuron, self.palette))
        line.align("left", 6 + self.strip_width)
        line.append((self.firing.result or {}).get(neuron, "…"))
        line.truncate(self.list.text_width, overflow="ellipsis")
        return line

    def _detail(self, width: int, height: int) -> RenderableType:
        limits = show.limits_note(self.selection.activity)
        return Group(self.role_text(), Text(limits, ink(self.palette.muted)))

    def on_rows_moved(self) -> None:
        if self.neurons:
            self.post_message(Choose(neuron=self.neurons[self.list.cursor]))

    def take_focus(self) -> None:
        """The list starts on the neuron that is chosen, if that is a hidden one."""
        super().take_focus()
        if self.selection.neuron in self.neurons:
            self.list.move_to(self.neurons.index(self.selection.neuron))
        self.on_rows_moved()


def _firing_texts(activity: NeuronActivity, neurons: list[Neuron]) -> dict[Neuron, str]:
    return {neuron: show.firing_text(activity, neuron) for neuron in neurons}
