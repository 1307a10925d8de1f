"""The settings that stand beside the Network view: what each offers, and what a choice changes."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.features import features_on_offer
from gatebrain.errors import shortened
from gatebrain.feature_spelling import read_feature
from gatebrain.recipe import Recipe
from gatebrain.tables.builtin import BUILTINS, builtin_table, point_numbers
from gatebrain.tables.gates import is_six_gates
from gatebrain.tables.table import Table

TABLES = ("gates", "xor", "circle", "spiral", "moons", "quadrants", "blobs", "wave", "iris")
NOISES = (0.0, 0.1, 0.2, 0.3)
HELD_OUT = 0.5  # of a data set that follows a truth table: enough for a smooth second curve
FORMS = {"square": "x²", "product": "xy", "sine": "sin"}
LIVE = ("learning_rate", "l2")  # these change the running brain, and the others start again


class Setup(NamedTuple):
    """A table and a recipe: all that a new run needs."""

    table: Table
    recipe: Recipe

    @classmethod
    def of(cls, brain: Brain) -> "Setup":
        return cls(brain.table, brain.recipe)

    def but(self, **changes: Any) -> "Setup":
        return self._replace(recipe=self.recipe.but(changes))


class Choice(NamedTuple):
    """One value that a setting offers."""

    label: str
    value: Any
    is_on: bool


class Control:
    """One setting of the recipe, with a few values to choose from."""

    def __init__(self, key: str, title: str, name: str, about: str, *values: Any) -> None:
        self.key, self.title, self.name, self.about = key, title, name, about
        self.values = values

    def value(self, setup: Setup) -> Any:
        return getattr(setup.recipe, self.name)

    def on_offer(self, setup: Setup) -> Sequence[Any]:
        return self.values

    def label(self, value: Any) -> str:
        if value is None:
            return "auto"
        if isinstance(value, tuple):
            return ",".join(map(str, value)) or "0"
        return f"{value:g}" if isinstance(value, int | float) else str(value)

    def choices(self, setup: Setup) -> list[Choice]:
        """A value that was set elsewhere is among them, in its place if it is a size."""
        values, now = list(self.on_offer(setup)), self.value(setup)
        if now not in values:
            size = _size(now)
            place = sum(_size(value) <= size for value in values) if size else len(values)
            values.insert(place, now)
        return [Choice(shortened(self.label(value), 14), value, value == now) for value in values]

    def chosen(self, setup: Setup, value: Any) -> Setup:
        return setup.but(**{self.name: value})

    def stepped(self, setup: Setup, by: int) -> Setup:
        choices = self.choices(setup)
        place = [choice.is_on for choice in choices].index(True)
        return self.chosen(setup, choices[(place + by) % len(choices)].value)


def _size(value: Any) -> tuple[float, ...]:
    """What numbers and layers are sorted by. Anything else has none."""
    if isinstance(value, int | float):
        return (value,)
    if isinstance(value, tuple) and all(isinstance(width, int) for width in value):
        return (len(value), *value)
    return ()


class TableControl(Control):
    """The table. The other settings stay, as far as the new table can take them."""

    def value(self, setup: Setup) -> str:
        name = setup.table.name
        if is_six_gates(setup.table):
            return "gates"
        if point_numbers(setup.table):
            return name.split(":")[0]
        is_built_in = setup.table.source and setup.table.source.name == name
        return name if is_built_in or name not in TABLES else f"your {name}"

    def chosen(self, setup: Setup, value: str) -> Setup:
        if value == self.value(setup):
            return setup
        old, recipe, table = setup.table, setup.recipe, _built_in(value)
        changes: dict[str, Any] = {"train_noise": 0}
        numbers = point_numbers(old)
        if numbers and numbers[1] != _own_noise(old) and point_numbers(table):
            table = _with_noise(table, numbers[1])
        if table.is_logic:
            changes["hold_out"] = None
        elif old.is_logic:
            changes["hold_out"] = HELD_OUT
        if (table.classes, table.quantities) != (old.classes, old.quantities):
            changes |= {"output_activation": None, "loss": None}
        changes["features"] = _features_of(table, _forms_in(recipe))
        return Setup(table, recipe.but(changes))


class NoiseControl(Control):
    """How far built-in points are scattered. Any other table is taught with shifted copies."""

    def value(self, setup: Setup) -> float:
        numbers = point_numbers(setup.table)
        return numbers[1] if numbers else setup.recipe.train_noise

    def on_offer(self, setup: Setup) -> Sequence[float]:
        if not point_numbers(setup.table):
            return NOISES
        return sorted({*NOISES, _own_noise(setup.table)})

    def chosen(self, setup: Setup, value: float) -> Setup:
        if point_numbers(setup.table) and value != self.value(setup):
            return setup._replace(table=_with_noise(setup.table, value))
        return setup if point_numbers(setup.table) else setup.but(train_noise=value)


class HoldOutControl(Control):
    """The share of the rows that is never taught."""

    def label(self, value: Any) -> str:
        return f"{100 * value:g}%" if isinstance(value, float) else value or "none"


class FeatureControl(Control):
    """Squares, products and sines. Each is a switch, and the keys count through their mixtures."""

    def choices(self, setup: Setup) -> list[Choice]:
        used = _forms_in(setup.recipe)
        offered = [form for form in FORMS if form in used or _features_of(setup.table, {form})]
        switches = [Choice(FORMS[form], form, form in used) for form in offered]
        return [Choice("none", None, not used), *switches]

    def chosen(self, setup: Setup, value: str | None) -> Setup:
        if value is None:
            return setup.but(features=())
        others = [text for text in setup.recipe.features if read_feature(text).form != value]
        is_on = value in _forms_in(setup.recipe)
        return setup.but(features=others + ([] if is_on else _features_of(setup.table, {value})))

    def stepped(self, setup: Setup, by: int) -> Setup:
        switches = self.choices(setup)[1:]
        count = sum(choice.is_on << place for place, choice in enumerate(switches)) + by
        forms = {choice.value for place, choice in enumerate(switches) if count >> place & 1}
        return setup.but(features=_features_of(setup.table, forms))


class HiddenControl(Control):
    """The layers and their neurons."""

    def chosen(self, setup: Setup, value: tuple[int, ...] | None) -> Setup:
        return setup._replace(recipe=with_layers(setup.recipe, value))


def with_layers(recipe: Recipe, hidden: Sequence[int] | None) -> Recipe:
    """Where each layer had its own activation and their number changes, all get the first."""
    is_as_deep = hidden is not None and len(hidden) == len(recipe.activation)
    activation = recipe.activation if is_as_deep else recipe.activation[:1]
    return recipe.but({"hidden": hidden, "activation": activation})


def with_more_neurons(brain: Brain, more: int) -> Setup:
    """In the last hidden layer, which is made or removed as needed."""
    *earlier, last = brain.shape[1:-1] or (0,)
    sizes = [*earlier, last + more] if last + more > 0 else earlier
    if last + more < 0:
        return Setup.of(brain)
    return Setup(brain.table, with_layers(brain.recipe, sizes))


def with_more_layers(brain: Brain, more: int) -> Setup:
    """A new layer is as wide as the last."""
    sizes = brain.shape[1:-1]
    if more < 0 and not sizes:
        return Setup.of(brain)
    sizes = (*sizes, *(sizes[-1:] or (2,))) if more > 0 else sizes[:-1]
    return Setup(brain.table, with_layers(brain.recipe, sizes))


def _built_in(name: str) -> Table:
    table = builtin_table(name)
    assert table is not None
    return table


def _own_noise(points: Table) -> float:
    return BUILTINS[points.name.split(":")[0]].numbers[1]


def _with_noise(points: Table, noise: float) -> Table:
    name, count, _, seed = points.name.split(":")
    return _built_in(f"{name}:{count}:{np.format_float_positional(noise, trim='-')}:{seed}")


def _forms_in(recipe: Recipe) -> set[str]:
    return {read_feature(text).form for text in recipe.features}


_offered: Callable[[Table], list[str]] = lru_cache(maxsize=2)(features_on_offer)


def _features_of(table: Table, forms: set[str]) -> list[str]:
    return [text for text in _offered(table) if read_feature(text).form in forms]


CONTROLS = (
    TableControl("D", "data", "table", "The table to learn.", *TABLES),
    NoiseControl("J", "noise", "noise", "Jitter: how far the rows are moved at random."),
    HoldOutControl(
        "V", "hold out", "hold_out", "Validation: rows to test on, never taught.", None, 0.2, 0.5
    ),
    FeatureControl("F", "features", "features", "More inputs: all squares, products or sines."),
    Control(
        "A",
        "activation",
        "activation",
        "What a hidden neuron does with its sum.",
        *(("relu",), ("tanh",), ("sigmoid",), ("linear",)),
    ),
    HiddenControl(
        "H",
        "hidden",
        "hidden",
        "The neurons in each hidden layer.",
        *(None, (), (2,), (4,), (8,), (8, 8), (32, 32)),
    ),
    Control(
        "S",
        "rate",
        "learning_rate",
        "Step size: how far each step moves the weights.",
        *(None, 0.001, 0.01, 0.1, 1, 10),
    ),
    Control(
        "C",
        "penalty",
        "l2",
        "A cost on large weights (l2), which curbs overfitting.",
        *(None, 0, 0.001, 0.01, 0.1),
    ),
)
