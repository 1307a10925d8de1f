"""A screen that follows the session: its state comes down, and requests go up as messages."""

from dataclasses import dataclass
from typing import Any, ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.message import Message
from textual.screen import Screen

from gatebrain.brains.brain import Brain
from gatebrain.errors import shortened
from gatebrain.ui.flows import tell
from gatebrain.ui.keys import EVERYWHERE
from gatebrain.ui.palette import Palette, ink
from gatebrain.ui.scene import Scene
from gatebrain.ui.session import Session
from gatebrain.ui.step_panel import LessonKeys, StepPanel
from gatebrain.ui.themes import SCREEN_STYLES, palette_of
from gatebrain.ui.widgets.bars import Footer, Header, Standing
from gatebrain.ui.widgets.picture import Drawn
from gatebrain.ui.work import Work

GUIDED = """A lesson is open, and the keys on its bottom line come first. Esc goes to the menu,
where the lesson waits for you. This step's words are explained at the end of this page."""


@dataclass
class Go(Message):
    """A request to show another screen or, with None, the one that the user came from."""

    name: str | None


@dataclass
class Open(Message):
    """A request to put another brain in this one's place, and show it in Train."""

    work: Work
    verb: str  # for the question, as in "Load anyway"
    train: bool = False


@dataclass
class Restart(Message):
    """A request to try the same table again, with other weights."""

    work: Work


class Page(Screen[None]):
    """One of the app's screens. It lays out its `body`, `prepare`s what to show, and draws it."""

    HEADING: ClassVar[str] = ""
    ABOUT: ClassVar[str] = ""
    CSS_PATH: ClassVar[Any] = SCREEN_STYLES
    BINDINGS = [*EVERYWHERE]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        # Changes only together with `follow`, so a repaint never mixes up two brains.
        self.state = session.state

    @property
    def brain(self) -> Brain:
        return self.state.brain

    @property
    def palette(self) -> Palette:
        return palette_of(self.app)

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def follow(self) -> None:
        """Change the screen's own state, since the session has changed or the screen is back."""

    def prepare(self) -> None:
        """Work out what to draw, and ask for any slow values. It changes no state."""

    def take_input(self, event: events.Event) -> bool:
        """Have a key or a paste before any binding does. Says whether it was used."""
        return False

    def stage(self, scene: Scene) -> None:
        """Show what a lesson's new step is about."""

    @property
    def scene(self) -> Scene | None:
        """The lesson's step, if this is its screen."""
        scene = self.session.scene
        return scene if scene and scene.destination == self.HEADING.lower() else None

    def _prepare_lesson(self) -> None:
        prompt, is_here = self.session.prompt, self.scene is not None
        self.set_class(is_here, "guided")
        self.set_class(prompt is not None, "studying")
        panel = self.query_one(StepPanel)
        for widget in (panel, self.query_one(LessonKeys)):
            widget.prompt, widget.is_here = prompt, is_here
        if prompt and is_here:
            panel.set_class(prompt.is_reading, "reading")
            panel.caption(f"{prompt.title} · step {prompt.step} of {prompt.steps}")

    def standing(self) -> Standing:
        brain, state = self.brain, self.state
        colour = self.palette.good if brain.learned else self.palette.unsure
        summary = Text.assemble((state.summary, ink(colour, bold=True)))
        if state.is_unsaved:
            summary.append(" · unsaved")
        name = shortened(state.name or brain.table.name, 24)
        return [name, brain.shape_text, f"seed {brain.recipe.seed}"], summary

    def compose(self) -> ComposeResult:
        yield Header(self.HEADING, self.standing)
        yield from self.body()
        yield StepPanel()
        yield LessonKeys()
        yield Footer()

    def on_mount(self) -> None:
        self.watch(self.session, "state", self._catch_up, init=False)
        self.watch(self.app, "theme", self.redraw, init=False)

    @property
    def _is_showing(self) -> bool:
        return self.is_mounted and bool(self.children) and self in self.app.screen_stack

    def _catch_up(self) -> None:
        if not self._is_showing:
            return
        session, self.state = self.session, self.session.state
        if self.scene and self.scene is not session.staged:
            self.stage(self.scene)
            session.staged = self.scene
            session.on_change()
        self.follow()
        self.redraw()

    def redraw(self) -> None:
        if self._is_showing:
            self.prepare()
            self._prepare_lesson()
            for widget in self.query(Drawn):
                widget.redraw()

    def on_screen_resume(self) -> None:
        self._catch_up()

    def on_resize(self) -> None:
        self.call_after_refresh(self.redraw)

    def on_descendant_focus(self) -> None:
        self.redraw()

    def action_help(self) -> None:
        from gatebrain.ui.dialogs import help_for

        about = f"{GUIDED}\n\n{self.ABOUT}" if self.has_class("guided") else self.ABOUT
        self.app.push_screen(help_for(self, self.HEADING or "gatebrain", about))

    def action_no_training(self) -> None:
        """Space trains the present brain, so it works only where that can be seen."""
        if self.session.is_training:
            self.app.call_later(self.app.run_action, "pause")
        else:
            tell(self, "Space trains the brain in Train (1). This screen's keys are below.")

    def action_type(self) -> None:
        self.set_focus(self.query("CommandField").first())
