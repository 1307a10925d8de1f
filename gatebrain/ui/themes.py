"""The dark and the light theme."""

from pathlib import Path
from typing import Any

from textual.app import App
from textual.theme import Theme

from gatebrain.ui.palette import DARK, LIGHT, Palette

SCREEN_STYLES = Path(__file__).with_name("screens.tcss")


def _theme(name: str, palette: Palette) -> Theme:
    """The bars are plain greys, which are among the 256 colours of a simpler terminal."""
    surface, panel = ("#262626", "#3a3a3a") if palette is DARK else ("#e4e4e4", "#d0d0d0")
    return Theme(
        name,
        primary=palette.accent,
        accent=palette.high,
        warning=palette.unsure,
        error=palette.bad,
        success=palette.good,
        foreground=palette.text,
        background=palette.background,
        surface=surface,
        panel=panel,
        dark=palette is DARK,
    )


DARK_THEME, LIGHT_THEME = _theme("gatebrain-dark", DARK), _theme("gatebrain-light", LIGHT)


def palette_of(app: App[Any]) -> Palette:
    palette = DARK if app.current_theme.dark else LIGHT
    return palette._replace(has_256_colours=app.console.color_system == "256")
