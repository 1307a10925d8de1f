"""Stepping in when training has stalled."""

import numpy as np

from gatebrain.brains.history import Event, EventKind
from gatebrain.tables.table import Array
from gatebrain.training.defaults import too_large
from gatebrain.training.surgery import redraw_least_useful, widened
from gatebrain.training.trainer import Trainer

STALLED = 0.8  # the error has kept more than this share over one window
NEARLY_FLAT = 0.9
SAMPLE_ROWS = 4096
MOST_HALVINGS = 4
MOST_WIDTH = 1024

Remedy = tuple[EventKind, str] | None


class Rescue:
    """The remedies take turns: every third stall may widen, and every third may lower the rate."""

    def __init__(self, trainer: Trainer) -> None:
        self.trainer, self.recipe = trainer, trainer.recipe
        self.stalls = np.zeros(len(trainer.rngs), int)
        self.halvings = np.zeros(len(trainer.rngs), int)  # of the rate

    def keep(self, members: Array) -> None:
        self.stalls, self.halvings = self.stalls[members], self.halvings[members]

    def help(self, kept: Array, unlearned: Array) -> list[tuple[int, Event]]:
        """`kept` is the share of its error that each member kept over the last window."""
        events = []
        for member in np.flatnonzero((kept > STALLED) & unlearned).tolist():
            self.stalls[member] += 1
            turn = self.stalls[member] % 3
            remedy = None
            if turn == 2 and (self.trainer.in_batches or kept[member] > NEARLY_FLAT):
                remedy = self._widen()
            elif turn == (1 if self.trainer.in_batches else 0):  # batches make steps noisy
                remedy = self._slow(member)
            if remedy := remedy or self._redraw(member):
                events.append((member, Event(self.trainer.epoch, *remedy)))
        if events:
            self.trainer.restart_loop()
        return events

    def _widen(self) -> Remedy:
        """A network that may widen is never in a stack."""
        if not self.recipe.may_widen:
            return None
        trainer = self.trainer
        inputs, width, outputs = trainer.network.architecture.sizes
        wider = trainer.network.architecture._replace(sizes=(inputs, 2 * width, outputs))
        if 2 * width > MOST_WIDTH or too_large(wider, self.recipe.batch_size, trainer.optimizer):
            return None
        trainer.start_afresh(widened(trainer.network, 2 * width, trainer.rngs[0]))
        return "widened", f"widened the network to {2 * width} hidden units"

    def _slow(self, member: int) -> Remedy:
        rate = self.trainer.rates[member]
        if not self.recipe.may_slow or self.halvings[member] >= MOST_HALVINGS:
            return None
        self.halvings[member] += 1
        rate /= 2
        return "slowed", f"lowered the rate to {rate[0]:.3g}"

    def _redraw(self, member: int) -> Remedy:
        if not self.recipe.may_redraw:
            return None
        trainer = self.trainer
        network = trainer.network_of(member)
        before = network.parameters.copy()
        stride = 1 + 2 * (trainer.split.rows // SAMPLE_ROWS)  # odd, so that the last bit varies
        sample = trainer.split.of_member(member).taught.inputs[:, ::stride]
        layer, unit = redraw_least_useful(network, sample, trainer.rngs[member])
        trainer.forget(member, network.parameters != before)
        detail = f"redrew hidden unit {unit + 1}"
        if len(network.layers) > 2:
            detail += f" of layer {layer + 1}"
        return "redrew", detail
