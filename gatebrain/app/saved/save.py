"""Save: keep the brain under a name, or at a path."""

from functools import partial

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding

from gatebrain.app.saved.folder import FolderPage
from gatebrain.errors import GatebrainError, printable
from gatebrain.storage import folder
from gatebrain.ui.flows import flow, tell, write_asking
from gatebrain.ui.page import Go
from gatebrain.ui.palette import ink
from gatebrain.ui.widgets.field import TextField
from gatebrain.ui.widgets.picture import Picture
from gatebrain.ui.widgets.rows import Rows


class NameField(TextField):
    """A box whose Enter key is labelled Save."""

    BINDINGS = [Binding("enter", "submit", "Save")]


class SavePage(FolderPage):
    """A box for the name, above the names that are taken."""

    HEADING = "Save"
    ABOUT = """Type a name and press Enter. The brain goes into the folder shown, as one JSON file
    with its table, its options and its error plot. To save elsewhere, type a path: anything with a
    / in it, or ending in .json. Nothing is replaced without asking."""
    AUTO_FOCUS = "#name"
    problem = ""
    offered = ""

    def body(self) -> ComposeResult:
        self.field = NameField("a name, or a path", "name")
        self.field.border_title = "Save this brain as"
        yield self.field
        yield Picture(self._destination, "destination")
        yield self.list
        yield Picture(self.details, "details")

    def on_screen_resume(self) -> None:
        work = self.session.work
        offer = printable(folder.short_form(work.path)) if work.path else work.suggested_name
        if self.field.value == self.offered:
            self.field.value = self.offered = offer
        self.field.focus().select_all()

    def _destination(self, width: int, height: int) -> Text:
        if self.problem:
            return Text(f"✗ {self.problem}", ink(self.palette.bad), overflow="fold")
        typed = self.field.text
        place = (
            printable(f"Enter writes {folder.locate(typed)}")
            if typed.isprintable() and typed
            else ""
        )
        return Text(place, ink(self.palette.muted), overflow="fold")

    @on(TextField.Changed)
    def _typed(self) -> None:
        self.problem = ""
        self.redraw()

    @on(Rows.Clicked)
    def _take_name(self) -> None:
        if self.chosen:
            self.field.value = self.chosen.name
            self.field.focus()

    @on(TextField.Submitted)
    def _submit(self) -> None:
        self._save(self.field.text)

    @flow
    async def _save(self, where: str) -> None:
        self.session.set_training(False)
        work, brain = self.session.work, self.session.brain
        try:
            path = await write_asking(
                self, folder.prepare(where, True), partial(folder.save, brain, where)
            )
        except GatebrainError as error:
            self.problem = f"{error} The brain is still here: try another name or path."
            self.redraw()
            return
        if path:
            self.session.saved(work, brain, path)
            self.offered = self.field.value
            tell(self, printable(f"Saved {path}"))
            self.post_message(Go(None))
