"""One circuit on the bench: set its inputs, clock it, and compare every wire with the ideal."""

from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.simulator import IDEAL, Mode, Simulator, truths_of
from gatebrain.tables.gates import GATES
from gatebrain.tables.table import Array

WAVEFORM_LENGTH = 200


class Fault(NamedTuple):
    """The earliest gate that gave a wrong answer."""

    net: str
    line: int
    gate: str
    a: float
    b: float
    gave: float

    def __str__(self) -> str:
        return (
            f"{self.net}, whose {self.gate} of {self.a:.2g} and {self.b:.2g} gave {self.gave:.2g} "
            f"instead of {int(self.gave <= 0.5)}"
        )


class LiveCircuit:
    """It runs the brain's circuit and the ideal one side by side."""

    def __init__(
        self, circuit: Circuit, brain: Brain, mode: Mode, inputs: Mapping[str, int] | None = None
    ) -> None:
        self.circuit, wiring = circuit, circuit.wiring
        self.inputs = dict.fromkeys(circuit.inputs, 0) | dict(inputs or {})
        self.clocks = 0
        self.waveform: deque[Array] = deque(maxlen=WAVEFORM_LENGTH)  # the ports before each clock
        self.fault: Fault | None = None
        self._built_from: object = None
        self._ideal = Simulator(wiring, None, Mode(), range(wiring.wires))
        self._memories = [self._ideal.empty_memory(1)] * 2
        self.use(brain, mode)

    def use(self, brain: Brain, mode: Mode) -> None:
        """Swap in other gates. They start from the ideal memory, not from the old gates' errors."""
        self.mode, wiring = mode, self.circuit.wiring
        built_from = (brain, mode) if mode.analog else truths_of(brain)
        if built_from != self._built_from:
            self._simulator = Simulator(wiring, brain, mode, range(wiring.wires))
            self._built_from = built_from
            self._memories[0], self.fault = self._memories[1], None
            self._settle()

    def set(self, bits: Mapping[str, int]) -> None:
        self.inputs |= bits
        self._settle()

    def clock(self) -> None:
        self.waveform.append(self.port_bits())
        self.clocks += 1
        self._memories = [moment.clocked for moment in self._moments]
        self._settle()

    def _settle(self) -> None:
        row = np.array([list(self.inputs.values())], np.uint8)
        simulators = zip((self._simulator, self._ideal), self._memories)
        self._moments = [
            simulator.settle(row, memory, self.clocks) for simulator, memory in simulators
        ]
        self._memories = [moment.memory for moment in self._moments]
        self.values, self.ideal_values = (moment.values[0] for moment in self._moments)
        self.differs = (self.values > 0.5) != self.ideal_values
        wiring = self.circuit.wiring
        watched = [*wiring.outputs, *wiring.next_memory]
        if not self.differs[watched].any():
            self.fault = None
        elif not (self.fault and self.differs[2 + wiring.inputs : wiring.first_gate].any()):
            self.fault = self._first_fault(watched)  # otherwise, an earlier fault is in the memory

    def _first_fault(self, watched: list[int]) -> Fault | None:
        """Follow wrong wires back from the outputs to the earliest gate that erred."""
        wiring, differs = self.circuit.wiring, self.differs.tolist()
        bits = (self.values > 0.5).tolist()
        suspects = {w for w in wiring.outputs if differs[w]} or {w for w in watched if differs[w]}
        culprit = None
        for wire in reversed(range(wiring.first_gate, wiring.wires)):
            if wire in suspects:
                opcode, a, b, _ = wiring.operations[wire - wiring.first_gate]
                suspects.update(source for source in (a, b) if differs[source])
                if bits[wire] != IDEAL[opcode][2 * bits[a] + bits[b]]:
                    culprit = wire
        if culprit is None:
            return None
        opcode, a, b, net = wiring.operations[culprit - wiring.first_gate]
        line = self.circuit.netlist.parts[net].line
        return Fault(net, line, GATES[opcode].label, *map(float, self.values[[a, b, culprit]]))

    def value(self, net: str) -> float:
        return float(self.values[self.circuit.wiring.wire_of[net]])

    def is_wrong(self, net: str) -> bool:
        return bool(self.differs[self.circuit.wiring.wire_of[net]])

    def port_bits(self) -> Array:
        return np.array([*self.inputs.values(), *self.outputs.values()])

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
