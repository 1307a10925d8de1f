"""Train: the error plot beside the answers."""

from asyncio import to_thread
from math import inf

import numpy as np
from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical

from gatebrain.course.experiment_text import READ_ON_KEY, ExperimentText
from gatebrain.inspect.network.settings import with_more_neurons
from gatebrain.inspect.surfaces.picture import gate_surfaces, plane_picture
from gatebrain.inspect.surfaces.plane import Plane
from gatebrain.ui import sentences
from gatebrain.ui.answer_map import has_map
from gatebrain.ui.answers import RowFormat, gate_grid
from gatebrain.ui.flows import flow
from gatebrain.ui.keys import (
    FIGURE_KEY,
    GATES_KEY,
    NEURON_KEYS,
    RESTART_KEY,
    REWIND_KEYS,
    SPEED_KEYS,
    STEP_KEY,
    TRAIN_KEYS,
    UNDO_KEYS,
    hidden,
)
from gatebrain.ui.map_picture import brain_maps
from gatebrain.ui.page import Page, Restart
from gatebrain.ui.palette import ink
from gatebrain.ui.plot import Plot, Series, brain_series, invite
from gatebrain.ui.widgets.picture import Picture
from gatebrain.ui.widgets.rows import Rows
from gatebrain.ui.work import Work

SORTED_ABOVE = 64  # in longer tables, the wrong rows come first


