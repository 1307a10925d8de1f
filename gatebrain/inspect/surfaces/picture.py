"""A brain's output over two inputs, with the table's rows on it."""

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.inspect.surfaces.picture_parts import Marks, has_marks, marks_legend, paint_outputs
from gatebrain.inspect.surfaces.plane import Plane, as_signed, curve_points
from gatebrain.tables.gates import GATES
from gatebrain.tables.table import Array
from gatebrain.ui.answers import output_mark
from gatebrain.ui.canvas import Box, Canvas, abbreviated
from gatebrain.ui.palette import Palette, ink


def draw_surface(canvas: Canvas, brain: Brain, plane: Plane, box: Box, palette: Palette) -> None:
    table, output, rows = brain.table, plane.output, plane.rows_on(brain.table)
    fractions = plane.fractions(table, rows)
    if plane.is_line:
        values = plane.outputs(brain, 2 * box.width, 1)[output, 0]
        draw_curve(canvas, box, as_signed(brain, values, output), palette)
        fractions = curve_points(
            as_signed(brain, table.targets[rows, output], output), fractions[0]
        )
        Marks(box, brain, rows, fractions, output).draw(canvas, palette)
        return
    outputs = plane.outputs(brain, box.width, 2 * box.height)
    if has_marks(brain):
        marks = Marks(box, brain, rows, fractions, output)
        paint_outputs(canvas, box, brain, marks.with_own_answers(outputs), output, palette)
        marks.draw(canvas, palette)
        return
    paint_outputs(canvas, box, brain, outputs, output, palette)
    for row, (a, b) in zip(rows.tolist(), fractions.T.astype(int).tolist()):
        target = table.targets[row, output]
        if not np.isnan(target):
            sign, colour = output_mark(outputs[output, b - 1, -a], target, 0.5, palette)
            text = f"{target:.0f}{sign}" if brain.taught[row] else f"{target:.0f}{sign}*"
            x, y = box.x + a * (box.width - len(text)), box.y + (1 - b) * (box.height - 1)
            canvas.write(x, y, text, ink(colour, palette.background, bold=True))


def draw_curve(canvas: Canvas, box: Box, signed: Array, palette: Palette) -> None:
    """Values from -1 to 1, from left to right."""
    canvas.shade(box, np.zeros((box.height, box.width), int), [palette.faded(palette.muted, 0.15)])
    canvas.line(box, curve_points(signed), palette.accent)


def draw_axes(canvas: Canvas, brain: Brain, plane: Plane, box: Box, palette: Palette) -> None:
    """One line below the picture, which names both axes."""
    across, up = (brain.table.input_names[column] for column in (plane.across, plane.up))
    spare = min(box.x, canvas.width - box.right, 8)
    room = max(4, box.width // 2 + spare - 3)
    text = f"→ {abbreviated(across, room).strip()}"
    if not plane.is_line:
        text += f"  ↑ {abbreviated(up, room).strip()}"
    canvas.centre(box.centre, box.bottom, text, ink(palette.muted))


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
    canvas = Canvas(width, height)
    rows = min(width // 2, height - (2 if has_marks(brain) else 1))
    if rows < 2:
        return canvas
    columns = min(width, 3 * rows) if has_marks(brain) else 2 * rows
    box = Box((width - columns) // 2, 0, columns, rows)
    draw_surface(canvas, brain, plane, box, palette)
    draw_axes(canvas, brain, plane, box, palette)
    if has_marks(brain):
        key = marks_legend(brain, palette)
        canvas.write_text(max(0, (width - key.cell_len) // 2), box.bottom + 1, key)
    fractions = np.array([[plane.row[plane.across]], [plane.row[plane.up]]])
    if cross and not set(fractions.ravel()) <= {0, 1}:
        (x,), (y,) = box.cells_at(fractions)
        canvas.write(x, y, "+", ink(palette.background, palette.text, bold=True))
    return canvas
