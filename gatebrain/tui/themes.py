"""The dark and the light theme."""

from typing import Any

from textual.app import App
from textual.theme import Theme

from gatebrain.display.palette import DARK, LIGHT, Palette


def _theme(name: str, palette: Palette) -> Theme:
    return Theme(
        name,
        primary=palette.accent,
        accent=palette.high,
        warning=palette.unsure,
        error=palette.bad,
        success=palette.good,
        foreground=palette.text,
        background=palette.background,
        surface=palette.faded(palette.muted, 0.12),
        panel=palette.faded(palette.muted, 0.25),
        dark=palette is DARK,
    )


DARK_THEME, LIGHT_THEME = _theme("gatebrain-dark", DARK), _theme("gatebrain-light", LIGHT)


def palette_of(app: App[Any]) -> Palette:
    palette = DARK if app.current_theme.dark else LIGHT
    return palette._replace(has_256_colours=app.console.color_system == "256")
