"""Drives the session's training run at a speed that can be watched."""

import asyncio
from collections.abc import Callable
from math import inf
from time import perf_counter

from gatebrain.brains.advice import find_advice
from gatebrain.brains.brain import Brain
from gatebrain.brains.run import Run
from gatebrain.errors import GatebrainError
from gatebrain.tui.background import give_way, in_background
from gatebrain.tui.session import Session, Work, scored

SPEEDS = (1, 2, 5, 10, 20, 50, 200, 1000, inf)  # epochs a second
FRAME, SLICE, BACKGROUND_SLICE = 1 / 25, 0.004, 0.15  # seconds
LIGHT_WORK = 10**7  # a longer epoch would delay keys, so it runs in the background


class Pacer:
    def __init__(
        self, session: Session, on_change: Callable[[], object], on_error: Callable[[str], object]
    ) -> None:
        self.session, self.on_change, self.on_error = session, on_change, on_error
        self.chosen_speed: float | None = None
        self._playing: Work | None = None  # swapping the session's work stops the play
        self._steps = 0
        self._shown: Brain | None = None
        self._wake = asyncio.Event()

    @property
    def playing(self) -> bool:
        return self._playing is self.session.work

    @property
    def speed(self) -> float:
        """Unless one is chosen: slow enough to follow at first, then ever quicker."""
        run = self.session.work.run
        if self.chosen_speed or run is None:
            return self.chosen_speed or 10
        return max(10, run.cohort.epoch / 3) if _is_light(run) else inf

    def change_speed(self, direction: int) -> None:
        faster = [speed for speed in SPEEDS if speed > self.speed] or [inf]
        slower = [speed for speed in SPEEDS if speed < self.speed] or [SPEEDS[0]]
        self.chosen_speed = faster[0] if direction > 0 else slower[-1]

    def play(self) -> None:
        self._playing = self.session.work
        self._wake.set()

    def pause(self) -> None:
        work = self.session.work
        if self.playing and work.run and _is_light(work.run):
            self._publish(work, work.run)  # it may be ahead of the last frame
        self._playing, self._steps = None, 0

    def step(self) -> None:
        self._playing, self._steps = None, self._steps + 1
        self._wake.set()

    async def drive(self) -> None:
        """The one task that trains, so no two ever touch a run at once."""
        while True:
            await self._wake.wait()
            self._wake.clear()
            try:
                while self.playing or self._steps:
                    await self._leg(self.session.work)
            except GatebrainError as error:
                self.pause()
                self.on_error(str(error))
            self.on_change()

    async def _leg(self, work: Work) -> None:
        """Train `work` until it ends, is paused or is replaced."""
        if work.run is None or work.run.ending:
            brain = work.brain
            work.run = await in_background(Run, brain.table, brain.recipe, brain)
            work.advice, work.repeatable = None, False
        run, work.switched_off = work.run, {}
        owed, then, next_frame = 1.0, perf_counter(), 0.0
        while self.session.work is work and (self.playing or self._steps):
            now = perf_counter()
            owed, then = min(owed + (now - then + 1e-9) * self.speed, self.speed / 4 + 1), now
            if not self.playing:
                owed, self._steps = 1, self._steps - 1
            if owed >= 1 and not _is_light(run):
                done, work.brain = await in_background(_advance_and_score, run, owed)
            else:
                done = _advance(run, owed, SLICE)
            owed -= done
            work.seconds += perf_counter() - now
            if run.ending:
                self._steps, self._playing = 0, None if self._playing is work else self._playing
            if perf_counter() >= next_frame or not self.playing:
                next_frame = perf_counter() + FRAME
                self._publish(work, run)
            await give_way(0.001 if owed >= 1 else 0.01)
            if run.ending:
                break
        if self._playing is work and not self.playing:  # so that an undo does not seem to resume it
            self._playing = None
        self._publish(work, run)
        if run.ending:
            self._advising = asyncio.create_task(self._advise(work, run))

    async def _advise(self, work: Work, run: Run) -> None:
        advice = await in_background(find_advice, run)
        if advice and work.run is run:
            work.advice = advice
            self.on_change()

    def _publish(self, work: Work, run: Run) -> None:
        if (work.brain.epochs, work.brain.ending) != (run.epoch, run.ending):
            work.brain = run.brain()
        if work.brain is not self._shown:
            self._shown = work.brain
            self.on_change()


def _is_light(run: Run) -> bool:
    return run.cost < LIGHT_WORK


def _advance(run: Run, epochs: float, seconds: float) -> int:
    done, deadline = 0, perf_counter() + seconds
    while done + 1 <= epochs and not run.ending and perf_counter() < deadline:
        run.step()
        done += 1
    return done


def _advance_and_score(run: Run, epochs: float) -> tuple[int, Brain]:
    return _advance(run, epochs, BACKGROUND_SLICE), scored(run.brain())
