"""The app: it holds the session, and carries out what the screens and the shared keys ask for."""

from asyncio import sleep, to_thread
from functools import cached_property, partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from rich.text import Text
from textual import events, on
from textual.app import App
from textual.binding import Binding
from textual.widget import AwaitMount

from gatebrain.api import resolve
from gatebrain.errors import counted
from gatebrain.recipe import MAX_SEED
from gatebrain.ui.background import TURNS, note_key
from gatebrain.ui.flows import complain, confirm, flow, tell
from gatebrain.ui.keys import is_typing
from gatebrain.ui.page import Go, Open, Page, Restart
from gatebrain.ui.player import Player
from gatebrain.ui.session import Session
from gatebrain.ui.themes import DARK_THEME, LIGHT_THEME
from gatebrain.ui.work import Work

if TYPE_CHECKING:
    from gatebrain.course.guide import Guide
    from gatebrain.course.lesson import Lesson
    from gatebrain.course.screen import Study


SCREENS = {  # the module that holds each destination's page
    "menu": "app.menu",
    "train": "app.train.screen",
    "query": "app.query",
    "save": "app.saved.save",
    "load": "app.saved.load",
    "inspect": "inspect.screen",
    "circuits": "circuits.workbench.screen",
    "tables": "app.tables.screen",
    "lessons": "course.screen",
    "compare": "app.compare.screen",
}


def _make_page(name: str, session: Session) -> Any:
    """A screen is imported only when it is first shown, so that the first frame comes sooner."""
    module = import_module(f"gatebrain.{SCREENS[name]}")
    return getattr(module, f"{name.capitalize()}Page")(session)


def open_session(
    brain: str | None = None, table: str | None = None, recipe: str | None = None, **reading: Any
) -> Session:
    if brain is None:
        return Session(Work.fresh(*resolve(table, recipe, **reading)))
    session = Session(Work.loaded(brain))
    if table is not None or recipe is not None:
        session.work = session.work.with_recipe(*resolve(table, recipe, session.brain, **reading))
        session.publish()
    return session


