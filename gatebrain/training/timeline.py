"""A run's earlier weights, so that it can be wound back."""

from bisect import bisect_right
from dataclasses import replace
from math import isclose
from typing import NamedTuple

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.history import Ending
from gatebrain.errors import GatebrainError
from gatebrain.nn import Architecture, Network
from gatebrain.recipe import Recipe
from gatebrain.tables.table import Array, Table
from gatebrain.training.run import Run

MOST_SNAPSHOTS, MOST_NUMBERS, FEWEST_SNAPSHOTS = 2000, 2**20, 8
PRESSES = 12  # one press winds by this fraction of the epochs so far
MOST_REPLAY_COST = 10**9  # in multiplications: about half a second


class Snapshot(NamedTuple):
    """The weights after one epoch."""

    epoch: int
    architecture: Architecture
    parameters: Array


class Timeline:
    """A run's weights, epoch by epoch.

    It keeps every epoch until it is full. Then it thins them, evenly on a log scale.
    """

    def __init__(self, snapshots: tuple[Snapshot, ...] = ()) -> None:
        self.snapshots = list(snapshots)

    def add(self, snapshot: Snapshot) -> None:
        self.snapshots.append(snapshot)
        fitting = MOST_NUMBERS // snapshot.parameters.size
        most = max(FEWEST_SNAPSHOTS, min(MOST_SNAPSHOTS, fitting))
        if len(self.snapshots) > most:
            self._thin(most)

    def _thin(self, most: int) -> None:
        """Keep the latest quarter whole, and a spread of the older ones."""
        older, latest = self.snapshots[: -most // 4], self.snapshots[-most // 4 :]
        epochs = np.array([snapshot.epoch for snapshot in older]) - older[0].epoch
        stretches = (np.log1p(epochs) / np.log1p(epochs[-1] + 1) * (most // 2)).astype(int)
        _, firsts = np.unique(stretches, return_index=True)
        self.snapshots = [older[index] for index in firsts] + latest

    def until(self, epoch: int) -> "Timeline":
        return Timeline(tuple(self.snapshots[: self.index_of(epoch) + 1]))

    def index_of(self, epoch: int) -> int:
        """Of the last snapshot that is no later than `epoch`; -1 if there is none."""
        return bisect_right(self.snapshots, epoch, key=lambda snapshot: snapshot.epoch) - 1

    def next_stop(self, epoch: int, direction: int) -> int:
        """The epoch that one press of a key winds to. Later on, a press goes further."""
        target = epoch + direction * max(1, epoch // PRESSES)
        later = self.snapshots[self.index_of(epoch) + 1 :]
        return max(target, later[0].epoch) if direction > 0 and later else max(target, 0)

    def brain_at(self, epoch: int, brain: Brain) -> Brain:
        """`brain` as it was at `epoch`, or at the nearest epoch before it that is kept."""
        epoch, architecture, parameters = self.snapshots[max(0, self.index_of(epoch))]
        network, history = Network(architecture, parameters), brain.history.until(epoch)
        return replace(brain, network=network, history=history, ending=None, checkpoint=None)

    def path(self, brain: Brain) -> Array:
        """(snapshots, parameters): the way to `brain`, since it last changed shape."""
        size = brain.network.parameters.size
        earlier = self.snapshots[: self.index_of(brain.epochs) + 1]
        points = [each.parameters for each in earlier if each.parameters.size == size]
        return np.array([*points, brain.network.parameters])


class RecordedRun(Run):
    """A run that keeps a timeline. With `start`, it goes on from the `earlier` one."""

    def __init__(
        self,
        table: Table,
        recipe: Recipe,
        start: Brain | None = None,
        earlier: Timeline | None = None,
    ) -> None:
        self.timeline = Timeline()
        if start is not None:
            if earlier and earlier.index_of(start.epochs) < len(earlier.snapshots) - 1:
                start = _with_checkpoint(start)
            self.timeline = (earlier or Timeline()).until(start.epochs - 1)
            self.timeline.add(
                Snapshot(start.epochs, start.network.architecture, start.network.parameters)
            )
        super().__init__(table, recipe, start)

    def _record(self) -> None:
        super()._record()
        path = self.trainer.latest.parameters
        if self.ending == Ending.DIVERGED:
            path = path[:-1]
        for epoch, parameters in enumerate(path, self.epoch + 1 - len(path)):
            self.timeline.add(Snapshot(epoch, self.trainer.network.architecture, parameters.copy()))


def replayed(brain: Brain, most_cost: float = MOST_REPLAY_COST) -> Timeline:
    """A loaded brain's timeline, if its recipe gives the same brain again at no more cost."""
    run = _replay(brain, most_cost)
    return run.timeline if run else Timeline()


def _with_checkpoint(rewound: Brain) -> Brain:
    """A timeline holds only weights, so the optimiser's state must be worked out again."""
    run = _replay(rewound, MOST_REPLAY_COST)
    return replace(rewound, checkpoint=run.brain().checkpoint) if run else rewound


def _replay(brain: Brain, most_cost: float) -> RecordedRun | None:
    """A new run of its recipe, if that comes to its very weights."""
    if brain.network.parameters.size * len(brain.table) * max(1, brain.epochs) > most_cost:
        return None
    try:
        run = RecordedRun(brain.table, brain.recipe.but({"epochs": brain.epochs}))
    except GatebrainError:
        return None
    if run.cost * brain.epochs > most_cost:
        return None
    errors = dict(zip(brain.history.error.epochs.tolist(), brain.history.error.errors.tolist()))
    while run.epoch < brain.epochs and run.ending != Ending.DIVERGED:
        if run.ending:  # it was trained further
            further = run.recipe.but({"epochs": brain.epochs - run.epoch})
            run = RecordedRun(brain.table, further, run.brain(), run.timeline)
        run.step(brain.epochs - run.epoch)
        error = run.history.error.last_error
        if not isclose(error, errors.get(run.epoch, error), rel_tol=1e-3):
            return None  # it has already gone another way
    is_same = np.array_equal(run.trainer.network.parameters, brain.network.parameters)
    return run if is_same else None
