"""The error as a map: dark valleys, light hills, the path taken, and the way down."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke

from gatebrain.inspect.figures.subject import NO_EARLIER_WEIGHTS, Subject
from gatebrain.inspect.landscape.error_map import Landscape, suits_plane_of_run
from gatebrain.inspect.weights.weight import Weight
from gatebrain.ui.slide import INK, LOW_TO_HIGH, RED, Caption, legend_entry, plain

ARROW = 0.14  # of the map's side


def draw(ax: Axes, subject: Subject) -> Caption:
    brain, weights = subject.brain, subject.weights
    Landscape.check_size(brain)
    timeline = subject.earlier_weights()
    if weights is None and not suits_plane_of_run(brain, timeline):
        weights = Weight(0, 0, 0), Weight(0, 0, 0).moved(brain.network, 1)
    land = Landscape.along(brain, timeline, weights)
    ax.set(xlabel=plain(land.names[0]), ylabel=plain(land.names[1]), box_aspect=1)
    ax.set(xlim=land.limits[0], ylim=land.limits[1], autoscale_on=False)
    _draw_map(ax, land, brain.loss.title)
    is_path_lost = brain.epochs and not timeline.snapshots
    left_out = f"The path of training is left out: {NO_EARLIER_WEIGHTS}." if is_path_lost else ""
    title = "The error over " + ("two weights" if weights else "the plane of the run")
    return Caption(title, _draw_path(ax, land), land.remarks(brain), left_out)


def _draw_map(ax: Axes, land: Landscape, loss: str) -> None:
    low, high = land.errors.min(), land.errors.max()
    inner = np.exp(land.band_edges)
    levels = np.unique([low, *inner[(inner > 1.001 * low) & (inner < high)], max(high, low + 1e-9)])
    x, y = (np.linspace(first, last, len(land.errors)) for first, last in land.limits)
    shades = LOW_TO_HIGH(np.linspace(0, 1, len(levels) - 1))
    bands = ax.contourf(x, y[::-1], land.errors, levels, colors=shades)
    if len(levels) > 2:
        ax.contour(x, y[::-1], land.errors, levels[1:-1], colors="white", linewidths=0.6)
    ax.figure.colorbar(bands, ax=ax, label=plain(loss), format="{x:.3g}", ticks=levels)


def _draw_path(ax: Axes, land: Landscape) -> list[Artist]:
    key: list[Artist] = []
    halo = [withStroke(linewidth=4.5, foreground="white")]
    dot: dict[str, Any] = {"ms": 11, "mew": 1.6, "zorder": 4}
    if np.ptp(land.path, axis=1).any():
        key += ax.plot(*land.path[:, 0], "o", mfc="white", mec=INK, label="start", **dot)
        broken = np.insert(land.path, land.jumps + 1, np.nan, axis=1)  # NaN lifts the pen
        key += ax.plot(*broken, color=INK, lw=2, path_effects=halo, label="training's path")
    if len(land.jumps):
        ends = land.path[:, land.jumps[:, np.newaxis] + [0, 1]].transpose(0, 2, 1)
        look: Any = {"color": RED, "lw": 2, "ms": 11, "markevery": [0], "path_effects": halo}
        key += ax.plot(*ends, "^:", label="a rescue's jump", **look)[:1]
    here = land.path[:, -1]
    key += ax.plot(*here, "o", mfc=INK, mec="white", label="now", **dot)
    if steepness := np.hypot(*land.gradient):
        tip = here - ARROW * np.ptp(land.limits[0]) * land.gradient / steepness
        tip = tip.clip(land.limits[:, 0], land.limits[:, 1])
        arrow = {"fc": "white", "ec": INK, "width": 4, "headwidth": 12, "headlength": 11}
        ax.annotate(
            "", tuple(tip), tuple(here), arrowprops=arrow, zorder=3.5, annotation_clip=False
        )
        label = f"downhill: slope {steepness:.2g}"
        key.append(legend_entry(label, ls="", marker=">", ms=11, mfc="white", mec=INK))
    return key
