"""A chip as a test script sees it: named values, and a clock that comes in two halves."""

import re

from gatebrain.brains.brain import Brain
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.engines.simulator import Mode
from gatebrain.circuits.expected import Time
from gatebrain.circuits.faults import Fault
from gatebrain.circuits.hack.cmp_rows import WORD_BITS
from gatebrain.circuits.live import LiveCircuit, Sample
from gatebrain.errors import GatebrainError, counted, quoted, unknown

_HELD = re.compile(r"(\w+)\[([0-9]{0,9})\]")  # such as PC[] or RAM16K[2]


class Rig:
    """As in the course's simulator, the outputs follow the inputs only when they are told to."""

    def __init__(self, circuit: Circuit, brain: Brain | None, mode: Mode) -> None:
        self.circuit, self.live = circuit, LiveCircuit(circuit, brain, mode)
        self.inputs = dict.fromkeys(circuit.input_groups, 0)
        self.sampled: Sample | None = None  # between a tick and its tock
        self._unseen: dict[str, int] = {}  # bits that have been set, but not yet evaluated
        self._wires = circuit.input_groups | circuit.output_groups

    @property
    def time(self) -> Time:
        return Time(self.live.clocks, self.sampled is not None)

    def bits(self, name: str) -> int:
        return WORD_BITS if self._part(name) else len(self._nets(name))

    def read(self, name: str) -> tuple[int, int]:
        """On the brain's gates, and on ideal ones."""
        if name in self.inputs:
            return self.inputs[name], self.inputs[name]
        if part := self._part(name):
            return self.live.held(*part)
        return self.live.reading(self._nets(name))

    def set(self, name: str, value: int) -> None:
        bits = self.bits(name)
        lowest = -(2 ** (bits - 1)) if bits >= WORD_BITS else 0
        if not lowest <= value < 2**bits:
            size = f"{self.circuit.name}'s {name} has {counted(bits, 'bit')}"
            raise GatebrainError(f"{size}, which cannot be {quoted(value)}.")
        value %= 2**bits
        if part := self._part(name):
            self.live.hold(*part, value)
        elif name not in self.inputs:
            raise GatebrainError(f"{quoted(name)} is no input of {self.circuit.name}.")
        elif value != self.inputs[name]:
            self.inputs[name] = value
            self._unseen |= {net: value >> place & 1 for place, net in enumerate(self._nets(name))}

    def evaluate(self) -> None:
        if self._unseen:
            self.live.set(self._unseen)
            self._unseen = {}

    def tick(self) -> None:
        if self.sampled:
            raise GatebrainError("the last tick has had no tock yet.")
        self.evaluate()
        self.sampled = self.live.sample()

    def tock(self) -> None:
        if not self.sampled:
            raise GatebrainError("this tock has no tick before it.")
        self.evaluate()
        self.live.clock(self.sampled)
        self.sampled = None

    def fault_behind(self, names: list[str]) -> Fault | None:
        nets = [net for name in names if not self._part(name) for net in self._nets(name)]
        return self.live.fault_behind(nets)

    def _part(self, name: str) -> tuple[str, int] | None:
        """The built-in part that `name` looks into, and which of its words."""
        if not (match := _HELD.fullmatch(name)) or match[1] in self._wires:
            return None
        if not self.circuit.has_part(match[1]):
            cause = f"{self.circuit.name} has no {match[1]} part"
            raise GatebrainError(f"{cause}, so there is no {quoted(name)}.")
        return match[1], int(match[2] or 0)

    def _nets(self, name: str) -> tuple[str, ...]:
        """Those of a pin, or of a wire between the chip's parts."""
        if name not in self._wires:
            top, known = self.circuit.top, self.circuit.wiring.wire_of
            nets = [top.flat(name)] if top.flat(name) in known else []
            while (net := top.flat(f"{name}[{len(nets)}]")) in known:
                nets.append(net)
            if not nets:
                pins = [*self.circuit.input_groups, *self.circuit.output_groups]
                raise GatebrainError(f"in {self.circuit.name}: {unknown('pin', name, pins)}")
            self._wires[name] = tuple(nets)
        return self._wires[name]
