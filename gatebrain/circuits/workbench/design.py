"""A design that is being edited: its pins, parts and wires, and each change that can be made."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from gatebrain.circuits.formats.hdl_rewriting import rewritten
from gatebrain.circuits.formats.hdl_syntax import (
    CONSTANTS,
    KEYWORDS,
    NAME,
    Connection,
    Port,
    Slice,
    Statement,
    parse_hdl,
    sliced,
)
from gatebrain.circuits.model.netlist import Netlist
from gatebrain.circuits.model.ports import MAX_BUS
from gatebrain.errors import GatebrainError, quoted

_OUR_WIRE = re.compile(r"w\d+")  # named by us, and so dropped once nothing reads it


class Terminal(NamedTuple):
    """Some bits of a pin: a part's or, where `part` is None, the design's own or a constant."""

    part: int | None
    pin: str
    bits: range

    def some(self, bits: range) -> "Terminal":
        return self._replace(bits=bits)


Bit = tuple[int | None, str, int]  # a part, its pin, and the place in that


@dataclass
class PlacedPart:
    """One part of a design."""

    chip: str
    connections: list[Connection]
    origin: int | None = None  # its place in the text; None if it is new


class Design:
    """The text of an HDL file, as something to edit. `text()` gives it back with the changes.

    A *source* gives a value: an input, a part's output or a constant. A *sink* takes one.
    """

    def __init__(self, text: str, source: str, chip_named: Callable[[str], Netlist]) -> None:
        self._text, self._source, self.chip_named = text, source, chip_named
        syntax = parse_hdl(text, source)
        if syntax.built_in:
            raise GatebrainError(f"{syntax.name} is built in, so it has no parts to change.")
        self.name = str(syntax.name)
        self.inputs = {str(name): width for name, width in syntax.inputs}
        self.outputs = {str(name): width for name, width in syntax.outputs}
        self.parts = [
            PlacedPart(str(chip), list(connections), origin)
            for origin, (chip, connections) in enumerate(syntax.parts)
        ]

    def text(self) -> str:
        inputs, outputs = ([Port(*p) for p in side.items()] for side in (self.inputs, self.outputs))
        parts = [(p.origin, Statement(p.chip, tuple(p.connections))) for p in self.parts]
        return rewritten(self._text, self._source, self.name, (inputs, outputs), parts)

    # Looking

    def sources_of(self, part: int | None) -> list[Terminal]:
        if part is None:
            return [Terminal(None, name, range(width)) for name, width in self.inputs.items()]
        chip = self.chip_named(self.parts[part].chip)
        return [Terminal(part, n, range(len(nets))) for n, nets in chip.pins(chip.outputs).items()]

    def sinks_of(self, part: int | None) -> list[Terminal]:
        if part is None:
            return [Terminal(None, name, range(width)) for name, width in self.outputs.items()]
        chip = self.chip_named(self.parts[part].chip)
        return [Terminal(part, n, range(len(nets))) for n, nets in chip.pins(chip.inputs).items()]

    def sources(self) -> list[Terminal]:
        return [pin for part in (None, *range(len(self.parts))) for pin in self.sources_of(part)]

    def sinks(self) -> list[Terminal]:
        return [pin for part in (None, *range(len(self.parts))) for pin in self.sinks_of(part)]

    def wires(self) -> dict[str, Terminal]:
        """Each wire between parts, and where it comes from."""
        return {
            str(wire.name): Terminal(part, str(pin.name), self._pin_bits(part, pin))
            for part, (pin, wire) in self._connections(driving=True)
            if wire.name not in self.outputs
        }

    def feeders(self) -> dict[Bit, Bit]:
        """For each bit of a sink that is wired, the bit of a source that it gets."""
        drivers: dict[tuple[str, int], Bit] = {}
        for part, (pin, wire) in self._connections(driving=True):
            for bit, place in self._pairs(part, pin, wire):
                drivers[wire.name, place] = part, pin.name, bit
        feeders: dict[Bit, Bit] = {
            (None, name, place): bit
            for (name, place), bit in drivers.items()
            if name in self.outputs
        }
        for part, (pin, wire) in self._connections(driving=False):
            for bit, place in self._pairs(part, pin, wire):
                if wire.name in self.inputs or wire.name in CONSTANTS:
                    feeders[part, pin.name, bit] = None, wire.name, place
                elif (wire.name, place) in drivers:
                    feeders[part, pin.name, bit] = drivers[wire.name, place]
        return feeders

    def _connections(self, driving: bool) -> Iterator[tuple[int, Connection]]:
        """Those of the parts' outputs, or of their inputs. It is safe to edit them meanwhile."""
        for index, part in enumerate(self.parts):
            chip = self.chip_named(part.chip)
            for connection in list(part.connections):
                nets = chip.buses.get(connection.pin.name)
                if nets and (nets[0] in chip.outputs) == driving:
                    yield index, connection

    def _pin_width(self, part: int, pin: str) -> int:
        return len(self.chip_named(self.parts[part].chip).buses[pin])

    def _pin_bits(self, part: int, pin: Slice) -> range:
        return pin.bits or range(self._pin_width(part, pin.name))

    def _pairs(self, part: int, pin: Slice, wire: Slice) -> Iterator[tuple[int, int]]:
        """Each bit of the pin, with its bit of the wire."""
        return zip(self._pin_bits(part, pin), wire.bits or count())

    # Wiring

    def connect(self, sink: Terminal, source: Terminal) -> None:
        """Feed `sink` from `source`, which is as wide, in place of whatever fed it."""
        self.disconnect(sink)
        if sink.part is not None:
            self._join(sink, self._wire_from(source))
        elif source.part is not None:
            self._join(source, sliced(sink.pin, sink.bits, self.outputs[sink.pin]))
        else:  # in HDL, only a part can drive an output
            width = len(sink.bits)
            buffer = self.add_part("And" if width == 1 else f"And{width}")
            for pin in self.sinks_of(buffer):
                self.connect(pin, source)
            self.connect(sink, self.sources_of(buffer)[0])

    def _join(self, pin: Terminal, wire: Slice) -> None:
        assert pin.part is not None
        part = self.parts[pin.part]
        own = sliced(pin.pin, pin.bits, self._pin_width(pin.part, pin.pin))
        order = list(self.chip_named(part.chip).buses)
        earlier = sum(order.index(c.pin.name) <= order.index(pin.pin) for c in part.connections)
        part.connections.insert(earlier, Connection(own, wire))

    def _wire_from(self, source: Terminal) -> Slice:
        if source.pin in CONSTANTS and source.part is None:
            return Slice(source.pin)
        if source.part is None:
            return sliced(source.pin, source.bits, self.inputs[source.pin])
        # The course's tools cannot read part of a wire, so each piece gets a wire of its own.
        wires = self.wires()
        name = next((name for name, origin in wires.items() if origin == source), None)
        if name is None:
            name = next(f"w{n}" for n in count(source.part + 1) if not self._has(f"w{n}", wires))
            self._join(source, Slice(name))
        return Slice(name)

    def disconnect(self, sink: Terminal) -> None:
        if sink.part is None:
            self._stop_reading(sink.pin)
        for part, connection in self._connections(driving=sink.part is None):
            pin, wire = connection
            is_sinks = wire.name == sink.pin if sink.part is None else pin.name == sink.pin
            if is_sinks and sink.part in (None, part):
                side = 1 if sink.part is None else 0
                pairs = self._pairs(part, pin, wire)
                self._keep(
                    part, connection, [pair for pair in pairs if pair[side] not in sink.bits]
                )

    def _keep(self, part: int, connection: Connection, pairs: list[tuple[int, int]]) -> None:
        """Cut a connection down to some pairs of bits, which may make two of it."""
        (pin, wire), connections = connection, self.parts[part].connections
        if len(pairs) == len(self._pin_bits(part, pin)):
            return
        pieces = [
            Connection(
                Slice(pin.name, own), wire if wire.name in CONSTANTS else Slice(wire.name, other)
            )
            for own, other in _runs(pairs)
        ]
        place = connections.index(connection)
        connections[place : place + 1] = pieces

    def _stop_reading(self, output: str) -> None:
        """Parts that read an output get wires of their own, so that it can change without them."""
        readers = [(p, c) for p, c in self._connections(driving=False) if c.wire.name == output]
        feeders = self.feeders() if readers else {}
        for part, connection in readers:
            self.parts[part].connections.remove(connection)
            for bit in self._pin_bits(part, connection.pin):
                if feeder := feeders.get((part, connection.pin.name, bit)):
                    source = Terminal(*feeder[:2], range(feeder[2], feeder[2] + 1))
                    self.connect(Terminal(part, connection.pin.name, range(bit, bit + 1)), source)

    def tidy(self) -> None:
        """Drop what reads a wire that is gone, and our own wires that nothing reads."""
        known = {*self.inputs, *self.outputs, *self.wires(), *CONSTANTS}
        read = set()
        for part, connection in self._connections(driving=False):
            read.add(connection.wire.name)
            if connection.wire.name not in known:
                self.parts[part].connections.remove(connection)
        for part, connection in self._connections(driving=True):
            name = connection.wire.name
            if _OUR_WIRE.fullmatch(name) and name not in read and name not in self.outputs:
                self.parts[part].connections.remove(connection)

    # Parts

    def add_part(self, chip: str) -> int:
        self.chip_named(chip)
        self.parts.append(PlacedPart(chip, []))
        return len(self.parts) - 1

    def remove_part(self, part: int) -> None:
        del self.parts[part]

    def swap_part(self, part: int, chip: str) -> None:
        """Put another chip in a part's place. Wires stay on pins that match, in order and width."""
        old, new = self.chip_named(self.parts[part].chip), self.chip_named(chip)
        names = {}
        for ours, theirs in ((old.inputs, new.inputs), (old.outputs, new.outputs)):
            for (before, nets), (after, others) in zip(
                old.pins(ours).items(), new.pins(theirs).items()
            ):
                if len(nets) == len(others):
                    names[before] = after
        self.parts[part].chip = chip
        self.parts[part].connections = [
            Connection(pin._replace(name=names[pin.name]), wire)
            for pin, wire in self.parts[part].connections
            if pin.name in names
        ]

    def use_for(self, old: str, new: str) -> None:
        """Use the chip `new` wherever it used `old`."""
        for part in self.parts:
            part.chip = new if part.chip == old else part.chip

    def name_wire(self, source: Terminal, name: str) -> None:
        """Give the wire from a part's output a name of the user's own."""
        old = next((wire for wire, origin in self.wires().items() if origin == source), None)
        if name != old:
            self._check_new(name)
            if old is None:
                self._join(source, Slice(name))
            else:
                self._rename_wire(old, name)

    def _rename_wire(self, old: str, new: str) -> None:
        for part in self.parts:
            part.connections = [
                Connection(pin, wire._replace(name=new) if wire.name == old else wire)
                for pin, wire in part.connections
            ]

    # The design's own pins

    def add_port(self, port: Port, is_input: bool) -> None:
        self._check_new(port.name)
        (self.inputs if is_input else self.outputs)[port.name] = _checked_width(port.width)

    def change_port(self, old: str, new: Port | None) -> None:
        """Rename or resize a pin or, with None, remove it. Wires stay on the bits that do."""
        side = self.inputs if old in self.inputs else self.outputs
        width = _checked_width(new.width) if new else 0
        if new and new.name != old:
            self._check_new(new.name)
        if width != side[old]:
            if side is self.outputs:
                self._stop_reading(old)
            self._resize("wire", lambda _, wire: wire.name == old, side[old], width)
        ports = [new if name == old else Port(name, size) for name, size in side.items()]
        side.clear()
        side.update(filter(None, ports))
        if new:
            self._rename_wire(old, new.name)

    def follow_pin(self, chip: str, old: Port, new: Port | None) -> None:
        """Keep up with a change that is about to be made to a pin of one of its parts."""
        width = new.width if new else 0
        if width != old.width:
            self._resize(
                "pin", lambda part, pin: (part.chip, pin.name) == (chip, old.name), old.width, width
            )
            self.tidy()
        for part in self.parts:
            if new and part.chip == chip:
                part.connections = [
                    Connection(pin._replace(name=new.name) if pin.name == old.name else pin, wire)
                    for pin, wire in part.connections
                ]

    def _resize(
        self, side: str, is_resized: Callable[[PlacedPart, Slice], bool], old: int, new: int
    ) -> None:
        """Spell out the bits of each connection to what is resized, and drop those past its end."""
        for part in self.parts:
            kept = []
            for connection in part.connections:
                end: Slice = getattr(connection, side)
                bits = end.bits or range(old)
                if not is_resized(part, end):
                    kept.append(connection)
                elif bits.stop <= new:
                    kept.append(connection._replace(**{side: sliced(end.name, bits, new)}))
            part.connections = kept

    def _has(self, name: str, wires: dict[str, Terminal]) -> bool:
        return name in self.inputs or name in self.outputs or name in wires

    def _check_new(self, name: str) -> None:
        if self._has(checked_name(name), self.wires()):
            raise GatebrainError(f"The name {quoted(name)} is already taken.")


def checked_name(name: str) -> str:
    if not re.fullmatch(NAME, name) or len(name) > 60:
        raise GatebrainError("A name is one word of letters and digits, and begins with a letter.")
    if name in KEYWORDS:
        raise GatebrainError(
            f"{quoted(name)} has a meaning of its own in HDL. Choose another name."
        )
    return name


def _checked_width(width: int) -> int:
    if not 1 <= width <= MAX_BUS:
        raise GatebrainError(f"A pin has 1 to {MAX_BUS:,} bits.")
    return width


def _runs(pairs: list[tuple[int, int]]) -> Iterator[tuple[range, range]]:
    """Pairs of bits, gathered where they follow one another."""
    start = 0
    for end in range(1, len(pairs) + 1):
        if end == len(pairs) or pairs[end][0] != pairs[end - 1][0] + 1:
            first, second = pairs[start]
            yield range(first, first + end - start), range(second, second + end - start)
            start = end
