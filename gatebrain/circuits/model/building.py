"""Putting a chip together from gates and other chips."""

from collections import Counter
from collections.abc import Sequence

from gatebrain.circuits.model.netlist import (
    MAX_GATES,
    Instance,
    Netlist,
    Primitive,
    TooLarge,
    too_many_gates,
)
from gatebrain.errors import GatebrainError

Bus = tuple[str, ...]  # nets, least significant first
MAX_CONNECTIONS = 12 * MAX_GATES
MAX_DEPTH = 64
OPEN = "'open'"


def bus(name: str, width: int = 1) -> Bus:
    return (name,) if width == 1 else tuple(f"{name}[{place}]" for place in range(width))


class Builder:
    """A chip under construction.

    It counts as it goes, so a design that is too large is refused before it is expanded.
    """

    def __init__(self, name: str, source: str = "") -> None:
        self.chip = Netlist(source, name)
        self.line = 0  # of what is being added
        self._uses: Counter[str] = Counter()

    def input(self, name: str, width: int = 1) -> Bus:
        return self.port(self.chip.inputs, name, bus(name, width))

    def output(self, name: str, nets: Sequence[str]) -> None:
        ports = self.port(self.chip.outputs, name, bus(name, len(nets)))
        if ports != tuple(nets):  # a gate may have been given its output's name
            self.join(ports, nets)

    def port(self, side: dict[str, int], name: str, nets: Bus) -> Bus:
        side |= dict.fromkeys(nets, self.line)
        self.chip.buses[name] = nets
        return nets

    def join(self, targets: Sequence[str], sources: Sequence[str]) -> None:
        for target, source in zip(targets, sources, strict=True):
            self.add(Primitive(target, "wire", (source,), self.line))

    def constant(self, bit: int) -> str:
        return self.add(Primitive(f"'{bit}'", "vdd" if bit else "gnd", (), self.line))

    def unconnected(self) -> str:
        """A 0 that pictures mark as an open pin."""
        return self.add(Primitive(OPEN, "gnd", (), self.line))

    def gate(self, kind: str, *sources: str, net: str = "") -> str:
        return self.add(Primitive(net or self.unused(kind), kind, sources, self.line))

    def add(self, part: Primitive) -> str:
        self.chip.parts[part.net] = part
        self._count(part.gates, 1)
        return part.net

    def use(self, chip: Netlist, name: str = "", **pins: Sequence[str]) -> dict[str, Bus]:
        """Feed a chip's input pins, and get its output pins back."""
        name = self.unused(name or chip.name)
        nets = {port: f"{name}.{port}" for port in chip.outputs}
        for pin, sources in pins.items():
            nets |= zip(chip.buses[pin], sources, strict=True)
        self.place(chip, name, nets)
        return {
            pin: tuple(nets[port] for port in ports)
            for pin, ports in chip.pins(chip.outputs).items()
        }

    def place(self, chip: Netlist, name: str, nets: dict[str, str]) -> None:
        self.chip.instances[name] = Instance(name, chip, nets, self.line, len(self.chip.parts))
        self.chip.depth = max(self.chip.depth, chip.depth + 1)
        self.chip.notes += [note for note in chip.notes if note not in self.chip.notes]
        if self.chip.depth > MAX_DEPTH:
            raise too_deep(self.chip.source)
        self._count(chip.gates, chip.connections + len(nets) + 1)

    def reserve(self, connections: int) -> None:
        """Count work that is about to be done."""
        self._count(0, connections)

    def unused(self, name: str) -> str:
        """Mux, then Mux#2, and so on."""
        self._uses[name] += 1
        return name if self._uses[name] == 1 else f"{name}#{self._uses[name]}"

    def _count(self, gates: int, connections: int) -> None:
        self.chip.gates += gates
        self.chip.connections += connections
        if self.chip.gates > MAX_GATES:
            raise too_many_gates(self.chip.source)
        if self.chip.connections > MAX_CONNECTIONS:
            raise TooLarge(
                f"{self.chip.source} is past the limit of {MAX_CONNECTIONS:,} connections."
            )


def too_deep(source: str) -> GatebrainError:
    return GatebrainError(f"{source} is past the limit of {MAX_DEPTH} chips inside one another.")
