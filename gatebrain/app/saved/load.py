"""Load: open, rename or delete a saved brain."""

from asyncio import to_thread
from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding

from gatebrain.app.saved.folder import FolderPage
from gatebrain.errors import printable
from gatebrain.storage import folder
from gatebrain.ui.flows import ask, confirm, flow, write_asking
from gatebrain.ui.page import Open
from gatebrain.ui.widgets.picture import Picture
from gatebrain.ui.widgets.rows import Rows
from gatebrain.ui.work import Work


class LoadPage(FolderPage):
    """The list of saved brains, with keys that act on the chosen one."""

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

    @flow
    async def action_load(self) -> None:
        if self.chosen:
            self.post_message(Open(await to_thread(Work.loaded, str(self.chosen.path)), "Load"))

    @flow
    async def action_open_path(self) -> None:
        question = "Open which brain file?"
        if work := await ask(self, question, Work.loaded, placeholder="a path", paths=True):
            self.post_message(Open(work, "Load"))

    @flow
    async def action_rename(self) -> None:
        if (entry := self.chosen) is None:
            return
        name = await ask(self, f"Rename {entry.name} to", folder.checked_name, value=entry.name)
        if name is None:
            return
        target = entry.path.with_name(f"{name}.json")
        if await write_asking(self, target, partial(folder.rename, entry.path, target)):
            self.session.renamed(entry.path, target)
            self.reread()

    @flow
    async def action_delete(self) -> None:
        if (entry := self.chosen) is None:
            return
        if await confirm(self, printable(f"Delete {entry.path}? This cannot be undone."), "Delete"):
            folder.delete(entry.path)
            self.session.deleted(entry.path)
            self.reread()
