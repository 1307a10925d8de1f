"""From chips inside chips to one flat netlist, in which every net has a name of its own."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from gatebrain.circuits.model.netlist import Instance, MemoryBlock, Netlist, Primitive


class Scope(NamedTuple):
    """One chip, where it lies in the whole design."""

    chip: Netlist
    path: str  # such as "ALU/Add16/"
    outside: dict[str, str]  # the flat names of its ports

    @classmethod
    def top(cls, chip: Netlist) -> "Scope":
        """Users call the nets of a bus a0, a1 and so on, unless that could mean two ports."""
        ports = chip.inputs | chip.outputs
        buses = {name: nets for name, nets in chip.buses.items() if nets != (name,)}
        plain = {
            net: f"{name}{place}"
            for name, nets in buses.items()
            for place, net in enumerate(nets)
            if net in ports
        }
        uses = Counter([*plain.values(), *ports])
        for nets in buses.values():
            if any(uses[plain[net]] > 1 for net in nets if net in plain):
                plain = {net: name for net, name in plain.items() if net not in nets}
        # A wire inside the chip may also be called a0.
        return cls(chip, "", {name: f"./{name}" for name in plain.values()} | plain)

    def flat(self, net: str) -> str:
        return self.outside.get(net) or self.path + net

    def enter(self, instance: Instance) -> "Scope":
        outside = {port: self.flat(net) for port, net in instance.pins.items()}
        return Scope(instance.chip, f"{self.path}{instance.name}/", outside)


def flatten(top: Scope) -> Netlist:
    chip = top.chip
    if not chip.buses and not chip.instances:
        return chip
    flat = Netlist(chip.source, chip.name, notes=chip.notes)
    flat.inputs = {top.flat(net): line for net, line in chip.inputs.items()}
    flat.outputs = {top.flat(net): line for net, line in chip.outputs.items()}
    flat.buses = {name: tuple(map(top.flat, nets)) for name, nets in chip.buses.items()}
    _add_parts(top, flat, "", 0)
    return flat


def _add_parts(place: Scope, whole: Netlist, file: str, line: int) -> None:
    """What lies in a built-in chip gets the `file` and the `line` at which that chip is used."""
    chip, path, parts = place.chip, place.path, whole.parts
    file = chip.source or file
    flat = _FlatNames(place).__getitem__
    for net, kind, sources, own_line, start, own_file, _ in chip.parts.values():
        net, sources = flat(net), tuple(map(flat, sources))
        parts[net] = Primitive(net, kind, sources, own_line or line, start, own_file or file, path)
    for block in chip.blocks.values():
        address, out, data = (tuple(map(flat, n)) for n in (block.address, block.out, block.data))
        load = block.load and flat(block.load)
        whole.blocks[path] = MemoryBlock(block.kind, address, out, data, load, block.brain)
    for name, inner, pins, own_line, _ in chip.instances.values():
        outside = dict(zip(pins, map(flat, pins.values())))
        _add_parts(Scope(inner, f"{path}{name}/", outside), whole, file, own_line or line)


class _FlatNames(dict[str, str]):
    """As `Scope.flat`, but each name is made once, and shared by all that use it."""

    def __init__(self, place: Scope) -> None:
        super().__init__(place.outside)
        self.path = place.path

    def __missing__(self, net: str) -> str:
        name = self[net] = self.path + net
        return name


def with_blocks_cut_out(flat: Netlist) -> Netlist:
    """What the memory blocks give becomes further inputs, and what they take further outputs.

    Brains stay, since what they give is settled by what they are asked.
    """
    brains = {path: block for path, block in flat.blocks.items() if block.brain}
    blocks = [block for block in flat.blocks.values() if not block.brain]
    given = {net: 0 for block in blocks for net in block.out}
    taken = {net: 0 for block in blocks for net in (*block.address, *block.write_nets)}
    parts = {net: part for net, part in flat.parts.items() if net not in given}
    inputs, outputs = flat.inputs | given, flat.outputs | taken
    return replace(flat, inputs=inputs, outputs=outputs, parts=parts, blocks=brains)
