"""The inputs' square beside the space that the hidden layer makes of it."""

from collections import defaultdict
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from gatebrain.brains.questions import row_text
from gatebrain.inspect.figures.subject import Subject
from gatebrain.inspect.hidden_space.projection import GRID_LINES, NAMED_ROWS, HiddenSpace
from gatebrain.inspect.surfaces import figure_parts as painting
from gatebrain.inspect.surfaces.figure import lay_out, remarks_on, titled
from gatebrain.inspect.surfaces.figure_parts import POINTS, Frame
from gatebrain.inspect.surfaces.plane import scores
from gatebrain.ui.slide import GREY, INK, Caption, is_own, plain, sample

NEAR = 0.08  # rows that land closer than this share of the picture get one label


def draw_hidden_space(ax: Axes, subject: Subject) -> Caption:
    brain, plane, title = subject.brain, subject.plane, "The hidden space"
    remarks = []
    if is_own(ax):
        title = "What the hidden layer does to the rows"
        figure = ax.figure
        ax.remove()
        before, ax = figure.subplots(1, 2, width_ratios=(2, 3))
        _draw_inputs(before, subject)
        remarks = remarks_on(brain, [plane])
        moved = "as the hidden layer passes them on"
        ax.set_title(moved if brain.shape[2:] else "no hidden layer: nothing moves them")
    space = HiddenSpace.of(brain, plane)
    frame = Frame(*space.limits.ravel())
    ax.set(xlim=space.limits[0], ylim=space.limits[1], autoscale_on=False)
    ax.set(xlabel=plain(space.names[0]), ylabel=plain(space.names[1]))
    ax.locator_params(nbins=5)
    outputs = space.outputs(2 * POINTS, 2 * POINTS)
    painting.paint_classes(ax, frame, scores(brain, outputs, plane.output))
    _draw_grid(ax, list(space.grid.transpose(1, 2, 0)))
    x, y = space.points
    painting.mark_rows(ax, brain, space.rows, x, y, plane.output, 0.8)
    if len(brain.table) <= NAMED_ROWS:
        _name_rows(ax, space)
    key = painting.key_to_marks(brain)
    key.append(sample(space.border_name, color=INK))
    if space.grid.size:
        key.append(sample("the inputs' grid", color=GREY, lw=0.8))
    return Caption(title, key, remarks)


def _draw_inputs(ax: Axes, subject: Subject) -> None:
    brain, plane = subject.brain, subject.plane
    (frame,) = lay_out(ax, brain, [plane])
    painting.paint_output(ax, frame, brain, plane, 0.8)
    if plane.across != plane.up and not plane.is_mosaic(brain.table):
        shares = np.linspace(0, 1, GRID_LINES)
        lines = [[frame.at(0, share), frame.at(1, share)] for share in shares]
        _draw_grid(ax, lines + [[frame.at(share, 0), frame.at(share, 1)] for share in shares])
    ax.set_title(titled("the inputs", brain, plane), pad=14)


def _draw_grid(ax: Axes, lines: list[Any]) -> None:
    ax.add_collection(LineCollection(lines, colors=GREY, lw=0.7, zorder=2.5))


def _name_rows(ax: Axes, space: HiddenSpace) -> None:
    table = space.brain.table
    shares = space.shares(space.points).T
    names = defaultdict(list)
    for index, row in enumerate(space.rows):
        first_near = int(np.argmax(np.hypot(*(shares - shares[index]).T) < NEAR))
        names[first_near].append(plain(row_text(table, table.inputs[row]), 12))
    for index, texts in names.items():
        right, up = np.where(shares[index] < 0.7, 1, -1)
        ax.annotate(
            ", ".join(sorted(texts)),
            tuple(space.points[:, index]),
            (12 * right, 12 * up),
            textcoords="offset points",
            ha="left" if right > 0 else "right",
            va="center",
            bbox={"boxstyle": "round,pad=0.2", "fc": "white", "ec": GREY},
            zorder=7,
        )
