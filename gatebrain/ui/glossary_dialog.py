"""The whole glossary, as a list to search."""

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.widgets import Static

from gatebrain.ui import glossary
from gatebrain.ui.dialogs import Dialog, buttons
from gatebrain.ui.widgets.field import TextField
from gatebrain.ui.widgets.rows import Rows


class Glossary(Dialog[None]):
    """The terms, above the chosen one's meaning. It opens at `term`, if there is one."""

    ABOUT = "Type part of a word, and choose with ↑ and ↓. Its meaning is under the list."
    AUTO_FOCUS = "#search"
    BINDINGS = [
        Binding("up", "move(-1)", "Up"),
        Binding("down", "move(1)", "Down"),
        Binding("pageup", "move(-10)", "Page up"),
        Binding("pagedown", "move(10)", "Page down"),
    ]
    DEFAULT_CSS = """
    Glossary #terms { height: 10; }
    Glossary #entry { height: 5; margin-top: 1; }
    """

    def __init__(self, term: str = "") -> None:
        super().__init__()
        self.term, self.matches = term, glossary.search(term)
        self.rows = Rows(self._line, "terms")

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = "Glossary"
            yield TextField("Type a word", "search", self.term)
            yield self.rows
            yield Static(id="entry")
            yield buttons(cancel="Esc Close")

    def on_mount(self) -> None:
        self._list(self.term)

    def _line(self, index: int) -> Text:
        entry = self.matches[index]
        others = [form for form in entry.also if form.lower() != entry.term.lower()]
        return Text.assemble((entry.term.ljust(22), "bold"), (", ".join(others), "dim"))

    @on(TextField.Changed)
    def _narrow(self, event: TextField.Changed) -> None:
        self._list(event.value)

    def _list(self, typed: str) -> None:
        self.matches = glossary.search(typed)
        self.rows.show(len(self.matches), empty="Nothing matches.")
        self.rows.move_to(0)
        self._explain()

    @on(Rows.Moved)
    def _explain(self) -> None:
        entry = self.matches[self.rows.cursor] if self.matches else None
        self.write("#entry", f"{entry.term}: {entry.meaning}" if entry else "")

    def action_move(self, by: int) -> None:
        self.rows.action_move(by)
