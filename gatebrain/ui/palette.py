"""Colours. Nothing is ever shown by colour alone."""

from colorsys import rgb_to_hls
from functools import lru_cache
from math import inf
from typing import NamedTuple

from rich.color import Color, blend_rgb
from rich.color_triplet import ColorTriplet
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
    has_256_colours: bool = False  # and no more

    def faded(self, colour: str, strength: float) -> str:
        """`colour` at a strength from 0, which is the background, to 1."""
        mixed = mix(self.background, colour, round(min(max(strength, 0), 1) * SHADES) / SHADES)
        return _of_256(mixed, colour) if self.has_256_colours else mixed

    def signed(self, value: float) -> str:
        """From full `low` at -1, through the background, to full `high` at +1."""
        return self.faded(self.high if value > 0 else self.low, abs(value))

    def chip(self, value: float) -> Style:
        """Readable text on the colour of a value from -1 to 1."""
        return ink(self.background if abs(value) > 0.65 else self.text, self.signed(value))

    @property
    def selected(self) -> Style:
        """The style of whatever the user has chosen."""
        return ink(self.background, self.accent, bold=True)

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


@lru_cache(maxsize=1024)
def _of_256(colour: str, full: str) -> str:
    """The nearest of a terminal's 256 colours that is grey, or of the same hue as `full`.

    Left to itself, a terminal rounds red and green apart, and faint orange turns red or olive.
    """
    wanted, hue = Color.parse(colour).get_truecolor(), _hue(Color.parse(full).get_truecolor())

    def distance(other: ColorTriplet) -> float:
        squares = sum((a - b) ** 2 for a, b in zip(wanted, other))
        if len(set(other)) == 1:
            return 1.5 * squares  # a grey loses the meaning, so it must be clearly nearer
        return squares if abs((_hue(other) - hue + 180) % 360 - 180) < 12 else inf

    return min(
        (Color.from_ansi(number).get_truecolor() for number in range(16, 256)), key=distance
    ).hex


def _hue(colour: ColorTriplet) -> float:
    return 360 * rgb_to_hls(*colour.normalized)[0]


@lru_cache(maxsize=4096)
def ink(colour: str, background: str | None = None, bold: bool = False) -> Style:
    return Style(color=colour, bgcolor=background, bold=bold or None)


@lru_cache(maxsize=4096)
def pickable(style: Style, *what: str | int) -> Style:
    """`style`, marking its text as something that a click picks."""
    return style + Style.from_meta({"pick": what})
