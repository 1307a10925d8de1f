"""What the app is working on: the current brain, and those that undo and redo can bring back.

Screens watch `Session.state`. Whatever changes the session ends by publishing a new one.
"""

from collections.abc import Callable, Hashable
from math import inf
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from textual.dom import DOMNode
from textual.reactive import var

from gatebrain.brains.brain import Brain
from gatebrain.tables.table import Array
from gatebrain.training.timeline import Timeline
from gatebrain.ui import sentences
from gatebrain.ui.scene import Prompt, Scene
from gatebrain.ui.work import Work

UNDO_STEPS = 50
REWINDABLE_STEPS = 8  # brains further back in undo give up their timelines
QUICK_SECONDS = 2
TOY_SECONDS = 20  # a lesson's brain that has had more training than this is the user's own


class State(NamedTuple):
    """All that the screens show of the session, as it stood at one moment."""

    brain: Brain
    latest: Brain  # the end of its run; another brain only when wound back
    timeline: Timeline
    name: str | None  # of its file
    summary: str  # such as "training 20/24"
    ending: str | None  # how its run ended, in sentences
    previous: Brain | None
    experiment: str | None
    speed: float
    is_training: bool
    is_paused: bool
    is_unsaved: bool
    can_undo: bool
    can_redo: bool


class Draft(NamedTuple):
    """Something other than a brain that the user has made, and not saved."""

    description: str
    content: Callable[[], str | bytes]
    is_new: bool = False  # it has no file yet, so it may take its own name


class Aside(NamedTuple):
    """The user's own work, while a lesson is open."""

    work: Work
    earlier: list[Work]
    later: list[Work]
    speed: float | None


