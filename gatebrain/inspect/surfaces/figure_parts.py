"""Painting one small picture anywhere in a figure: shades, borders, and rows as marks."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.patches import Rectangle

from gatebrain.brains.brain import Brain
from gatebrain.brains.score import are_right
from gatebrain.inspect.surfaces.plane import (
    Plane,
    as_signed,
    class_names,
    curve_points,
    row_classes,
)
from gatebrain.tables.table import Array
from gatebrain.ui.slide import BLUE, GREY, INK, LOW_TO_HIGH, RED, legend_entry, plain

POINTS = 160  # along each side of a picture
MARKS = "so^Dv*PXhp"
MARK_COLOURS = (BLUE, "#f5a623", "#009e73", "#cc79a7", INK, "#56b4e9", "#f0e442")
TINTS = ListedColormap(
    ["#a9c6e6", "#ffeec7", "#b5e0cf", "#efd0e1", "#c4c4c4", "#e0f1fb", "#fbf8c9"]
)


class Frame(NamedTuple):
    """Where a picture lies, in the coordinates of its axes."""

    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def around(cls, x: float, y: float, side: float) -> "Frame":
        return cls(x - side / 2, x + side / 2, y - side / 2, y + side / 2)

    def at(self, across: Any, up: Any) -> tuple[Any, Any]:
        """From fractions of its width and height, to coordinates."""
        left, right, bottom, top = self
        return left + across * (right - left), bottom + up * (top - bottom)

    def outline(self, ax: Axes) -> None:
        size = self.right - self.left, self.top - self.bottom
        ax.add_patch(Rectangle(self.at(0, 0), *size, fill=False, ec=GREY, lw=0.8, zorder=3))


def output_range(brain: Brain, output: int) -> Normalize:
    wanted = brain.table.targets[:, output]
    return Normalize(wanted.min(), wanted.max()) if brain.table.quantities else Normalize(0, 1)


def paint_values(ax: Axes, frame: Frame, values: Array, scale: Normalize, line: float) -> None:
    """Shades, with a line of this thickness half-way up the scale."""
    ax.imshow(values, LOW_TO_HIGH, scale, extent=frame, aspect=ax.get_aspect(), zorder=2)
    _border(ax, frame, values, float(np.mean([scale.vmin or 0, scale.vmax or 0])), line)


def paint_classes(ax: Axes, frame: Frame, outputs: Array) -> None:
    """`outputs` is (classes, height, width). A border runs where the best two are level."""
    winners = outputs.argmax(axis=0)
    ax.imshow(TINTS(winners % TINTS.N), extent=frame, aspect=ax.get_aspect(), zorder=2)
    for winner in np.unique(winners):
        lead = outputs[winner] - np.delete(outputs, winner, axis=0).max(axis=0)
        _border(ax, frame, lead, 0, 1.4)


def _border(ax: Axes, frame: Frame, values: Array, level: float, thickness: float) -> None:
    if thickness and values.min() < level < values.max():
        x, y = frame.at(np.linspace(0, 1, values.shape[1]), np.linspace(1, 0, len(values)))
        ax.contour(x, y, values, [level], colors=INK, linewidths=thickness, zorder=3)


def paint_curve(ax: Axes, frame: Frame, signed: Array) -> None:
    """With only one input, a picture is a curve of values from -1 to 1."""
    ax.plot(*frame.at(*curve_points(signed)), color=INK, lw=2, zorder=6)


def paint_output(ax: Axes, frame: Frame, brain: Brain, plane: Plane, scale: float = 1) -> None:
    """The brain's answers over a plane, with the table's rows on them. `scale` sizes the marks."""
    table, rows = brain.table, plane.rows_on(brain.table)
    across, up = plane.fractions(table, rows)
    outputs = plane.outputs(brain, POINTS, POINTS)
    if table.classes:
        paint_classes(ax, frame, outputs)
        up = np.full(len(rows), 0.5) if plane.is_line else up
    elif plane.is_line:
        paint_curve(ax, frame, as_signed(brain, outputs[plane.output, 0], plane.output))
        _, up = curve_points(as_signed(brain, table.targets[rows, plane.output], plane.output))
    else:
        line = 0 if table.quantities else 1.6
        paint_values(ax, frame, outputs[plane.output], output_range(brain, plane.output), line)
    mark_rows(ax, brain, rows, *frame.at(across, up), plane.output, scale)


def mark_rows(
    ax: Axes, brain: Brain, rows: Array, x: Array, y: Array, output: int, scale: float = 1
) -> None:
    """Each kind of row has its shape. Those that were held out are hollow."""
    table, kinds = brain.table, row_classes(brain, rows, output)
    area = scale**2 * float(np.clip(6000 / max(1, len(rows)), 14, 200 if table.is_logic else 60))
    common: dict[str, Any] = {"s": area, "clip_on": False, "zorder": 5, "linewidths": 0.8}
    for is_taught in (True, False):
        chosen = brain.taught[rows] == is_taught
        if table.quantities:  # shaded like the surface, so a row that fits blends in
            shades = LOW_TO_HIGH(output_range(brain, output)(table.targets[rows[chosen], output]))
            ax.scatter(x[chosen], y[chosen], c=shades, marker="oD"[not is_taught], ec=INK, **common)
            continue
        for kind in np.unique(kinds[chosen & (kinds >= 0)]).tolist():
            these = chosen & (kinds == kind)
            marker, colour = _look(kind)
            face = colour if is_taught else "white"
            ax.scatter(x[these], y[these], marker=marker, fc=face, ec=INK, **common)
    if table.is_logic and (wrong := _are_wrong(brain, rows, output)).any():
        ring: Any = common | {"s": 3.6 * area, "linewidths": 2.2 * scale, "zorder": 4.5}
        ax.scatter(x[wrong], y[wrong], marker="X", fc="white", ec=RED, **ring)


def _look(kind: int) -> tuple[str, str]:
    return MARKS[kind % len(MARKS)], MARK_COLOURS[kind % len(MARK_COLOURS)]


def _are_wrong(brain: Brain, rows: Array, output: int) -> Array:
    columns = slice(None) if brain.table.classes else slice(output, output + 1)
    outputs, targets = brain.outputs[rows, columns], brain.table.targets[rows, columns]
    return ~are_right(outputs, targets, brain.table.classes)


def marks_legend(brain: Brain, may_be_wrong: bool = False) -> list[Artist]:
    table = brain.table
    dot: dict[str, Any] = {"ls": "", "ms": 10, "mec": INK, "mew": 0.8}
    key: list[Artist] = []
    if table.quantities:
        key.append(legend_entry("a row, shaded by its target", marker="o", mfc="#b4bfc8", **dot))
    else:
        for kind, name in enumerate(class_names(table)[: len(MARKS)]):
            marker, colour = _look(kind)
            label = plain(name, 20) if table.classes else f"wants {name}"
            key.append(legend_entry(label, marker=marker, mfc=colour, **dot))
    if len(brain.held_out) and table.quantities:
        key.append(legend_entry("held out", marker="D", mfc="#b4bfc8", **dot))
    elif len(brain.held_out):
        key.append(legend_entry("white: held out", marker="o", mfc="white", **dot))
    is_wrong = any(len(s.wrong) for s in (brain.score, brain.held_out_score) if s)
    if table.is_logic and (may_be_wrong or is_wrong):
        key.append(legend_entry("wrong", ls="", marker="X", ms=15, mfc="white", mec=RED, mew=2))
    return key
