"""A one-line text box."""

import glob
import os
from asyncio import to_thread

from textual import events
from textual.binding import Binding
from textual.suggester import Suggester
from textual.widgets import Input

from gatebrain.errors import printable

MAX_LENGTH = 50_000
LINE_END = "↵"


class PathSuggester(Suggester):
    """Offers the rest of a file's name; → accepts it."""

    def __init__(self) -> None:
        super().__init__(use_cache=False, case_sensitive=True)

    async def get_suggestion(self, value: str) -> str | None:
        if not value.isprintable():
            return None
        typed = os.path.expanduser(value)  # noqa: PTH111
        found = min(await to_thread(glob.glob, glob.escape(typed) + "*"), default="")
        rest = found[len(typed) :] + os.sep * os.path.isdir(found)  # noqa: PTH112
        return value + rest if found and rest.isprintable() else None


class TextField(Input):
    """A box that keeps all that is pasted into it, and can complete paths."""

    def __init__(self, placeholder: str, id: str, value: str = "", paths: bool = False) -> None:
        suggester = PathSuggester() if paths else None
        super().__init__(
            value, placeholder, id=id, compact=True, max_length=MAX_LENGTH, suggester=suggester
        )
        self.cursor_blink = False

    @property
    def text(self) -> str:
        """What it holds, with the line ends of any pasted lines."""
        return self.value.replace(LINE_END, "\n").strip()

    def _on_paste(self, event: events.Paste) -> None:
        """Textual's own would keep only the first line."""
        event.prevent_default()
        event.stop()
        pasted = LINE_END.join(event.text.strip("\r\n").splitlines())
        self.replace(printable(pasted.replace("\t", " ")), *self.selection)

    def restricted(self) -> None:
        self.notify(f"This box takes up to {MAX_LENGTH:,} characters.", severity="error")


class CommandField(TextField):
    """A box that the / key enters, and Esc leaves."""

    BINDINGS = [
        Binding("enter", "submit", "Done"),
        Binding("escape", "leave", "Back"),
    ]

    def begin(self, text: str) -> None:
        """Take the keyboard, with `text` already typed."""
        self.display, self.value, self.select_on_focus = True, text, False
        self.screen.set_focus(self)
        self.cursor_position = len(text)

    def action_leave(self) -> None:
        self.screen.set_focus(None)
        if self.screen.AUTO_FOCUS:
            self.screen.set_focus(self.screen.query_one(self.screen.AUTO_FOCUS))
