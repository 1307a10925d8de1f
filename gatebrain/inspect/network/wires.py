"""Weights as wires: solid is positive, dashed is negative, and thicker is larger."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gatebrain.inspect.weights.weight import Weight
from gatebrain.nn import Network
from gatebrain.tables.table import Array
from gatebrain.ui.activity import Neuron
from gatebrain.ui.canvas import Box, Canvas, Cell, curve_dots
from gatebrain.ui.palette import Palette, ink, pickable

DASH, DASH_AND_GAP = 4, 7  # in dots
FEW = 6  # wires, which have room to be thicker
CELLS_FOR_A_WIRE = 8  # with fewer cells for each, or less than a line, wires are a thicket


class Wire(NamedTuple):
    """A weight, and the cells that it joins."""

    weight: Weight
    start: Cell
    end: Cell


def wires_between(
    network: Network,
    layer: int,
    sources: dict[int, Box],
    targets: dict[int, Box],
    chosen: Weight,
    width: int,
) -> list[Wire]:
    """The wires into a layer, or only the chosen neuron's if all would crowd a gap this wide.

    `sources` and `targets` have the ports of the units that are in view.
    """
    neuron = chosen.neuron(network)
    pairs = [(source, target) for source in sources for target in targets]
    ports = [*sources.values(), *targets.values()]
    lines = max(box.bottom for box in ports) - min(box.y for box in ports)
    if len(targets) > 1 and len(pairs) > min(lines, width * lines // CELLS_FOR_A_WIRE):
        pairs = [
            (source, target)
            for source, target in pairs
            if neuron in (Neuron(layer - 1, source), Neuron(layer, target))
        ]
    starts, ends = sorted({pair[0] for pair in pairs}), sorted({pair[1] for pair in pairs})
    each = network.layers[layer].activation.sums_per_unit
    wires = []
    for source, target in pairs:
        # Of a maxout's two sums, it is the first unless the other is chosen.
        row = chosen.row if neuron == Neuron(layer, target) else target * each
        start = sources[source].right, _port(sources[source], ends.index(target), len(ends))
        end = targets[target].x - 1, _port(targets[target], starts.index(source), len(starts))
        wires.append(Wire(Weight(layer, row, source), start, end))
    return wires


def _port(ports: Box, index: int, count: int) -> int:
    """The line for one of several wires. They are spread out, so that they do not merge."""
    return ports.y + int((index + 0.5) * ports.height / count)


def draw_wires(canvas: Canvas, wires: Sequence[Wire], network: Network, palette: Palette) -> None:
    """Sizes are measured against the largest weight of the same layer. A weight of 0 is no wire."""
    largest = [np.abs(layer.weights).max() for layer in network.layers]
    thickest = 3 if canvas.height > 25 and len(wires) <= FEW else 2
    dots, styles = [], []
    for wire in sorted(wires, key=lambda wire: abs(wire.weight.value(network))):
        if value := wire.weight.value(network):
            share = abs(value) / largest[wire.weight.layer]
            thickness = min(thickest, 1 + int(share * thickest))
            dots.append(wire_dots(wire.start, wire.end, value < 0, thickness))
            colour = palette.signed(np.copysign(0.45 + 0.55 * share, value))
            styles.append(pickable(ink(colour), "weight", *wire.weight))
    if dots:
        x, y = np.hstack(dots)
        owner = np.repeat(np.arange(len(dots)), [each.shape[1] for each in dots])
        canvas.dots(x, y, owner, styles)


@lru_cache(maxsize=2048)
def wire_dots(start: Cell, end: Cell, is_dashed: bool, thickness: int) -> Array:
    """x and y of a wire's braille dots. It grows thicker at right angles to its course."""
    dots = curve_dots(start, end)
    across, down = np.abs(np.gradient(dots, axis=1))
    sideways = np.array([down > across, down <= across], int)
    if is_dashed:
        is_drawn = np.arange(dots.shape[1]) % DASH_AND_GAP < DASH
        dots, sideways = dots[:, is_drawn], sideways[:, is_drawn]
    x, y = np.hstack([dots + step * sideways for step in (0, 1, -1)[:thickness]])
    return np.array([x.clip(2 * start[0], 2 * end[0] + 1), y])  # never onto a tile
