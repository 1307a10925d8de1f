"""How a table's numbers become the network's, and back. Training and queries both come here."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gatebrain.brains.features import Feature, features_for
from gatebrain.recipe import LEVELS
from gatebrain.tables.table import Array, Table, own_copy

_NONE = np.empty((0, 1))


class Encoding(NamedTuple):
    """An input x is fed as x · scale + shift. Each array is a column.

    Any features are worked out from those scaled inputs, and are fed after them.

    For quantities, an output y is answered as y · output_scale + output_shift.
    """

    scale: Array
    shift: Array
    output_scale: Array = _NONE
    output_shift: Array = _NONE
    features: tuple[Feature, ...] = ()

    @classmethod
    def fit(
        cls, table: Table, rows: Array, levels: str, features: Sequence[str] = ()
    ) -> "Encoding":
        """Bits go to their levels. Other numbers get mean 0 and deviation 1 over `rows`."""
        low, high = LEVELS[levels]
        scale = np.full((len(table.input_names), 1), high - low)
        shift = np.full_like(scale, low)
        if not table.is_logic:
            real = ~table.bit_columns
            deviation, mean = _spread(table.inputs[rows][:, real])
            scale[real] = 1 / deviation
            shift[real] = -mean * scale[real]
        spread, mean = _spread(table.targets[rows]) if table.quantities else (_NONE, _NONE)
        return cls(scale, shift, spread, mean, features_for(table, features))

    def read_only(self) -> "Encoding":
        scale, shift, output_scale, output_shift = map(own_copy, self[:4])
        return Encoding(scale, shift, output_scale, output_shift, self.features)

    @property
    def width(self) -> int:
        """How many numbers the network is fed."""
        return len(self.scale) + len(self.features)

    @property
    def matrix(self) -> Array:
        return np.diag(self.scale[:, 0])

    def __call__(self, rows: Array) -> Array:
        """From the table's (rows, inputs) to the network's (inputs and features, rows)."""
        fed = rows.T.astype(np.float64, order="C")
        fed *= self.scale
        fed += self.shift
        return self.with_features(fed) if self.features else fed

    def with_features(self, scaled: Array) -> Array:
        return np.vstack([scaled, *(feature.of(scaled) for feature in self.features)])

    def targets(self, wanted: Array) -> Array:
        """What the network should give for a table's (rows, outputs)."""
        if not self.output_scale.size:
            return wanted
        return np.asarray((wanted - self.output_shift.T) / self.output_scale.T)

    def answers(self, outputs: Array) -> Array:
        """From the network's (outputs, rows) to (rows, outputs) in the table's own units."""
        if not self.output_scale.size:
            return outputs.T
        return np.asarray(outputs * self.output_scale + self.output_shift).T


def _spread(numbers: Array) -> tuple[Array, Array]:
    """Each column's standard deviation, or 1 if it never varies, and its mean."""
    numbers = numbers.astype(np.float64)
    mean, deviation = numbers.mean(axis=0), numbers.std(axis=0)
    varies = deviation > 1e-12 * np.abs(mean) + 1e-30
    return np.where(varies, deviation, 1)[:, None], mean[:, None]
