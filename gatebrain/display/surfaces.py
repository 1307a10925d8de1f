"""Decision surfaces in half-block characters.

A block is drawn wherever the output is above 0.5, so the boundary shows without colour too.
"""

from collections.abc import Sequence

import numpy as np
from rich.style import Style

from gatebrain.analysis.surfaces import Plane
from gatebrain.brains.brain import Brain
from gatebrain.brains.score import UNDECIDED, is_undecided
from gatebrain.display.answers import output_mark
from gatebrain.display.canvas import Canvas
from gatebrain.display.palette import Palette, ink
from gatebrain.errors import shortened
from gatebrain.tables.gates import CORNERS, GATES

LEVELS = 6  # shades on each side of 0.5
KEY = "Filled: above 0.5. ░: undecided. A runs right, B up. Corners: the target."


def draw_surface(
    canvas: Canvas, brain: Brain, plane: Plane, box: tuple[int, int, int, int], palette: Palette
) -> None:
    left, top, width, height = box
    outputs = plane.sample(brain, width, 2 * height)
    if brain.table.quantities:  # shade it from its lowest to its highest target
        wanted = brain.table.targets[:, plane.output]
        outputs = (outputs - wanted.min()) / (np.ptp(wanted) or 1)
    high = outputs > 0.5 + UNDECIDED
    undecided = is_undecided(outputs) & (not brain.table.quantities)
    level = np.minimum(np.abs(outputs - 0.5) * 2 * LEVELS, LEVELS - 1).astype(int)
    highs = [palette.faded(palette.high, 0.5 + 0.5 * n / (LEVELS - 1)) for n in range(LEVELS)]
    lows = [palette.faded(palette.low, 0.12 + 0.33 * n / (LEVELS - 1)) for n in range(LEVELS)]
    cells: dict[int, tuple[str, Style]] = {}
    for n in range(LEVELS):
        edge = ink(highs[n], lows[0])
        kinds = [(" ", ink(lows[n], lows[n])), ("▄", edge), ("▀", edge), ("█", ink(highs[n]))]
        cells |= {4 * n + kind: cell for kind, cell in enumerate(kinds)}
    codes = 4 * ((level[0::2] + level[1::2]) // 2) + 2 * high[0::2] + high[1::2]
    codes[undecided[0::2] & undecided[1::2]] = -1
    cells[-1] = "░", ink(palette.muted)
    for y, row in enumerate(codes.tolist(), top):
        canvas.paste(left, y, [cells[code] for code in row])
    if brain.table.is_logic:
        for a, b in CORNERS:
            row = list(plane.row)
            row[plane.across], row[plane.up] = a, b
            index = brain.table.find(row)
            target = np.nan if index is None else brain.table.targets[index, plane.output]
            if not np.isnan(target):
                sign, colour = output_mark(outputs[b - 1, -a], target, 0.5, palette)
                x, y = left + a * (width - 2), top + (1 - b) * (height - 1)
                canvas.write(
                    x, y, f"{target:.0f}{sign}", ink(colour, palette.background, bold=True)
                )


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
        draw_surface(
            canvas, brain, Plane((*gate.bits, 0, 0), 3, 4), (x, y + 1, 2 * rows, rows), palette
        )
    return canvas


def plane_picture(brain: Brain, plane: Plane, width: int, height: int, palette: Palette) -> Canvas:
    """One surface with labelled axes, and a cross at the plane's own row."""
    canvas, muted = Canvas(width, height), ink(palette.muted)
    (x0, x1), (y0, y1) = plane.span(brain, plane.across), plane.span(brain, plane.up)
    names: Sequence[str] = [shortened(name, 14) for name in brain.table.input_names]
    gutter = max(len(f"{y0:.3g}"), len(f"{y1:.3g}"), len(names[plane.up])) + 1
    if (rows := min((width - gutter) // 2, height - 1)) < 2:
        return canvas
    left = gutter + (width - gutter - 2 * rows) // 2
    draw_surface(canvas, brain, plane, (left, 0, 2 * rows, rows), palette)
    for y, label in ((0, f"{y1:.3g}"), (rows - 1, f"{y0:.3g}"), (rows // 2, names[plane.up])):
        canvas.write(left - 1 - len(label), y, label, muted)
    canvas.write(left, rows, f"{x0:.3g}".ljust(2 * rows - len(f"{x1:.3g}")) + f"{x1:.3g}", muted)
    canvas.centre(left + rows, rows, names[plane.across], muted)
    a, b = plane.row[plane.across], plane.row[plane.up]
    if x0 < x1 and y0 < y1 and not (brain.table.is_logic and {a, b} <= {0, 1}):
        across, up = min(max((a - x0) / (x1 - x0), 0), 1), min(max((b - y0) / (y1 - y0), 0), 1)
        style = ink(palette.background, palette.text, bold=True)
        canvas.write(
            left + round(across * (2 * rows - 1)), round((1 - up) * (rows - 1)), "+", style
        )
    return canvas
