"""A network's shape and how it is trained: the settings, their defaults and their limits.

The flags, the app's form, recipe files and Python keywords are all built from `Recipe`.
"""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta

from gatebrain.errors import GatebrainError, counted, quoted, unknown
from gatebrain.feature_spelling import tidy_features
from gatebrain.nn import Activation, Loss, Optimizer, Part, Penalty
from gatebrain.nn.initializers import INITIALIZERS
from gatebrain.parts import as_setting, part_for

MAX_LAYERS = 16
MAX_WIDTH = 4096
MAX_PARAMETERS = 2_000_000
MAX_EPOCHS = 10**9
MAX_SEED = 2**32 - 1
MAX_PENALTY = 1000

HIDDEN_UNITS, OUTPUT_UNITS = (
    tuple(name for name, unit in Activation.built_in.items() if place in unit.places)
    for place in ("hidden", "output")
)
LOSSES = tuple(Loss.built_in)
OPTIMIZERS = tuple(Optimizer.built_in)
LEVELS = {"-1/1": (-1.0, 1.0), "0/1": (0.0, 1.0), "0.1/0.9": (0.1, 0.9)}

_OTHER_SPELLINGS = {
    "identity": "linear", "logistic": "sigmoid", "crossentropy": "cross-entropy",
    "mse": "squared", "squared-error": "squared", "mae": "absolute", "absolute-error": "absolute",
    "gd": "sgd", "descent": "sgd", "glorot": "xavier", "zero": "zeros",
    "±1": "-1/1", "+-1": "-1/1", "pm1": "-1/1", "-1/+1": "-1/1",
}  # fmt: skip


class Kind(NamedTuple):
    """The values that a setting takes. `parse` accepts them typed as text too."""

    parse: Callable[[Any], Any]
    wanted: str
    choices: tuple[str, ...] = ()


def _number(number_type: type, wanted: str, **limits: Any) -> Kind:
    schema: Any = Annotated[number_type, Meta(**limits)]

    def parse(value: Any) -> Any:
        return msgspec.convert(
            float(value) if isinstance(value, str) else value, schema, strict=False
        )

    return Kind(parse, wanted)


def _whole(low: int, high: int) -> Kind:
    return _number(int, f"a whole number from {low} to {high:,}", ge=low, le=high)


def _choice(noun: str, choices: tuple[str, ...]) -> Kind:
    def parse(value: Any) -> str:
        word = re.sub("[_ ]", "-", str(value).strip().lower())
        word = _OTHER_SPELLINGS.get(word, word)
        if word not in choices:
            raise unknown(noun, value, choices)
        return word

    return Kind(parse, "one of " + ", ".join(choices), choices)


def _part(noun: str, kind: type[Part], choices: tuple[str, ...]) -> Kind:
    """A built-in part's name or, from Python, a part of the user's own."""
    by_name = _choice(noun, choices)

    def parse(value: Any) -> Any:
        if isinstance(value, type) and issubclass(value, kind):
            value = value()
        if isinstance(value, kind):
            value = as_setting(value)
        elif not isinstance(value, str | int | float):
            raise GatebrainError(
                f"The {noun} must be a name or an nn.{kind.__name__}, not {quoted(value)}."
            )
        return value if isinstance(value, kind) else by_name.parse(value)

    return by_name._replace(parse=parse)


def _items(value: Any, separators: str) -> list[Any]:
    if isinstance(value, str):
        return re.split(separators, value.strip())
    return list(value) if isinstance(value, list | tuple) else [value]


_WIDTH = _whole(0, MAX_WIDTH)
_UNIT = _part("activation", Activation, HIDDEN_UNITS)
_LEVEL = _choice("levels", tuple(LEVELS))
_FRACTION = _number(float, "", ge=0, lt=1)
_PENALTY = _number(float, f"a number from 0 to {MAX_PENALTY:,}", ge=0, le=MAX_PENALTY)
_BATCH = _whole(0, 2**30)
_SWITCH = Kind(lambda value: msgspec.convert(value, bool, strict=False), "true or false")


def _widths(value: Any) -> tuple[int, ...]:
    widths = tuple(map(_WIDTH.parse, _items(value, r"\s*[,x]\s*")))
    if widths == (0,):
        return ()
    if 0 in widths or len(widths) > MAX_LAYERS:
        raise ValueError
    return widths


