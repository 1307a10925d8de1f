"""A schematic as a figure: the workbench's layout, drawn with the textbooks' symbols."""

from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Circle, PathPatch, Rectangle
from matplotlib.path import Path

from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.workbench import layout
from gatebrain.circuits.workbench.browsing import ChipView
from gatebrain.circuits.workbench.layout import DOWN, LEFT, RIGHT, UP, Layout
from gatebrain.circuits.workbench.symbols import Symbol, label
from gatebrain.errors import GatebrainError
from gatebrain.ui import slide
from gatebrain.ui.slide import BLUE, GREY, INK, Caption, Slide, drawn, legend_entry, plain

ROW = 2  # a terminal's cell is twice as high as it is wide
LEAST_WIDTH, LEAST_HEIGHT = 50, 22  # so that a lone gate does not fill the page
FILL = "#e8f0f8"
STEPS = {UP: (0, -ROW / 2), DOWN: (0, ROW / 2), LEFT: (-0.5, 0), RIGHT: (0.5, 0)}
# A gate's outline: a start, and then curves, each as a control point and an end.
_AND = [(0, -2.6), (1, -2.6), (2, -2.6), (4.4, -2.6), (4.4, 0), (4.4, 2.6), (2, 2.6), (1, 2.6),
        (0, 2.6), (0, 0), (0, -2.6)]  # fmt: skip
_OR = [(0, -2.6), (3.2, -2.6), (4.4, 0), (3.2, 2.6), (0, 2.6), (1.4, 0), (0, -2.6)]
_XOR_BACK = [(-0.55, -2.6), (0.85, 0), (-0.55, 2.6)]
_TRIANGLE = [(0, -2), (0, -2), (4.4, 0), (4.4, 0), (0, 2), (0, 2), (0, -2)]
OUTLINES: dict[str, Any] = {
    "AND": _AND, "NAND": _AND, "OR": _OR, "NOR": _OR, "XOR": _OR, "XNOR": _OR,
    "NOT": _TRIANGLE, "BUF": _TRIANGLE,
}  # fmt: skip


def schematic_figure(
    circuit: Circuit, view: ChipView | None = None, ax: Axes | None = None
) -> Slide:
    """Of the whole circuit, or of the chip in it that `view` shows."""
    view = view or ChipView(circuit.top)
    is_whole = view.chip is circuit.top.chip
    name = circuit.name if is_whole else view.chip.name
    placed = Layout.of(view)
    if placed is None:
        raise GatebrainError(
            f"{name} has {len(view):,} parts. A schematic holds at most {layout.MOST_PARTS} parts, "
            f"{layout.MOST_PORTS} ports and {layout.MOST_LEADS} pins."
        )
    about = circuit.size.replace("learned ", "") if is_whole else f"A part of {circuit.name}"
    return drawn(partial(_draw, placed, plain(name, 60)), about, ax)


def _draw(placed: Layout, title: str, ax: Axes) -> Caption:
    drawing = _Drawing(ax, placed)
    drawing.wires()
    for symbol in placed.symbols.values():
        drawing.symbol(symbol)
    has_bus = any(pin.nets[1:] for pin in placed.pins.values())
    bus = legend_entry("a bus: several wires", color=INK, linewidth=3)
    return Caption(title, [bus] if has_bus else [])


