"""What the Compare screen varies: a lesson's recipes, or one brain's."""

from typing import NamedTuple

from gatebrain.brains.brain import Brain
from gatebrain.errors import GatebrainError
from gatebrain.lessons.experiments import Experiment
from gatebrain.recipe import Recipe
from gatebrain.tables.reading import read_table
from gatebrain.tables.table import Table
from gatebrain.training.sweeps import MAX_SETTINGS, SweepResult, variations


class Comparison(NamedTuple):
    """Some recipes for one table. Whatever the user varies is varied in each of them."""

    title: str
    table: Table
    recipes: dict[str, Recipe]  # by label
    lesson: str | None = None

    @classmethod
    def of_brain(cls, brain: Brain) -> "Comparison":
        recipe = brain.recipe
        changes = [f"{name}={recipe.text(name)}" for name in recipe.changes()]
        return cls(" · ".join([brain.table.name, *changes]), brain.table, {"": recipe})

    @classmethod
    def of_lesson(cls, lesson: Experiment) -> "Comparison":
        table = read_table(*lesson.variants[0].table)
        recipes = {variant.label: variant.recipe for variant in lesson.variants}
        return cls(f"lesson {lesson.name} · {table.name}", table, recipes, lesson.name)

    def sweeps(self, seeds: int, vary: str) -> list[SweepResult]:
        varied = {label: variations(recipe, vary) for label, recipe in self.recipes.items()}
        first, *others = varied.values()
        if all(other == first for other in others):  # so the labels would tell nothing apart
            planned = first
        else:
            planned = [
                (recipe, {"recipe": label} | settings)
                for label, choices in varied.items()
                for recipe, settings in choices
            ]
        if len(planned) > MAX_SETTINGS:
            raise GatebrainError(
                f"That makes {len(planned)} settings; the limit is {MAX_SETTINGS}."
            )
        return [SweepResult(self.table, recipe, settings, seeds) for recipe, settings in planned]
