"""The error as a map: dark valleys, bright hills, the path taken, and the way down."""

import numpy as np
from rich.text import Text

from gatebrain.brains.brain import Brain
from gatebrain.errors import shortened
from gatebrain.inspect.landscape.error_map import BANDS, Landscape
from gatebrain.inspect.surfaces.plane import fractions_of
from gatebrain.tables.table import Array
from gatebrain.ui.canvas import Box, Canvas
from gatebrain.ui.palette import Palette, ink
from gatebrain.ui.plot import draw_error

ARROW = 0.16  # of the map's side
HEADS = "→↗↑↖←↙↓↘"


def landscape_picture(
    land: Landscape, brain: Brain, latest: Brain, width: int, height: int, palette: Palette
) -> Canvas:
    canvas, muted = Canvas(width, height), ink(palette.muted)
    if width < 60 or height < 8:
        return canvas
    box = Box(6, 1, min(width - 36, 3 * height), height - 2)
    log_errors = _enlarged(np.log(land.errors + 1e-30), 2 * box.width, 4 * box.height)
    bands = np.searchsorted(land.band_edges, log_errors)
    shades = [palette.faded(palette.low, 0.04 + 0.6 * n / (BANDS - 1)) for n in range(BANDS)]
    canvas.shade(box, bands[2::4, ::2], shades)
    canvas.borders(box, bands // 2, palette.faded(palette.low, 0.85))
    _draw_path(canvas, box, land, palette)

    (x0, x1), (y0, y1) = land.limits.tolist()
    canvas.write(box.x, 0, f"↑ {shortened(land.names[1], box.width - 2)}", muted)
    canvas.write(0, box.y, f"{y1:5.1f}", muted)
    canvas.write(0, box.bottom - 1, f"{y0:5.1f}", muted)
    canvas.write(box.x, box.bottom, f"{x0:.1f}".ljust(box.width - 5) + f"{x1:5.1f}", muted)
    canvas.centre(box.centre, box.bottom, f"→ {shortened(land.names[0], box.width - 14)}", muted)

    left, lines = box.right + 2, _key(land, brain, shades, palette)
    for y, line in enumerate(lines):
        canvas.write_text(left, y, line)
    top = len(lines) + (height - len(lines) >= 12)  # a gap, if there is room
    draw_error(canvas, Box(left, top, width - left - 1, height - top), brain, latest, palette)
    return canvas


def _enlarged(values: Array, width: int, height: int) -> Array:
    """Straight-line interpolation, along and then down."""
    for size in (width, height):
        places = np.linspace(0, values.shape[1] - 1, size)
        left = np.minimum(places.astype(int), values.shape[1] - 2)
        values = (values[:, left] * (left + 1 - places) + values[:, left + 1] * (places - left)).T
    return values


def _draw_path(canvas: Canvas, box: Box, land: Landscape, palette: Palette) -> None:
    fractions = fractions_of(land.path, land.limits)
    for jump in land.jumps:
        xs, ys = box.cells_at(
            np.linspace(fractions[:, jump], fractions[:, jump + 1], box.width, axis=1)
        )
        for x, y in list(dict.fromkeys(zip(xs, ys)))[::2]:
            canvas.write_over(x, y, "×", palette.unsure)
    for stretch in land.stretches:
        canvas.line(box, fractions_of(stretch, land.limits), palette.high, alone=True)
    here = fractions[:, -1:]
    xs, ys = box.cells_at(fractions[:, [0, -1]])
    canvas.write_over(xs[0], ys[0], "○", palette.high)
    if steepness := np.hypot(*land.gradient):
        tip = (here - ARROW * land.gradient[:, np.newaxis] / steepness).clip(0, 1)
        canvas.line(box, np.hstack([here, tip]), palette.good, alone=True)
        (x,), (y,) = box.cells_at(tip)
        canvas.write_over(x, y, _head(land), palette.good)
    for x, y in zip(*box.cells_at(fractions[:, land.jumps])):
        canvas.write_over(x, y, "▲", palette.unsure)
    canvas.write_over(xs[1], ys[1], "●", palette.text)


def _key(land: Landscape, brain: Brain, shades: list[str], palette: Palette) -> list[Text]:
    muted = ink(palette.muted)
    scale = Text(f"{land.errors.min():.3g} ", muted)
    for shade in shades:
        scale.append(" ", ink(shade, shade))
    scale.append(f" {land.errors.max():.3g}", muted)
    x, y = land.path[:, -1]
    place = Text("○ start " if np.ptp(land.path, axis=1).any() else "", ink(palette.high))
    place.append(f"● now {x:+.2f} {y:+.2f}", ink(palette.text))
    slope = f"{_head(land)} downhill: slope {np.hypot(*land.gradient):.2g}"
    lines = [scale, place, Text(slope, ink(palette.good))]
    if len(land.jumps):
        lines.append(Text("▲ × × a rescue's jump", ink(palette.unsure)))
    return lines + [Text(remark, muted) for remark in land.remarks(brain)]


def _head(land: Landscape) -> str:
    turn = np.arctan2(-land.gradient[1], -land.gradient[0])
    return HEADS[round(np.nan_to_num(turn) / (np.pi / 4)) % 8]
