"""The text of the circuit that is on show, beside its picture."""

from pathlib import Path

from rich.text import Text
from textual.binding import Binding
from textual.widgets import TextArea

from gatebrain.errors import GatebrainError, printable_lines

MOST_CHARACTERS = 200_000


class Editor(TextArea):
    """A box of text that follows one file, whether that is changed here or in the picture."""

    BINDINGS = [
        Binding("escape", "screen.edit", "Close text"),
        Binding("tab", "screen.focus_picture", "Picture", priority=True),
        Binding("ctrl+s", "screen.write", "Write file"),
    ]

    def __init__(self) -> None:
        super().__init__(id="editor", show_line_numbers=True, soft_wrap=True)
        self.path: Path | None = None
        self.known = ""  # the file's text, when the box last agreed with it

    def show(self, path: Path, text: str) -> None:
        if (path, text) == (self.path, self.known):
            return
        if len(text) > MOST_CHARACTERS:
            raise GatebrainError(f"Only texts of up to {MOST_CHARACTERS:,} characters open here.")
        place = self.cursor_location if path == self.path else (0, 0)
        self.path, self.known, self.border_title = path, text, Text(printable_lines(path.name))
        with self.prevent(TextArea.Changed):
            self.text = printable_lines(text.expandtabs(4))
        self.move_cursor(place)
