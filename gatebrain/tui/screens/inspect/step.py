"""One step of learning, page by page."""

from dataclasses import dataclass
from functools import partial

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.message import Message

from gatebrain.analysis.explanation import Explanation
from gatebrain.analysis.step import Step
from gatebrain.display.diagram import diagram
from gatebrain.display.explanation import section_text
from gatebrain.tui.background import SlowValue
from gatebrain.tui.screens.inspect.view import ROW_KEYS, View
from gatebrain.tui.widgets.picture import Picture


@dataclass
class WriteWorksheet(Message):
    """Write this step to a file."""

    explanation: Explanation


class StepView(View):
    """The working, beside the network on that row."""

    NAME = "Backprop"
    BINDINGS = [
        Binding("enter", "turn(1)", "Next page"),
        Binding("backspace", "turn(-1)", "Back"),
        *ROW_KEYS,
        Binding(
            "w", "write", "Write file", tooltip="A Markdown worksheet, with or without answers"
        ),
    ]
    page = 0

    def compose(self) -> ComposeResult:
        self.working: SlowValue[Text] = SlowValue(self, self.redraw, rest=0)
        self.text = Picture(
            lambda w, h: self.working.result or Text(), "working", "Backprop", scrolls=True
        )
        yield Horizontal(self.text, Picture(self._route, "route", "The network on this row"))

    def prepare(self) -> None:
        self.explanation = Explanation(Step(self.brain, self.selection.row))
        sections = self.explanation.sections()
        self.page %= len(sections)
        title = f"{self.page + 1}/{len(sections)} {sections[self.page].title}"
        self.text.caption(title, self.explanation.limits or self.explanation.title)
        key = self.brain, self.selection.row, self.page, self.palette
        self.working.ask(key, partial(section_text, sections[self.page], self.palette))

    def _route(self, width: int, height: int) -> RenderableType:
        selection = self.selection
        return diagram(selection.activity, selection.inputs, None, width, height, self.palette)

    def action_turn(self, by: int) -> None:
        self.page += by
        self.text.scroll_home(animate=False)
        self.redraw()

    def action_write(self) -> None:
        self.post_message(WriteWorksheet(self.explanation))
