"""One step of learning written out section by section, each formula with its numbers."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

import numpy as np

from gatebrain.brains.layers import slopes_of
from gatebrain.brains.questions import row_text
from gatebrain.hooks import ShownAsHtml
from gatebrain.inspect.backprop.gradient_check import NUDGE
from gatebrain.inspect.backprop.step import BackpropStep
from gatebrain.nn import Activation, Layer
from gatebrain.tables.table import Array
from gatebrain.ui.activity import Neuron, sum_names, value_names

DIGITS = 6
SHOWN = 16  # units of a layer, and terms of a sum


class Equation(NamedTuple):
    """One number, and how to get it."""

    name: str
    working: str
    value: float
    remark: str = ""
    neuron: Neuron | None = None  # whose number it is

    def __str__(self) -> str:
        sides = filter(None, [self.name, self.working, number(self.value)])
        return f"{' = '.join(sides)}   {self.remark}".rstrip()


class Phase(Enum):
    """The part of a step that a section works out."""

    INPUTS = auto()
    FORWARD = auto()
    ERROR = auto()
    DELTAS = auto()
    GRADIENTS = auto()
    UPDATE = auto()


class Section(NamedTuple):
    """One phase of the step: a rule, and the numbers that follow from it."""

    title: str
    rule: str
    lines: Callable[[], Iterator[Equation]]  # worked out only for the sections that are shown
    phase: Phase
    layer: int | None = None  # None if it is not about one layer


def _formula(activation: Activation) -> str:
    return str(activation.stated("formula") or f"{activation}(z)")


def _slope_formula(activation: Activation) -> str:
    return str(activation.stated("slope_formula") or f"the derivative of {activation}")


def _derivative(activation: Activation, z: Array) -> Array:
    """f'(z) for each sum of one row, also where it is a constant."""
    return np.broadcast_to(activation.derivative(z), z.shape)[:, 0]


def number(value: float, digits: int = DIGITS) -> str:
    return f"{value + 0:.{digits}g}"


