"""A Hack computer's screen in braille, with its registers and its RAM beside it."""

from math import ceil

import numpy as np
from rich.text import Text

from gatebrain.circuits.hack import state
from gatebrain.circuits.hack.state import SCREEN_HEIGHT, SCREEN_WIDTH, Reading
from gatebrain.circuits.live import LiveCircuit
from gatebrain.errors import counted
from gatebrain.tables.table import Array
from gatebrain.ui.canvas import Canvas
from gatebrain.ui.palette import Palette, ink

TABLE_WIDTH, MOST_WORDS = 22, 32


def reading_lines(readings: list[Reading], palette: Palette) -> list[Text]:
    lines = [Text(f"{'brain':>13}{'ideal':>7}", ink(palette.muted))]
    for name, value, ideal in readings:
        sign, colour = ("✓", palette.good) if value == ideal else ("✗", palette.bad)
        line = Text.assemble(
            (f"{name:7}", ink(palette.muted)),
            (f"{value:6}", ink(palette.high if value else palette.text, bold=True)),
            (f"{ideal:7}", ink(palette.muted)),
            (f" {sign}", ink(colour)),
        )
        lines.append(line)
    return lines


def diagnosis(live: LiveCircuit) -> str:
    """Empty if the brain's computer holds just what the ideal one does."""
    if live.oscillation:
        return live.oscillation
    if not (count := state.wrong_words(live)) and live.is_right:
        return ""
    gate = f" First gate at fault: {live.fault}." if live.fault else ""
    what = f"{counted(count, 'word')} of what it holds" if count else "an output"
    return f"The brain differs from ideal gates in {what}.{gate}"


def computer_picture(live: LiveCircuit, width: int, height: int, palette: Palette) -> Canvas:
    canvas = Canvas(width, height)
    screen = _screen(state.pixels(live), width - TABLE_WIDTH - 1, height, palette)
    canvas.place(0, 0, screen)
    readings = state.registers(live)
    readings += state.first_words(live, min(MOST_WORDS, height - 1 - len(readings)))
    left = min(screen.width + 3, width - TABLE_WIDTH)
    for y, line in enumerate(reading_lines(readings, palette)):
        canvas.write_text(left, y, line)
    return canvas


def _scale(pixels_across: int, pixels_down: int, columns: int, rows: int) -> int:
    """How many pixels each way a dot must stand for."""
    return max(1, ceil(pixels_across / (2 * columns)), ceil(pixels_down / (4 * rows)))


def _screen(pixels: Array, width: int, height: int, palette: Palette) -> Canvas:
    """While only its top left corner has been drawn on, that corner is enlarged."""
    whole = _scale(SCREEN_WIDTH, SCREEN_HEIGHT, max(1, width - 2), max(1, height - 2))
    columns, rows = ceil(SCREEN_WIDTH / whole / 2), ceil(SCREEN_HEIGHT / whole / 4)
    scale, (ours, ideal) = whole, pixels
    if (used := ours | ideal).any():
        across, down = (int(used.any(axis=axis).nonzero()[0][-1]) + 1 for axis in (0, 1))
        scale = _scale(across, down, columns, rows)
    title = f"Screen {SCREEN_WIDTH}×{SCREEN_HEIGHT}"
    if scale < whole:
        title += f", its top left {2 * columns * scale}×{4 * rows * scale}"
    canvas, edge = Canvas(columns + 2, rows + 2), ink(palette.muted)
    canvas.write(0, 0, f"┌{f'─ {title} '.ljust(columns, '─')[:columns]}┐", edge)
    for row in range(1, rows + 1):
        canvas.write(0, row, f"│{' ' * columns}│", edge)
    canvas.write(0, rows + 1, f"└{'─' * columns}┘", edge)
    y, x = _shrunk(ours, scale).nonzero()
    is_wrong = _shrunk(ours != ideal, scale)[y, x]
    canvas.dots(x + 2, y + 4, is_wrong.astype(int), [ink(palette.text), ink(palette.bad)])
    return canvas


def _shrunk(pixels: Array, scale: int) -> Array:
    """A dot is drawn if any of its pixels is, so that a thin line is never lost."""
    for axis, size in enumerate(pixels.shape):
        pixels = np.logical_or.reduceat(pixels, np.arange(0, size, scale), axis)
    return pixels
