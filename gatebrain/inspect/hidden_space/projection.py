"""The table's rows as the last hidden layer passes them on, seen in a plane."""

from typing import NamedTuple

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.inspect.surfaces.plane import (
    Plane,
    fractions_of,
    grid_points,
    nearest,
    shuffled_rows,
)
from gatebrain.tables.table import Array
from gatebrain.ui.activity import value_names

GRID_LINES, POINTS_ON_A_LINE = 7, 60
NAMED_ROWS = 8  # in a table this small, each mark says which row it is
RANGES = {"sigmoid": (0, 1), "tanh": (-1, 1)}


class HiddenSpace(NamedTuple):
    """The last hidden layer's values, projected on a plane.

    A place (x, y) stands for the values x · axes[0] + y · axes[1], plus a row's `rest`.
    The rest changes the answer only among more than three classes. It is then the nearest row's.
    """

    brain: Brain
    rest: Array  # (units, rows): the part of each row's values that is not in the plane
    axes: Array  # (2, units)
    names: tuple[str, ...]  # of the two axes
    rows: Array  # which rows of the table are shown
    points: Array  # (2, rows)
    grid: Array  # (2, lines, points): the input square's grid, as the layer bends it; or no lines
    limits: Array  # (2, 2): the lowest and highest x, and y

    @classmethod
    def of(cls, brain: Brain, plane: Plane) -> "HiddenSpace":
        table, depth = brain.table, len(brain.shape) - 2
        rows = shuffled_rows(table)
        values = _hidden_values(brain, table.inputs[rows])
        axes = np.eye(2, len(values))
        names = (*value_names(brain, depth - 1), "")[:2]
        if len(values) > 2:
            axes, names = _projection_axes(brain, values, plane.output)
        points = axes @ values
        rest = values - axes.T @ points
        grid = np.empty((2, 0, POINTS_ON_A_LINE))
        if not plane.uses_nearest_row(table):  # or its lines would break at every row
            low, high = plane.limits(table).T[..., np.newaxis]
            inputs = plane.rows_at(low + (high - low) * grid_lines().reshape(2, -1))
            grid = (axes @ _hidden_values(brain, inputs)).reshape(2, -1, POINTS_ON_A_LINE)
        everything = np.hstack([points, grid.reshape(2, -1)])
        limits = np.column_stack([everything.min(axis=1), everything.max(axis=1)])
        unit = brain.network.layers[depth - 1].activation.name
        if depth and len(values) <= 2 and unit in RANGES:  # a frame that holds still
            limits = np.array([RANGES[unit]] * 2, float)
        margin = np.maximum(0.08 * np.ptp(limits, axis=1, keepdims=True), 0.01)
        return cls(brain, rest, axes, names, rows, points, grid, limits + margin * [-1, 1])

    @property
    def uses_nearest_row(self) -> bool:
        """Whether the output layer looks in more directions than the picture has."""
        return self.brain.table.classes and self.brain.shape[-1] > 3 and len(self.rest) > 2

    @property
    def border_name(self) -> str:
        return "where the answer changes" if self.uses_nearest_row else "the output's straight line"

    @property
    def heading(self) -> str:
        if len(self.brain.shape) == 2 and self.brain.encoding.features:
            return "no hidden layer: as the features place them"
        if len(self.brain.shape) == 2:
            return "no hidden layer: nothing moves them"
        return "as the hidden layer passes them on"

    def outputs(self, width: int, height: int) -> Array:
        """(outputs, height, width): what the output layer answers all over the picture."""
        weights, biases, activation = self.brain.network.layers[-1]
        offsets = weights @ self.rest + (biases if biases.size else 0)
        if self.uses_nearest_row:
            offset = offsets[:, nearest(fractions_of(self.points, self.limits), width, height)]
        else:
            offset = offsets.mean(axis=1, keepdims=True)
        sums = (weights @ self.axes.T) @ grid_points(self.limits, width, height) + offset
        return self.brain.encoding.answers(activation.forward(sums)).T.reshape(-1, height, width)


def _hidden_values(brain: Brain, rows: Array) -> Array:
    return np.asarray(brain.network.forward(brain.encoding(rows)).values[-2])


def grid_lines() -> Array:
    """(2, lines, points): a grid over the square from 0 to 1."""
    along, apart = np.meshgrid(np.linspace(0, 1, POINTS_ON_A_LINE), np.linspace(0, 1, GRID_LINES))
    return np.array([np.vstack([along, apart]), np.vstack([apart, along])])


def _projection_axes(brain: Brain, values: Array, output: int) -> tuple[Array, tuple[str, ...]]:
    """The direction that the output looks along, and the one with the most spread left."""
    weights = brain.network.layers[-1].weights
    if brain.table.classes and len(weights) > 2:  # only the differences between classes count
        first, second = (weights[n] - weights.mean(axis=0) for n in (0, 1))
        names = (f"towards {brain.table.output_names[0]}", "between the other classes")
        across = _unit(first)
        return np.array([across, _unit(second - (second @ across) * across)]), names
    if brain.table.classes:
        across, name = _unit(weights[-1] - weights[0]), brain.table.output_names[-1]
    else:
        across, name = _unit(weights[output]), brain.table.output_names[output]
    rest = values - values.mean(axis=1, keepdims=True)
    rest -= np.outer(across, across @ rest)
    up = rest @ np.linspace(1, 2, rest.shape[1]) ** 3
    for _ in range(30):  # the power method, whose answer keeps its sign from frame to frame
        up = _unit(rest @ (rest.T @ up))
    return np.array([across, up]), (f"the way that {name} looks", "most other spread")


def _unit(vector: Array) -> Array:
    return vector / (np.linalg.norm(vector) or 1)
