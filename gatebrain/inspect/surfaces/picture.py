"""A brain's output over two inputs, with the table's rows on it."""

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.inspect.surfaces.picture_parts import (
    key_to_marks,
    mark_rows,
    paint_outputs,
    with_own_answers,
)
from gatebrain.inspect.surfaces.plane import Plane, as_sides
from gatebrain.tables.gates import GATES
from gatebrain.tables.table import Array
from gatebrain.ui.answers import output_mark
from gatebrain.ui.canvas import Box, Canvas, abbreviated
from gatebrain.ui.palette import Palette, ink

UNDER_MARKS = 0.45  # how strong a surface is where marks must show on it


def draw_surface(canvas: Canvas, brain: Brain, plane: Plane, box: Box, palette: Palette) -> None:
    table, rows = brain.table, plane.rows_on(brain.table)
    shares = plane.shares(table, rows)
    if plane.across == plane.up:
        _draw_graph(canvas, brain, plane, box, rows, shares[0], palette)
        return
    outputs = plane.outputs(brain, box.width, 2 * box.height)
    has_corners = table.is_logic and not table.classes
    if not has_corners:
        outputs = with_own_answers(outputs, box, brain, rows, shares, plane.output)
    paint_outputs(
        canvas, box, brain, outputs, plane.output, palette, 1 if has_corners else UNDER_MARKS
    )
    if not has_corners:
        mark_rows(canvas, box, brain, rows, shares, plane.output, palette)
        return
    for row, (a, b) in zip(rows.tolist(), shares.T.astype(int).tolist()):
        target = table.targets[row, plane.output]
        if not np.isnan(target):
            sign, colour = output_mark(outputs[plane.output, b - 1, -a], target, 0.5, palette)
            text = f"{target:.0f}{sign}" if brain.taught[row] else f"{target:.0f}{sign}*"
            x, y = box.x + a * (box.width - len(text)), box.y + (1 - b) * (box.height - 1)
            canvas.write(x, y, text, ink(colour, palette.background, bold=True))


def _draw_graph(
    canvas: Canvas,
    brain: Brain,
    plane: Plane,
    box: Box,
    rows: Array,
    across: Array,
    palette: Palette,
) -> None:
    """With only one input, the output is a curve over it."""
    values = plane.outputs(brain, 2 * box.width, 1)[plane.output, 0]
    draw_curve(canvas, box, as_sides(brain, values, plane.output), palette)
    up = 0.5 + 0.45 * as_sides(brain, brain.table.targets[rows, plane.output], plane.output)
    mark_rows(canvas, box, brain, rows, np.array([across, up]), plane.output, palette)


def draw_curve(canvas: Canvas, box: Box, sides: Array, palette: Palette) -> None:
    """Values from -1 to 1, from left to right."""
    shade = palette.faded(palette.muted, 0.15)
    canvas.fill(box, np.zeros((box.height, box.width), int), [(" ", ink(shade, shade))])
    canvas.line(box, np.array([np.linspace(0, 1, len(sides)), 0.5 + 0.45 * sides]), palette.accent)


def draw_axes(canvas: Canvas, brain: Brain, plane: Plane, box: Box, palette: Palette) -> None:
    """One line below the picture, which names both axes."""
    across, up = (brain.table.input_names[column] for column in (plane.across, plane.up))
    spare = min(box.x, canvas.width - box.right, 8)
    room = max(4, box.width // 2 + spare - 3)
    text = f"→ {abbreviated(across, room).strip()}"
    if plane.across != plane.up:
        text += f"  ↑ {abbreviated(up, room).strip()}"
    canvas.centre(box.x + box.width // 2, box.bottom, text, ink(palette.muted))


def gate_surfaces(brain: Brain, width: int, height: int, palette: Palette) -> Canvas:
    """All six, in whichever arrangement makes them largest."""
    canvas = Canvas(width, height)

    def side(across: int) -> int:
        return min(((width + 2) // across - 2) // 2, height // (6 // across) - 1)

    across = max((6, 3, 2), key=side)
    if (rows := side(across)) < 2:
        return canvas
    pitch = (width + 2) // across
    margin = (width - pitch * (across - 1) - 2 * rows) // 2
    for gate in GATES:
        column, row = divmod(gate.opcode, 6 // across)
        x, y = margin + column * pitch, row * (rows + 1)
        canvas.centre(x + rows, y, gate.label, ink(palette.text, bold=True))
        draw_surface(canvas, brain, Plane.of_gate(gate), Box(x, y + 1, 2 * rows, rows), palette)
    return canvas


def plane_picture(
    brain: Brain, plane: Plane, width: int, height: int, palette: Palette, cross: bool = False
) -> Canvas:
    """One surface with its axes named and, if asked, a cross at the plane's own row."""
    canvas, has_marks = Canvas(width, height), not brain.table.is_logic or brain.table.classes
    rows = min(width // 2, height - (2 if has_marks else 1))
    if rows < 2:
        return canvas
    columns = min(width, 3 * rows) if has_marks else 2 * rows
    box = Box((width - columns) // 2, 0, columns, rows)
    draw_surface(canvas, brain, plane, box, palette)
    draw_axes(canvas, brain, plane, box, palette)
    if has_marks:
        key = key_to_marks(brain, palette)
        canvas.write_text(max(0, (width - key.cell_len) // 2), box.bottom + 1, key)
    shares = np.array([[plane.row[plane.across]], [plane.row[plane.up]]])
    if cross and not set(shares.ravel()) <= {0, 1}:
        (x,), (y,) = box.cells_at(shares)
        canvas.write(x, y, "+", ink(palette.background, palette.text, bold=True))
    return canvas
