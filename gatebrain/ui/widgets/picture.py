"""A widget that shows whatever a function draws for its size."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from gatebrain.ui.canvas import Canvas


class Drawn(ScrollView, can_focus=False, inherit_bindings=False):
    """Something that is drawn again, on request, from values that live elsewhere."""

    BINDINGS = [  # plain ← and → are left to the screens
        Binding("up", "scroll_up", show=False),
        Binding("down", "scroll_down", show=False),
        Binding("pageup", "page_up", show=False),
        Binding("pagedown", "page_down", show=False),
        Binding("shift+left", "page_left", show=False),
        Binding("shift+right", "page_right", show=False),
    ]

    def __init__(self, id: str, title: str = "") -> None:
        super().__init__(id=id, classes="panel" if title else "")
        self._captions = ("", "")
        self.caption(title)

    def caption(self, title: str, subtitle: str = "") -> None:
        if (title, subtitle) != self._captions:
            self._captions = title, subtitle
            self.border_title, self.border_subtitle = Text(title), Text(subtitle)

    @property
    def is_shown(self) -> bool:
        return all(getattr(node, "display", True) for node in self.ancestors_with_self)

    def redraw(self) -> None:
        raise NotImplementedError

    def on_resize(self) -> None:
        self.redraw()

    def visible_part(self, strip: Strip) -> Strip:
        left, style = self.scroll_offset.x, self.rich_style
        return strip.crop_extend(left, left + self.size.width, None).apply_style(style)


class Picture(Drawn):
    """A widget showing `draw(width, height)`, which must change nothing."""

    @dataclass
    class Picked(Message):
        """A click on something marked with `pickable`."""

        what: tuple[Any, ...]

    def __init__(
        self,
        draw: Callable[[int, int], RenderableType],
        id: str,
        title: str = "",
        scrolls: bool = False,
    ) -> None:
        super().__init__(id, title)
        self.draw = draw
        self.can_focus = scrolls
        self.set_class(scrolls, "scrolls")
        self._lines: list[Any] = []

    def redraw(self) -> None:
        width, height = self.scrollable_content_region.size
        if width <= 0 or not self.is_shown:
            return
        drawn = self.draw(width, height)
        if isinstance(drawn, Canvas):
            lines, width = drawn.lines(), drawn.width
        else:
            console = self.app.console
            options = console.options.update(
                width=width, height=None, highlight=False, markup=False
            )
            lines = console.render_lines(drawn, options)
        self.virtual_size = Size(width, len(lines))
        old, self._lines = self._lines, lines
        if len(lines) != len(old):  # Textual may move the neighbours and not paint them
            self.screen.call_after_refresh(self.screen.refresh)
            self.refresh()
            return
        top, shown = self.scroll_offset.y, self.size.width
        changed = [y - top for y, (line, before) in enumerate(zip(lines, old)) if line != before]
        if changed:
            self.refresh(*(Region(0, y, shown, 1) for y in changed))

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        return self.visible_part(Strip(self._lines[y] if y < len(self._lines) else []))

    def on_click(self, event: events.Click) -> None:
        # The click's own style is from the last paint, which may show an earlier brain or circuit.
        marks = (
            segment.style.meta.get("pick")
            for line in self._lines
            for segment in line
            if segment.style
        )
        if (what := event.style.meta.get("pick")) and self.is_shown and what in marks:
            self.post_message(self.Picked(tuple(what)))
