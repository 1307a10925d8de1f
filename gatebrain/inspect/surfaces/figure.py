"""A brain's answers over two inputs or on a map: one picture for each gate, output or slice."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable

from gatebrain.brains.brain import Brain
from gatebrain.brains.questions import gate_of
from gatebrain.errors import counted
from gatebrain.inspect.figures.subject import Subject
from gatebrain.inspect.surfaces.figure_parts import (
    POINTS,
    Frame,
    marks_legend,
    output_range,
    paint_output,
)
from gatebrain.inspect.surfaces.map_figure import lay_out_maps, map_legend, paint_maps
from gatebrain.inspect.surfaces.plane import Plane, scores, span
from gatebrain.ui.answer_map import MEANINGS, AnswerMap
from gatebrain.ui.slide import INK, LOW_TO_HIGH, Caption, legend_entry, plain

ACROSS_GAP, DOWN_GAP = 0.42, 0.45  # between pictures, whose side is 1


def draw(ax: Axes, subject: Subject) -> Caption:
    brain, planes = subject.brain, subject.planes
    if subject.as_maps:
        return _draw_maps(ax, subject)
    paint_planes(ax, brain, planes, lay_out(ax, brain, planes))
    table, key = brain.table, marks_legend(brain)
    is_shaded = not table.classes and not planes[0].is_line
    if is_shaded and not (table.quantities and len(planes) > 1):
        shades = ScalarMappable(output_range(brain, planes[0].output), LOW_TO_HIGH)
        ax.figure.colorbar(shades, ax=ax, label="the network's answer", shrink=0.85)
    if is_shaded and not table.quantities:
        key.append(legend_entry("where it answers 0.5", color=INK))
    title = "What it answers" if len(planes) > 1 else titled("What it answers", brain, planes[0])
    return Caption(title, key, remarks_on(brain, planes), left_out(subject))


def _draw_maps(ax: Axes, subject: Subject) -> Caption:
    maps = maps_of(subject.brain, subject.planes)
    paint_maps(ax, maps, lay_out_maps(ax, maps[0].layout, len(maps)))
    key = map_legend(sign for sign in MEANINGS if any(sign in each.signs for each in maps))
    remarks = ["Light is high."]
    return Caption("What it answers, on a Karnaugh map", key, remarks, left_out(subject))


def maps_of(brain: Brain, planes: Sequence[Plane]) -> list[AnswerMap]:
    return [AnswerMap.of_brain(brain, plane.output) for plane in planes]


def remarks_on(brain: Brain, planes: Sequence[Plane]) -> list[str]:
    if not planes[0].uses_nearest_row(brain.table):
        return []
    remarks = ["Other inputs: as in the nearest row."]
    crowded = sum(_crowded_out(brain, plane) for plane in planes)
    if crowded and not brain.table.quantities:
        remarks.append(f"Crowded onto a neighbour's colour: {counted(crowded, 'mark')}.")
    return remarks


def _crowded_out(brain: Brain, plane: Plane) -> int:
    """How many rows lie so close to one with another answer that the picture shows that answer."""
    rows = plane.rows_on(brain.table)
    x, y = np.rint(plane.fractions(brain.table, rows) * (POINTS - 1)).astype(int)
    painted = plane.outputs(brain, POINTS, POINTS)[:, POINTS - 1 - y, x]
    shown, own = (scores(brain, each, plane.output) for each in (painted, brain.outputs[rows].T))
    return int(np.count_nonzero(shown.argmax(axis=0) != own.argmax(axis=0)))


def left_out(subject: Subject) -> str:
    if subject.plane_count <= len(subject.planes):
        return ""
    shown = f"{len(subject.planes)} of {subject.plane_count:,}"
    if subject.as_maps:
        return f"{shown} maps are drawn: choose another by output."
    return f"{shown} surfaces are drawn: choose others by output or row."


def name_of(brain: Brain, plane: Plane, width: int = 36) -> str:
    if brain.knows_gates and plane[1:3] == (3, 4) and (gate := gate_of(plane.row)):
        return gate.label
    return plain(plane.title(brain).replace(", with ", ", "), width)


def titled(title: str, brain: Brain, plane: Plane) -> str:
    """With the plane's name, unless the brain has only one."""
    has_slices = brain.table.is_logic and brain.input_count > 2
    has_outputs = brain.shape[-1] > 1 and not brain.table.classes
    return f"{title}: {name_of(brain, plane)}" if has_slices or has_outputs else title


def lay_out(ax: Axes, brain: Brain, planes: Sequence[Plane]) -> list[Frame]:
    """Label the axes, and give each plane its place. The six gates stand in pairs."""
    table, first = brain.table, planes[0]
    across, up = span(table, first.across), _upward_span(brain, first)
    ax.set_xlabel(plain(table.input_names[first.across]))
    if not first.is_line:
        ax.set_ylabel(plain(table.input_names[first.up]))
    elif not table.classes:
        ax.set_ylabel(plain(table.output_names[first.output]) if len(planes) == 1 else "answer")
    if len(planes) == 1:
        ax.set(xlim=across, ylim=up, box_aspect=1 if not first.is_line else 0.5)
        ax.set_autoscale_on(False)
        ax.spines[["left", "bottom"]].set_position(("outward", 12 if table.is_logic else 0))
        if first.is_line and table.classes:
            ax.set_yticks([])
        return [Frame(*across, *up)]
    lines = 1 if len(planes) <= 3 else 2
    columns = -(-len(planes) // lines)
    frames = []
    for index, plane in enumerate(planes):
        line, column = divmod(index, columns)
        if brain.knows_gates:
            column, line = divmod(index, lines)
        x, y = column * (1 + ACROSS_GAP), -line * (1 + DOWN_GAP)
        frames.append(Frame(x, x + 1, y, y + 1))
        frames[-1].outline(ax)
        size = "large" if brain.knows_gates else "small"
        ax.text(x + 0.5, y + 1.13, name_of(brain, plane, 20), ha="center", size=size, weight="bold")
    xs = sorted({x for frame in frames for x in (frame.left, frame.right)})
    ys = sorted({y for frame in frames for y in (frame.bottom, frame.top)})
    ax.set_xticks(xs, [f"{end:.3g}" for end in across] * columns)
    ax.set_yticks(ys, [f"{end:.3g}" for end in up] * lines)
    if first.is_line and table.quantities:  # each output has its own scale
        ax.set_yticks([])
    ax.set(xlim=(-0.14, xs[-1] + 0.14), ylim=(ys[0] - 0.14, 1.32), aspect=1, frame_on=False)
    ax.set_autoscale_on(False)
    ax.tick_params(length=0)
    return frames


def _upward_span(brain: Brain, plane: Plane) -> tuple[float, float]:
    if not plane.is_line:
        return span(brain.table, plane.up)
    scale = output_range(brain, plane.output)
    low, high = np.array([scale.vmin, scale.vmax], float)
    margin = (high - low or 1) * 0.05 / 0.9  # a curve fills 90% of its picture's height
    return low - margin, high + margin


def paint_planes(ax: Axes, brain: Brain, planes: Sequence[Plane], frames: list[Frame]) -> None:
    for plane, frame in zip(planes, frames):
        paint_output(ax, frame, brain, plane, 1 if len(planes) == 1 else 0.7)
