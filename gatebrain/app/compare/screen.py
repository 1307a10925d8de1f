"""Compare: one setting varied, over many seeds."""

from asyncio import to_thread
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from rich.console import RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Label

from gatebrain.app.compare import results as show
from gatebrain.app.compare.comparison import Comparison
from gatebrain.course.experiment_text import READ_ON_KEY, ExperimentText
from gatebrain.course.experiments import experiments
from gatebrain.errors import GatebrainError, counted, shortened
from gatebrain.inspect import figures
from gatebrain.training.sweeps import SweepResult
from gatebrain.ui.answers import bar
from gatebrain.ui.background import pace
from gatebrain.ui.diagram import window
from gatebrain.ui.flows import flow, tell, write_file
from gatebrain.ui.keys import TYPE_KEY
from gatebrain.ui.page import Open, Page
from gatebrain.ui.palette import ink
from gatebrain.ui.plot import invite
from gatebrain.ui.session import Session
from gatebrain.ui.widgets.field import CommandField
from gatebrain.ui.widgets.picture import Picture
from gatebrain.ui.work import Work

SETTINGS_SHOWN = 6
ON_RESULTS = ("setting", "seed", "failure", "details", "open", "write")  # actions that need some


class ComparePage(Page):
    """The screen that runs a sweep, a moment at a time so that it can be cancelled."""

    HEADING = "Compare"
    ABOUT = """One run can be luck. Here one setting is varied, and many seeds are trained for each
    value, on the experiment or the table and options that the header names. Press / to say what to
    vary, such as hidden=2,4,10 or optimizer=adam,sgd (part values with ; if they hold commas:
    hidden=8;8,8), then Enter. An experiment's own settings stay in the list, above the new ones.

    "learned" counts the seeds that learned; on measurements, "converged" counts those that found
    the pattern. "median" is how many epochs the middle one of them took. "error" is the mean
    absolute error at the end, which can be compared between losses.
    Press i for two more columns: the seeds that were rescued, and the epochs within which 95% of
    the learners were done. Choose a setting with ↑ ↓ and a seed with ← →, and Enter replays that
    very run in Train."""
    AUTO_FOCUS = ""
    BINDINGS = [
        Binding("p", "run", "Run", tooltip="Train every seed of every setting"),
        Binding("p", "cancel", "Stop"),
        TYPE_KEY,
        READ_ON_KEY,
        Binding("up", "setting(-1)", "Setting", key_display="↑↓"),
        Binding("down", "setting(1)", "Next setting", show=False),
        Binding("left", "seed(-1)", "Seed", key_display="←→"),
        Binding("right", "seed(1)", "Next seed", show=False),
        Binding("f", "failure", "Find failure", tooltip="Go to the next seed that did not learn"),
        Binding("i", "details", "Details", tooltip="More columns, or fewer"),
        Binding("enter", "open", "Open in Train"),
        Binding(
            "backspace", "this_brain", "This brain", tooltip="Compare the current brain's recipe"
        ),
        Binding("w", "write", "Write file", tooltip="The numbers, or a figure"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.results: list[SweepResult] = []
        self.is_brief = True
        self.tallies: list[show.Tally] = []
        self.job: Iterator[None] | None = None
        self.subject = self._last_brain = self._of_brain()  # what p compares
        self.shown: Comparison | None = None  # what the results are of
        self._opened: Comparison | None = None  # looking at one seed does not change the subject
        self.chosen, self.seed, self.problem = 0, 0, ""
        self.vary = CommandField(
            "a setting and its values, such as hidden=2,4,10", "vary", "hidden=4,6,10"
        )
        self.seeds = CommandField("100", "seeds", "100")
        self.chart = Picture(self._plot, "curves", show.ERROR_TITLE)
        self.reading = ExperimentText()

    def _of_brain(self) -> Comparison:
        state = self.session.state
        return Comparison.of_brain(state.brain, state.experiment)

    def body(self) -> ComposeResult:
        yield Horizontal(Label("Vary"), self.vary, Label("Seeds"), self.seeds, id="question")
        yield self.chart
        yield Picture(self._table, "results")
        yield Picture(self._status, "progress")
        yield self.reading

    def follow(self) -> None:
        """Follow the brain whenever the user gives it another table or recipe.

        Trying options on one of an experiment's runs does not end that experiment."""
        current, subject = self._of_brain(), self.subject
        is_same_experiment = len(subject.recipes) > 1 and current.experiment == subject.experiment
        if current not in (self._last_brain, self._opened) and not is_same_experiment:
            subject = current
        self._last_brain = current
        self._choose(subject)

    def _choose(self, subject: Comparison) -> None:
        self.subject = subject
        self.reading.follow(subject.experiment)

    def standing(self) -> tuple[list[str], Text]:
        subject = self.shown or self.subject
        return [], Text.assemble((shortened(subject.title, 56), "bold"))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("run", "cancel"):
            return (self.job is None) == (action == "run")
        if action == "read_on":
            return self.reading.display
        if action == "this_brain":
            return self.subject != self._last_brain
        return bool(self.results) or action not in ON_RESULTS

    def _plot(self, width: int, height: int) -> RenderableType:
        canvas = show.sweep_plot(self.tallies, width, height, self.palette)
        if not self.results:
            invite(canvas, "Press p to run the comparison", self.palette)
        return canvas

    def _table(self, width: int, height: int) -> RenderableType:
        if not self.results:
            return Text()
        shown = window(len(self.results), SETTINGS_SHOWN, self.chosen)
        return show.sweep_table(self.tallies, self.palette, self.chosen, shown, self.is_brief)

    def _status(self, width: int, height: int) -> Text:
        if self.problem or not self.results:
            return Text(self.problem and f"✗ {self.problem}", ink(self.palette.bad))
        done, total = sum(s.seeds for s in self.tallies), sum(r.wanted for r in self.results)
        if self.job:
            filled, rest = bar(done / total, 30)
            return Text.assemble(
                (filled, ink(self.palette.accent)), f"{rest} {done:,} of {total:,} runs"
            )
        result = self.results[self.chosen]
        ending, epochs, rescued = result.outcome(self.seed)
        outcome = f"{ending} after {counted(epochs, 'epoch')}" if ending else "not run"
        if rescued:
            outcome += ", rescued"
        text = Text("Cancelled. " if done < total else "", ink(self.palette.unsure))
        seed = f"Seed {result.recipe.seed + self.seed} of {result.label}"
        text.append(f"{seed}: {outcome}.", ink(self.palette.text))
        if self.shown != self.subject:
            text.append(f"\np now compares {self.subject.title}.", ink(self.palette.unsure))
        return text

    @on(CommandField.Submitted)
    def action_run(self) -> None:
        self.set_focus(None)
        typed = self.seeds.text
        seeds = int(typed) if typed.isdecimal() and len(typed) < 20 else 0
        self._sweep(self.subject, seeds, self.vary.text)

    def on_mount(self) -> None:
        self.watch(self.session, "experiment_to_compare", self._run_experiment)

    def _run_experiment(self, name: str | None) -> None:
        if name is not None:
            experiment = experiments()[name]
            self._last_brain = self._of_brain()
            self._choose(Comparison.of_experiment(experiment))
            self.vary.value, self.seeds.value = "", str(experiment.seeds)
            self.action_run()

    def action_read_on(self) -> None:
        self.reading.read_on()

    def action_this_brain(self) -> None:
        self._choose(self._of_brain())
        self.redraw()

    @flow
    async def _sweep(self, subject: Comparison, seeds: int, vary: str) -> None:
        try:
            results = await to_thread(subject.sweeps, seeds, vary)
        except GatebrainError as error:
            self.problem = str(error)
            self.redraw()
            return
        self.tallies = await to_thread(show.tallies, results)
        self.results, self.shown, self.chosen, self.seed, self.problem = results, subject, 0, 0, ""
        self.job = job = chain.from_iterable(result.train() for result in results)
        self.redraw()
        is_done = False

        def train(most: float) -> int:
            nonlocal is_done
            is_done = next(job, "done") == "done"
            return 1

        async def count() -> None:
            tallies = await to_thread(show.tallies, results)
            if self.results is results:
                self.tallies, self.job = tallies, None if is_done else self.job
                self.redraw()

        await pace(train, lambda: self.job is job and not is_done, count, frame=0.2, on_thread=True)

    def action_details(self) -> None:
        self.is_brief = not self.is_brief
        self.redraw()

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
            tell(self, "No seed of this setting failed.")

    @on(Picture.Picked)
    def _pick(self, event: Picture.Picked) -> None:
        if event.what[0] == "setting":
            self.action_setting(event.what[1] - self.chosen)

    @flow
    async def action_open(self) -> None:
        result, experiment = (
            self.results[self.chosen],
            self.shown.experiment if self.shown else None,
        )
        recipe = result.recipe.but({"seed": result.recipe.seed + self.seed})
        work = await to_thread(Work.fresh, result.table, recipe, experiment)
        last = self.session.state
        if experiment and last.experiment == experiment and last.latest.epochs:
            work.previous = last.latest
        self._opened = Comparison.of_brain(work.brain, experiment)
        self.post_message(Open(work, "Open it", train=True))

    @flow
    async def action_write(self) -> None:
        def content(path: Path) -> str | bytes:
            if path.suffix.lower() in figures.STILL_ENDINGS:
                return bytes(figures.plot(self.results).as_bytes(path.suffix))
            as_text = show.sweep_json if path.suffix.lower() == ".json" else show.sweep_csv
            return as_text(self.results)

        question = "Write which file? Numbers: .csv or .json. A figure: .png, .svg or .pdf."
        await write_file(self, question, "sweep.csv", content, ".json", *figures.STILL_ENDINGS)
