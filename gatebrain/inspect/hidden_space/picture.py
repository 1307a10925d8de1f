"""The inputs' square beside the space that the hidden layer makes of it."""

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.questions import row_text
from gatebrain.errors import shortened
from gatebrain.inspect.hidden_space.projection import NAMED_ROWS, HiddenSpace
from gatebrain.inspect.surfaces.picture import draw_axes, draw_surface
from gatebrain.inspect.surfaces.picture_parts import Marks, class_colour, marks_legend
from gatebrain.inspect.surfaces.plane import Plane, fractions_of, row_classes, scores
from gatebrain.tables.table import Array
from gatebrain.ui.canvas import Box, Canvas
from gatebrain.ui.palette import Palette, ink


def hidden_space_picture(
    brain: Brain, plane: Plane, width: int, height: int, palette: Palette
) -> Canvas:
    canvas, title = Canvas(width, height), ink(palette.text, bold=True)
    if width < 60 or height < 8:
        return canvas
    side = min(height - 3, width // 7)
    before = Box(1, 1 + (height - 3 - side) // 2, 2 * side, side)
    canvas.centre(before.x + side, before.y - 1, "the inputs", title)
    draw_surface(canvas, brain, plane, before, palette)
    draw_axes(canvas, brain, plane, before, palette)
    canvas.write(before.right + 1, before.middle, "→", title)

    after = Box(before.right + 3, 1, min(width - before.right - 4, 3 * height), height - 3)
    space = HiddenSpace.of(brain, plane)
    canvas.centre(after.centre, 0, space.heading, title)
    _draw_space(canvas, after, space, plane.output, palette)
    axes = f"→ {space.names[0]}" + (f"   ↑ {space.names[1]}" if space.names[1] else "")
    canvas.centre(after.centre, after.bottom, shortened(axes, after.width), ink(palette.muted))
    key = marks_legend(brain, palette)
    key.append(f"  ⠒⠒ {space.border_name}  ", ink(palette.text))
    if space.grid.size:
        key.append("⠒⠒ the inputs' grid", ink(palette.accent))
    canvas.write_text(1, height - 1, key)
    return canvas


def _draw_space(
    canvas: Canvas, box: Box, space: HiddenSpace, output: int, palette: Palette
) -> None:
    brain, fractions = space.brain, fractions_of(space.points, space.limits)
    outputs = space.outputs(2 * box.width, 4 * box.height)  # one for each braille dot
    marks = Marks(box, brain, space.rows, fractions, output)
    cells = marks.with_own_answers(outputs[:, 2::4, ::2])
    tints = [palette.faded(class_colour(n, palette), 0.16) for n in range(6)]
    canvas.shade(box, scores(brain, cells, output).argmax(axis=0) % 6, tints)

    for line in space.grid.transpose(1, 0, 2):
        canvas.line(box, fractions_of(line, space.limits), palette.faded(palette.accent, 0.65))
    canvas.borders(box, scores(brain, outputs, output).argmax(axis=0), palette.text)
    marks.draw(canvas, palette)
    if len(brain.table) <= NAMED_ROWS:
        _name_rows(canvas, box, space, fractions, output, palette)


def _name_rows(
    canvas: Canvas, box: Box, space: HiddenSpace, fractions: Array, output: int, palette: Palette
) -> None:
    """Rows that land close together get lines of their own."""
    table, taken = space.brain.table, list[tuple[int, int]]()
    kinds = row_classes(space.brain, space.rows, output)
    for row, kind, x, y in sorted(zip(space.rows, kinds, *box.cells_at(fractions))):
        text = f" {shortened(row_text(table, table.inputs[row]), 12)} "
        x = x + 1 if x + len(text) < box.right else x - len(text)
        crowded = {line for column, line in taken if abs(column - x) < len(text)}
        free = [line for line in range(box.y, box.bottom) if line not in crowded] or [y]
        y = free[np.abs(np.array(free) - y).argmin()]
        taken.append((x, y))
        canvas.write_over(x, y, text, class_colour(kind, palette))
