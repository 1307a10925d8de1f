"""The hardware description language of the nand2tetris course."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from gatebrain import files
from gatebrain.circuits.formats.handed_in import notes_on_unused, refuse_link_out, refuse_namesake
from gatebrain.circuits.model.building import MAX_DEPTH, Builder, Bus, bus, too_deep
from gatebrain.circuits.model.chips import CHIPS, GATES, NOT_BUILT_IN
from gatebrain.circuits.model.netlist import Netlist, Primitive
from gatebrain.circuits.model.ports import MAX_BUS
from gatebrain.errors import GatebrainError, counted, error_at, quoted, unknown

MAX_BYTES = 8 * files.MEGABYTE
_GRAMMAR = r"""
    start: "CHIP" NAME "{" inputs outputs (parts | builtin) "}"
    inputs: ("IN" (port ("," port)*)? ";")?
    outputs: ("OUT" (port ("," port)*)? ";")?
    port: NAME ["[" NUMBER "]"]
    parts: "PARTS" ":" part*
    builtin: "BUILTIN" NAME ";" ("CLOCKED" NAME ("," NAME)* ";")?
    part: NAME "(" connection ("," connection)* ")" ";"
    connection: pin "=" pin
    pin: NAME ["[" NUMBER [".." NUMBER] "]"]
    NAME: /[^\W\d][\w-]*/
    NUMBER: /[0-9]{1,9}/
    %ignore /\s+/
    %ignore /\/\/[^\n]*/
    %ignore /\/\*(.|\n)*?\*\//
"""


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


def read_hdl(paths: Sequence[Path], top: str | None) -> Netlist:
    """The chip in the first file, or the one called `top`."""
    for path in paths:
        refuse_namesake(path, paths)
    library = _Library(paths)
    if top is not None and top not in library.paths:
        raise unknown("chip", top, library.paths)
    name = top or paths[0].stem
    chip = library.chip(name)
    used = [library.paths[part] for part in library.read]
    # A copy, since a file may stand for a built-in chip, which every design shares.
    return replace(chip, notes=chip.notes + notes_on_unused(paths, used, name, top is not None))


class _Library:
    """A part is a file that was given, else one in the same folder, else a built-in chip."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.named = paths
        self.paths: dict[str, Path] = {}
        for path in [*paths, *(other for given in paths for other in _beside(given))]:
            self.paths.setdefault(path.stem, path)
        self.read: dict[str, Netlist] = {}
        self.open: list[str] = []  # the chips that are being read, outermost first

    def chip(self, name: str) -> Netlist:
        if name not in self.read:
            if len(self.open) > MAX_DEPTH:
                raise too_deep(str(self.paths[self.open[0]]))
            refuse_link_out(self.paths[name], self.named)
            self.open.append(name)
            self.read[name] = _ChipReader(self.paths[name], self).chip()
            self.open.pop()
        return self.read[name]


def _beside(path: Path) -> list[Path]:
    with files.reporting("list", path.parent):
        return sorted(other for other in path.parent.iterdir() if other.suffix.lower() == ".hdl")


class _Pin(NamedTuple):
    """One side of a connection: a name, and perhaps some of its bits."""

    name: Token
    first: Token | None
    last: Token | None

    def __str__(self) -> str:
        ends = "..".join(filter(None, (self.first, self.last)))
        return f"{self.name}[{ends}]" if ends else str(self.name)


class _Use(NamedTuple):
    """One part of a chip, while its pins are being joined."""

    word: Token
    chip: Netlist
    connections: list[tuple[_Pin, _Pin]]
    nets: dict[str, str]  # from its ports to our nets


