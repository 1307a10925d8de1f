"""Load: open, rename or delete a saved brain."""

from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding

from gatebrain.brains import folder
from gatebrain.errors import printable
from gatebrain.tui.screens.folder import FolderPage
from gatebrain.tui.session import Work
from gatebrain.tui.widgets.picture import Picture
from gatebrain.tui.widgets.rows import Rows


class LoadPage(FolderPage):
    HEADING = "Load"
    ABOUT = """Choose a brain and press Enter; Train then shows its plot and its answers. Each score
    is worked out afresh from the weights in the file. A file that cannot be used is marked ✗, with
    the reason. Press / to open a brain from another folder."""
    AUTO_FOCUS = "#brains"
    BINDINGS = [
        Binding("enter", "load", "Load"),
        Binding("slash", "open_path", "Type a path"),
        Binding("e", "rename", "Edit name", tooltip="Rename the chosen brain"),
        Binding("d,delete", "delete", "Delete", key_display="d"),
    ]

    def body(self) -> ComposeResult:
        yield self.list
        yield Picture(self.details, "details")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.chosen is not None or action not in ("load", "rename", "delete")

    @on(Rows.Clicked)
    def _click(self, event: Rows.Clicked) -> None:
        if event.again:
            self.action_load()

    def action_load(self) -> None:
        if self.chosen:
            self.host.attempt(
                self.host.open_in_train, "Load", partial(Work.loaded, str(self.chosen.path))
            )

    def action_open_path(self) -> None:
        self.host.attempt(self._open_path)

    async def _open_path(self) -> None:
        if work := await self.host.ask(
            "Open which brain file?", Work.loaded, placeholder="a path", paths=True
        ):
            await self.host.open_in_train("Load", lambda: work)

    def action_rename(self) -> None:
        self.host.attempt(self._rename, self.chosen)

    async def _rename(self, entry: folder.Entry) -> None:
        name = await self.host.ask(f"Rename {entry.name} to", folder.checked_name, value=entry.name)
        if name is None:
            return
        target = entry.path.with_name(f"{name}.json")
        if await self.host.writing(target, partial(folder.rename, entry.path, target)):
            self.session.renamed(entry.path, target)
            await self.reread()

    def action_delete(self) -> None:
        self.host.attempt(self._delete, self.chosen)

    async def _delete(self, entry: folder.Entry) -> None:
        if await self.host.confirm(
            printable(f"Delete {entry.path}? This cannot be undone."), "Delete"
        ):
            folder.delete(entry.path)
            self.session.deleted(entry.path)
            await self.reread()
