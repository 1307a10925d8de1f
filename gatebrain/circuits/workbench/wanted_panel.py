"""The panel that shows what is wanted of the design, and how the design does."""

from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path

import numpy as np
from rich.text import Text
from textual import events
from textual.binding import Binding

from gatebrain.circuits import stimulus
from gatebrain.circuits.against import replay
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.expected import Expected
from gatebrain.circuits.judging import Judgement, ideal_outputs
from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.targets import file_of
from gatebrain.circuits.workbench.notices import without_folder
from gatebrain.circuits.workbench.state import Workbench
from gatebrain.circuits.workbench.wanted import Judge, Wish, target_files, target_text, wish_of
from gatebrain.circuits.workbench.wanted_rows import Sheet
from gatebrain.errors import GatebrainError, shortened
from gatebrain.tables.table import Array
from gatebrain.ui.background import SlowValue
from gatebrain.ui.palette import ink
from gatebrain.ui.themes import palette_of
from gatebrain.ui.widgets.picture import Picture

OWN_TABLE_BITS = 10  # of a longer truth table, only the part round the present inputs is shown
QUICK_GATES, QUICK_ROWS = 1000, 1024  # up to these, judging is done between a key and its redraw
NARROWEST, MESSAGE_WIDTH = 21, 27
STRIP_LINES = 3

Finding = Sheet | str  # rows, or why there are none


