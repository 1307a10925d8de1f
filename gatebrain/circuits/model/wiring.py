"""A netlist reduced to numbered wires and the six two-input gates, in the order they are run."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from gatebrain.circuits.model.netlist import MAX_GATES, Netlist, Primitive, select, too_many_gates
from gatebrain.tables.gates import GATE_NAMES

LOW, HIGH = 0, 1  # the wires that carry constants
_OPCODES = {name: gate.opcode for name, gate in GATE_NAMES.items()}
_UNINVERTED = {"nand": "and", "nor": "or", "xnor": "xor"}


class Operation(NamedTuple):
    """One two-input gate, and the numbers of the wires that feed it."""

    opcode: int
    a: int
    b: int
    net: str  # the net whose gate this is, or is a piece of


class Wiring:
    """A circuit as numbered wires and two-input gates.

    Wires are numbered: the constants, the inputs, what is remembered, then one for each gate.

    The gates form no loop. Each flip-flop, and each net that feeds back, has a *memory*: a wire
    that carries its value from the last clock or the last pass.
    """

    def __init__(self, netlist: Netlist) -> None:
        parts = netlist.parts
        if sum(part.gates for part in parts.values()) > MAX_GATES:
            raise too_many_gates(netlist.source)
        self.flip_flops = [net for net, part in parts.items() if part.kind == "dff"]
        loops: dict[str, None] = {}
        self.order = list(_sources_first(netlist, loops))
        self.loops = list(loops)
        self.inputs = len(netlist.inputs)
        sources = [*netlist.inputs, *self.flip_flops, *self.loops]
        self.first_gate = 2 + len(sources)
        self.wire_of = {net: 2 + index for index, net in enumerate(sources)}
        self.operations: list[Operation] = []
        for part in self.order:  # a net that feeds back is read from memory until this replaces it
            self.wire_of[part.net] = self._build(part)
        self.outputs = [self.wire_of[net] for net in netlist.outputs]
        remembered = [*(parts[net].sources[0] for net in self.flip_flops), *self.loops]
        self.next_memory = [self.wire_of[net] for net in remembered]
        self.first_memory = [parts[net].start for net in self.flip_flops] + [0] * len(loops)

    @property
    def wires(self) -> int:
        return self.first_gate + len(self.operations)

    def gates_of(self, net: str) -> list[Operation]:
        """The two-input gates that make a net. They are built one after another."""
        end = self.wire_of[net] - self.first_gate + 1
        start = end
        while start > 0 and self.operations[start - 1].net == net:
            start -= 1
        return self.operations[start:end]

    def _build(self, part: Primitive) -> int:
        wires = [self.wire_of[net] for net in part.sources]
        if not wires:
            return HIGH if part.kind == "vdd" else LOW
        if part.kind == "wire":
            return wires[0]
        if part.kind == "mux":
            return select(partial(self._tree, part), wires[0], wires[1:2], wires[2:])[0]
        return self._tree(part, part.kind, *wires)

    def _tree(self, part: Primitive, kind: str, *sources: int) -> int:
        """A gate of any width, as a balanced tree in which only the root inverts."""
        wires = list(sources)
        if len(wires) == 1:
            return self._add("nand" if kind == "not" else "and", wires[0], wires[0], part)
        inner = _UNINVERTED.get(kind, kind)
        for start in range(0, 2 * len(wires) - 4, 2):
            wires.append(self._add(inner, wires[start], wires[start + 1], part))
        return self._add(kind, wires[-2], wires[-1], part)

    def _add(self, kind: str, a: int, b: int, part: Primitive) -> int:
        self.operations.append(Operation(_OPCODES[kind], a, b, part.net))
        return self.first_gate + len(self.operations) - 1


def _sources_first(netlist: Netlist, loops: dict[str, None]) -> Iterator[Primitive]:
    """Depth-first, without recursion. A net met again while it is still open goes into `loops`."""
    gates = {net: part for net, part in netlist.parts.items() if part.kind != "dff"}
    finished: dict[str, bool] = {}
    for root in (*netlist.outputs, *gates):
        if root in finished or root not in gates:
            continue
        finished[root] = False
        stack = [(root, iter(gates[root].sources))]
        while stack:
            for source in stack[-1][1]:
                if source in gates and source not in finished:
                    finished[source] = False
                    stack.append((source, iter(gates[source].sources)))
                    break
                if finished.get(source) is False:
                    loops[source] = None
            else:
                net, _ = stack.pop()
                finished[net] = True
                yield gates[net]
