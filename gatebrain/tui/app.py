"""The app: its screens, its themes, and the keys that work everywhere."""

import gc
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

from textual import events
from textual.app import App
from textual.binding import Binding
from textual.theme import Theme
from textual.widget import AwaitMount

from gatebrain import files
from gatebrain.display.palette import DARK, LIGHT, Palette
from gatebrain.errors import AlreadyExists, GatebrainError, counted
from gatebrain.tui.background import in_background
from gatebrain.tui.pacer import Pacer
from gatebrain.tui.page import Draft, Page
from gatebrain.tui.pages import DESTINATIONS, MENU
from gatebrain.tui.session import Session, Work

PALETTES = {"gatebrain-dark": DARK, "gatebrain-light": LIGHT}


class Gatebrain(App[None]):
    TITLE = "gatebrain"
    CSS_PATH = "app.tcss"
    MODES = {page.name: page.make for page in (MENU, *DESTINATIONS)}
    DEFAULT_MODE = "menu"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (116, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (36, "-tall")]
    ALLOW_SELECT = False
    BINDINGS = [
        Binding("ctrl+q", "quit", "Quit", show=False, priority=True),
        Binding("ctrl+c", "quit", "Quit", show=False),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.pacer = Pacer(session, self.redraw, self.complain)
        self.came_from = "menu"
        self.pages: dict[str, Page] = {}  # those opened so far
        self._quitting = False
        for name, palette in PALETTES.items():
            self.register_theme(_theme(name, palette))
        self.theme = "gatebrain-dark"

    @property
    def palette(self) -> Palette:
        return DARK if self.current_theme.dark else LIGHT

    def on_mount(self) -> None:
        self.run_worker(self.pacer.drive(), group="pacer")

    async def on_event(self, event: events.Event) -> None:
        """Run a key's action at once. Textual would first pass it round the widgets, and keys
        typed ahead would overtake it: in "/xor 1 0", the 1 would jump to Train."""
        if isinstance(event, events.Key) and not event.is_forwarded and len(self.screen_stack) == 1:
            page = self.screen
            if isinstance(page, Page) and not page.is_typing:
                bound = page.active_bindings.get(event.key)
                if bound and await self.run_action(bound.binding.action, bound.node):
                    return
        await super().on_event(event)

    def on_ready(self) -> None:
        if not gc.isenabled():  # the command switches it off for a quick start
            gc.freeze()  # what start-up made lives for ever, and scanning it would stall frames
            gc.set_threshold(700)
            gc.enable()

    def redraw(self) -> None:
        for screen in self.screen_stack:
            if isinstance(screen, Page):
                screen.redraw()

    def tell(self, message: str) -> None:
        self.notify(message, markup=False, timeout=4)

    def complain(self, message: str) -> None:
        self.notify(message, severity="error", markup=False, timeout=10)

    def attempt(self, flow: Callable[..., Awaitable[object]], *arguments: Any) -> None:
        """Run steps that may wait for the user or for slow work. Bad input becomes a message."""

        async def guarded() -> None:
            try:
                await flow(*arguments)
            except GatebrainError as error:
                self.complain(str(error))
            self.redraw()

        self.run_worker(guarded)  # type: ignore[arg-type]

    async def confirm(self, question: str, verb: str) -> bool:
        from gatebrain.tui.dialogs import Confirm

        return bool(await self.push_screen_wait(Confirm(question, verb)))

    async def ask(self, question: str, accept: Callable[[str], Any] = str, **details: Any) -> Any:
        from gatebrain.tui.dialogs import Ask

        return await self.push_screen_wait(Ask(question, accept, **details))

    async def may_replace_brain(self, verb: str) -> bool:
        """Asks only about training that its recipe would not give back in moments."""
        if not self.session.is_precious(self.session.work):
            return True
        question = "This brain is not saved. Only undo (u) will have it, and only until you quit."
        return await self.confirm(question, f"{verb} anyway")

    async def open_in_train(self, verb: str, make: Callable[[], Work]) -> bool:
        """Put another brain in this one's place, if it can be made and the user agrees."""
        work = await in_background(make)
        if agreed := await self.may_replace_brain(verb):
            if self.session.is_unsaved(self.session.work):
                self.tell("The last brain is not saved. Press u to bring it back.")
            self.session.replace(work)
            self.go("train")
        return agreed

    async def writing(self, path: Path, write: Callable[[bool], Path]) -> Path | None:
        """Call `write(overwrite)`, asking first if it would replace a file."""
        try:
            return await in_background(write, False)
        except AlreadyExists:
            if await self.confirm(
                f"{path.name} already exists in {path.absolute().parent}.", "Replace it"
            ):
                return await in_background(write, True)
        return None

    async def write_file(
        self, question: str, name: str, content: Callable[[Path], str | bytes], *endings: str
    ) -> Path | None:
        """Ask for a file's name, and write there. It may end as `name` does, or in `endings`."""

        def prepare(typed: str) -> tuple[Path, str | bytes]:
            path = files.destination(typed, Path(name).suffix, *endings)
            files.check_writable(path, overwrite=True)
            return path, content(path)

        answer = await self.ask(question, prepare, value=name, paths=True)
        written = answer and await self.writing(answer[0], partial(files.write, *answer))
        if written:
            self.tell(f"Wrote {written}")
        return written or None

    def go(self, name: str) -> AwaitMount | None:
        if name != self.current_mode and len(self.screen_stack) == 1:
            self.came_from = self.current_mode
            return self.switch_mode(name)
        return None

    async def action_go(self, name: str) -> None:
        if opening := self.go(name):
            await opening

    def action_command_palette(self) -> None:
        if isinstance(self.screen, Page):  # not over a question, which must be answered first
            self.attempt(self._choose_command, self.screen)

    def action_switch_theme(self) -> None:
        self.theme = "gatebrain-light" if self.current_theme.dark else "gatebrain-dark"
        self.redraw()

    async def action_quit(self) -> None:
        if self._quitting:  # pressed again while the question is showing
            self.exit()
            return
        self._quitting = True
        self.attempt(self._quit)

    @property
    def drafts(self) -> list[Draft]:
        return [page.draft for page in self.pages.values() if page.draft]

    async def _quit(self) -> None:
        session, unsaved = self.session, []
        if session.is_unsaved(session.work):
            unsaved.append("this brain's training")
        if held := session.unsaved_in_undo:
            unsaved.append(f"{counted(len(held), 'other run')} that undo (u) or redo (U) holds")
        unsaved += [draft.description for draft in self.drafts]
        if not unsaved or await self.confirm(f"Not saved: {' and '.join(unsaved)}.", "Quit anyway"):
            self.exit()
        self._quitting = False

    async def _choose_command(self, page: Page) -> None:
        from gatebrain.tui.dialogs import Commands

        commands = {
            binding.description: (f"{self.get_key_display(binding):6}{binding.tooltip}", run)
            for binding, run in page.commands()
        }
        commands["Export"] = f"{'':6}Write this brain as Python or ONNX", self._export
        if self.screen is page:
            name = await self.push_screen_wait(Commands({k: v[0] for k, v in commands.items()}))
            if name:
                await commands[name][1]()

    async def _export(self) -> None:
        from gatebrain.brains.export_onnx import to_onnx
        from gatebrain.brains.export_python import to_python

        brain = self.session.brain
        note = ""

        def content(path: Path) -> str | bytes:
            nonlocal note
            if path.suffix.lower() != ".onnx":
                note = ""
                return to_python(brain)
            data, note = to_onnx(brain)
            return data

        question = "Export this brain to which file? End it in .py or .onnx."
        if await self.write_file(question, "brain.py", content, ".onnx") and note:
            self.tell(note)


def _theme(name: str, palette: Palette) -> Theme:
    return Theme(
        name,
        primary=palette.accent,
        accent=palette.high,
        warning=palette.unsure,
        error=palette.bad,
        success=palette.good,
        foreground=palette.text,
        background=palette.background,
        surface=palette.faded(palette.muted, 0.12),
        panel=palette.faded(palette.muted, 0.25),
        dark=palette is DARK,
    )
