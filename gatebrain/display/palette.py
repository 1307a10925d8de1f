"""Colours. Nothing is ever shown by colour alone."""

from functools import lru_cache
from typing import NamedTuple

from rich.color import Color, blend_rgb
from rich.style import Style

SHADES = 16


class Palette(NamedTuple):
    """The colours of one theme, by what they mean."""

    background: str
    text: str
    muted: str
    accent: str
    good: str
    unsure: str
    bad: str
    high: str  # a 1, a lit wire, a positive weight
    low: str  # a 0, a negative weight

    def faded(self, colour: str, strength: float) -> str:
        """`colour` at a strength from 0, which is the background, to 1."""
        return mix(self.background, colour, round(min(max(strength, 0), 1) * SHADES) / SHADES)

    def signed(self, value: float) -> str:
        """From full `low` at -1, through the background, to full `high` at +1."""
        return self.faded(self.high if value > 0 else self.low, abs(value))

    def chip(self, value: float) -> Style:
        """Readable text on the colour of a value from -1 to 1."""
        return ink(self.background if abs(value) > 0.65 else self.text, self.signed(value))

    def series(self, index: int) -> str:
        colours = (self.accent, self.high, self.good, self.bad, self.low, self.text)
        return colours[index % len(colours)]


DARK = Palette(
    "#14161f",
    "#dfe3f0",
    "#858ca8",
    "#b69cff",
    "#6fdc8c",
    "#e8d06a",
    "#ff7085",
    "#ffb347",
    "#4aa8ff",
)
LIGHT = Palette(
    "#fbfaf6",
    "#23263a",
    "#666c85",
    "#6a3fd0",
    "#17803d",
    "#8a6d00",
    "#c81e42",
    "#c25e00",
    "#1565c8",
)
# For commands, which cannot know whether the terminal is light or dark.
TERMINAL = Palette(
    "#000000", "default", "bright_black", "magenta", "green", "yellow", "red", "yellow", "blue"
)


@lru_cache(maxsize=4096)
def mix(first: str, second: str, share: float) -> str:
    start, end = (Color.parse(colour).get_truecolor() for colour in (first, second))
    return blend_rgb(start, end, share).hex


@lru_cache(maxsize=4096)
def ink(colour: str, background: str | None = None, bold: bool = False) -> Style:
    return Style(color=colour, bgcolor=background, bold=bold or None)


@lru_cache(maxsize=4096)
def pickable(style: Style, *what: str | int) -> Style:
    """`style`, marking its text as something that a click picks."""
    return style + Style.from_meta({"pick": what})
