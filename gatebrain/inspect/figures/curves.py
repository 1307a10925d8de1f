"""Error against epochs, for one brain and for a sweep."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from gatebrain.brains.brain import Brain
from gatebrain.brains.history import Event
from gatebrain.errors import counted, shortened
from gatebrain.inspect.figures.subject import Subject
from gatebrain.training.sweeps import SweepResult
from gatebrain.ui.slide import (
    COLOURS,
    DASHES,
    INK,
    Caption,
    Slide,
    drawn,
    fills_figure,
    plain,
    split,
)


def draw_error(ax: Axes, subject: Subject) -> Caption:
    return Caption("The error as it learns", error_curves(ax, subject.brain))


def error_curves(ax: Axes, brain: Brain) -> list[Artist]:
    """Returns the entries for a key, if one is needed."""
    key: list[Artist] = []
    for (label, (epochs, errors)), colour, dashes in zip(brain.curves.items(), COLOURS, DASHES):
        dot = "o" if len(epochs) == 1 else ""
        key += ax.plot(epochs, errors, label=label, color=colour, ls=dashes, lw=2.4, marker=dot)
    history = brain.history
    for events, fill, label in (
        (history.rescues, INK, "rescued after a stall"),
        (history.gentle_starts, "white", "gentle start"),
    ):
        if marked := [event.epoch for event in events]:
            heights = np.interp(marked, history.error.epochs, history.error.errors)
            key += ax.plot(marked, heights, "^", color=INK, mfc=fill, ms=8, label=label)
    _mark_changes(ax, history.changes)
    ax.set_xlabel("epoch")
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    if not brain.epochs:
        ax.set_xlim(-0.5, 10)
    _log_errors(ax, brain.loss.title)
    return key if len(key) > 1 else []


def _mark_changes(ax: Axes, changes: Sequence[Event]) -> None:
    """A line for each change of the rate or the penalty, named by the last one at that epoch."""
    place = ax.get_xaxis_transform()  # across in epochs, and up from 0 to 1
    for epoch, detail in {event.epoch: event.detail for event in changes}.items():
        ax.vlines(epoch, 0, 1, INK, ":", transform=place)
        ax.text(epoch, 0.02, plain(detail), transform=place, rotation=90, ha="right", color=INK)


def _log_errors(ax: Axes, name: str) -> None:
    """A log scale with plain numbers. It spans a power of ten at least, so as not to exaggerate."""
    errors = np.concatenate([np.ravel(line.get_ydata()) for line in ax.lines])
    errors = errors[np.isfinite(errors) & (errors > 0)]
    high, low = (errors.max(), errors.min()) if len(errors) else (1, 1)
    low = min(low, high / 10)
    ax.set_ylim(low / 1.3, high * 1.3)
    ax.set_yscale("log")
    ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 300 else (1,)))
    ax.yaxis.set_major_formatter("{x:g}")
    ax.yaxis.set_minor_formatter(NullFormatter())
    ax.set_ylabel(f"{plain(name)} (log scale)")
    ax.grid(color="#e3e6ea")


def sweep_figure(results: Sequence[SweepResult], ax: Axes | None = None) -> Slide:
    seeds = counted(max(result.seeds for result in results), "seed")
    subtitle = f"{shortened(results[0].table.name)}: {seeds} for each setting."
    return drawn(partial(_draw_sweep, results), subtitle, ax)


def _draw_sweep(results: Sequence[SweepResult], ax: Axes) -> Caption:
    if fills_figure(ax):
        ax, bars = split(ax, (3, 2))
        _draw_outcomes(bars, results)
    key: list[Artist] = []
    for index, result in enumerate(results):
        colour, dashes = COLOURS[index % len(COLOURS)], DASHES[index % len(DASHES)]
        label = plain(result.label, 28)
        key += ax.plot(*result.curve, label=label, color=colour, ls=dashes, lw=2.4)
    ax.set_xscale("symlog", linthresh=1, linscale=0.3)  # which has room for epoch 0
    ax.set_xlim(left=0)
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.set_xlabel("epoch (log scale)")
    _log_errors(ax, "mean absolute error")
    return Caption("How each setting learns, averaged over the seeds", key)


def _draw_outcomes(ax: Axes, results: Sequence[SweepResult]) -> None:
    """The share of seeds that learned or, on a data set, how well they did."""
    table, rows = results[0].table, "held-out" if results[0].recipe.hold_out else "taught"
    if table.quantities:
        values = [result.median_typical_error or 0 for result in results]
        name, texts = f"typical error, {rows} rows", [f"±{value:.3g}" for value in values]
    elif table.is_logic and not results[0].recipe.hold_out:
        values = [100 * result.learned / max(1, result.seeds) for result in results]
        name, texts = "seeds that learned (%)", [f"{r.learned:,}/{r.seeds:,}" for r in results]
    else:
        values = [100 * (result.median_accuracy or 0) for result in results]
        name, texts = f"{rows} rows right (%)", [f"{value:.1f}" for value in values]
    size = min(12, 130 / len(results))
    bars = ax.barh(range(len(results)), values, 0.6, color=COLOURS)
    ax.bar_label(bars, texts, padding=3, size=size)
    ax.set_yticks(range(len(results)), [plain(result.label, 22) for result in results], size=size)
    ax.set_ylim(max(len(results), 3) - 0.5, -0.5)
    ax.set_xlabel(name)
    if table.quantities:
        ax.margins(x=0.3)
    else:
        ax.set_xlim(0, 135)
        ax.set_xticks([0, 50, 100])
