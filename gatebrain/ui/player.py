"""Play, pause, step and rewind: training the session's brain at a speed that can be watched."""

import asyncio
from collections.abc import Callable
from functools import partial
from math import inf
from time import perf_counter

from gatebrain.brains.brain import Brain
from gatebrain.errors import GatebrainError
from gatebrain.training.advice import find_advice
from gatebrain.training.run import Run
from gatebrain.training.timeline import RecordedRun
from gatebrain.ui.background import give_way
from gatebrain.ui.session import Session
from gatebrain.ui.work import Work, scored

SPEEDS = (1, 2, 5, 10, 20, 50, 200, 1000, inf)  # epochs a second
FRAME, SLICE, BACKGROUND_SLICE = 1 / 25, 0.004, 0.15  # seconds
EPOCHS_AT_ONCE = 32


class Player:
    """Short epochs run in slices between keys, and long ones on a thread."""

    def __init__(self, session: Session, on_error: Callable[[str], object]) -> None:
        self.session, self.on_error = session, on_error
        self._steps = 0  # single epochs that have been asked for and not yet run
        self._winding_to: int | None = None
        self._wake = asyncio.Event()

    def play(self) -> None:
        self.session.set_training(True)
        self._wake.set()

    def pause(self) -> None:
        self._steps = 0
        self.session.set_training(False)

    def step(self) -> None:
        self._steps += 1
        self.session.set_training(False)
        self._wake.set()

    def rewind_to(self, epoch: int) -> None:
        self.pause()
        self._winding_to = epoch
        self._wake.set()

    def wind(self, direction: int) -> None:
        now = self.session.brain.epochs if self._winding_to is None else self._winding_to
        self.rewind_to(self.session.work.timeline.next_stop(now, direction))

    def change_speed(self, direction: int) -> None:
        now = self.session.speed
        if direction > 0:
            self.session.chosen_speed = min((s for s in SPEEDS if s > now), default=inf)
        else:
            self.session.chosen_speed = max((s for s in SPEEDS if s < now), default=SPEEDS[0])
        self.session.publish()

    @property
    def _is_wanted(self) -> bool:
        return self.session.is_training or self._steps > 0

    @property
    def has_work(self) -> bool:
        return self._winding_to is not None or self._is_wanted

    async def drive(self) -> None:
        """The one task that trains, so no two ever touch a run at once."""
        while True:
            await self._wake.wait()
            self._wake.clear()
            try:
                while self.has_work:
                    if self._winding_to is not None:
                        await self._rewind(self.session.work, self._winding_to)
                    elif self.session.work.rewound:
                        self.session.branch()
                    else:
                        await self._train(self.session.work)
            except GatebrainError as error:
                self.pause()
                self.on_error(str(error))

    async def _rewind(self, work: Work, epoch: int) -> None:
        brain = None
        if epoch < work.brain.epochs and work.timeline.snapshots:
            earlier = work.timeline.brain_at(epoch, work.brain)
            if earlier.epochs < work.brain.epochs:
                brain = await asyncio.to_thread(scored, earlier)
        if self._winding_to == epoch:
            self._winding_to = None
        if self.session.work is work:
            self.session.rewind(brain)

    async def _train(self, work: Work) -> None:
        """Train `work` until its run ends, or it is paused or replaced."""
        session = self.session
        if work.run is None or work.run.ending:
            brain = work.brain
            resume = partial(RecordedRun, brain.table, brain.recipe, brain, work.timeline)
            work.run = await asyncio.to_thread(resume)
            work.timeline, work.advice, work.repeatable = work.run.timeline, None, False
        run, work.switched_off = work.run, {}
        owed, then, next_frame = 1.0, perf_counter(), 0.0  # `owed` is how many epochs are due
        while session.work is work and self._is_wanted:
            now, speed = perf_counter(), session.speed
            owed = inf if speed == inf else min(owed + (now - then) * speed, speed / 4 + 1)
            then = now
            if not session.is_training:
                owed, self._steps = 1, self._steps - 1
            if owed >= 1 and not work.is_light:
                done, work.brain = await asyncio.to_thread(_advance_and_score, run, owed)
            else:
                done = _advance(run, owed, SLICE)
            owed -= done
            work.seconds += perf_counter() - now
            if run.ending and session.work is work:
                self.pause()
            if perf_counter() >= next_frame or not session.is_training:
                next_frame = perf_counter() + FRAME
                work.catch_up()
                session.publish()
            await give_way(0 if owed >= 1 else 0.01)
            if run.ending:
                self._advising = asyncio.create_task(self._advise(work, run))
                break

    async def _advise(self, work: Work, run: Run) -> None:
        advice = await asyncio.to_thread(find_advice, run)
        if work.run is run:
            work.advice = advice
            self.session.publish()


def _advance(run: Run, epochs: float, seconds: float) -> int:
    """Train for up to `epochs`, or about `seconds`. Returns how many epochs that was."""
    first, deadline = run.trainer.epoch, perf_counter() + seconds
    at_once = max(1, min(EPOCHS_AT_ONCE, 10**7 // run.cost))
    while not run.ending and perf_counter() < deadline:
        left = epochs - (run.trainer.epoch - first)
        if left < 1:
            break
        run.step(int(min(left, at_once)))
    return run.trainer.epoch - first


def _advance_and_score(run: Run, epochs: float) -> tuple[int, Brain]:
    return _advance(run, epochs, BACKGROUND_SLICE), scored(run.brain())
