"""What every neuron answers over a whole square of two inputs, and where the table's rows lie."""

from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.questions import gate_of
from gatebrain.inspect.neurons.description import function_name
from gatebrain.tables.gates import Gate, is_six_gates
from gatebrain.tables.table import Array, Table, every_row
from gatebrain.ui.activity import Neuron, resting_value

MARGIN = 0.05  # of a measurement's range, left round its rows
MOST_ROWS = 2000


class Plane(NamedTuple):
    """A slice through the inputs, in which two of them vary.

    A truth table's other inputs stay as in `row`. At each place, a data set's are those of the
    nearest row, so that the picture under a row is the answer to that row.
    """

    row: tuple[float, ...]
    across: int
    up: int
    output: int = 0

    @classmethod
    def of_gate(cls, gate: Gate) -> "Plane":
        return cls((*gate.bits, 0, 0), 3, 4)

    @classmethod
    def first(cls, table: Table) -> "Plane":
        """Over the two inputs that say most."""
        return cls(tuple(table.inputs[0].tolist()), *best_input_pair(table))

    def uses_nearest_row(self, table: Table) -> bool:
        """Whether its places take their other inputs from different rows."""
        return not table.is_logic and len(self.row) > 2

    @property
    def is_line(self) -> bool:
        """Whether there is only one input, so that a picture is a curve over it."""
        return self.across == self.up

    def limits(self, table: Table) -> Array:
        """(2, 2): the lowest and highest value across, and up."""
        return np.array([span(table, self.across), span(table, self.up)])

    def rows_at(self, points: Array, others: Array | None = None) -> Array:
        """Whole rows for (2, points). The other inputs are as in `others`, or else in `row`."""
        rows = np.empty((points.shape[1], len(self.row)))
        rows[:] = self.row if others is None else others
        rows[:, self.up], rows[:, self.across] = points[1], points[0]
        return rows

    def grid(self, table: Table, width: int, height: int) -> Array:
        """Rows for (height, width) points, the top ones first."""
        others = None
        if self.uses_nearest_row(table):
            others = table.inputs[_nearest_rows(table, self.across, self.up, width, height)]
        return self.rows_at(grid_points(self.limits(table), width, height), others)

    def outputs(self, brain: Brain, width: int, height: int) -> Array:
        """(outputs, height, width)."""
        return brain.predict(self.grid(brain.table, width, height)).T.reshape(-1, height, width)

    def hidden_values(self, brain: Brain, width: int, height: int) -> list[Array]:
        """For each hidden layer, (units, height, width)."""
        trace = brain.network.forward(brain.encoding(self.grid(brain.table, width, height)))
        return [values.reshape(-1, height, width) for values in trace.values[1:-1]]

    def title(self, brain: Brain) -> str:
        """Which output this is, and what the other inputs are."""
        table = brain.table
        title = "class" if table.classes else table.output_names[self.output]
        if brain.knows_gates and (gate := gate_of(self.row)):
            return f"{title}, asked for {gate.label}"
        others = [n for n in range(len(self.row)) if n not in (self.across, self.up)]
        if others and table.is_logic:
            title += ", with " + " ".join(f"{table.input_names[n]}={self.row[n]:g}" for n in others)
        return title

    def meaning(self, table: Table, signed: Array) -> str:
        """Such as "A OR B": where a picture over two bits is high at its corners."""
        if not table.is_logic or self.is_line:
            return ""
        corners = signed[[-1, 0, -1, 0], [0, 0, -1, -1]]
        return function_name(corners > 0, *(table.input_names[n] for n in (self.across, self.up)))

    def fractions(self, table: Table, rows: Array) -> Array:
        """(2, rows): how far across and up the picture each of these rows lies, from 0 to 1."""
        return fractions_of(table.inputs[rows][:, [self.across, self.up]].T, self.limits(table))

    def rows_on(self, table: Table) -> Array:
        """The rows to draw: a truth table's that lie in the plane, or a spread of a data set's."""
        if not table.is_logic:
            return shuffled_rows(table)
        found = (table.find(row) for row in self.grid(table, 2, 2))
        rows = {row for row in found if row is not None and table.specified[row]}
        return np.array(sorted(rows), int)


def hidden_values_on_rows(brain: Brain) -> list[Array]:
    """For each hidden layer, (units, rows): its values on every row of bits, in counting order."""
    return brain.network.forward(brain.encoding(every_row(brain.input_count))).values[1:-1]


def grid_points(limits: Array, width: int, height: int) -> Array:
    """(2, height · width): x and y of evenly spread points, the top ones first."""
    (left, right), (bottom, top) = limits
    x, y = np.meshgrid(np.linspace(left, right, width), np.linspace(bottom, top, height)[::-1])
    return np.array([x.ravel(), y.ravel()])


def fractions_of(points: Array, limits: Array) -> Array:
    """How far across and up a picture each of (2, points) lies, from 0 to 1."""
    return np.asarray((points - limits[:, :1]) / np.ptp(limits, axis=1, keepdims=True))


def curve_points(signed: Array, across: Array | None = None) -> Array:
    """Where values from -1 to 1 lie in the picture of a curve: evenly, unless `across` is given."""
    across = np.linspace(0, 1, len(signed)) if across is None else across
    return np.array([across, (0.5 + 0.45 * signed).clip(0, 1)])


