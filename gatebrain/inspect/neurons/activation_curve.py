"""A neuron's activation as a curve over its sum, with a mark at the sum that it has now."""

from math import ceil

import numpy as np

from gatebrain.nn import Activation
from gatebrain.tables.table import Array
from gatebrain.ui.canvas import Box, Canvas
from gatebrain.ui.palette import Palette, ink

MARK, LEAST_REACH = "●", 4


def response(activation: Activation, sums: Array, index: int, tried: Array) -> Array:
    """What a unit gives as sum `index` takes each `tried` value, and the layer's others stay.

    A softmax and a maxout depend on those others, and a PReLU on which unit it is.
    """
    varied = np.repeat(sums[:, np.newaxis], len(tried), axis=1)
    varied[index] = tried
    with np.errstate(all="ignore"):  # a user's own may have no value for some sums
        return np.asarray(activation.forward(varied)[index // activation.sums_per_unit], float)


def activation_curve(
    activation: Activation, sums: Array, index: int, width: int, height: int, palette: Palette
) -> Canvas:
    """The lowest and highest values are written on the left, and the range of z below."""
    canvas, muted = Canvas(width, height), ink(palette.muted)
    box, now = Box(6, 0, width - 6, height - 1), float(sums[index])
    if box.width < 8 or box.height < 2 or not np.isfinite(now):
        return canvas
    reach = float(max(LEAST_REACH, ceil(abs(now))))
    tried = np.append(np.linspace(-reach, reach, 8 * box.width + 1), now)
    values = response(activation, sums, index, tried)
    has_value = np.isfinite(values)
    if not has_value.any():
        return canvas
    low, high = values[has_value].min(), values[has_value].max()
    places = np.array([(tried / reach + 1) / 2, (values - low) / (high - low or 1)])
    x, y = np.rint(box.dots_at(places[:, has_value])).astype(int)
    canvas.dots(x, y, np.zeros_like(x), [ink(palette.accent)])
    if has_value[-1]:
        canvas.write(x[-1] // 2, y[-1] // 4, MARK, ink(palette.high, bold=True))
    for line in range(box.height):
        canvas.write(box.x - 1, line, "│", muted)
    for line, value in ((0, high), (box.height - 1, low)):
        canvas.write(0, line, f"{_short(value):>5}┤", muted)
    canvas.write(box.x - 1, box.bottom, "└" + "─" * box.width, muted)
    canvas.write(box.x, box.bottom, _short(-reach), muted)
    canvas.centre(box.centre, box.bottom, " z ", muted)
    canvas.write(box.right - len(_short(reach)), box.bottom, _short(reach), muted)
    return canvas


def _short(value: float) -> str:
    """In about five letters."""
    if abs(value) >= 10_000:
        return f"{value:.0e}"
    return f"{round(value, 2 if abs(value) < 10 else 0) + 0:g}"
