"""The line at the top of every screen, and the keys at the bottom."""

from collections.abc import Callable

from rich.cells import cell_len
from rich.text import Text
from textual import on

from gatebrain.display.palette import ink, pickable
from gatebrain.tui.keys import working_keys
from gatebrain.tui.themes import palette_of
from gatebrain.tui.widgets.picture import Picture

Standing = tuple[list[str], Text]  # facts that may be dropped for room, then a state that may not


class Header(Picture):
    """The screen's name, and what it is showing."""

    def __init__(self, heading: str, standing: Callable[[], Standing]) -> None:
        super().__init__(self._draw, "header")
        self.heading, self.standing = heading, standing

    def _draw(self, width: int, height: int) -> Text:
        title = Text.assemble((" gatebrain", ink(palette_of(self.app).accent, bold=True)))
        if self.heading:
            title.append(f" › {self.heading}")
        facts, state = self.standing()
        room = width - title.cell_len - state.cell_len - 1
        while facts and cell_len(" · ".join(facts)) + 5 > room:
            facts = facts[:-1]
        middle = "".join(f"{fact} · " for fact in facts)
        return Text.assemble(title, " " * (room - cell_len(middle)), middle, state, no_wrap=True)


class Footer(Picture):
    """The keys that work now. It wraps where Textual's own footer would cut keys off."""

    def __init__(self) -> None:
        super().__init__(self._draw, "footer")

    def _draw(self, width: int, height: int) -> Text:
        text, used, palette = Text(), 0, palette_of(self.app)
        for binding, _ in working_keys(self.screen):
            if not binding.show:
                continue
            key, label = f" {self.app.get_key_display(binding)}", f" {binding.description} "
            if used and used + len(key + label) > width:
                text.append("\n")
                used = 0
            used += len(key + label)
            text.append(key, pickable(ink(palette.high, bold=True), "key", binding.action))
            text.append(label, pickable(ink(palette.text), "key", binding.action))
        return text

    @on(Picture.Picked)
    def _press(self, event: Picture.Picked) -> None:
        event.stop()
        for binding, run in working_keys(self.screen):
            if binding.action == event.what[1]:
                self.app.call_later(run)
