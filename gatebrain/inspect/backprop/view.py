"""One step of learning, page by page."""

from functools import partial

import numpy as np
from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from gatebrain.brains.brain import MAX_WEIGHT, Brain
from gatebrain.brains.questions import row_text
from gatebrain.inspect.backprop.explanation import Explanation, number
from gatebrain.inspect.backprop.pages import pages
from gatebrain.inspect.backprop.picture import step_picture
from gatebrain.inspect.backprop.step import BackpropStep
from gatebrain.inspect.backprop.text import section_text
from gatebrain.inspect.backprop.worksheet import worksheet
from gatebrain.inspect.view import ROW_KEYS, View
from gatebrain.ui.background import SlowValue
from gatebrain.ui.flows import ask, complain, flow, write_file
from gatebrain.ui.palette import ink
from gatebrain.ui.scene import Scene
from gatebrain.ui.widgets.picture import Picture

DIGITS = 3
LEAST_WORKING = 8  # lines, with the border


class BackpropView(View):
    """The network, lit where the page speaks of it, over the page's working."""

    HELP = "Backprop: one step of learning, page by page."
    STYLES = """
    #step-picture { height: 5; padding: 0 1; }
    #step-working { padding-left: 1; scrollbar-gutter: stable; }
    #step-applied { height: auto; padding: 0 1; }
    """
    BINDINGS = [
        Binding("enter", "page(1)", "Next", tooltip="The next page of the step"),
        Binding("backspace", "page(-1)", "Back"),
        *ROW_KEYS,
        Binding("y", "apply", "Apply", tooltip="Change the weights as this step says"),
        Binding("w", "write", "Write", tooltip="A Markdown worksheet, with or without answers"),
    ]
    _page = 0  # counted round and round
    _applied: tuple[BackpropStep, Brain] | None = None

    def compose(self) -> ComposeResult:
        self.working: SlowValue[Text] = SlowValue(self, self.redraw, rest=0)
        self.picture = Picture(self._picture, "step-picture")
        self.text = Picture(
            lambda w, h: self.working.result or Text(), "step-working", "Backprop", scrolls=True
        )
        self.outcome = Picture(self._outcome, "step-applied")
        self.outcome.display = False
        yield from (self.picture, self.text, self.outcome)

    def prepare(self) -> None:
        self.explanation = Explanation(BackpropStep(self.brain, self.selection.row), DIGITS)
        every = pages(self.explanation)
        self.index = self._page % len(every)
        self.shown = every[self.index]
        title = f"{self.index + 1}/{len(every)} {self.shown.section.title}"
        self.text.caption(title, self.explanation.limits or self.explanation.title)
        has_room = self.size.height > 2 * LEAST_WORKING
        text = partial(section_text, self.shown.section, self.palette, DIGITS, has_room)
        self.working.ask((self.brain, self.selection.row, self.index, self.palette, has_room), text)
        self.outcome.display = self._applied is not None and self._applied[1] is self.brain
        wanted = max(max(self.brain.shape) + 1, self.size.height // 2)
        self.picture.styles.height = max(0, min(wanted, self.size.height - LEAST_WORKING))

    def stage(self, scene: Scene) -> None:
        self._page = scene.page

    def on_resize(self) -> None:
        self.redraw()

    def _picture(self, width: int, height: int) -> RenderableType:
        return step_picture(self.explanation, self.shown, width, height, self.palette)

    def _outcome(self, width: int, height: int) -> RenderableType:
        if self._applied is None:
            return Text()
        step, after = self._applied
        old, new = step.error, step.error_of(after.network)
        row = row_text(after.table, after.table.inputs[step.row])
        colour = self.palette.good if new < old else self.palette.unsure
        return Text(f"Applied: the error on {row} {change_text(old, new)}.", ink(colour, bold=True))

    def action_apply(self) -> None:
        step = BackpropStep(self.brain, self.selection.row)
        with np.errstate(all="ignore"):
            network = step.updated
        if not np.abs(network.parameters).max() < MAX_WEIGHT:
            complain(self, "This step would make the weights too large. Lower the learning rate.")
            return
        after = self.brain.with_network(network)
        self._applied = step, after
        if self.inspector.session.brain is self.brain:  # training may have gone on meanwhile
            self.inspector.edit(lambda work: (after, {}))

    def action_page(self, by: int) -> None:
        self._page = self.index + by
        self.text.scroll_home(animate=False)
        self.redraw()

    @flow
    async def action_write(self) -> None:
        explanation = Explanation(self.explanation.step)
        kinds = {"blank": "for a student to fill in", "answers": "with all the working"}
        if kind := await ask(self, "Which worksheet?", choices=kinds, placeholder=None):
            question, name = "Write it to which file?", f"worksheet-{kind}.md"
            await write_file(
                self, question, name, lambda _: worksheet(explanation, kind == "answers")
            )


def change_text(old: float, new: float) -> str:
    """With more digits than usual, if it takes more to show the change."""
    for digits in range(DIGITS, 10):
        before, after = number(old, digits), number(new, digits)
        if before != after:
            return f"{'fell' if new < old else 'rose'} from {before} to {after}"
    return f"stayed at {number(old, DIGITS)}"
