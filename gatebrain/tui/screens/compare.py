"""Compare: one setting varied, over many seeds."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from time import perf_counter

import numpy as np
from rich.console import RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Label

from gatebrain.analysis.sweeps import SweepResult
from gatebrain.display import sweeps as show
from gatebrain.display.answers import bar
from gatebrain.display.diagram import window
from gatebrain.display.palette import ink
from gatebrain.display.plot import invite
from gatebrain.errors import GatebrainError, counted, shortened
from gatebrain.lessons import Lesson
from gatebrain.tui.background import give_way, in_background
from gatebrain.tui.page import TYPE_KEY, Page
from gatebrain.tui.screens.compare_subject import Subject
from gatebrain.tui.session import Work
from gatebrain.tui.widgets.field import CommandField
from gatebrain.tui.widgets.picture import Picture

SLICE, FRAME = 0.015, 0.2  # seconds
SETTINGS_SHOWN = 6


class ComparePage(Page):
    HEADING = "Compare"
    ABOUT = """One run can be luck. Here one setting is varied, and many seeds are trained for each
    value, on the lesson or the table and options that the header names. Press / to say what to
    vary, such as hidden=2,4,10 or optimizer=adam,sgd (part values with ; if they hold commas:
    hidden=8;8,8), then Enter.

    "learned" counts the seeds that learned, and "rescued" those where the rescue stepped in.
    "median" and "95%" are the epochs that the learners took. "error" is the mean absolute error at
    the end, which can be compared between losses. Choose a setting with ↑ ↓ and a seed with ← →,
    and Enter replays that very run in Train."""
    AUTO_FOCUS = ""
    BINDINGS = [
        Binding("space", "run", "Train", tooltip="Train every seed of every setting"),
        Binding("space", "cancel", "Cancel"),
        TYPE_KEY,
        Binding("up", "setting(-1)", "Setting", key_display="↑↓"),
        Binding("down", "setting(1)", "Next setting", show=False),
        Binding("left", "seed(-1)", "Seed", key_display="←→"),
        Binding("right", "seed(1)", "Next seed", show=False),
        Binding("f", "failure", "Find failure", tooltip="Go to the next seed that did not learn"),
        Binding("enter", "open", "Open in Train"),
        Binding("b", "this_brain", "This brain", tooltip="Compare the current brain's recipe"),
        Binding("w", "write", "Write file", tooltip="As .csv or .json"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.results: list[SweepResult] = []
        self.job: Iterator[None] | None = None
        self.subject = self._last_brain = Subject.of_brain(self.brain)  # what space compares
        self.shown: Subject | None = None  # what the results are of
        self.chosen, self.seed, self.problem = 0, 0, ""
        self.vary = CommandField(
            "a setting and its values, such as hidden=2,4,10", "vary", "hidden=4,6,10"
        )
        self.seeds = CommandField("100", "seeds", "100")
        self.chart = Picture(self._plot, "curves", show.ERROR_TITLE)

    def body(self) -> ComposeResult:
        yield Horizontal(Label("Vary"), self.vary, Label("Seeds"), self.seeds, id="question")
        yield self.chart
        yield Picture(self._table, "results")
        yield Picture(self._status, "progress")

    def update(self) -> None:
        """Follow the brain whenever the user gives it another table or recipe."""
        if (current := Subject.of_brain(self.brain)) != self._last_brain:
            self.subject = self._last_brain = current

    def standing(self) -> tuple[list[str], Text]:
        subject = self.shown or self.subject
        return [], Text.assemble((shortened(subject.title, 56), "bold"))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("run", "cancel"):
            return (self.job is None) == (action == "run")
        if action == "this_brain":
            return self.subject != self._last_brain
        return bool(self.results) or action not in ("setting", "seed", "failure", "open", "write")

    def _plot(self, width: int, height: int) -> RenderableType:
        canvas = show.sweep_plot(self.results, width, height, self.palette)
        if not self.results:
            invite(canvas, "Press space to compare", self.palette)
        return canvas

    def _table(self, width: int, height: int) -> RenderableType:
        if not self.results:
            return Text()
        shown = window(len(self.results), SETTINGS_SHOWN, self.chosen)
        return show.sweep_table(self.results, self.palette, self.chosen, shown)

    def _status(self, width: int, height: int) -> Text:
        if self.problem or not self.results:
            return Text(self.problem and f"✗ {self.problem}", ink(self.palette.bad))
        done, total = sum(r.seeds for r in self.results), sum(r.wanted for r in self.results)
        if self.job:
            filled, rest = bar(done / total, 30)
            return Text.assemble(
                (filled, ink(self.palette.accent)), f"{rest} {done:,} of {total:,} runs"
            )
        result = self.results[self.chosen]
        ending, epochs, rescued = result.outcome(self.seed)
        outcome = f"{ending} after {counted(epochs, 'epoch')}" if ending else "not run"
        text = Text("Cancelled. " * (done < total), ink(self.palette.unsure))
        seed = f"Seed {result.recipe.seed + self.seed} of {result.label}"
        text.append(f"{seed}: {outcome}{', rescued' * rescued}.", ink(self.palette.text))
        if self.shown != self.subject:
            text.append(f"\nSpace now compares {self.subject.title}.", ink(self.palette.unsure))
        return text

    @on(CommandField.Submitted)
    def action_run(self) -> None:
        self.set_focus(None)
        typed = self.seeds.text
        seeds = int(typed) if typed.isdecimal() and len(typed) < 20 else 0
        self.host.attempt(self._sweep, self.subject, seeds, self.vary.text)

    def run_lesson(self, lesson: Lesson) -> None:
        self.update()
        self.subject, self.vary.value, self.seeds.value = (
            Subject.of_lesson(lesson),
            "",
            str(lesson.seeds),
        )
        self.action_run()

    def action_this_brain(self) -> None:
        self.subject = Subject.of_brain(self.brain)
        self.redraw()

    async def _sweep(self, subject: Subject, seeds: int, vary: str) -> None:
        try:
            results = await in_background(subject.sweeps, seeds, vary)
        except GatebrainError as error:
            self.problem = str(error)
            return
        self.results, self.shown, self.chosen, self.seed, self.problem = results, subject, 0, 0, ""
        self.job = job = chain.from_iterable(result.train() for result in results)
        next_frame = 0.0
        while self.job is job:
            if perf_counter() > next_frame:
                next_frame = perf_counter() + FRAME
                self.host.redraw()
            await give_way(0.001)
            if await in_background(_advance, job) and self.job is job:
                self.job = None

    def action_cancel(self) -> None:
        self.job = None
        self.redraw()

    def action_setting(self, by: int) -> None:
        self.chosen = (self.chosen + by) % len(self.results)
        self.redraw()

    def action_seed(self, by: int) -> None:
        self.seed = (self.seed + by) % self.results[self.chosen].wanted
        self.redraw()

    def action_failure(self) -> None:
        failed = self.results[self.chosen].failures
        if len(failed):
            self.action_seed(
                int(failed[np.searchsorted(failed, self.seed, "right") % len(failed)]) - self.seed
            )
        else:
            self.host.tell("No seed of this setting failed.")

    @on(Picture.Picked)
    def _pick(self, event: Picture.Picked) -> None:
        if event.what[0] == "setting":
            self.action_setting(event.what[1] - self.chosen)

    def action_open(self) -> None:
        self.host.attempt(self._open, self.results[self.chosen])

    async def _open(self, result: SweepResult) -> None:
        recipe = result.recipe.but({"seed": result.recipe.seed + self.seed})
        lesson = self.shown.lesson if self.shown else None
        if await self.host.open_in_train(
            "Open it", partial(Work.fresh, result.table, recipe, lesson)
        ):
            self._last_brain = Subject.of_brain(self.session.brain)  # looking is not choosing
            self.host.pacer.play()

    def action_write(self) -> None:
        self.host.attempt(
            self.host.write_file,
            "Write these results to which file? End it in .csv or .json.",
            "sweep.csv",
            lambda path: (show.sweep_json if path.suffix.lower() == ".json" else show.sweep_csv)(
                self.results
            ),
            ".json",
        )


def _advance(job: Iterator[None]) -> bool:
    """Work for a moment, and say whether the job is finished."""
    deadline = perf_counter() + SLICE
    return all(perf_counter() < deadline for _ in job)