def _units(value: Any) -> tuple[str | Activation, ...]:
    units = tuple(map(_UNIT.parse, _items(value, ",")))
    if any(unit != units[0] for unit in units):
        return units
    return units[:1] or ("relu",)


def _levels(value: Any) -> str:
    with suppress(ValueError, TypeError):  # not a pair of numbers, so perhaps a name such as ±1
        value = "/".join(f"{float(level):g}" for level in _items(value, "[,/]"))
    return str(_LEVEL.parse(value))


def _hold_out(value: Any) -> float | str | None:
    if isinstance(value, str) and value.strip().isalpha():
        return value.strip().lower()
    return _FRACTION.parse(value) or None


def _setting(default: Any, kind: Kind, meaning: str) -> Any:
    return field(default=default, metadata={"kind": kind, "meaning": meaning})


@dataclass(frozen=True)
class Recipe:
    """The training settings. `None` lets gatebrain choose a value to suit the table."""

    epochs: int | None = _setting(
        None, _whole(0, MAX_EPOCHS), "The most passes over the table before stopping."
    )
    learning_rate: float | None = _setting(
        None,
        _number(float, "a number above 0", gt=0, le=1e308),
        "How far each step moves the weights.",
    )
    tolerance: float = _setting(
        0.1,
        _number(float, "a number above 0 and below 0.5", gt=0, lt=0.5),
        "Learned means that every output is this close to its target.",
    )
    seed: int = _setting(0, _whole(0, MAX_SEED), "Picks the first weights: same seed, same brain.")
    hidden: tuple[int, ...] | None = _setting(
        None,
        Kind(_widths, f"0, or up to {MAX_LAYERS} sizes from 1 to {MAX_WIDTH}, such as 10 or 8,4"),
        "Units in each hidden layer: 10, or 8,4 for two layers, or 0 for none.",
    )
    activation: tuple[str | Activation, ...] = _setting(
        ("relu",),
        _UNIT._replace(parse=_units),
        "The hidden units: one kind, or one for each layer.",
    )
    output_activation: str | Activation | None = _setting(
        None, _part("output activation", Activation, OUTPUT_UNITS), "The output units."
    )
    loss: str | Loss | None = _setting(
        None, _part("loss", Loss, LOSSES), "How the error is measured."
    )
    optimizer: str | Optimizer = _setting(
        "adam", _part("optimizer", Optimizer, OPTIMIZERS), "How gradients become steps."
    )
    batch_size: int | None = _setting(
        None,
        Kind(lambda value: _BATCH.parse(0 if value == "full" else value), "full, or a row count"),
        "Rows for each step: 1 is row by row, 0 or full is the whole table.",
    )
    init: str = _setting(
        "he", _choice("init", tuple(INITIALIZERS)), "How the first weights are drawn."
    )
    levels: str = _setting(
        "-1/1", _LEVEL._replace(parse=_levels), "The numbers fed in for the bits 0 and 1."
    )
    bias: bool = _setting(True, _SWITCH, "Give every unit a bias.")
    rescue: bool = _setting(True, _SWITCH, "Step in when training stalls.")
    train_noise: float = _setting(
        0.0,
        _number(float, "a number from 0 to below 0.5", ge=0, lt=0.5),
        "Also train on inputs shifted by up to this much.",
    )
    hold_out: float | str | None = _setting(
        None,
        Kind(_hold_out, "a fraction below 1, or a gate's name"),
        "Keep a fraction of the rows, or one gate, out of training.",
    )
    l1: float = _setting(0.0, _PENALTY, "A penalty on each weight's size: silences some weights.")
    l2: float | None = _setting(
        None, _PENALTY, "A penalty on each weight's square: curbs overfitting."
    )
    features: tuple[str, ...] = _setting(
        (),
        Kind(tidy_features, "none, or a list such as x^2, x*y, sin(x)"),
        "Further inputs, worked out from the table's own.",
    )

    def __post_init__(self) -> None:
        for name, setting in SETTINGS.items():
            if (value := getattr(self, name)) is not setting.default:
                object.__setattr__(self, name, setting.parse(value))
        self._check_pairings()

    def _check_pairings(self) -> None:
        kinds, layers = len(self.activation), len(self.hidden or (None,))
        if kinds not in (1, layers):
            raise GatebrainError(
                f"There are {kinds} activations for {counted(layers, 'hidden layer')}. "
                "Give one activation, or one for each layer."
            )
        if self.loss == "cross-entropy" and self.output_activation == "linear":
            raise GatebrainError(
                "Cross-entropy needs outputs between 0 and 1, which a linear output does not give. "
                "Use the squared loss, or a sigmoid output."
            )
        if not part_for(Optimizer, self.optimizer).follows_gradient:
            needs_gradient = {
                "your own loss": isinstance(self.loss, Part),
                "your own output activation": isinstance(self.output_activation, Part),
                "an l1 or l2 penalty": self.penalty,
                "batches of rows": self.batch_size,
            }
            for what in filter(needs_gradient.get, needs_gradient):
                raise GatebrainError(
                    f"The {self.optimizer} optimizer solves for all rows at once and follows no "
                    f"gradient, so it cannot use {what}. Use the adam optimizer."
                )

    def but(self, options: Mapping[str, Any]) -> "Recipe":
        """This recipe with some settings changed, under any spelling of their names."""
        changes = {}
        for key, value in options.items():
            if key.replace("-", "_") in ("no_bias", "no_rescue"):
                key, value = key[3:], not SETTINGS[key[3:]].parse(value)
            changes[setting_named(key).name] = value
        return replace(self, **changes)

    def loss_for(self, output: Activation) -> Loss:
        gives_probabilities = output.name in ("sigmoid", "softmax")
        return part_for(Loss, self.loss or ("cross-entropy" if gives_probabilities else "squared"))

    @property
    def penalty(self) -> Penalty:
        return Penalty(self.l1, self.l2 or 0.0)

    def penalty_with(self, preset_l2: float) -> Penalty:
        """Its own penalty if it gives one, even of 0, and else a preset's."""
        return self.penalty if self.l1 or self.l2 is not None else Penalty(l2=preset_l2)

    @property
    def own_parts(self) -> list[Part]:
        """The parts that are the user's, and not built in."""
        settings = (*self.activation, self.output_activation, self.loss, self.optimizer)
        return [setting for setting in settings if isinstance(setting, Part)]

    def changes(self) -> dict[str, Any]:
        """The settings that differ from the defaults."""
        return {k: value for k, value in vars(self).items() if value != SETTINGS[k].default}

    def text(self, name: str) -> str:
        """One setting as a user would type it."""
        value = getattr(self, name)
        if name == "features":
            return ",".join(value) or "none"
        if isinstance(value, tuple):
            return ",".join(map(str, value)) or "0"
        if value is None:
            return "none" if name == "hold_out" else "auto"
        return str(value).lower()


