"""Lessons: short experiments, each run with one key."""

from asyncio import to_thread

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from gatebrain.display.palette import ink
from gatebrain.lessons.experiments import Experiment, experiments
from gatebrain.tables.reading import read_table
from gatebrain.tui.flows import flow
from gatebrain.tui.page import Go, Open, Page
from gatebrain.tui.session import Work
from gatebrain.tui.widgets.picture import Picture
from gatebrain.tui.widgets.rows import Rows


class LessonsPage(Page):
    """The list of lessons, beside the chosen one's text."""

    HEADING = "Lessons"
    ABOUT = """Choose a lesson and press Enter. One with a single recipe runs in Train; one with
    several runs them side by side in Compare, over many seeds. Press 8 to come back to the text."""
    AUTO_FOCUS = "#lessons"
    BINDINGS = [Binding("enter,space", "run", "Run it", key_display="⏎")]

    def body(self) -> ComposeResult:
        self.all = list(experiments().values())
        self.list = Rows(lambda n: Text(self.all[n].name), "lessons", "Lessons")
        self.list.show(len(self.all))
        self.text = Picture(self._text, "text", "Lesson", scrolls=True)
        yield Horizontal(self.list, self.text, classes="fill")

    @property
    def lesson(self) -> Experiment:
        return self.all[self.list.cursor]

    def prepare(self) -> None:
        self.text.caption(
            self.lesson.title,
            f"Enter runs it in {'Compare' if self.lesson.variants[1:] else 'Train'}",
        )

    def _text(self, width: int, height: int) -> Text:
        parts = [
            Text.assemble((f"{heading}\n", ink(self.palette.accent, bold=True)), words)
            for heading, words in self.lesson.sections.items()
        ]
        if self.has_class("-tall"):
            for label, recipe, _ in self.lesson.variants:
                settings = ", ".join(f"{name} {recipe.text(name)}" for name in recipe.changes())
                parts.append(
                    Text.assemble((f"{label}: ", "bold"), (settings, ink(self.palette.muted)))
                )
        return Text("\n\n").join(parts)

    def on_rows_moved(self) -> None:
        self.text.scroll_home(animate=False)
        self.redraw()

    @on(Rows.Clicked)
    def _click(self, event: Rows.Clicked) -> None:
        if event.again:
            self.action_run()

    @flow
    async def action_run(self) -> None:
        first, *others = self.lesson.variants
        if others:
            self.session.lesson_to_compare = self.lesson.name
            self.post_message(Go("compare"))
        else:
            work = await to_thread(
                Work.fresh, read_table(*first.table), first.recipe, self.lesson.name
            )
            self.post_message(Open(work, "Run it", train=True))