class _ChipReader:
    """Reads one file."""

    def __init__(self, path: Path, library: _Library) -> None:
        self.source, self.library = str(path), library
        self.tree = self._parse(files.read_text(path, MAX_BYTES))
        self.builder = Builder(path.stem, self.source)
        self.wires: dict[str, Bus] = {}  # the chip's own pins, and the wires between its parts
        self.driven: dict[str, int] = {}  # the line at which each net gets its value

    def error(self, token: Token, cause: object) -> GatebrainError:
        return error_at(self.source, token.line or 1, str(cause))

    def _parse(self, text: str) -> Tree[Any]:
        try:
            return _parser().parse(text)
        except UnexpectedInput as error:
            raise error_at(self.source, error.line, _syntax_problem(error, text)) from None

    def chip(self) -> Netlist:
        _, inputs, outputs, body = self.tree.children
        if body.data == "builtin":
            return self._built_in(next(body.scan_values(bool)))
        chip = self.builder.chip
        for side, ports in ((chip.inputs, inputs), (chip.outputs, outputs)):
            for port in ports.children:
                self._declare(side, *port.children)
        # A wire may be read above the part that drives it, so all outputs are joined first.
        uses = [self._use(*part.children) for part in body.children]
        for use in uses:
            self._join_inputs(use)
            self._place(use)
        self._ground_unused_outputs()
        return chip

    def _declare(self, side: dict[str, int], name: Token, size: Token | None) -> None:
        if name in self.wires or name in ("true", "false"):
            raise self.error(name, f"the name {quoted(name)} is already taken.")
        if not 1 <= int(size or 1) <= MAX_BUS:
            raise self.error(name, f"a pin has 1 to {MAX_BUS} bits, not {size}.")
        self.builder.line = name.line or 1
        self.wires[name] = self.builder.port(side, str(name), bus(str(name), int(size or 1)))

    def _built_in(self, name: Token) -> Netlist:
        if name in NOT_BUILT_IN:
            cause = f"{name} is not built in. The largest built-in memory is RAM64."
            raise self.error(name, cause + " There is no screen, keyboard or program memory.")
        if name not in CHIPS:
            cause = f"{unknown('part', name, [*CHIPS, *self.library.paths])}"
            raise self.error(name, f"{cause} There is no {name}.hdl in this folder.")
        return CHIPS[name]()

    def _use(self, word: Token, *connections: Tree[Any]) -> _Use:
        if word in (chain := self.library.open):
            circle = " > ".join([*chain[chain.index(word) :], word])
            raise self.error(word, f"{word} contains itself: {circle}.")
        chip = self.library.chip(str(word)) if word in self.library.paths else self._built_in(word)
        sides = [[_Pin(*pin.children) for pin in pair.children] for pair in connections]
        use = _Use(word, chip, [(pin, wire) for pin, wire in sides], {})
        self.builder.reserve(len(chip.inputs) + len(chip.outputs))
        for pin, wire in use.connections:
            if pin.name not in chip.buses:
                raise self.error(pin.name, f"in {word}: {unknown('pin', pin.name, chip.buses)}")
            if chip.buses[pin.name][0] in chip.outputs:
                self._join_output(use, pin, wire)
        return use

    def _join_output(self, use: _Use, pin: _Pin, wire: _Pin) -> None:
        ports, name = self._bits(pin, use.chip.buses[pin.name]), wire.name
        if name in ("true", "false") or self.wires.get(name, [""])[0] in self.builder.chip.inputs:
            raise self.error(name, f"{use.word}'s output {pin} cannot drive {name}, an input.")
        if name not in self.wires:
            if wire.first:
                raise self.error(name, f"{wire}: a wire is made whole. Give each piece a name.")
            self.wires[name] = bus(str(name), len(ports))
        self.builder.line = name.line or 1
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
            if name in ("true", "false"):
                nets = (self.builder.constant(name == "true"),) * len(ports)
            elif name in self.wires:
                nets = self._nets(use, pin, wire, len(ports))
            else:
                cause = f"{quoted(name)} is not driven: it is no IN pin, and no part makes it."
                raise self.error(name, cause)
            if use.nets.keys() & ports:
                raise self.error(name, f"{use.word}'s input {pin} is connected twice.")
            use.nets.update(zip(ports, nets))

    def _nets(self, use: _Use, pin: _Pin, wire: _Pin, width: int) -> Bus:
        nets = self._bits(wire, self.wires[wire.name])
        if len(nets) != width:
            cause = f"{use.word}'s {pin} has a width of {counted(width, 'bit')}, but {wire} has"
            raise self.error(wire.name, f"{cause} {len(nets)}.")
        return nets

    def _bits(self, pin: _Pin, nets: Bus) -> Bus:
        if pin.first is None:
            return nets
        first, last = int(pin.first), int(pin.last or pin.first)
        if not first <= last < len(nets):
            cause = f"there is no {pin}: its bits are {pin.name}[0..{len(nets) - 1}], lowest first."
            raise self.error(pin.name, cause)
        return nets[first : last + 1]

    def _place(self, use: _Use) -> None:
        builder, chip, nets = self.builder, use.chip, use.nets
        builder.line, name = use.word.line or 1, builder.unused(str(use.word))
        for port in chip.inputs.keys() - nets.keys():
            nets[port] = builder.constant(0)
        if chip.name in GATES and not chip.source:  # a single gate needs no box round it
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
                self.builder.join(unused, [self.builder.constant(0)] * len(unused))
                what = name if len(unused) == len(nets) else f"some of {name}"
                chip.notes.append(f"{self.source}, line {line}: no part drives {what}, so it is 0.")


def _syntax_problem(error: UnexpectedInput, text: str) -> str:
    if not isinstance(error, UnexpectedToken):
        return f"{quoted(text[error.pos_in_stream or 0])} has no meaning here."
    words = {"NAME": "a name", "NUMBER": "a number", "$END": "the end of the file"}
    spelled = {t.name: quoted(t.pattern.value) for t in _parser().terminals} | words
    expected = " or ".join(sorted(spelled[name] for name in error.accepts or error.expected))
    found = words["$END"] if error.token.type == "$END" else quoted(error.token)
    return f"expected {expected}, but found {found}."
