"""Drives the app through Textual's Pilot, by keys, clicks and what is on screen."""

from contextlib import asynccontextmanager
from math import inf

from gatebrain.tui.app import Gatebrain
from gatebrain.tui.session import Session


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app, self.session = pilot, pilot.app, pilot.app.session

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        """The screen and any messages over it, as one line."""
        notes = [note.message for note in self.app._notifications]
        return " ".join(" ".join(self.lines + notes).split())

    async def until(self, condition):
        for _ in range(600):
            await self.pilot.pause(0.005)
            if condition():
                return
        raise AssertionError("\n".join(["Gave up waiting. The screen shows:", *self.lines]))

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.text for text in texts))

    async def press(self, keys, *expected):
        await self.pilot.press(*keys.split())
        await self.sees(*expected)

    async def type(self, text, *expected):
        await self.pilot.press(*text, "enter")
        await self.sees(*expected)

    async def click(self, text, *expected):
        await self.sees(text)
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(line.index(text) + len(text) // 2, y))
        await self.sees(*expected)

    async def train(self, *expected):
        self.app.session.chosen_speed = inf
        await self.pilot.press("space")
        await self.until(lambda: self.session.brain.epochs and not self.session.is_training)
        await self.sees(*expected)


@asynccontextmanager
async def opened(size=(80, 24), **what):
    async with Gatebrain(Session.opening(**what)).run_test(size=size) as pilot:
        await pilot.pause()
        yield Driver(pilot)
