"""The Neurons view, and what it shares with Numbers."""

from functools import cached_property, partial

from rich.console import Group, RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from gatebrain.inspect.neurons import picture as show
from gatebrain.inspect.neurons.description import when_it_fires
from gatebrain.inspect.view import SWITCH_KEY, View
from gatebrain.tables.gates import GATES
from gatebrain.ui.activity import Neuron, NeuronActivity, hidden_neurons
from gatebrain.ui.background import SlowValue
from gatebrain.ui.palette import ink
from gatebrain.ui.sentences import answer_line
from gatebrain.ui.widgets.picture import Picture
from gatebrain.ui.widgets.rows import Rows


class NeuronView(View):
    """A view with a chosen neuron, whose role takes a moment to work out."""

    @cached_property
    def role(self) -> SlowValue[tuple[Neuron, Text]]:
        return SlowValue(self, self.redraw)

    @property
    def _is_output(self) -> bool:
        return self.selection.neuron.layer == len(self.brain.shape) - 2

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


class NeuronsView(NeuronView):
    """A line for each hidden neuron: its value on each row, and when it fires."""

    HELP = """Neurons: each one's value on every row, and when it fires. Switch one off with x to
    see what it was for."""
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
        # The list may be painted late, when the selection is already of another brain.
        activity = self.listed = self.selection.activity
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
        self.detail.caption(self.selection.neuron.name(self.brain), self.brain.score.in_words)

    def _line(self, index: int) -> Text:
        neuron = self.neurons[index]
        line = Text(f"{neuron.name(self.listed.brain):6}")
        line.append_text(show.activity_strip(self.listed, neuron, self.palette))
        line.align("left", 6 + self.strip_width)
        line.append((self.firing.result or {}).get(neuron, "…"))
        line.truncate(self.list.text_width, overflow="ellipsis")
        return line

    def _detail(self, width: int, height: int) -> RenderableType:
        limits = show.limits_note(self.selection.activity)
        return Group(self.role_text(), Text(limits, ink(self.palette.muted)))

    def on_rows_moved(self) -> None:
        if self.neurons:
            self.choose_neuron(self.neurons[self.list.cursor])

    def take_focus(self) -> None:
        """The list starts on the neuron that is chosen, if that is a hidden one."""
        super().take_focus()
        if self.selection.neuron in self.neurons:
            self.list.move_to(self.neurons.index(self.selection.neuron))
        self.on_rows_moved()


def _firing_texts(activity: NeuronActivity, neurons: list[Neuron]) -> dict[Neuron, str]:
    return {neuron: when_it_fires(activity, neuron) for neuron in neurons}
