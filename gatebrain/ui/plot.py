"""Error against epochs, in braille. Each column of dots spans the lowest to the highest value."""

import textwrap
from collections.abc import Sequence
from math import ceil, floor, log10
from typing import NamedTuple

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.history import Event
from gatebrain.tables.table import Array
from gatebrain.ui.canvas import Box, Canvas
from gatebrain.ui.palette import Palette, ink

AXIS_WIDTH = 8
SMALLEST = 1e-30


class Series(NamedTuple):
    """One curve of a plot."""

    label: str
    epochs: Array
    errors: Array
    colour: str
    gap: int = 1  # a dot in every `gap` columns: 1 is a solid line

    @property
    def sample(self) -> str:
        return ("⠒⠒", "⠂⠂", "⠂⠐")[min(self.gap, 3) - 1]

    def at(self, epoch: int) -> tuple[int, float]:
        """The recorded point at or just before `epoch`."""
        index = max(0, int(np.searchsorted(self.epochs, epoch, side="right")) - 1)
        return int(self.epochs[index]), float(self.errors[index])


def brain_series(brain: Brain, palette: Palette) -> list[Series]:
    looks = [(palette.accent, 1), (palette.high, 2)]
    return [
        Series(label, *curve, *look) for (label, curve), look in zip(brain.curves.items(), looks)
    ]


def invite(canvas: Canvas, text: str, palette: Palette) -> None:
    """Say how to begin, in the middle of an empty plot."""
    x, y = canvas.width // 2 + 3, canvas.height // 2
    canvas.centre(x, y, f" {text} ", ink(palette.high, bold=True))


def draw_error(canvas: Canvas, box: Box, brain: Brain, latest: Brain, palette: Palette) -> None:
    """A small plot of the whole run, with the epoch and the score of `brain` below it."""
    bold = ink(palette.text, bold=True)
    epoch = f"epoch {brain.epochs:,}" + ("" if brain is latest else f" of {latest.epochs:,}")
    score = f"typically {brain.score}" if brain.table.quantities else f"{brain.score} right"
    facts = [f"error {brain.error:.3g}", epoch, score]
    if unseen := brain.held_out_score:
        facts.append(f"held out {unseen}")
        if brain.history.held_out and brain.history.held_out.last_epoch == brain.epochs:
            facts.append(f"with error {brain.history.held_out.last_error:.3g}")
    lines = textwrap.wrap(
        "  ".join(fact.replace(" ", "\xa0") for fact in facts), max(box.width - 1, 1)
    )
    for y, line in enumerate(lines, box.bottom - len(lines)):
        canvas.write(box.x + 1, y, line.replace("\xa0", " "), bold)
        if unseen and (start := line.find("held\xa0out")) >= 0:  # in the colour of its curve
            canvas.write(box.x + 1 + start, y, "held out", ink(palette.high, bold=True))
    if (height := box.height - len(lines)) >= 4 and latest.epochs:
        series = [one._replace(label=one.label.split()[0]) for one in brain_series(latest, palette)]
        plot = Plot(
            series if box.width > 30 and height > 8 else [s._replace(label="") for s in series],
            box.width,
            height,
        )
        cursor = None if brain is latest else brain.epochs
        canvas.place(box.x, box.y, plot.draw(palette, latest.history.changes, cursor))


def round_step(least: float) -> float:
    """The smallest of 1, 2, 5, 10, 20, ... times a power of ten that is at least `least`."""
    power = 10.0 ** floor(log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least * (1 - 1e-9))