class Session(DOMNode):
    """The app's brain, undo and drafts. It is a node only so that it can be reactive."""

    state: var[State] = var(None, init=False)  # type: ignore[arg-type]
    experiment_to_compare: var[str | None] = var(None, init=False, always_update=True)

    def __init__(self, work: Work) -> None:
        super().__init__()
        self.work = work
        self.is_training = False
        self.chosen_speed: float | None = None
        self.drafts: dict[str, Draft] = {}  # by the name of the file that each would go in
        self.workbench: Any = None  # Circuits keeps its state here; goals check its `.live`
        self.scene: Scene | None = None  # of the lesson's step, while a lesson is open
        self.staged: Scene | None = None  # the last one that its page has set up
        self.prompt: Prompt | None = None
        self.on_change: Callable[[], object] = lambda: None  # where a lesson checks its goal
        self._aside: Aside | None = None
        self._earlier: list[Work] = []
        self._later: list[Work] = []
        # For each run and epoch, the newest edit of that brain. It stands for the edits before it.
        self._newest_edits = WeakValueDictionary[tuple[Timeline, int], Work]()
        self._files: dict[Path, Brain] = {}  # what the files that it has read or written hold
        self._note_file(work)
        self.publish()

    def publish(self) -> None:
        work, brain = self.work, self.brain
        summary, ending = brain.state, None
        if self.is_training:
            summary = f"training {brain.score}"
        elif work.rewound:
            summary = f"rewound to epoch {brain.epochs:,} · {brain.score}"
        elif work.run and brain.ending and brain.ending == work.run.ending:
            ending = sentences.ending(work.run, brain, work.advice)
        elif work.edited and work.run is None and not brain.learned:
            summary = f"edited {brain.score}"
        self.on_change()
        self.state = State(
            brain,
            work.brain,
            work.timeline,
            work.name,
            summary,
            ending,
            work.previous,
            work.experiment,
            self.speed,
            self.is_training,
            is_paused=work.run is not None and not self.is_training,
            is_unsaved=self.is_unsaved(work),
            can_undo=bool(self._earlier),
            can_redo=bool(self._later),
        )

    def announce(self) -> None:
        """Check the goal and redraw, after a change to something other than the brain."""
        self.on_change()
        self.mutate_reactive(Session.state)

    @property
    def brain(self) -> Brain:
        return self.work.shown

    # Training

    @property
    def speed(self) -> float:
        """Epochs a second. Unless one is chosen: slow enough to follow, then ever quicker."""
        run = self.work.run
        if self.chosen_speed or run is None:
            return self.chosen_speed or 10
        return max(10, run.trainer.epoch / 3) if self.work.is_light else inf

    def set_training(self, is_training: bool) -> None:
        self.is_training = is_training
        self.work.catch_up()
        self.publish()

    def rewind(self, brain: Brain | None) -> None:
        self.work.rewound = brain
        self.publish()

    def branch(self) -> None:
        """Go on from the rewound brain. The rest of its run stays on the plot, and in undo."""
        self.replace(self.work.continued(self.brain), trains_on=True)

    # What would be lost

    def is_unsaved(self, work: Work) -> bool:
        if not (work.brain.epochs or work.edited) or (work.is_toy and work.seconds <= TOY_SECONDS):
            return False
        return not any(_are_alike(work.brain, saved) for saved in self._files.values())

    def is_costly_to_lose(self, work: Work) -> bool:
        """Unsaved, and not something that its recipe would give back in moments."""
        return self.is_unsaved(work) and (not work.repeatable or work.seconds > QUICK_SECONDS)

    @property
    def unsaved_in_undo(self) -> list[Work]:
        """The unsaved training and edits that only undo or redo holds."""
        aside = self._aside.earlier + self._aside.later if self._aside else []
        return list(filter(self._would_be_missed, aside + self._earlier + self._later))

    @property
    def unsaved_aside(self) -> list[Work]:
        """The user's own brain, if a lesson has set it aside unsaved."""
        return [self._aside.work] if self._aside and self.is_unsaved(self._aside.work) else []

    def _would_be_missed(self, work: Work) -> bool:
        is_own_work = work.seconds > 0 or work in self._newest_edits.values()
        return is_own_work and self.is_unsaved(work)

    # Changing the brain

    def replace(self, work: Work, trains_on: bool = False) -> None:
        """Make `work` the current one. Undo brings back the one before.

        With `trains_on`, it is trained if the one before was being trained.
        """
        self._note_file(work)
        self._earlier += filter(self._would_be_missed, self._later)
        self._earlier.append(self.work)
        self._later = []
        for old in self._earlier[:-UNDO_STEPS]:
            if not (self._would_be_missed(old) and self.is_costly_to_lose(old)):
                self._earlier.remove(old)
        wanted = [each.timeline for each in (*self._earlier[-REWINDABLE_STEPS:], work)]
        for old in self._earlier[:-REWINDABLE_STEPS]:
            if old.timeline not in wanted:
                old.timeline.snapshots.clear()
        self._switch_to(work, trains_on)

    def restart(self, work: Work, trains_on: bool = False) -> None:
        """Another try at the same table. The last one stays on the plot."""
        is_behind = work.brain.epochs < self.work.brain.epochs
        work.previous = self.work.brain if is_behind else self.work.previous
        work.experiment = self.work.experiment
        self.replace(work, trains_on)

    def edit(
        self,
        brain: Brain,
        switched_off: dict[tuple[int, int], Array] | None = None,
        what: Hashable = None,
    ) -> None:
        work = self.work.continued(brain)
        work.edited, work.last_edit = True, what
        self._newest_edits[work.timeline, brain.epochs] = work
        if switched_off is not None:
            work.switched_off = switched_off
        if what and what == self.work.last_edit and not (self.work.run or self.work.rewound):
            self._later = list(filter(self._would_be_missed, self._later))
            self._switch_to(work)
        else:
            self.replace(work)

    def undo(self) -> None:
        self._later.append(self.work)
        self._switch_to(self._earlier.pop())

    def redo(self) -> None:
        self._earlier.append(self.work)
        self._switch_to(self._later.pop())

    def _switch_to(self, work: Work, trains_on: bool = False) -> None:
        self.work.catch_up()
        self.work.rewound = None
        work.is_toy |= self._aside is not None
        self.work, self.is_training = work, trains_on and self.is_training
        self.publish()

    # Lessons

    def show_step(self, scene: Scene, work: Work) -> None:
        """Undo does not reach back past the start of a step."""
        if self._aside is None:
            self._aside = Aside(self.work, self._earlier, self._later, self.chosen_speed)
        else:
            self._keep_long_training(self._aside)
        self.scene, self.chosen_speed = scene, scene.speed
        self._earlier, self._later = [], []
        self._switch_to(self.work if work.brain is self.work.brain else work)
        self.announce()

    def close_lesson(self) -> None:
        if aside := self._aside:
            self._keep_long_training(aside)
            self.scene = self.prompt = self._aside = None
            work, self._earlier, self._later, self.chosen_speed = aside
            self._switch_to(work)

    def _keep_long_training(self, aside: Aside) -> None:
        made = (*self._earlier, *self._later, self.work)
        aside.earlier.extend(w for w in made if self.is_unsaved(w) and w not in aside.earlier)

    # Files, each known by its path

    def _note_file(self, work: Work) -> None:
        is_just_loaded = work.run is None and not work.edited
        if work.path and is_just_loaded:
            self._files[work.path] = work.brain

    def saved(self, work: Work, brain: Brain, path: Path) -> None:
        work.path = path
        self._files[path] = brain
        self.publish()

    def deleted(self, path: Path) -> None:
        self._files.pop(_entry_at(path), None)
        self.publish()

    def renamed(self, old: Path, new: Path) -> None:
        old, new = _entry_at(old), _entry_at(new)
        brain = self._files.pop(old, None)
        self._files.pop(new, None)
        if brain:
            self._files[new] = brain
        for work in (self.work, *self._earlier, *self._later):
            if work.path == old:
                work.path = new
        self.publish()


def _entry_at(path: Path) -> Path:
    """The full path of this very entry of its folder: if it is a link, not what it leads to."""
    return path.parent.resolve() / path.name


def _are_alike(one: Brain, other: Brain) -> bool:
    return one is other or (
        (one.table, one.recipe, one.epochs) == (other.table, other.recipe, other.epochs)
        and np.array_equal(one.network.parameters, other.network.parameters)
    )
