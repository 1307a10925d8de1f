"""The mark of one design, on ideal gates."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gatebrain.circuits.against import differs
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.engines.simulator import Mode
from gatebrain.circuits.expected import ANY
from gatebrain.circuits.formats.hdl import Disk, read_hdl
from gatebrain.circuits.formats.tst import Script
from gatebrain.circuits.hack.scripts import run_script
from gatebrain.circuits.judging import RESTLESS, UNDRIVEN, Judgement, judge
from gatebrain.circuits.model.chips import RAMS
from gatebrain.circuits.model.netlist import Netlist
from gatebrain.circuits.model.ports import numbers
from gatebrain.circuits.reading import is_read_by_yosys, open_circuit
from gatebrain.circuits.targets import Misfit, chips_in, origin
from gatebrain.course.marking.allowed_parts import Parts, acts_as_named, not_allowed
from gatebrain.course.marking.answer_key import Key, ScriptKey
from gatebrain.course.marking.same_gates import gate_fingerprint, is_small
from gatebrain.errors import GatebrainError, counted, printable, shortened

_NO_VALUE = {UNDRIVEN: "nothing drives it", RESTLESS: "it never settles"}
# It is the teacher who leaves an output out of a table, and in the course a part's open input is
# another way to write false. An output that nothing drives still makes its rows wrong.
_NO_FAULT = ("partly tested", "pins open")


@dataclass
class Wrong:
    """The first row at which a design's outputs are not those wanted. Buses are numbers."""

    row: int  # from 1
    line: int | None
    time: str | None
    inputs: dict[str, int]
    wanted: dict[str, int]  # the outputs that are wrong
    got: dict[str, int | str]  # or why there is no value


@dataclass
class Mark:
    """What is reported of a design."""

    circuit: str
    passed: bool = False
    gates: int | None = None
    wrong: Wrong | None = None
    error: str | None = None
    same_as: str | None = None
    small: bool | None = None  # so small that honest answers are often the same
    not_allowed: list[str] = field(default_factory=list)
    lacking: str | None = None  # why it fails, apart from rows and parts
    table: str | None = None
    rows: int | None = None
    rows_right: int | None = None
    notes: list[str] = field(default_factory=list)


class Findings(NamedTuple):
    """A design's mark, and what it takes to compare it with the rest of the class."""

    mark: Mark
    fingerprint: int | None = None
    files: frozenset[Path | str] = frozenset()


def examine(name: str, path: Path, key: Key, parts: Parts | None) -> Findings:
    mark = Mark(name, table=key.name)
    try:
        circuit = open_circuit(path)
    except GatebrainError as error:
        mark.error = str(error)
        return Findings(mark)
    top = circuit.top.chip
    mark.gates, mark.notes = circuit.gates, list(circuit.notes)
    mark.notes += _go_by_weights(top)
    mark.small = is_small(circuit, is_read_by_yosys(path))
    is_hdl = path.suffix.lower() == ".hdl"
    mark.not_allowed = not_allowed(top, parts, key.chip, is_hdl)
    try:
        faults = _check_own_memories(mark, path, top, parts) if is_hdl else []
        if isinstance(key, ScriptKey):
            _add_run(mark, circuit, key.script)
        else:
            faults += _add_judgement(mark, circuit, judge(circuit, key.expected(circuit)))
        mark.lacking = " ".join(faults) or None
        mark.passed = bool(mark.rows_right) and not (mark.wrong or faults or mark.not_allowed)
    except GatebrainError as error:
        mark.error = error.cause if isinstance(error, Misfit) else str(error)
    has_own_gates = (circuit.gates or circuit.brain_parts) and top.source
    fingerprint = gate_fingerprint(circuit) if has_own_gates else None
    return Findings(mark, fingerprint, frozenset(map(origin, chips_in(top))))


