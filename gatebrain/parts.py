"""A user's own activations, losses and optimisers: checking them, and doing without them."""

from typing import NoReturn, TypeVar

import numpy as np

from gatebrain.errors import GatebrainError
from gatebrain.nn import Activation, Loss, Optimizer, Part
from gatebrain.nn.arrays import Array

Kind = TypeVar("Kind", bound=Part)


def part_for(kind: type[Kind], setting: str | Kind) -> Kind:
    """A recipe holds a built-in part's name, or the user's own object."""
    part: Kind = kind.built_in[setting] if isinstance(setting, str) else setting
    return part


def as_setting(part: Part) -> str | Part:
    """What a recipe holds for `part`, once it is known to be usable."""
    if part.is_built_in:
        if vars(part):
            raise GatebrainError(
                f"This {part} has been changed or used. Give a new one; to change it, write a "
                f"subclass of nn.{type(part).__name__}."
            )
        return part.name
    if isinstance(part, Missing):
        return part
    if isinstance(part, Optimizer):
        _require(part, Optimizer, "direction")
    else:
        for method in ("forward", "derivative"):
            _require(part, Activation if isinstance(part, Activation) else Loss, method)
            if getattr(part, "sums_per_unit", 1) == 1:
                _try_out(part, method)
    if not isinstance(part.name, str) or part.name in (*part.built_in, ""):
        raise GatebrainError(f"{type(part).__name__} needs a name of its own, not {part.name!r}.")
    return part


def _require(part: Part, base: type, method: str) -> None:
    if getattr(type(part), method) is getattr(base, method):
        raise GatebrainError(f"{type(part).__name__} needs a {method} method.")


def _try_out(part: Part, method: str) -> None:
    """Catch the slips that would otherwise train wrongly in silence."""
    numbers = np.linspace(0.05, 0.95, 12).reshape(3, 4)
    arrays = [8 * numbers - 4] if isinstance(part, Activation) else [numbers, numbers.round()]
    function, name = getattr(part, method), f"{type(part).__name__}.{method}"
    given = [array.copy() for array in arrays]
    with np.errstate(all="ignore"):
        whole = function(*given)
        piece = function(*(array[1:, 1:3].copy() for array in arrays))
    if method == "derivative" and isinstance(whole, int | float):  # a constant slope
        return
    if not isinstance(whole, np.ndarray) or whole.shape != numbers.shape:
        raise GatebrainError(
            f"{name} must return an array with one number for each that it is given, without "
            "adding them up."
        )
    if not all(map(np.array_equal, given, arrays)):
        raise GatebrainError(f"{name} changes the array that it is given. Return a new one.")
    if not np.allclose(whole[1:, 1:3], piece, equal_nan=True):
        raise GatebrainError(f"{name} must treat each number on its own, and alike every time.")


def fingerprint(activation: Activation) -> list[float]:
    """A few of its values, by which to tell it from another of the same name."""
    sums = np.array([[-2.5, -0.7, 0.3], [1.1, 3.0, 7.5]])
    with np.errstate(all="ignore"):
        values = np.nan_to_num(np.asarray(activation.forward(sums), float))
    return list(values.ravel().tolist())


class Missing(Part):
    """A stand-in for a user's loss or optimiser, in a brain that was loaded without it."""

    built_in = {}

    def __init__(self, name: str) -> None:
        self.name = name

    def refuse(self) -> NoReturn:
        raise GatebrainError(
            f"This brain was trained with {self.name}, which is not built in. In Python, load it "
            "with parts=[...], or choose another."
        )


class MissingLoss(Missing, Loss):
    """A loss that is known only by name."""

    def forward(self, y: Array, t: Array) -> Array:
        self.refuse()


class MissingOptimizer(Missing, Optimizer):
    """An optimiser that is known only by name."""

    def direction(self, gradient: Array) -> Array:
        self.refuse()
