"""The list of saved brains, which Save and Load both show."""

from asyncio import Lock, to_thread
from functools import partial
from math import inf
from pathlib import Path

from rich.text import Text

from gatebrain.app.saved.listing import OTHER_COLUMNS, entry_line, header_line
from gatebrain.errors import printable
from gatebrain.storage import folder
from gatebrain.ui.background import pace
from gatebrain.ui.flows import flow
from gatebrain.ui.page import Page
from gatebrain.ui.palette import ink
from gatebrain.ui.session import Session
from gatebrain.ui.widgets.rows import Rows

LARGE_BYTES = 2**20


class FolderPage(Page):
    """A screen with the list of saved brains on it."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.entries: list[folder.SavedBrain] | None = None
        self._listed: list[folder.SavedBrain] = []  # as last drawn, which the cursor is in
        self._stamps: dict[Path, folder.Stamp] = {}
        self._listing = Lock()
        self.list = Rows(self._line, "brains", "Saved brains")

    @property
    def chosen(self) -> folder.SavedBrain | None:
        return self._listed[self.list.cursor] if self._listed else None

    @property
    def _name_width(self) -> int:
        return max(10, min(40, self.list.text_width - OTHER_COLUMNS))

    def on_screen_resume(self) -> None:
        self.reread()

    @flow
    async def reread(self) -> None:
        """List the names at once, then fill in the facts, the quickest files first."""
        async with self._listing:  # or an older listing could arrive after a newer one
            stamps = await to_thread(folder.stamps)
        if self.entries is not None and stamps == self._stamps:
            return
        known = {entry.path: entry for entry in self.entries or () if entry.saved}
        entries = [
            known[path]
            if path in known and self._stamps[path] == stamp
            else folder.SavedBrain(path)
            for path, stamp in stamps.items()
        ]
        self.entries, self._stamps = entries, stamps
        unread = [index for index, entry in enumerate(entries) if not entry.saved]
        unread.sort(key=lambda index: stamps[entries[index].path], reverse=True)
        self.redraw()

        def read_one(most: float) -> int:
            index = unread.pop()
            entries[index] = folder.entry(entries[index].path)
            return 1

        def is_next_within(size: float) -> bool:
            if self.entries is not entries or not unread:
                return False
            return stamps[entries[unread[-1]].path].size <= size

        for size in (LARGE_BYTES, inf):  # small files are shown without waiting for a large one
            await pace(read_one, partial(is_next_within, size), self.redraw, on_thread=True)

    def prepare(self) -> None:
        header = Text(header_line(self._name_width), ink(self.palette.muted))
        empty = "Reading the folder…" if self.entries is None else "Nothing is saved here yet."
        self._listed = self.entries or []
        self.list.show(len(self._listed), header, empty)

    def _line(self, index: int) -> Text:
        entry = self._listed[index]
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
