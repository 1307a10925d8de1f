"""One step of learning written out page by page, each formula with its numbers."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from rich.text import Text

from gatebrain.analysis.neurons import sum_names, value_names
from gatebrain.analysis.step import NUDGE, Step
from gatebrain.brains.questions import row_text
from gatebrain.display.palette import Palette, ink
from gatebrain.nn import Array
from gatebrain.nn.activations import LEAK

SHOWN = 16  # units of a layer, and terms of a sum

_RULES = {
    "relu": ("max(z, 0)", "1 if z > 0, else 0"),
    "leaky-relu": (f"z if z > 0, else {LEAK}·z", f"1 if z > 0, else {LEAK}"),
    "prelu": ("z if z > 0, else slope·z", "1 if z > 0, else the slope"),
    "abs": ("|z|", "the sign of z"),
    "maxout": ("the larger of its two sums", "1 for the larger sum, else 0"),
    "sigmoid": ("1 / (1 + e^-z)", "a·(1 - a)"),
    "tanh": ("tanh(z)", "1 - a²"),
    "linear": ("z", "1"),
    "softmax": ("e^z / Σ e^z", ""),
}


class Line(NamedTuple):
    name: str
    working: str
    value: float
    remark: str = ""


class Page(NamedTuple):
    title: str
    rule: str
    lines: Callable[[], Iterator[Line]]  # worked out only for the pages that are shown


def number(value: float) -> str:
    return f"{value + 0:.6g}"


def _factor(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)


def _products(left: Array, right: Array) -> str:
    terms = [f"{_factor(a)}·{_factor(b)}" for a, b in zip(left[:SHOWN], right[:SHOWN])]
    if len(left) > SHOWN:
        terms.append(f"[{len(left) - SHOWN} more terms: {number(left[SHOWN:].dot(right[SHOWN:]))}]")
    return " + ".join(terms)


class Explanation:
    def __init__(self, step: Step) -> None:
        self.step, self.brain = step, step.brain
        self.layers = step.brain.network.layers
        self.row = step.brain.table.inputs[step.row]
        self.title = f"One step of learning on {row_text(step.brain.table, self.row)}"

    @property
    def limits(self) -> str:
        large = max(self.brain.shape) > SHOWN or any(len(x.weights) > SHOWN for x in self.layers)
        return (
            f"Too large to write out whole: each layer's first {SHOWN} are shown." if large else ""
        )

    def pages(self) -> list[Page]:
        last, step = len(self.layers) - 1, self.step
        pages = [Page("The inputs", "Each input x is fed in as a = x·scale + shift.", self._inputs)]
        for index, layer in enumerate(self.layers):
            rule = f"z = Σ weight·input + bias. Then a = {_RULES[layer.activation.name][0]}."
            pages.append(
                Page(f"Forward through {self._place(index)}", rule, partial(self._forward, index))
            )
        pages.append(Page("The error", self._loss_rule(), self._error))
        pages.append(Page("The output's error term", self._delta_rule(), self._output_deltas))
        for index in reversed(range(last)):
            slope = _RULES[self.layers[index].activation.name][1]
            rule = f"δ = (Σ onward weight·onward δ)·f'(z), where f'(z) is {slope}."
            pages.append(
                Page(f"Error terms of {self._place(index)}", rule, partial(self._deltas, index))
            )
        for index in reversed(range(last + 1)):
            rule = (
                "dE/dw = δ·input, and dE/dbias = δ. The check nudges the weight by "
                f"h = {NUDGE:g} each way: (E₊ - E₋) / 2h."
            )
            pages.append(
                Page(f"Gradients of {self._place(index)}", rule, partial(self._gradients, index))
            )
        rule = f"Plain gradient descent: new = old - rate·gradient, with rate {step.rate:g}. "
        pages.append(Page("The update", rule + self._optimizer_note(), self._update))
        return pages

    def _place(self, index: int) -> str:
        if index == len(self.layers) - 1:
            return "the output layer"
        return "the hidden layer" if len(self.layers) == 2 else f"hidden layer {index + 1}"

    def _inputs(self) -> Iterator[Line]:
        scale, shift = (array[:, 0] for array in self.brain.encoding)
        for i, name in enumerate(self.brain.table.input_names[:SHOWN]):
            working = f"{_factor(self.row[i])}·{number(scale[i])} + {_factor(shift[i])}"
            yield Line(f"a({name})", working, self.step.trace.values[0][i, 0])

    def _forward(self, index: int) -> Iterator[Line]:
        layer, trace = self.layers[index], self.step.trace
        each, units = layer.activation.sums_per_unit, value_names(self.brain, index)
        z = trace.sums[index][:, 0]
        for j, name in enumerate(sum_names(self.brain, index)[:SHOWN]):
            working = _products(layer.weights[j], trace.values[index][:, 0])
            yield Line(
                f"z({name})",
                working + "".join(f" + {_factor(b[0])}" for b in layer.biases[j : j + 1]),
                z[j],
            )
            if j % each == each - 1:
                call = f"{layer.activation.name}({', '.join(map(number, z[j + 1 - each : j + 1]))})"
                yield Line(f"a({units[j // each]})", call, trace.values[index + 1][j // each, 0])

    def _taught(self) -> list[tuple[int, float, float]]:
        """Each taught output's number, value and target."""
        y, example = self.step.trace.values[-1][:, 0], self.step.example
        return [
            (k, y[k], example.targets[k, 0]) for k in example.taught[:, 0].nonzero()[0].tolist()
        ]

    @property
    def _is_class_entropy(self) -> bool:
        return (
            self.step.loss_name == "cross-entropy" and self.layers[-1].activation.name == "softmax"
        )

    def _loss_rule(self) -> str:
        if self._is_class_entropy:
            return "Cross-entropy: E = -ln(a) of the right class."
        rule = {
            "cross-entropy": "Cross-entropy: E = -ln(a) for a target t of 1, -ln(1 - a) for 0",
            "squared": "Squared error: E = (a - t)², for the target t",
            "absolute": "Absolute error: E = |a - t|, for the target t",
        }[self.step.loss_name]
        return rule + (", averaged over the taught outputs." if len(self._taught()) > 1 else ".")

    def _error(self) -> Iterator[Line]:
        terms = []
        for _, y, t in self._taught():
            if self.step.loss_name != "cross-entropy":
                pattern = "({} - {:g})²" if self.step.loss_name == "squared" else "|{} - {:g}|"
                terms.append(pattern.format(number(y), t))
            elif t or not self._is_class_entropy:
                terms.append(f"-ln({number(y)})" if t else f"-ln(1 - {number(y)})")
        working = " + ".join(terms[:SHOWN] + ["…"] * (len(terms) > SHOWN))
        yield Line(
            "E", working if len(terms) == 1 else f"({working}) / {len(terms)}", self.step.error
        )

    def _delta_rule(self) -> str:
        count, unit = len(self._taught()), self.layers[-1].activation.name
        mean = "" if count == 1 or self._is_class_entropy else f" / {count}"
        if self.step.loss_name == "cross-entropy":
            return f"δ = dE/dz. The slopes of the loss and the {unit} cancel: δ = (a - t){mean}."
        slope = "2·(a - t)" if self.step.loss_name == "squared" else "the sign of (a - t)"
        if unit == "softmax":
            return f"δ = dE/dz = a·(g - Σ g·a), where g = dE/da is {slope}{mean}."
        bend = _RULES[unit][1]
        return f"δ = dE/dz = g·f'(z), where g = dE/da is {slope}{mean}, and f'(z) is {bend}."

    def _output_deltas(self) -> Iterator[Line]:
        step, layer, taught = self.step, self.layers[-1], self._taught()
        z, a = step.trace.sums[-1], step.trace.values[-1]
        for k, y, t in taught[:SHOWN]:
            if step.loss_name == "cross-entropy":
                working = f"{number(y)} - {t:g}"
                if len(taught) > 1 and not self._is_class_entropy:
                    working = f"({working}) / {len(taught)}"
            else:
                g = (step.example.share * step.loss.derivative(a, step.example.targets))[:, 0]
                if layer.activation.name == "softmax":
                    working = f"{number(y)}·({number(g[k])} - {_factor(g @ a[:, 0])})"
                else:
                    slope = layer.activation.derivative(z, a, layer.slopes)[k, 0]
                    working = f"{_factor(g[k])}·{number(slope)}"
            yield Line(f"δ({self.brain.table.output_names[k]})", working, step.deltas[-1][k, 0])

    def _deltas(self, index: int) -> Iterator[Line]:
        step, (unit, _, _, slopes) = self.step, self.layers[index]
        slope = unit.derivative(step.trace.sums[index], step.trace.values[index + 1], slopes)[:, 0]
        for j, name in enumerate(sum_names(self.brain, index)[:SHOWN]):
            onward = self.layers[index + 1].weights[:, j // unit.sums_per_unit]
            working = (
                f"({_products(onward, step.deltas[index + 1][:, 0])})·{_factor(float(slope[j]))}"
            )
            yield Line(f"δ({name})", working, step.deltas[index][j, 0])

    def parameters(self, index: int) -> Iterator[tuple[str, int, str]]:
        """Each shown parameter's name, its place in the flat array, and its gradient's working."""
        step, places = self.step, self.step.places.layers[index]
        inputs = list(zip(value_names(self.brain, index - 1), step.trace.values[index][:, 0]))[
            :SHOWN
        ]
        for j, name in enumerate(sum_names(self.brain, index)[:SHOWN]):
            delta = step.deltas[index][j, 0]
            for i, (source, value) in enumerate(inputs):
                yield (
                    f"w({source}→{name})",
                    places.weights[j, i],
                    f"{_factor(delta)}·{_factor(value)}",
                )
            if places.biases.size:
                yield f"bias({name})", places.biases[j, 0], ""
            if places.slopes.size:
                onward = _products(
                    self.layers[index + 1].weights[:, j], step.deltas[index + 1][:, 0]
                )
                working = f"({onward})·min({number(step.trace.sums[index][j, 0])}, 0)"
                yield f"slope({name})", places.slopes[j, 0], working

    def _gradients(self, index: int) -> Iterator[Line]:
        for name, place, working in self.parameters(index):
            check = f"numerical: {number(round(self.step.numerical_gradient(place), 9))}"
            yield Line(f"dE/d{name}", working, self.step.gradient.parameters[place], check)

    def _update(self) -> Iterator[Line]:
        step = self.step
        for index in reversed(range(len(self.layers))):
            for name, place, _ in self.parameters(index):
                old, gradient = (
                    self.brain.network.parameters[place],
                    step.gradient.parameters[place],
                )
                working = f"{number(old)} - {step.rate:g}·{_factor(gradient)}"
                yield Line(f"new {name}", working, step.updated.parameters[place])
        yield Line(
            "E with the new weights",
            "",
            step.error_of(step.updated),
            f"it was {number(step.error)}",
        )

    def _optimizer_note(self) -> str:
        recipe = self.brain.recipe
        if recipe.optimizer != "sgd":
            return f"This brain's own optimiser, {recipe.optimizer}, would step differently."
        if recipe.batch_size != 1:
            return (
                "Its own training would step differently: it averages the gradients of many rows."
            )
        return "This is how this brain is trained."


def page_text(page: Page, palette: Palette) -> Text:
    text = Text(f"{page.rule}\n", ink(palette.text))
    for name, working, value, remark in page.lines():
        text.append(f"\n{name}", ink(palette.accent))
        text.append(f" = {working} = " if working else " = ")
        text.append(number(value), ink(palette.high, bold=True))
        text.append(f"   {remark}" if remark else "", ink(palette.muted))
    return text
