"""The unit of undo: a brain, and all that the app knows about it."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from pathlib import Path

from gatebrain.brains.brain import Brain
from gatebrain.errors import printable
from gatebrain.recipe import Recipe
from gatebrain.tables.table import Array, Table
from gatebrain.training.advice import Advice
from gatebrain.training.timeline import RecordedRun, Timeline, replayed

LIGHT_COST = 10**7  # an epoch that costs more would keep keys waiting


@dataclass(eq=False)
class Work:
    """One brain in the app, with where it came from."""

    brain: Brain
    run: RecordedRun | None = None  # None once the brain is loaded or edited
    timeline: Timeline = field(default_factory=Timeline)
    rewound: Brain | None = None  # the earlier self that is on show
    advice: Advice | None = None  # for a run that failed
    path: Path | None = None  # the file it was last loaded from or saved to, with links followed
    experiment: str | None = None
    previous: Brain | None = None  # the last run, which the plot shows for comparison
    edited: bool = False
    is_toy: bool = False  # a lesson made it
    last_edit: Hashable = None  # edits of the same thing, one after another, are undone together
    repeatable: bool = True  # its recipe alone would make it again
    seconds: float = 0.0  # spent training it
    switched_off: dict[tuple[int, int], Array] = field(default_factory=dict)  # outgoing weights

    @classmethod
    def fresh(cls, table: Table, recipe: Recipe, experiment: str | None = None) -> "Work":
        run = RecordedRun(table, recipe)
        # A table that was edited by hand exists nowhere else.
        has_source = table.source is not None
        return cls(
            scored(run.brain()), run, run.timeline, experiment=experiment, repeatable=has_source
        )

    @classmethod
    def loaded(cls, where: str) -> "Work":
        from gatebrain.storage import folder

        brain = scored(folder.load(where))
        path = folder.locate(where).resolve()
        return cls(brain, timeline=replayed(brain), path=path, repeatable=False)

    def with_recipe(self, table: Table, recipe: Recipe) -> "Work":
        """The same weights, to be trained on in another way."""
        run = RecordedRun(table, recipe, self.shown, self.timeline)
        return replace(self.continued(scored(run.brain())), run=run, timeline=run.timeline)

    def retuned(self, recipe: Recipe) -> "Work":
        """The same run, going on with the rate and the penalty of `recipe`."""
        brain = self.shown
        # A heavy run may be some epochs ahead by now, which is not the same as being rewound.
        timeline = self.timeline if self.rewound else self.timeline.until(brain.epochs)
        run = RecordedRun(brain.table, brain.recipe, brain, timeline)
        run.retune(recipe)
        return replace(self.continued(scored(run.brain())), run=run, timeline=run.timeline)

    def continued(self, brain: Brain) -> "Work":
        """The next step after this work, which leaves this one as it is for undo."""
        work = replace(self, brain=brain, run=None, rewound=None, advice=None, last_edit=None)
        work.repeatable, work.seconds = False, 0.0
        if self.rewound:
            work.previous = self.brain
        return work

    @property
    def shown(self) -> Brain:
        return self.rewound or self.brain

    @property
    def is_light(self) -> bool:
        return self.run is None or self.run.cost < LIGHT_COST

    def catch_up(self) -> None:
        """Take the run's weights, if it is ahead. A heavy run's thread does this for itself."""
        run = self.run
        if (
            run
            and self.is_light
            and (run.epoch, run.ending) != (self.brain.epochs, self.brain.ending)
        ):
            self.brain = run.brain()

    @property
    def name(self) -> str | None:
        return printable(self.path.stem) if self.path else None

    @property
    def suggested_name(self) -> str:
        stem = re.sub(r"\W+", "-", self.brain.table.name)[:40].strip("-") or "brain"
        return f"{stem}-seed-{self.brain.recipe.seed}"


def scored(brain: Brain) -> Brain:
    """`brain` with its answers worked out now, so that drawing it later is quick."""
    _ = brain.learned, brain.held_out_score, brain.error
    return brain
