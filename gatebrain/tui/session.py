"""What the app is working on: the current brain, and those that undo and redo can bring back."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from gatebrain.api import resolve
from gatebrain.brains.advice import Advice
from gatebrain.brains.brain import Brain
from gatebrain.brains.run import Run
from gatebrain.errors import printable
from gatebrain.nn import Array
from gatebrain.recipe import Recipe
from gatebrain.tables.table import Table

UNDO_STEPS = 50
QUICK_SECONDS = 2


@dataclass(eq=False)
class Work:
    """One brain in the app, with where it came from."""

    brain: Brain
    run: Run | None = None  # None once the brain is loaded or edited
    advice: Advice | None = None  # for a run that failed
    path: Path | None = None  # the file it was last loaded from or saved to, with links followed
    lesson: str | None = None
    previous: Brain | None = None  # the last run, which the plot shows for comparison
    edited: bool = False
    repeatable: bool = True  # its recipe alone would make it again
    seconds: float = 0.0  # spent training it
    switched_off: dict[tuple[int, int], Array] = field(default_factory=dict)  # outgoing weights

    @classmethod
    def fresh(cls, table: Table, recipe: Recipe, lesson: str | None = None) -> "Work":
        run = Run(table, recipe)
        # A table that was edited by hand exists nowhere else.
        return cls(scored(run.brain()), run, lesson=lesson, repeatable=table.source is not None)

    @classmethod
    def loaded(cls, where: str) -> "Work":
        from gatebrain.brains import folder

        brain = scored(folder.load(where))
        return cls(brain, path=folder.locate(where).resolve(), repeatable=False)

    def with_recipe(self, table: Table, recipe: Recipe) -> "Work":
        """The same weights, to be trained on in another way."""
        run = Run(table, recipe, self.brain)
        brain = scored(run.brain())
        return replace(self, brain=brain, run=run, advice=None, repeatable=False, seconds=0.0)

    @property
    def name(self) -> str | None:
        return printable(self.path.stem) if self.path else None

    @property
    def suggested_name(self) -> str:
        stem = re.sub(r"\W+", "-", self.brain.table.name)[:40].strip("-") or "brain"
        return f"{stem}-seed-{self.brain.recipe.seed}"


def scored(brain: Brain) -> Brain:
    """`brain` with its answers worked out now, so that drawing it later is quick."""
    _ = brain.learned, brain.held_out_score
    return brain


class Session:
    def __init__(self, work: Work) -> None:
        self.work = work
        self._earlier: list[Work] = []
        self._later: list[Work] = []
        self._files: dict[Path, Brain] = {}  # what the files that it has read or written hold
        self._note_file(work)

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
        session = cls(Work.loaded(brain))
        if table is not None or recipe is not None:
            session.work = session.work.with_recipe(
                *resolve(table, recipe, session.brain, **reading)
            )
        return session

    @property
    def brain(self) -> Brain:
        return self.work.brain

    # What would be lost

    def is_unsaved(self, work: Work) -> bool:
        if not (work.brain.epochs or work.edited):
            return False
        return not any(_are_alike(work.brain, saved) for saved in self._files.values())

    def is_precious(self, work: Work) -> bool:
        """Unsaved, and not something that its recipe would give back in moments."""
        return self.is_unsaved(work) and (not work.repeatable or work.seconds > QUICK_SECONDS)

    @property
    def unsaved_in_undo(self) -> list[Work]:
        """The unsaved training that only undo or redo holds. Edits taken back do not count."""
        return [work for work in self._earlier + self._later if self._has_unsaved_training(work)]

    def _has_unsaved_training(self, work: Work) -> bool:
        return work.seconds > 0 and self.is_unsaved(work)

    # Changing the brain

    def replace(self, work: Work) -> None:
        """Make `work` the current one. Undo brings back the one before."""
        self._note_file(work)
        self._earlier += filter(self._has_unsaved_training, self._later)
        self._earlier.append(self.work)
        self.work, self._later = work, []
        for old in self._earlier[:-UNDO_STEPS]:
            if not (old.seconds and self.is_precious(old)):
                self._earlier.remove(old)

    def restart(self, work: Work) -> None:
        """Another try at the same table. The last one stays on the plot."""
        is_behind = work.brain.epochs < self.brain.epochs
        work.previous = self.brain if is_behind else self.work.previous
        work.lesson = self.work.lesson
        self.replace(work)

    def edit(self, brain: Brain, switched_off: dict[tuple[int, int], Array] | None = None) -> None:
        work = replace(self.work, brain=brain, run=None, advice=None, seconds=0.0)
        work.edited, work.repeatable = True, False
        if switched_off is not None:
            work.switched_off = switched_off
        self.replace(work)

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    @property
    def can_redo(self) -> bool:
        return bool(self._later)

    def undo(self) -> None:
        self._later.append(self.work)
        self.work = self._earlier.pop()

    def redo(self) -> None:
        self._earlier.append(self.work)
        self.work = self._later.pop()

    # Files, each known by its path

    def _note_file(self, work: Work) -> None:
        is_just_loaded = work.run is None and not work.edited
        if work.path and is_just_loaded:
            self._files[work.path] = work.brain

    def saved(self, work: Work, brain: Brain, path: Path) -> None:
        work.path = path
        self._files[path] = brain

    def deleted(self, path: Path) -> None:
        self._files.pop(_entry_at(path), None)

    def renamed(self, old: Path, new: Path) -> None:
        old, new = _entry_at(old), _entry_at(new)
        brain = self._files.pop(old, None)
        self._files.pop(new, None)
        if brain:
            self._files[new] = brain
        for work in (self.work, *self._earlier, *self._later):
            if work.path == old:
                work.path = new


def _entry_at(path: Path) -> Path:
    """The full path of this very entry of its folder: if it is a link, not what it leads to."""
    return path.parent.resolve() / path.name


def _are_alike(one: Brain, other: Brain) -> bool:
    return one is other or (
        (one.table, one.recipe, one.epochs) == (other.table, other.recipe, other.epochs)
        and np.array_equal(one.network.parameters, other.network.parameters)
    )
