"""The text of a circuit, or of the computer's program, while it is being changed."""

from dataclasses import dataclass
from functools import partial

from textual.binding import Binding
from textual.message import Message
from textual.widgets import TextArea

from gatebrain.circuits.workbench.choices import DrawnCircuit, parse_draft
from gatebrain.errors import printable_lines
from gatebrain.ui.background import SlowValue
from gatebrain.ui.flows import write_file
from gatebrain.ui.session import Draft, Session

MOST_CHARACTERS = 200_000


class Editor(TextArea):
    """Until its text is written to a file, the session keeps it as a draft."""

    BINDINGS = [Binding("escape", "screen.edit", "Close editor")]

    @dataclass
    class Parsed(Message):
        """What the text now means, or what is wrong with it."""

        result: DrawnCircuit | str

    def __init__(self, session: Session, original: DrawnCircuit) -> None:
        super().__init__(id="editor", show_line_numbers=True, soft_wrap=False)
        self.session, self.original = session, original
        self._parsed: SlowValue[DrawnCircuit | str] = SlowValue(self, self._report, rest=0.05)

    @property
    def is_draft(self) -> bool:
        return self.original.draft_file in self.session.drafts

    def open(self, drawn: DrawnCircuit) -> bool:
        """Says whether there is anything that it can edit."""
        if self.is_draft:  # a lesson may have shown another circuit since
            self.on_text_area_changed()
        elif 0 < len(drawn.circuit.text) <= MOST_CHARACTERS:
            self.original = drawn
            with self.prevent(TextArea.Changed):
                self.text = printable_lines(drawn.circuit.text.expandtabs())
        else:
            return False
        return True

    def on_text_area_changed(self) -> None:
        text = self.text
        draft = Draft("the circuit you edited", lambda: text)
        self.session.drafts[self.original.draft_file] = draft
        self._parsed.ask(object(), partial(parse_draft, text, self.original.circuit))

    def _report(self) -> None:
        if self._parsed.result and self.is_draft:
            self.post_message(self.Parsed(self._parsed.result))

    def drop_draft(self) -> None:
        self.session.drafts.pop(self.original.draft_file, None)

    async def write(self) -> None:
        text, name = self.text, self.original.draft_file
        if await write_file(self, "Write this to which file?", name, lambda _: text):
            self.drop_draft()
