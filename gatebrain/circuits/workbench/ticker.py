"""A clock that ticks by itself, at a speed that can be watched."""

from collections.abc import Callable
from math import inf
from time import perf_counter

from gatebrain.circuits.computer.machine import LiveComputer
from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.workbench.state import Workbench
from gatebrain.ui.background import SLICE, pace

SPEEDS = (1, 2, 4, 8, 20, 100, 1000, 10_000, inf)  # clocks a second


class Ticker:
    """The running clock. It stops when a program ends, or the circuit is changed."""

    def __init__(self, bench: Workbench, before_tick: Callable[[], object] = int) -> None:
        self.bench, self.before_tick = bench, before_tick
        self.speed: float = 8
        self._at_once = 1  # as many clocks as fit between two keys
        self._live: LiveCircuit | None = None

    @property
    def is_running(self) -> bool:
        return self._live is self.bench.live and not _has_ended(self._live)

    @property
    def speed_text(self) -> str:
        return "full speed" if self.speed == inf else f"{self.speed:,} a second"

    def start(self) -> None:
        self._live, self._at_once = self.bench.live, 1
        if _has_ended(self._live):
            self._live.restart()

    def stop(self) -> None:
        self._live = None

    def change_speed(self, direction: int) -> None:
        self.speed = SPEEDS[max(0, min(SPEEDS.index(self.speed) + direction, len(SPEEDS) - 1))]

    async def run(self, redraw: Callable[[], object]) -> None:
        await pace(self._tick, lambda: self.is_running, redraw, lambda: self.speed)
        self.stop()

    def _tick(self, most: float) -> int:
        self.before_tick()
        live, started = self.bench.live, perf_counter()
        # The built-in computer must stop at the very clock at which it halts.
        clocks = 1 if isinstance(live, LiveComputer) else int(min(most, self._at_once))
        live.run(clocks)
        fitting = clocks * 2 * SLICE / max(perf_counter() - started, 1e-6)
        self._at_once = max(1, int(min(fitting, 2 * self._at_once)))
        return clocks


def _has_ended(live: LiveCircuit) -> bool:
    return isinstance(live, LiveComputer) and live.has_ended