class _Drawing:
    """Its unit is the width of a cell, and y grows downwards."""

    def __init__(self, ax: Axes, placed: Layout) -> None:
        self.ax, self.placed = ax, placed
        width, height = (
            max(placed.width + 2, LEAST_WIDTH),
            max(ROW * placed.height + 2, LEAST_HEIGHT),
        )
        x, y = (placed.width - 1) / 2, ROW * (placed.height - 1) / 2
        ax.set(xlim=(x - width / 2, x + width / 2), ylim=(y + height / 2, y - height / 2))
        room = ax.bbox.width / ax.figure.dpi, ax.bbox.height / ax.figure.dpi  # in inches
        if slide.fills_figure(ax):
            room = 0.95 * slide.WIDTH, 0.74 * slide.HEIGHT
        self.unit = 72 * min(room[0] / width, room[1] / height)  # in points
        self.thin = min(1.5, 0.16 * self.unit)
        ax.set_aspect("equal")
        ax.set_axis_off()

    def wires(self) -> None:
        for wire, cells in self.placed.cells.items():
            pieces = [
                [(x, ROW * y), (x + across, ROW * y + down)]
                for (x, y), ways in cells.items()
                for way, (across, down) in STEPS.items()
                if ways & way
            ]
            self._lines(pieces, self.placed.pins[wire].nets)
            for (x, y), ways in cells.items():
                if ways.bit_count() > 2:
                    self.ax.add_patch(Circle((x, ROW * y), 0.32, color=INK, linewidth=0))

    def _lines(self, pieces: list[Any], nets: tuple[str, ...]) -> None:
        width = self.thin * (2.4 if nets[1:] else 1)
        look: Any = {"colors": INK, "linewidths": width, "capstyle": "projecting", "zorder": 1}
        self.ax.add_collection(LineCollection(pieces, **look), autolim=False)

    def _text(self, x: float, y: float, text: str, ha: str, size: float = 1.3, **look: Any) -> None:
        look.setdefault("color", INK)
        self.ax.text(
            x, y, plain(text), ha=ha, va="center_baseline", zorder=4, size=size * self.unit, **look
        )

    def symbol(self, symbol: Symbol) -> None:
        x, y, kind = symbol.x, ROW * symbol.y, symbol.spot.kind
        right = x + symbol.width - 0.5
        for row, lead in symbol.leads.items():
            if kind == "part":
                self._lines([[(x - 0.5, y + ROW * row), (x + 1, y + ROW * row)]], lead.nets)
            elif row:
                self._text(x, y + ROW * row, lead.name, "left", 1.1)
            if lead.note and not (symbol.is_chip and lead.wire):
                self._text(x - 0.7, y + ROW * row - 0.8 * bool(lead.wire), lead.note, "right", 1)
        if kind == "input":
            self._text(right - 0.5, y, symbol.title, "right", 1.5, weight="bold")
        elif kind == "output":
            self._text(x, y, symbol.title, "left", 1.5, weight="bold")
        else:
            for row, pin in symbol.outputs.items():
                self._lines([[(right - 1.5, y + ROW * row), (right, y + ROW * row)]], pin.nets)
            if symbol.title in OUTLINES and not symbol.is_chip:
                self._gate(symbol.title, x + 0.1, y + ROW)
            else:
                self._box(symbol)

    def _look(self, fill: str = FILL) -> dict[str, Any]:
        return {"facecolor": fill, "edgecolor": BLUE, "linewidth": 1.2 * self.thin, "zorder": 2}

    def _curve(self, points: list[Any], x: float, y: float, fill: str) -> None:
        codes = [Path.MOVETO] + [Path.CURVE3] * (len(points) - 1)
        path = Path([(x + across, y + down) for across, down in points], codes)
        self.ax.add_patch(PathPatch(path, joinstyle="round", **self._look(fill)))

    def _gate(self, title: str, x: float, y: float) -> None:
        self._curve(OUTLINES[title], x, y, FILL)
        if title in ("XOR", "XNOR"):
            self._curve(_XOR_BACK, x, y, "none")
        if title in ("NAND", "NOR", "XNOR", "NOT"):
            self.ax.add_patch(Circle((x + 4.8, y), 0.4, **self._look("white")))
        middle = 1.5 if OUTLINES[title] is _TRIANGLE else 2.35
        self._text(x + middle, y, title, "center", 0.95, color=BLUE)

    def _box(self, symbol: Symbol) -> None:
        x, y, width = symbol.x, ROW * symbol.y, symbol.width - 1
        height = ROW * (symbol.height - 1)
        self.ax.add_patch(Rectangle((x, y - 0.7), width, height + 0.9, **self._look()))
        top = y + (0.4 if symbol.is_chip else ROW)
        self._text(x + width / 2, top, symbol.title, "center", 1.2, color=BLUE, weight="bold")
        if symbol.is_chip:
            for row, lead in symbol.leads.items():
                self._text(x + 0.4, y + ROW * row, lead.inner_label, "left", 1.1, color=GREY)
            for row, pin in symbol.outputs.items():
                self._text(
                    x + width - 0.4, y + ROW * row, label(pin.name), "right", 1.1, color=GREY
                )
