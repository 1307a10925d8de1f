"""A screen that follows the session: its state comes down, and requests go up as messages."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.message import Message
from textual.screen import Screen

from gatebrain.brains.brain import Brain
from gatebrain.course.step_panel import LessonKeys, StepPanel
from gatebrain.errors import shortened
from gatebrain.ui.flows import tell
from gatebrain.ui.keys import EVERYWHERE
from gatebrain.ui.palette import Palette, ink
from gatebrain.ui.session import Session
from gatebrain.ui.themes import SCREEN_STYLES, palette_of
from gatebrain.ui.widgets.bars import Footer, Header, Standing
from gatebrain.ui.widgets.picture import Drawn
from gatebrain.ui.work import Work

if TYPE_CHECKING:
    from gatebrain.course.attempt import Attempt
    from gatebrain.course.lesson import Lesson

GUIDED = """A lesson is open, and the keys on its bottom line come first. Esc goes to the menu,
where the lesson waits for you. This step's words are explained at the end of this page."""


@dataclass
class Go(Message):
    """Show another screen or, with None, the one that the user came from."""

    name: str | None


@dataclass
class Open(Message):
    """Put another brain in this one's place if the user agrees, and show it in Train."""

    work: Work
    verb: str  # for the question, as in "Load anyway"
    train: bool = False


@dataclass
class Study(Message):
    """Open a lesson where it was left."""

    lesson: "Lesson"


@dataclass
class Restart(Message):
    """Try the same table again, with other weights."""

    work: Work


class Page(Screen[None]):
    """A subclass lays out its `body`, works out what to show in `prepare`, and then only draws."""

    HEADING: ClassVar[str] = ""
    ABOUT: ClassVar[str] = ""
    CSS_PATH: ClassVar[Any] = SCREEN_STYLES
    BINDINGS = [*EVERYWHERE]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        # Changes only together with `prepare`, so a repaint never mixes up two brains.
        self.state = session.state
        self._staged: Attempt | None = None

    @property
    def brain(self) -> Brain:
        return self.state.brain

    @property
    def palette(self) -> Palette:
        return palette_of(self.app)

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def prepare(self) -> None:
        """Bring the screen's own values into line with `state`, and ask for any slow ones."""

    def stage(self, attempt: "Attempt") -> None:
        """Show what a lesson's new step is about."""

    def _follow_lesson(self, attempt: "Attempt | None", is_here: bool) -> None:
        self.set_class(is_here, "guided")
        self.set_class(attempt is not None, "studying")
        panel = self.query_one(StepPanel)
        for widget in (panel, self.query_one(LessonKeys)):
            widget.attempt, widget.is_here = attempt, is_here
        if attempt and is_here:
            attempt.observe(self.brain, self.session.live_circuit)
            lesson = attempt.lesson
            panel.set_class(attempt.step.kind == "read", "reading")
            panel.caption(f"{lesson.title} · step {attempt.index + 1} of {len(lesson.steps)}")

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
        self.watch(self.session, "state", self.redraw, init=False)
        self.watch(self.app, "theme", self.redraw, init=False)

    def redraw(self) -> None:
        if self.is_mounted and self.children and self in self.app.screen_stack:
            self.state = self.session.state
            attempt = self.session.attempt
            is_here = attempt is not None and attempt.step.destination == self.HEADING.lower()
            if attempt and is_here and attempt is not self._staged:
                self._staged = attempt
                self.stage(attempt)
            self.prepare()
            self._follow_lesson(attempt, is_here)
            for widget in self.query(Drawn):
                widget.redraw()

    def on_screen_resume(self) -> None:
        self.redraw()

    def on_resize(self) -> None:
        self.call_after_refresh(self.redraw)

    def on_descendant_focus(self) -> None:
        self.redraw()

    def action_help(self) -> None:
        from gatebrain.ui.help import help_for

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
