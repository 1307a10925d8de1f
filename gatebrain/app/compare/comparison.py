"""What the Compare screen varies: an experiment's recipes, or one brain's."""

from typing import Any, NamedTuple

from gatebrain.brains.brain import Brain
from gatebrain.course.experiments import Experiment
from gatebrain.errors import GatebrainError
from gatebrain.recipe import Recipe
from gatebrain.tables.reading import read_table
from gatebrain.tables.table import Table
from gatebrain.training.sweeps import MAX_SETTINGS, SweepResult, variations


class Comparison(NamedTuple):
    """Some recipes for one table. Whatever the user varies is varied in each of them."""

    title: str
    table: Table
    recipes: dict[str, Recipe]  # by label
    experiment: str | None = None

    @classmethod
    def of_brain(cls, brain: Brain, experiment: str | None = None) -> "Comparison":
        recipe = brain.recipe
        changes = [f"{name}={recipe.text(name)}" for name in recipe.changes()]
        return cls(" · ".join([brain.table.name, *changes]), brain.table, {"": recipe}, experiment)

    @classmethod
    def of_experiment(cls, experiment: Experiment) -> "Comparison":
        table = read_table(*experiment.variants[0].table)
        recipes = {variant.label: variant.recipe for variant in experiment.variants}
        return cls(f"experiment {experiment.name} · {table.name}", table, recipes, experiment.name)

    def sweeps(self, seeds: int, vary: str) -> list[SweepResult]:
        planned = self._planned(vary)
        if len(planned) > MAX_SETTINGS:
            raise GatebrainError(
                f"That makes {len(planned)} settings; the limit is {MAX_SETTINGS}."
            )
        return [SweepResult(self.table, recipe, settings, seeds) for recipe, settings in planned]

    def _planned(self, vary: str) -> list[tuple[Recipe, dict[str, Any]]]:
        """An experiment's own recipes stay, for whatever is varied to be compared with."""
        varied = {label: variations(recipe, vary) for label, recipe in self.recipes.items()}
        first, *others = varied.values()
        if not others:
            return first
        labels_matter = any(other != first for other in others)
        planned = [(recipe, {"recipe": label}) for label, recipe in self.recipes.items()]
        for label, choices in varied.items():
            for recipe, settings in choices:
                if all(recipe != earlier for earlier, _ in planned):
                    named = {"recipe": label} if labels_matter else {}
                    planned.append((recipe, named | settings))
        return planned
