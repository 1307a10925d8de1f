"""Analog mode: each gate's raw output feeds the next, with noise on every wire."""

from collections.abc import Mapping, Sequence

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.measuring import outputs_of
from gatebrain.circuits.engines.levels import levels_of
from gatebrain.circuits.engines.memories import NO_WORDS, Bank
from gatebrain.circuits.model.wiring import HIGH, LOW, WiredBlock, Wiring
from gatebrain.tables.gates import GATES
from gatebrain.tables.table import Array

BLOCK_NUMBERS = 2**22  # wires times vectors, at once
LIMIT = 1e6  # an unbounded output could otherwise grow without end down a chain


class AnalogGates:
    """The analog engine, from (vectors, inputs + memory) to (vectors, wanted wires)."""

    def __init__(
        self,
        wiring: Wiring,
        brain: Brain,
        noise: float,
        wanted: Sequence[int],
        parts: Mapping[WiredBlock, Brain],
    ) -> None:
        self.wiring, self.noise, self.parts = wiring, np.float32(noise), parts
        self.networks = [brain.gate_network(gate).copy(np.float32) for gate in GATES]
        self.bounded = brain.network.layers[-1].activation.name == "sigmoid"
        # Set anew for each clock. The noise stays the same meanwhile, so that loops can settle.
        self.noise_seed: Sequence[int] = (0,)

        levels = levels_of(wiring)
        self.operands, self.wanted = levels.operands.T.copy(), levels.place[list(wanted)]
        self.place = levels.place
        self.opcodes, self.stages = levels.opcodes.tolist(), list(levels.stages(by_kind=True))

    @np.errstate(all="ignore")
    def __call__(self, sources: Array, words: Array = NO_WORDS) -> Array:
        rng = np.random.default_rng(self.noise_seed)
        step = max(1, BLOCK_NUMBERS // self.wiring.wires)
        outputs = np.empty((len(sources), len(self.wanted)), np.float32)
        for start in range(0, len(sources), step):
            some = slice(start, start + step)
            outputs[some] = self._run(sources[some], words, rng).T
        return outputs

    def _run(self, sources: Array, words: Array, rng: np.random.Generator) -> Array:
        first, vectors = self.wiring.first_read, len(sources)
        values = np.zeros((self.wiring.wires, vectors), np.float32)
        if self.noise:
            rng.random(out=values, dtype=np.float32)
            values *= 2 * self.noise
            values -= self.noise
            values[first - len(self.wiring.loops) : first] = 0  # already noisy from the last pass
        values[LOW], values[HIGH] = 0, 1
        values[2:first] += sources.T
        gates = values[self.wiring.first_gate :]
        for runs, bank in self.stages:
            for run in runs:
                inputs = values.take(self.operands[:, run], axis=0).reshape(2, -1)
                network = self.networks[self.opcodes[run.start]]
                outputs = outputs_of(network, inputs).reshape(-1, vectors)
                if not self.bounded:
                    outputs = outputs.clip(-LIMIT, LIMIT)
                gates[run] += outputs
            if bank:
                values[bank.out] += self._read(bank, values, words)
        return np.asarray(values[self.wanted])

    def _read(self, bank: Bank, values: Array, words: Array) -> Array:
        """A memory rounds its address, and gives clean bits. A brain rounds nothing."""
        read = bank.read(values.T[:, bank.address] > 0.5, words).T.astype(np.float32)
        for block in bank.blocks if self.parts else ():
            if brain := self.parts.get(block):
                outputs = brain.predict(values[self.place[list(block.address[::-1])]].T).T
                first = self.place[block.out[0]] - bank.out.start
                read[first : first + len(outputs)] = outputs.clip(-LIMIT, LIMIT)
        return read
