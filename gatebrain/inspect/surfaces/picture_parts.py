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
from gatebrain.inspect.surfaces.plane import as_sides, kind_names, kinds_of_rows
from gatebrain.tables.table import Array
from gatebrain.ui.canvas import Box, Canvas
from gatebrain.ui.palette import Palette, ink

LEVELS = 6  # shades on each side of the boundary
TAUGHT_MARKS, HELD_OUT_MARKS = "■●▲◆▼★", "□○△◇▽☆"
Cell = tuple[str, Style]


@lru_cache(maxsize=8)
def _two_sided_cells(palette: Palette, strength: float) -> list[Cell]:
    """Four cells for each level: low, high below, high above, high. Then the undecided one."""
    cells = []
    for level in np.linspace(0, 1, LEVELS).tolist():
        high = palette.faded(palette.high, strength * (0.45 + 0.55 * level))
        low = palette.faded(palette.low, strength * (0.14 + 0.3 * level))
        edge = ink(high, palette.faded(palette.low, strength * 0.14))
        cells += [(" ", ink(low, low)), ("▄", edge), ("▀", edge), ("█", ink(high, high))]
    return [*cells, ("░", ink(palette.muted, palette.background))]


def paint_sides(
    canvas: Canvas,
    box: Box,
    sides: Array,
    palette: Palette,
    strength: float = 1,
    undecided: float = -1,
) -> None:
    """`sides` is (2 · height, width), from -1 for fully low to 1 for fully high."""
    high = sides > max(undecided, 0)
    level = np.minimum(np.abs(np.nan_to_num(sides)) * LEVELS, LEVELS - 1).astype(int)
    codes = 4 * ((level[0::2] + level[1::2]) // 2) + 2 * high[0::2] + high[1::2]
    is_undecided = np.abs(sides) <= undecided
    if is_undecided.mean() > 0.2:  # a few cells along a boundary would only be specks
        codes[is_undecided[0::2] & is_undecided[1::2]] = -1
    canvas.fill(box, codes, _two_sided_cells(palette, strength))


def class_colour(index: int, palette: Palette) -> str:
    colours = (palette.low, palette.high, palette.good, palette.accent, palette.bad, palette.unsure)
    return colours[index % len(colours)]


def _paint_classes(canvas: Canvas, box: Box, winners: Array, palette: Palette) -> None:
    """Each class has its tint, and dots run along the borders."""
    winners = winners[0::2]
    is_border = np.zeros(winners.shape, bool)
    is_border[:, 1:] = winners[:, 1:] != winners[:, :-1]
    is_border[1:] |= winners[1:] != winners[:-1]
    cells = []
    for index in range(len(TAUGHT_MARKS)):
        style = ink(palette.muted, palette.faded(class_colour(index, palette), 0.3))
        cells += [(" ", style), ("·", style)]
    canvas.fill(box, 2 * (winners % len(TAUGHT_MARKS)) + is_border, cells)


def paint_outputs(
    canvas: Canvas,
    box: Box,
    brain: Brain,
    outputs: Array,
    output: int,
    palette: Palette,
    strength: float,
) -> None:
    """`outputs` is (outputs, 2 · height, width). Classes are all painted at once."""
    if brain.table.classes:
        _paint_classes(canvas, box, outputs.argmax(axis=0), palette)
    else:
        undecided = -1 if brain.table.quantities else 2 * UNDECIDED
        paint_sides(
            canvas, box, as_sides(brain, outputs[output], output), palette, strength, undecided
        )


def mark_rows(
    canvas: Canvas,
    box: Box,
    brain: Brain,
    rows: Array,
    shares: Array,
    output: int,
    palette: Palette,
) -> None:
    """`shares` is (2, rows): how far across and up each is."""
    marks = _marks(box, brain, rows, shares, output)
    for row, kind, x, y in marks.T.tolist():
        shapes = TAUGHT_MARKS if brain.taught[row] else HELD_OUT_MARKS
        canvas.write_over(x, y, shapes[kind % len(shapes)], class_colour(kind, palette))


def with_own_answers(
    outputs: Array, box: Box, brain: Brain, rows: Array, shares: Array, output: int
) -> Array:
    """`outputs`, but each cell that `mark_rows` marks has the answer to the row that it shows.

    A cell is coarse, so the answer at its middle could be another one.
    """
    rows, _, xs, ys = _marks(box, brain, rows, shares, output)
    cells = outputs.reshape(len(outputs), box.height, -1, box.width).copy()
    cells[:, ys - box.y, :, xs - box.x] = brain.outputs[rows, :, np.newaxis]
    return cells.reshape(outputs.shape)


def _marks(box: Box, brain: Brain, rows: Array, shares: Array, output: int) -> Array:
    """(4, marks): the row, its kind, and the x and y of its cell. A cell shows its last row."""
    most = max(24, box.width * box.height // 2)
    rows, shares = rows[:most], np.nan_to_num(shares[:, :most]).clip(0, 1)
    kinds, (xs, ys) = kinds_of_rows(brain, rows, output), box.cells_at(shares)
    in_cell = {(xs[n], ys[n]): n for n in np.flatnonzero(kinds >= 0).tolist()}
    return np.array([rows, kinds, xs, ys])[:, list(in_cell.values())]


def key_to_marks(brain: Brain, palette: Palette) -> Text:
    text = Text()
    for index, name in enumerate(kind_names(brain.table)[: len(TAUGHT_MARKS)]):
        text.append(
            f"{TAUGHT_MARKS[index]} {shortened(name, 12)}  ", ink(class_colour(index, palette))
        )
    if len(brain.held_out):
        text.append("hollow: held out", ink(palette.muted))
    return text
