"""A clock that ticks by itself, at a speed that can be watched."""

from collections.abc import Callable

from gatebrain.circuits.computer.machine import LiveComputer
from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.workbench.state import Workbench
from gatebrain.ui.background import pace

SPEEDS = (1, 2, 4, 8, 20, 100, 1000)  # clocks a second


class Ticker:
    """The running clock. It stops when a program ends, or the circuit is changed."""

    def __init__(self, bench: Workbench) -> None:
        self.bench, self.speed = bench, 8
        self._live: LiveCircuit | None = None

    @property
    def is_running(self) -> bool:
        return self._live is self.bench.live and not _has_ended(self._live)

    def start(self) -> None:
        self._live = self.bench.live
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
        self.bench.live.clock()
        return 1


def _has_ended(live: LiveCircuit) -> bool:
    return isinstance(live, LiveComputer) and live.has_ended
