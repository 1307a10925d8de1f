"""The library's entry points that join a table to a recipe. The commands go through them too."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from gatebrain import files
from gatebrain.brains.brain import Brain
from gatebrain.brains.run import Run
from gatebrain.errors import GatebrainError
from gatebrain.recipe import Recipe, TableSource
from gatebrain.tables.gates import six_gates
from gatebrain.tables.reading import not_found, read_table
from gatebrain.tables.table import Table

if TYPE_CHECKING:
    from gatebrain.analysis.sweeps import SweepResult

TableLike = Table | files.PathLike | None
RecipeLike = Recipe | files.PathLike | None
Vary = str | Mapping[str, Sequence[Any]] | None


def find_recipe(recipe: files.PathLike) -> tuple[Recipe, TableSource | None]:
    """A recipe file, else the first recipe of a lesson."""
    from gatebrain.lessons import lessons
    from gatebrain.recipe_file import read_recipe

    name = os.fspath(recipe)
    if files.is_file(path := files.expand(name)):
        return read_recipe(path)
    if name.lower() not in lessons():
        raise not_found("recipe", name, list(lessons()))
    first = lessons()[name.lower()].variants[0]
    return first.recipe, first.table


def resolve(
    table: TableLike = None,
    recipe: RecipeLike = None,
    start: Brain | None = None,
    outputs: int | str | None = None,
    unlisted: str | None = None,
    **options: Any,
) -> tuple[Table, Recipe]:
    """What is named directly overrides the recipe, which overrides the brain to start from."""
    source = None
    if recipe is None:
        # The limit that stopped a brain should not stop it again.
        recipe = start.recipe.but({"epochs": None}) if start else Recipe()
    elif not isinstance(recipe, Recipe):
        recipe, source = find_recipe(recipe)
    recipe = recipe.but(options)
    if table is None and source:
        table = source.name
        outputs, unlisted = outputs or source.outputs, unlisted or source.unlisted
    if table is not None and not isinstance(table, Table):
        return read_table(table, outputs, unlisted), recipe
    if outputs is not None or unlisted is not None:
        raise GatebrainError("--outputs and --unlisted need a table file to apply to.")
    if table is None:
        table = start.table if start else six_gates()
    return table, recipe


def train(table: TableLike = None, *, start: Brain | None = None, **options: Any) -> Brain:
    """Train a brain on `table` (the six gates by default), or train `start` further.

    `options` are `recipe` (a file or a lesson) and any of the settings in `Recipe`.
    """
    return Run(*resolve(table, start=start, **options), start).finish()


def plan_sweep(table: TableLike, seeds: int, vary: Vary, **options: Any) -> list["SweepResult"]:
    from gatebrain.analysis.sweeps import SweepResult, variations

    found, recipe = resolve(table, **options)
    return [SweepResult(found, *variation, seeds) for variation in variations(recipe, vary)]


def sweep(
    table: TableLike = None, *, seeds: int = 100, vary: Vary = None, **options: Any
) -> list["SweepResult"]:
    """Train `seeds` seeds for each value in `vary`, such as {"hidden": [2, 4, 10]}."""
    results = plan_sweep(table, seeds, vary, **options)
    for result in results:
        for _ in result.train():
            pass
    return results
