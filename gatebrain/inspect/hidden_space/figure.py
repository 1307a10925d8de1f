"""The inputs' square beside the space that the hidden layer makes of it."""

from collections import defaultdict

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from gatebrain.brains.questions import row_text
from gatebrain.inspect.figures.subject import Subject
from gatebrain.inspect.hidden_space.projection import NAMED_ROWS, HiddenSpace, grid_lines
from gatebrain.inspect.surfaces import figure_parts as painting
from gatebrain.inspect.surfaces.figure import lay_out, remarks_on, titled
from gatebrain.inspect.surfaces.figure_parts import POINTS, Frame
from gatebrain.inspect.surfaces.plane import fractions_of, scores
from gatebrain.tables.table import Array
from gatebrain.ui.slide import GREY, INK, Caption, fills_figure, legend_entry, plain, split

NEAR = 0.08  # rows that land closer than this share of the picture get one label


def draw(ax: Axes, subject: Subject) -> Caption:
    brain, plane = subject.brain, subject.plane
    space, title, remarks = HiddenSpace.of(brain, plane), "The hidden space", []
    if subject.beside:
        both = np.hstack([space.limits, HiddenSpace.of(subject.beside, plane).limits])
        space = space._replace(limits=np.column_stack([both.min(axis=1), both.max(axis=1)]))
    if fills_figure(ax):
        title, remarks = "What the hidden layer does to the rows", remarks_on(brain, [plane])
        before, ax = split(ax, (2, 3))
        _draw_inputs(before, subject)
        ax.set_title(space.heading)
    frame = Frame(*space.limits.ravel())
    ax.set(xlim=space.limits[0], ylim=space.limits[1], autoscale_on=False)
    ax.set(xlabel=plain(space.names[0]), ylabel=plain(space.names[1]))
    ax.locator_params(nbins=5)
    outputs = space.outputs(2 * POINTS, 2 * POINTS)
    painting.paint_classes(ax, frame, scores(brain, outputs, plane.output))
    _draw_grid(ax, space.grid)
    x, y = space.points
    painting.mark_rows(ax, brain, space.rows, x, y, plane.output, 0.8)
    if len(brain.table) <= NAMED_ROWS:
        _name_rows(ax, space)
    key = painting.marks_legend(brain)
    key.append(legend_entry(space.border_name, color=INK))
    if space.grid.size:
        key.append(legend_entry("the inputs' grid", color=GREY, lw=0.8))
    return Caption(title, key, remarks)


def _draw_inputs(ax: Axes, subject: Subject) -> None:
    brain, plane = subject.brain, subject.plane
    (frame,) = lay_out(ax, brain, [plane])
    painting.paint_output(ax, frame, brain, plane, 0.8)
    if not plane.is_line and not plane.uses_nearest_row(brain.table):
        _draw_grid(ax, np.array(frame.at(*grid_lines()[..., [0, -1]])))
    ax.set_title(titled("the inputs", brain, plane), pad=14)


def _draw_grid(ax: Axes, grid: Array) -> None:
    ax.add_collection(
        LineCollection(list(grid.transpose(1, 2, 0)), colors=GREY, lw=0.7, zorder=2.5)
    )


def _name_rows(ax: Axes, space: HiddenSpace) -> None:
    table = space.brain.table
    fractions = fractions_of(space.points, space.limits).T
    names = defaultdict(list)
    for index, row in enumerate(space.rows):
        first_near = int(np.argmax(np.hypot(*(fractions - fractions[index]).T) < NEAR))
        names[first_near].append(plain(row_text(table, table.inputs[row]), 12))
    for index, texts in names.items():
        right, up = np.where(fractions[index] < 0.7, 1, -1)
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
