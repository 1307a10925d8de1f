"""From what a user calls a circuit (files, a built-in name or an expression) to the circuit."""

import os
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gatebrain import files
from gatebrain.brains.brain import Brain
from gatebrain.circuits.builtin import BUILTINS, builtin_circuit
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.computer.machine import Computer
from gatebrain.circuits.computer.program import PROGRAMS
from gatebrain.circuits.formats.bench import is_bench
from gatebrain.circuits.formats.handed_in import refuse_link_out
from gatebrain.errors import GatebrainError, error_at, shortened
from gatebrain.tables.builtin import builtin_table
from gatebrain.tables.reading import not_found, read_table
from gatebrain.tables.spelling import is_expression
from gatebrain.tables.table import Table

Names = files.PathLike | Sequence[files.PathLike]
ABOUT = {name: builtin.about for name, builtin in BUILTINS.items()} | {
    "computer": "an 8-bit processor that prints Fibonacci numbers",
    "computer:multiply": "the same processor, working out 13 × 11",
    "computer:countdown": "the same processor, counting down from 9",
}
PROGRAM_ENDING = ".prog"
_LANGUAGES = {".hdl": "HDL", ".v": "Verilog", ".sv": "Verilog", ".vh": "Verilog", ".blif": "BLIF"}
_EXPORT = "Export it as Verilog, and open that."
_TABLE_ENDINGS = (".csv", ".tsv", ".pla", ".xlsx", ".xls", ".ods", ".tex", ".cmp")
_ROW_OF_BITS = re.compile(r"(?m)^[|\"\t ]*(?:[01]|[TF]\b)[^=\n]*$")
_NOT_READ = {
    **dict.fromkeys(_TABLE_ENDINGS, "a table. To make a circuit of it, use circuit --to hdl."),
    ".circ": f"a Logisim circuit. {_EXPORT}",
    ".dig": f"a Digital circuit. {_EXPORT}",
    ".cv": f"a CircuitVerse project. {_EXPORT}",
    ".vhd": "VHDL, which gatebrain does not read.",
    ".vhdl": "VHDL, which gatebrain does not read.",
    ".cmp": "a table of answers. Give the chip's .hdl file, and this one after --against.",
    ".hack": "a program. Give the computer's .hdl file, and this one after --program.",
}


def read_circuit(circuit: Names | Table | Brain, top: str | None = None) -> Circuit:
    """Read a circuit's files, else a built-in circuit, else an expression.

    A table, or what a brain answers now, is made into a small circuit.
    A .tst script stands for the chip that it loads. `top` names the outermost chip or module.
    Where another simulator could give other answers, a warning says why.
    """
    found = open_or_make(circuit, top)
    for note in found.notes:
        warnings.warn(note, stacklevel=2)
    return found


def open_or_make(what: Names | Table | Brain, top: str | None = None, **reading: Any) -> Circuit:
    """A circuit or, where only a table is meant, a small one for it. `reading` is for a table."""
    if isinstance(what, Table | Brain):
        from gatebrain.circuits.synthesis.small import small_netlist

        chip = small_netlist(what)
        circuit = Circuit(chip, chip.name)
        circuit.notes += what.notes if isinstance(what, Table) else ()
        return circuit
    names = [what] if isinstance(what, str | os.PathLike) else list(what)
    if reading and (names[1:] or top):
        raise GatebrainError(f"--{next(iter(reading))} is for one table.")
    if reading or (len(names) == 1 and not top and _is_table(names[0])):
        return open_or_make(read_table(names[0], **reading))
    return open_circuit(names, top)


def _is_table(name: files.PathLike) -> bool:
    """A file's ending says, or else its text. A name that both have is the circuit's."""
    path, text = files.expand(name), str(name)
    if not files.is_file(path):
        return builtin_circuit(text) is None and builtin_table(text) is not None
    ending = path.suffix.lower()
    if ending in _TABLE_ENDINGS:
        return True
    if ending in (*_LANGUAGES, *_NOT_READ, PROGRAM_ENDING, ".bench", ".tst", ""):
        return False
    text = files.read_text(path)
    if is_bench(text):
        return False
    # Rows of bits would also pass for expressions, since 0 and 1 are constants.
    return len(_ROW_OF_BITS.findall(text)) > 1


