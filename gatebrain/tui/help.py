"""A screen's help: what it is for, and the keys that work on it."""

from typing import Any

from rich.text import Text
from textual.screen import Screen

from gatebrain.display.palette import ink
from gatebrain.tui.dialogs import Help
from gatebrain.tui.keys import working_keys
from gatebrain.tui.themes import palette_of


def help_for(screen: Screen[Any], title: str, about: str) -> Help:
    palette = palette_of(screen.app)
    paragraphs = [" ".join(paragraph.split()) for paragraph in about.split("\n\n")]
    text = Text("\n\n".join(paragraphs) + "\n")
    keys = [
        (screen.app.get_key_display(b), b.description, b.tooltip) for b, _ in working_keys(screen)
    ]
    keys.append(("^p", "Commands", "Search everything that can be done here"))
    for key, name, meaning in keys:
        text.append(f"\n{key:>7}  ", ink(palette.high, bold=True))
        text.append(f"{name:13}")
        text.append(meaning, ink(palette.muted))
    return Help(title, text)
