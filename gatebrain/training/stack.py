"""Many seeds trained side by side, as one more axis of every array."""

from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.history import Ending, History
from gatebrain.nn import Network
from gatebrain.recipe import Recipe
from gatebrain.tables.table import Array, Table
from gatebrain.training.defaults import FullRecipe, fill_in
from gatebrain.training.run import quietly
from gatebrain.training.split import DataSplit
from gatebrain.training.supervisor import Supervisor
from gatebrain.training.trainer import Trainer, first_weights

SHRINK_AT = 0.85  # dropping seeds from a stack costs about an epoch, so wait for several
ENDINGS = tuple(Ending)
SEEDS_BETWEEN_PAUSES = 64
Runs = dict[str, Array]  # what became of each seed


def no_runs_yet(seeds: int) -> Runs:
    return {
        "ending": np.full(seeds, -1, np.int8),  # an index into ENDINGS, once it has one
        "rescued": np.zeros(seeds, bool),
        "epochs": np.zeros(seeds, np.int32),
        "miss": np.zeros(seeds, np.float32),
        "accuracy": np.full(seeds, np.nan, np.float32),
    }


class Seeds(NamedTuple):
    """Seeds that can be trained together. `places` count from the recipe's own seed."""

    recipe: FullRecipe
    split: DataSplit
    places: Array
    noise: float | Array  # in the rows that each is taught


def with_own_rows(table: Table, given: Recipe, group: range) -> Generator[None, None, list[Seeds]]:
    """Each seed holds out other rows, from which the defaults may choose another network."""
    alike: dict[object, list[tuple[int, FullRecipe, DataSplit]]] = {}
    for place in group:
        recipe = given.but({"seed": given.seed + place})
        split = DataSplit.of(table, recipe)
        full = fill_in(table, recipe, split)
        choices = (full.preset, full.penalty)
        alike.setdefault(choices, []).append((place, full, split))
        yield
    stacks = []
    for members in alike.values():
        places, recipes, splits = zip(*members)
        noise = np.array([recipe.noise for recipe in recipes])
        shared = recipes[0]._replace(given=given)
        stacks.append(Seeds(shared, DataSplit.stacked(splits), np.array(places), noise))
    return stacks


class Stack:
    """Seeds that train side by side. It fills in their places in `runs` as they end."""

    def __init__(self, table: Table, seeds: Seeds, runs: Runs, checkpoints: Array) -> None:
        self.table, self.seeds, self.recipe = table, seeds, seeds.recipe.given
        self.places, self.runs, self.checkpoints = seeds.places, runs, checkpoints
        self.curve = np.zeros(len(checkpoints))  # the members' mean misses, added up
        self._point = 0  # the next checkpoint

    def train(self) -> Iterator[None]:
        """It yields often, even while drawing the first weights, so that an app stays lively."""
        recipe, split, places, noise = self.seeds
        rngs, drawn = [], []
        for member, place in enumerate(places.tolist()):
            rngs.append(np.random.default_rng(self.recipe.seed + place))
            drawn.append(first_weights(recipe, split.of_member(member), rngs[-1]))
            if member % SEEDS_BETWEEN_PAUSES == 0:
                yield
        network = Network(recipe.architecture, np.array(drawn if drawn[1:] else drawn[0]))
        self.trainer = quietly(Trainer)(recipe, split, rngs, network)
        self.supervisor = Supervisor(self.trainer, noise)
        while self._advance():
            yield

    @quietly
    def _advance(self) -> bool:
        """Note how the members stand, and train those that go on. Says whether there are any."""
        trainer, supervisor, runs = self.trainer, self.supervisor, self.runs
        self._note_curve(trainer.epoch - 1)
        if endings := supervisor.endings():
            self._record(endings)
            if not supervisor.going.any():
                return False
        self._note_curve(trainer.epoch)
        if endings and np.count_nonzero(supervisor.going) <= SHRINK_AT * len(self.places):
            self.places = self.places[supervisor.drop_finished()]
        for member, _ in supervisor.rescue():
            runs["rescued"][self.places[member]] = True
        trainer.advance(supervisor.epochs_unwatched())
        return True

    def _note_curve(self, last_epoch: int) -> None:
        """Add the misses of the members that are going, at the checkpoints up to `last_epoch`."""
        trainer, checkpoints, start = self.trainer, self.checkpoints, self._point
        if checkpoints[start] <= last_epoch:
            self._point = int(checkpoints.searchsorted(last_epoch, "right"))
            outputs = trainer.latest.outputs[checkpoints[start : self._point] - trainer.epoch - 1]
            misses = _mean_misses(trainer.split, outputs).reshape(len(outputs), -1)
            self.curve[start : self._point] += misses.sum(axis=1, where=self.supervisor.going)

    def _record(self, endings: dict[int, Ending]) -> None:
        trainer, members = self.trainer, np.array(list(endings))
        runs, places = self.runs, self.places[members]
        self.supervisor.going[members] = False
        # A diverged seed counts as wholly wrong, not infinitely so.
        outputs = trainer.of_members(trainer.outputs, members)
        misses = np.fmin(_mean_misses(trainer.split.of_members(members), outputs), 1)
        self.curve[self._point :] += misses.sum()
        runs["miss"][places], runs["epochs"][places] = misses, trainer.epoch
        if self.recipe.hold_out is not None or not self.table.is_logic:
            runs["accuracy"][places] = list(map(self._accuracy, endings))
        runs["ending"][places] = list(map(ENDINGS.index, endings.values()))

    def _accuracy(self, member: int) -> float:
        table, recipe, split = self.table, self.recipe, self.trainer.split.of_member(member)
        network = self.trainer.network_of(member)
        brain = Brain(network, split.encoding, table, recipe, History(), split.held_out)
        score = brain.held_out_score or brain.score
        return score.accuracy if score.typical_error is None else score.typical_error


def _mean_misses(split: DataSplit, outputs: Array) -> Array:
    return np.asarray(
        np.einsum("...ij,...ij->...", split.misses(outputs), split.taught.sample_weight)
    )