class Plot:
    """Some curves, with axes chosen to fit them into a given size."""

    def __init__(
        self,
        series: Sequence[Series],
        width: int,
        height: int,
        log: bool = True,
        last: int | None = None,
        log_epochs: bool = False,
    ) -> None:
        self.series = [one for one in series if len(one.epochs)]
        self.width, self.height, self.log = width, height, log
        self.columns, self.rows = max(width - AXIS_WIDTH - 1, 2), max(height - 2, 2)
        if last is None:
            last = max((int(one.epochs[-1]) for one in self.series), default=0)
        last, self.log_epochs = max(last, 10), log_epochs
        if log_epochs:
            self.last = round(round_step(last))
            self.epoch_ticks = [0, *(10**power for power in range(1, int(log10(self.last)) + 1))]
        else:
            step = round(round_step(max(1, last / max(1, self.columns // 8))))
            if step >= last:  # there is room for one tick only, so it need not be as round
                power = 10 ** floor(log10(last))
                step = ceil(last / power) * power
            self.last = ceil(last / step) * step
            self.epoch_ticks = list(range(0, self.last + 1, step))
        visible = [one.errors[one.epochs <= self.last] for one in self.series]
        self.ticks = self._ticks(np.concatenate([*visible, []]))

    def _ticks(self, errors: Array) -> list[float]:
        most = max(1, self.rows // 3)
        high = max(float(errors.max()), SMALLEST) if len(errors) else 1.0
        if not self.log:
            step = round_step(high / most)
            return [n * step for n in range(ceil(high / step) + 1)]
        low = float(errors[errors > SMALLEST].min(initial=high))
        top = ceil(log10(high))
        bottom = min(floor(log10(low)), top - 2)
        stride = ceil((top - bottom) / most)
        return [10.0**power for power in range(top, bottom - stride, -stride)][::-1]

    def _dot_rows(self, errors: Array) -> Array:
        low, high = self.ticks[0], self.ticks[-1]
        values = np.clip(errors, low, high)
        share = np.log(values / low) / np.log(high / low) if self.log else values / high
        return np.asarray(1.5 + (1 - share) * 4 * (self.rows - 1))  # ticks sit in mid-cell

    def _dot_columns(self, epochs: Array | int) -> Array:
        share = np.log1p(epochs) / np.log1p(self.last) if self.log_epochs else epochs / self.last
        return np.asarray(share * (2 * self.columns - 1))

    def column_of(self, epoch: int) -> int:
        return AXIS_WIDTH + int(self._dot_columns(epoch) + 0.5) // 2

    def epoch_at(self, column: int) -> int:
        return round((column - AXIS_WIDTH) / (self.columns - 1) * self.last)

    def draw(
        self, palette: Palette, events: Sequence[Event] = (), cursor: int | None = None
    ) -> Canvas:
        canvas = Canvas(self.width, self.height)
        self._draw_axes(canvas, palette)
        if cursor is not None:
            for y in range(self.rows):
                canvas.write(self.column_of(cursor), y, "│", ink(palette.muted))
        if self.series:
            dots = [self._dots(one) for one in reversed(self.series)]  # the first is on top
            owner = np.concatenate([np.full(len(x), n) for n, (x, _) in enumerate(dots)])
            styles = [ink(one.colour) for one in reversed(self.series)]
            x, y = np.hstack(dots)
            canvas.dots(x + 2 * AXIS_WIDTH, y, owner, styles)
        marks = {
            event.epoch: "△ gentle start" if event.is_gentle_start else "▲ rescue"
            for event in events
            if not event.is_change
        }
        columns = (self._dot_columns(np.array(list(marks))) + 0.5) // 2
        for column, mark in dict(zip(columns.tolist(), marks.values())).items():
            canvas.write(AXIS_WIDTH + int(column), self.rows, mark[0], ink(palette.unsure))
        legend = [(f"{s.sample} {s.label}", s.colour) for s in self.series if s.label]
        if len(legend) == 1:  # a lone curve needs no name
            legend = []
        legend += [(mark, palette.unsure) for mark in sorted(set(marks.values()))]
        left = self.width - 1 - max((len(text) for text, _ in legend), default=0)
        top = 1
        if self.log_epochs:  # there, curves stay high at first and the free corner is lower left
            left, top = AXIS_WIDTH + 1, max(0, self.rows - len(legend))
        for y, (text, colour) in enumerate(legend[: self.rows], top):  # never over the axis
            canvas.write(left, y, text, ink(colour))
        self._draw_changes(canvas, [event for event in events if event.is_change], palette)
        return canvas

    def _draw_changes(self, canvas: Canvas, changes: Sequence[Event], palette: Palette) -> None:
        """Each is a ◆ on the axis. The newest are named there, as far as the names fit."""
        style, free = ink(palette.unsure, bold=True), self.width  # names go left of this column
        for event in changes:
            canvas.write(self.column_of(event.epoch), self.rows, "◆", style)
        for event in reversed(changes):
            column, label = self.column_of(event.epoch), event.detail
            if column + len(label) + 2 <= free:
                canvas.write(column, self.rows, f"◆ {label} "[: free - column], style)
                free = column
            elif column < free and (column > len(label) or event is changes[-1]):
                free = max(0, column - len(label) - 1)
                canvas.write(free, self.rows, f"{label} ◆", style)
            else:
                free = min(free, column)

    def _draw_axes(self, canvas: Canvas, palette: Palette) -> None:
        muted, faint = ink(palette.muted), ink(palette.faded(palette.muted, 0.3))
        for y in range(self.rows):
            canvas.write(AXIS_WIDTH - 1, y, "│", muted)
        for tick, dot_row in zip(self.ticks, self._dot_rows(np.array(self.ticks)).tolist()):
            canvas.write(0, int(dot_row) // 4, f"{tick:.3g} ┤".rjust(AXIS_WIDTH), muted)
            if palette.text != "default":
                canvas.write(AXIS_WIDTH, int(dot_row) // 4, " ·" * (self.columns // 2), faint)
        canvas.write(AXIS_WIDTH - 1, self.rows, "└" + "─" * self.columns, muted)
        canvas.write(1, self.rows + 1, "epoch", muted)
        for epoch in self.epoch_ticks:
            label, column = _short(epoch), self.column_of(epoch)
            canvas.write(column, self.rows, "┬", muted)
            canvas.write(
                min(column - len(label) // 2, self.width - len(label)), self.rows + 1, label, muted
            )

    def _dots(self, series: Series) -> Array:
        across = 2 * self.columns
        x = self._dot_columns(series.epochs)
        y = self._dot_rows(series.errors)
        columns = np.arange(int(x[0] + 0.5), min(int(x[-1] + 0.5), across - 1) + 1)
        if not len(columns):
            return np.empty((2, 0), int)
        edges = np.interp(np.append(columns, columns[-1] + 1) - 0.5, x, y)
        top, bottom = np.minimum(edges[:-1], edges[1:]), np.maximum(edges[:-1], edges[1:])
        place = (x + 0.5).astype(int) - columns[0]
        shown = place < len(columns)
        np.minimum.at(top, place[shown], y[shown])
        np.maximum.at(bottom, place[shown], y[shown])
        heights = np.arange(4 * self.rows)[:, None]
        first = np.rint(top)
        lit = (heights >= first) & (heights <= np.maximum(first, np.rint(bottom) - 1))
        rows, places = np.nonzero(lit & (columns % series.gap == 0))
        return np.array([columns[places], rows])


def _short(epoch: int) -> str:
    if epoch >= 10**6:
        return f"{epoch / 10**6:g}M"
    return f"{epoch / 1000:g}k" if epoch >= 10_000 else str(epoch)
