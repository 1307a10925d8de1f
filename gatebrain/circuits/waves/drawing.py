"""A waveform as a picture. A column begins at a clock's rising edge, and shows what followed it."""

from collections.abc import Sequence

from rich.cells import cell_len

from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.waves.signals import Signal, readings
from gatebrain.errors import printable
from gatebrain.ui.canvas import Canvas, abbreviated
from gatebrain.ui.palette import Palette, ink

NARROWEST_COLUMN = 4
LONGEST_NAME, LONGEST_NUMBER = 16, 20
LEVELS, EDGES = "▁━", "┓┏"  # half a line high, so that a 1 does not touch the 0 above it
CHANGE, WRONG = "╳", "✗"


class Waveform:
    """As many clocks as fit in `width`, up to the clock `last`."""

    def __init__(self, live: LiveCircuit, signals: Sequence[Signal], width: int, last: int) -> None:
        self.signals, self.width = signals, width
        longest = max(cell_len(name) for name in ("clock", *(signal.name for signal in signals)))
        self.left = 1 + min(longest, LONGEST_NAME)
        room, oldest = width - self.left, live.history.first
        # One clock more is read than is shown, to know whether the first begins with an edge.
        self._read = range(max(oldest, last - max(1, room // NARROWEST_COLUMN)), last + 1)
        self._readings = readings(live, signals, self._read)
        self.step = self._column_width()
        self.columns = max(1, room // self.step)
        self.clocks = range(max(oldest, last + 1 - self.columns), last + 1)

    def _column_width(self) -> int:
        """Room for an edge, the longest number, and a mark."""
        largest = max((max(got) for got, _ in self._readings), default=0)
        return max(NARROWEST_COLUMN, 2 + len(_digits(largest)))

    def picture(self, palette: Palette, has_numbers: bool = True) -> Canvas:
        canvas = Canvas(self.width, has_numbers + 1 + len(self.signals))
        if has_numbers:
            self._number(canvas, palette)
        self._draw_clock(canvas, int(has_numbers), palette)
        for y, (signal, reading) in enumerate(zip(self.signals, self._readings), has_numbers + 1):
            self._draw_signal(canvas, y, signal, reading, palette)
        return canvas

    def _x(self, clock: int) -> int:
        return self.left + self.step * (clock - self.clocks.start)

    def _number(self, canvas: Canvas, palette: Palette) -> None:
        every = 1 + len(str(self.clocks[-1])) // self.step
        for clock in self.clocks:
            if clock % every == 0 and self._x(clock) + len(str(clock)) <= self.width:
                canvas.write(self._x(clock), 0, str(clock), ink(palette.muted))

    def _draw_clock(self, canvas: Canvas, y: int, palette: Palette) -> None:
        high = self.step // 2
        pulse = EDGES[1].ljust(high, LEVELS[1]) + EDGES[0].ljust(self.step - high, LEVELS[0])
        wave = "".join(pulse if clock else LEVELS[0] * self.step for clock in self.clocks)
        canvas.write(0, y, "clock".ljust(self.left) + wave, ink(palette.muted))

    def _draw_signal(
        self, canvas: Canvas, y: int, signal: Signal, reading: list[list[int]], palette: Palette
    ) -> None:
        canvas.write(0, y, abbreviated(printable(signal.name), self.left - 1), ink(palette.text))
        got, ideal = reading
        for clock in self.clocks:
            now = clock - self._read.start
            value, has_changed = got[now], now > 0 and got[now] != got[now - 1]
            if len(signal.nets) == 1:
                text = (EDGES[value] * has_changed).ljust(self.step, LEVELS[value])
            elif has_changed or clock == self.clocks.start:
                text = ((CHANGE if has_changed else "═") + _digits(value)).ljust(self.step, "═")
            else:
                text = "═" * self.step
            colour = palette.high if value else palette.low
            if value != ideal[now]:
                text, colour = text[:-1] + WRONG, palette.bad
            canvas.write(self._x(clock), y, text, ink(colour))


def _digits(number: int) -> str:
    """Of a very long number, the last ones."""
    text = str(number)
    return text if len(text) <= LONGEST_NUMBER else f"…{text[1 - LONGEST_NUMBER :]}"
