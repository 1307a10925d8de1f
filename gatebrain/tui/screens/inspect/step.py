"""One step of learning, page by page."""

from functools import partial

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from gatebrain.analysis.step import Step
from gatebrain.display.diagram import diagram
from gatebrain.display.explanation import Explanation, page_text
from gatebrain.display.worksheet import worksheet
from gatebrain.tui.background import Latest
from gatebrain.tui.screens.inspect.view import ROW_KEYS, View
from gatebrain.tui.widgets.picture import Picture


class StepView(View):
    NAME = "Backprop"
    BINDINGS = [
        Binding("enter", "turn(1)", "Next page"),
        Binding("backspace", "turn(-1)", "Back"),
        *ROW_KEYS,
        Binding(
            "w", "write", "Write file", tooltip="A Markdown worksheet, with or without answers"
        ),
    ]
    number = 0

    def compose(self) -> ComposeResult:
        self.text = Picture(self._draw, "working", "Backprop", scrolls=True)
        self.worked: Latest[Text] = Latest(self, self.page.host.redraw, rest=0)
        yield Horizontal(self.text, Picture(self._route, "route", "The network on this row"))

    def _route(self, width: int, height: int) -> RenderableType:
        row = self.brain.table.inputs[self.page.row]
        return diagram(self.page.anatomy, row, None, width, height, self.palette)

    def _draw(self, width: int, height: int) -> RenderableType:
        explanation = Explanation(Step(self.brain, self.page.row))
        pages = explanation.pages()
        self.number %= len(pages)
        title = f"{self.number + 1}/{len(pages)} {pages[self.number].title}"
        self.text.caption(title, explanation.limits or explanation.title)
        key = self.brain, self.page.row, self.number, self.palette
        return self.worked.ask(key, partial(page_text, pages[self.number], self.palette)) or Text()

    def action_turn(self, by: int) -> None:
        self.number += by
        self.text.scroll_home(animate=False)
        self.page.redraw()

    def action_write(self) -> None:
        self.page.host.attempt(self._write, Explanation(Step(self.brain, self.page.row)))

    async def _write(self, explanation: Explanation) -> None:
        kinds = {"blank": "for a student to fill in", "answers": "with all the working"}
        if kind := await self.page.host.ask("Which worksheet?", choices=kinds, placeholder=None):
            await self.page.host.write_file(
                "Write it to which file?",
                f"worksheet-{kind}.md",
                lambda _: worksheet(explanation, kind == "answers"),
            )
