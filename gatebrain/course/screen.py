"""Lessons: the course, and the experiments that follow it."""

from asyncio import to_thread
from dataclasses import dataclass

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.message import Message

from gatebrain.course import progress
from gatebrain.course.experiments import Experiment, experiments
from gatebrain.course.lesson import Lesson, course
from gatebrain.errors import GatebrainError
from gatebrain.tables.reading import read_table
from gatebrain.ui.flows import complain, flow
from gatebrain.ui.page import Go, Open, Page
from gatebrain.ui.palette import ink
from gatebrain.ui.widgets.picture import Picture
from gatebrain.ui.widgets.rows import Rows
from gatebrain.ui.work import Work


@dataclass
class Study(Message):
    """A request to open a lesson where it was left."""

    lesson: Lesson


class LessonsPage(Page):
    """The course and then the experiments, with the chosen one's text."""

    HEADING = "Lessons"
    ABOUT = """The ten numbered lessons are a course for beginners, of about an hour. Choose one and
    press Enter. It opens where you left it, and says at each step what to do. Your own brain is set
    aside meanwhile, and comes back when you leave the lesson.

    The experiments below them are for afterwards. One with a single recipe runs in Train; one with
    several runs them side by side in Compare, over many seeds."""
    AUTO_FOCUS = "#lessons"
    BINDINGS = [
        Binding("enter", "run", "Start"),
        Binding("r", "again", "From step 1", tooltip="Take this lesson from its beginning"),
    ]

    def body(self) -> ComposeResult:
        self.all: list[Lesson | Experiment] = [*course().values(), *experiments().values()]
        self.bookmarks: dict[str, progress.Bookmark] = {}
        self.list = Rows(self._line, "lessons", "The course, then experiments")
        self.list.show(len(self.all))
        self.text = Picture(self._text, "text", "Lesson", scrolls=True)
        yield Vertical(self.list, self.text, id="shelf")

    @property
    def chosen(self) -> Lesson | Experiment:
        return self.all[self.list.cursor]

    def _bookmark(self, name: str) -> progress.Bookmark:
        return self.bookmarks.get(name, progress.Bookmark())

    def on_screen_resume(self) -> None:
        try:
            self.bookmarks = progress.bookmarks()
        except GatebrainError as error:
            complain(self, str(error))
        if isinstance(self.chosen, Lesson) and self._bookmark(self.chosen.name).finished:
            finished = [self._bookmark(name).finished for name in course()]
            self.list.move_to([*finished, False].index(False))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "again" or self._bookmark(self.chosen.name).step > 0

    def prepare(self) -> None:
        chosen, does = self.chosen, "Enter starts it"
        if isinstance(chosen, Experiment):
            does = f"Enter runs it in {'Compare' if chosen.variants[1:] else 'Train'}"
        elif step := self._bookmark(chosen.name).step:
            does = f"Enter goes on from step {step + 1}"
        self.text.caption(chosen.title, does)

    def _line(self, index: int) -> Text:
        entry, palette = self.all[index], self.palette
        if isinstance(entry, Experiment):
            return Text.assemble(f" · {entry.title:42}", (entry.name, ink(palette.muted)))
        bookmark, line = self._bookmark(entry.name), Text(f"{index + 1:2} {entry.title:42}")
        if bookmark.finished:
            line.append("✓ done", ink(palette.good))
        elif bookmark.step:
            line.append(f"step {bookmark.step + 1} of {len(entry.steps)}", ink(palette.unsure))
        return line

    def _text(self, width: int, height: int) -> Text:
        chosen = self.chosen
        if isinstance(chosen, Lesson):
            return Text(f"{chosen.about}\n\n{len(chosen.steps)} steps.")
        parts = [
            Text.assemble((f"{heading}: ", ink(self.palette.accent, bold=True)), words)
            for heading, words in chosen.sections.items()
        ]
        if not self.has_class("-tall"):
            return Text("\n").join(parts)
        for label, recipe, _ in chosen.variants:
            settings = ", ".join(f"{name} {recipe.text(name)}" for name in recipe.changes())
            parts.append(Text.assemble((f"{label}: ", "bold"), (settings, ink(self.palette.muted))))
        return Text("\n\n").join(parts)

    def on_rows_moved(self) -> None:
        self.text.scroll_home(animate=False)
        self.redraw()

    @on(Rows.Clicked)
    def _click(self, event: Rows.Clicked) -> None:
        if event.again:
            self.action_run()

    @flow
    async def action_again(self) -> None:
        await to_thread(progress.keep, self.chosen.name, 0)
        self.action_run()

    @flow
    async def action_run(self) -> None:
        chosen = self.chosen
        if isinstance(chosen, Lesson):
            self.post_message(Study(chosen))
        elif chosen.variants[1:]:
            self.session.close_lesson()
            self.session.experiment_to_compare = chosen.name
            self.post_message(Go("compare"))
        else:
            _, recipe, source = chosen.variants[0]
            work = await to_thread(Work.fresh, read_table(*source), recipe, chosen.name)
            self.post_message(Open(work, "Run it", train=True))
