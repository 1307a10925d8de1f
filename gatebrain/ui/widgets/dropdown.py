"""A one-line box that opens into a list."""

from collections.abc import Sequence

from rich.text import Text
from textual.binding import Binding
from textual.widgets import Select


class Dropdown(Select[str], inherit_bindings=False):
    """A list to choose from, which always offers `value`. Closed, it leaves ↑ and ↓ to the form."""

    BINDINGS = [Binding("enter,space", "show_overlay", "Choose", show=False)]
    DEFAULT_CSS = """
    Dropdown { width: 1fr; height: 1; }
    Dropdown.-textual-compact > SelectCurrent { height: 1; padding: 0 0 0 1; }
    Dropdown > SelectCurrent Static#label { text-wrap: nowrap; text-overflow: ellipsis; }
    Dropdown:focus > SelectCurrent { background: $primary 25%; }
    Dropdown:focus > SelectCurrent Static#label { text-style: bold reverse; }
    Dropdown > SelectOverlay { background: $panel; }
    """

    def __init__(self, choices: Sequence[str], id: str, value: str) -> None:
        self.first = value
        offered = choices if value in choices else [value, *choices]
        options = [(Text(choice), choice) for choice in offered]
        super().__init__(options, allow_blank=False, value=value, id=id, compact=True)

    @property
    def text(self) -> str:
        return self.selection or self.first  # it has no selection until it is mounted
