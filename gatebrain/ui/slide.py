"""The look that all figures share: the page, its title and key, and the colours.

Nothing is told by hue alone. Shades differ in lightness, marks in shape and lines in dashes.
"""

import io
import textwrap
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, cast

from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from gatebrain.errors import GatebrainError, shortened

WIDTH, HEIGHT, DOTS_PER_INCH = 10, 5.625, 160  # 16:9
WIDE = 16
INK, GREY, BLUE, ORANGE, RED = "#1b1f24", "#59636e", "#0b4f8a", "#d9730d", "#b3001b"
LOW_TO_HIGH = LinearSegmentedColormap.from_list("low to high", ["#3f78b5", "#b4bfc8", "#ffe7b0"])
COLOURS = (BLUE, ORANGE, "#009e73", "#cc79a7", INK, "#56b4e9")
DASHES = ("-", "--", "-.", ":", (0, (6, 1, 1, 1, 1, 1)))
STYLE: Any = {
    "font.size": 13,
    "axes.titlesize": 13,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "legend.frameon": False,
    "legend.fontsize": 12,
}
TEXT_AS_TEXT: Any = {"svg.fonttype": "none", "pdf.fonttype": 42}  # so that it can be edited


class Caption(NamedTuple):
    """What a drawing says about itself."""

    title: str
    key: Sequence[Artist] = ()
    remarks: Sequence[str] = ()
    left_out: str = ""


class Slide(Figure):
    """A figure that a notebook can show, and that pyplot does not keep hold of."""

    notes: tuple[str, ...] = ()

    def _repr_png_(self) -> bytes:
        return self.as_bytes(".png", dpi=90)

    def as_bytes(self, ending: str, dpi: int = DOTS_PER_INCH) -> bytes:
        file = io.BytesIO()
        with rc_context(TEXT_AS_TEXT), warnings.catch_warnings(record=True) as caught:
            warnings.filterwarnings("always", "Glyph")
            self.savefig(file, format=ending[1:].lower(), dpi=dpi)
        if ending.lower() != ".svg" and any("Glyph" in str(each.message) for each in caught):
            self.notes += ("Some letters are not in matplotlib's font. An .svg file keeps them.",)
        return file.getvalue()


def plain(text: str, width: int = 40) -> str:
    """A user's text, in which matplotlib finds no formula."""
    return shortened(text, width).replace("$", r"\$")


def legend_entry(label: str, **look: Any) -> Line2D:
    """An entry for a legend, which is drawn nowhere else."""
    return Line2D([], [], label=label, **look)


def fills_figure(ax: Axes) -> bool:
    """Whether these axes are the whole of a new figure, and so may be split."""
    return ax.get_gid() == "whole"


def split(ax: Axes, width_ratios: tuple[int, int]) -> tuple[Axes, Axes]:
    """Two axes side by side, in the place of those that fill a new figure."""
    figure = ax.figure
    ax.remove()
    left, right = figure.subplots(1, 2, width_ratios=width_ratios)
    return left, right


def drawn(draw: Callable[[Axes], Caption], subtitle: str, ax: Axes | None = None) -> Slide:
    """A new figure or, with `ax`, the user's own."""
    if ax is not None:
        if not isinstance(ax, Axes):
            raise GatebrainError("ax must be one matplotlib Axes.")
        _caption_axes(ax, draw(ax), subtitle)
        return cast(Slide, ax.get_figure(root=True))
    with rc_context(STYLE):
        slide = Slide((WIDTH, HEIGHT), layout="compressed", facecolor="white")
        _caption_slide(slide, draw(slide.add_subplot(gid="whole")), subtitle)
    return slide


def drawn_in_two(draw: Callable[[Axes, Axes], Caption], is_wide: bool) -> Slide:
    """A new figure with two axes side by side. For wide drawings, it is wider than a slide."""
    with rc_context(STYLE):
        width = WIDE if is_wide else WIDTH
        slide = Slide((width, HEIGHT), layout="compressed", facecolor="white")
        _caption_slide(slide, draw(*slide.subplots(1, 2)), "")
    return slide


def _caption_slide(slide: Slide, caption: Caption, subtitle: str) -> None:
    slide.notes = tuple(filter(None, [caption.left_out]))
    text = "  ".join([subtitle, *caption.remarks, *slide.notes]).strip()
    lines = textwrap.wrap(text, round(105 * slide.get_figwidth() / WIDTH))
    slide.text(0.02, 0.975, caption.title, size=18, weight="bold", color=INK, va="top")
    slide.text(0.02, 0.905, plain_lines(lines), size=12, color=GREY, va="top")
    top = 0.89 - 0.038 * len(lines)
    bottom = 0.01
    if caption.key:
        labels = [str(entry.get_label()) for entry in caption.key]
        across = len(labels)
        if sum(map(len, labels)) + 7 * across > 108:  # in letters, with each entry's sample
            across = max(1, 108 // (max(map(len, labels)) + 7))
        slide.legend(caption.key, labels, loc="lower center", ncols=across, columnspacing=1.4)
        bottom += 0.03 + 0.046 * -(-len(labels) // across)
    slide.set_layout_engine("compressed", rect=(0.01, bottom, 0.98, top - bottom))


def _caption_axes(ax: Axes, caption: Caption, subtitle: str) -> None:
    lines = [line for text in (subtitle, caption.left_out) for line in textwrap.wrap(text, 60)]
    ax.set_title(f"{caption.title}\n{plain_lines(lines)}", size="medium")
    if caption.key:
        labels = [str(entry.get_label()) for entry in caption.key]
        below: Any = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": 4}
        ax.legend(caption.key, labels, fontsize="small", frameon=False, ncols=2, **below)


def plain_lines(lines: Sequence[str]) -> str:
    return "\n".join(plain(line, len(line)) for line in lines)
