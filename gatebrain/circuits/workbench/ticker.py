"""A clock that ticks by itself, at a speed that can be watched."""

from collections.abc import Callable
from time import perf_counter

from textual.widget import Widget

from gatebrain.circuits.computer.machine import LiveComputer
from gatebrain.circuits.live import LiveCircuit

SPEEDS = (1, 2, 4, 8, 20, 100, 1000)  # clocks a second
FRAME, SLICE = 1 / 25, 0.012  # seconds


class Ticker:
    """It stops when a program ends."""

    def __init__(self, owner: Widget, on_tick: Callable[[], object]) -> None:
        self.on_tick, self.speed = on_tick, 8
        self.live: LiveCircuit | None = None  # while it runs
        self._timer = owner.set_interval(FRAME, self._tick, pause=True)
        self._due = 0.0

    def start(self, live: LiveCircuit) -> None:
        if _has_ended(live):
            live.restart()
        self.live, self._due = live, 0.0
        self._timer.resume()

    def stop(self) -> None:
        self.live = None
        self._timer.pause()

    def change_speed(self, direction: int) -> None:
        self.speed = SPEEDS[max(0, min(SPEEDS.index(self.speed) + direction, len(SPEEDS) - 1))]

    def _tick(self) -> None:
        clocks, self._due = divmod(self._due + self.speed * FRAME, 1)
        deadline = perf_counter() + SLICE
        for _ in range(int(clocks)):
            if self.live and perf_counter() < deadline:
                self.live.clock()
                if _has_ended(self.live):
                    self.stop()
        if clocks:
            self.on_tick()


def _has_ended(live: LiveCircuit) -> bool:
    return isinstance(live, LiveComputer) and live.has_ended
