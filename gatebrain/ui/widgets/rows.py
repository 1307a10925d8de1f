"""A list that draws only the lines in view, so a million rows cost no more than twenty."""

from collections.abc import Callable
from dataclasses import dataclass

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip

from gatebrain.ui.widgets.picture import Drawn

POINTER_WIDTH = 2


class Rows(Drawn, can_focus=True):
    """A list with a cursor. `line` gives the text of any one line."""

    COMPONENT_CLASSES = {"rows--cursor"}
    BINDINGS = [
        Binding("up", "move(-1)", "Up", show=False),
        Binding("down", "move(1)", "Down", show=False),
        Binding("pageup", "page(-1)", "Page up", show=False),
        Binding("pagedown", "page(1)", "Page down", show=False),
        Binding("home", "move(-1000000000)", "First", show=False),
        Binding("end", "move(1000000000)", "Last", show=False),
    ]

    @dataclass
    class Moved(Message):
        """The cursor is on another line."""

        rows: "Rows"

        @property
        def control(self) -> "Rows":
            return self.rows

    @dataclass
    class Clicked(Message):
        """A line was clicked, `x` cells from its start."""

        rows: "Rows"
        x: int
        again: bool  # the cursor was already there

        @property
        def control(self) -> "Rows":
            return self.rows

    def __init__(
        self, line: Callable[[int], Text], id: str, title: str = "", pointer: bool = True
    ) -> None:
        super().__init__(id, title)
        self.line, self.indent = line, POINTER_WIDTH * pointer
        self.count, self.cursor, self.header, self.empty = 0, 0, Text(), ""

    @property
    def text_width(self) -> int:
        return max(0, self.scrollable_content_region.width - self.indent)

    def show(self, count: int, header: Text | None = None, empty: str = "") -> None:
        self.count, self.header, self.empty = count, header or Text(), empty
        self.cursor = max(0, min(self.cursor, count - 1))
        self.redraw()

    def redraw(self) -> None:
        self.virtual_size = Size(self.indent + self.header.cell_len, self.count + bool(self.header))
        self.refresh()

    def render_line(self, y: int) -> Strip:
        index = y + self.scroll_offset.y - bool(self.header)
        chosen = False
        if y == 0 and self.header:
            text = self.header
        elif index < self.count:
            text, chosen = self.line(index), index == self.cursor and self.indent > 0
        else:
            text = Text(self.empty if index == 0 else "", "italic")
        line = Text.assemble(("▸ " if chosen else "  ")[: self.indent], text)
        if chosen:
            line.pad_right(self.size.width + self.scroll_offset.x)
            line.stylize_before(self.get_component_rich_style("rows--cursor"))
        return self.visible_part(Strip(line.render(self.app.console, end="")))

    def move_to(self, index: int) -> None:
        index = max(0, min(index, self.count - 1))
        if index != self.cursor:
            self.cursor = index
            self.post_message(self.Moved(self))
        line = Region(self.scroll_offset.x, index, 1, 1 + bool(self.header))
        self.scroll_to_region(line, animate=False, immediate=True)
        self.refresh()

    def action_move(self, by: int) -> None:
        if self.indent:
            self.move_to(self.cursor + by)
        else:
            self.scroll_relative(y=by, animate=False)

    def action_page(self, by: int) -> None:
        self.action_move(by * max(1, self.size.height - 2))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None or (offset.y == 0 and self.header):
            return
        index = offset.y + self.scroll_offset.y - bool(self.header)
        if index < self.count:
            again = index == self.cursor
            self.move_to(index)
            self.post_message(
                self.Clicked(self, offset.x + self.scroll_offset.x - self.indent, again)
            )
