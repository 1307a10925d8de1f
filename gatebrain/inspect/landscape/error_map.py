"""The error over a plane through the weights, with the path that training took."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.measuring import examples_of, gradient_of, measure
from gatebrain.errors import GatebrainError
from gatebrain.inspect.surfaces.plane import grid_points, shuffled_rows
from gatebrain.inspect.weights.weight import Weight
from gatebrain.nn import Examples, Network
from gatebrain.tables.table import Array
from gatebrain.training.timeline import Timeline

MOST_PARAMETERS = 20_000
MOST_ROWS, MOST_POINTS, MOST_PATH = 256, 40, 400
FEW_WEIGHTS = 3  # one neuron's two weights and bias: easier to read than the plane of a run
BANDS = 8
BUDGET = 10**8  # multiplications for one map


class Landscape(NamedTuple):
    """The error over a plane through the present weights. (x, y) = axes @ parameters."""

    axes: Array  # (2, parameters)
    names: tuple[str, str]
    limits: Array  # (2, 2): the lowest and highest x, and y
    errors: Array  # (points, points), the top row first
    path: Array  # (2, epochs), ending at the present weights
    jumps: Array  # the points of the path from which a rescue, not learning, led to the next
    gradient: Array  # (2,): the slope of the error along x and y
    share_of_path: float  # how much of the path's spread lies in the plane
    rows: int  # how many rows the error is over
    starts_widened: bool = False  # the path before that has other weights, so it cannot be drawn

    @classmethod
    def along(
        cls, brain: Brain, timeline: Timeline, weights: tuple[Weight, Weight] | None
    ) -> "Landscape":
        """With the way that `brain` came, and the rescues on it."""
        path = timeline.path(brain)
        unused = timeline.index_of(brain.epochs) + 2 - len(path)  # snapshots of a narrower network
        redraws = (event.epoch for event in brain.history.events if event.kind == "redrew")
        jumps = {timeline.index_of(epoch) - unused for epoch in redraws}
        land = cls.of(brain, path, weights, sorted(jump for jump in jumps if jump >= 0))
        return land._replace(starts_widened=unused > 0)

    @classmethod
    def of(
        cls,
        brain: Brain,
        path: Array,
        weights: tuple[Weight, Weight] | None,
        jumps: Sequence[int] = (),
    ) -> "Landscape":
        """Over two `weights` or, with None, over the plane that holds most of the `path`."""
        network, here = brain.network, brain.network.parameters
        cls.check_size(brain)
        evenly = np.linspace(0, len(path) - 1, MOST_PATH).round().astype(int)
        kept = np.unique([*evenly, *jumps, *(jump + 1 for jump in jumps)])
        path = path[kept]
        if weights:
            axes = np.zeros((2, here.size))
            axes[0, weights[0].index(network)] = axes[1, weights[1].index(network)] = 1
            names = (weights[0].name(brain), weights[1].name(brain))
        else:
            axes = _principal_axes(path)
            names = ("the run's main direction", "the run's second direction")
        places = axes @ path.T
        spread = path.var(axis=0).sum()
        share = float(places.var(axis=1).sum() / spread) if spread else 1.0

        examples = _some_examples(brain)
        rows = examples.inputs.shape[-1]
        points = int(np.clip(np.sqrt(BUDGET / (rows * here.size)), 9, MOST_POINTS))
        limits = _limits(places, are_weights=weights is not None)
        moves = grid_points(limits, points, points).T - places[:, -1]
        errors = np.empty((points, points))
        with np.errstate(all="ignore"):
            for row, line in enumerate(np.split(moves, points)):  # like a stack of seeds
                stack = Network(network.architecture, here + line @ axes)
                errors[row] = measure(stack, examples, brain.loss)[0]
            gradient = axes @ gradient_of(network, examples, brain.loss).parameters
        errors = np.nan_to_num(errors, nan=1e30)
        kept_jumps = kept.searchsorted(jumps)
        return cls(axes, names, limits, errors, places, kept_jumps, gradient, share, rows)

    @staticmethod
    def check_size(brain: Brain) -> None:
        if not 2 <= brain.network.parameters.size <= MOST_PARAMETERS:
            raise GatebrainError(f"A landscape is drawn for 2 to {MOST_PARAMETERS:,} weights.")

    @property
    def stretches(self) -> list[Array]:
        """The path, cut at each jump."""
        return np.split(self.path, self.jumps + 1, axis=1)

    @property
    def band_edges(self) -> Array:
        """Logs of the errors between bands. They are closer together where most of the map lies."""
        return np.quantile(np.log(self.errors + 1e-30), np.linspace(0, 1, BANDS + 1)[1:-1] ** 1.5)

    def remarks(self, brain: Brain) -> list[str]:
        """What the map leaves out."""
        remarks = []
        if brain.network.parameters.size > 2 and np.count_nonzero(self.axes) == 2:
            remarks.append("The rest stay as they are.")
        elif brain.network.parameters.size > 2:
            remarks.append(f"Holds {self.share_of_path:.0%} of the path.")
        if self.starts_widened:
            remarks.append("Starts where it was widened.")
        if self.rows < np.count_nonzero(brain.taught):
            remarks.append(f"On a sample of {self.rows} rows.")
        return remarks


def has_plane_of_run(brain: Brain, timeline: Timeline) -> bool:
    return timeline.index_of(brain.epochs) >= 2 and brain.network.parameters.size > 2


def suits_plane_of_run(brain: Brain, timeline: Timeline) -> bool:
    """Whether that plane is the one to show, unless the user chooses."""
    return brain.network.parameters.size > FEW_WEIGHTS and has_plane_of_run(brain, timeline)


def _some_examples(brain: Brain) -> Examples:
    rows = shuffled_rows(brain.table)
    rows = rows[brain.taught[rows]][:MOST_ROWS]
    if not len(rows):
        rows = np.flatnonzero(brain.taught)[:MOST_ROWS]
    targets = brain.encoding.targets(brain.table.targets[rows])
    return examples_of(brain.encoding(brain.table.inputs[rows]), targets)


def _principal_axes(path: Array) -> Array:
    """The two directions in which the path spreads most, turned so that it ends right and up."""
    axes = np.linalg.svd(path - path.mean(axis=0), full_matrices=False)[2][:2]
    middle = path[len(path) // 2] - (path[0] + path[-1]) / 2
    signs = np.where([axes[0] @ (path[-1] - path[0]) < 0, axes[1] @ middle > 0], -1, 1)
    return np.asarray(axes * signs[:, np.newaxis])


def _limits(places: Array, are_weights: bool) -> Array:
    """A square round the path. It grows in jumps, so that the picture mostly holds still."""
    if are_weights:
        middle, reach = np.zeros(2), max(4, 1.15 * np.abs(places).max())
    else:
        middle = (places.min(axis=1) + places.max(axis=1)) / 2
        reach = max(0.1, 0.7 * np.ptp(places, axis=1).max())
    reach = 2 ** (np.ceil(2 * np.log2(reach)) / 2)
    return np.column_stack([middle - reach, middle + reach])
