"""A target, which is what is wanted of a design: a table, an expression or another circuit."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gatebrain import files
from gatebrain.circuits import stimulus
from gatebrain.circuits.builtin import BUILTINS, builtin_circuit
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.expected import Expected, Pins, by_port, read_expected
from gatebrain.circuits.formats.hdl import ChipLibrary, Disk
from gatebrain.circuits.judging import RESTLESS, UNDRIVEN, ideal_outputs
from gatebrain.circuits.model.chips import built_in_chip
from gatebrain.circuits.model.netlist import Netlist
from gatebrain.circuits.model.ports import Groups, group_ports
from gatebrain.circuits.reading import is_read_by_yosys, open_circuit
from gatebrain.errors import GatebrainError, counted, printable
from gatebrain.tables import builtin as tables
from gatebrain.tables.reading import not_found, read_table
from gatebrain.tables.spelling import is_expression, looks_like_file_name
from gatebrain.tables.table import Table

NOTHING = "nothing"
_COMMENT = re.compile(r"(?m)^[ \t]*//[ \t]*wanted:(.*)\n?")


def target_in(hdl: str) -> str:
    """What a design's text says is wanted of it, if it says."""
    match = _COMMENT.search(hdl)
    return printable(match[1].strip()) if match else ""


def with_target(hdl: str, target: str) -> str:
    comment = f"// wanted: {' '.join(target.splitlines())}\n" if target else ""
    if match := _COMMENT.search(hdl):
        return hdl[: match.start()] + comment + _COMMENT.sub("", hdl[match.end() :])
    return comment + hdl


def tables_beside(design: Path) -> list[Path]:
    """Where the nand2tetris course would keep a design's answers."""
    return [design.with_name(design.stem + end) for end in (".cmp", "-external.cmp")]


def file_of(target: str, folder: Path) -> Path | None:
    """The file that a target names, which need not exist."""
    path = folder / files.expand(target)
    return path if files.is_file(path) or looks_like_file_name(target) else None


class Pin(NamedTuple):
    """A pin that a target wants a design to have."""

    name: str
    width: int
    is_input: bool

    def __str__(self) -> str:
        return f"{self.name}[{self.width}]" if self.width > 1 else self.name


class Misfit(GatebrainError):
    """A design does not fit its target. The advice is in the workbench's keys."""

    def __init__(self, cause: str, advice: str = "") -> None:
        super().__init__(f"{cause} {advice}".strip())
        self.cause = cause


class Target:
    """What is wanted of a design."""

    name: str
    width_advice = "Resize yours (R), or want another (W)."

    @cached_property
    def pins(self) -> list[Pin]:
        """None are listed if the target does not say which are inputs."""
        raise NotImplementedError

    def expected(self, design: Circuit) -> Expected:
        """Its rows, for any design with these pins."""
        raise NotImplementedError

    def refuse_circular(self, design: Circuit) -> None:
        """A design that is compared with itself would always be right."""

    def lacking(self, design: Circuit) -> list[Pin]:
        found = Pins(design).find([pin.name for pin in self.pins])
        return [pin for pin, nets in zip(self.pins, found) if not nets]

    def _fit(self, design: Circuit) -> list[tuple[str, ...]]:
        """The design's nets for each of our pins."""
        found = Pins(design).find([pin.name for pin in self.pins])
        if lacking := self.lacking(design):
            names = ", ".join(map(str, lacking))
            raise Misfit(f"The design lacks {names}.", "Press W to add pins, or R to rename yours.")
        self._add_carry(design, found)
        for pin, nets in zip(self.pins, found):
            if (nets[0] in design.inputs) != pin.is_input:
                side = "an input" if pin.is_input else "an output"
                raise Misfit(f"{pin.name} must be {side}.", "Delete it (d), and add it again (W).")
            if len(nets) != pin.width:
                size = f"{counted(pin.width, 'bit')}, not {len(nets)}"
                raise Misfit(f"{self.name} wants {pin.name} to have {size}.", self.width_advice)
        if self.pins and (extra := Pins(design).lacking(found, design.input_groups)):
            raise Misfit(
                f"{self.name} has no input {extra[0]}.", "Delete it (d), or want another (W)."
            )
        return found

    def _add_carry(self, design: Circuit, found: list[tuple[str, ...]]) -> None:
        """Textbooks give a sum's highest bit a pin of its own. So may a design, if it is clear."""
        spare = set(design.outputs).difference(*found)
        short = [n for n, pin in enumerate(self.pins) if pin.width == len(found[n]) + 1]
        if len(spare) == len(short) == 1 and not self.pins[short[0]].is_input:
            found[short[0]] += tuple(spare)


def _pins_of(inputs: Groups, outputs: Groups) -> list[Pin]:
    return [
        Pin(name if nets[1:] else nets[0], len(nets), groups is inputs)
        for groups in (inputs, outputs)
        for name, nets in groups.items()
    ]


