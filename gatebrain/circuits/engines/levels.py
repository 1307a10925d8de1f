"""Gates sorted by depth, so that all those of one depth can be run together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from gatebrain.circuits.engines.memories import NO_WORDS, Bank
from gatebrain.circuits.engines.steps import Truth
from gatebrain.circuits.model.wiring import HIGH, WiredBlock, Wiring
from gatebrain.tables.table import Array


class Levels:
    """The wires are renumbered to put gates of one depth, and then of one kind, side by side."""

    def __init__(self, wiring: Wiring) -> None:
        first = wiring.first_gate
        depths = [0] * first
        turns = [0] * wiring.wires  # among blocks of one depth, since one may address another
        alike: dict[tuple[int, int, int], list[WiredBlock]] = defaultdict(list)
        for operations, block in wiring.stages():
            for _, a, b, _ in operations:
                depths.append(1 + max(depths[a], depths[b]))
            if block:
                depth = max((depths[wire] for wire in block.address), default=0)
                turn = 1 + max((turns[wire] for wire in block.address), default=0)
                for wire in block.out:
                    depths[wire], turns[wire] = depth, turn
                alike[depth, turn, len(block.address)].append(block)
        gates = np.array([operation[:3] for operation in wiring.operations], int).reshape(-1, 3)
        gate_depths = np.array(depths[first:], int)
        order = np.lexsort((gates[:, 0], gate_depths))
        self.place = np.append(np.arange(first), first + np.argsort(order))  # of each old wire
        self._banks = self._gather(sorted(alike.items()), wiring.first_read)
        self.depths = gate_depths[order]
        self.opcodes = gates[order, 0]
        self.operands = self.place[gates[order, 1:]]  # (gates, 2)

    def _gather(
        self, groups: list[tuple[tuple[int, int, int], list[WiredBlock]]], first: int
    ) -> list[tuple[int, Bank]]:
        """A bank for each group of blocks, with its depth. Their outputs are renumbered too."""
        banks = []
        for (depth, _, _), blocks in groups:
            out = [wire for block in blocks for wire in block.out]
            self.place[out] = np.arange(first, first + len(out))
            address = self.place[np.array([block.address for block in blocks], int)]
            banks.append((depth, Bank(blocks, address, slice(first, first + len(out)))))
            first += len(out)
        return banks

    def stages(self, by_kind: bool = False) -> Iterator[tuple[list[slice], Bank | None]]:
        """The order of work: the gates of each depth (or depth and kind), up to each bank."""
        keys = 8 * self.depths + self.opcodes if by_kind else self.depths
        starts = np.flatnonzero(np.diff(keys, prepend=-1)).tolist()
        runs = [slice(start, stop) for start, stop in pairwise([*starts, len(keys)])]
        done, run_depths = 0, self.depths[starts]
        for depth, bank in self._banks:
            end = int(run_depths.searchsorted(depth, "right"))
            yield runs[done:end], bank
            done = end
        yield runs[done:], None


levels_of = lru_cache(maxsize=1)(Levels)  # the same circuit is run on gate after gate


class LevelGates:
    """The engine for one vector: each gate's answer is looked up in the brain's 24."""

    def __init__(self, wiring: Wiring, truths: Sequence[Truth], wanted: Sequence[int]) -> None:
        levels, first = levels_of(wiring), wiring.first_gate
        self.values = np.zeros(wiring.wires, np.uint8)
        self.values[HIGH] = 1
        self.sources, self.wanted = self.values[2 : wiring.first_read], levels.place[list(wanted)]
        # A gate's two input bytes, read as one number, are A + 256 B. Its opcode goes in between.
        self.answers = np.zeros(512, np.uint8)
        for opcode, truth in enumerate(truths):
            self.answers[2 * opcode + np.array([0, 256, 1, 257])] = truth
        inputs = np.zeros(levels.operands.shape, np.uint8)
        keys, kinds = inputs.view("<u2")[:, 0], (2 * levels.opcodes).astype("<u2")
        outputs = self.values[first:]
        arrays = levels.operands, inputs, keys, kinds, outputs
        self.stages = [
            ([[array[run] for array in arrays] for run in runs], bank)
            for runs, bank in levels.stages()
        ]

    def __call__(self, bits: Array, words: Array = NO_WORDS) -> Array:
        self.sources[:] = bits[0]
        read, look_up = self.values.take, self.answers.take
        for levels, bank in self.stages:
            for operands, inputs, keys, kinds, outputs in levels:
                read(operands, None, inputs, "wrap")  # the default mode would check and copy
                keys += kinds
                look_up(keys, None, outputs, "wrap")
            if bank:
                self.values[bank.out] = bank.read(read(bank.address), words)
        return read(self.wanted)[None]
