"""What the app is working on: the current brain, and the run that is training it."""

from collections import deque
from dataclasses import dataclass, field, replace
from typing import Any

from gatebrain.api import resolve
from gatebrain.brains.brain import Brain
from gatebrain.brains.run import Run
from gatebrain.errors import printable
from gatebrain.nn import Array
from gatebrain.recipe import Recipe
from gatebrain.tables.table import Table

UNDO_STEPS = 50
QUICK_SECONDS = 5


@dataclass
class Work:
    brain: Brain
    run: Run | None = None  # None once the brain is loaded or edited
    name: str | None = None
    saved: Brain | None = None  # the brain as it is on disk, or as it began
    edited: bool = False
    repeatable: bool = True  # its recipe alone would make it again
    seconds: float = 0.0  # spent computing
    switched_off: dict[tuple[int, int], Array] = field(default_factory=dict)  # outgoing weights

    @classmethod
    def fresh(cls, table: Table, recipe: Recipe) -> "Work":
        run = Run(table, recipe)
        brain = scored(run.brain())
        return cls(brain, run, saved=brain)

    @classmethod
    def loaded(cls, where: str) -> "Work":
        from gatebrain.brains import folder

        brain = scored(folder.load(where))
        return cls(brain, None, printable(folder.locate(where).stem), brain, repeatable=False)

    def with_recipe(self, table: Table, recipe: Recipe) -> "Work":
        """The same weights, to be trained on in another way."""
        run = Run(table, recipe, self.brain)
        return replace(self, brain=scored(run.brain()), run=run, repeatable=False)

    @property
    def unsaved(self) -> bool:
        return self.brain is not self.saved and (self.brain.epochs > 0 or self.edited)

    @property
    def is_precious(self) -> bool:
        """Unsaved, and not something that the same seed would give back in moments."""
        return self.unsaved and (not self.repeatable or self.seconds > QUICK_SECONDS)


def scored(brain: Brain) -> Brain:
    """`brain` with its answers worked out now, so that drawing it later is quick."""
    _ = brain.score, brain.held_out_score
    return brain


class Session:
    def __init__(self, work: Work) -> None:
        self.work = work
        self.previous: Brain | None = None  # the last run, for comparison
        self.lesson: str | None = None
        self._earlier: deque[Work] = deque(maxlen=UNDO_STEPS)

    @classmethod
    def opening(
        cls,
        brain: str | None = None,
        table: str | None = None,
        recipe: str | None = None,
        **reading: Any,
    ) -> "Session":
        if brain is None:
            return cls(Work.fresh(*resolve(table, recipe, **reading)))
        work = Work.loaded(brain)
        if table is not None or recipe is not None:
            work = work.with_recipe(*resolve(table, recipe, work.brain, **reading))
        return cls(work)

    @property
    def brain(self) -> Brain:
        return self.work.brain

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    def restart(self, work: Work) -> None:
        """Another try at the same table. The last stays on the plot, and undo brings it back."""
        if self.brain.epochs > work.brain.epochs:
            self.previous = self.brain
        self._earlier.append(self.work)
        self.work = work

    def replace(self, work: Work, lesson: str | None = None) -> None:
        self.work, self.previous, self.lesson = work, None, lesson
        self._earlier.clear()

    def edit(self, brain: Brain, switched_off: dict[tuple[int, int], Array] | None = None) -> None:
        self._earlier.append(self.work)
        off = self.work.switched_off if switched_off is None else switched_off
        self.work = replace(
            self.work, brain=brain, run=None, edited=True, repeatable=False, switched_off=off
        )

    def undo(self) -> None:
        self.work = self._earlier.pop()
        if self.previous is self.brain:
            self.previous = None

    def forget_file(self, name: str) -> None:
        """The brain saved under `name` has been deleted or replaced."""
        for work in (self.work, *self._earlier):
            if work.name == name:
                work.saved = None

    def mark_saved(self, brain: Brain, name: str) -> None:
        self.forget_file(name)
        self.work.saved, self.work.name = brain, name
