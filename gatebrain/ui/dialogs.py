"""Small questions, asked over the current screen."""

from asyncio import to_thread
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

from rich.text import Text
from textual import on
from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.events import Mount
from textual.screen import ModalScreen, Screen
from textual.widgets import Button, Static

from gatebrain.errors import GatebrainError
from gatebrain.ui import glossary
from gatebrain.ui.destinations import DESTINATIONS
from gatebrain.ui.keys import working_keys
from gatebrain.ui.palette import ink
from gatebrain.ui.themes import SCREEN_STYLES, palette_of
from gatebrain.ui.widgets.field import TextField
from gatebrain.ui.widgets.rows import Rows

Answer = TypeVar("Answer")


def buttons(**labels: str) -> Horizontal:
    return Horizontal(
        *(Button(label, id=id, compact=True) for id, label in labels.items()), classes="buttons"
    )


def visible_text(screen: Screen[Any]) -> str:
    """What the screen's widgets show now, with the titles on their borders."""
    return "\n".join(
        line.text
        for widget in screen.query("*")
        if widget.region.area
        for line in widget.render_lines(widget.region.reset_offset)
    )


class Dialog(ModalScreen[Answer | None]):
    """A box over the screen. Each of its buttons runs the action that its id names."""

    ABOUT = "Tab moves between the parts of this box, Enter chooses, and Esc closes it."
    CSS_PATH = SCREEN_STYLES
    BINDINGS = [Binding("escape", "cancel", "Cancel"), Binding("f1", "help", "Help")]

    def help_text(self) -> Text:
        return Text(self.ABOUT)

    def action_help(self) -> None:
        self.app.push_screen(Help(type(self).__name__, self.help_text(), visible_text(self)))

    def answer(self, result: Answer | None) -> None:
        if self.app.screen is self:  # a key and a click may both arrive before it closes
            self.dismiss(result)

    def action_cancel(self) -> None:
        self.answer(None)

    async def on_button_pressed(self, event: Button.Pressed) -> None:
        event.stop()
        await self.run_action(str(event.button.id))

    def write(self, selector: str, text: object) -> None:
        for line in self.query(selector).results(Static):  # none, if it has closed meanwhile
            line.update(Text(str(text)))


class Confirm(Dialog[bool]):
    """A yes or a no."""

    ABOUT = "Press y to go ahead. Press n or Esc, and nothing changes."
    AUTO_FOCUS = "#cancel"
    BINDINGS = [
        Binding("y", "yes", "Yes"),
        Binding("n", "cancel", "No"),
        Binding("left,right", "app.focus_next", "Choose"),
    ]

    def __init__(self, question: str, verb: str) -> None:
        super().__init__()
        self.question, self.verb = question, verb

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(Text(self.question))
            yield buttons(yes=f"y {self.verb}", cancel="n Cancel")

    def action_yes(self) -> None:
        self.answer(True)


class ListDialog(Dialog[Answer]):
    """A dialog with a box and a list. Typing always goes to the box, and ↑ and ↓ to the list."""

    AUTO_FOCUS = "TextField"
    BINDINGS = [
        Binding("up", "move(-1)", "Up"),
        Binding("down", "move(1)", "Down"),
        Binding("pageup", "move(-10)", "Page up"),
        Binding("pagedown", "move(10)", "Page down"),
        Binding("home", "jump(-1)", "First", priority=True),
        Binding("end", "jump(1)", "Last", priority=True),
    ]

    def __init__(self, choices: Iterable[tuple[str, str]] = ()) -> None:
        super().__init__()
        self.choices = list(choices)  # each is a name and its meaning
        self.rows = Rows(self._line, "choices")
        self.rows.can_focus = False
        self.rows.show(len(self.choices))

    def _line(self, index: int) -> Text:
        name, meaning = self.choices[index]
        width = max(len(name) for name, _ in self.choices) + 2
        return Text.assemble((name.ljust(width), "bold"), meaning)

    @property
    def chosen(self) -> str:
        return self.choices[self.rows.cursor][0] if self.choices else ""

    def offer(self, choices: Iterable[tuple[str, str]]) -> None:
        self.choices = list(choices)
        self.rows.show(len(self.choices), empty="Nothing matches.")
        self.rows.move_to(0)

    def action_move(self, by: int) -> None:
        if self.choices:
            self.rows.action_move(by)

    def action_jump(self, direction: int) -> None:
        if any(box.value for box in self.query(TextField)):
            raise SkipAction  # Home and End then move through the text
        self.action_move(direction * len(self.choices))


