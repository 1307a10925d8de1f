"""How an input or a feature is shaded on its tile."""

import numpy as np

from gatebrain.tables.table import Array


def signed_input(values: Array) -> Array:
    """From -1 to 1, with 0 at the mean, so that a square too has a low part and a high one."""
    centred = values - values.mean()
    if np.allclose(centred, 0):  # it does not vary over this picture
        return np.asarray(values.clip(-1, 1))
    return np.asarray(centred / np.abs(centred).max())
