"""Leading a student through a lesson: setting each step up, and answering the lesson's keys."""

from asyncio import Lock, to_thread
from collections.abc import Awaitable, Callable
from contextlib import suppress
from copy import copy

from textual import events

from gatebrain.circuits.live import LiveCircuit
from gatebrain.course import progress
from gatebrain.course.attempt import Attempt
from gatebrain.course.lesson import Lesson, course
from gatebrain.course.staging import Setup
from gatebrain.errors import GatebrainError
from gatebrain.ui.scene import AWAY_KEYS
from gatebrain.ui.session import Session
from gatebrain.ui.work import Work, scored

ENTER_IS_USED = ("backprop", "circuits", "query", "weights")  # by the screen itself
NUMBER_CHARACTERS = set("0123456789.,-+/*")


class Guide:
    """The leader of a lesson. While one is open, the user's own brain is set aside."""

    def __init__(
        self,
        session: Session,
        go: Callable[[str], Awaitable[None]],
        on_error: Callable[[str], object],
    ) -> None:
        self.session, self.go, self.on_error = session, go, on_error
        self._has_complained = False
        self._busy = Lock()
        self._attempt: Attempt | None = None
        session.on_change = self._check_goal

    @property
    def attempt(self) -> Attempt | None:
        return self._attempt if self.session.scene else None

    @property
    def _live(self) -> LiveCircuit | None:
        return self.session.workbench.live if self.session.workbench else None

    def _check_goal(self) -> None:
        """Not until the step is on stage, since the last step's circuit might meet the goal."""
        if attempt := self.attempt:
            if self.session.staged is self.session.scene:
                attempt.observe(self.session.brain, self._live)
            self.session.prompt = attempt.prompt()

    async def open(self, lesson: Lesson) -> None:
        """At the step where it was left."""
        try:
            step = progress.bookmarks().get(lesson.name, progress.Bookmark()).step
        except GatebrainError:  # it is reported when the first step is to be kept
            step = 0
        await self._start(lesson, step if 0 <= step < len(lesson.steps) else 0)

    async def take_key(self, event: events.Key, screen: str) -> bool:
        """Says whether the key was the lesson's."""
        async with self._busy:  # keys typed ahead are meant for the step that is being set up
            attempt = self.attempt
        if attempt is None:
            return False
        attempt.is_hurried = False
        is_here = screen == attempt.step.destination
        actions = {key.key: key.action for key in (attempt.keys() if is_here else AWAY_KEYS)}
        if is_here and attempt.wants_number and event.character in NUMBER_CHARACTERS:
            attempt.type(event.character)
        elif is_here and attempt.wants_number and event.key == "backspace":
            attempt.typed = attempt.typed[:-1]
        elif is_here and event.key in attempt.open_choices:
            await self.do(event.key)
        elif event.key in actions:
            await self.do(actions[event.key])
        elif is_here and event.key == "enter" and attempt.step.screen not in ENTER_IS_USED:
            attempt.is_hurried = True
        else:
            return False
        self.session.announce()
        return True

    async def do(self, action: str) -> None:
        if (attempt := self.attempt) is None:
            return
        lesson, index = attempt.lesson, attempt.index
        match action:
            case "next" | "skip" if index + 1 == len(lesson.steps):
                await self._finish(lesson)
            case "next":
                await self._start(lesson, index + 1, self._own_setup(attempt))
            case "skip":
                await self._start(lesson, index + 1)
            case "back":
                await self._start(lesson, max(0, index - 1))
            case "reset":
                await self._start(lesson, index)
            case "check":
                attempt.submit()
            case "help":
                attempt.helps += 1
            case "return":
                await self.go(attempt.step.destination)
            case "leave":
                self.session.close_lesson()
                await self.go("lessons")
            case letter if letter in attempt.open_choices:
                attempt.chosen = attempt.open_choices[letter]
        self.session.announce()

    def _own_setup(self, attempt: Attempt) -> Setup | None:
        """The student's own result, unless they have since changed what the next step relies on."""
        session, goal, setup = self.session, attempt.step.goal, copy(attempt.setup)
        if session.brain is setup.brain and not goal:
            return setup
        is_same_table = session.brain.table is setup.brain.table
        if goal and is_same_table and not setup.lacking_in(session.brain, attempt.step, self._live):
            setup.brain, setup.timeline = session.brain, session.work.timeline
            if setup.circuit and (live := self._live) and live.circuit is setup.circuit:
                setup.inputs, setup.clocks = dict(live.inputs), min(live.clocks, 1000)
            return setup
        return None

    async def _start(self, lesson: Lesson, index: int, setup: Setup | None = None) -> None:
        async with self._busy:
            self.session.set_training(False)
            try:
                attempt = await to_thread(_prepared, lesson, index, setup)
            except GatebrainError as error:
                self.on_error(str(lesson.error_at(index, error)))
                return
            work = Work(attempt.setup.brain, timeline=attempt.setup.timeline, repeatable=False)
            work.edited = attempt.setup.is_edited
            self._attempt = attempt
            self.session.show_step(attempt.scene, work)
            await self.go(attempt.step.destination)
        await self._keep(lesson, index)

    async def _finish(self, lesson: Lesson) -> None:
        await self._keep(lesson, 0, finished=True)
        names = list(course())
        if lesson.name in names[:-1]:
            await self.open(course()[names[names.index(lesson.name) + 1]])
        else:
            await self.do("leave")

    async def _keep(self, lesson: Lesson, step: int, finished: bool = False) -> None:
        try:
            await to_thread(progress.keep, lesson.name, step, finished)
        except GatebrainError as error:
            if not self._has_complained:
                self.on_error(f"Your place in the lesson cannot be kept. {error}")
            self._has_complained = True


def _prepared(lesson: Lesson, index: int, setup: Setup | None) -> Attempt:
    step = lesson.steps[index]
    attempt = None
    if setup:
        with suppress(GatebrainError):  # the student's network may lack a neuron that is named
            setup.enter(step)
            attempt = Attempt(setup, index, setup.scene(step))
    if attempt is None:
        setup = Setup.at(lesson, index)
        attempt = Attempt(setup, index, setup.scene(step))
    scored(attempt.setup.brain)
    return attempt
