"""One circuit on the bench: set its inputs, clock it, and compare every wire with the ideal."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial

import numpy as np
from numpy.typing import ArrayLike

from gatebrain.brains.brain import Brain
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.engines.memories import WORD, PartAnswers, State
from gatebrain.circuits.engines.simulator import IDEAL, Mode, Simulator, truths_of
from gatebrain.circuits.faults import Fault, first_fault
from gatebrain.circuits.history import History, Snapshot, Stretch
from gatebrain.circuits.model.wiring import WiredBlock, Wiring
from gatebrain.errors import GatebrainError, counted
from gatebrain.tables.table import Array

FEWEST_SKIPPED = 4


Sample = tuple[list[State], Fault | None]  # our memory and the ideal one, and why they differ

Probe = Callable[[tuple[int, ...]], Simulator]  # makes a simulator that gives those wires


def _probe(wiring: Wiring, brain: Brain | None, mode: Mode, parts: PartAnswers) -> Probe:
    return lru_cache(maxsize=1)(partial(Simulator, wiring, brain, mode, parts=parts))


def _simulators(
    wiring: Wiring, brain: Brain | None, mode: Mode, parts: PartAnswers
) -> tuple[Simulator, Simulator, Probe]:
    """One that gives every wire, one that gives the outputs, and a maker of others."""
    return (
        Simulator(wiring, brain, mode, range(wiring.wires), parts),
        Simulator(wiring, brain, mode, wiring.outputs, parts),
        _probe(wiring, brain, mode, parts),
    )


def _replay(
    probes: Sequence[Probe], rows: Array, memories: list[State], time: int, wires: tuple[int, ...]
) -> Array:
    runs = (probe(wires).run(rows, memory, time) for probe, memory in zip(probes, memories))
    return np.array([bits for bits, _ in runs])


class LiveCircuit:
    """It runs the brain's circuit and the ideal one side by side."""

    def __init__(
        self,
        circuit: Circuit,
        brain: Brain | None,
        mode: Mode,
        inputs: Mapping[str, int] | None = None,
    ) -> None:
        self.circuit, wiring = circuit, circuit.wiring
        self.inputs = dict.fromkeys(circuit.inputs, 0) | dict(inputs or {})
        self.clocks, self.history = 0, History(wiring)
        self.changes = 0  # goes up whenever a wire may have changed
        self.fault: Fault | None = None
        self._stored_fault: Fault | None = None  # the one that first spoiled the memory
        self._sampled: list[State] = []  # what has been taken in, and is not yet shown
        self._built_from: object = None
        self._ideal_parts = PartAnswers.of(wiring, is_ideal=True)
        self._build_ideal()
        self._memories = [self._ideal.first_memory()] * 2
        self.use(brain, mode)

    def _build_ideal(self) -> None:
        simulators = _simulators(self.circuit.wiring, None, Mode(), self._ideal_parts)
        self._ideal, self._ideal_runner, self._ideal_probe = simulators

    def use(self, brain: Brain | None, mode: Mode) -> None:
        """Swap in other gates, and the present weights of the parts that are brains.

        They start from the ideal memory, not from the old gates' errors.
        """
        self.mode, wiring = mode, self.circuit.wiring
        parts, ideal_parts = (PartAnswers.of(wiring, ideal) for ideal in (brain is None, True))
        if not np.array_equal(ideal_parts.words, self._ideal_parts.words):  # in a row left open
            self._ideal_parts = ideal_parts
            self._build_ideal()
        gates = (brain, mode, parts.brains) if mode.analog or brain is None else truths_of(brain)
        if (built_from := (gates, parts.words.tobytes())) != self._built_from:
            self._simulator, self._runner, self._probe = _simulators(wiring, brain, mode, parts)
            self._built_from = built_from
            self._answers_ideally = gates == IDEAL and np.array_equal(
                parts.words, ideal_parts.words
            )
            self._take_new_gates()

    def _take_new_gates(self) -> None:
        self._memories, self._stored_fault = [self._memories[1]] * 2, None
        self._settle()

    def restart(self) -> None:
        """Go back to before the first clock. Blocks that it can only read keep their words."""
        self.clocks, self._stored_fault = 0, None
        self.history = History(self.circuit.wiring)
        state = self._ideal.first_memory()
        for block in self.circuit.wiring.blocks.values():
            if block.load is None:
                state = state.with_words(block.span, self._memories[1].words[block.span])
        self._memories, self._sampled = [state] * 2, []
        self._settle()

    def set(self, bits: Mapping[str, int]) -> None:
        self.inputs |= bits
        self._settle()

    def sample(self) -> Sample:
        """The first half of a clock: flip-flops and blocks take in what `clock` will show."""
        self._sampled = [moment.clocked for moment in self._moments]
        return self._sampled, self._stored_fault

    def held(self, chip: str, index: int = 0) -> tuple[int, int]:
        """A word in the first part called `chip`: on the brain's gates, and on ideal ones.

        After `sample`, it is the word that has been taken in, though no wire shows it yet.
        """
        cells = self.circuit.cells(chip, index)
        ours, ideal = self._sampled or self._memories
        return ours.number_in(cells), ideal.number_in(cells)

    def hold(self, chip: str, index: int, value: int) -> None:
        """Put a word in a part. A negative one is taken as two's complement."""
        cells = self.circuit.cells(chip, index)
        if not -(1 << len(cells) - 1) <= value < 1 << len(cells):
            raise GatebrainError(f"{value} does not fit in {chip}'s {counted(len(cells), 'bit')}.")
        self._change(lambda state: state.with_number(cells, value))

    def words(self, chip: str) -> Array:
        """A copy of all that a memory block holds, on the brain's gates."""
        return np.asarray(self.words_in(self.circuit.block(chip))[0])

    def words_in(self, block: WiredBlock) -> Array:
        """(2, words): on the brain's gates, and on ideal ones."""
        return np.array([state.words[block.span] for state in self._sampled or self._memories])

    def fill(self, chip: str, words: ArrayLike) -> None:
        """Put words in a memory block, from address 0. The rest of it becomes 0."""
        span, given = self.circuit.block(chip).span, np.asarray(words)
        filled = np.zeros(span.stop - span.start, WORD)
        if given.size > len(filled):
            raise GatebrainError(
                f"{chip} holds {counted(len(filled), 'word')}, not {given.size:,}."
            )
        if given.size and not (given.min() >= -(2**15) and given.max() < 2**16):
            raise GatebrainError(f"Each of {chip}'s words must fit in 16 bits.")
        filled[: given.size] = given.astype(int).ravel()
        self._change(lambda state: state.with_words(span, filled))

    def _change(self, change: Callable[[State], State]) -> None:
        self._sampled[:] = map(change, self._sampled)  # in place, as `sample` has given it out
        ours, ideal = self._memories
        self._memories = [change(ours)] * 2 if ours is ideal else [change(ours), change(ideal)]
        self._settle()

    @property
    def _is_ideal(self) -> bool:
        """The same gates, from the same memory, need to be run only once."""
        return self._answers_ideally and self._memories[0] is self._memories[1]

    def clock(self, sampled: Sample | None = None) -> None:
        outputs = self.circuit.wiring.outputs
        self.history.add(Snapshot(self.values, self.ideal_values))
        self._record(self.values[None, outputs] > 0.5, self.ideal_values[None, outputs])
        self._memories, self._stored_fault = sampled or self.sample()
        self._sampled = []
        self._settle()

    def run(self, clocks: int, report: Callable[[int], object] = int) -> None:
        """Many clocks, without looking at every wire after each. `report` is told the count."""
        end = self.clocks + clocks
        while self.clocks < end:
            block_end = min(end, self.clocks + self._runner.clocks_at_once)
            while self.clocks < block_end and not self._skip_to(block_end):
                # Something goes wrong in this block. Step up to it, to find the gate.
                self.clock()
                while self.clocks < block_end and not self._stored_fault:
                    self.clock()
            report(self.clocks)

    def _skip_to(self, end: int) -> bool:
        """Says whether it could, without passing the clock at which the memory goes wrong."""
        if self.circuit.wiring.loops or end - self.clocks < FEWEST_SKIPPED:
            return False
        rows = self._rows(end - self.clocks)
        got, memory = self._runner.run(rows, self._memories[0], self.clocks)
        if self._is_ideal:
            ideal, ideal_memory = got, memory
        else:
            ideal, ideal_memory = self._ideal_runner.run(rows, self._memories[1])
        goes_wrong = not memory.matches(ideal_memory) or (not self.clocks and (got != ideal).any())
        if goes_wrong and not self._stored_fault:
            return False
        probes = self._probe, self._ideal_probe
        replay = partial(_replay, probes, rows, self._memories, self.clocks)
        ports = [*range(2, 2 + rows.shape[1]), *self.circuit.wiring.outputs]
        self.history.add(Stretch(ports, rows, (got, ideal), replay))
        self._record(got, ideal)
        self._memories, self._sampled = [memory, ideal_memory], []
        self._settle()
        return True

    def _record(self, got: Array, ideal: Array) -> None:
        """Take note of the outputs before each of some clocks."""
        self.clocks += len(got)

    def _rows(self, count: int) -> Array:
        return np.tile(np.array(list(self.inputs.values()), np.uint8), (count, 1))

    def _settle(self) -> None:
        row, self.changes = self._rows(1), self.changes + 1
        exact = self._ideal.settle(row, self._memories[1])
        if self._is_ideal:
            self._moments = [exact, exact]
        else:
            self._moments = [self._simulator.settle(row, self._memories[0], self.clocks), exact]
        self._memories = [moment.memory for moment in self._moments]
        self.values, self.ideal_values = (moment.values[0] for moment in self._moments)
        self.differs = (self.values > 0.5) != self.ideal_values
        wiring, earlier = self.circuit.wiring, self._stored_fault
        if not self.differs.any() and not earlier:
            self.fault = None
            return
        stored = [*wiring.next_memory, *self._wires_written()]
        self._stored_fault = earlier or self._first_fault(stored)
        ours, ideal = (state.words for state in self._memories)
        if self.differs[2 + wiring.inputs : wiring.first_read].any() or (ours != ideal).any():
            self.fault = earlier or self._first_fault(wiring.outputs)
        else:
            self.fault = self._first_fault(wiring.outputs) or self._first_fault(stored)

    def _wires_written(self) -> list[int]:
        """Those of each block that a clock would write in, on either side."""
        ports = self._ideal.ports
        either = np.maximum(self.values[ports.wires], self.ideal_values[ports.wires])
        return [wire for block in ports.loading(either) for wire in block.write_wires]

    def fault_behind(self, nets: list[str]) -> Fault | None:
        """The gate or part that made these nets wrong, now or at an earlier clock."""
        return self._first_fault([self.circuit.wiring.wire_of[net] for net in nets]) or self.fault

    def _first_fault(self, wires: list[int]) -> Fault | None:
        circuit = self.circuit
        return first_fault(circuit.netlist, circuit.wiring, self.values, self.differs, wires)

    def value(self, net: str) -> float:
        return float(self.values[self.circuit.wiring.wire_of[net]])

    def is_wrong(self, net: str) -> bool:
        return bool(self.differs[self.circuit.wiring.wire_of[net]])

    def reading(self, nets: Iterable[str]) -> tuple[int, int]:
        """Some nets as a number, lowest bit first: on the brain's gates, and on ideal ones."""
        wires = [self.circuit.wiring.wire_of[net] for net in nets]
        got, ideal = (
            sum(bit << place for place, bit in enumerate((values[wires] > 0.5).tolist()))
            for values in (self.values, self.ideal_values)
        )
        return got, ideal

    def trace(self, nets: Iterable[str], clocks: range) -> Array:
        """(2, clocks, nets) of bits, on the brain's gates and then on ideal ones.

        The clocks lie between `history.first` and now. A past one is as it was when it ended.
        """
        wires = np.array([self.circuit.wiring.wire_of[net] for net in nets], int)
        trace = self.history.trace(wires, clocks)
        if self.clocks not in clocks:
            return trace
        now = Snapshot(self.values[wires], self.ideal_values[wires]).trace(np.arange(len(wires)))
        return np.concatenate([trace, now], axis=1)

    @property
    def outputs(self) -> dict[str, int]:
        return self._output_bits(self.values)

    @property
    def ideal_outputs(self) -> dict[str, int]:
        return self._output_bits(self.ideal_values)

    def _output_bits(self, values: Array) -> dict[str, int]:
        bits = (values[self.circuit.wiring.outputs] > 0.5).astype(int).tolist()
        return dict(zip(self.circuit.outputs, bits))

    @property
    def is_right(self) -> bool:
        return self.outputs == self.ideal_outputs and not self.oscillation

    @property
    def oscillation(self) -> str | None:
        restless = self._moments[0].restless[0]
        return self.circuit.oscillation(restless) if restless.any() else None

    @property
    def oscillates_on_ideal_gates(self) -> bool:
        return bool(self._moments[1].restless.any())