class Explanation(ShownAsHtml):
    """One step of learning with all its working. Print it, or read `error` and `gradients`."""

    def __init__(self, step: BackpropStep, digits: int = DIGITS) -> None:
        self.step, self.brain, self.digits = step, step.brain, digits
        self.layers = step.brain.network.layers
        self.row = step.brain.table.inputs[step.row]
        self.title = f"One step of learning on {row_text(step.brain.table, self.row)}"

    def __repr__(self) -> str:
        parts = [f"{self.title}. {self.limits}".strip()]
        for count, section in enumerate(self.sections(), 1):
            lines = "\n".join(map(str, section.lines()))
            parts.append(f"{count}. {section.title}\n{section.rule}\n\n{lines}")
        return "\n\n".join(parts)

    def as_json(self) -> dict[str, dict[str, float]]:
        return {
            section.title: {line.name: float(line.value) for line in section.lines()}
            for section in self.sections()
        }

    @property
    def error(self) -> float:
        return self.step.error

    @property
    def gradients(self) -> list[Layer]:
        """dE/dp on this one row, shaped like the layers."""
        return self.step.gradient.layers

    @property
    def limits(self) -> str:
        large = max(self.brain.shape) > SHOWN or any(len(x.weights) > SHOWN for x in self.layers)
        note = f"Too large to write out whole: each layer's first {SHOWN} are shown."
        return note if large else ""

    def sections(self) -> list[Section]:
        last = len(self.layers) - 1
        rule = "Each input x is fed in as a = x·scale + shift."
        if self.brain.encoding.features:
            rule += " Each feature is worked out from those: a·a for a square or a product, and "
            rule += "sin(π·a) for a sine."
        sections = [Section("The inputs", rule, self._inputs, Phase.INPUTS)]
        for index, layer in enumerate(self.layers):
            title, lines = f"Forward through {self.place(index)}", partial(self._forward, index)
            rule = f"z = Σ weight·input + bias. Then a = {_formula(layer.activation)}."
            sections.append(Section(title, rule, lines, Phase.FORWARD, index))
        rule = self._loss_rule() + self._penalty_rule()
        sections.append(Section("The error", rule, self._error, Phase.ERROR, last))
        title, rule = "The output's error term", self._delta_rule()
        sections.append(Section(title, rule, self._output_deltas, Phase.DELTAS, last))
        for index in reversed(range(last)):
            title, lines = f"Error terms of {self.place(index)}", partial(self._deltas, index)
            slope = _slope_formula(self.layers[index].activation)
            rule = f"δ = (Σ onward weight·onward δ)·f'(z), where f'(z) is {slope}."
            sections.append(Section(title, rule, lines, Phase.DELTAS, index))
        for index in reversed(range(last + 1)):
            title, lines = f"Gradients of {self.place(index)}", partial(self._gradients, index)
            rule = (
                f"dE/dw = δ·input{self._pull('w')}, and dE/dbias = δ. The check nudges the weight "
                f"by h = {NUDGE:g} each way: (E₊ - E₋) / 2h."
            )
            sections.append(Section(title, rule, lines, Phase.GRADIENTS, index))
        sections.append(Section("The update", self._update_rule(), self._update, Phase.UPDATE))
        return sections

    def number(self, value: float) -> str:
        return number(value, self.digits)

    def _factor(self, value: float) -> str:
        return f"({self.number(value)})" if value < 0 else self.number(value)

    def _products(self, left: Array, right: Array) -> str:
        pairs = zip(left[:SHOWN], right[:SHOWN])
        terms = [f"{self._factor(a)}·{self._factor(b)}" for a, b in pairs]
        if len(left) > SHOWN:
            rest = self.number(left[SHOWN:].dot(right[SHOWN:]))
            terms.append(f"[{len(left) - SHOWN} more terms: {rest}]")
        return " + ".join(terms)

    def _owner(self, index: int, j: int) -> Neuron:
        """The neuron that a layer's sum belongs to."""
        return Neuron(index, j // self.layers[index].activation.sums_per_unit)

    def place(self, index: int) -> str:
        if index == len(self.layers) - 1:
            return "the output layer"
        return "the hidden layer" if len(self.layers) == 2 else f"hidden layer {index + 1}"

    def _inputs(self) -> Iterator[Equation]:
        scale, shift = (array[:, 0] for array in self.brain.encoding[:2])
        fed = self.step.trace.values[0][:, 0]
        for i, name in enumerate(self.brain.table.input_names[:SHOWN]):
            product = f"{self._factor(self.row[i])}·{self.number(scale[i])}"
            working = f"{product} + {self._factor(shift[i])}"
            yield Equation(f"a({name})", working, fed[i])
        features = self.brain.encoding.features
        for i, feature in enumerate(features, self.brain.input_count):
            if i < SHOWN:
                first, last = (self._factor(fed[feature.columns[n]]) for n in (0, -1))
                working = f"sin(π·{first})" if feature.form == "sine" else f"{first}·{last}"
                yield Equation(f"a({self.brain.fed_names[i]})", working, fed[i])

    def _forward(self, index: int) -> Iterator[Equation]:
        layer, trace = self.layers[index], self.step.trace
        each, units = layer.activation.sums_per_unit, value_names(self.brain, index)
        z = trace.sums[index][:, 0]
        for j, name in enumerate(sum_names(self.brain, index)[:SHOWN]):
            working = self._products(layer.weights[j], trace.values[index][:, 0])
            working += "".join(f" + {self._factor(b[0])}" for b in layer.biases[j : j + 1])
            neuron = self._owner(index, j)
            yield Equation(f"z({name})", working, z[j], neuron=neuron)
            if j % each == each - 1:
                sums = ", ".join(map(self.number, z[j + 1 - each : j + 1]))
                call, a = f"{layer.activation.name}({sums})", trace.values[index + 1][j // each, 0]
                yield Equation(f"a({units[j // each]})", call, a, neuron=neuron)

    def _taught(self) -> list[tuple[int, float, float]]:
        """Each taught output's index, value and target."""
        y, example = self.step.trace.values[-1][:, 0], self.step.example
        return [
            (k, y[k], example.targets[k, 0]) for k in np.flatnonzero(example.sample_weight).tolist()
        ]

    @property
    def _slopes_cancel(self) -> bool:
        unit = self.layers[-1].activation.name
        return self.step.loss.name == "cross-entropy" and unit in ("sigmoid", "softmax")

    @property
    def _is_class_entropy(self) -> bool:
        return self._slopes_cancel and self.layers[-1].activation.name == "softmax"

    def _loss_rule(self) -> str:
        if self._is_class_entropy:
            return "Cross-entropy: E = -ln(a) of the right class."
        loss = self.step.loss
        formula = loss.stated("formula") or f"{loss}(a, t), for the target t"
        rule = f"{loss.title.capitalize()}: E = {formula}"
        rule += ", averaged over the taught outputs." if len(self._taught()) > 1 else "."
        if self.brain.table.quantities:
            rule += " A quantity is scaled first: t = (wanted - its mean) / its standard deviation."
        return rule

    def _error(self) -> Iterator[Equation]:
        loss, terms = self.step.loss, []
        for _, y, t in self._taught():
            if loss.name != "cross-entropy":
                pattern = loss.stated("working") or "{name}({a}, {t})"
                terms.append(pattern.format(name=loss, a=self.number(y), t=self.number(t)))
            elif t:
                terms.append(f"-ln({self.number(y)})")
            elif not self._is_class_entropy:
                terms.append(f"-ln(1 - {self.number(y)})")
        working = " + ".join(terms[:SHOWN])
        if len(terms) > SHOWN:
            working += " + …"
        if len(terms) > 1:
            working = f"({working}) / {len(terms)}"
        if self.step.penalty:
            yield Equation("the row's error", working, self.step.row_error)
            penalty = self._penalty()
            yield penalty
            working = f"{self.number(self.step.row_error)} + {self.number(penalty.value)}"
        yield Equation("E", working, self.step.error)

    def _penalty_rule(self) -> str:
        if not self.step.penalty:
            return ""
        return " The penalty l1·Σ|w| + l2·Σw², over all the weights, is then added to E."

    def _penalty(self) -> Equation:
        penalty = self.step.penalty
        sizes = sum(np.abs(layer.weights).sum() for layer in self.layers)
        squares = sum((layer.weights**2).sum() for layer in self.layers)
        working = f"{penalty.l1:g}·{self.number(sizes)} + {penalty.l2:g}·{self.number(squares)}"
        return Equation("the penalty", working, float(penalty.of(self.brain.network)))

    def _pull(self, weight: str) -> str:
        """The terms that a penalty adds to this weight's gradient."""
        l1, l2 = self.step.penalty
        by_size = f" + {l1:g}·sign({weight.strip('()')})" if l1 else ""
        by_square = f" + 2·{l2:g}·{weight}" if l2 else ""
        return by_size + by_square

    def _delta_rule(self) -> str:
        count, unit, loss = len(self._taught()), self.layers[-1].activation, self.step.loss
        mean = "" if count == 1 or self._is_class_entropy else f" / {count}"
        if self._slopes_cancel:
            return f"δ = dE/dz. The slopes of the loss and the {unit} cancel: δ = (a - t){mean}."
        slope = loss.stated("slope_formula") or f"the derivative of {loss}"
        if unit.name == "softmax":
            return f"δ = dE/dz = a·(g - Σ g·a), where g = dE/da is {slope}{mean}."
        bend = _slope_formula(unit)
        return f"δ = dE/dz = g·f'(z), where g = dE/da is {slope}{mean}, and f'(z) is {bend}."

    def _output_deltas(self) -> Iterator[Equation]:
        step, unit, taught = self.step, self.layers[-1].activation, self._taught()
        z, a = step.trace.sums[-1], step.trace.values[-1]
        g = (step.example.sample_weight * step.loss.derivative(a, step.example.targets))[:, 0]
        for k, y, t in taught[:SHOWN]:
            if self._slopes_cancel:
                working = f"{self.number(y)} - {self.number(t)}"
                if len(taught) > 1 and not self._is_class_entropy:
                    working = f"({working}) / {len(taught)}"
            elif unit.name == "softmax":
                working = f"{self.number(y)}·({self.number(g[k])} - {self._factor(g @ a[:, 0])})"
            else:
                working = f"{self._factor(g[k])}·{self._factor(_derivative(unit, z)[k])}"
            name, neuron = self.brain.table.output_names[k], Neuron(len(self.layers) - 1, k)
            yield Equation(f"δ({name})", working, step.trace.deltas[-1][k, 0], neuron=neuron)

    def _upstream(self, index: int, j: int) -> str:
        """Σ onward weight·onward δ, for one sum of a hidden layer."""
        onward = self.layers[index + 1].weights[:, self._owner(index, j).unit]
        return f"({self._products(onward, self.step.trace.deltas[index + 1][:, 0])})"

    def _deltas(self, index: int) -> Iterator[Equation]:
        step, unit = self.step, self.layers[index].activation
        slope = _derivative(unit, step.trace.sums[index])
        for j, name in enumerate(sum_names(self.brain, index)[:SHOWN]):
            working = f"{self._upstream(index, j)}·{self._factor(float(slope[j]))}"
            delta = step.trace.deltas[index][j, 0]
            yield Equation(f"δ({name})", working, delta, neuron=self._owner(index, j))

    def parameters(self, index: int) -> Iterator[tuple[str, int, str, Neuron]]:
        """Each shown parameter's name, place in the flat array, gradient's working and neuron."""
        step, places = self.step, self.step.places.layers[index]
        sources, inputs = value_names(self.brain, index - 1), step.trace.values[index][:, 0]
        for j, name in enumerate(sum_names(self.brain, index)[:SHOWN]):
            delta, neuron = step.trace.deltas[index][j, 0], self._owner(index, j)
            for i, source in enumerate(sources[:SHOWN]):
                pull = self._pull(self._factor(self.layers[index].weights[j, i]))
                working = f"{self._factor(delta)}·{self._factor(inputs[i])}{pull}"
                yield f"w({source}→{name})", places.weights[j, i], working, neuron
            if places.biases.size:
                yield f"bias({name})", places.biases[j, 0], "", neuron
            if slopes_of(places).size:
                z = self.number(step.trace.sums[index][j, 0])
                working = f"{self._upstream(index, j)}·min({z}, 0)"
                yield f"slope({name})", slopes_of(places)[j, 0], working, neuron

    def _gradients(self, index: int) -> Iterator[Equation]:
        gradient = self.step.gradient.parameters
        for name, place, working, neuron in self.parameters(index):
            check = f"numerical: {self.number(round(self.step.numerical_gradient(place), 9))}"
            yield Equation(f"dE/d{name}", working, gradient[place], check, neuron)

    def _update_rule(self) -> str:
        optimizer, rate = self.step.optimizer, self.number(self.step.rate)
        if optimizer.name == "sgd":
            rule = f"Plain gradient descent: new = old - rate·gradient, with rate {rate}."
            return f"{rule} {self._optimizer_note()}"
        direction = optimizer.stated("formula") or "what it makes of the gradient"
        return (
            f"A first step of {optimizer}: new = old - rate·direction, with rate {rate}, where "
            f"the direction is {direction}."
        )

    def _update(self) -> Iterator[Equation]:
        step = self.step
        old, new = self.brain.network.parameters, step.updated.parameters
        directions = deepcopy(step.optimizer).direction(step.gradient.parameters.copy())
        for index in reversed(range(len(self.layers))):
            for name, place, _, neuron in self.parameters(index):
                change = f"{self.number(step.rate)}·{self._factor(directions[place])}"
                working = f"{self.number(old[place])} - {change}"
                yield Equation(f"new {name}", working, new[place], neuron=neuron)
        remark = f"it was {self.number(step.error)}"
        yield Equation("E with the new weights", "", step.error_of(step.updated), remark)

    def _optimizer_note(self) -> str:
        recipe = self.brain.recipe
        if recipe.optimizer != "sgd":
            return f"This brain's own optimiser, {recipe.optimizer}, would step differently."
        if recipe.batch_size != 1:
            return (
                "Its own training would step differently: it averages the gradients of many rows."
            )
        return "This is how this brain is trained."
