"""Training many seeds of a recipe, to answer "is it better?" without luck."""

import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from math import inf
from time import perf_counter
from typing import Any

import numpy as np

from gatebrain.brains.history import Ending
from gatebrain.errors import GatebrainError, quoted
from gatebrain.hooks import ShownAsHtml
from gatebrain.nn import Part
from gatebrain.recipe import MAX_SEED, Recipe, setting_named
from gatebrain.tables.table import Array, Table
from gatebrain.training.defaults import fill_in
from gatebrain.training.helpers import Helper, spare_cores
from gatebrain.training.split import DataSplit
from gatebrain.training.stack import ENDINGS, Runs, Seeds, Stack, no_runs_yet, with_own_rows

MAX_SEEDS = 1_000_000
MAX_SETTINGS = 32
MAX_STACK = 2048
STACK_NUMBERS = 2**20  # bounds a stack's memory
SECONDS_ALONE = 0.2
MOST_SHARED_PRODUCT = 2**20
CURVE_POINTS = 400
SUCCESSES = (ENDINGS.index(Ending.LEARNED), ENDINGS.index(Ending.CONVERGED))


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
        self.full_recipe = fill_in(table, recipe, self.split)
        self.wanted = seeds
        self.runs = no_runs_yet(seeds)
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
        return np.asarray(self.runs[field][self.runs["ending"] >= 0])

    def outcome(self, index: int) -> tuple[Ending | None, int, bool]:
        """One seed's ending, epochs and whether it was rescued, counting from the recipe's seed."""
        ending, rescued, epochs = (self.runs[k][index] for k in ("ending", "rescued", "epochs"))
        return ENDINGS[ending] if ending >= 0 else None, int(epochs), bool(rescued)

    @property
    def epochs(self) -> Array:
        return self._column("epochs")

    def count(self, ending: Ending) -> int:
        return int(np.count_nonzero(self.runs["ending"] == ENDINGS.index(ending)))

    @property
    def seeds(self) -> int:
        return int(np.count_nonzero(self.runs["ending"] >= 0))

    @property
    def learned(self) -> int:
        return self.count(Ending.LEARNED)

    @property
    def converged(self) -> int:
        return self.count(Ending.CONVERGED)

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
        if not self.table.is_logic:
            keys.insert(keys.index("learned") + 1, "converged")
        if self.table.quantities:
            keys.append("median_typical_error")
        return {key: getattr(self, key) for key in keys}

    def train(self, alone: bool = False) -> Iterator[None]:
        """Train every seed, yielding after each epoch so that a caller can watch or give up.

        Once it has proved to be long, the other cores take groups of seeds from the far end.
        """
        size = self._stack_size()
        waiting = deque(range(n, min(n + size, self.wanted)) for n in range(0, self.wanted, size))
        done: deque[tuple[range, tuple[Runs, Array]]] = deque()
        helpers: list[Helper] = []
        call_at = inf if alone or not self._can_be_shared else perf_counter() + SECONDS_ALONE
        try:
            while self._curve_seeds < self.wanted:
                if done:
                    group, (runs, curve) = done.pop()
                    for name, values in runs.items():
                        self.runs[name][group.start : group.stop] = values
                    self._add_curve(curve, len(group))
                    continue
                for _ in self._train_next(waiting, helpers):
                    if perf_counter() > call_at and waiting:
                        work, call_at = partial(_train_alone, self.table, self.recipe), inf
                        count = min(spare_cores(), len(waiting))
                        with suppress(OSError):  # no more processes are allowed
                            helpers.extend(Helper(work, waiting, done) for _ in range(count))
                    yield
        finally:
            for helper in helpers:
                helper.process.kill()
        self.update(self.as_json())

    def _train_next(self, waiting: deque[range], helpers: list[Helper]) -> Iterator[None]:
        try:
            group = waiting.popleft()
        except IndexError:  # the helpers have the rest
            for helper in helpers:
                helper.join(0.002)
            yield
            return
        stacks = [Seeds(self.full_recipe, self.split, np.array(group), self.full_recipe.noise)]
        if isinstance(self.recipe.hold_out, float):
            stacks = yield from with_own_rows(self.table, self.recipe, group)
        for seeds in stacks:
            stack = Stack(self.table, seeds, self.runs, self.checkpoints)
            yield from stack.train()
            self._add_curve(stack.curve, len(seeds.places))

    def _add_curve(self, curve: Array, seeds: int) -> None:
        self._curve_totals += curve
        self._curve_seeds += seeds

    @property
    def _can_be_shared(self) -> bool:
        """Another process would not know a user's parts. Large products use all cores anyway."""
        full = self.full_recipe
        parts = (*full.architecture.activations, full.loss, full.optimizer)
        is_small = self.split.rows * full.architecture.parameter_count <= MOST_SHARED_PRODUCT
        return is_small and all(part.is_built_in for part in parts)

    def _stack_size(self) -> int:
        """Seeds can share arrays only while they have the same shape.

        A user's optimiser may look at the whole gradient at once, so it must see one seed's only.
        """
        optimizer = self.full_recipe.optimizer
        if self.full_recipe.may_widen or not (optimizer.is_built_in and optimizer.follows_gradient):
            return 1
        architecture = self.full_recipe.architecture
        numbers = self.split.rows * sum(architecture.sizes) + architecture.parameter_count
        return max(1, min(STACK_NUMBERS // numbers, MAX_STACK))


def _train_alone(table: Table, recipe: Recipe, group: range) -> tuple[Runs, Array]:
    result = SweepResult(table, recipe.but({"seed": recipe.seed + group.start}), {}, len(group))
    for _ in result.train(alone=True):
        pass
    return result.runs, result._curve_totals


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
        between = ";" if ";" in values else "," if name == "features" else r"[,\s]"
        values = [word for word in re.split(between, values) if word.strip()]
    if name == "seed" or not 0 < len(values) <= MAX_SETTINGS:
        raise GatebrainError(f"Vary a setting other than seed, over 1 to {MAX_SETTINGS} values.")
    recipes = [recipe.but({name: value}) for value in values]
    if name == "features":
        return [(varied, {name: list(varied.features)}) for varied in recipes]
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
