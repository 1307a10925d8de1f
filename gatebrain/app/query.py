"""Query: ask the brain one row."""

from math import inf
from time import monotonic

import numpy as np
from rich.console import RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical

from gatebrain.brains.questions import parse_question, row_text
from gatebrain.errors import GatebrainError, shortened
from gatebrain.inspect.surfaces.picture import plane_picture
from gatebrain.inspect.surfaces.plane import Plane, span
from gatebrain.tables.gates import GATES
from gatebrain.tables.table import Table, to_bits
from gatebrain.ui import question as show
from gatebrain.ui.keys import REWIND_KEYS, STEP_KEY, TRAIN_KEYS, TYPE_KEY, hidden
from gatebrain.ui.page import Page
from gatebrain.ui.palette import ink
from gatebrain.ui.sentences import readiness
from gatebrain.ui.widgets.field import CommandField
from gatebrain.ui.widgets.picture import Picture
from gatebrain.ui.widgets.rows import Rows

A, B, OPCODES = 3, 4, 8


class QueryPage(Page):
    """The screen that asks the brain one `row`. The six gates get a layout of their own."""

    HEADING = "Query"
    ABOUT = """Choose a gate with ↑ and ↓, and flip its inputs with a and b or a click. The gate's
    3-bit opcode, A and B are fed to the network, and its raw output is rounded to a bit. You can
    also type a question, such as xor 1 0.

    ← and → slide the last input you touched between 0 and 1, where nothing was taught; the small
    picture shows the output over that whole square. For other tables, choose an input with ↑ and ↓
    and flip it with Enter."""
    AUTO_FOCUS = "#choices"
    BINDINGS = [
        Binding("a,A", f"flip({A})", "Flip A"),
        Binding("b,B", f"flip({B})", "Flip B"),
        Binding("enter", "flip_chosen", "Flip"),
        Binding("left", "slide(-1)", "Slide", key_display="←→", tooltip="Move an input by a tenth"),
        Binding("right", "slide(1)", "Slide up", show=False),
        TYPE_KEY,
        *(Binding(f"{c},{c.upper()}", f"begin('{c}')", show=False) for c in "xon"),
        *TRAIN_KEYS,
        *hidden(*REWIND_KEYS),
        *hidden(STEP_KEY),
    ]
    table: Table | None = None
    problem = ""
    touched = A
    flipped_a_at = -inf

    def body(self) -> ComposeResult:
        self.choices = Rows(self._choice, "choices", "Gate")
        self.field = CommandField("", "question")
        with Horizontal(classes="fill"):
            yield self.choices
            with Vertical(id="answer", classes="panel"):
                yield Picture(
                    lambda w, h: show.gate_picture(self.brain.answer(self.row), w, h, self.palette),
                    "gate",
                )
                yield Picture(
                    lambda w, h: show.gate_facts(self.brain, self.row, self.palette), "facts"
                )
                yield Picture(
                    lambda w, h: show.table_answer(self.brain, self.row, w, self.palette),
                    "outputs",
                    scrolls=True,
                )
            with Vertical(id="beside"):
                yield Picture(
                    lambda w, h: show.gate_rows(self.brain, self.row, self.palette),
                    "four",
                    "Its four rows",
                )
                yield Picture(self._surface, "square", "Between 0 and 1")
        yield Picture(self._notice, "notice")
        yield self.field

    def on_mount(self) -> None:
        self.query_one("#answer").border_title = "The network's answer"
        self.follow()

    def follow(self) -> None:
        table, gates = self.brain.table, self.brain.knows_gates
        if table is self.table:
            return
        self.table, self.problem, self.touched = table, "", A
        self.row = np.array([1.0, 0, 0, 1, 0]) if gates else table.inputs[0].astype(float)
        self.set_class(gates, "gates")
        self.choices.caption("Gate" if gates else "Inputs")
        self.choices.show(OPCODES if gates else len(table.fields))
        self.choices.cursor = 4 if gates else 0
        example = "xor 1 0" if gates else row_text(table, table.inputs[-1])
        self.field.placeholder = f"Press / and type a question, such as {example}"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("flip", "begin", "flip_chosen"):
            return self.brain.knows_gates == (action != "flip_chosen")
        return super().check_action(action, parameters)

    def _choice(self, index: int) -> Text:
        muted = ink(self.palette.muted)
        if self.table and not self.has_class("gates"):
            value = self.table.cells(self.row)[index]
            shown = shortened(value, 10) if isinstance(value, str) else f"{value:.4g}"
            name = f"{shortened(self.table.fields[index].name, 14):15}"
            return Text.assemble(name, (f"[{shown}]", ink(self.palette.high) if value else muted))
        if index < len(GATES):
            return Text.assemble((f"{GATES[index].label:5}", "bold"), (f"{index:03b}", muted))
        return Text(f"none {index:03b}", muted)

    def _surface(self, width: int, height: int) -> RenderableType:
        plane = Plane(tuple(self.row), A, B)
        return plane_picture(self.brain, plane, width, height, self.palette, cross=True)

    def _notice(self, width: int, height: int) -> Text:
        if self.problem:
            return Text(f"✗ {self.problem}", ink(self.palette.bad))
        warning = readiness(self.brain)
        return Text(f"{warning} Space trains it." if warning else "", ink(self.palette.unsure))

    def _set(self, column: int, value: float) -> None:
        self.row[column], self.touched, self.problem = value, column, ""
        self.redraw()

    def action_flip(self, column: int) -> None:
        self.flipped_a_at = monotonic() if column == A else -inf
        if self.brain.table.bit_columns[column]:
            self._set(column, float(self.row[column] <= 0.5))

    def action_flip_chosen(self) -> None:
        field = self.brain.table.fields[self.choices.cursor]
        if field.words:
            self.action_slide(1)
        else:
            self.action_flip(field.start)

    def action_slide(self, direction: int) -> None:
        column = self.touched
        if not self.brain.knows_gates:
            field = self.brain.table.fields[self.choices.cursor]
            if field.words:  # go on to the next word
                self.row[field.columns] = np.roll(self.row[field.columns], direction)
                self.redraw()
                return
            column = field.start
        low, high = span(self.brain.table, column)
        value = self.row[column] + direction * (high - low) / 10
        self._set(column, min(max(float(f"{round(value, 12):.6g}") + 0, low), high))

    @on(Rows.Moved)
    def _choose_gate(self) -> None:
        if self.brain.knows_gates:
            self.row[:3] = to_bits(np.array([self.choices.cursor]), 3)[0]
            self._set(self.touched, self.row[self.touched])

    @on(Rows.Clicked)
    def _click_input(self) -> None:
        if not self.brain.knows_gates:
            self.action_flip_chosen()

    @on(Picture.Picked)
    def _pick(self, event: Picture.Picked) -> None:
        if event.what[0] == "input":
            self.action_flip(event.what[1])
        elif event.what[0] == "corner":
            self.row[A] = event.what[1]
            self._set(B, event.what[2])

    def action_begin(self, letter: str) -> None:
        """Starting to type a gate's name goes to the box, without / first."""
        just_flipped_a = monotonic() - self.flipped_a_at < 1  # it was the a of "and"
        self.field.begin("an" if letter == "n" and just_flipped_a else letter)

    @on(CommandField.Submitted)
    def _ask(self) -> None:
        try:
            self.row, self.problem = parse_question(self.brain.table, [self.field.text]), ""
        except GatebrainError as error:
            self.problem = str(error)
        else:
            self.field.value = ""
            self.field.action_leave()
            if self.brain.knows_gates:
                self.choices.cursor = int((self.row[:3] > 0.5) @ [4, 2, 1])
        self.redraw()
