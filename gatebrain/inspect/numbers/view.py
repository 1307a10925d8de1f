"""The Numbers view, which shares Network's tab."""

import numpy as np
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical

from gatebrain.inspect.backprop.step import BackpropStep
from gatebrain.inspect.neurons.activation_curve import activation_curve
from gatebrain.inspect.neurons.view import NeuronView
from gatebrain.inspect.view import ROW_KEYS, SWITCH_KEY
from gatebrain.ui.activity import Neuron, value_names
from gatebrain.ui.canvas import Canvas, abbreviated
from gatebrain.ui.diagram import diagram
from gatebrain.ui.palette import Palette, ink
from gatebrain.ui.widgets.picture import Picture

TERM_WIDTH, CURVE_WIDTH, CURVE_HEIGHT = 25, 24, 6


class NumbersView(NeuronView):
    """The diagram lit by one row, and the chosen neuron's sum."""

    HELP = "In Network, press i for the numbers on one row, and the chosen neuron's sum."
    HELP += " Beside the sum is its activation's curve, on which ● is where the sum is now."
    STYLES = """
    #side { height: 7; }
    InspectPage.-wide #anatomy { layout: horizontal; }
    InspectPage.-wide #side { width: 36; height: 1fr; }
    InspectPage.-wide #sum { padding: 0 1; }
    InspectPage.-wide #side #grid { height: 10; }
    InspectPage.gates.-wide.-short #side #grid { display: none; }
    """
    BINDINGS = [
        Binding("up", "neuron(-1)", "Neuron", key_display="↑↓"),
        Binding("down", "neuron(1)", "Next neuron", show=False),
        *ROW_KEYS,
        Binding("i", "screen.show('network')", "Pictures"),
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
        neuron = self.selection.neuron
        results = neuron_results(BackpropStep(self.brain, self.selection.row), neuron)
        z, value, delta = results.values()
        name = self.brain.network.layers[neuron.layer].activation.name
        outcome = f"{name}({z}) = {value} · δ {delta}"
        self.sum.caption(f"{neuron.name(self.brain)}: weight × input", outcome)

    def _diagram(self, width: int, height: int) -> RenderableType:
        activity, neuron = self.selection.activity, self.selection.neuron
        return diagram(activity, self.selection.inputs, neuron, width, height, self.palette)

    def _sum(self, width: int, height: int) -> RenderableType:
        step, neuron = BackpropStep(self.brain, self.selection.row), self.selection.neuron
        if width <= 2 * TERM_WIDTH:  # a tall panel, with the curve below the sum
            bold = ink(self.palette.accent, bold=True)
            lines = CURVE_HEIGHT if height > 20 else 4
            terms = neuron_sum(step, neuron, width, height - 8 - lines, self.palette)
            curve = neuron_curve(step, neuron, width, lines, self.palette)
            totals = [
                Text(f"{name} {number:>{TERM_WIDTH - len(name) - 1}}", bold)
                for name, number in neuron_results(step, neuron).items()
            ]
            return Group(terms, *totals, curve, self.role_text())
        left, pair = width - CURVE_WIDTH - 1, Table.grid(padding=(0, 1))
        pair.add_column(width=left)
        pair.add_column(width=CURVE_WIDTH)
        pair.add_row(
            neuron_sum(step, neuron, left, height - 2, self.palette),
            neuron_curve(step, neuron, CURVE_WIDTH, height - 2, self.palette),
        )
        return Group(pair, self.role_text())

    @on(Picture.Picked)
    def _pick(self, event: Picture.Picked) -> None:
        _, layer, unit = event.what
        if layer >= 0:
            self.choose_neuron(Neuron(layer, unit))
        elif unit < self.brain.input_count:  # an input: go to the row in which it is flipped
            table, flipped = self.brain.table, self.selection.inputs.copy()
            flipped[unit] = 1 - flipped[unit]
            row = table.find(flipped)
            if row is not None and table.specified[row]:
                self.choose(row=row)


def _sum_in_use(step: BackpropStep, neuron: Neuron) -> int:
    """Which of its layer's sums is a neuron's: of a maxout's two, the larger."""
    each = step.brain.network.layers[neuron.layer].activation.sums_per_unit
    own = step.trace.sums[neuron.layer][neuron.unit * each :][:each, 0]
    return neuron.unit * each + int(own.argmax())


def neuron_curve(
    step: BackpropStep, neuron: Neuron, width: int, height: int, palette: Palette
) -> Canvas:
    activation = step.brain.network.layers[neuron.layer].activation
    sums, index = step.trace.sums[neuron.layer][:, 0], _sum_in_use(step, neuron)
    return activation_curve(activation, sums, index, width, height, palette)


def neuron_sum(
    step: BackpropStep, neuron: Neuron, width: int, height: int, palette: Palette
) -> Text:
    """A neuron's sum on one row, as weight × input."""
    brain, muted = step.brain, ink(palette.muted)
    layer = brain.network.layers[neuron.layer]
    inputs, names = step.trace.values[neuron.layer][:, 0], value_names(brain, neuron.layer - 1)
    index = _sum_in_use(step, neuron)
    terms = layer.weights[index] * inputs
    across = max(1, (width + 1) // (TERM_WIDTH + 1))
    room = max(3, across * height) - bool(layer.biases.size)
    shown = np.sort(np.argsort(-np.abs(terms), kind="stable")[: room - (len(terms) > room)])
    cells = [
        Text.assemble(
            (abbreviated(names[i], 5), muted),
            (f"{weight:5.2f}", ink(palette.high if weight > 0 else palette.low)),
            f" ×{inputs[i] + 0:5.2f} ={terms[i] + 0:6.2f}",
        )
        for i, weight in zip(shown.tolist(), layer.weights[index, shown].tolist())
    ]
    if len(shown) < len(terms):
        label = f"{len(terms) - len(shown)} smaller terms"
        cells.append(Text.assemble((f"{label:19}", muted), f"{np.delete(terms, shown).sum():6.2f}"))
    if layer.biases.size:
        cells.append(Text.assemble((f"{'bias':19}", muted), f"{layer.biases[index, 0]:6.2f}"))
    rule = Text.assemble(("│", muted))
    lines = [rule.join(cells[n : n + across]) for n in range(0, len(cells), across)]
    return Text("\n").join(lines)


def neuron_results(step: BackpropStep, neuron: Neuron) -> dict[str, str]:
    """A neuron's sum, its value and its error term, each under its name."""
    activation = step.brain.network.layers[neuron.layer].activation
    trace, index = step.trace, _sum_in_use(step, neuron)
    which = "sum" if activation.sums_per_unit == 1 else "larger sum"
    return {
        f"{which} z": f"{trace.sums[neuron.layer][index, 0]:.2f}",
        f"{activation.name}(z)": f"{trace.values[neuron.layer + 1][neuron.unit, 0] + 0:.2f}",
        "error term δ": f"{trace.deltas[neuron.layer][index, 0] + 0:.3g}",
    }
