"""A circuit's behaviour over time: settling its loops and clocking its flip-flops."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.circuits.engines.analog import AnalogGates
from gatebrain.circuits.engines.clocking import ClockedGates
from gatebrain.circuits.engines.digital import DigitalGates
from gatebrain.circuits.engines.levels import LevelGates, levels_of
from gatebrain.circuits.engines.memories import WORD, PartAnswers, State, WritePorts
from gatebrain.circuits.engines.steps import Truth
from gatebrain.circuits.model.wiring import Wiring
from gatebrain.errors import GatebrainError, quoted
from gatebrain.recipe import SETTINGS
from gatebrain.tables.gates import GATES
from gatebrain.tables.table import Array

IDEAL: tuple[Truth, ...] = tuple(gate.truth for gate in GATES)
SETTLED = 1e-4
SPARE_PASSES = 200
MOST_WRITTEN_OUT = 200_000  # gates; Python needs gigabytes to compile a much longer function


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
    memory: State  # once the loops have settled
    clocked: State  # the memory as it would be after a clock
    restless: Array  # (vectors, loops): those that never settled


class Oscillation(Exception):
    """A loop did not settle at one of a run's rows."""

    def __init__(self, row: int, restless: Array) -> None:
        self.row, self.restless = row, restless


def truths_of(brain: Brain) -> tuple[Truth, ...]:
    """The brain's 24 answers, each rounded to a bit."""
    return tuple(map(tuple, (brain.gate_outputs() > 0.5).astype(int).tolist()))


class Simulator:
    """A circuit built from a brain's gates, or from ideal ones if `brain` is None."""

    def __init__(
        self,
        wiring: Wiring,
        brain: Brain | None,
        mode: Mode,
        wanted: Sequence[int],
        parts: PartAnswers | None = None,
    ) -> None:
        self._parts = parts or PartAnswers.of(wiring, is_ideal=brain is None)
        self.wiring, self.mode, self.wanted, self.width = wiring, mode, wanted, len(wanted)
        self.truths = IDEAL if brain is None else truths_of(brain)
        self._brain, self._clocks, self.ports = brain, 0, WritePorts(wiring)
        self._wires = [*wanted, *wiring.next_memory, *self.ports.wires]
        self._next_memory = slice(self.width, self.width + len(wiring.next_memory))

    @cached_property
    def _analog(self) -> AnalogGates | None:
        if self._brain is None or not self.mode.analog:
            return None
        noise, parts = self.mode.noise, self._parts.brains
        return AnalogGates(self.wiring, self._brain, noise, self._wires, parts)

    # Digital mode has three ways to the same answers. Each is made when it is first needed.
    @cached_property
    def _one_vector(self) -> LevelGates:
        return LevelGates(self.wiring, self.truths, self._wires)

    @cached_property
    def _many_vectors(self) -> DigitalGates:
        return DigitalGates(self.wiring, self.truths, self._wires)

    @cached_property
    def _many_clocks(self) -> ClockedGates:
        return ClockedGates(self.wiring, self.truths, self.wanted)

    def _gates(self, sources: Array, words: Array) -> Array:
        words = self._parts.put_in(words)
        if self._analog:
            return self._analog(sources, words)
        return (self._one_vector if len(sources) == 1 else self._many_vectors)(sources, words)

    def _written(self, results: Array, words: Array) -> Array:
        """The words after a clock. A circuit that writes them is run one vector at a time."""
        if not self.ports.wires:
            return words
        (levels,) = results[:, self._next_memory.stop :]
        return self.ports.clock(levels, words)

    def first_memory(self, vectors: int = 1) -> State:
        bits = np.tile(np.array(self.wiring.first_memory, np.uint8), (vectors, 1))
        return State(bits, np.zeros(self.wiring.words, WORD))

    @property
    def clocks_at_once(self) -> int:
        """Few enough to take little memory, and a fraction of a second."""
        most = 4096 if not (self._analog or self.wiring.loops) else 16
        return max(1, min(most, 2**24 // self.wiring.wires))

    def run(self, rows: Array, memory: State, time: int = 0) -> tuple[Array, State]:
        """Clock after each row. Gives the wanted wires as bits, and the memory at the end."""
        self._clocks += len(rows)
        is_plain = not (self._analog or self.wiring.loops)
        if is_plain and self._is_worth_writing_out():
            bits, end = self._many_clocks(
                rows, State(memory.bits, self._parts.put_in(memory.words))
            )
            return bits, State(end.bits, self._parts.taken_from(end.words))
        bits = np.empty((len(rows), self.width), np.uint8)
        for row in range(len(rows)):
            if is_plain:
                sources = np.concatenate([rows[row], memory.bits[0]])[None]
                results = self._gates(sources, memory.words)
                bits[row] = results[0, : self.width]
                memory = State(results[:, self._next_memory], self._written(results, memory.words))
                continue
            moment = self.settle(rows[[row]], memory, time + row)
            if moment.restless.any():
                raise Oscillation(row, moment.restless[0])
            bits[row], memory = moment.values[0] > 0.5, moment.clocked
        return bits, memory

    def _is_worth_writing_out(self) -> bool:
        """Whether the clocks so far would have paid for it. The costs are rough microseconds."""
        gates, depth = len(self.wiring.operations), levels_of(self.wiring).depths.max(initial=0)
        by_level, written_out = 3 + 1.2 * depth + 0.0025 * gates, 0.003 * gates
        return gates <= MOST_WRITTEN_OUT and bool(
            self._clocks * (by_level - written_out) > 8 * gates
        )

    def settle(self, inputs: Array, state: State, time: int = 0) -> Settled:
        """Run the gates, and again while any net that feeds back is still changing."""
        if self._analog:
            self._analog.noise_seed = (self.mode.seed, time)
        flip_flops = len(self.wiring.flip_flops)
        (memory, words), seen = state, set()
        for _ in range(2 * len(self.wiring.loops) + SPARE_PASSES):
            results = self._gates(np.hstack([inputs, memory]) if memory.size else inputs, words)
            clocked = results[:, self._next_memory].copy()
            clocked[:, :flip_flops] = clocked[:, :flip_flops] > 0.5  # a flip-flop holds a clean bit
            looped = clocked[:, flip_flops:]
            restless = np.abs(looped - memory[:, flip_flops:].astype(np.float32)) > SETTLED
            memory = np.hstack([memory[:, :flip_flops], looped]).astype(results.dtype)
            if not restless.any() or (levels := hash(looped.tobytes())) in seen:
                break
            seen.add(levels)
        after = State(clocked, self._written(results, words))
        return Settled(results[:, : self.width], State(memory, words), after, restless)
