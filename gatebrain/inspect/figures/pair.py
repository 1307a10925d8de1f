"""Two brains side by side in one figure, on the same axes and scales."""

import textwrap
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from gatebrain.brains.brain import Brain
from gatebrain.errors import GatebrainError, quoted
from gatebrain.inspect.figures.kinds import check_pair
from gatebrain.inspect.figures.subject import Subject
from gatebrain.tables.table import Table
from gatebrain.ui.slide import Caption, Slide, drawn_in_two, plain, plain_lines

Draw = Callable[[Axes, Subject], Caption]
Labelled = Sequence[tuple[str, Subject]]


def check_comparable(kind: str, brains: Sequence[Brain]) -> None:
    check_pair(kind, len(brains))
    first, second = brains
    if kind == "error" and first.loss.title != second.loss.title:
        raise GatebrainError(
            f"One brain's error is {first.loss.title} and the other's is {second.loss.title}, "
            "so they cannot share a scale. Train both with one loss."
        )
    if kind != "error" and not _have_same_rows(first.table, second.table):
        raise GatebrainError(
            f"These brains learned different rows ({quoted(first.table.name)} and "
            f"{quoted(second.table.name)}), so they cannot share axes. Only their error can."
        )


def _have_same_rows(first: Table, second: Table) -> bool:
    return (
        (first.input_names, first.output_names) == (second.input_names, second.output_names)
        and np.array_equal(first.inputs, second.inputs)
        and np.array_equal(first.targets, second.targets, equal_nan=True)
    )


def pair_figure(draw: Draw, kind: str, subjects: Labelled) -> Slide:
    first = subjects[0][1]
    is_wide = kind == "network" or (kind == "surface" and (first.as_maps or len(first.planes) > 1))
    return drawn_in_two(partial(_draw_both, draw, kind, subjects), is_wide)


def _draw_both(draw: Draw, kind: str, subjects: Labelled, *axes: Axes) -> Caption:
    captions = []
    others = [subject.brain for _, subject in reversed(subjects)]
    for ax, (label, subject), other in zip(axes, subjects, others):
        captions.append(draw(ax, subject._replace(beside=other)))
        lines = textwrap.wrap(subject.subtitle, round(4.2 * ax.figure.bbox.width / ax.figure.dpi))
        ax.set_title(f"{plain(label, 36)}\n{plain_lines(lines)}", size=12, pad=12)
    if kind == "error":
        _share_limits(*axes)
    remarks = [
        remark if all(remark in each.remarks for each in captions) else f"{side}: {remark}"
        for side, caption in zip(("Left", "Right"), captions)
        for remark in caption.remarks
    ]
    key = {entry.get_label(): entry for caption in captions for entry in caption.key}
    left_out = dict.fromkeys(caption.left_out for caption in captions if caption.left_out)
    return Caption(
        captions[0].title, list(key.values()), list(dict.fromkeys(remarks)), " ".join(left_out)
    )


def _share_limits(left: Axes, right: Axes) -> None:
    """Both take the wider range, with the ticks that suit it."""
    across, up = [*left.get_xlim(), *right.get_xlim()], [*left.get_ylim(), *right.get_ylim()]
    taller, other = sorted((left, right), key=lambda ax: ax.get_ylim()[0] / ax.get_ylim()[1])
    other.sharex(taller)
    other.sharey(taller)
    taller.set(xlim=(min(across), max(across)), ylim=(min(up), max(up)))
