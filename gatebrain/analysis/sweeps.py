"""Training many seeds of a recipe, to answer "is it better?" without luck."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.cohort import Cohort
from gatebrain.brains.history import Ending, History
from gatebrain.brains.plan import Plan, make_plan
from gatebrain.brains.syllabus import Syllabus
from gatebrain.errors import GatebrainError, quoted
from gatebrain.nn import Array
from gatebrain.recipe import MAX_SEED, Recipe, setting_named
from gatebrain.tables.table import Table

MAX_SEEDS = 1_000_000
MAX_SETTINGS = 32
MAX_COHORT = 2048
COHORT_NUMBERS = 2**20  # bounds a cohort's memory
CURVE_POINTS = 400
ENDINGS = tuple(Ending)
SUCCESSES = (ENDINGS.index(Ending.LEARNED), ENDINGS.index(Ending.CONVERGED))
_RUN = np.dtype(
    [("ending", "i1"), ("rescued", "?"), ("epochs", "i4"), ("miss", "f4"), ("accuracy", "f4")]
)  # an ending is an index into ENDINGS, or -1


class SweepResult:
    """How one recipe fared. While a sweep runs, the figures cover the seeds that have finished."""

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
        self.syllabus = Syllabus.of(table, recipe)
        self.plan = make_plan(table, recipe, self.syllabus.examples.rows)
        self.wanted, self._begun = seeds, 0
        self._runs = np.zeros(seeds, _RUN)
        self._runs["ending"], self._runs["accuracy"] = -1, np.nan
        spaced = np.geomspace(1, self.plan.epochs + 1, CURVE_POINTS).round().astype(int) - 1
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
        begun = self._runs[: self._begun]
        return np.asarray(begun[field][begun["ending"] >= 0])

    def outcome(self, index: int) -> tuple[Ending | None, int, bool]:
        """One seed's ending, epochs and whether it was rescued, counting from the recipe's seed."""
        ending, rescued, epochs, *_ = self._runs[index].item()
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
        return np.flatnonzero(~np.isin(self._runs["ending"], (-1, *SUCCESSES)))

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
        """On the held-out rows if there are any, else on measurements; else None."""
        accuracies = self._column("accuracy")
        known = accuracies[~np.isnan(accuracies)]
        return round(float(np.median(known)), 6) if len(known) else None

    @property
    def curve(self) -> tuple[Array, Array]:
        """Epochs, and the mean absolute error over all seeds. One that has ended keeps its last."""
        shown = np.searchsorted(self.checkpoints, self.epochs.max()) + 1 if self._curve_seeds else 0
        return self.checkpoints[:shown], self._curve_totals[:shown] / max(1, self._curve_seeds)

    def as_json(self) -> dict[str, Any]:
        keys = "settings seeds learned rescued diverged median_epochs p95_epochs"
        return {
            k: getattr(self, k) for k in [*keys.split(), "mean_absolute_error", "median_accuracy"]
        }

    def train(self) -> Iterator[None]:
        """Train every seed, yielding after each epoch so that a caller can watch or give up."""
        first, total = self.recipe.seed, self.wanted
        size = _cohort_size(self.recipe, self.plan, self.syllabus.examples.rows)
        for start in range(first, first + total, size):
            syllabus = self.syllabus
            if isinstance(self.recipe.hold_out, float):  # each seed holds out its own rows
                syllabus = Syllabus.of(self.table, self.recipe.but({"seed": start}))
            seeds = range(start, min(start + size, first + total))
            self._begun += len(seeds)
            yield from self._train_cohort(Cohort(self.recipe, self.plan, syllabus, seeds))

    def _train_cohort(self, cohort: Cohort) -> Iterator[None]:
        share = cohort.syllabus.examples.share.ravel()
        totals, ended_total, point = np.zeros(len(self.checkpoints)), 0.0, 0
        members = len(cohort.seeds)
        while True:
            for member, _ in cohort.events:
                self._runs["rescued"][cohort.seeds[member] - self.recipe.seed] = True
            if cohort.verdicts:
                ended_total += self._record(cohort, share)
                if not cohort.retire():
                    break
            if cohort.epoch == self.checkpoints[point]:
                misses = cohort.reading.misses.reshape(len(cohort.seeds), -1)
                totals[point] = ended_total + (misses @ share)[~cohort.retired].sum()
                point += 1
            yield
            cohort.advance()
        totals[point:] = ended_total
        self._curve_totals += totals
        self._curve_seeds += members

    def _record(self, cohort: Cohort, share: Array) -> float:
        members = [verdict.member for verdict in cohort.verdicts]
        places = cohort.seeds[members] - self.recipe.seed
        with np.errstate(all="ignore"):
            misses = cohort.reading.misses[members].reshape(len(members), -1) @ share
        misses = np.fmin(misses, 1)  # a diverged seed counts as wholly wrong, not infinitely so
        self._runs["miss"][places], self._runs["epochs"][places] = misses, cohort.epoch
        if self.recipe.hold_out is not None or not self.table.is_logic:
            encoding, held_out = cohort.syllabus.encoding, cohort.syllabus.held_out
            for member, place in zip(members, places):
                network = cohort.network[member].copy()
                brain = Brain(network, encoding, self.table, self.recipe, History(), held_out)
                self._runs["accuracy"][place] = (brain.held_out_score or brain.score).accuracy
        self._runs["ending"][places] = [
            ENDINGS.index(verdict.ending) for verdict in cohort.verdicts
        ]
        return float(misses.sum())


def _cohort_size(recipe: Recipe, plan: Plan, rows: int) -> int:
    """Networks can share arrays only while they have the same shape and the same rows."""
    if plan.may_widen or recipe.optimizer == "lm" or isinstance(recipe.hold_out, float):
        return 1
    numbers = rows * sum(plan.architecture.sizes) + plan.architecture.parameter_count
    return min(max(1, COHORT_NUMBERS // numbers), MAX_COHORT)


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
    if isinstance(value, tuple):
        return list(value) if len(value) > 1 else value[0] if value else 0
    return value
