"""Writing any circuit as nand2tetris HDL: a text for it, and one for each chip that it needs."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import count, groupby

from gatebrain.circuits.formats.hdl_rewriting import INDENT, statement_text
from gatebrain.circuits.formats.hdl_syntax import (
    CONSTANTS,
    KEYWORDS,
    Connection,
    Port,
    Slice,
    Statement,
    sliced,
)
from gatebrain.circuits.model.building import OPEN
from gatebrain.circuits.model.chips import CHIPS, GATES, built_in_chip
from gatebrain.circuits.model.netlist import Instance, Netlist, Primitive, select
from gatebrain.circuits.model.ports import Groups, group_ports
from gatebrain.circuits.model.wiring import UNINVERTED

_CHIP_OF = {kind: name for name, kind in GATES.items()}
_NOT_IN_COURSE = ("Nor", "Xnor")

Origin = tuple[int | None, str, int]  # a part or None for the chip itself, a pin, and a bit
Pins = dict[str, tuple[str | None, ...]]  # the net on each bit of each pin, if there is one


class _Names:
    """Names that HDL allows, no two of them alike."""

    def __init__(self, taken: Collection[str] = (), of_files: bool = False) -> None:
        self.compared = str.lower if of_files else str  # on Windows, capitals make no other file
        self.taken = set(map(self.compared, taken))

    def like(self, name: str) -> str:
        stem = re.sub(r"\W+", "_", name).strip("_")[:40]
        stem = stem if stem[:1].isalpha() and stem not in KEYWORDS else f"n{stem}"
        names = (stem if n == 1 else f"{stem}_{n}" for n in count(1))
        free = next(name for name in names if self.compared(name) not in self.taken)
        self.taken.add(self.compared(free))
        return free


def chip_name(name: str) -> str:
    """The nearest name that HDL allows."""
    return _Names().like(name)


def hdl_texts(
    chip: Netlist, name: str, taken: Collection[str] = (), for_course: bool = False
) -> dict[str, str]:
    """Each chip's text by its name, with `chip`'s first. No other takes a name in `taken`.

    `for_course` uses only the built-in chips that the course's own tools have.
    """
    writer = _Library([*taken, name, *GATES], for_course)
    text = _ChipWriter(chip, writer).text(name)
    return {name: text} | writer.texts


class _Library:
    """The chips that have been written for a circuit's parts."""

    def __init__(self, taken: Collection[str], for_course: bool) -> None:
        self.for_course = for_course
        self.names, self.taken = _Names(taken, of_files=True), set(taken) - set(GATES)
        self.texts: dict[str, str] = {}
        self.written: dict[Netlist, tuple[str, Groups]] = {}

    def part(self, chip: Netlist) -> tuple[str, Groups]:
        """Its name in HDL, and its nets by the names of its pins there."""
        is_known = not self.for_course or (chip.name in CHIPS and chip.name not in _NOT_IN_COURSE)
        if is_known and built_in_chip(chip.name) is chip and chip.name not in self.taken:
            return chip.name, chip.buses
        if chip not in self.written:
            is_shadowing = built_in_chip(chip.name) is not None
            name = self.names.like(f"{chip.name}Part" if is_shadowing else chip.name)
            writer = _ChipWriter(chip, self)
            self.texts[name], self.written[chip] = writer.text(name), (name, writer.ports)
        return self.written[chip]