def open_circuit(circuit: Names, top: str | None = None) -> Circuit:
    """For callers that show the circuit's notes themselves."""
    names = [circuit] if isinstance(circuit, str | os.PathLike) else list(circuit)
    if not names:
        raise GatebrainError("Give at least one file.")
    if script := script_among(names):
        from gatebrain.circuits.formats.tst import read_script

        return open_circuit(read_script(script).design, top)
    if all(isinstance(name, str) and Path(name).suffix.lower() in _LANGUAGES for name in names):
        names = list(files.matching(map(str, names)))
    paths = list(dict.fromkeys(map(files.expand, names)))
    languages = {_LANGUAGES.get(path.suffix.lower()) for path in paths}
    for path in paths:
        refuse_unread(path)
        if not files.is_file(path) and (len(paths) > 1 or languages != {None}):
            raise not_found("circuit", str(path), [])
        if path.suffix and files.is_file(path):  # without one, it may be /dev/stdin
            refuse_link_out(path, paths)
    if None not in languages and len(languages) == 1:
        return _design(paths, top, is_hdl=languages == {"HDL"})
    if len(paths) > 1:
        raise GatebrainError("Several files must all be .hdl, all Verilog or all .blif.")
    if top is not None:
        raise GatebrainError("--top is for .hdl, Verilog and .blif files.")
    if files.is_file(path := paths[0]) or not isinstance(names[0], str):
        kind = Computer if path.suffix.lower() == PROGRAM_ENDING else Circuit
        return kind(files.read_text(path), str(path), path.name)
    return _typed(names[0])


def script_among(names: Sequence[files.PathLike]) -> Path | None:
    scripts = [files.expand(name) for name in names if Path(name).suffix.lower() == ".tst"]
    if scripts and names[1:]:
        raise GatebrainError("Give a .tst script alone, or a design with --against and the script.")
    if scripts and not files.is_file(scripts[0]):
        raise not_found("script", str(scripts[0]), [])
    return scripts[0] if scripts else None


def is_read_by_yosys(path: Path) -> bool:
    return _LANGUAGES.get(path.suffix.lower()) in ("Verilog", "BLIF")


def refuse_unread(path: Path) -> None:
    if path.suffix.lower() in _NOT_READ and files.is_file(path):
        raise GatebrainError(f"{path} is {_NOT_READ[path.suffix.lower()]}")


def _design(paths: list[Path], top: str | None, is_hdl: bool) -> Circuit:
    if is_hdl:
        from gatebrain.circuits.formats.hdl import read_hdl as read
    else:
        from gatebrain.circuits.formats.verilog import read_with_yosys as read
    chip = read(paths, top)
    circuit = Circuit(chip, chip.name)
    if not chip.outputs and not (is_hdl and circuit.wiring.is_clocked):  # as a computer is
        lack = "no outputs" if chip.parts or chip.instances else "no outputs, and no parts yet"
        raise GatebrainError(f"{chip.source}: {chip.name} has {lack}.")
    parts = circuit.netlist.parts
    loops = [net for net in circuit.wiring.loops if net not in parts[net].sources]  # no latches
    if loops and not is_hdl:
        loop = parts[loops[0]]
        text = "this feedback loop starts at 0 and not at x, and gates' order decides any race."
        circuit.notes += (str(error_at(loop.file, loop.line, text)),)
    return circuit


def _typed(text: str) -> Circuit:
    name, colon, program = text.strip().lower().partition(":")
    if name == "computer":
        if colon and program not in PROGRAMS:
            raise not_found("program", program, list(PROGRAMS))
        program = program or "fibonacci"
        return Computer(PROGRAMS[program], f"computer:{program}")
    if builtin := builtin_circuit(text):
        return Circuit(builtin, builtin.name)
    if not is_expression(text):
        raise not_found("circuit", text, [*BUILTINS, "computer"])
    return Circuit(text, "The expression", shortened(" ".join(text.split())))