class Setting(NamedTuple):
    """One field of a recipe: its flag, its default, and how to read a value for it."""

    name: str
    default: Any
    kind: Kind
    meaning: str

    @property
    def flag(self) -> str:
        return self.name.replace("_", "-")

    def parse(self, value: Any) -> Any:
        if hasattr(value, "tolist"):  # NumPy's numbers and arrays
            value = value.tolist()
        if value is None or (isinstance(value, str) and value.strip() in ("", "auto", "none")):
            return self.default
        try:
            return self.kind.parse(value)
        except (ValueError, OverflowError, msgspec.ValidationError):
            message = f"{self.flag} must be {self.kind.wanted}, not {quoted(value)}."
            raise GatebrainError(message) from None


SETTINGS = {f.name: Setting(f.name, f.default, **f.metadata) for f in fields(Recipe)}


def setting_named(key: str) -> Setting:
    name = re.sub("[- ]", "_", key.strip().lower()).replace("optimiser", "optimizer")
    if name not in SETTINGS:
        raise unknown("setting", key, SETTINGS)
    return SETTINGS[name]


# What a column of a file can hold, under each of its names.
KINDS = {
    "bits": "bits", "bit": "bits",
    "numbers": "numbers", "number": "numbers", "quantity": "numbers",
    "categories": "categories", "category": "categories", "classes": "categories",
    "labels": "labels", "label": "labels",
}  # fmt: skip


class TableSource(NamedTuple):
    """How a table is named: a file, a built-in or an expression, and how to read the file."""

    name: str
    outputs: int | str | None = None  # how many of the last columns, or names such as "S,Cout"
    unlisted: str | None = None  # "zero" or "skip"
    ignore: str | None = None  # names
    kinds: str | None = None  # such as "legs=categories,age=numbers"
    pick: int | None = None  # which of a file's several tables, from 1

    @property
    def choices(self) -> dict[str, Any]:
        """The ways of reading it that are given."""
        return {
            key: value
            for key, value in self._asdict().items()
            if key != "name" and value is not None
        }


READING_CHOICES = TableSource._fields[1:]