class TrainPage(Page):
    """The screen that trains the brain. `cursor` is the epoch under the mouse, if any."""

    HEADING = "Train"
    ABOUT = """Press space, and the network goes through its table again and again; each pass is an
    epoch. The plot shows its error, and beside it is what it answers now: ✓ is within the
    tolerance of the target, ~ is on the right side of 0.5 but not yet that close, and ✗ is wrong.
    A ? is undecided: within 0.001 of 0.5. A * marks rows that are held out of training.

    A truth table of 3 to 6 inputs is also drawn as a Karnaugh map, in which neighbouring cells
    differ in one input. Below it is the shortest expression of the present answers. Each product
    has a letter, which marks its group of cells. A - is a row that the table does not care about.

    If the error stops falling, the rescue steps in, most often by redrawing the least useful
    hidden neuron. A ▲ under the plot shows when. A △ marks a gentle start: after an edit, the
    steps are short at first. A ◆ marks a change of the rate or the penalty, made in Inspect.
    The last run stays as a dotted line, and the mouse reads exact values
    off both.

    ← and →, or a click on the plot, rewind: every screen then shows the brain as it was at that
    epoch. Press > to return to the end, or space to train on from there."""
    AUTO_FOCUS = ""
    BINDINGS = [
        *TRAIN_KEYS,
        READ_ON_KEY,
        STEP_KEY,
        RESTART_KEY,
        Binding("n", "app.restart(1)", "New seed", tooltip="Start again from other random weights"),
        *SPEED_KEYS,
        Binding(
            "o", "app.options", "Options", tooltip="Epochs, rate, tolerance, seed and the network"
        ),
        Binding("l", "scale", "Log/linear", show=False, tooltip="Switch the plot's scale"),
        Binding("left", "app.wind(-1)", "Rewind", key_display="←→", tooltip="See it earlier"),
        Binding("right", "app.wind(1)", "Wind on", show=False),
        *hidden(*REWIND_KEYS),
        *NEURON_KEYS,
        Binding("Z", "next_map", "Output", tooltip="Draw the next output's map"),
        FIGURE_KEY,
        GATES_KEY,
        *UNDO_KEYS,
    ]
    log_scale = True
    cursor: int | None = None
    first_map = 0  # which output's
    _was_training = False

    def body(self) -> ComposeResult:
        self.chart = Picture(self._plot, "plot", "Error")
        self.reading = ExperimentText(is_one_run=True)
        self.rows = Rows(
            lambda n: self.format.line(int(self.order[n])), "rows", "What it answers now", False
        )
        self.maps = Picture(
            lambda w, h: brain_maps(self.brain, self.first_map, w, h, self.palette), "maps", "Map"
        )
        with Horizontal(classes="fill"):
            yield self.chart
            with Vertical(id="answers"):
                yield Picture(
                    lambda w, h: gate_grid(self.brain, w, h, self.palette),
                    "grid",
                    "What it answers now",
                )
                yield Picture(
                    lambda w, h: gate_surfaces(self.brain, w, h, self.palette),
                    "surfaces",
                    "Between 0 and 1: A across, B up",
                )
                yield self.rows
                yield Picture(self._surface, "surface", "Its answer everywhere")
                yield self.maps
        yield Picture(self._status, "status")
        yield self.reading

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "next_map":
            return has_map(self.brain.table) and self.brain.shape[-1] > 1
        return action != "read_on" or self.session.state.experiment is not None

    def action_read_on(self) -> None:
        self.reading.read_on()

    def action_next_map(self) -> None:
        self.first_map = (self.first_map + 1) % self.brain.shape[-1]
        self.redraw()

    def follow(self) -> None:
        self.reading.follow(self.state.experiment)
        has_just_started = self.state.is_training and not self._was_training
        self._was_training = self.state.is_training
        if has_just_started or (self.cursor or 0) > self._last_epoch:
            self.cursor = None
        if self.focused is None and not self.brain.knows_gates:
            self.rows.focus()

    def prepare(self) -> None:
        brain, scale = self.brain, "log" if self.log_scale else "linear"
        self.set_class(brain.knows_gates, "gates")
        self.set_class(brain.input_count <= 2, "plane")
        self.chart.caption(f"Error: {brain.loss.title} ({scale} scale)")
        self._prepare_maps()
        if not brain.knows_gates:
            self._prepare_rows()

    def _prepare_maps(self) -> None:
        inputs, outputs = self.brain.input_count, self.brain.shape[-1]
        is_cramped = self.has_class("guided", "-short")  # a lesson's text has the map's room
        is_mapped = has_map(self.brain.table) and not is_cramped
        self.set_class(is_mapped, "mapped")
        self.set_class(is_mapped and inputs >= 5, "wide-map")
        self.set_class(is_mapped and inputs == 6, "tall-map")
        self.maps.caption("Karnaugh map", f"{outputs} outputs" if outputs > 1 else "")

    def _prepare_rows(self) -> None:
        brain, remark = self.brain, ""
        self.order = np.arange(len(brain.table))
        if len(brain.table) > SORTED_ABOVE:
            scores = filter(None, [brain.score, brain.held_out_score])
            wrong = np.concatenate([score.wrong for score in scores])
            self.order = np.concatenate([wrong, np.delete(self.order, wrong)])
            remark = "furthest rows first" if brain.table.quantities else "wrong rows first"
        self.format = RowFormat(brain.table, self.rows.text_width, self.palette, brain)
        self.rows.caption("What it answers now", remark)
        self.rows.show(len(self.order), self.format.header)
        has_picture = self.has_class("plane") or self.has_class("mapped")
        share = 4 if self.has_class("mapped") else 3
        self.rows.styles.max_height = (
            min(len(self.order) + 3, self.size.height // share) if has_picture else None
        )

    @property
    def _series(self) -> list[Series]:
        series, previous = brain_series(self.state.latest, self.palette), self.state.previous
        if previous is not None:
            curve, other_loss = previous.history.error, previous.loss is not self.brain.loss
            label = f"last run ({previous.loss.title})" if other_loss else "last run"
            series.append(Series(label, curve.epochs, curve.errors, self.palette.muted, 3))
        return series

    @property
    def _last_epoch(self) -> int:
        """A far longer last run is cut short, or it would squash this one flat."""
        previous, epochs = self.state.previous, self.state.latest.epochs
        return max(epochs, min(previous.epochs, max(200, 3 * epochs)) if previous else 0)

    def _plot_of_size(self, width: int, height: int) -> Plot:
        return Plot(self._series, width, height, self.log_scale, max(self._last_epoch, 30))

    @property
    def _marked_epoch(self) -> int | None:
        is_rewound = self.brain is not self.state.latest
        return self.brain.epochs if is_rewound and self.cursor is None else self.cursor

    def _surface(self, width: int, height: int) -> RenderableType:
        return plane_picture(self.brain, Plane.first(self.brain.table), width, height, self.palette)

    def _plot(self, width: int, height: int) -> RenderableType:
        marks = self.state.latest.history.events
        canvas = self._plot_of_size(width, height).draw(self.palette, marks, self._marked_epoch)
        if not (self.state.latest.epochs or self.state.is_training or self.has_class("guided")):
            invite(canvas, "Press space to train" if width > 30 else "Press space", self.palette)
        return canvas

    def _status(self, width: int, height: int) -> Text:
        brain, palette, speed = self.brain, self.palette, self.state.speed
        if (epoch := self._marked_epoch) is None:
            pace = "flat out" if speed == inf else f"{speed:,.0f} epochs/s"
            figures = f"epoch {brain.epochs:,}   error {brain.error:.4g}   "
            score = f"typically {brain.score}" if brain.table.quantities else f"{brain.score} right"
            figures += f"{score}   speed {pace}"
        else:
            reached = [s for s in self._series if len(s.epochs) and s.epochs[-1] >= epoch]
            points = [(series.label, *series.at(epoch)) for series in reached]
            figures = f"at epoch {points[0][1] if points else epoch:,}:   "
            figures += "   ".join(f"{label} {error:.6g}" for label, _, error in points)
        if self.has_class("guided"):  # the lesson says what to make of them
            return Text(figures, ink(palette.text, bold=True))
        colour = palette.text
        if self.state.ending:
            colour = palette.good if brain.ending in ("learned", "converged") else palette.unsure
        return Text.assemble(
            (figures + "\n", ink(palette.text, bold=True)), (self._sentence(), ink(colour))
        )

    def _sentence(self) -> str:
        brain, state = self.brain, self.state
        if state.ending:
            next_step = {"learned": "Press 2 to ask it.", "stopped": "Space trains it further."}
            return f"{state.ending} {next_step.get(str(brain.ending), '')}"
        if brain is not state.latest:
            return f"Rewound: {brain.score.in_words}. Space trains on from here; > goes to the end."
        if not brain.epochs and not state.is_training:
            if self.session.work.edited:
                return "Its weights were set by hand."
            guesses = "Untrained: its weights are random, so its answers are guesses."
            run = self.session.work.run
            return (
                f"{guesses} {sentences.preset(run)}" if run and not brain.knows_gates else guesses
            )
        parts = ["Paused."] if state.is_paused else []
        parts.append("Learned." if brain.learned else f"Still {sentences.weakest(brain)}.")
        if not state.is_training:
            parts.append("Press space to train further.")
        parts += [sentences.events_note(brain), sentences.held_out_note(brain)]
        return " ".join(filter(None, parts))

    @flow
    async def action_figure(self) -> None:
        from gatebrain.inspect.figures.writing import write_figure

        await write_figure(self, self.state)

    def action_scale(self) -> None:
        self.log_scale = not self.log_scale
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        self.on_mouse_move(event)
        if self.cursor is not None:
            self.app.call_later(self.app.run_action, f"rewind_to({self.cursor})")

    @flow
    async def action_neurons(self, more: int) -> None:
        setup = with_more_neurons(self.brain, more)
        if setup.recipe != self.brain.recipe:
            self.post_message(Restart(await to_thread(Work.fresh, *setup)))

    def on_mouse_move(self, event: events.MouseEvent) -> None:
        region, cursor = self.chart.content_region, None
        if region.contains(event.screen_x, event.screen_y):
            epoch = self._plot_of_size(*region.size).epoch_at(event.screen_x - region.x)
            cursor = min(max(epoch, 0), self._last_epoch)
        if cursor != self.cursor:
            self.cursor = cursor
            self.redraw()
