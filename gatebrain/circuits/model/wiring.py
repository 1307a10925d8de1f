"""A netlist reduced to numbered wires and the six two-input gates, in the order they are run."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from gatebrain.circuits.model.brain_part import BrainPart
from gatebrain.circuits.model.netlist import (
    MAX_GATES,
    WORD_BITS,
    MemoryBlock,
    Netlist,
    Primitive,
    TooLarge,
    select,
    too_many_gates,
)
from gatebrain.tables.gates import GATE_NAMES

LOW, HIGH = 0, 1  # the wires that carry constants
MAX_WORDS = 2**20
_OPCODES = {name: gate.opcode for name, gate in GATE_NAMES.items()}
UNINVERTED = {"nand": "and", "nor": "or", "xnor": "xor"}


class Operation(NamedTuple):
    """One two-input gate, and the numbers of the wires that feed it."""

    opcode: int
    a: int
    b: int
    net: str  # the net whose gate this is, or is a piece of


class WiredBlock(NamedTuple):
    """A memory block, and the numbers of its wires. All blocks keep their words in one array."""

    start: int  # where its words begin in that array
    position: int  # how many gates are run before it is read
    address: tuple[int, ...]
    out: range
    data: tuple[int, ...] = ()
    load: int | None = None
    brain: BrainPart | None = None

    @property
    def span(self) -> slice:
        return slice(self.start, self.start + (1 << len(self.address)))

    @property
    def write_wires(self) -> tuple[int, ...]:
        return () if self.load is None else (self.load, *self.address, *self.data)


class Wiring:
    """A circuit as numbered wires and two-input gates.

    Wires are numbered: the constants, the inputs, what is remembered, what is read from memory
    blocks, then one for each gate.

    The gates form no loop. Each flip-flop, and each net that feeds back, has a *memory*: a wire
    that carries its value from the last clock or the last pass.
    """

    def __init__(self, netlist: Netlist) -> None:
        parts = netlist.parts
        if sum(part.gates for part in parts.values()) > MAX_GATES:
            raise too_many_gates(netlist.source)
        self.words = sum(block.words for block in netlist.blocks.values())
        if self.words > MAX_WORDS:
            raise TooLarge(f"{netlist.source} is past the limit of {MAX_WORDS:,} words of memory.")
        self.flip_flops = [net for net, part in parts.items() if part.kind == "dff"]
        loops: dict[str, None] = {}
        self.order = list(_sources_first(netlist, loops))
        self.loops = list(loops)
        self.inputs = len(netlist.inputs)
        sources = [*netlist.inputs, *self.flip_flops, *self.loops]
        self.first_read = 2 + len(sources)
        self.first_gate = self.first_read + WORD_BITS * len(netlist.blocks)
        self.wire_of = {net: 2 + index for index, net in enumerate(sources)}
        self.operations: list[Operation] = []
        self.blocks: dict[str, WiredBlock] = {}  # by path, in the order they are read
        for part in self.order:  # a net that feeds back is read from memory until this replaces it
            if part.kind == "read":
                self.wire_of[part.net] = self._read(part, netlist.blocks[part.path])
            else:
                self.wire_of[part.net] = self._build(part)
        for path, block in netlist.blocks.items():
            if block.load:  # these wires are needed only at a clock, so they may come after it
                data, load = self._wires(block.data), self.wire_of[block.load]
                self.blocks[path] = self.blocks[path]._replace(data=data, load=load)
        self._in_order = list(self.blocks.values())
        self.written = [block for block in self._in_order if block.load is not None]
        self.brains = {block: block.brain for block in self._in_order if block.brain}
        self.outputs = [self.wire_of[net] for net in netlist.outputs]
        remembered = [*(parts[net].sources[0] for net in self.flip_flops), *self.loops]
        self.next_memory = [self.wire_of[net] for net in remembered]
        self.first_memory = [parts[net].start for net in self.flip_flops] + [0] * len(loops)

    @property
    def wires(self) -> int:
        return self.first_gate + len(self.operations)

    @property
    def is_clocked(self) -> bool:
        return bool(self.flip_flops or self.written)

    @property
    def remembers(self) -> bool:
        """Whether its outputs may depend on earlier inputs."""
        return bool(self.next_memory or self.written)

    def stages(self) -> Iterator[tuple[list[Operation], WiredBlock | None]]:
        """The order of work: some gates, then a block that is read, and so on."""
        done = 0
        for block in self.blocks.values():
            yield self.operations[done : block.position], block
            done = block.position
        yield self.operations[done:], None

    def block_giving(self, wire: int) -> WiredBlock:
        return self._in_order[(wire - self.first_read) // WORD_BITS]

    def gates_of(self, net: str) -> list[Operation]:
        """The two-input gates that make a net. They are built one after another."""
        end = self.wire_of[net] - self.first_gate + 1
        start = end
        while start > 0 and self.operations[start - 1].net == net:
            start -= 1
        return self.operations[start:end]

    def _wires(self, nets: tuple[str, ...]) -> tuple[int, ...]:
        return tuple(map(self.wire_of.__getitem__, nets))

    def _read(self, part: Primitive, block: MemoryBlock) -> int:
        """A block takes its place when the first of its bits is needed."""
        if part.path not in self.blocks:
            start = next(reversed(self.blocks.values())).span.stop if self.blocks else 0
            first = self.first_read + WORD_BITS * len(self.blocks)
            address, out = self._wires(block.address), range(first, first + WORD_BITS)
            position = len(self.operations)
            self.blocks[part.path] = WiredBlock(start, position, address, out, brain=block.brain)
        return self.blocks[part.path].out[block.out.index(part.net)]

    def _build(self, part: Primitive) -> int:
        wires = self._wires(part.sources)
        if len(wires) == 2:  # by far the commonest
            return self._add(part.kind, wires[0], wires[1], part)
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
        inner = UNINVERTED.get(kind, kind)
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
