"""Drives the app through Textual's Pilot, by keys, clicks and what is on screen."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import partial
from math import inf

from textual import events
from textual.keys import _character_to_key, key_to_character

from gatebrain.app.main import Gatebrain, open_session

PATIENCE = 30  # seconds


class Threads(ThreadPoolExecutor):
    """It knows which of the app's background jobs are not done."""

    def __init__(self):
        super().__init__()
        self.jobs = set()

    def submit(self, work, *arguments):
        job = super().submit(work, *arguments)
        if isinstance(work, partial):  # from to_thread; on Windows, Textual's timers come here too
            self.jobs.add(job)
        return job


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app, self.session = pilot, pilot.app, pilot.app.session
        self.threads = Threads()
        asyncio.get_running_loop().set_default_executor(self.threads)

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        """The screen and any messages over it, as one line."""
        notes = [note.message for note in self.app._notifications]
        return " ".join(" ".join(self.lines + notes).split())

    async def settle(self):
        """Let the app finish what it has begun. Pilot would sleep until the processor is idle."""
        for _ in range(6):  # a sweep or a long training never ends
            for _ in range(30):  # a message takes a turn of the loop for each widget it passes
                await asyncio.sleep(0)
            await self.pilot.pause(0)
            jobs, self.threads.jobs = self.threads.jobs, set()
            if not jobs:
                return
            waiting = list(map(asyncio.wrap_future, jobs))
            for job in waiting:
                job.add_done_callback(lambda job: job.cancelled() or job.exception())
            await asyncio.wait(waiting, timeout=1)  # a test may hold a job up on purpose

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        await self.settle()
        while not condition():
            assert time.monotonic() < deadline, "\n".join(["The screen shows:", *self.lines])
            await self.pilot.pause(0.002)

    async def keys(self, *keys):
        for key in keys:
            name = _character_to_key(key) if len(key) == 1 else key
            self.app.post_message(events.Key(name, key if len(key) == 1 else key_to_character(key)))
            await self.settle()

    async def sees(self, *texts):
        def is_shown():
            shown = self.text if texts else ""
            return all(text in shown for text in texts)

        await self.until(is_shown)

    async def press(self, keys, *expected):
        await self.keys(*keys.split())
        await self.sees(*expected)

    async def type(self, text, *expected):
        await self.keys(*text, "enter")
        await self.sees(*expected)

    async def click(self, text, *expected):
        await self.sees(text)
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)
        x = line.index(text) + len(text) // 2
        style = self.app.screen.get_style_at(x, y)
        for kind in (events.MouseMove, events.MouseDown, events.MouseUp):
            self.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False, style=style))
            await self.settle()
        await self.sees(*expected)

    async def train(self, *expected, key="space"):
        self.app.session.chosen_speed = inf
        await self.keys(key)
        await self.until(lambda: self.session.brain.epochs and not self.session.is_training)
        await self.sees(*expected)


@asynccontextmanager
async def opened(size=(80, 24), **what):
    async with Gatebrain(open_session(**what)).run_test(size=size) as pilot:
        user = Driver(pilot)
        await user.settle()
        yield user
