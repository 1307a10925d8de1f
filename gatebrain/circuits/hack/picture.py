"""A Hack computer's screen in braille, with its registers and its RAM beside it."""

from functools import cache
from math import ceil

import numpy as np
from rich.style import Style
from rich.text import Text

from gatebrain.circuits.hack import state
from gatebrain.circuits.hack.state import SCREEN_HEIGHT, SCREEN_WIDTH, Reading
from gatebrain.circuits.live import LiveCircuit
from gatebrain.errors import counted
from gatebrain.tables.table import Array
from gatebrain.ui.canvas import DOT_BITS, Box, Canvas
from gatebrain.ui.palette import Palette, ink

TABLE_WIDTH, FEWEST_TABLE_LINES, MOST_WORDS = 22, 4, 16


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
    gate = f" {live.fault.sentence}" if live.fault else ""
    what = f"{counted(count, 'word')} of what it holds" if count else "an output"
    return f"The brain differs from ideal gates in {what}.{gate}"


def computer_picture(live: LiveCircuit, width: int, height: int, palette: Palette) -> Canvas:
    """The numbers go beside the screen, or below it if the screen can then be larger."""
    beside, above = (width - TABLE_WIDTH - 1, height), (width, height - FEWEST_TABLE_LINES)
    is_above = _whole_scale(*above) < _whole_scale(*beside)
    screen = _screen(state.pixels(live), _whole_scale(*(above if is_above else beside)), palette)
    canvas = Canvas(width, height)
    canvas.place(0, 0, screen)
    if is_above:
        top, lefts = screen.height, [*range(1, width - TABLE_WIDTH, TABLE_WIDTH + 4)]
    else:
        top, lefts = 0, [min(screen.width + 3, width - TABLE_WIDTH)]
    readings, rows = state.registers(live), max(1, height - top - 1)
    readings += state.first_words(live, min(MOST_WORDS, rows * len(lefts) - len(readings)))
    for left, first in zip(lefts, range(0, len(readings), rows)):
        for y, line in enumerate(reading_lines(readings[first : first + rows], palette), top):
            canvas.write_text(left, y, line)
    return canvas


def _whole_scale(width: int, height: int) -> int:
    """That at which the whole screen fits, with its frame."""
    return _scale(SCREEN_WIDTH, SCREEN_HEIGHT, max(1, width - 2), max(1, height - 2))


def _scale(pixels_across: int, pixels_down: int, columns: int, rows: int) -> int:
    """How many pixels each way a dot must stand for."""
    return max(1, ceil(pixels_across / (2 * columns)), ceil(pixels_down / (4 * rows)))


def _screen(pixels: Array, whole: int, palette: Palette) -> Canvas:
    """While only its top left corner has been drawn on, that corner is enlarged."""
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
    codes = _patterns(ours, scale, columns, rows)
    codes[_patterns(ours != ideal, scale, columns, rows) > 0] += 256
    canvas.fill(Box(1, 1, columns, rows), codes, _braille_cells(palette.text, palette.bad))
    return canvas


def _patterns(pixels: Array, scale: int, columns: int, rows: int) -> Array:
    """Each cell's braille. A dot is drawn if any of its pixels is, so no thin line is lost."""
    shown = np.zeros((4 * rows * scale, 2 * columns * scale), bool)
    shown[:SCREEN_HEIGHT, :SCREEN_WIDTH] = pixels[: shown.shape[0], : shown.shape[1]]
    lines = shown.reshape(4 * rows, scale, -1).max(axis=1)
    dots = np.logical_or.reduce([lines[:, start::scale] for start in range(scale)])
    return np.asarray(sum(dots[y::4, x::2] * int(bit) for (y, x), bit in np.ndenumerate(DOT_BITS)))


@cache
def _braille_cells(*colours: str) -> list[tuple[str, Style]]:
    """All 256 patterns in each colour."""
    signs = [" ", *(chr(0x2800 + pattern) for pattern in range(1, 256))]
    return [(sign, ink(colour)) for colour in colours for sign in signs]
