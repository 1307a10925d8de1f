"""The brains that are parts of the open designs: as they are on disk, and as they now are."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.circuits.formats.brain_chip import read_brain
from gatebrain.errors import GatebrainError
from gatebrain.tables.table import Table


class Present(NamedTuple):
    """The app's present brain."""

    brain: Brain
    path: Path | None = None  # of the file that it was loaded from, or saved to
    run: object = None  # the same for as long as it is only trained, edited or saved


class PartBrains:
    """A part with the present brain's weights is the present brain, and changes as that does."""

    def __init__(self) -> None:
        self.present: Present | None = None
        self.held: dict[Path, Brain] = {}  # brought in or trained, and not yet written
        self._on_disk: dict[Path, Brain] = {}  # as last read

    def read(self, path: Path) -> Brain:
        if brain := self.held.get(path):
            return brain
        brain = self._on_disk[path] = read_brain(path)
        return brain

    def is_present(self, brain: Brain) -> bool:
        return self.present is not None and are_alike(brain, self.present.brain)

    def follow(self, new: Present) -> None:
        """A part is left as it is when another brain is loaded, or another table is chosen."""
        old = self.present or new
        is_same_work = new.run is old.run or new.path in (None, old.path)
        if (
            old.brain is not new.brain
            and is_same_work
            and same_rows(old.brain.table, new.brain.table)
        ):
            for path, brain in (self._on_disk | self.held).items():
                if self.is_present(brain):
                    self.hold(path, new.brain)
        self.present = new

    def hold(self, path: Path, brain: Brain) -> None:
        self.held[path] = brain
        self.release_saved()

    def release_saved(self) -> None:
        """Stop holding those that their files hold too, whoever wrote them there."""
        for path, brain in list(self.held.items()):
            with suppress(GatebrainError):
                if are_alike(on_disk := read_brain(path), brain):
                    self._on_disk[path] = on_disk
                    del self.held[path]

    def now(self, path: Path) -> Brain | None:
        return self.held.get(path) or self._on_disk.get(path)


def are_alike(one: Brain, other: Brain) -> bool:
    return one is other or (
        np.array_equal(one.network.parameters, other.network.parameters)
        and repr(one.network) == repr(other.network)
        and same_rows(one.table, other.table)
    )


def same_rows(one: Table, other: Table) -> bool:
    return one is other or (
        (one.input_names, one.output_names) == (other.input_names, other.output_names)
        and np.array_equal(one.inputs, other.inputs)
        and np.array_equal(one.targets, other.targets, equal_nan=True)
    )
