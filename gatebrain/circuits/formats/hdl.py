"""The hardware description language of the nand2tetris course."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from gatebrain import files
from gatebrain.brains.brain import Brain
from gatebrain.circuits.formats.brain_chip import brain_chip, read_brain
from gatebrain.circuits.formats.handed_in import notes_on_unused, refuse_link_out, refuse_namesake
from gatebrain.circuits.formats.hdl_syntax import (
    CONSTANTS,
    Connection,
    Port,
    Slice,
    Statement,
    line_of,
    parse_hdl,
)
from gatebrain.circuits.model.building import MAX_DEPTH, Builder, Bus, bus, too_deep
from gatebrain.circuits.model.chips import CHIPS, GATES, RAMS, built_in_chip
from gatebrain.circuits.model.netlist import Netlist, Primitive, TooLarge
from gatebrain.circuits.model.ports import MAX_BUS
from gatebrain.errors import GatebrainError, counted, error_at, quoted, unknown

MAX_BYTES = 8 * files.MEGABYTE
MOST_GATES_WITH_OWN_RAM = 20_000


class Disk:
    """Where chips' texts come from. The workbench has its own, with the unsaved ones in it."""

    def read(self, path: Path) -> str:
        return files.read_text(path, MAX_BYTES)

    def chips_in(self, folder: Path) -> list[Path]:
        return _files_in(folder, ".hdl")

    def brain(self, path: Path) -> Brain:
        return read_brain(path)

    def brains_in(self, folder: Path) -> list[Path]:
        return _files_in(folder, ".json")

    def is_being_edited(self, path: Path) -> bool:
        """If so, no built-in chip stands in for it."""
        return False


def _files_in(folder: Path, ending: str) -> list[Path]:
    with files.reporting("list", folder):
        return sorted(path for path in folder.iterdir() if path.suffix.lower() == ending)


def read_hdl(paths: Sequence[Path], top: str | None) -> Netlist:
    return ChipLibrary(paths, Disk()).design(top)


class ChipLibrary:
    """The chips that a design may use: the files given, their neighbours, brains, built-in ones."""

    def __init__(self, paths: Sequence[Path], disk: Disk) -> None:
        self.named, self.disk = paths, disk
        self.paths: dict[str, Path] = {}
        for path in [*paths, *(other for given in paths for other in disk.chips_in(given.parent))]:
            self.paths.setdefault(path.stem, path)
        self.brains: dict[str, Path] = {}
        for path in [other for given in paths for other in disk.brains_in(given.parent)]:
            self.brains.setdefault(path.stem, path)
        self._passed_over: list[str] = []  # notes on files that only have a built-in chip's name
        self.read: dict[str, Netlist] = {}
        self.open: list[str] = []  # the chips that are being read, outermost first
        self.top = ""
        self.stubs: list[str] = []  # the chips that have no parts, for which built-in ones stand
        self.large: list[str] = []  # and the memories for which they stand, to save gates
        self._opened: set[Path] = set()

    def design(self, top: str | None) -> Netlist:
        """The chip in the first file, or the one called `top`."""
        for path in self.named:
            refuse_namesake(path, self.named)
        if top is not None and top not in self.paths:
            raise unknown("chip", top, self.paths)
        name = self.top = top or self.named[0].stem
        chip = self._small_enough(name)
        # A copy, since a file may stand for a built-in chip, which every design shares.
        notes = notes_on_unused(self.named, self._opened, name, top is not None)
        return replace(chip, name=name, notes=chip.notes + self._notes_on_stand_ins() + notes)

    def _small_enough(self, name: str) -> Netlist:
        """While the chip has too many gates, the lowest of its own RAMs gives way to a block."""
        while True:
            try:
                chip = self.chip(name)
            except TooLarge:
                if not self._replace_lowest_ram():
                    raise
            else:
                if chip.gates <= MOST_GATES_WITH_OWN_RAM or not self._replace_lowest_ram():
                    return chip

    def _replace_lowest_ram(self) -> bool:
        """Says whether there was one."""
        for name in RAMS:
            if name in self.read and (block := self._stand_in(name, self.read[name])):
                # Only the chips that were finished after it can contain it.
                self.read = dict(islice(self.read.items(), list(self.read).index(name)))
                self.read[name] = block
                self.large.append(name)
                return True
        return False

    def _stand_in(self, name: str, own: Netlist) -> Netlist | None:
        """The built-in chip with the same name and pins, unless `own` is what the user is at."""
        if name == self.top or not own.source or self.disk.is_being_edited(self.paths[name]):
            return None
        chip = built_in_chip(name)
        if chip and (chip.inputs.keys(), chip.outputs.keys()) == (
            own.inputs.keys(),
            own.outputs.keys(),
        ):
            return chip
        return None

    def _notes_on_stand_ins(self) -> list[str]:
        notes = list(dict.fromkeys(self._passed_over))
        if stubs := ", ".join(f"{name}.hdl" for name in dict.fromkeys(self.stubs)):
            notes.append(f"A built-in chip stands in for each file that has no parts yet: {stubs}.")
        if large := ", ".join(f"{name}.hdl" for name in self.large):
            notes.append(
                f"Built-in memory stands in for {large}, since {self.top} would pass "
                f"{MOST_GATES_WITH_OWN_RAM:,} gates. Test each of those by itself."
            )
        return notes

    def chip(self, name: str) -> Netlist:
        if name not in self.paths:
            return self._brain(name) if name in self.brains else self.built_in(name)
        if name not in self.read:
            if len(self.open) > MAX_DEPTH:
                raise too_deep(str(self.paths[self.open[0]]))
            refuse_link_out(self.paths[name], self.named)
            self.open.append(name)
            try:
                reader = _ChipReader(self.paths[name], self)
                chip = reader.chip()
            finally:
                self.open.pop()
            self._opened.add(self.paths[name])
            if not reader.syntax.parts and (stand_in := self._stand_in(name, chip)):
                chip = stand_in
                self.stubs.append(name)
            self.read[name] = chip
        return self.read[name]

    def _brain(self, name: str) -> Netlist:
        if name not in self.read:
            path = self.brains[name]
            refuse_link_out(path, self.named)
            try:
                brain = self.disk.brain(path)
            except GatebrainError as error:  # ALU.json may well be some program's results
                if (chip := built_in_chip(name)) is None:
                    raise
                self._passed_over.append(f"The built-in {name} is used. {error}")
                self.read[name] = chip
            else:
                self.read[name] = brain_chip(path, brain)
        return self.read[name]

    def built_in(self, name: str) -> Netlist:
        if (chip := built_in_chip(name)) is None:
            cause = unknown("part", name, [*CHIPS, *self.paths, *self.brains])
            raise GatebrainError(f"{cause} There is no {name}.hdl in this folder.")
        return chip


