"""The error after each epoch, in bounded memory."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Literal, NamedTuple

import numpy as np

from gatebrain.tables.table import Array, frozen

EXACT_EPOCHS = 10_000
THINNED_STRETCHES = 1_000
MAX_POINTS = EXACT_EPOCHS + 8 * THINNED_STRETCHES
MAX_EVENTS = 1_000

EventKind = Literal["redrew", "slowed", "widened", "warmed", "changed"]


class Ending(StrEnum):
    """Why a run ended."""

    LEARNED = "learned"
    CONVERGED = "converged"  # measurements, on which the error no longer falls
    STOPPED = "stopped"  # out of epochs while still improving
    STUCK = "stuck"
    DIVERGED = "diverged"


class Curve:
    """An error for each epoch.

    Exact up to EXACT_EPOCHS. After that, each stretch keeps its lowest and highest point.
    """

    def __init__(self, epochs: Iterable[int] = (), errors: Iterable[float] = ()) -> None:
        self._epochs = array("q", epochs)
        self._errors = array("d", errors)

    def __len__(self) -> int:
        return len(self._epochs)

    @property
    def epochs(self) -> Array:
        return frozen(np.array(self._epochs))

    @property
    def errors(self) -> Array:
        return frozen(np.array(self._errors))

    @property
    def last_epoch(self) -> int:
        return self._epochs[-1] if self._epochs else 0

    @property
    def last_error(self) -> float:
        return self._errors[-1] if self._errors else float("nan")

    def until(self, epoch: int) -> "Curve":
        count = bisect_right(self._epochs, epoch)
        return Curve(self._epochs[:count], self._errors[:count])

    def copy(self) -> "Curve":
        return Curve(self._epochs, self._errors)

    def extend(self, epochs: Iterable[int], errors: Iterable[float]) -> None:
        for epoch, error in zip(epochs, errors):
            self._epochs.append(epoch)
            self._errors.append(error)
            if len(self._epochs) > MAX_POINTS:
                self._thin()

    def _thin(self) -> None:
        epochs, errors = self.epochs, self.errors
        # Stretches double in length, so each holds whole earlier ones and keeps their extremes.
        stretch = epochs >> (self.last_epoch // THINNED_STRETCHES).bit_length()
        order = np.lexsort((errors, stretch))
        changes = np.flatnonzero(np.diff(stretch[order]))
        keep = epochs <= EXACT_EPOCHS
        keep[order[[0, *changes, *(changes + 1), -1]]] = keep[-1] = True
        self._epochs = array("q", epochs[keep].tolist())
        self._errors = array("d", errors[keep].tolist())


class Event(NamedTuple):
    """A moment at which training stepped in, or the user changed the rate or the penalty."""

    epoch: int
    kind: EventKind
    detail: str

    @property
    def is_gentle_start(self) -> bool:
        return self.kind == "warmed"

    @property
    def is_change(self) -> bool:
        return self.kind == "changed"


class History:
    """The error on the taught and on the held-out rows, and where training stepped in."""

    def __init__(
        self,
        error: Curve | None = None,
        held_out: Curve | None = None,
        events: Iterable[Event] = (),
    ) -> None:
        self.error = error or Curve()
        self.held_out = held_out or Curve()
        self.events = list(events)

    def __iter__(self) -> Iterator[dict[str, float | None]]:
        """A record for each epoch that is kept, as `pandas.DataFrame` takes them."""
        held_out = dict(zip(self.held_out.epochs.tolist(), self.held_out.errors.tolist()))
        for epoch, error in zip(self.error.epochs.tolist(), self.error.errors.tolist()):
            record = {"epoch": epoch, "error": error}
            if held_out:
                record["held_out_error"] = held_out.get(epoch)
            yield record

    @property
    def rescues(self) -> list[Event]:
        return [event for event in self.events if not (event.is_gentle_start or event.is_change)]

    @property
    def changes(self) -> list[Event]:
        return [event for event in self.events if event.is_change]

    @property
    def gentle_starts(self) -> list[Event]:
        return [event for event in self.events if event.is_gentle_start]

    def note(self, event: Event) -> None:
        self.events.append(event)
        del self.events[:-MAX_EVENTS]

    def until(self, epoch: int) -> "History":
        """As it was at `epoch`, which it ends on even if that point has been thinned away."""
        error = self.error.until(epoch)
        if error.last_epoch < epoch:
            error.extend([epoch], [float(np.interp(epoch, self.error.epochs, self.error.errors))])
        events = (event for event in self.events if event.epoch < epoch)
        return History(error, self.held_out.until(epoch), events)

    def copy(self) -> "History":
        return History(self.error.copy(), self.held_out.copy(), self.events)
