"""An explained step cut into pages, each about one neuron or one layer."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from gatebrain.inspect.backprop.explanation import Equation, Explanation, Phase, Section
from gatebrain.recipe import LEVELS
from gatebrain.ui.activity import Neuron, value_names

FEW_NEURONS = 4  # up to this many, each has pages of its own
TITLES = {
    Phase.FORWARD: "Forward through {}",
    Phase.DELTAS: "The error term of {}",
    Phase.GRADIENTS: "Gradients of {}",
    Phase.UPDATE: "Update {}",
}


class BackpropPage(NamedTuple):
    """Some working, and the neurons that it is about."""

    section: Section
    layer: int
    units: range


def pages(explanation: Explanation) -> list[BackpropPage]:
    """From the first sum to the last update."""
    sizes = explanation.brain.shape[1:]
    found = []
    for section in explanation.sections():
        if section.phase is Phase.UPDATE:
            for layer in reversed(range(len(sizes))):
                title = TITLES[Phase.UPDATE].format(explanation.place(layer))
                found.append(_part(section, title, layer, range(sizes[layer])))
        elif section.layer is not None:
            told = section._replace(rule=section.rule + _givens(explanation, section))
            found.append(BackpropPage(told, section.layer, range(sizes[section.layer])))
    if sum(sizes) > FEW_NEURONS:
        return found
    return [part for page in found for part in _by_neuron(explanation, page)]


def _by_neuron(explanation: Explanation, page: BackpropPage) -> list[BackpropPage]:
    if page.section.phase is Phase.ERROR:
        return [page]
    title, names = TITLES[page.section.phase], value_names(explanation.brain, page.layer)
    trace, found = explanation.step.trace, []
    for unit in page.units:
        section = page.section
        if section.phase is Phase.DELTAS and len(trace.sums[page.layer]) == len(names):
            z, a = trace.sums[page.layer][unit, 0], trace.values[page.layer + 1][unit, 0]
            reminder = (
                f"Going forward, z was {explanation.number(z)} and a was {explanation.number(a)}."
            )
            section = section._replace(rule=f"{section.rule}\n{reminder}")
        found.append(_part(section, title.format(names[unit]), page.layer, range(unit, unit + 1)))
    return found


def _part(section: Section, title: str, layer: int, units: range) -> BackpropPage:
    lines = partial(_lines_about, section, layer, units)
    return BackpropPage(section._replace(title=title, lines=lines), layer, units)


def _lines_about(section: Section, layer: int, units: range) -> Iterator[Equation]:
    """A line about no one neuron sums up, so it goes with the last."""
    neuron = Neuron(layer, units[0])
    for line in section.lines():
        neuron = line.neuron or neuron
        if neuron.layer == layer and neuron.unit in units:
            yield line


def _givens(explanation: Explanation, section: Section) -> str:
    """Where the numbers come from that no earlier page has worked out."""
    brain, example = explanation.brain, explanation.step.example
    if section.phase is Phase.FORWARD and section.layer == 0:
        if brain.encoding.features:
            return " The inputs are scaled first, and the features are worked out from them."
        if not brain.table.is_logic:
            return " The inputs are scaled first."
        low, high = LEVELS[brain.recipe.levels]
        if high == 1:
            return f" A 0 is fed in as {low:g}." if low else ""
        return f" Bits are fed as {low:g} and {high:g}."
    if section.phase is Phase.ERROR and brain.shape[-1] == 1:
        return f" The target t is {explanation.number(example.targets[0, 0])}."
    return ""
