"""A brain's output over a whole square of two inputs."""

from typing import NamedTuple

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.tables.table import Array


class Plane(NamedTuple):
    """Two inputs that vary, while the others stay as in `row`."""

    row: tuple[float, ...]
    across: int
    up: int
    output: int = 0

    @staticmethod
    def span(brain: Brain, column: int) -> tuple[float, float]:
        if brain.table.bit_columns[column]:
            return 0.0, 1.0
        values = brain.table.inputs[:, column]
        return float(values.min()), float(values.max())

    def sample(self, brain: Brain, width: int, height: int) -> Array:
        """The output at (height, width) points, the top row first."""
        rows = np.empty((height, width, len(self.row)))
        rows[:] = self.row
        rows[..., self.up] = np.linspace(*self.span(brain, self.up), height)[::-1, None]
        rows[..., self.across] = np.linspace(*self.span(brain, self.across), width)
        return brain.predict(rows.reshape(height * width, -1))[:, self.output].reshape(
            height, width
        )
