"""The panel that shows a clocked circuit's wires over time."""

from collections.abc import Callable

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.style import Style

from gatebrain.circuits.waves.drawing import WRONG, Waveform
from gatebrain.circuits.waves.signals import Signal, signals_of
from gatebrain.circuits.workbench.state import Workbench
from gatebrain.ui.canvas import Canvas
from gatebrain.ui.themes import palette_of
from gatebrain.ui.widgets.picture import Picture

FEWEST_ROWS = 6  # while there is no room for these, clocks' numbers give way to another row
CLOCKS_A_NOTCH = 3  # of the mouse's wheel


class WaveformPanel(Picture):
    """The clock, any watched wires and the ports, up to the latest clock unless scrolled back."""

    FOCUS_ON_CLICK = False  # the arrows stay with the picture
    BINDINGS = [
        Binding("left", "move(-1)", "Earlier, later", key_display="←→"),
        Binding("right", "move(1)", show=False),
        Binding("pageup,shift+left", "turn(-1)", show=False),
        Binding("pagedown,shift+right", "turn(1)", show=False),
        Binding("up", "rows(-1)", "Rows", key_display="↑↓"),
        Binding("down", "rows(1)", show=False),
        Binding("home", "oldest", "Oldest"),
        Binding("end", "now", "Now"),
    ]

    def __init__(self, bench: Workbench, changed: Callable[[], object]) -> None:
        super().__init__(self._draw, "waveform", "Clocks")
        self.bench, self.changed, self.can_focus = bench, changed, True
        # Each place is kept with what it is a place in, and is forgotten when that is replaced.
        self._scrolled_back: tuple[object, int] = None, 0
        self._scrolled_down: tuple[object, int] = None, 0
        self._frame: object = None
        self._drawn: tuple[object, Waveform, Canvas] | None = None

    @property
    def signals(self) -> list[Signal]:
        return signals_of(self.bench.circuit, self.bench.watched)

    @property
    def wanted_height(self) -> int:
        """With its border, the clocks' numbers, and the clock."""
        return 4 + len(self.signals) if self.bench.circuit.wiring.is_clocked else 0

    def _rows(self) -> range:
        """The signals that are in view."""
        count, room = len(self.signals), self.size.height - 2
        if room < min(count, FEWEST_ROWS):
            room += 1
        picks, top = self._scrolled_down
        top = max(0, min(top, count - room)) if picks == self.bench.watched else 0
        return range(top, min(count, top + room))

    def _last_clock(self) -> int:
        live, (history, last) = self.bench.live, self._scrolled_back
        if history is not live.history:
            return live.clocks
        return max(last, live.history.first)

    def _waveform(self) -> tuple[Waveform, Canvas]:
        live, rows, palette = self.bench.live, self._rows(), palette_of(self.app)
        signals, last = self.signals[rows.start : rows.stop], self._last_clock()
        width, has_numbers = self.size.width, len(rows) + 2 <= self.size.height
        key = live.history, live.changes, signals, last, width, has_numbers, palette
        if self._drawn is None or self._drawn[0] != key:
            waveform = Waveform(live, signals, width, last)
            self._drawn = key, waveform, waveform.picture(palette, has_numbers)
        return self._drawn[1:]

    def _draw(self, width: int, height: int) -> Canvas:
        return self._waveform()[1]

    def redraw(self) -> None:
        super().redraw()
        if self.is_shown and self.size.width:
            self._label_frame()

    def _label_frame(self) -> None:
        live, rows, (waveform, canvas) = self.bench.live, self._rows(), self._waveform()
        clocks, count = waveform.clocks, len(self.signals)
        title = f"Clocks {clocks[0]:,} to {clocks[-1]:,}" if clocks[1:] else f"Clock {clocks[0]:,}"
        if clocks[-1] < live.clocks:
            title += f" of {live.clocks:,}"
        if clocks[0] == live.history.first > 0:
            title += " (the oldest kept)"
        if any(WRONG in line for line in canvas.characters):
            title += f" · {WRONG} not as ideal gates"
        # Each word keeps its place as the panel scrolls, so that it can be clicked again.
        buttons = {"b watch a wire": "screen.watch"}
        if len(clocks) <= live.clocks:
            buttons = {"◂ earlier": "turn(-1)", "later ▸": "turn(1)"} | buttons
        if len(rows) < count:
            title += f" · rows {rows.start + 1} to {rows.stop} of {count}"
            buttons = {"▴ up": f"rows({-len(rows)})", "▾ down": f"rows({len(rows)})"} | buttons
        if len(buttons) > 1:
            buttons = {"tab here to scroll": "take_focus"} | buttons
        if (title, buttons) != self._frame:
            self._frame, self.border_title = (title, buttons), Content(title)
            self.border_subtitle = Content(" · ").join(
                Content.styled(text, Style.from_meta({"@click": action}))
                for text, action in buttons.items()
            )

    # Scrolling

    def _end_at(self, last: int) -> None:
        """Not so far back that the panel is partly empty."""
        live = self.bench.live
        last = max(last, live.history.first + self._waveform()[0].columns - 1)
        self._scrolled_back = live.history if last < live.clocks else None, last
        self.redraw()

    def action_move(self, clocks: int) -> None:
        self._end_at(self._last_clock() + clocks)

    def action_turn(self, pages: int) -> None:
        self.action_move(pages * len(self._waveform()[0].clocks))

    def action_oldest(self) -> None:
        """Earlier numbers may be longer, so that fewer clocks fit."""
        for _ in range(2):
            self._end_at(0)

    def action_now(self) -> None:
        self._end_at(self.bench.live.clocks)

    def action_rows(self, by: int) -> None:
        self._scrolled_down = list(self.bench.watched), max(0, self._rows().start + by)
        self.redraw()

    def action_take_focus(self) -> None:
        self.focus()

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.action_move(-CLOCKS_A_NOTCH)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.action_move(CLOCKS_A_NOTCH)
