"""Analog mode: each gate's raw output feeds the next, with noise on every wire."""

from collections.abc import Sequence

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.measuring import outputs_of
from gatebrain.circuits.engines.levels import levels_of
from gatebrain.circuits.model.wiring import HIGH, LOW, Wiring
from gatebrain.tables.gates import GATES
from gatebrain.tables.table import Array

BLOCK_NUMBERS = 2**22  # wires times vectors, at once
LIMIT = 1e6  # an unbounded output could otherwise grow without end down a chain


class AnalogGates:
    """The analog engine, from (vectors, inputs + memory) to (vectors, wanted wires)."""

    def __init__(self, wiring: Wiring, brain: Brain, noise: float, wanted: Sequence[int]) -> None:
        self.wiring, self.noise = wiring, np.float32(noise)
        self.networks = [brain.gate_network(gate).copy(np.float32) for gate in GATES]
        self.bounded = brain.network.layers[-1].activation.name == "sigmoid"
        # Set anew for each clock. The noise stays the same meanwhile, so that loops can settle.
        self.noise_seed: Sequence[int] = (0,)

        levels = levels_of(wiring)
        self.operands, self.wanted = levels.operands.T.copy(), levels.place[list(wanted)]
        self.groups = [(int(levels.opcodes[run.start]), run) for run in levels.runs(by_kind=True)]

    @np.errstate(all="ignore")
    def __call__(self, sources: Array) -> Array:
        rng = np.random.default_rng(self.noise_seed)
        step = max(1, BLOCK_NUMBERS // self.wiring.wires)
        outputs = np.empty((len(sources), len(self.wanted)), np.float32)
        for start in range(0, len(sources), step):
            outputs[start : start + step] = self._run(sources[start : start + step], rng).T
        return outputs

    def _run(self, sources: Array, rng: np.random.Generator) -> Array:
        first, vectors = self.wiring.first_gate, len(sources)
        values = np.zeros((self.wiring.wires, vectors), np.float32)
        if self.noise:
            rng.random(out=values, dtype=np.float32)
            values *= 2 * self.noise
            values -= self.noise
            values[first - len(self.wiring.loops) : first] = 0  # already noisy from the last pass
        values[LOW], values[HIGH] = 0, 1
        values[2:first] += sources.T
        gates = values[first:]
        for opcode, run in self.groups:
            inputs = values.take(self.operands[:, run], axis=0).reshape(2, -1)
            outputs = outputs_of(self.networks[opcode], inputs).reshape(-1, vectors)
            if not self.bounded:
                outputs = outputs.clip(-LIMIT, LIMIT)
            gates[run] += outputs
        return np.asarray(values[self.wanted])