class WantedPanel(Picture):
    """The target's rows, or with no target the design's own truth table."""

    BINDINGS = [
        Binding("up,left", "move(-1)", "Row", key_display="↑↓", tooltip="Set the inputs to a row"),
        Binding("down,right", "move(1)", "Next row", show=False),
        Binding("pageup", "page(-1)", "Page up", show=False),
        Binding("pagedown", "page(1)", "Page down", show=False),
        Binding("home", "move(-1000000000)", "First row", show=False),
        Binding("end", "move(1000000000)", "Last row", show=False),
        Binding("enter", "next_wrong", "Next ✗", tooltip="Go to the next row that is wrong"),
    ]

    def __init__(self, bench: Workbench, changed: Callable[[], object]) -> None:
        super().__init__(self._draw, "wanted", "Wanted")
        self.bench, self.changed, self.can_focus = bench, changed, True
        self.verdict = Text()  # for the header, such as "design 6/8"
        self.wanted_width = 0  # with its border; 0 hides it
        self.finding: Finding = ""
        self.marked: int | None = None  # the row that has the present inputs
        self._cursor = 0  # the row that was last chosen or marked
        self._first = 0  # the first row in view, once the mouse's wheel has moved them
        self._in_view: int | None = None  # till then, the row in the middle
        self._judge = Judge()
        self._answered: Hashable = None
        self._matched: object = None
        self._slow: SlowValue[tuple[Hashable, Finding]] = SlowValue(self, changed, rest=0)
        self._replayed: SlowValue[LiveCircuit | None] = SlowValue(self, self._take_replay, rest=0)
        self._replaying: object = None

    def watched_files(self) -> list[Path]:
        return target_files(self.bench)

    @property
    def sheet(self) -> Sheet | None:
        return self.finding if isinstance(self.finding, Sheet) else None

    # Judging

    def prepare(self) -> None:
        """Judge the design, if it or its target has changed."""
        bench, circuit, text = self.bench, self.bench.circuit, target_text(self.bench)
        is_small = len(circuit.wiring.operations) <= QUICK_GATES and not circuit.wiring.remembers
        if bench.loaded.problem and (text or self.wanted_width):
            self._find(bench.loaded.problem, lambda: "Mend the text (e) to see the rows.", True)
        elif text:
            wish = wish_of(bench, text)
            kept = self._judge.kept_rows(wish, circuit)
            is_quick = is_small and kept is not None and len(kept.inputs) <= QUICK_ROWS
            self._find((wish, circuit), partial(self._judged, wish, circuit), is_quick)
        elif circuit.inputs and circuit.outputs and not circuit.wiring.remembers:
            inputs = self._present_inputs()
            held = inputs[stimulus.counting_order(circuit)[:-OWN_TABLE_BITS]].tobytes()
            self._find((held, circuit), partial(_own_table, circuit, inputs), is_small)
        else:
            self.finding, self.wanted_width, self._answered = "", 0, None
        self._mark_present_row()
        self._describe(text)

    def _find(self, question: Hashable, find: Callable[[], Finding], is_quick: bool) -> None:
        if question == self._answered:
            return
        if is_quick:
            self.finding = find()
        elif self._slow.result and self._slow.result[0] == question:
            self.finding = self._slow.result[1]
        else:  # the old rows are not left up, since they may say that a wrong design is right
            self._slow.ask(question, lambda: (question, find()))
            self.finding, self._answered = "Working it out…", None
            self.wanted_width = self.wanted_width or MESSAGE_WIDTH
            return
        self._answered = question
        self.wanted_width = max(NARROWEST, self.sheet.width + 2) if self.sheet else MESSAGE_WIDTH

    def _judged(self, wish: Wish, circuit: Circuit) -> Finding:
        try:
            judgement = self._judge(wish, circuit)
        except GatebrainError as error:
            return without_folder(str(error), self.bench)
        return Sheet(circuit, judgement.expected.inputs, judgement.given, judgement)

    @property
    def judgement(self) -> Judgement | None:
        return self.sheet.judgement if self.sheet else None

    def _describe(self, target: str) -> None:
        """The header's verdict, and the border's words."""
        bench, sheet, palette = self.bench, self.sheet, palette_of(self.app)
        whose = f" of {shortened(bench.circuit.name, 12)}" if bench.inside else ""
        if not target:
            inputs = len(bench.circuit.inputs)
            part = f"{len(sheet):,} of 2^{inputs} rows" if sheet and inputs > OWN_TABLE_BITS else ""
            self.caption(f"Truth table{whose}" if whose else "Its truth table", part)
            self.verdict = Text()
            return
        name = Path(target).name if file_of(target, bench.folder) else target
        title = f"Wanted{whose}: {shortened(name, 40)}"
        if sheet is None or (judgement := sheet.judgement) is None:
            words, colour, remark = "not judged" if self._answered else "…", palette.unsure, ""
        else:
            words, remark = _score(judgement), ""
            colour = palette.good if judgement.passes else palette.unsure
            if wrong := len(judgement.wrong_rows):
                colour, remark = palette.bad, f"{sheet.legend or f'{wrong:,} wrong'} · next ✗"
            elif judgement.passes:
                remark = "sample all ✓" if judgement.expected.is_sampled else "all ✓"
            else:
                remark = judgement.doubts[0].sentence
        self.caption(title, remark)
        self.verdict = Text.assemble((f"design {words}", ink(colour, bold=True)))

    # The present row

    def _present_inputs(self) -> Array:
        return np.array(list(self.bench.live.inputs.values()), np.uint8)

    def _mark_present_row(self) -> None:
        sheet, live, inputs = self.sheet, self.bench.live, self._present_inputs()
        if self._matched == (state := (sheet, inputs.tobytes(), live.clocks)):
            return
        self._matched, self.marked = state, None
        if sheet is None:
            return
        rows = np.flatnonzero((sheet.inputs == inputs).all(axis=1)).tolist()
        if live.circuit.wiring.is_clocked:
            rows = [r for r in rows if (sheet.times[r].clocks if sheet.times else r) == live.clocks]
        if rows:
            self.marked = self._cursor = self._cursor if self._cursor in rows else rows[0]
        elif sheet.judgement and len(sheet.judgement.wrong_rows):
            self._cursor = int(sheet.judgement.wrong_rows[0])
        self._in_view = self._cursor = min(self._cursor, len(sheet) - 1)

    def choose(self, row: int) -> None:
        """Set the inputs to a row's. A design that remembers is taken through those before it."""
        sheet, bench = self.sheet, self.bench
        if sheet is None:
            return
        self._in_view = self._cursor = row = max(0, min(row, len(sheet) - 1))
        self._matched = None
        if sheet.judgement and bench.circuit.wiring.remembers:
            self._replaying = request = object()
            live = LiveCircuit(bench.circuit, bench.gates, bench.mode)
            expected = sheet.judgement.expected
            self._replayed.ask(request, partial(self._replay, request, live, expected, row))
        else:
            bench.live.set(dict(zip(bench.circuit.inputs, sheet.inputs[row].tolist())))
            self.changed()

    def _replay(
        self, request: object, live: LiveCircuit, expected: Expected, row: int
    ) -> LiveCircuit | None:
        for reached in replay(live, expected):
            if request is not self._replaying:
                break
            if reached == row:
                return live
        return None

    def _take_replay(self) -> None:
        if live := self._replayed.result:
            self._replaying = None
            if live.circuit is self.bench.circuit:
                self.bench.live = live
            self.changed()

    def on_unmount(self) -> None:
        self._replaying = None

    # Keys and clicks

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "next_wrong":
            return bool(len(self._wrong_rows))
        return self.sheet is not None

    @property
    def _wrong_rows(self) -> Array:
        judgement = self.sheet.judgement if self.sheet else None
        return judgement.wrong_rows if judgement else np.empty(0, int)

    @property
    def _is_at_cursor(self) -> bool:
        return self.marked is not None or self._replaying is not None

    def action_move(self, by: int) -> None:
        self.choose(self._cursor + (by if self._is_at_cursor or abs(by) > 1 else 0))

    def action_page(self, by: int) -> None:
        self.choose(self._cursor + by * len(self._rows_in_view()))

    def action_next_wrong(self) -> None:
        if len(wrong := self._wrong_rows):
            later = wrong[wrong >= self._cursor + self._is_at_cursor]
            self.choose(int(later[0] if len(later) else wrong[0]))

    def on_picture_picked(self, event: Picture.Picked) -> None:
        event.stop()
        self.choose(event.what[1])

    def on_click(self, event: events.Click) -> None:
        if event.y == self.outer_size.height - 1:  # the border, which says "next ✗"
            self.action_next_wrong()

    def on_mouse_scroll_down(self) -> None:
        self._scroll_rows(1)

    def on_mouse_scroll_up(self) -> None:
        self._scroll_rows(-1)

    def _scroll_rows(self, by: int) -> None:
        self._first, self._in_view = self._rows_in_view().start + by, None
        self.redraw()

    # Drawing

    def _goes_across(self, sheet: Sheet) -> bool:
        return self.size.height <= STRIP_LINES or sheet.width > self.size.width

    def _rows_in_view(self) -> range:
        if (sheet := self.sheet) is None:
            return range(0)
        if self._goes_across(sheet):
            room = sheet.most_across(self.size.width)
        else:
            room = self.size.height - len(sheet.heading(palette_of(self.app)))
        first = self._first
        if self._in_view is not None:
            first = self._in_view - room // 2
        first = max(0, min(first, len(sheet) - room))
        return range(first, min(len(sheet), first + room))

    def _draw(self, width: int, height: int) -> Text:
        palette, rows = palette_of(self.app), self._rows_in_view()
        if isinstance(sheet := self.finding, str):
            return Text(sheet, ink(palette.unsure if self._answered else palette.muted))
        if self._goes_across(sheet):
            lines = sheet.across(rows, self.marked, width, palette)
        else:
            lines = sheet.down(rows, self.marked, palette)
        return Text("\n", no_wrap=True, overflow="ellipsis").join(lines)


def _own_table(circuit: Circuit, inputs: Array) -> Sheet:
    rows = stimulus.counting_rows(circuit, min(len(inputs), OWN_TABLE_BITS), inputs)
    return Sheet(circuit, rows, ideal_outputs(circuit, rows))


def _score(judgement: Judgement) -> str:
    words = [f"{judgement.right}/{judgement.compared}"]
    if judgement.expected.is_sampled:
        words.append("sampled")
    if judgement.doubts and not len(judgement.wrong_rows):
        words.append(f"({judgement.doubts[0].label})")
    return " ".join(words)
