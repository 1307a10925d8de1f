"""Play, pause, step and rewind: training the session's brain at a speed that can be watched."""

import asyncio
from collections.abc import Callable
from functools import partial
from math import inf
from time import perf_counter

from gatebrain.errors import GatebrainError
from gatebrain.training.advice import find_advice
from gatebrain.training.run import Run
from gatebrain.training.timeline import RecordedRun
from gatebrain.ui.background import FRAME, pace
from gatebrain.ui.session import Session
from gatebrain.ui.work import LIGHT_COST, Work, scored

SPEEDS = (1, 2, 5, 10, 20, 50, 200, 1000, inf)  # epochs a second
HEAVY_FRAME = 0.15  # seconds between redraws of a brain that is slow to score
EPOCHS_AT_ONCE = 32


class Player:
    """The session's trainer. Short epochs run in slices between keys, long ones on a thread."""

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
        last_epoch = inf
        if self._steps and not session.is_training:
            last_epoch, self._steps = run.epoch + 1, self._steps - 1
        at_once = max(1, min(EPOCHS_AT_ONCE, LIGHT_COST // run.cost))

        def is_wanted() -> bool:
            is_asked = session.is_training if last_epoch == inf else run.epoch < last_epoch
            return is_asked and session.work is work and not run.ending

        def train(most: float) -> int:
            first, started = run.epoch, perf_counter()
            run.step(int(min(most, at_once, last_epoch - first)))
            work.seconds += perf_counter() - started
            return run.epoch - first

        async def show() -> None:
            if not work.is_light:
                work.brain = await asyncio.to_thread(lambda: scored(run.brain()))
            work.catch_up()
            if session.work is not work:
                return
            if run.ending:
                self.pause()
            else:
                session.publish()

        frame = FRAME if work.is_light else HEAVY_FRAME
        await pace(train, is_wanted, show, lambda: session.speed, frame, not work.is_light)
        if run.ending:
            self._advising = asyncio.create_task(self._advise(work, run))

    async def _advise(self, work: Work, run: Run) -> None:
        advice = await asyncio.to_thread(find_advice, run)
        if work.run is run:
            work.advice = advice
            self.session.publish()
