"""A user's own parts in a brain file. Only their names are kept, so loading runs no code."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from gatebrain.errors import GatebrainError, quoted, shortened
from gatebrain.nn import Activation, Loss, Optimizer, Part
from gatebrain.parts import MissingLoss, MissingOptimizer, fingerprint
from gatebrain.recipe import Recipe

Listing = dict[str, list[float]]  # each part's name, with a fingerprint if it is an activation


class NeedsPart(GatebrainError):
    """The file is sound, but cannot be run without one of the user's activations."""


def listing_of(recipe: Recipe) -> Listing:
    listing: Listing = {part.name: [] for part in recipe.own_parts}
    for part in recipe.own_parts:
        if isinstance(part, Activation):
            if listing[part.name] not in ([], fingerprint(part)):
                raise GatebrainError(
                    f"Two different activations are named {part}. To save, set each one's `name`."
                )
            listing[part.name] = fingerprint(part)
    return listing


def with_names(recipe: Recipe) -> dict[str, Any]:
    """The recipe's settings, with a name in place of each of the user's parts."""
    settings = {k: v.name if isinstance(v, Part) else v for k, v in vars(recipe).items()}
    return settings | {"activation": list(map(str, recipe.activation))}


class GivenParts:
    """The parts that the user has passed, found by the names in a file."""

    def __init__(self, listing: Listing, parts: Iterable[Part]) -> None:
        self.listing, self.parts = listing, list(parts)

    def recipe(self, settings: dict[str, Any]) -> Recipe:
        settings = dict(settings)
        if isinstance(settings.get("activation"), list):
            settings["activation"] = list(map(self.activation, settings["activation"]))
        if "output_activation" in settings:
            settings["output_activation"] = self.activation(settings["output_activation"])
        for key, kind, stand_in in (
            ("loss", Loss, MissingLoss),
            ("optimizer", Optimizer, MissingOptimizer),
        ):
            if self._is_listed(name := settings.get(key, ""), kind):
                settings[key] = self._find(name, kind) or stand_in(shortened(name))
        return Recipe().but(settings)

    def activation(self, name: Any) -> Any:
        """The user's activation of that name. Any other name is left as it is."""
        if not self._is_listed(name, Activation):
            return name
        if (part := self._find(name, Activation)) is None:
            raise NeedsPart(
                f"it uses the activation {quoted(name)}, which is not built in. In Python, pass "
                "yours to gatebrain.load as parts=[...]."
            )
        saved, found = self.listing[name], fingerprint(part)
        if len(saved) != len(found) or not np.allclose(saved, found):
            raise NeedsPart(
                f"the {quoted(name)} that it was trained with gave other values than this one does."
            )
        return part

    def _is_listed(self, name: Any, kind: type[Part]) -> bool:
        return isinstance(name, str) and name in self.listing and name not in kind.built_in

    def _find(self, name: str, kind: type[Part]) -> Any:
        return next((p for p in self.parts if isinstance(p, kind) and p.name == name), None)
