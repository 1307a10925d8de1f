"""One chip as a user looks at it: a box for each of its own parts, and what joins them."""

from functools import cached_property
from itertools import groupby
from string import ascii_lowercase
from typing import Literal, NamedTuple

from gatebrain.circuits.model.building import OPEN
from gatebrain.circuits.model.hierarchy import Scope
from gatebrain.circuits.model.netlist import CONSTANTS, Instance, Primitive


class Spot(NamedTuple):
    """Something in a picture that can be chosen: an input, a part or an output, by its number."""

    kind: Literal["input", "part", "output"]
    number: int  # from 0


class Pin(NamedTuple):
    """Some wires that go in or out together."""

    name: str
    nets: tuple[str, ...]  # their flat names
    local: tuple[str, ...]  # and their names in the chip on show


class Block(NamedTuple):
    """A gate, a flip-flop or a chip."""

    title: str
    inputs: list[Pin]
    outputs: list[Pin]
    inside: Scope | None  # if it is a chip


class ChipView:
    """A chip's parts, in the order they are written. A block is made only when it is asked for."""

    def __init__(self, place: Scope) -> None:
        self.place, self.chip = place, place.chip
        written: list[tuple[int, Instance | Primitive]]
        written = [(instance.position, instance) for instance in self.chip.instances.values()]
        for position, part in enumerate(self.chip.parts.values()):
            if part.kind not in ("wire", "read", *CONSTANTS):
                written.append((position, part))
        self.members = [member for _, member in sorted(written, key=lambda pair: pair[0])]

    def __len__(self) -> int:
        return len(self.members)

    def block(self, index: int) -> Block:
        member = self.members[index]
        if isinstance(member, Primitive):
            inputs = [self._pin(name, [net]) for name, net in zip(_names(member), member.sources)]
            return Block(member.kind.upper(), inputs, [self._pin("out", [member.net])], None)
        chip, inside = member.chip, self.place.enter(member)
        sides = []
        for ports in (chip.inputs, chip.outputs):
            pins = []
            for name, nets in chip.pins(ports).items():
                local = tuple(member.pins.get(net, f"{member.name}/{net}") for net in nets)
                pins.append(Pin(name, tuple(map(inside.flat, nets)), local))
            sides.append(pins)
        is_named = not member.name.startswith(chip.name)
        title = f"{member.name}: {chip.name}" if is_named else chip.name
        return Block(title, sides[0], sides[1], inside)

    def _pin(self, name: str, nets: list[str]) -> Pin:
        return Pin(name, tuple(map(self.place.flat, nets)), tuple(nets))

    @cached_property
    def ports(self) -> tuple[list[Pin], list[Pin]]:
        """Its own inputs and outputs."""
        pin_of = {net: name for name, nets in self.chip.buses.items() for net in nets}
        inputs, outputs = (
            [
                self._pin(name, list(nets))
                for name, nets in groupby(side, lambda n: pin_of.get(n, n))
            ]
            for side in (self.chip.inputs, self.chip.outputs)
        )
        return inputs, outputs

    def origin(self, net: str) -> str:
        """The local net that this one is only another name for, or else itself."""
        seen = set()  # names may go round in a circle
        while (part := self.chip.parts.get(net)) and part.kind == "wire" and net not in seen:
            seen.add(net)
            net = part.sources[0]
        return net

    def constant(self, net: str) -> int | None:
        """The bit that a local net is tied to, if it is."""
        part = self.chip.parts.get(net)
        return {"gnd": 0, "vdd": 1}.get(part.kind) if part and net != OPEN else None

    def index_of(self, part: Primitive) -> int | None:
        """The block that is, or holds, a part of the flat netlist."""
        if not part.path.startswith(self.place.path):
            return None
        chip_name = part.path.removeprefix(self.place.path).partition("/")[0]
        return self._indices.get((bool(chip_name), chip_name or part.net))

    @cached_property
    def _indices(self) -> dict[tuple[bool, str], int]:
        """By whether it is a chip, and its name."""
        return {
            (False, self.place.flat(m.net)) if isinstance(m, Primitive) else (True, m.name): index
            for index, m in enumerate(self.members)
        }


def _names(gate: Primitive) -> list[str]:
    """Those of its input pins, as in HDL."""
    count = len(gate.sources)
    if gate.kind == "mux":
        return ["sel", "a", "b"]
    if count > len(ascii_lowercase):
        return [f"in{n}" for n in range(count)]
    return ["in"] if count == 1 else list(ascii_lowercase[:count])
