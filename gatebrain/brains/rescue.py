"""Noticing that training has stalled, and stepping in."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from gatebrain.brains.history import Event, EventKind
from gatebrain.brains.plan import MAX_CHOSEN_WIDTH, Plan, too_large
from gatebrain.nn import Array
from gatebrain.nn.examples import Examples
from gatebrain.nn.optimizers import Descent
from gatebrain.nn.surgery import redraw_least_useful, widened
from gatebrain.recipe import Recipe

STALLED = 0.8  # the error has kept more than this share over one window
NEARLY_FLAT = 0.9
FLAT = 0.99
SAMPLE_ROWS = 4096
MOST_SLOWING = 16

Remedy = tuple[EventKind, str] | None


class Rescuer:
    """Watches each network's lowest error in windows of `plan.patience` epochs."""

    def __init__(self, recipe: Recipe, plan: Plan, first_error: Array) -> None:
        self.recipe, self.plan = recipe, plan
        self.first_error = first_error
        self.lowest = first_error.copy()  # in this window
        self.previous = first_error.copy()  # in the window before
        self.record = first_error.copy()  # the last low that was a real gain
        self.record_epoch = np.zeros(len(first_error), int)
        self.stalls = np.zeros(len(first_error), int)

    def keep(self, which: Array) -> None:
        for name in ("first_error", "lowest", "previous", "record", "record_epoch", "stalls"):
            setattr(self, name, getattr(self, name)[which])

    def watch(self, error: Array) -> None:
        np.minimum(self.lowest, error, out=self.lowest)

    def is_due(self, epoch: int) -> bool:
        return epoch > 0 and epoch % self.plan.patience == 0

    def stuck(self, epoch: int) -> Array:
        """For each network, whether the error has set no new low for a long time."""
        since = np.where(self.lowest < FLAT * self.record, 0, epoch - self.record_epoch)
        return np.asarray(since >= max(self.plan.patience, epoch // 5))

    def converged(self, epoch: int) -> Array | None:
        """Measurements can rarely be fitted exactly, so their training ends when it slows down."""
        if not self.plan.converges or not self.is_due(epoch):
            return None
        return np.asarray(self.previous - self.lowest < 0.002 * self.first_error)

    def review(
        self,
        epoch: int,
        worst_miss: Array,
        optimizer: Descent,
        examples: Examples,
        rngs: Sequence[Generator],
    ) -> list[tuple[int, Event]]:
        """End a window, and help the networks that stalled in it."""
        kept = self.lowest / self.previous
        stalled = (kept > STALLED) & (worst_miss > self.recipe.tolerance)
        gained = self.lowest < FLAT * self.record
        self.record[gained], self.record_epoch[gained] = self.lowest[gained], epoch
        self.previous, self.lowest = self.lowest, np.full_like(self.lowest, np.inf)
        self.stalls += stalled
        batched = self.plan.batch_size < examples.rows  # a large table, with noisy steps
        events = []
        for member in np.flatnonzero(stalled).tolist():
            rng = rngs[member]
            remedy = (
                self._widen(member, optimizer, rng, batched or kept[member] > NEARLY_FLAT)
                or self._slow(member, optimizer, batched)
                or self._redraw(member, optimizer, examples, rng)
            )
            if remedy:
                events.append((member, Event(epoch, *remedy)))
        return events

    # The remedies take turns: every third stall may widen, and every third may lower the rate.

    def _widen(self, member: int, optimizer: Descent, rng: Generator, cramped: bool) -> Remedy:
        if not self.plan.may_widen or self.stalls[member] % 3 != 2 or not cramped:
            return None
        inputs, width, outputs = optimizer.network.architecture.sizes
        wider = optimizer.network.architecture._replace(sizes=(inputs, 2 * width, outputs))
        if 2 * width > MAX_CHOSEN_WIDTH or too_large(wider, self.plan.batch_size, self.recipe):
            return None
        optimizer.attach(widened(optimizer.network[member], 2 * width, rng)[np.newaxis])
        return "widened", f"widened the network to {2 * width} hidden units"

    def _slow(self, member: int, optimizer: Descent, batched: bool) -> Remedy:
        turn = 1 if batched else 0
        slowest = optimizer.rate[member] <= 1.01 * self.plan.rate / MOST_SLOWING
        if not self.plan.may_slow or self.stalls[member] % 3 != turn or slowest:
            return None
        optimizer.rate[member] /= 2
        return "slowed", f"lowered the rate to {optimizer.rate[member, 0]:.3g}"

    def _redraw(
        self, member: int, optimizer: Descent, examples: Examples, rng: Generator
    ) -> Remedy:
        if not self.plan.may_redraw:
            return None
        network = optimizer.network[member]
        before = network.parameters.copy()
        sample = examples.inputs[0, :, :: 1 + 2 * (examples.rows // SAMPLE_ROWS)]
        layer, unit = redraw_least_useful(network, sample, rng)
        detail = f"redrew hidden unit {unit + 1}"
        if len(network.layers) > 2:
            detail += f" of layer {layer + 1}"
        optimizer.forget(member, network.parameters != before)
        return "redrew", detail
