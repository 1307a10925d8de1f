"""The list of saved brains, which Save and Load both show."""

from rich.text import Text

from gatebrain.brains import folder
from gatebrain.display.listing import OTHER_COLUMNS, entry_line, header_line
from gatebrain.display.palette import ink
from gatebrain.errors import printable
from gatebrain.tui.background import in_background
from gatebrain.tui.page import Page
from gatebrain.tui.widgets.rows import Rows


class FolderPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[folder.Entry] | None = None
        self.list = Rows(self._line, "brains", "Saved brains")

    @property
    def chosen(self) -> folder.Entry | None:
        return self.entries[self.list.cursor] if self.entries else None

    @property
    def _name_width(self) -> int:
        return max(10, min(40, self.list.text_width - OTHER_COLUMNS))

    def on_screen_resume(self) -> None:
        self.host.attempt(self.reread)

    async def reread(self) -> None:
        self.entries = await in_background(lambda: list(folder.entries()))
        self.update()

    def update(self) -> None:
        header = Text(header_line(self._name_width), ink(self.palette.muted))
        empty = "Reading the folder…" if self.entries is None else "Nothing is saved here yet."
        self.list.show(len(self.entries or ()), header, empty)

    def _line(self, index: int) -> Text:
        entry = (self.entries or [])[index]
        colour = self.palette.bad if entry.problem else self.palette.text
        return Text(entry_line(entry, self._name_width), ink(colour))

    def details(self, width: int, height: int) -> Text:
        text = Text(
            printable(f"Folder: {folder.brain_folder()}"), ink(self.palette.muted), overflow="fold"
        )
        if self.chosen and self.chosen.problem:
            text.append(f"\n{self.chosen.problem}", ink(self.palette.bad))
        return text

    def on_rows_moved(self) -> None:
        self.redraw()
