"""A circuit's behaviour over time: settling its loops and clocking its flip-flops."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.circuits.analog import AnalogGates
from gatebrain.circuits.digital import DigitalGates, Truth
from gatebrain.circuits.wiring import Wiring
from gatebrain.errors import GatebrainError, quoted
from gatebrain.recipe import SETTINGS
from gatebrain.tables.gates import GATES
from gatebrain.tables.table import Array

IDEAL: tuple[Truth, ...] = tuple(gate.truth for gate in GATES)
SETTLED = 1e-4
SPARE_PASSES = 200


class Mode(NamedTuple):
    """How the gates are joined: by rounded bits, or by raw outputs."""

    analog: bool = False
    noise: float = 0.0  # uniform within this, on every wire
    seed: int = 0

    @classmethod
    def of(cls, analog: bool, noise: float, seed: int) -> "Mode":
        """Noise means nothing to rounded bits, so it implies analog."""
        if not isinstance(noise, int | float | np.floating) or not 0 <= noise <= 1:
            raise GatebrainError(f"noise must be a number from 0 to 1, not {quoted(noise)}.")
        return cls(analog or noise > 0, noise, SETTINGS["seed"].parse(seed))


class Settled(NamedTuple):
    """A circuit's wires, once they have stopped changing."""

    values: Array  # (vectors, wanted wires)
    memory: Array  # (vectors, memory), once the loops have settled
    clocked: Array  # the memory as it would be after a clock
    restless: Array  # (vectors, loops): those that never settled


def truths_of(brain: Brain) -> tuple[Truth, ...]:
    """The brain's 24 answers, each rounded to a bit."""
    return tuple(map(tuple, (brain.gate_outputs() > 0.5).astype(int).tolist()))


class Simulator:
    """A circuit built from a brain's gates, or from ideal ones if `brain` is None."""

    def __init__(
        self, wiring: Wiring, brain: Brain | None, mode: Mode, wanted: Sequence[int]
    ) -> None:
        self.wiring, self.mode, self.width = wiring, mode, len(wanted)
        wires = [*wanted, *wiring.next_memory]
        truths = IDEAL if brain is None else truths_of(brain)
        self.gates: Callable[[Array], Array]
        if brain is not None and mode.analog:
            self.gates = AnalogGates(wiring, brain, mode.noise, wires)
        else:
            self.gates = DigitalGates(wiring, truths, wires)

    def empty_memory(self, vectors: int) -> Array:
        return np.zeros((vectors, len(self.wiring.next_memory)), np.uint8)

    def settle(self, inputs: Array, memory: Array, time: int = 0) -> Settled:
        """Run the gates, and again while any net that feeds back is still changing."""
        if isinstance(self.gates, AnalogGates):
            self.gates.noise_seed = (self.mode.seed, time)
        flip_flops = len(self.wiring.flip_flops)
        seen = set()
        for _ in range(2 * len(self.wiring.loops) + SPARE_PASSES):
            results = self.gates(np.hstack([inputs, memory]) if memory.size else inputs)
            clocked = results[:, self.width :].copy()
            clocked[:, :flip_flops] = clocked[:, :flip_flops] > 0.5  # a flip-flop holds a clean bit
            looped = clocked[:, flip_flops:]
            restless = np.abs(looped - memory[:, flip_flops:].astype(np.float32)) > SETTLED
            memory = np.hstack([memory[:, :flip_flops], looped]).astype(results.dtype)
            if not restless.any() or (state := hash(looped.tobytes())) in seen:
                break
            seen.add(state)
        return Settled(results[:, : self.width], memory, clocked, restless)
