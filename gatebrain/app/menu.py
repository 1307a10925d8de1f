"""The menu that the app opens on."""

from rich.console import RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical

from gatebrain.errors import GatebrainError
from gatebrain.ui.background import SlowValue
from gatebrain.ui.destinations import DESTINATIONS, Destination
from gatebrain.ui.page import Page
from gatebrain.ui.palette import ink
from gatebrain.ui.widgets.picture import Picture
from gatebrain.ui.widgets.rows import Rows

ITEMS = (
    *DESTINATIONS[:4],
    None,
    *DESTINATIONS[4:],
    None,
    Destination("help", "?", "Help", ""),
    Destination("quit", "q", "Quit", ""),
)
LOGO = """\
┏━┓┏━┓╺┳╸┏━╸┏┓ ┏━┓┏━┓╻┏┓╻
┃╺┓┣━┫ ┃ ┣╸ ┣┻┓┣┳┛┣━┫┃┃┗┫
┗━┛╹ ╹ ╹ ┗━╸┗━┛╹┗╸╹ ╹╹╹ ╹"""


class MenuRows(Rows):
    """A list whose cursor skips the empty lines."""

    def action_move(self, by: int) -> None:
        gap = 0 <= self.cursor + by < len(ITEMS) and ITEMS[self.cursor + by] is None
        super().action_move(by + gap * (1 if by > 0 else -1))


class MenuPage(Page):
    """The menu and, in a wide terminal, a picture of the brain."""

    ABOUT = """A small neural network learns OR, NOR, AND, NAND, XOR and XNOR from a table of 24
    rows. Three input bits choose the gate, and two more are A and B. Every answer that you see
    comes from the network's weights, so an untrained brain gives wrong ones.

    Start with 1 and press space to watch it learn. Then ask it gates with 2, and keep it with 3.
    The number keys jump from any screen, Esc comes back here, and ? explains the screen."""
    CSS_PATH = None
    AUTO_FOCUS = "#menu"
    BINDINGS = [
        Binding("enter", "open", "Open"),
        Binding("q", "app.quit", "Quit"),
        Binding("escape", "app.go('menu')", "Menu", show=False),
    ]

    def body(self) -> ComposeResult:
        self.is_new: SlowValue[bool] = SlowValue(self, self.redraw, rest=0)
        self.menu = MenuRows(self._line, "menu")
        self.menu.show(len(ITEMS))
        with Horizontal(id="front"):
            with Vertical(id="welcome"):
                yield Picture(self._logo, "logo")
                yield self.menu
                yield Picture(self._invitation, "invitation")
            yield Picture(self._network, "portrait")

    def on_screen_resume(self) -> None:
        self.call_after_refresh(self.is_new.ask, object(), _is_new)

    def _invitation(self, width: int, height: int) -> Text:
        invitation = "New to neural networks? Press 8, then Enter."
        is_wanted = self.is_new.result and not self.session.scene
        return Text(invitation if is_wanted else "", ink(self.palette.accent, bold=True))

    def _logo(self, width: int, height: int) -> Text:
        tagline = "\nLogic gates, learned by a neural network."
        return Text.assemble((LOGO, ink(self.palette.accent)), (tagline, ink(self.palette.muted)))

    def _line(self, index: int) -> Text:
        if (item := ITEMS[index]) is None:
            return Text()
        return Text.assemble(
            (f"{item.key}  ", ink(self.palette.high, bold=True)),
            (f"{item.title:13}", ink(self.palette.text, bold=index < 4)),
            (item.about, ink(self.palette.muted)),
        )

    def _network(self, width: int, height: int) -> RenderableType:
        from gatebrain.ui.activity import NeuronActivity
        from gatebrain.ui.diagram import diagram

        row = self.brain.table.inputs[len(self.brain.table) * 3 // 4]
        return diagram(NeuronActivity(self.brain), row, None, width, height, self.palette)

    @on(Rows.Clicked)
    async def action_open(self) -> None:
        if item := ITEMS[self.menu.cursor]:
            actions = {"help": "help", "quit": "app.quit"}
            await self.run_action(actions.get(item.name, f"app.go('{item.name}')"))


def _is_new() -> bool:
    from gatebrain.course.progress import bookmarks

    try:
        return not any(bookmark.finished for bookmark in bookmarks().values())
    except GatebrainError:  # the list of lessons says what is wrong
        return True
