"""A circuit as it is written down, in whatever language: ports, gates and chips, by name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from gatebrain.circuits.model.brain_part import BrainPart
from gatebrain.circuits.model.ports import Groups
from gatebrain.errors import GatebrainError

Net = TypeVar("Net", str, int)  # by its name or its number

MAX_GATES = 1_000_000
CONSTANTS = ("gnd", "vdd")
WORD_BITS = 16
_GATELESS = ("wire", "dff", "read", *CONSTANTS)


class Primitive(NamedTuple):
    """One gate, flip-flop or constant. One of kind "wire" only gives a net a second name.

    One of kind "read" is a bit of a memory block's output, and its sources are the address.
    """

    net: str  # the net that it drives
    kind: str
    sources: tuple[str, ...]  # for a mux: the selector, the net for 0, the net for 1
    line: int
    start: int = 0  # what a flip-flop holds at first
    file: str = ""  # in a design of chips: the file that `line` is in
    path: str = ""  # and the chips that it lies in, such as "ALU/Add16/"

    @property
    def gates(self) -> int:
        """How many two-input gates it takes."""
        if self.kind in _GATELESS:
            return 0
        return 4 if self.kind == "mux" else max(1, len(self.sources) - 1)


class MemoryBlock(NamedTuple):
    """An array of words. Like a flip-flop, it is ideal: no gate of it is learned.

    `out` follows `address` at once. At a clock, that word becomes `data` if `load` is 1.
    The exception is a block that is a `brain`, whose words are that brain's answers.
    """

    kind: str  # such as "RAM64"
    address: tuple[str, ...]  # nets, lowest bit first
    out: tuple[str, ...]
    data: tuple[str, ...] = ()
    load: str | None = None  # None if the circuit can only read it
    brain: BrainPart | None = None

    @property
    def words(self) -> int:
        return 1 << len(self.address)

    @property
    def write_nets(self) -> tuple[str, ...]:
        return (self.load, *self.address, *self.data) if self.load else ()


class Instance(NamedTuple):
    """One use of a chip inside another."""

    name: str
    chip: "Netlist"
    pins: dict[str, str]  # from the chip's ports to the nets outside it
    line: int
    position: int  # how many primitives were written before it


@dataclass(eq=False)
class Netlist:
    """A whole circuit, or one chip of it."""

    source: str  # its file; a built-in chip has none
    name: str = ""
    inputs: dict[str, int] = field(default_factory=dict)  # each port's line
    outputs: dict[str, int] = field(default_factory=dict)
    parts: dict[str, Primitive] = field(default_factory=dict)
    instances: dict[str, Instance] = field(default_factory=dict)
    # By the path to each. The chip that is itself a block has that one, at "".
    blocks: dict[str, MemoryBlock] = field(default_factory=dict)
    buses: Groups = field(default_factory=dict)  # its ports, as its language declares them
    notes: list[str] = field(default_factory=list)  # choices made while reading it
    # Kept up by a Builder, and counting all that its chips hold.
    gates: int = 0
    connections: int = 0
    depth: int = 0

    @property
    def brain(self) -> BrainPart | None:
        """The brain that this chip is, if it is one."""
        return self.blocks[""].brain if "" in self.blocks else None

    def pins(self, ports: dict[str, int]) -> Groups:
        """The declared buses among its inputs, or among its outputs."""
        return {name: nets for name, nets in self.buses.items() if nets[0] in ports}


def select(
    gate: Callable[..., Net], sel: Net, low: Sequence[Net], high: Sequence[Net]
) -> list[Net]:
    """A multiplexer, made with `gate`: the bits of `low` while `sel` is 0, and else of `high`."""
    other = gate("not", sel)
    return [gate("or", gate("and", other, x), gate("and", sel, y)) for x, y in zip(low, high)]


class TooLarge(GatebrainError):
    """A design is past a limit on its size."""


def too_many_gates(source: str) -> TooLarge:
    return TooLarge(f"{source} is past the limit of {MAX_GATES:,} two-input gates.")