def _go_by_weights(top: Netlist) -> list[str]:
    """The table in a student's brain file is only a claim. Returns a note on each brain."""
    notes = []
    for part in filter(None, (chip.brain for chip in chips_in(top))):
        wrong, rows = part.answers.wrong_rows, counted(part.answers.rows, "row")
        misses = f", which get {wrong:,} of its own table's {rows} wrong" if wrong else ""
        notes.append(
            f"{printable(part.path.name)} is a brain, and is marked by its weights{misses}."
        )
        part.disregard_table()
    return sorted(notes)


def _check_own_memories(mark: Mark, path: Path, top: Netlist, parts: Parts | None) -> list[str]:
    """In a large design, blocks stand in for the student's RAMs. Say which of those are wrong."""
    beside = {file.stem: file for file in Disk().chips_in(path.parent)}
    own: dict[str, Netlist] = {}
    designs = [top]
    for design in designs:
        for chip in list(chips_in(design))[1:]:
            if not chip.source and chip.name in (beside.keys() & RAMS) - own.keys():
                written = read_hdl([beside[chip.name]], None)
                if written.source and written.instances:  # not an empty stub, nor BUILTIN
                    _go_by_weights(written)
                    own[chip.name] = written
                    designs.append(written)
    own = {name: chip for name, chip in own.items() if parts is None or name not in parts}
    inner = {part for name, chip in own.items() for part in not_allowed(chip, parts, name, True)}
    mark.not_allowed = sorted(inner.union(mark.not_allowed) - own.keys())
    return [f"Its {name}.hdl is wrong." for name, chip in own.items() if not acts_as_named(chip)]


def _add_run(mark: Mark, circuit: Circuit, script: Script) -> None:
    """A script stops at the first wrong row, so only a design that gets through has a score."""
    verdict = run_script(script, circuit, None, Mode()).verdict
    if row := verdict.wrong:
        mark.wrong = Wrong(row.row, row.line, row.time, row.inputs, row.wanted, {**row.got})
    else:
        mark.rows = mark.rows_right = verdict.rows
    if verdict.unchecked:
        mark.notes.append(f"Never compared: {shortened(', '.join(verdict.unchecked), 60)}.")


def _add_judgement(mark: Mark, circuit: Circuit, judgement: Judgement) -> list[str]:
    """Returns the reasons, besides wrong rows, why it must fail."""
    faults: list[str] = []
    mark.rows, mark.rows_right = judgement.compared, judgement.right
    for doubt in judgement.doubts:
        (mark.notes if doubt.label in _NO_FAULT else faults).append(doubt.sentence)
    if judgement.expected.is_sampled:
        mark.notes.append("The rows are a sample of all that there could be.")
    if len(judgement.wrong_rows):
        mark.wrong = _first_wrong(circuit, judgement)
    return faults


def _first_wrong(circuit: Circuit, judgement: Judgement) -> Wrong:
    row, expected = int(judgement.wrong_rows[0]), judgement.expected
    given, table = judgement.given[row], expected.outputs[row]
    is_wrong = dict(zip(circuit.outputs, differs(given, table) | (given == RESTLESS)))
    groups = {n: nets for n, nets in circuit.output_groups.items() if any(map(is_wrong.get, nets))}
    wanted = dict(zip(circuit.outputs, np.where(table == ANY, given == 1, table).tolist()))
    bits = dict(zip(circuit.outputs, given.tolist()))
    got: dict[str, int | str] = {}
    for name, nets in groups.items():
        worst = max(bits[net] for net in nets if is_wrong[net])
        value = sum((bits[net] == 1) << place for place, net in enumerate(nets))
        got[name] = _NO_VALUE.get(worst, value)
    return Wrong(
        row + 1,
        expected.lines[row] if expected.lines else None,
        str(expected.times[row]) if expected.times else None,
        numbers(circuit.input_groups, dict(zip(circuit.inputs, expected.inputs[row].tolist()))),
        numbers(groups, wanted),
        got,
    )
