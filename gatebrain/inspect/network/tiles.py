"""What the tiles show: the values of the inputs and features, and of each hidden layer."""

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.inspect.surfaces.plane import Plane, hidden_values_on_rows
from gatebrain.tables.table import Array, every_row


def values_over(brain: Brain, plane: Plane, width: int, height: int) -> list[Array]:
    """For the inputs and then each hidden layer, (units, height, width)."""
    fed = brain.encoding(plane.grid(brain.table, width, height))
    return [fed.reshape(-1, height, width), *plane.hidden_values(brain, width, height)]


def values_on_rows(brain: Brain) -> list[Array]:
    """The same for a Karnaugh map: (units, rows), on every row of bits."""
    fed = brain.encoding(every_row(len(brain.table.input_names)))
    return [fed, *hidden_values_on_rows(brain)]


def signed_input(values: Array) -> Array:
    """From -1 to 1, with 0 at the mean, so that a square too has a low part and a high one."""
    centred = values - values.mean()
    if np.allclose(centred, 0):  # it does not vary over this picture
        return np.asarray(values.clip(-1, 1))
    return np.asarray(centred / np.abs(centred).max())
