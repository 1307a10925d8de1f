"""A screen's help: what it is for, the keys that work on it, and the words that it uses."""

from typing import Any

from rich.text import Text
from textual.screen import Screen

from gatebrain.ui.destinations import DESTINATIONS
from gatebrain.ui.dialogs import Help, visible_text
from gatebrain.ui.keys import working_keys
from gatebrain.ui.palette import ink
from gatebrain.ui.themes import palette_of


def help_for(screen: Screen[Any], title: str, about: str) -> Help:
    palette = palette_of(screen.app)
    paragraphs = [" ".join(paragraph.split()) for paragraph in about.split("\n\n")]
    text = Text("\n\n".join(paragraphs) + "\n")
    on_the_menu = {destination.key for destination in DESTINATIONS}
    keys = [
        (screen.app.get_key_display(binding), binding.description, binding.tooltip)
        for binding, _ in working_keys(screen)
        if not (binding.key in on_the_menu and binding.action.startswith("app.go("))
    ]
    keys.append(("^p", "Commands", "Search what can be done here, and the glossary"))
    for key, name, meaning in keys:
        text.append(f"\n{key:>7}  ", ink(palette.high, bold=True))
        text.append(f"{name:13}")
        text.append(meaning, ink(palette.muted))
    return Help(title, text, visible_text(screen))
