"""Gates sorted by depth, so that all those of one depth can be run together."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from gatebrain.circuits.engines.steps import Truth
from gatebrain.circuits.model.wiring import HIGH, Wiring
from gatebrain.tables.table import Array


class Levels:
    """The wires are renumbered to put gates of one depth, and then of one kind, side by side."""

    def __init__(self, wiring: Wiring) -> None:
        first = wiring.first_gate
        depths = [0] * first
        for _, a, b, _ in wiring.operations:
            depths.append(1 + max(depths[a], depths[b]))
        gates = np.array([operation[:3] for operation in wiring.operations], int).reshape(-1, 3)
        gate_depths = np.array(depths[first:], int)
        order = np.lexsort((gates[:, 0], gate_depths))
        self.place = np.append(np.arange(first), first + np.argsort(order))  # of each old wire
        self.depths = gate_depths[order]
        self.opcodes = gates[order, 0]
        self.operands = self.place[gates[order, 1:]]  # (gates, 2)

    def runs(self, by_kind: bool = False) -> list[slice]:
        """The gates of each depth, or of each depth and kind."""
        keys = 8 * self.depths + self.opcodes if by_kind else self.depths
        starts = np.flatnonzero(np.diff(keys, prepend=-1)).tolist()
        return [slice(start, stop) for start, stop in pairwise([*starts, len(keys)])]


levels_of = lru_cache(maxsize=1)(Levels)  # the same circuit is run on gate after gate


class LevelGates:
    """The engine for one vector: each gate's answer is looked up in the brain's 24."""

    def __init__(self, wiring: Wiring, truths: Sequence[Truth], wanted: Sequence[int]) -> None:
        levels, first = levels_of(wiring), wiring.first_gate
        self.values = np.zeros(wiring.wires, np.uint8)
        self.values[HIGH] = 1
        self.sources, self.wanted = self.values[2:first], levels.place[list(wanted)]
        # A gate's two input bytes, read as one number, are A + 256 B. Its opcode goes in between.
        self.answers = np.zeros(512, np.uint8)
        for opcode, truth in enumerate(truths):
            self.answers[2 * opcode + np.array([0, 256, 1, 257])] = truth
        inputs = np.zeros(levels.operands.shape, np.uint8)
        keys, kinds = inputs.view("<u2")[:, 0], (2 * levels.opcodes).astype("<u2")
        outputs = self.values[first:]
        self.levels = [
            (levels.operands[run], inputs[run], keys[run], kinds[run], outputs[run])
            for run in levels.runs()
        ]

    def __call__(self, bits: Array) -> Array:
        self.sources[:] = bits[0]
        read, look_up = self.values.take, self.answers.take
        for operands, inputs, keys, kinds, outputs in self.levels:
            read(operands, None, inputs, "wrap")  # the default mode would check and copy
            keys += kinds
            look_up(keys, None, outputs, "wrap")
        return read(self.wanted)[None]
