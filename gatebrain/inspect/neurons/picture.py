"""A neuron's values as a strip of bars, and its role in words."""

import numpy as np
from rich.text import Text

from gatebrain.brains.questions import row_text
from gatebrain.errors import counted, shortened
from gatebrain.inspect.neurons.description import when_it_fires
from gatebrain.ui.activity import (
    MAX_ROWS,
    Neuron,
    NeuronActivity,
)
from gatebrain.ui.palette import Palette, ink

_HEIGHTS = "·▁▂▃▄▅▆"
STRIP_ROWS = 32


def limits_note(activity: NeuronActivity) -> str:
    if not activity.is_sample:
        return ""
    return f"The table is too large to go through whole, so this is a sample of {MAX_ROWS:,} rows."


def activity_strip(activity: NeuronActivity, neuron: Neuron, palette: Palette) -> Text:
    """Its value on the first rows of the table, as little bars in fours. Minus marks a negative."""
    values = activity.values(neuron)
    tallest = max(np.abs(values).max(), 1)  # a neuron that never gets far from 0 keeps low bars
    heights = np.ceil(np.abs(values) / tallest * (len(_HEIGHTS) - 1)).astype(int)
    text = Text()
    for row, (value, height) in enumerate(zip(values[:STRIP_ROWS].tolist(), heights.tolist())):
        colour = palette.high if value > 0 else palette.low if value < 0 else palette.muted
        text.append("-" if value < 0 else _HEIGHTS[height], ink(colour))
        if row % 4 == 3:
            text.append(" ")
    return text


def neuron_role(activity: NeuronActivity, neuron: Neuron, palette: Palette) -> Text:
    table, muted = activity.brain.table, ink(palette.muted)
    lost = activity.needed_for(neuron)
    names = [row_text(table, table.inputs[row]) for row in lost[:8]]
    names = names[: max(1, 48 // (2 + max(map(len, names), default=0)))]
    rows = ", ".join(names) + (", …" if len(lost) > len(names) else "")
    return Text.assemble(
        ("Fires ", muted),
        shortened(when_it_fires(activity, neuron), 300),
        ("\nWithout it: ", muted),
        f"{counted(len(lost), 'row')} wrong: {rows}" if len(lost) else "no further row goes wrong",
    )
