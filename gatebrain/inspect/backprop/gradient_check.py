"""Checking derivatives against finite differences, which know nothing of calculus."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from gatebrain.brains.measuring import examples_of, gradient_of, measure
from gatebrain.nn import Activation, Architecture, Loss, Network
from gatebrain.parts import part_for
from gatebrain.recipe import Recipe
from gatebrain.tables.table import Array

NUDGE = 1e-6
ALLOWED = 1e-5  # of the slope, or of 1 if the slope is smaller
KINK = 1e-3  # slopes on the two sides that differ by more than this have no one derivative

# Odd numbers, so that none falls on a corner such as 0 or 1.
_SUMS = np.append(np.linspace(-4, 4, 161), [-20, -10, -6, 6, 10, 20]) + 0.0137
_OUTPUTS = np.linspace(0.0213, 0.9787, 50)


class GradientCheck(NamedTuple):
    """The worst disagreement that was found."""

    method: str
    place: str
    expected: float  # by finite differences
    got: float

    @property
    def difference(self) -> float:
        difference = abs(self.got - self.expected) / max(1, abs(self.expected))
        return float("inf") if np.isnan(difference) else difference

    @property
    def ok(self) -> bool:
        return self.difference <= ALLOWED

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        found = f"{self.place}: expected {self.expected:.6g}, got {self.got:.6g}."
        if self.ok:
            return f"The gradients are right. The worst is {self.method} {found}"
        return f"{self.method} disagrees with finite differences {found}"


def check_gradients(
    activation: Any = None, loss: Any = None, output_activation: Any = None
) -> GradientCheck:
    """Check each part's derivative, then backpropagation through a small network made of them."""
    recipe = Recipe(
        hidden=(4,) * (len(activation) if isinstance(activation, list | tuple) else 2),
        activation=activation,
        loss=loss,
        output_activation=output_activation,
    )
    names = (*recipe.activation, *recipe.activation[-1:], recipe.output_activation or "sigmoid")
    units = [part_for(Activation, name) for name in names]
    architecture = Architecture((3, *[4] * (len(units) - 1), 3), units)
    checks = []
    with np.errstate(all="ignore"):
        for check in _checks(architecture, recipe.loss_for(units[-1])):
            if not check.ok:  # the first wrong part is the cause; the rest would only echo it
                return check
            checks.append(check)
    return max(checks, key=lambda check: check.difference)


def numerical_gradient(error_of: Callable[[Network], Any], network: Network, place: int) -> float:
    """(E(p + h) - E(p - h)) / 2h for one parameter p, which is then put back."""
    original, errors = network.parameters[place], []
    for nudge in (NUDGE, -NUDGE):
        network.parameters[place] = original + nudge
        errors.append(error_of(network))
    network.parameters[place] = original
    return float(errors[0] - errors[1]) / (2 * NUDGE)


def _checks(architecture: Architecture, loss: Loss) -> Iterator[GradientCheck]:
    for unit in architecture.activations:
        if unit.sums_per_unit == 1 and type(unit).derivative is not Activation.derivative:
            yield from _slopes(unit, "at z = {:.4g}", _SUMS)
    is_bounded = architecture.activations[-1].name in ("sigmoid", "softmax")
    outputs = _OUTPUTS if is_bounded or loss.is_built_in else np.append(_OUTPUTS, _SUMS)
    for target in (0, 1):
        t = np.full((1, len(outputs)), float(target))
        yield from _slopes(loss, f"at y = {{:.4g}}, t = {target}", outputs, t)

    rng = np.random.default_rng(0)
    network = Network(architecture, rng.normal(0, 0.7, architecture.parameter_count))
    examples = examples_of(rng.normal(size=(3, 8)), np.eye(3)[rng.integers(0, 3, 8)])
    for place, got in enumerate(gradient_of(network, examples, loss).parameters.tolist()):
        expected = numerical_gradient(lambda n: measure(n, examples, loss)[0], network, place)
        yield GradientCheck("Network.backward", f"for parameter {place}", expected, got)


def _slopes(part: Any, place: str, points: Array, *targets: Array) -> Iterator[GradientCheck]:
    """The point at which a part's `derivative` is furthest from the slope of its `forward`."""
    x = points[np.newaxis]
    below, here, above = (part.forward(x + nudge, *targets)[0] for nudge in (-NUDGE, 0, NUDGE))
    left, right = (here - below) / NUDGE, (above - here) / NUDGE
    smooth = np.abs(left - right) <= KINK * np.maximum(1, np.abs(left))
    expected, got = (left + right) / 2, np.broadcast_to(part.derivative(x, *targets), x.shape)[0]
    method = f"{type(part).__name__}.derivative"
    checks = [
        GradientCheck(method, place.format(points[n]), float(expected[n]), float(got[n]))
        for n in np.flatnonzero(smooth)
    ]
    if checks:
        yield max(checks, key=lambda check: check.difference)
