"""What the Circuits screen makes of the circuits and modes that a user chooses or types."""

import re
from typing import NamedTuple

from gatebrain import files
from gatebrain.brains.brain import Brain
from gatebrain.circuits.checking import check
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.computer import Computer
from gatebrain.circuits.levels import levels_of
from gatebrain.circuits.reading import PROGRAM_ENDING, open_circuit
from gatebrain.circuits.simulator import Mode
from gatebrain.display import circuits as show
from gatebrain.errors import GatebrainError
from gatebrain.tables.spelling import looks_like_file_name
from gatebrain.tui.screens.circuits.parts import Level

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


def verify(circuit: Circuit, brain: Brain, mode: Mode) -> tuple[list[str], dict[str, int]]:
    """Sentences, and any inputs that go wrong. A chip is checked by its own .cmp file, if any."""
    source = files.expand(circuit.netlist.source)
    tables = [
        source.with_name(f"{source.stem}{end}.cmp") for end in ("", "-external") if source.stem
    ]
    if source.suffix.lower() == ".hdl" and (table := next(filter(files.is_file, tables), None)):
        from gatebrain.circuits.against import against
        from gatebrain.circuits.expected import read_expected

        verdict = against(circuit, brain, mode, read_expected(circuit, table))
        inputs = verdict.wrong.inputs if verdict.wrong else {}
        return show.against_lines(circuit, table.name, verdict), inputs
    result = check(circuit, brain, mode)
    return show.check_lines(circuit, result), result.example.inputs if result.example else {}


def parse_mode(typed: str) -> Mode:
    if typed in ("digital", "analog"):
        return Mode(analog=typed == "analog")
    try:
        return Mode.of(True, float(typed), 0)
    except ValueError:
        raise GatebrainError("The noise must be a number from 0 to 1.") from None
