"""A Karnaugh map in a figure: shaded cells, a loop round each group, and the expression."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.patches import FancyBboxPatch, Rectangle
from matplotlib.text import Text

from gatebrain.inspect.surfaces.figure_parts import Frame
from gatebrain.rules.karnaugh import Layout
from gatebrain.tables.table import Array, every_row
from gatebrain.ui.answer_map import MEANINGS, WRONG, AnswerMap
from gatebrain.ui.slide import BLUE, DASHES, GREY, INK, LOW_TO_HIGH, RED, legend_entry, plain

LOOP_COLOURS = (BLUE, "#a34f00", "#00664b", "#8a2f78", INK)  # dark enough to write with
INSETS = (0.06, 0.11, 0.16, 0.085, 0.135)  # of a cell, so that overlapping loops lie apart
OVERHANG = 0.14  # of a cell: how far a loop that wraps sticks out of the map
LETTER_WIDTH, LINE_HEIGHT = 0.6, 1.4  # for text of size 1


class _ScaledText(Text):
    """Text whose size is in the units of its axes, so that it fits its cell on any page."""

    height = 1.0

    def draw(self, renderer: RendererBase) -> None:
        (_, bottom), (_, top) = self.get_transform().transform([(0, 0), (0, self.height)])
        self.set_fontsize(max(1, (top - bottom) * 72 / self.figure.dpi))
        super().draw(renderer)


def _write(ax: Axes, x: float, y: float, text: str, size: float, **look: Any) -> None:
    usual: dict[str, Any] = {"ha": "center", "va": "center_baseline", "color": INK, "zorder": 6}
    label = _ScaledText(x, y, plain(text, len(text) * 2), clip_on=False, in_layout=False)
    label.set(**usual | look)
    label.height = size
    ax.add_artist(label)


def map_legend(signs: Iterable[str]) -> list[Artist]:
    loop: Any = {"ls": "", "marker": "o", "ms": 13, "mfc": "none", "mec": BLUE, "mew": 1.8}
    key: list[Artist] = [legend_entry("a lettered group", **loop)]
    return key + [legend_entry(f"{sign} {MEANINGS[sign]}", ls="") for sign in signs]


def paint_cells(
    ax: Axes, frame: Frame, layout: Layout, levels: Array, holds_text: bool = False
) -> None:
    """`levels` has a value from 0 to 1 for each row, in counting order."""
    lines, columns = layout.cells.shape
    x, y = frame.at(np.linspace(0, 1, columns + 1), np.linspace(1, 0, lines + 1))
    strength = 0.6 if holds_text else 1
    colours = 1 - strength * (1 - LOW_TO_HIGH(levels[layout.cells].clip(0, 1)))  # mixed with white
    ax.pcolormesh(x, y, colours, edgecolors="white" if holds_text else "none", lw=0.3, zorder=2)


def paint_map(ax: Axes, frame: Frame, shown: AnswerMap) -> None:
    """The map and its headings, which fill the frame."""
    drawing = _MapDrawing(ax, frame, shown)
    paint_cells(ax, drawing.cells, shown.layout, shown.levels, holds_text=True)
    drawing.cells.outline(ax)
    drawing.write_headings()
    drawing.write_cells()
    drawing.draw_loops()


class _MapDrawing:
    """One map being drawn. Places on it are counted in cells, from the top left corner."""

    def __init__(self, ax: Axes, frame: Frame, shown: AnswerMap) -> None:
        self.ax, self.shown, self.layout = ax, shown, shown.layout
        self.lines, self.columns = self.layout.cells.shape
        width, height = frame.right - frame.left, frame.top - frame.bottom
        self.heading = min(width / 22, height / 13)  # the size of its text
        margin = 3 * self.heading
        self.cells = frame._replace(left=frame.left + margin, top=frame.top - margin)
        self.width, self.height = (width - margin) / self.columns, (height - margin) / self.lines

    def at(self, across: float, down: float) -> tuple[float, float]:
        return self.cells.left + across * self.width, self.cells.top - down * self.height

    def write_headings(self) -> None:
        ax, size, cells = self.ax, self.heading, self.cells
        small = 0.8 * size
        for column, label in enumerate(self.layout.top_labels):
            _write(ax, self.at(column + 0.5, 0)[0], cells.top + size, label, small, color=GREY)
        for line, label in enumerate(self.layout.side_labels):
            _write(ax, cells.left - 1.2 * size, self.at(0, line + 0.5)[1], label, small, color=GREY)
        x, y = cells.at(0.5, 0.5)
        for names, (across, up), length, angle in (
            (self.shown.top_names, (x, cells.top + 2.3 * size), cells.right - cells.left, 0),
            (self.shown.side_names, (cells.left - 2.7 * size, y), cells.top - cells.bottom, 90),
        ):
            text = "  ".join(name[:16] for name in names)
            fitting = min(size, length / (LETTER_WIDTH * len(text)))
            _write(ax, across, up, text, fitting, weight="bold", rotation=angle, va="center")

    def write_cells(self) -> None:
        shown, rows = self.shown, every_row(self.layout.inputs)
        held = [(group.letter, group.holds(rows)) for group in shown.groups]
        size = min(0.4 * self.height, 0.3 * self.width)
        for (line, column), row in np.ndenumerate(self.layout.cells):
            marks = shown.marks[row]
            look: Any = {"color": RED, "weight": "bold"} if WRONG in marks else {}
            place = self.at(column + 0.5, line + 0.41)
            _write(self.ax, *place, shown.answers[row] + marks, size, **look)
            if letters := "".join(letter for letter, holds in held if holds[row]):
                fitting = min(0.62 * size, 0.7 * self.width / (LETTER_WIDTH * len(letters)))
                _write(self.ax, *self.at(column + 0.5, line + 0.69), letters, fitting)

    def draw_loops(self) -> None:
        """A loop that wraps is left open at the edges."""
        left, bottom = self.at(-OVERHANG, self.lines + OVERHANG)
        right, top = self.at(self.columns + OVERHANG, -OVERHANG)
        edge = Rectangle((left, bottom), right - left, top - bottom, transform=self.ax.transData)
        cell = min(self.width, self.height)
        for group, look in zip(self.shown.groups, _looks(self.shown)):
            blocks, inset = self.layout.rectangles(group.term), INSETS[look] * cell
            across = _opened({(b.left, b.left + b.width) for b in blocks}, self.columns)
            down = _opened({(b.top, b.top + b.height) for b in blocks}, self.lines)
            for start, end in across:
                for first, last in down:
                    x, y = self.at(start, last)
                    loop = FancyBboxPatch(
                        (x + inset, y + inset),
                        (end - start) * self.width - 2 * inset,
                        (last - first) * self.height - 2 * inset,
                        f"round,pad=0,rounding_size={0.2 * cell}",
                        fill=False,
                        ec=LOOP_COLOURS[look],
                        ls=DASHES[look],
                        lw=np.interp(cell / np.ptp(self.ax.get_ylim()), [0.04, 0.2], [0.7, 2]),
                        zorder=4,
                        in_layout=False,
                    )
                    self.ax.add_artist(loop).set_clip_path(edge)


def _opened(stretches: set[tuple[int, int]], length: int) -> list[tuple[int, int]]:
    """Stretches of cells, of which two that meet round the back are drawn on past the edges."""
    ordered = sorted(stretches)
    if len(ordered) > 1 and ordered[0][0] == 0 and ordered[-1][1] == length:
        ordered[0], ordered[-1] = (-1, ordered[0][1]), (ordered[-1][0], length + 1)
    return ordered


def _looks(shown: AnswerMap) -> list[int]:
    """For each group, one of the looks of a loop: if possible, not that of one that it overlaps."""
    rows = every_row(len(shown.input_names))
    held = [group.holds(rows) for group in shown.groups]
    looks: list[int] = []
    for index, holds in enumerate(held):
        taken = {look for look, other in zip(looks, held) if (holds & other).any()}
        in_turn = [(index + step) % len(INSETS) for step in range(len(INSETS))]
        looks.append(min(in_turn, key=taken.__contains__))
    return looks


def write_expression(ax: Axes, frame: Frame, shown: AnswerMap, largest: float) -> None:
    """A product on each line, in columns. Those that would be too small to read are counted."""
    entries = [(f"{shown.name[:20]} =" + " 0" * (not shown.groups), INK)]
    for group, look in zip(shown.groups, _looks(shown)):
        product = shown.product(group, " & " if len(shown.groups) <= 8 else "&")
        sign = "|" if len(entries) > 1 else " "
        entries.append((f"{sign} [{group.letter}] {product}", LOOP_COLOURS[look]))
    for lines in _ever_fewer(entries):
        size, down = _fit(frame, [text for text, _ in lines], largest)
        if size >= 0.38 * largest:
            break
    pitch = LETTER_WIDTH * size * (1 + max(len(text) for text, _ in lines))
    for index, (text, colour) in enumerate(lines):
        column, line = divmod(index, down)
        x, y = frame.left + column * pitch, frame.top - (line + 0.5) * LINE_HEIGHT * size
        _write(ax, x, y, text, size, ha="left", color=colour, weight="normal" if index else "bold")


def _ever_fewer(entries: list[tuple[str, str]]) -> Iterator[list[tuple[str, str]]]:
    yield entries
    for kept in range(len(entries) - 2, 1, -1):
        yield [*entries[:kept], (f"… {len(entries) - kept} more", GREY)]


def _fit(frame: Frame, lines: list[str], largest: float) -> tuple[float, int]:
    """The largest size at which these lines fit, and how many then go in a column."""

    def size(down: int) -> float:
        letters = -(-len(lines) // down) * (1 + max(map(len, lines)))
        by_width = (frame.right - frame.left) / (LETTER_WIDTH * letters)
        return min(largest, by_width, (frame.top - frame.bottom) / (LINE_HEIGHT * down))

    down = max(range(len(lines), 0, -1), key=size)
    return size(down), down


def lay_out_maps(ax: Axes, layout: Layout, maps: int) -> list[tuple[Frame, Frame]]:
    """The place of each map and of its expression, which is beside a lone map."""
    height = {3: 5.7, 5: 7.5}.get(layout.inputs, 10)  # of a map that is 10 wide
    if maps == 1:
        places = [
            (Frame(0, 10, -height, 0), Frame(10.7, 19 if layout.inputs > 4 else 17, -height, -0.9))
        ]
    else:
        across = maps if maps <= 3 else -(-maps // 2)
        places = []
        for index in range(maps):
            line, column = divmod(index, across)
            x, y = 11.5 * column, -line * (height + 5.5)
            below = Frame(x + 1, x + 10.8, y - height - 4.8, y - height - 0.4)
            places.append((Frame(x, x + 10, y - height, y), below))
    right, bottom = max(text.right for _, text in places), places[-1][1].bottom
    ax.set(xlim=(-0.3, right + 0.3), ylim=(bottom - 0.4, 0.1), aspect=1, autoscale_on=False)
    ax.set_axis_off()
    return places


def paint_maps(ax: Axes, maps: list[AnswerMap], places: list[tuple[Frame, Frame]]) -> None:
    for shown, (frame, text) in zip(maps, places):
        paint_map(ax, frame, shown)
        write_expression(ax, text, shown, 0.55 if len(maps) == 1 else 0.8)