class _Use(NamedTuple):
    """One part of a chip, while its pins are being joined."""

    word: str
    chip: Netlist
    connections: tuple[Connection, ...]
    nets: dict[str, str]  # from its ports to our nets


class _ChipReader:
    """The reader of one file."""

    def __init__(self, path: Path, library: ChipLibrary) -> None:
        self.source, self.library = str(path), library
        self.syntax = parse_hdl(library.disk.read(path), self.source)
        self.builder = Builder(path.stem, self.source)
        self.wires: dict[str, Bus] = {}  # the chip's own pins, and the wires between its parts
        self.driven: dict[str, int] = {}  # the line at which each net gets its value

    def error(self, name: str, cause: object) -> GatebrainError:
        return error_at(self.source, line_of(name), str(cause))

    def chip(self) -> Netlist:
        syntax, chip = self.syntax, self.builder.chip
        if syntax.built_in:
            # In the course's files, BUILTIN names a Java class: And16's is And.
            return built_in_chip(chip.name) or self._ready_made(
                syntax.built_in, self.library.built_in
            )
        for side, ports in ((chip.inputs, syntax.inputs), (chip.outputs, syntax.outputs)):
            for port in ports:
                self._declare(side, port)
        # A wire may be read above the part that drives it, so all outputs are joined first.
        uses = list(map(self._use, syntax.parts))
        for use in uses:
            self._join_inputs(use)
            self._place(use)
        self._ground_unused_outputs()
        return chip

    def _declare(self, side: dict[str, int], port: Port) -> None:
        name, width = port
        if name in self.wires or name in CONSTANTS:
            raise self.error(name, f"the name {quoted(name)} is already taken.")
        if not 1 <= width <= MAX_BUS:
            raise self.error(name, f"a pin has 1 to {MAX_BUS} bits, not {width}.")
        self.builder.line = line_of(name)
        self.wires[name] = self.builder.port(side, str(name), bus(str(name), width))

    def _ready_made(self, name: str, find: Callable[[str], Netlist]) -> Netlist:
        """A chip with no HDL of its own, so that any error is at the line that names it."""
        try:
            return find(str(name))
        except GatebrainError as error:
            raise self.error(name, error) from None

    def _use(self, part: Statement) -> _Use:
        word = part.chip
        if word in (chain := self.library.open):
            circle = " > ".join([*chain[chain.index(word) :], word])
            raise self.error(word, f"{word} contains itself: {circle}.")
        find = self.library.chip
        chip = find(str(word)) if word in self.library.paths else self._ready_made(word, find)
        use = _Use(word, chip, part.connections, {})
        self.builder.reserve(len(chip.inputs) + len(chip.outputs))
        for pin, wire in use.connections:
            if pin.name not in chip.buses:
                raise self.error(pin.name, f"in {word}: {unknown('pin', pin.name, chip.buses)}")
            if chip.buses[pin.name][0] in chip.outputs:
                self._join_output(use, pin, wire)
        return use

    def _join_output(self, use: _Use, pin: Slice, wire: Slice) -> None:
        ports, name = self._bits(pin, use.chip.buses[pin.name]), wire.name
        if name in CONSTANTS or self.wires.get(name, [""])[0] in self.builder.chip.inputs:
            raise self.error(name, f"{use.word}'s output {pin} cannot drive {name}, an input.")
        if name not in self.wires:
            if wire.bits is not None:
                raise self.error(name, f"{wire}: a wire is made whole. Give each piece a name.")
            self.wires[name] = bus(str(name), len(ports))
        self.builder.line = line_of(name)
        for port, net in zip(ports, self._nets(use, pin, wire, len(ports))):
            if net in self.driven:
                cause = f"{quoted(net)} is driven twice: also on line {self.driven[net]}."
                raise self.error(name, cause)
            self.driven[net] = self.builder.line
            if use.nets.setdefault(port, net) != net:
                self.builder.join([net], [use.nets[port]])

    def _join_inputs(self, use: _Use) -> None:
        for pin, wire in use.connections:
            if use.chip.buses[pin.name][0] not in use.chip.inputs:
                continue
            ports, name = self._bits(pin, use.chip.buses[pin.name]), wire.name
            if name in CONSTANTS:
                nets = (self.builder.constant(name == "true"),) * len(ports)
            elif name in self.wires:
                nets = self._nets(use, pin, wire, len(ports))
            else:
                cause = f"{quoted(name)} is not driven: it is no IN pin, and no part makes it."
                raise self.error(name, cause)
            if use.nets.keys() & ports:
                raise self.error(name, f"{use.word}'s input {pin} is connected twice.")
            use.nets.update(zip(ports, nets))

    def _nets(self, use: _Use, pin: Slice, wire: Slice, width: int) -> Bus:
        nets = self._bits(wire, self.wires[wire.name])
        if len(nets) != width:
            cause = f"{use.word}'s {pin} has a width of {counted(width, 'bit')}, but {wire} has"
            raise self.error(wire.name, f"{cause} {len(nets)}.")
        return nets

    def _bits(self, pin: Slice, nets: Bus) -> Bus:
        if pin.bits is None:
            return nets
        if not pin.bits.start < pin.bits.stop <= len(nets):
            cause = f"there is no {pin}: its bits are {pin.name}[0..{len(nets) - 1}], lowest first."
            raise self.error(pin.name, cause)
        return nets[pin.bits.start : pin.bits.stop]

    def _place(self, use: _Use) -> None:
        builder, chip, nets = self.builder, use.chip, use.nets
        builder.line, name = line_of(use.word), builder.unused(str(use.word))
        for port in chip.inputs.keys() - nets.keys():
            nets[port] = builder.unconnected()
        # A single gate needs no box round it.
        if chip.name in GATES and not (chip.source or chip.brain):
            sources = tuple(nets[port] for port in chip.inputs)
            builder.add(
                Primitive(nets.get("out", f"{name}.out"), GATES[chip.name], sources, builder.line)
            )
        else:
            builder.place(chip, name, nets)

    def _ground_unused_outputs(self) -> None:
        chip = self.builder.chip
        for name, nets in chip.pins(chip.outputs).items():
            if unused := [net for net in nets if net not in self.driven]:
                self.builder.line = line = chip.outputs[nets[0]]
                self.builder.join(unused, [self.builder.unconnected()] * len(unused))
                what = name if len(unused) == len(nets) else f"some of {name}"
                chip.notes.append(f"{self.source}, line {line}: no part drives {what}, so it is 0.")