class _ChipWriter:
    """The writer of one chip. Every wire between its parts is one bit, or a whole pin."""

    def __init__(self, chip: Netlist, library: _Library) -> None:
        self.chip, self.library, self.names = chip, library, _Names()
        self.inputs, self.outputs = (
            {
                self.names.like(name if nets[1:] or name in chip.buses else nets[0]): nets
                for name, nets in group_ports(list(side), chip.buses).items()
            }
            for side in (chip.inputs, chip.outputs)
        )
        self.ports = self.inputs | self.outputs
        self.parts: list[tuple[str, Pins, Pins]] = []  # a chip, its inputs and its outputs
        self.fresh = (f"'{number}" for number in count())

    def text(self, name: str) -> str:
        lines = [
            f"{word} {', '.join(str(Port(pin, len(nets))) for pin, nets in side.items())};"
            for word, side in (("IN", self.inputs), ("OUT", self.outputs))
            if side
        ]
        block = self.chip.blocks.get("")
        lines += [f"BUILTIN {block.kind};"] if block else self._part_lines()
        return f"CHIP {name} {{\n" + "".join(f"{INDENT}{line}\n" for line in lines) + "}\n"

    def _part_lines(self) -> list[str]:
        written = [(each.position, 0, each) for each in self.chip.instances.values()]
        primitives = [(place, 1, each) for place, each in enumerate(self.chip.parts.values())]
        for *_, member in sorted([*written, *primitives], key=lambda entry: entry[:2]):
            if isinstance(member, Instance):
                self._add_instance(member)
            elif isinstance(member, Primitive) and member.sources and member.kind != "wire":
                self._add_primitive(member)
        return ["PARTS:", *map(statement_text, self._statements())]

    def _add_instance(self, instance: Instance) -> None:
        name, ports = self.library.part(instance.chip)
        inputs: Pins = {}
        outputs: Pins = {}
        for pin, nets in ports.items():
            is_input = nets[0] in instance.chip.inputs
            (inputs if is_input else outputs)[pin] = tuple(map(instance.pins.get, nets))
        self.parts.append((name, inputs, outputs))

    def _add_primitive(self, part: Primitive) -> None:
        sources = part.sources
        if part.kind == "mux":
            self._gate(
                "buf", select(self._gate, sources[0], sources[1:2], sources[2:])[0], net=part.net
            )
        elif part.kind == "dff" and part.start:  # HDL's flip-flops start at 0
            self._gate("not", self._gate("dff", self._gate("not", *sources)), net=part.net)
        else:
            self._gate(part.kind, *sources, net=part.net)

    def _gate(self, kind: str, *sources: str, net: str = "") -> str:
        if self.library.for_course and _CHIP_OF.get(kind) in _NOT_IN_COURSE:
            return self._gate("not", self._gate(UNINVERTED[kind], *sources), net=net)
        net, wires = net or next(self.fresh), list(sources)
        while len(wires) > 2:
            wires = [*wires[2:], self._gate(UNINVERTED.get(kind, kind), *wires[:2])]
        pins: Pins = {"a": (wires[0],), "b": (wires[-1],)}
        if kind in ("not", "dff"):
            pins = {"in": (wires[0],)}
        self.parts.append((_CHIP_OF.get(kind, "And"), pins, {"out": (net,)}))
        return net

    def _origin(self, net: str | None) -> str | None:
        """The net that this is only another name for."""
        for _ in self.chip.parts:  # names may go round in a circle
            part = self.chip.parts.get(net or "")
            if part is None or part.kind != "wire":
                break
            net = part.sources[0]
        return net

    def _statements(self) -> list[Statement]:
        outputs = {name: tuple(map(self._driver_of, nets)) for name, nets in self.outputs.items()}
        self.made: dict[str | None, Origin] = {
            net: (None, name, bit)
            for name, nets in self.inputs.items()
            for bit, net in enumerate(nets)
        }
        for index, (_, _, pins) in enumerate(self.parts):
            for pin, nets in pins.items():
                self.made |= {net: (index, pin, bit) for bit, net in enumerate(nets) if net}
        self.driving: list[list[Connection]] = [[] for _ in self.parts]
        self.wires: dict[tuple[int, str, range], str] = {}
        for name, nets in outputs.items():
            for bits, (part, pin, theirs) in self._runs(nets):
                assert part is not None
                own = sliced(pin, theirs, len(self.parts[part][2][pin]))
                self.driving[part].append(Connection(own, sliced(name, bits, len(nets))))
        reading = [
            [
                Connection(sliced(pin, bits, len(nets)), self._wire(*origin))
                for pin, nets in pins.items()
                for bits, origin in self._runs(nets)
            ]
            for _, pins, _ in self.parts
        ]
        return [
            Statement(chip, (*inputs, *driven))
            for (chip, _, _), inputs, driven in zip(self.parts, reading, self.driving)
        ]

    def _driver_of(self, output: str) -> str | None:
        """Only a part can drive an output, so one that is an input or a constant gets a gate."""
        net = self._origin(output)
        if net and (net in self.chip.inputs or self._constant(net)):
            return self._gate("buf", net)
        return net

    def _constant(self, net: str | None) -> str | None:
        part = self.chip.parts.get(net or "")
        if part is None or part.sources or net == OPEN:
            return None
        return "true" if part.kind == "vdd" else "false"

    def _runs(
        self, nets: Sequence[str | None]
    ) -> Iterator[tuple[range, tuple[int | None, str, range]]]:
        """Each stretch of bits that comes from one stretch of another pin, or from one constant."""

        def source(bit: int) -> Origin | None:
            net = self._origin(nets[bit])
            if constant := self._constant(net):
                return None, constant, 0
            part, pin, place = self.made.get(net, (None, "", 0))
            return (part, pin, place - bit) if pin else None

        for origin, run in groupby(range(len(nets)), source):
            bits = list(run)
            if origin:
                part, pin, shift = origin
                own = range(bits[0], bits[-1] + 1)
                yield own, (part, pin, range(own.start + shift, own.stop + shift))

    def _wire(self, part: int | None, pin: str, bits: range) -> Slice:
        if part is None:
            return Slice(pin) if pin in CONSTANTS else sliced(pin, bits, len(self.inputs[pin]))
        if (part, pin, bits) not in self.wires:
            nets = self.parts[part][2][pin]
            net = nets[bits.start] or ""
            is_users = len(bits) == 1 and net.isidentifier() and net not in self.chip.outputs
            name = self.wires[part, pin, bits] = self.names.like(
                net if is_users else f"w{part + 1}"
            )
            self.driving[part].append(Connection(sliced(pin, bits, len(nets)), Slice(name)))
        return Slice(self.wires[part, pin, bits])