class Gatebrain(App[None]):
    """The app. Each screen is one of Textual's modes, and keeps its place while another shows."""

    TITLE = "gatebrain"
    CSS_PATH = "app.tcss"
    DEFAULT_MODE = "menu"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (116, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (36, "-tall")]
    ALLOW_SELECT = False
    BINDINGS = [
        Binding("ctrl+q", "quit", "Quit", show=False, priority=True),
        Binding("ctrl+c", "quit", "Quit", show=False),
    ]

    def __init__(self, session: Session, lesson: "Lesson | None" = None) -> None:
        if session.workbench:  # a circuit has been opened for it
            self.DEFAULT_MODE = "circuits"  # type: ignore[misc]
        super().__init__()
        self.session, self._first_lesson = session, lesson
        self.player = Player(session, partial(complain, self))
        self._came_from = "menu"
        self._quitting = False
        for name in SCREENS:
            self.add_mode(name, partial(_make_page, name, session))
        self.register_theme(DARK_THEME)
        self.register_theme(LIGHT_THEME)
        self.theme = self._styled_for = DARK_THEME.name
        self.stylesheet.set_variables(self.get_css_variables())

    def refresh_css(self, animate: bool = True) -> None:
        """Textual would read the styles twice before the first frame, since a theme was set."""
        if self.theme != self._styled_for:
            self._styled_for = self.theme
            super().refresh_css(animate)
        else:
            self.stylesheet.update(self)

    def on_mount(self) -> None:
        self.run_worker(self.player.drive(), group="training")
        if (bench := self.session.workbench) and not bench.document.is_hdl and bench.circuit.notes:
            self.call_after_refresh(self._show_notes, bench.circuit.notes)
        if self._first_lesson:
            self.call_after_refresh(self.call_later, self.guide.open, self._first_lesson)

    def _show_notes(self, notes: tuple[str, ...]) -> None:
        from gatebrain.ui.dialogs import Help

        self.push_screen(Help("How it was read", Text("\n\n".join(notes))))

    async def on_event(self, event: events.Event) -> None:
        """Run a key's action at once. Textual would first pass it round the widgets, and keys
        typed ahead would overtake it: in "/xor 1 0", the 1 would jump to Train."""
        if isinstance(event, events.Key):
            note_key()
            if not self.screen_stack:  # it was queued as the app ended
                return
        is_input = isinstance(event, events.Key | events.Paste) and not event.is_forwarded
        if is_input and len(self.screen_stack) == 1 and isinstance(page := self.screen, Page):
            if page.take_input(event):
                return
            if isinstance(event, events.Key) and not is_typing(page):
                if self.session.scene and await self.guide.take_key(event, self.current_mode):
                    return
                bound = page.active_bindings.get(event.key)
                if bound and await self.run_action(bound.binding.action, bound.node):
                    for _ in range(TURNS):  # for a dialog to open, since the next key is for it
                        await sleep(0)
                    return
        await super().on_event(event)

    # Going from screen to screen

    def _go(self, name: str) -> AwaitMount | None:
        if name == self.current_mode or len(self.screen_stack) != 1:
            return None
        self._came_from = self.current_mode
        return self.switch_mode(name)

    async def action_go(self, name: str) -> None:
        if opening := self._go(name):
            await opening

    @on(Go)
    def _asked_to_go(self, request: Go) -> None:
        self._go(request.name or self._came_from)

    # Training

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        state = self.session.state
        can_rewind = bool(state.latest.epochs and state.timeline.snapshots)
        available = {
            "train": not state.is_training,
            "pause": state.is_training,
            "wind": can_rewind,
            "rewind_to": can_rewind,
            "undo": state.can_undo,
            "redo": state.can_redo,
        }
        return available.get(action, True)

    def action_train(self) -> None:
        self.player.play()

    def action_pause(self) -> None:
        self.player.pause()

    def action_step(self) -> None:
        self.player.step()

    def action_speed(self, direction: int) -> None:
        self.player.change_speed(direction)

    def action_wind(self, direction: int) -> None:
        self.player.wind(direction)

    def action_rewind_to(self, epoch: int) -> None:
        self.player.rewind_to(epoch)

    # Putting another brain in this one's place

    def action_undo(self) -> None:
        self.session.undo()

    def action_redo(self) -> None:
        self.session.redo()

    @flow
    async def action_restart(self, seeds_on: int = 0) -> None:
        brain = self.session.brain
        recipe = brain.recipe.but({"seed": (brain.recipe.seed + seeds_on) % (MAX_SEED + 1)})
        self.post_message(Restart(await to_thread(Work.fresh, brain.table, recipe)))

    @flow
    async def action_options(self) -> None:
        from gatebrain.app.train.choosing import choose_options

        if isinstance(self.screen, Page):
            await choose_options(self.screen)

    @on(Restart)
    @flow
    async def _restart(self, request: Restart) -> None:
        """The new weights train at once only if the old ones were training."""
        if await self._may_replace_brain("Restart"):
            self.session.restart(request.work, trains_on=True)

    @on(Open)
    @flow
    async def _open(self, request: Open) -> None:
        self.session.close_lesson()
        if await self._may_replace_brain(request.verb):
            if self.session.state.is_unsaved:
                tell(self, "The last brain is not saved. Press u to bring it back.")
            self.session.replace(request.work)
            self._go("train")
            if request.train:
                self.player.play()

    async def _may_replace_brain(self, verb: str) -> bool:
        """Asks only about training that its recipe would not give back in moments."""
        if not self.session.is_costly_to_lose(self.session.work):
            return True
        question = "This brain is not saved. Only undo (u) will have it, and only until you quit."
        return await confirm(self, question, f"{verb} anyway")

    @flow
    async def action_to_gates(self) -> None:
        from gatebrain.app.to_gates import take_to_workbench

        if isinstance(self.screen, Page):
            await take_to_workbench(self.screen, self.screen.brain)

    # Lessons

    @cached_property
    def guide(self) -> "Guide":
        from gatebrain.course.guide import Guide

        return Guide(self.session, self.action_go, partial(complain, self))

    async def on_study(self, request: "Study") -> None:
        await self.guide.open(request.lesson)

    async def action_lesson(self, action: str) -> None:
        await self.guide.do(action)

    # The rest

    def action_switch_theme(self) -> None:
        self.theme = LIGHT_THEME.name if self.current_theme.dark else DARK_THEME.name

    def action_command_palette(self) -> None:
        self._choose_command()

    @flow
    async def _choose_command(self) -> None:
        from gatebrain.app.commands import choose_command

        if isinstance(self.screen, Page):  # a question must be answered first
            await choose_command(self.screen)

    async def action_quit(self) -> None:
        if self._quitting:  # pressed again while the question is showing
            self.exit()
        else:
            self._quitting = True
            self._quit_if_agreed()

    @flow
    async def _quit_if_agreed(self) -> None:
        session, unsaved = self.session, []
        if session.is_unsaved(session.work):
            unsaved.append("this brain")
        if session.unsaved_aside:
            unsaved.append("your own brain, which comes back when you leave the lesson")
        if held := session.unsaved_in_undo:
            unsaved.append(f"{counted(len(held), 'other brain')} that undo (u) or redo (U) holds")
        unsaved += [draft.description for draft in session.drafts.values()]
        if not unsaved or await confirm(
            self, f"Not saved: {' and '.join(unsaved)}.", "Quit anyway"
        ):
            self.exit()
        self._quitting = False
