"""Slow work, kept off the thread that draws and answers keys."""

import asyncio
from collections.abc import Callable, Hashable
from inspect import isawaitable
from math import inf
from time import perf_counter
from typing import Generic, TypeVar

from textual.dom import DOMNode

Result = TypeVar("Result")


TURNS = 20  # of the event loop; a message takes one for each widget that it passes
KEY_SECONDS = 0.04  # about as long as a key takes to be answered and painted
FRAME, SLICE = 1 / 25, 0.004  # seconds between redraws, and of work between keys
_last_key = 0.0


def note_key() -> None:
    global _last_key
    _last_key = perf_counter()


async def give_way(seconds: float = 0) -> None:
    """Let the screen do what it has to, and wait a moment longer if a key has just been pressed.

    It never measures how long a sleep took, since Windows's timer ticks only every 15.6 ms.
    """
    await asyncio.sleep(seconds)
    for _ in range(TURNS):
        await asyncio.sleep(0)
    if (left := _last_key + KEY_SECONDS - perf_counter()) > 0:
        await asyncio.sleep(left)


async def pace(
    work: Callable[[float], int],
    is_wanted: Callable[[], bool],
    redraw: Callable[[], object],
    speed: Callable[[], float] = lambda: inf,
    frame: float = FRAME,
    on_thread: bool = False,
) -> None:
    """Do a long job in slices between keys, and redraw once a frame and at the end.

    `work(most)` does a little of the job, but no more than `most` units (epochs, clocks, files),
    and says how many it did. `speed()` is in units a second. `redraw` may be async.
    """

    def work_a_moment(most: float) -> int:
        done, deadline = 0, perf_counter() + SLICE
        while most - done >= 1 and is_wanted() and perf_counter() < deadline:
            done += work(most - done)
        return done

    async def show() -> None:
        if isawaitable(showing := redraw()):
            await showing

    due, then, next_frame, unseen = 1.0, perf_counter(), 0.0, 0
    while is_wanted():
        now, rate = perf_counter(), speed()
        # A job that falls behind makes up a quarter of a second at most.
        due = inf if rate == inf else min(due + (now - then) * rate, rate / 4 + 1)
        done = await asyncio.to_thread(work_a_moment, due) if on_thread else work_a_moment(due)
        due, then, unseen = due - done, now, unseen + done
        if not is_wanted():
            break
        if unseen and perf_counter() >= next_frame:
            await show()
            # However slow the drawing is, the work gets half a frame.
            next_frame, unseen = max(now + frame, perf_counter() + frame / 2), 0
        await give_way(0 if due >= 1 else 0.01)
    await show()
    await give_way()


class SlowValue(Generic[Result]):
    """A slow result that follows a changing question. Questions asked meanwhile are skipped."""

    def __init__(self, owner: DOMNode, on_result: Callable[[], object], rest: float = 0.15) -> None:
        self.owner, self.on_result, self.rest = owner, on_result, rest
        self.result: Result | None = None
        self._wanted: tuple[Hashable, Callable[[], Result]] | None = None
        self._running = False

    def ask(self, key: Hashable, compute: Callable[[], Result]) -> None:
        """Have `result` worked out, unless `key` is as last time. Till then it is the old one."""
        if self._wanted is None or self._wanted[0] != key:
            self._wanted = key, compute
            if not self._running:
                self._running = True
                self.owner.run_worker(self._follow)  # type: ignore[arg-type]

    async def _follow(self) -> None:
        answered = None
        while self._wanted and self._wanted is not answered:
            answered = self._wanted
            self.result = await asyncio.to_thread(answered[1])
            self.on_result()
            await asyncio.sleep(self.rest)
        self._running = False
