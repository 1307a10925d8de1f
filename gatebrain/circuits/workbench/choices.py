"""What the Circuits screen makes of the circuits and modes that a user chooses or types."""

import re
from typing import NamedTuple

from gatebrain import files
from gatebrain.brains.brain import Brain
from gatebrain.circuits import reports as show
from gatebrain.circuits.checking import check
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.computer.machine import Computer
from gatebrain.circuits.engines.levels import levels_of
from gatebrain.circuits.engines.simulator import Mode
from gatebrain.circuits.reading import PROGRAM_ENDING, open_circuit
from gatebrain.circuits.workbench.parts import Level
from gatebrain.errors import GatebrainError
from gatebrain.tables.spelling import looks_like_file_name

MODES = {"digital": "round every gate's output", "analog": "pass raw outputs on"} | {
    f"{noise}": f"analog, with noise within ±{noise} on every wire" for noise in (0.1, 0.25, 0.4)
}


class DrawnCircuit(NamedTuple):
    """A circuit, with the slow work of showing it done."""

    circuit: Circuit
    top: Level

    @classmethod
    def out(cls, circuit: Circuit) -> "DrawnCircuit":
        levels_of(circuit.wiring)
        return cls(circuit, Level.of(circuit.top))

    @property
    def draft_file(self) -> str:
        return f"program{PROGRAM_ENDING}" if isinstance(self.circuit, Computer) else "circuit.bench"


def parse_choice(typed: str) -> DrawnCircuit:
    """A name, an expression, or files with perhaps --top NAME after them."""
    text, _, top = (part.strip() for part in typed.partition(" --top "))
    names = [name.strip("\"'") for name in re.findall(r"\"[^\"]+\"|'[^']+'|\S+", text)]
    is_list = not files.is_file(files.expand(text)) and all(map(looks_like_file_name, names))
    return DrawnCircuit.out(open_circuit(names if is_list else text, top or None))


def parse_draft(text: str, old: Circuit) -> DrawnCircuit | str:
    try:
        if isinstance(old, Computer):
            return DrawnCircuit.out(Computer(text, "Your program"))
        return DrawnCircuit.out(Circuit(text, "Your circuit"))
    except GatebrainError as error:
        return str(error)


class Verification(NamedTuple):
    """What v found."""

    lines: list[str]
    inputs: dict[str, int]  # any that go wrong
    design_fault: str  # a sentence, if a table has shown that the design is wrong


def as_on_disk(drawn: DrawnCircuit) -> DrawnCircuit:
    """The same one, with its clocks and the place in it, unless its files have changed."""
    old = drawn.circuit
    if not old.paths:
        return drawn
    new = open_circuit(old.paths, old.chosen_top)
    before, after = (
        (c.name, c.text, c.notes, c.input_groups, c.output_groups, c.netlist.parts)
        for c in (old, new)
    )
    return drawn if before == after else DrawnCircuit.out(new)


def verify(circuit: Circuit, brain: Brain, mode: Mode) -> Verification:
    """A design from a file is tested by the .cmp file of the same name, if there is one."""
    tables = []
    if circuit.paths and not isinstance(circuit, Computer):
        source = files.expand(circuit.netlist.source or circuit.paths[0])
        tables = [source.with_name(source.stem + end) for end in (".cmp", "-external.cmp")]
    if table := next(filter(files.is_file, tables), None):
        from gatebrain.circuits.against import against
        from gatebrain.circuits.expected import read_expected

        verdict = against(circuit, brain, mode, read_expected(circuit, table))
        return Verification(
            show.against_lines(circuit, table.name, verdict),
            verdict.wrong.inputs if verdict.wrong else {},
            f"The design fails {table.name}." if verdict.ideal_wrong_row else "",
        )
    result = check(circuit, brain, mode)
    lines = show.check_lines(circuit, result)
    if tables and not result.example:
        lines.append(f"Put one beside it, as {tables[0].name}.")
    return Verification(lines, result.example.inputs if result.example else {}, "")


def parse_mode(typed: str) -> Mode:
    if typed in ("digital", "analog"):
        return Mode(analog=typed == "analog")
    try:
        return Mode.of(True, float(typed), 0)
    except ValueError:
        raise GatebrainError("The noise must be a number from 0 to 1.") from None
