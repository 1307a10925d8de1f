"""What designs are marked against. All of it is the teacher's: a design has no say in it."""

import re
from itertools import dropwhile
from pathlib import Path
from typing import Any, NamedTuple

from gatebrain import files
from gatebrain.circuits.builtin import builtin_circuit
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.computer.machine import Computer
from gatebrain.circuits.expected import Expected, Pins, read_expected
from gatebrain.circuits.formats.tst import Script, is_script, read_script
from gatebrain.circuits.model.chips import built_in_chip
from gatebrain.circuits.targets import CircuitTarget, TableTarget, Target, read_target
from gatebrain.course.lesson import Lesson
from gatebrain.course.staging import lesson_circuit
from gatebrain.errors import GatebrainError, quoted, unknown
from gatebrain.tables.builtin import builtin_table
from gatebrain.tables.reader import opening
from gatebrain.tables.reading import read_table
from gatebrain.tables.table import fold


class AnswerKey(NamedTuple):
    """A target, and what a table's file leaves for the design to say, but a student may not."""

    target: Target
    outputs: tuple[str, ...] = ()  # or a design could take the answers as its inputs
    choices: dict[str, Any] | None = None  # for reading the table

    @property
    def name(self) -> str:
        return self.target.name

    @property
    def chip(self) -> str:
        """The name of the chip that is to be built, if the target is named after it."""
        return _chip_name(self.name)

    def expected(self, design: Circuit) -> Expected:
        target = self.target
        target.refuse_circular(design)
        for name, nets in zip(self.outputs, Pins(design).find(self.outputs, may_be_cut=True)):
            if nets and nets[0] in design.inputs:
                raise GatebrainError(f"{quoted(name)} must be an output.")
        if not (isinstance(target, TableTarget) and isinstance(target.source, Path)):
            return target.expected(design)
        expected = read_expected(design, target.source, **self.choices or {})
        if expected.left_out:
            raise GatebrainError(f"It has no pin for the column {quoted(expected.left_out[0])}.")
        if design.wiring.remembers and not expected.times and (chip := built_in_chip(self.chip)):
            # A counter could play the answers back, in the table's order.
            return expected._replace(is_sequence=Circuit(chip).wiring.remembers)
        return expected


class ScriptKey(NamedTuple):
    """A test script. It is run on each design in place of the chip that it loads."""

    script: Script
    name: str
    chip: str


Key = AnswerKey | ScriptKey


def _chip_name(target: str) -> str:
    """The course has both ALU.cmp and ALU-nostat.cmp."""
    return target.partition(".")[0].partition("-")[0]


def read_key(text: str, folder: Path, choices: dict[str, Any]) -> Key:
    """A file's name counts from `folder`. `choices` are those of `read_table`."""
    if not is_script(text):
        return _answer_key(text, folder, choices)
    if choices:
        raise GatebrainError(f"--{next(iter(choices))} is for a table's file.")
    script = read_script(folder / files.expand(text))
    for command in script.all("compare-to") + script.all("rom32k"):
        script.file_of(command)  # a missing file is no student's fault
    loaded = [command.words[0] for command in script.all("load")] or [script.path.name]
    return ScriptKey(script, script.path.name, _chip_name(loaded[0]))


def _answer_key(text: str, folder: Path, choices: dict[str, Any]) -> AnswerKey:
    is_file = files.is_file(folder / text) or files.is_file(text)
    if is_file and (built_in_chip(text) or builtin_table(text) or builtin_circuit(text)):
        raise GatebrainError(f"{text} is both built in and a file. Rename it, or write ./{text}")
    target = read_target(text, folder)
    if not (isinstance(target, TableTarget) and isinstance(path := target.source, Path)):
        if choices:
            raise GatebrainError(f"--{next(iter(choices))} is for a table's file.")
        return AnswerKey(target)
    is_cmp = path.suffix.lower() == ".cmp"
    titles, chosen = _titles(path) if is_cmp else (), choices.get("outputs")
    if outputs := titles and _outputs_among(titles, path, chosen):
        return AnswerKey(target, outputs)
    try:
        if (table := read_table(path, **choices)).is_logic:
            return AnswerKey(target, tuple(table.output_names), choices)
        problem = GatebrainError(f"{path} does not say which columns are outputs. Give --outputs.")
    except GatebrainError as error:
        problem = error
    # It is no truth table, but its columns may be buses, or its rows may be clocks.
    if outputs := _outputs_among(_titles(path), path, chosen):
        return AnswerKey(target, outputs)
    raise problem


def _titles(path: Path) -> tuple[str, ...]:
    if opening.is_workbook(path):
        return ()
    header = re.search(r"(?m)^[ \t|\"]*\w.*", opening.read_text(path))
    return tuple(re.findall(r'[^\s,;|"]+', header[0])) if header else ()


def _outputs_among(titles: tuple[str, ...], path: Path, chosen: str | None) -> tuple[str, ...]:
    """Unless they are chosen: the course names a table after its chip, and puts outputs last."""
    if chosen and chosen.isdecimal():
        return titles[-int(chosen[:9]) :]
    if chosen:
        names = tuple(name.strip() for name in chosen.split(","))
        for name in names:
            if fold(name) not in map(fold, titles):
                raise unknown("column", name, titles)
        return names
    chip = built_in_chip(_chip_name(path.name))
    if chip and set(titles) <= {"time", *chip.buses}:
        return tuple(title for title in titles if title in chip.pins(chip.outputs))
    return tuple(dropwhile(lambda title: not fold(title).startswith("out"), titles))


def lesson_key(lesson: Lesson) -> AnswerKey:
    """The lesson's last circuit that a design could match. The computer has no inputs to try."""
    for name in dict.fromkeys(step.circuit for step in reversed(lesson.steps) if step.circuit):
        circuit = lesson_circuit(lesson, name)
        if circuit.inputs and not isinstance(circuit, Computer):
            return AnswerKey(CircuitTarget(circuit))
    raise GatebrainError(
        f"{lesson.path.name} has no circuit with inputs, so nothing to mark a design by. "
        "Give --against TABLE instead."
    )
