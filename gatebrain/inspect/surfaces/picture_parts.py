"""Painting values as regions, and rows as marks on top of them.

A block is drawn wherever a value is high, so that a boundary shows without colour too.
"""

from functools import lru_cache

import numpy as np
from rich.style import Style
from rich.text import Text

from gatebrain.brains.brain import Brain
from gatebrain.brains.score import UNDECIDED
from gatebrain.errors import shortened
from gatebrain.inspect.surfaces.plane import as_signed, class_names, row_classes
from gatebrain.tables.table import Array
from gatebrain.ui.canvas import Box, Canvas, is_border
from gatebrain.ui.palette import Palette, ink

LEVELS = 6  # shades on each side of the boundary
TAUGHT_MARKS, HELD_OUT_MARKS = "■●▲◆▼★", "□○△◇▽☆"
UNDER_MARKS = 0.45  # how strong a surface is where marks must show on it


@lru_cache(maxsize=8)
def _two_sided_cells(palette: Palette, strength: float) -> list[tuple[str, Style]]:
    """Four cells for each level: low, high below, high above, high. Then the undecided one."""
    cells = []
    for level in np.linspace(0, 1, LEVELS).tolist():
        high = palette.faded(palette.high, strength * (0.45 + 0.55 * level))
        low = palette.faded(palette.low, strength * (0.14 + 0.3 * level))
        edge = ink(high, palette.faded(palette.low, strength * 0.14))
        cells += [(" ", ink(low, low)), ("▄", edge), ("▀", edge), ("█", ink(high, high))]
    return [*cells, ("░", ink(palette.muted, palette.background))]


def paint_signed(
    canvas: Canvas,
    box: Box,
    signed: Array,
    palette: Palette,
    strength: float = 1,
    undecided: float = -1,
) -> None:
    """`signed` is (2 · height, width), from -1 for fully low to 1 for fully high."""
    high = signed > max(undecided, 0)
    level = np.minimum(np.abs(np.nan_to_num(signed)) * LEVELS, LEVELS - 1).astype(int)
    codes = 4 * ((level[0::2] + level[1::2]) // 2) + 2 * high[0::2] + high[1::2]
    is_undecided = np.abs(signed) <= undecided
    if is_undecided.mean() > 0.2:  # a few cells along a boundary would only be specks
        codes[is_undecided[0::2] & is_undecided[1::2]] = -1
    canvas.fill(box, codes, _two_sided_cells(palette, strength))


def class_colour(index: int, palette: Palette) -> str:
    colours = (palette.low, palette.high, palette.good, palette.accent, palette.bad, palette.unsure)
    return colours[index % len(colours)]


def _paint_classes(canvas: Canvas, box: Box, winners: Array, palette: Palette) -> None:
    """Each class has its tint, and dots run along the borders."""
    cells = []
    for index in range(len(TAUGHT_MARKS)):
        style = ink(palette.muted, palette.faded(class_colour(index, palette), 0.3))
        cells += [(" ", style), ("·", style)]
    canvas.fill(box, 2 * (winners % len(TAUGHT_MARKS)) + is_border(winners), cells)


def paint_outputs(
    canvas: Canvas, box: Box, brain: Brain, outputs: Array, output: int, palette: Palette
) -> None:
    """`outputs` is (outputs, 2 · height, width). Classes are all painted at once."""
    if brain.table.classes:
        _paint_classes(canvas, box, outputs.argmax(axis=0)[::2], palette)
    else:
        signed = as_signed(brain, outputs[output], output)
        strength = UNDER_MARKS if has_marks(brain) else 1
        undecided = -1 if brain.table.quantities else 2 * UNDECIDED
        paint_signed(canvas, box, signed, palette, strength, undecided)


def has_marks(brain: Brain) -> bool:
    """Whether rows are shown as marks. A truth table's are written in the corners instead."""
    return not brain.table.is_logic or brain.table.classes


class Marks:
    """Rows of a table, as marks in the cells of a box. A cell shows the last row that is in it."""

    def __init__(self, box: Box, brain: Brain, rows: Array, fractions: Array, output: int) -> None:
        self.box, self.brain = box, brain
        most = max(24, box.width * box.height // 2)
        kinds = row_classes(brain, rows[:most], output)
        xs, ys = box.cells_at(np.nan_to_num(fractions[:, :most]).clip(0, 1))
        shown = list({(xs[n], ys[n]): n for n in np.flatnonzero(kinds >= 0).tolist()}.values())
        self.rows, self.kinds, self.xs, self.ys = rows[shown], kinds[shown], xs[shown], ys[shown]

    def with_own_answers(self, outputs: Array) -> Array:
        """`outputs`, with each marked row's own answer in its cell, whose middle may differ."""
        box, answers = self.box, self.brain.outputs[self.rows, :, np.newaxis]
        cells = outputs.reshape(len(outputs), box.height, -1, box.width).copy()
        cells[:, self.ys - box.y, :, self.xs - box.x] = answers
        return cells.reshape(outputs.shape)

    def draw(self, canvas: Canvas, palette: Palette) -> None:
        for row, kind, x, y in np.array([self.rows, self.kinds, self.xs, self.ys]).T.tolist():
            shapes = TAUGHT_MARKS if self.brain.taught[row] else HELD_OUT_MARKS
            canvas.write_over(x, y, shapes[kind % len(shapes)], class_colour(kind, palette))


def marks_legend(brain: Brain, palette: Palette) -> Text:
    text = Text()
    for index, name in enumerate(class_names(brain.table)[: len(TAUGHT_MARKS)]):
        style = ink(class_colour(index, palette))
        text.append(f"{TAUGHT_MARKS[index]} {shortened(name, 12)}  ", style)
    if len(brain.held_out):
        text.append("hollow: held out", ink(palette.muted))
    return text