class TableTarget(Target):
    """A table's file, a built-in table or an expression."""

    def __init__(self, source: str | Path) -> None:
        self.source = source
        self.name = printable(source.name if isinstance(source, Path) else source)
        if isinstance(source, str) and is_expression(source):
            self.width_advice = (
                "In an expression a name is one bit, and + is OR. For sums, want adder."
            )
        if isinstance(source, str) and not self._table.is_logic:
            raise GatebrainError(f"{self.name} is not a truth table, so no circuit can match it.")

    @cached_property
    def _table(self) -> Table:
        return read_table(self.source)

    @cached_property
    def pins(self) -> list[Pin]:
        # A .cmp file gives neither sides nor widths, but the course names it after its chip.
        if isinstance(self.source, Path) and (chip := built_in_chip(self.source.stem)):
            like = Circuit(chip)
            with suppress(GatebrainError):
                if not read_expected(like, self.source).unchecked(like):
                    return _pins_of(like.input_groups, like.output_groups)
        try:
            table = self._table
        except GatebrainError:
            return []
        return _pins_of(group_ports(table.input_names, {}), group_ports(table.output_names, {}))

    def expected(self, design: Circuit) -> Expected:
        if isinstance(self.source, str):
            self._fit(design)
        try:
            return read_expected(design, self.source)
        except GatebrainError:
            if not design.outputs and not self.pins:
                raise Misfit(f"Press a to add a pin for each column of {self.name}.") from None
            if self.lacking(design):
                self._fit(design)
            raise


class CircuitTarget(Target):
    """Another circuit, on ideal gates."""

    def __init__(self, circuit: Circuit) -> None:
        self.circuit, self.name = circuit, circuit.name

    @cached_property
    def pins(self) -> list[Pin]:
        return _pins_of(self.circuit.input_groups, self.circuit.output_groups)

    def refuse_circular(self, design: Circuit) -> None:
        ours, theirs = (list(map(origin, chips_in(c.top.chip))) for c in (self.circuit, design))
        if ours[0] == theirs[0]:
            cause = "A design cannot be its own target"
        elif ours[0] in theirs:
            cause = f"The design uses {self.name}, so that cannot test it"
        elif theirs[0] in ours:
            cause = f"{self.name} uses this design, so it cannot test it"
        else:
            return
        raise Misfit(f"{cause}.", "Press W to choose another.")

    def expected(self, design: Circuit) -> Expected:
        circuit, columns = self.circuit, self._fit(design)
        is_sequence = circuit.wiring.remembers
        is_sampled = is_sequence or len(circuit.inputs) > stimulus.EXHAUSTIVE_BITS
        if is_sequence:
            rows = stimulus.sequence_rows(circuit)
        elif is_sampled:
            rows = stimulus.sampled_rows(circuit)
        else:
            rows = stimulus.counting_rows(circuit, len(circuit.inputs))
        given = ideal_outputs(circuit, rows) if circuit.outputs else None
        if given is None or np.isin(given, (UNDRIVEN, RESTLESS)).any():
            raise GatebrainError(
                f"{self.name} would test nothing: it has an output that is open or never settles, "
                "or it has none."
            )
        values = dict(zip(circuit.inputs, rows.T)), dict(zip(circuit.outputs, given.T))
        ours = [*circuit.input_groups.values(), *circuit.output_groups.values()]
        bits = {
            theirs: values[not pin.is_input][own]
            for pin, own_nets, their_nets in zip(self.pins, ours, columns)
            for own, theirs in zip(own_nets, their_nets)
        }
        ports = by_port(design, bits, len(rows))
        return Expected(self.name, *ports, [], [], [], (), is_sampled, is_sequence)


def origin(chip: Netlist) -> Path | str:
    """Its file or, if it is built in, its name."""
    if chip.brain:
        return chip.brain.path.resolve()
    is_file = Path(chip.source).suffix and chip.source != chip.name
    return Path(chip.source).resolve() if is_file else chip.name or chip.source


def chips_in(top: Netlist) -> Iterator[Netlist]:
    """Each kind of chip once, however deep it lies. `top` comes first."""
    waiting, seen = [top], {top}
    while waiting:
        chip = waiting.pop()
        yield chip
        inner = {instance.chip for instance in chip.instances.values()} - seen
        waiting += inner
        seen |= inner


def read_target(text: str, folder: Path, disk: Disk | None = None) -> Target:
    """A file's name counts from `folder`. Designs are read through `disk`."""
    disk = disk or Disk()
    if path := file_of(text, folder):
        if path.suffix.lower() == ".hdl":
            chip = ChipLibrary([path], disk).design(None)
            return CircuitTarget(Circuit(chip, chip.name))
        if not (files.is_file(path) and path.is_file()):  # a pipe could be waited on for ever
            raise GatebrainError(f"There is no file {path}.")
        if path.suffix.lower() == ".bench" or is_read_by_yosys(path):
            return CircuitTarget(open_circuit(path))
        return TableTarget(path)
    if part := built_in_chip(text):
        return CircuitTarget(Circuit(part, text))
    if tables.builtin_table(text) is None:
        if builtin := builtin_circuit(text):
            return CircuitTarget(Circuit(builtin, builtin.name))
        if not is_expression(text):
            raise not_found("target", text, [*tables.BUILTINS, *BUILTINS])
    return TableTarget(text)
