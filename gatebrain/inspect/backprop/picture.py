"""The network, lit where one page of a step speaks of it."""

import numpy as np

from gatebrain.inspect.backprop.explanation import Explanation, Phase
from gatebrain.inspect.backprop.pages import BackpropPage
from gatebrain.tables.table import Array
from gatebrain.ui.activity import Neuron
from gatebrain.ui.canvas import DOTTED, Canvas, curve_dots
from gatebrain.ui.diagram import MOST_UNITS, DiagramLayout
from gatebrain.ui.palette import Palette, ink

COLUMN_WIDTH = 26
NUMBER_WIDTH = len("δ=-0.0123")
MOST_LABELS = 5  # of edges


def step_picture(
    explanation: Explanation, page: BackpropPage, width: int, height: int, palette: Palette
) -> Canvas:
    """The page's own neurons are in brackets, and those that they draw on are lit too."""
    canvas, brain = Canvas(width, height), explanation.brain
    if height < 3 or width < 30:
        return canvas
    own, other = page.layer + 1, _other_column(page, len(brain.shape))
    count = min(len(brain.shape), max(2, (width + 8) // COLUMN_WIDTH))
    first = min(own if other == own + 1 else own - 1, len(brain.shape) - count)
    numbers = {c: _numbers(explanation, page, c) for c in range(first, first + count)}
    room = {c: max(NUMBER_WIDTH, *map(len, texts)) for c, texts in numbers.items()}
    layout = DiagramLayout(brain, room, Neuron(page.layer, page.units[0]), width, height)
    for c in range(first, first + count - 1):
        lit = layout.edges_of(c, own, page.units if other in (c, c + 1) else [])
        _draw_edges(canvas, layout, c, lit, palette)
        if lit.sum() <= MOST_LABELS and explanation.layers[c].activation.sums_per_unit == 1:
            # A label goes nearer the end where the lit edges have spread apart.
            along = 0.2 if lit.any(axis=0).sum() > 1 else 0.8 if lit.sum() > 1 else 0.5
            name, values = _edge_numbers(explanation, page, c)
            for j, i in np.argwhere(lit).tolist():
                value = explanation.number(values[layout.shown[c + 1][j], layout.shown[c][i]])
                dots = curve_dots(*layout.ends(c, j, i))
                _label_edge(canvas, dots, along, f" {name}={value} ", palette)
    layout.write_titles(canvas, palette)
    for c, units in layout.shown.items():
        for unit, label, y in zip(units, layout.labels[c], layout.rows[c]):
            style, ends = ink(palette.muted, palette.faded(palette.muted, 0.15)), "  "
            if c == own and unit in page.units:
                style, ends = palette.selected, "[]"
            elif c == other:
                style = ink(palette.text, palette.faded(palette.accent, 0.35), bold=True)
            text = f"{ends[0]}{label}  {numbers[c][unit]:{room[c]}}{ends[1]}"
            canvas.write(layout.lefts[c], y, text, style)
    return canvas


def _other_column(page: BackpropPage, columns: int) -> int | None:
    """The column that the page's neurons take their numbers from."""
    if page.section.phase is Phase.ERROR:
        return None
    if page.section.phase is Phase.DELTAS:
        return page.layer + 2 if page.layer + 2 < columns else None
    return page.layer


def _numbers(explanation: Explanation, page: BackpropPage, column: int) -> list[str]:
    """Each neuron's value, or its δ once the error has come back to it."""
    trace, phase = explanation.step.trace, page.section.phase
    values, name = trace.values[column][:, 0], "a"
    if phase not in (Phase.FORWARD, Phase.ERROR) and column > page.layer:
        # Of a maxout's two sums, only the larger has a δ.
        values, name = trace.deltas[column - 1].reshape(len(values), -1).sum(axis=1), "δ"
    texts = [f"{name}={explanation.number(value)}" for value in values[:MOST_UNITS].tolist()]
    if column == page.layer + 1 and phase in (Phase.FORWARD, Phase.DELTAS):
        return [text if unit < page.units.stop else f"{name}=?" for unit, text in enumerate(texts)]
    return ["a=?"] * len(texts) if phase is Phase.FORWARD and column > page.layer else texts


def _draw_edges(
    canvas: Canvas, layout: DiagramLayout, c: int, lit: Array, palette: Palette
) -> None:
    """The edges that leave column `c`. A lit one is drawn even if its weight is 0."""
    weights = layout.weights(c)
    if weights.size <= 2 * canvas.height:
        for edge in np.argwhere(~lit).tolist():
            canvas.curve(*layout.ends(c, *edge), palette.faded(palette.muted, 0.6), DOTTED)
    if lit.sum() > 2 * canvas.height:  # too many to tell apart, so only the largest
        layout.draw_edges(canvas, c, weights * lit, np.zeros_like(lit), palette)
    else:
        layout.draw_edges(canvas, c, np.where(weights < 0, -0.5, 0.5) * lit, lit, palette)


def _label_edge(canvas: Canvas, dots: Array, along: float, text: str, palette: Palette) -> None:
    x, y = dots[0] // 2, dots[1] // 4
    left, right, at = x[0], x[-1] + 1, int(along * len(x))
    if len(text) <= right - left:
        start = min(max(left, x[at] - len(text) // 2), right - len(text))
        canvas.write(start, y[at], text, ink(palette.text, bold=True))


def _edge_numbers(explanation: Explanation, page: BackpropPage, layer: int) -> tuple[str, Array]:
    if page.section.phase is Phase.GRADIENTS:
        return "dE/dw", explanation.gradients[layer].weights
    if page.section.phase is Phase.UPDATE:
        return "new w", explanation.step.updated.layers[layer].weights
    return "w", explanation.layers[layer].weights