class Ask(ListDialog[Any]):
    """A request for a line of text, or one of `choices`. It stays until `accept` takes that."""

    ABOUT = """Type an answer, or choose one with ↑ and ↓, and press Enter. Where a path is \
wanted, → completes it. Press Esc, and nothing changes."""
    BINDINGS = [Binding("enter", "accept", "OK")]
    _trying = ""
    _passed_over = ""  # what the box held when the user last turned to the list

    def __init__(
        self,
        question: str,
        accept: Callable[[str], Any] = str,
        value: str = "",
        placeholder: str | None = "",
        choices: Mapping[str, str] | None = None,
        paths: bool = False,
    ) -> None:
        super().__init__((choices or {}).items())
        self.question, self.accept = question, accept
        self.field = None if placeholder is None else TextField(placeholder, "answer", value, paths)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(Text(self.question))
            if self.choices:
                self.rows.styles.height = min(len(self.choices), 12)
                yield self.rows
            if self.field is not None:
                yield self.field
            yield Static(classes="problem")
            yield buttons(accept="Enter OK", cancel="Esc Cancel")

    @property
    def _typed(self) -> str:
        return "" if self.field is None else self.field.text

    def action_move(self, by: int) -> None:
        self._passed_over = self._typed
        super().action_move(by)

    @on(Rows.Clicked)
    def _click(self) -> None:
        self._passed_over = self._typed
        self.action_accept()

    @on(TextField.Submitted)
    def action_accept(self) -> None:
        typed = self._typed
        if self.choices and typed in ("", self._passed_over):
            typed = self.chosen
        if typed and typed != self._trying:
            self._trying = typed
            self.run_worker(partial(self._try, typed), exclusive=True)  # type: ignore[arg-type]

    async def _try(self, typed: str) -> None:
        waiting = self.set_timer(0.3, lambda: self.write(".problem", "Working…"))
        try:
            self.answer(await to_thread(self.accept, typed))
        except GatebrainError as error:
            self._trying = ""
            self.write(".problem", error)
        finally:
            waiting.stop()


class Commands(ListDialog[str]):
    """The command palette: type to narrow the list. It answers with a command or a term."""

    ABOUT = """Type part of a command's name, choose with ↑ and ↓, and press Enter to run it. \
Type a technical word to look it up."""

    def __init__(self, commands: Mapping[str, str]) -> None:
        super().__init__(commands.items())
        self.commands = commands

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = "Commands"
            yield TextField("Type to search", "search")
            yield self.rows

    @on(TextField.Changed)
    def _narrow(self, event: TextField.Changed) -> None:
        typed = event.value.strip().lower()
        found = [item for item in self.commands.items() if typed in " ".join(item).lower()]
        if typed:
            found += [(e.term, f"{'':6}Look it up in the glossary") for e in glossary.named(typed)]
        self.offer(sorted(found, key=lambda item: not item[0].lower().startswith(typed)))

    @on(TextField.Submitted)
    @on(Rows.Clicked)
    def _choose(self) -> None:
        if self.chosen:
            self.answer(self.chosen)


class Glossary(ListDialog[None]):
    """The glossary's terms, above the chosen one's meaning. It opens at `term`, if there is one."""

    ABOUT = "Type part of a word, and choose with ↑ and ↓. Its meaning is under the list."

    def __init__(self, term: str = "") -> None:
        super().__init__()
        self.field = TextField("Type a word", "search", term)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = "Glossary"
            yield self.field
            yield self.rows
            yield Static(id="entry")
            yield buttons(cancel="Esc Close")

    @on(Mount)
    @on(TextField.Changed)
    def _narrow(self) -> None:
        self.matches = glossary.search(self.field.value)
        self.offer((entry.term, ", ".join(entry.other_names)) for entry in self.matches)
        self._explain()

    @on(Rows.Moved)
    def _explain(self) -> None:
        entry = self.matches[self.rows.cursor] if self.matches else None
        self.write("#entry", f"{entry.term}: {entry.meaning}" if entry else "")


class Help(Dialog[None]):
    """A page of text that scrolls. It ends by explaining its words, and those in `seen`."""

    BINDINGS = [Binding("question_mark,q,f1", "cancel", "Close")]

    def __init__(self, title: str, text: Text, seen: str = "") -> None:
        super().__init__()
        self.heading, self.text = title, text.copy()
        if entries := glossary.used_in(f"{text.plain}\n{seen}"):
            self.text.append("\n\nWords used here", "bold underline")
        for entry in entries:
            self.text.append(f"\n\n{entry.term}: ", "bold")
            self.text.append(entry.meaning)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog tall") as box:
            box.border_title = f"Help: {self.heading}"
            box.border_subtitle = "↑↓ PgUp PgDn Scroll"
            yield VerticalScroll(Static(self.text))
            yield buttons(cancel="Esc Close")


def help_for(screen: Screen[Any], title: str, about: str) -> Help:
    """A screen's help: what it is for, the keys that work on it, and the words that it uses."""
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
