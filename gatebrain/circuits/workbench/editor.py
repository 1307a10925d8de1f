"""The text of the circuit that is on show, beside its picture."""

from functools import lru_cache
from pathlib import Path

from rich.segment import Segment
from rich.text import Text
from textual.binding import Binding
from textual.strip import Strip
from textual.widgets import TextArea

from gatebrain.circuits.computer.program import lines_of
from gatebrain.circuits.reading import PROGRAM_ENDING
from gatebrain.errors import GatebrainError, printable_lines

MOST_CHARACTERS = 200_000


class Editor(TextArea):
    """A box of text that follows one file, whether that is changed here or in the picture."""

    BINDINGS = [
        Binding("escape", "screen.edit", "Close text"),
        Binding("tab", "screen.focus_picture", "Picture", priority=True),
        Binding("ctrl+s", "screen.write", "Save"),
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

    def render_line(self, y: int) -> Strip:
        """A program's gutter has the numbers that `jump` uses, in place of the lines' own."""
        strip = super().render_line(y)
        if self.path is None or self.path.suffix.lower() != PROGRAM_ENDING:
            return strip
        gutter = strip.crop(0, self.gutter_width)
        if not gutter.text.strip():  # a long line goes on here, or the text has ended
            return strip
        number = _instruction_numbers(self.text)[int(gutter.text) - self.line_number_start]
        written = Segment(f"{number}  ".rjust(self.gutter_width), next(iter(gutter)).style)
        return Strip([written, *strip.crop(self.gutter_width)], strip.cell_length)


@lru_cache(maxsize=1)
def _instruction_numbers(text: str) -> list[str]:
    return [str(line.number) if line.words else "" for line in lines_of(text)]
