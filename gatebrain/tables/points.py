"""Seeded points in a plane: data sets small enough to draw, and as noisy as you like.

Each pattern lies within about ±1, and takes a random generator and how many points to make.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from gatebrain.errors import GatebrainError
from gatebrain.tables.table import Array, Table, check_size

FEWEST_POINTS = 4
SPIRAL_TURNS = 2
QUADRANT_GAP = 0.05  # kept clear on both sides of each axis


class Points(NamedTuple):
    """A pattern before any noise."""

    x: Array
    y: Array
    targets: Array  # (points,) or (points, outputs)
    output_names: tuple[str, ...] = ("out",)  # several are classes
    is_quantity: bool = False


Pattern = Callable[[Generator, int], Points]


def circle(rng: Generator, count: int) -> Points:
    """A disc of 1s inside a ring of 0s."""
    inside = np.arange(count) % 2
    radius = np.where(inside, 0.5 * np.sqrt(rng.random(count)), rng.uniform(0.7, 1, count))
    angle = rng.uniform(0, 2 * np.pi, count)
    return Points(radius * np.cos(angle), radius * np.sin(angle), inside)


def spiral(rng: Generator, count: int) -> Points:
    arm = np.arange(count) % 2
    radius = rng.uniform(0.1, 1, count)
    angle = 2 * np.pi * SPIRAL_TURNS * radius + np.pi * arm
    return Points(radius * np.cos(angle), radius * np.sin(angle), arm)


def moons(rng: Generator, count: int) -> Points:
    """Two half circles, each with one end in the other's hollow."""
    lower = np.arange(count) % 2
    angle = rng.uniform(0, np.pi, count)
    side = np.where(lower, -2 / 3, 2 / 3)  # the lower moon is the upper one, turned half round
    return Points(side * (np.cos(angle) - 0.5), side * (np.sin(angle) - 0.25), lower)


def blobs(rng: Generator, count: int) -> Points:
    """Three discs, at the corners of a triangle."""
    blob = np.arange(count) % 3
    corner = np.pi / 2 + 2 * np.pi * blob / 3
    radius, angle = 0.35 * np.sqrt(rng.random(count)), rng.uniform(0, 2 * np.pi, count)
    x = 0.6 * np.cos(corner) + radius * np.cos(angle)
    y = 0.6 * np.sin(corner) + radius * np.sin(angle)
    return Points(x, y, np.eye(3)[blob], ("top", "left", "right"))


def quadrants(rng: Generator, count: int) -> Points:
    """XOR, with each of its four rows spread over a square."""
    right, upper = np.arange(count) % 2, np.arange(count) // 2 % 2
    x, y = rng.uniform(QUADRANT_GAP, 1, (2, count))
    return Points(np.where(right, x, -x), np.where(upper, y, -y), right ^ upper)


def wave(rng: Generator, count: int) -> Points:
    x, y = rng.uniform(-1, 1, (2, count))
    return Points(x, y, np.sin(np.pi * (x + y / 2)), ("height",), is_quantity=True)


def points_table(pattern: Pattern, count: int, noise: float, seed: int) -> Table:
    """Normal noise, with `noise` as its deviation, moves each point, or else its quantity."""
    name = f"{pattern.__name__}:{count}:{np.format_float_positional(noise, trim='-')}:{seed}"
    check_size(name, count, 2)
    if count < FEWEST_POINTS:
        raise GatebrainError(f"{pattern.__name__} needs at least {FEWEST_POINTS} points.")
    rng = np.random.default_rng(seed)
    points = pattern(rng, count)
    inputs, targets = np.column_stack([points.x, points.y]), points.targets.reshape(count, -1)
    if points.is_quantity:
        targets = targets + rng.normal(0, noise, targets.shape)
    else:
        inputs = inputs + rng.normal(0, noise, inputs.shape)
    return Table(
        name,
        ("x", "y"),
        points.output_names,
        inputs.round(4),  # short enough to read, and to type as a query
        targets.round(4),
        classes=len(points.output_names) > 1,
        quantities=points.is_quantity,
    )
