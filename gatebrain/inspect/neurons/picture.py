"""Neurons in words and numbers: one neuron's sum, what each computes, and the weights."""

import numpy as np
from rich.text import Text

from gatebrain.brains.brain import Brain
from gatebrain.brains.layers import with_biases
from gatebrain.brains.questions import row_text
from gatebrain.errors import counted, shortened
from gatebrain.inspect.backprop.step import BackpropStep
from gatebrain.inspect.diagram import window
from gatebrain.inspect.neurons.activity import (
    MAX_ROWS,
    Neuron,
    NeuronActivity,
    sum_names,
    value_names,
)
from gatebrain.inspect.neurons.description import when_it_fires
from gatebrain.ui.canvas import Canvas, abbreviated
from gatebrain.ui.palette import Palette, ink, pickable

_HEIGHTS = "·▁▂▃▄▅▆"
STRIP_ROWS = 32
TERM_WIDTH = 25


def neuron_sum(
    step: BackpropStep, neuron: Neuron, width: int, height: int, palette: Palette
) -> Text:
    """A neuron's sum on one row, as weight × input, then its activation and its error term."""
    brain, muted = step.brain, ink(palette.muted)
    layer = brain.network.layers[neuron.layer]
    inputs, names = step.trace.values[neuron.layer][:, 0], value_names(brain, neuron.layer - 1)
    each = layer.activation.sums_per_unit
    sums = step.trace.sums[neuron.layer][:, 0]
    index = neuron.unit * each + int(sums[neuron.unit * each :][:each].argmax())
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
    extras = (
        {f"{len(terms) - len(shown)} smaller terms": np.delete(terms, shown).sum()}
        if len(shown) < len(terms)
        else {}
    )
    if layer.biases.size:
        extras["bias"] = layer.biases[index, 0]
    rule = Text.assemble(("│", muted))
    cells += [
        Text.assemble((f"{name:19}", muted), f"{value:6.2f}") for name, value in extras.items()
    ]
    lines = [rule.join(cells[n : n + across]) for n in range(0, len(cells), across)]
    value = step.trace.values[neuron.layer + 1][neuron.unit, 0]
    results = [
        (f"{'sum' if each == 1 else 'larger sum'} z", f"{sums[index]:.2f}"),
        (f"{layer.activation.name}(z)", f"{value + 0:.2f}"),
        ("error term δ", f"{step.trace.deltas[neuron.layer][index, 0] + 0:.3g}"),
    ]
    totals = [f"{name} {number:>{TERM_WIDTH - len(name) - 1}}" for name, number in results]
    lines += [
        Text("│".join(totals[n : n + across]), ink(palette.accent, bold=True))
        for n in range(0, 3, across)
    ]
    return Text("\n").join(lines)


def limits_note(activity: NeuronActivity) -> str:
    if not activity.is_sample:
        return ""
    return f"The table is too large to go through whole, so this is a sample of {MAX_ROWS:,} rows."


def activity_strip(activity: NeuronActivity, neuron: Neuron, palette: Palette) -> Text:
    """Its value on the first rows of the table, as little bars in fours. Minus marks a negative."""
    values = activity.values(neuron)
    tallest = max(np.abs(values).max(), 1)  # a neuron that never gets far from 0 keeps low bars
    heights = np.ceil(np.abs(values) / tallest * (len(_HEIGHTS) - 1)).astype(int)
    text = Text()
    for row, (value, height) in enumerate(zip(values[:STRIP_ROWS].tolist(), heights.tolist())):
        colour = palette.high if value > 0 else palette.low if value < 0 else palette.muted
        text.append("-" if value < 0 else _HEIGHTS[height], ink(colour))
        if row % 4 == 3:
            text.append(" ")
    return text


def firing_text(activity: NeuronActivity, neuron: Neuron) -> str:
    if activity.is_dead(neuron):
        return (
            "never: it is dead" if not activity.fires(neuron).any() else "alike on every row: dead"
        )
    text = when_it_fires(activity, neuron)
    return f"{text} (switched off)" if activity.is_off(neuron) else text


def neuron_role(activity: NeuronActivity, neuron: Neuron, palette: Palette) -> Text:
    table, muted = activity.brain.table, ink(palette.muted)
    lost = activity.needed_for(neuron)
    names = [row_text(table, table.inputs[row]) for row in lost[:8]]
    fitting = max(1, 48 // (2 + max(map(len, names), default=0)))
    rows = ", ".join(names[:fitting])
    if len(lost) > len(names[:fitting]):
        rows += ", …"
    return Text.assemble(
        ("Fires ", muted),
        shortened(firing_text(activity, neuron), 300),
        ("\nWithout it: ", muted),
        f"{counted(len(lost), 'row')} wrong: {rows}" if len(lost) else "no further row goes wrong",
    )


def heat_map(
    brain: Brain,
    index: int,
    cursor: tuple[int, int] | None,
    width: int,
    height: int,
    palette: Palette,
) -> Canvas:
    """One layer: a row for each sum, a column for each input, then the bias."""
    layer = brain.network.layers[index]
    grid = with_biases(layer)
    titles, labels = [*value_names(brain, index - 1), "bias"], sum_names(brain, index)
    rows = window(len(grid), max(1, height - 2), cursor[0] if cursor else 0)
    columns = window(grid.shape[1], max(1, (width - 7) // 6), cursor[1] if cursor else 0)
    partial = (len(rows), len(columns)) != grid.shape
    canvas, muted = Canvas(width, len(rows) + 1 + partial), ink(palette.muted)
    pitch = min(max((width - 7) // len(columns), 6), 9)
    largest = np.abs(grid).max() or 1
    for x, column in enumerate(columns):
        canvas.write(
            7 + pitch * x, 0, f"{abbreviated(titles[column], pitch - 1).strip():^{pitch}}", muted
        )
    for y, row in enumerate(rows, 1):
        canvas.write(0, y, abbreviated(labels[row], 6), ink(palette.text))
        for x, column in enumerate(columns):
            value, style, ends = grid[row, column], palette.chip(grid[row, column] / largest), "  "
            if (row, column) == cursor:
                style, ends = ink(palette.background, palette.accent, bold=True), "[]"
            digits = max(0, pitch - 5 - (abs(value) >= 9.95) - (pitch > 7))
            number = f"{value:+.{digits}f}" if abs(value) < 999 else "huge"
            text = f"{ends[0]}{number:^{pitch - 2}}{ends[1]}"
            canvas.write(7 + pitch * x, y, text, pickable(style, "weight", index, row, column))
    if partial:
        whole = " × ".join(map(str, grid.shape))
        note = f"Too large to draw whole: {len(rows)} × {len(columns)} of {whole}."
        canvas.write(0, len(rows) + 1, note, muted)
    return canvas
