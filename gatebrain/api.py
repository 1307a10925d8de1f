"""The library's entry points that join a table to a recipe. The commands go through them too."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from gatebrain import files
from gatebrain.brains.brain import Brain
from gatebrain.brains.questions import parse_question
from gatebrain.errors import GatebrainError
from gatebrain.recipe import READING_CHOICES, Recipe, TableSource
from gatebrain.tables.gates import six_gates
from gatebrain.tables.reading import ReadableTable, not_found, read_table
from gatebrain.tables.table import Table
from gatebrain.training.run import Run

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from gatebrain.inspect.backprop.explanation import Explanation
    from gatebrain.training.sweeps import Sweep

TableLike = Table | ReadableTable | None
RecipeLike = Recipe | files.PathLike | None
DEFAULT_RECIPE = Recipe()
Vary = str | Mapping[str, Sequence[Any]] | None


def find_recipe(recipe: files.PathLike) -> tuple[Recipe, TableSource | None]:
    """A recipe file, else the first recipe of an experiment."""
    from gatebrain.course.experiments import experiments
    from gatebrain.recipe_file import read_recipe

    name = os.fspath(recipe)
    if files.is_file(path := files.expand(name)):
        return read_recipe(path)
    if name.lower() not in experiments():
        raise not_found("recipe", name, list(experiments()))
    first = experiments()[name.lower()].variants[0]
    return first.recipe, first.table


def resolve(
    table: TableLike = None,
    recipe: RecipeLike = None,
    start: Brain | None = None,
    **options: Any,
) -> tuple[Table, Recipe]:
    """What is named directly overrides the recipe, which overrides the brain to start from."""
    given = {key: options.pop(key) for key in READING_CHOICES if key in options}
    reading = {key: value for key, value in given.items() if value is not None}
    source = None
    if recipe is None:
        # The limit that stopped a brain should not stop it again.
        recipe = start.recipe.but({"epochs": None}) if start else DEFAULT_RECIPE
    elif not isinstance(recipe, Recipe):
        recipe, source = find_recipe(recipe)
    recipe = recipe.but(options)
    if table is None and source:
        table, reading = source.name, source.choices | reading
    if table is not None and not isinstance(table, Table):
        return read_table(table, **reading), recipe
    if reading:
        raise GatebrainError(f"--{next(iter(reading))} needs a table file to apply to.")
    if table is None:
        table = start.table if start else six_gates()
    return table, recipe


def train(
    table: TableLike = None,
    y: ArrayLike | None = None,
    *,
    start: Brain | None = None,
    on_epoch: Callable[[Brain], object] | None = None,
    **options: Any,
) -> Brain:
    """Train a brain on `table` (the six gates by default), or train `start` further.

    The table may also be a DataFrame, or arrays: `train(X, y)` or `train((X, y))`. `options` are
    `recipe` (a file or an experiment) and any of the settings in `Recipe`. After each epoch,
    `on_epoch` is called with the brain so far.
    """
    if on_epoch is not None and not callable(on_epoch):
        raise GatebrainError("on_epoch must be a function that takes a brain, such as print.")
    table = table if y is None else (table, y)
    return Run(*resolve(table, start=start, **options), start).finish(on_epoch)


def explain(*question: Any, brain: Brain | None = None, **options: Any) -> "Explanation":
    """One step of learning on one row, with every number: `explain(brain, "xor", 1, 0)`.

    Without a brain, one is trained from `options`, as by `train`. With one, they may be `loss`,
    `optimizer` and `learning_rate`. The step is plain descent, unless an optimizer is given.
    """
    from gatebrain.inspect.backprop.explanation import Explanation
    from gatebrain.inspect.backprop.step import BackpropStep

    if brain is None and question and isinstance(question[0], Brain):
        brain, question = question[0], question[1:]
    if brain is None:
        brain = train(**options)
    elif extra := options.keys() - {"loss", "optimizer", "learning_rate"}:
        raise GatebrainError(f"{min(extra)} is for a new brain: leave out the brain.")
    else:
        brain = replace(brain, recipe=brain.recipe.but(options))
    row = parse_question(brain.table, question)
    return Explanation(BackpropStep.asking(brain, row, own_optimizer="optimizer" in options))


def plot(what: Any, kind: str | None = None, ax: "Axes | None" = None, **choices: Any) -> Any:
    """A matplotlib Figure of a brain, a sweep or a circuit. With `ax`, it is drawn there.

    A brain's `kind` is "error" unless given: see `gatebrain plot --help`. "training" gives an
    animation. `choices` are `gate`, `row`, `axes` and `output`, which say what a surface shows.
    Two brains stand side by side: give `[a, b]`, or `{"before": a, "after": b}` to label them.
    """
    from gatebrain.circuits.circuit import Circuit
    from gatebrain.inspect import figures

    if not isinstance(what, Circuit):
        return figures.plot(what, "error" if kind is None else kind, ax, **choices)
    if kind not in (None, "schematic") or choices:
        raise GatebrainError("A circuit has only one figure, its schematic: plot(circuit).")
    figures.kinds.require_matplotlib()
    from gatebrain.circuits.figure import schematic_figure

    return schematic_figure(what, ax=ax)


def plan_sweep(table: TableLike, seeds: int, vary: Vary, **options: Any) -> "Sweep":
    from gatebrain.training.sweeps import Sweep, SweepResult, variations

    found, recipe = resolve(table, **options)
    return Sweep(SweepResult(found, *each, seeds) for each in variations(recipe, vary))


def sweep(
    table: TableLike = None, *, seeds: int = 100, vary: Vary = None, **options: Any
) -> "Sweep":
    """Train `seeds` seeds for each value in `vary`, such as {"hidden": [2, 4, 10]}."""
    results = plan_sweep(table, seeds, vary, **options)
    for result in results:
        for _ in result.train():
            pass
    return results
