"""Training many seeds of a recipe, to answer "is it better?" without luck."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.history import Ending, History
from gatebrain.errors import GatebrainError, quoted
from gatebrain.nn import Part
from gatebrain.notebook import ShownAsHtml
from gatebrain.recipe import MAX_SEED, Recipe, setting_named
from gatebrain.tables.table import Array, Table
from gatebrain.training.defaults import fill_in
from gatebrain.training.run import quietly
from gatebrain.training.split import DataSplit
from gatebrain.training.supervisor import Supervisor
from gatebrain.training.trainer import Trainer

MAX_SEEDS = 1_000_000
MAX_SETTINGS = 32
MAX_STACK = 2048
STACK_NUMBERS = 2**20  # bounds a stack's memory
SHRINK_AT = 0.75  # dropping seeds from a stack costs about an epoch, so wait for a quarter
CURVE_POINTS = 400
ENDINGS = tuple(Ending)
SUCCESSES = (ENDINGS.index(Ending.LEARNED), ENDINGS.index(Ending.CONVERGED))
_RUN = np.dtype(
    [("ending", "i1"), ("rescued", "?"), ("epochs", "i4"), ("miss", "f4"), ("accuracy", "f4")]
)  # an ending is an index into ENDINGS, or -1


class Sweep(ShownAsHtml, list["SweepResult"]):
    """A result for each setting."""


class SweepResult(ShownAsHtml, dict[str, Any]):
    """How one recipe fared. While a sweep runs, the figures cover the seeds that have finished.

    Once it has run, it is also a dict of its JSON keys, as `pandas.DataFrame` takes them.
    """

    def __init__(self, table: Table, recipe: Recipe, settings: dict[str, Any], seeds: int) -> None:
        if (
            isinstance(seeds, bool)
            or not isinstance(seeds, int | np.integer)
            or not 0 < seeds <= MAX_SEEDS
        ):
            raise GatebrainError(f"seeds must be a whole number from 1 to {MAX_SEEDS:,}.")
        if recipe.seed + seeds - 1 > MAX_SEED:
            raise GatebrainError(f"The last seed would be past the limit of {MAX_SEED:,}.")
        self.table, self.recipe, self.settings = table, recipe, settings
        self.split = DataSplit.of(table, recipe)
        self.full_recipe = fill_in(table, recipe, self.split.rows)
        self.wanted, self._begun = seeds, 0
        self.runs = np.zeros(seeds, _RUN)
        self.runs["ending"], self.runs["accuracy"] = -1, np.nan
        spaced = np.geomspace(1, self.full_recipe.epochs + 1, CURVE_POINTS).round().astype(int) - 1
        self.checkpoints = np.array(sorted(set(spaced.tolist())))
        self._curve_totals, self._curve_seeds = np.zeros(len(self.checkpoints)), 0

    def __repr__(self) -> str:
        return f"SweepResult({self.as_json()})"

    @property
    def label(self) -> str:
        shown = [
            f"{k}={self.recipe.text(k)}" if k != "recipe" else v for k, v in self.settings.items()
        ]
        return " ".join(shown) or "this recipe"

    def _column(self, field: str) -> Array:
        """One value for each seed that has finished."""
        begun = self.runs[: self._begun]
        return np.asarray(begun[field][begun["ending"] >= 0])

    def outcome(self, index: int) -> tuple[Ending | None, int, bool]:
        """One seed's ending, epochs and whether it was rescued, counting from the recipe's seed."""
        ending, rescued, epochs, *_ = self.runs[index].item()
        return ENDINGS[ending] if ending >= 0 else None, int(epochs), bool(rescued)

    @property
    def epochs(self) -> Array:
        return self._column("epochs")

    def count(self, ending: Ending) -> int:
        return int(np.count_nonzero(self._column("ending") == ENDINGS.index(ending)))

    @property
    def seeds(self) -> int:
        return len(self._column("ending"))

    @property
    def learned(self) -> int:
        return self.count(Ending.LEARNED)

    @property
    def diverged(self) -> int:
        return self.count(Ending.DIVERGED)

    @property
    def rescued(self) -> int:
        return int(np.count_nonzero(self._column("rescued")))

    @property
    def failures(self) -> Array:
        """The finished seeds that neither learned nor converged, counting from the recipe's."""
        return np.flatnonzero(~np.isin(self.runs["ending"], (-1, *SUCCESSES)))

    @property
    def median_epochs(self) -> float | None:
        return self._epochs_percentile(50)

    @property
    def p95_epochs(self) -> float | None:
        return self._epochs_percentile(95)

    def _epochs_percentile(self, percent: int) -> float | None:
        """Among the seeds that learned or, on measurements, converged."""
        epochs = self.epochs[np.isin(self._column("ending"), SUCCESSES)]
        return round(float(np.percentile(epochs, percent)), 2) if len(epochs) else None

    @property
    def mean_absolute_error(self) -> float | None:
        """At the end of training. Unlike the loss, it can be compared between any two recipes."""
        return float(self._column("miss").mean()) if self.seeds else None

    @property
    def median_accuracy(self) -> float | None:
        """On the held-out rows if there are any, else on a data set's taught rows; else None."""
        return None if self.table.quantities else self._median_score()

    @property
    def median_typical_error(self) -> float | None:
        """The same for a quantity, in its own units."""
        return self._median_score() if self.table.quantities else None

    def _median_score(self) -> float | None:
        accuracies = self._column("accuracy")
        known = accuracies[~np.isnan(accuracies)]
        return round(float(np.median(known)), 6) if len(known) else None

    @property
    def curve(self) -> tuple[Array, Array]:
        """Epochs, and the mean absolute error over all seeds. One that has ended keeps its last."""
        shown = np.searchsorted(self.checkpoints, self.epochs.max()) + 1 if self._curve_seeds else 0
        return self.checkpoints[:shown], self._curve_totals[:shown] / max(1, self._curve_seeds)

    def as_json(self) -> dict[str, Any]:
        keys = ["settings", "seeds", "learned", "rescued", "diverged", "median_epochs"]
        keys += ["p95_epochs", "mean_absolute_error", "median_accuracy"]
        if self.table.quantities:
            keys.append("median_typical_error")
        return {key: getattr(self, key) for key in keys}

    def train(self) -> Iterator[None]:
        """Train every seed, yielding after each epoch so that a caller can watch or give up."""
        size = self._stack_size()
        for start in range(0, self.wanted, size):
            places = np.arange(start, min(start + size, self.wanted))
            self._begun += len(places)
            stack = _Stack(self, places)
            while stack.advance():
                yield
            self._curve_totals += stack.curve
            self._curve_seeds += len(places)
        self.update(self.as_json())

    def _stack_size(self) -> int:
        """Seeds can share arrays only while they have the same shape and the same rows.

        A user's optimiser may look at the whole gradient at once, so it must see one seed's only.
        """
        recipe, architecture = self.recipe, self.full_recipe.architecture
        own_steps = recipe.optimizer == "lm" or isinstance(recipe.optimizer, Part)
        if self.full_recipe.may_widen or own_steps or isinstance(recipe.hold_out, float):
            return 1
        numbers = self.split.rows * sum(architecture.sizes) + architecture.parameter_count
        return max(1, min(STACK_NUMBERS // numbers, MAX_STACK))


class _Stack:
    """Some of a sweep's seeds, trained side by side. It fills in their results as they end."""

    @quietly
    def __init__(self, result: SweepResult, places: Array) -> None:
        self.result, self.places = result, places  # where each member's results go
        seeds, split = (result.recipe.seed + places).tolist(), result.split
        full_recipe = result.full_recipe
        if isinstance(result.recipe.hold_out, float):  # each seed holds out its own rows
            recipe = result.recipe.but({"seed": seeds[0]})
            split = DataSplit.of(result.table, recipe)
            full_recipe = fill_in(result.table, recipe, split.rows, held_out=split.held_out)
        self.trainer = Trainer(full_recipe, split, seeds)
        self.supervisor = Supervisor(self.trainer)
        self.curve = np.zeros(len(result.checkpoints))  # the members' mean misses, added up
        self._point = 0  # the next checkpoint

    @quietly
    def advance(self) -> bool:
        """Note how the members stand, and train those that go on. Says whether there are any."""
        trainer, supervisor, runs = self.trainer, self.supervisor, self.result.runs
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
        trainer, checkpoints, start = self.trainer, self.result.checkpoints, self._point
        if checkpoints[start] <= last_epoch:
            self._point = int(checkpoints.searchsorted(last_epoch, "right"))
            outputs = trainer.latest.outputs[checkpoints[start : self._point] - trainer.epoch - 1]
            misses = self._mean_misses(outputs).reshape(len(outputs), -1)
            self.curve[start : self._point] += misses.sum(axis=1, where=self.supervisor.going)

    def _mean_misses(self, outputs: Array) -> Array:
        split = self.trainer.split
        share = split.taught.share.ravel()
        return np.asarray(split.misses(outputs).reshape(-1, len(share)) @ share)

    def _record(self, endings: dict[int, Ending]) -> None:
        result, trainer, members = self.result, self.trainer, np.array(list(endings))
        runs, places = result.runs, self.places[members]
        self.supervisor.going[members] = False
        # A diverged seed counts as wholly wrong, not infinitely so.
        misses = np.fmin(self._mean_misses(trainer.of_members(trainer.outputs, members)), 1)
        self.curve[self._point :] += misses.sum()
        runs["miss"][places], runs["epochs"][places] = misses, trainer.epoch
        if result.recipe.hold_out is not None or not result.table.is_logic:
            runs["accuracy"][places] = list(map(self._accuracy, endings))
        runs["ending"][places] = list(map(ENDINGS.index, endings.values()))

    def _accuracy(self, member: int) -> float:
        table, recipe, split = self.result.table, self.result.recipe, self.trainer.split
        network = self.trainer.network_of(member)
        brain = Brain(network, split.encoding, table, recipe, History(), split.held_out)
        score = brain.held_out_score or brain.score
        return score.accuracy if score.typical_error is None else score.typical_error


def variations(
    recipe: Recipe, vary: str | Mapping[str, Sequence[Any]] | None
) -> list[tuple[Recipe, dict[str, Any]]]:
    """A recipe for each value in "hidden=2,4,10" or {"hidden": [2, 4, 10]}, with its settings."""
    if not vary:
        return [(recipe, {})]
    if isinstance(vary, str):
        key, equals, text = vary.partition("=")
        if not equals:
            raise GatebrainError(f"Write what to vary like hidden=2,4,10, not {quoted(vary)}.")
        vary = {key: text}
    if len(vary) != 1:
        raise GatebrainError("Vary one setting at a time.")
    ((key, values),) = vary.items()
    name = setting_named(key).name
    if isinstance(values, str):
        values = [
            word for word in re.split(";" if ";" in values else r"[,\s]", values) if word.strip()
        ]
    if name == "seed" or not 0 < len(values) <= MAX_SETTINGS:
        raise GatebrainError(f"Vary a setting other than seed, over 1 to {MAX_SETTINGS} values.")
    recipes = [recipe.but({name: value}) for value in values]
    return [(varied, {name: _plain(getattr(varied, name))}) for varied in recipes]


def _plain(value: Any) -> Any:
    """A setting as JSON shows it: one layer is its size, not a list of one."""
    if isinstance(value, Part):
        return value.name
    if not isinstance(value, tuple):
        return value
    if len(value) == 1:
        return _plain(value[0])
    return list(map(_plain, value)) or 0
