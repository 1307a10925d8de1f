"""Slow work, kept off the thread that draws and answers keys."""

import asyncio
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from time import perf_counter
from typing import Any, Generic, TypeVar

from textual.dom import DOMNode

Result = TypeVar("Result")


async def in_background(function: Callable[..., Result], *arguments: Any) -> Result:
    """Like asyncio.to_thread, but on a daemon thread, so that quitting never waits for it."""
    future: Future[Result] = Future()

    def call() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(function(*arguments))
            except Exception as error:
                future.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    return await asyncio.wrap_future(future)


async def give_way(seconds: float) -> None:
    """Sleep, and again while waking late shows that the screen has work of its own."""
    for _ in range(10):
        due = perf_counter() + seconds
        await asyncio.sleep(seconds)
        if perf_counter() < due + 0.0015:
            return
        seconds = 0.001


class Latest(Generic[Result]):
    """A slow result that follows a changing question. Questions asked meanwhile are skipped."""

    def __init__(self, owner: DOMNode, on_result: Callable[[], object], rest: float = 0.15) -> None:
        self.owner, self.on_result, self.rest = owner, on_result, rest
        self.result: Result | None = None
        self._wanted: tuple[Hashable, Callable[[], Result]] | None = None
        self._running = False

    def ask(self, key: Hashable, compute: Callable[[], Result]) -> Result | None:
        """The last result, which may be for an earlier key."""
        if self._wanted is None or self._wanted[0] != key:
            self._wanted = key, compute
            if not self._running:
                self._running = True
                self.owner.run_worker(self._follow)  # type: ignore[arg-type]
        return self.result

    async def _follow(self) -> None:
        answered = None
        while self._wanted and self._wanted is not answered:
            answered = self._wanted
            self.result = await in_background(answered[1])
            self.on_result()
            await asyncio.sleep(self.rest)
        self._running = False