def as_signed(brain: Brain, values: Array, output: int) -> Array:
    """One output's values, from -1 for 0 or its lowest target, to 1 for 1 or its highest."""
    if not brain.table.quantities:
        return np.asarray(2 * values - 1)
    wanted = brain.table.targets[:, output]
    return np.asarray(2 * (values - wanted.min()) / (np.ptp(wanted) or 1) - 1)


def scores(brain: Brain, outputs: Array, output: int) -> Array:
    """From (outputs, ...) to (classes, ...), of which the largest is the network's choice."""
    if brain.table.classes:
        return outputs
    signed = as_signed(brain, outputs[output], output)
    return np.array([-signed, signed])


def row_classes(brain: Brain, rows: Array, output: int) -> Array:
    """Each row's class or bit; for a quantity, whether it is in the upper half. -1 for none."""
    table = brain.table
    if table.classes:
        return np.asarray(table.targets[rows].argmax(axis=1))
    signed = as_signed(brain, table.targets[rows, output], output)
    return np.where(np.isnan(signed), -1, signed > 0)


def class_names(table: Table) -> tuple[str, ...]:
    """What to call each of the classes that `row_classes` gives."""
    if table.classes:
        return table.output_names
    return ("low", "high") if table.quantities else ("0", "1")


def signed_values(brain: Brain, neuron: Neuron, values: Array) -> Array:
    """A hidden neuron's values from -1 to 1, where 0 is what a sum of 0 would give."""
    activation = brain.network.layers[neuron.layer].activation
    resting = resting_value(brain, neuron)
    reach = {"sigmoid": 0.5, "tanh": 1}.get(activation.name)
    return np.asarray((values - resting) / (reach or max(np.abs(values - resting).max(), 1)))


@lru_cache(maxsize=16)
def span(table: Table, column: int) -> tuple[float, float]:
    """The range of an input that pictures show."""
    if table.bit_columns[column] and table.is_logic:
        return 0.0, 1.0
    low, high = float(table.inputs[:, column].min()), float(table.inputs[:, column].max())
    margin = MARGIN * (high - low) or 0.5
    return low - margin, high + margin


@lru_cache(maxsize=2)
def shuffled_rows(table: Table) -> Array:
    """Up to MOST_ROWS rows in a fixed random order, so that any first few are a fair sample."""
    return np.random.default_rng(0).permutation(np.flatnonzero(table.specified))[:MOST_ROWS]


def nearest(fractions: Array, width: int, height: int) -> Array:
    """For each of a picture's points, the top ones first, which of these places is nearest.

    `fractions` is (2, places): how far across and up each one is.
    """
    across = (np.linspace(0, 1, width)[:, np.newaxis] - fractions[0]) ** 2
    up = (np.linspace(1, 0, height)[:, np.newaxis] - fractions[1]) ** 2
    return np.concatenate([(across + line).argmin(axis=1) for line in up])


@lru_cache(maxsize=16)
def _nearest_rows(table: Table, across: int, up: int, width: int, height: int) -> Array:
    """The row nearest to each point. Of rows in one place, the one with the most usual target."""
    rows = shuffled_rows(table)
    fractions = Plane((), across, up).fractions(table, rows)
    _, place, counts = np.unique(fractions.T, axis=0, return_inverse=True, return_counts=True)
    place, targets = place.ravel(), np.nan_to_num(table.targets[rows].astype(float), nan=0.5)
    means = np.column_stack([np.bincount(place, column) / counts for column in targets.T])
    usual_first = np.argsort(((targets - means[place]) ** 2).sum(axis=1), kind="stable")
    return np.asarray(rows[usual_first][nearest(fractions[:, usual_first], width, height)])


@lru_cache(maxsize=2)
def best_input_pair(table: Table) -> tuple[int, int]:
    """The two inputs that best predict the targets: each alone, unless a pair does far better."""
    count = len(table.input_names)
    if count <= 2:
        return 0, count - 1
    if is_six_gates(table):
        return 3, 4
    rows = shuffled_rows(table)
    inputs, targets = table.inputs[rows], np.nan_to_num(table.targets[rows, :16], nan=0.5)
    edges = np.quantile(inputs, [0.2, 0.4, 0.6, 0.8], axis=0)
    bins = (inputs > edges[:, np.newaxis]).sum(axis=0).T  # each input's fifth, for each row
    ranked = sorted(range(count), key=lambda n: -round(_explained(bins[n], targets), 9))
    scores = {
        (a, b): _explained(5 * bins[a] + bins[b], targets) for a, b in combinations(ranked[:12], 2)
    }
    pair = max(scores, key=scores.__getitem__)
    if scores[pair] < scores[ranked[0], ranked[1]] + 0.15:
        pair = ranked[0], ranked[1]
    return min(pair), max(pair)


def _explained(groups: Array, targets: Array) -> float:
    """The share of the targets' variance that knowing a row's group takes away."""
    centred = targets - targets.mean(axis=0)
    totals = np.array([np.bincount(groups, column) for column in centred.T])
    between = (totals**2 / np.maximum(np.bincount(groups), 1)).sum()
    return float(between / max((centred**2).sum(), 1e-30))
