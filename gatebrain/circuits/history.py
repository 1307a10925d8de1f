"""What every wire did at each of the latest clocks, on the brain's gates and on ideal ones."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from gatebrain.circuits.model.wiring import Wiring
from gatebrain.tables.table import Array

CLOCKS_KEPT = 1000
MOST_BITS = 2**28  # so a circuit of more than 134,000 wires keeps fewer clocks

# A *trace* is an array of bits, (2, clocks, wires): first the brain's gates, then ideal ones.


class Snapshot:
    """One clock, with every wire's bit."""

    clocks = 1

    def __init__(self, values: Array, ideal_values: Array) -> None:
        self._packed = np.packbits(np.array([values > 0.5, ideal_values > 0]), axis=1)

    def trace(self, wires: Array) -> Array:
        bits: Array = self._packed[:, None, wires // 8] >> (7 - wires % 8) & 1
        return bits.astype(np.uint8)


class Stretch:
    """Many clocks that were run at once, with only the ports looked at.

    `replay` runs them again, if another wire is asked for.
    """

    def __init__(
        self,
        ports: Sequence[int],
        rows: Array,
        outputs: tuple[Array, Array],
        replay: Callable[[tuple[int, ...]], Array],
    ) -> None:
        self.clocks = len(rows)
        self._wires, self._rows, self._outputs, self._replay = list(ports), rows, outputs, replay

    @cached_property
    def _trace(self) -> Array:
        return np.array([np.hstack([self._rows, outputs]) for outputs in self._outputs])

    def trace(self, wires: Array) -> Array:
        if missing := tuple(sorted(set(wires.tolist()) - set(self._wires))):
            self._trace = np.concatenate([self._trace, self._replay(missing)], axis=2)
            self._wires += missing
        column_of = {wire: column for column, wire in enumerate(self._wires)}
        return self._trace[:, :, [column_of[wire] for wire in wires.tolist()]]


class History:
    """The clocks from `first` up to, and not including, `end`."""

    def __init__(self, wiring: Wiring) -> None:
        self.kept = min(CLOCKS_KEPT, MOST_BITS // (2 * wiring.wires))
        self.end = 0
        self._pieces: deque[Snapshot | Stretch] = deque()
        self._held = 0  # clocks; the oldest piece may begin before `first`

    @property
    def first(self) -> int:
        return max(0, self.end - self.kept)

    def add(self, piece: Snapshot | Stretch) -> None:
        self._pieces.append(piece)
        self.end += piece.clocks
        self._held += piece.clocks
        while self._held - self._pieces[0].clocks >= self.kept:
            self._held -= self._pieces.popleft().clocks

    def trace(self, wires: Array, clocks: range) -> Array:
        traces = [np.empty((2, 0, len(wires)), np.uint8)]
        start = self.end - self._held
        for piece in self._pieces:
            if start < clocks.stop and clocks.start < start + piece.clocks:
                wanted = slice(max(0, clocks.start - start), clocks.stop - start)
                traces.append(piece.trace(wires)[:, wanted])
            start += piece.clocks
        return np.concatenate(traces, axis=1)
