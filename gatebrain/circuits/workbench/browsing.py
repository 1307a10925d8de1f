"""One chip as a user looks at it: a box for each of its own parts, and what joins them."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import groupby
from typing import Literal, NamedTuple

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
    wire: str  # what the chip calls them


class Block(NamedTuple):
    """A gate, a flip-flop or a chip."""

    title: str
    inputs: list[Pin]
    outputs: list[Pin]
    inside: Scope | None  # if it is a chip

    @property
    def is_small_gate(self) -> bool:
        return self.inside is None and len(self.inputs) <= 3


class ChipView:
    """A chip's parts, in the order they are written. A block is made only when it is asked for."""

    def __init__(self, place: Scope) -> None:
        self.place, self.chip = place, place.chip
        written: list[tuple[int, Instance | Primitive]]
        written = [(instance.position, instance) for instance in self.chip.instances.values()]
        for position, part in enumerate(self.chip.parts.values()):
            if part.kind not in ("wire", *CONSTANTS):
                written.append((position, part))
        self.members = [member for _, member in sorted(written, key=lambda pair: pair[0])]

    def __len__(self) -> int:
        return len(self.members)

    def block(self, index: int) -> Block:
        member = self.members[index]
        if isinstance(member, Primitive):
            names = "S01" if member.kind == "mux" else "ABCDEFGHIJKLMNOP"
            inputs = [self._pin(names[n : n + 1], [net]) for n, net in enumerate(member.sources)]
            return Block(member.kind.upper(), inputs, [self._pin("out", [member.net])], None)
        chip, inside = member.chip, self.place.enter(member)
        sides = []
        for ports in (chip.inputs, chip.outputs):
            pins = []
            for name, nets in chip.pins(ports).items():
                outer = [member.pins[net] for net in nets if net in member.pins]
                pins.append(Pin(name, tuple(map(inside.flat, nets)), self._wire_name(outer)))
            sides.append(pins)
        is_named = not member.name.startswith(chip.name)
        title = f"{member.name}: {chip.name}" if is_named else member.name
        return Block(title, sides[0], sides[1], inside)

    def _pin(self, name: str, nets: list[str]) -> Pin:
        return Pin(name, tuple(map(self.place.flat, nets)), self._wire_name(nets))

    def _wire_name(self, nets: list[str]) -> str:
        if len(nets) == 1:
            return nets[0].strip("'")
        stems = (re.sub(r"\[\d+\]$", "", net).strip("'") for net in nets)
        return ",".join(stem for stem, _ in groupby(stems))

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

    @cached_property
    def _aliases(self) -> dict[str, str]:
        flat, parts = self.place.flat, self.chip.parts.values()
        return {flat(part.net): flat(part.sources[0]) for part in parts if part.kind == "wire"}

    def origins(self, nets: Iterable[str]) -> list[str]:
        """The nets that these are only other names for."""
        found = []
        for net in nets:
            for _ in range(len(self._aliases)):  # names may go round in a circle
                if net not in self._aliases:
                    break
                net = self._aliases[net]
            found.append(net)
        return found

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
