"""Slow work, kept off the thread that draws and answers keys."""

import asyncio
from collections.abc import Callable, Hashable
from time import perf_counter
from typing import Generic, TypeVar

from textual.dom import DOMNode

Result = TypeVar("Result")


TURNS = 20  # of the event loop; a message takes one for each widget that it passes
KEY_SECONDS = 0.04  # about as long as a key takes to be answered and painted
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
