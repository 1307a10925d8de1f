"""The line at the top of every screen, and the keys at the bottom."""

from collections.abc import Callable, Iterable

from rich.cells import cell_len
from rich.text import Text
from textual import on

from gatebrain.ui.keys import working_keys
from gatebrain.ui.palette import ink, pickable
from gatebrain.ui.themes import palette_of
from gatebrain.ui.widgets.picture import Picture

MOST_LINES, ALWAYS_SHOWN = 2, 2  # the last two keys are Help and Menu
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
    """The keys that work now. It takes a second line where Textual's own would cut keys off."""

    def __init__(self) -> None:
        super().__init__(self._draw, "footer")

    def _draw(self, width: int, height: int) -> Text:
        palette = palette_of(self.app)
        keys = []
        for binding, _ in working_keys(self.screen):
            if binding.show:
                key, label = self.app.get_key_display(binding), binding.description
                keys.append(
                    Text.assemble(
                        (f" {key}", pickable(ink(palette.high, bold=True), "key", binding.action)),
                        (f" {label} ", pickable(ink(palette.text), "key", binding.action)),
                    )
                )
        while len(lines := wrapped(keys, width)) > MOST_LINES and len(keys) > ALWAYS_SHOWN:
            del keys[-1 - ALWAYS_SHOWN]  # it is still in the help
        return Text("\n").join(lines)

    @on(Picture.Picked)
    def _press(self, event: Picture.Picked) -> None:
        event.stop()
        for binding, run in working_keys(self.screen):
            if binding.action == event.what[1]:
                self.app.call_later(run)


def wrapped(pieces: Iterable[Text], width: int) -> list[Text]:
    lines: list[Text] = []
    for piece in pieces:
        if lines and lines[-1].cell_len + piece.cell_len <= width:
            lines[-1] += piece
        else:
            lines.append(piece)
    return lines
