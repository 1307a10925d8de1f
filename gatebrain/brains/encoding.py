"""How a table's inputs become the network's. Training and queries both come through here."""

from typing import NamedTuple

import numpy as np

from gatebrain.recipe import LEVELS
from gatebrain.tables.table import Array, Table


class Encoding(NamedTuple):
    """An input x is fed as x · scale + shift. Both are (inputs, 1)."""

    scale: Array
    shift: Array

    @classmethod
    def fit(cls, table: Table, rows: Array, levels: str) -> "Encoding":
        """Bits go to their levels. Other numbers get mean 0 and deviation 1 over `rows`."""
        low, high = LEVELS[levels]
        scale = np.full((len(table.input_names), 1), high - low)
        shift = np.full_like(scale, low)
        if not table.is_logic:
            real = ~table.bit_columns
            numbers = table.inputs[rows][:, real].astype(np.float64)
            mean, deviation = numbers.mean(axis=0), numbers.std(axis=0)
            varies = deviation > 1e-12 * np.abs(mean) + 1e-30
            scale[real, 0] = 1 / np.where(varies, deviation, 1)
            shift[real, 0] = -mean * scale[real, 0]
        return cls(scale, shift)

    @property
    def matrix(self) -> Array:
        return np.diag(self.scale[:, 0])

    def __call__(self, rows: Array) -> Array:
        """From the table's (rows, inputs) to the network's (inputs, rows)."""
        fed = rows.T.astype(np.float64, order="C")
        fed *= self.scale
        fed += self.shift
        return fed
