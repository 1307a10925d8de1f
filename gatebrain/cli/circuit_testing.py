"""circuit: testing a design by a table or a script, and a brain against ideal gates."""

from pathlib import Path
from typing import TYPE_CHECKING

from gatebrain.brains.brain import Brain
from gatebrain.circuits.checking import check
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.engines.simulator import Mode
from gatebrain.circuits.reading import open_circuit
from gatebrain.circuits.reports import against_lines, check_lines
from gatebrain.cli.common import (
    note,
    progress,
    say,
    say_json,
)
from gatebrain.errors import GatebrainError
from gatebrain.tables.reading import CIRCUIT_ENDINGS

if TYPE_CHECKING:
    from gatebrain.circuits.against import Verdict
    from gatebrain.circuits.expected import Expected


def refuse_circular(design: Circuit, against: Path) -> None:
    from gatebrain.circuits.targets import CircuitTarget, Misfit

    if against.suffix.lower() in CIRCUIT_ENDINGS:
        try:
            CircuitTarget(open_circuit(against)).refuse_circular(design)
        except Misfit as misfit:
            raise GatebrainError(misfit.cause) from None


def check_brain(circuit: Circuit, brain: Brain, mode: Mode, as_json: bool) -> bool:

    with progress(100) as report:
        result = check(circuit, brain, mode, lambda s: report(lambda: (int(100 * s), "Checking")))
    if as_json:
        example = result.example and result.example._asdict()
        if example and example["fault"]:
            example["fault"] = example["fault"]._asdict()
        say_json(result._asdict() | {"example": example})
    else:
        say(*check_lines(circuit, result))
    return result.example is None


def judge_by_table(
    circuit: Circuit, brain: Brain, mode: Mode, expected: "Expected", as_json: bool
) -> bool:
    from gatebrain.circuits.against import against

    with progress(len(expected.inputs)) as report:
        verdict = against(circuit, brain, mode, expected, lambda n: report(lambda: (n, "Checking")))
    return _show_verdict(circuit, expected.name, verdict, as_json)


def judge_by_script(circuit: Circuit, brain: Brain, mode: Mode, path: Path, as_json: bool) -> bool:
    from gatebrain.circuits.formats.tst import read_script
    from gatebrain.circuits.hack.scripts import run_script

    result = run_script(read_script(path), circuit, brain, mode)
    for text in result.notes:
        note(f"Note: {text}")
    return _show_verdict(circuit, result.table, result.verdict, as_json)


def _show_verdict(circuit: Circuit, table: str, verdict: "Verdict", as_json: bool) -> bool:

    if as_json:
        wrong = verdict.wrong and verdict.wrong._asdict()
        if wrong and wrong["fault"]:
            wrong["fault"] = wrong["fault"]._asdict()
        say_json(verdict._asdict() | {"wrong": wrong})
    else:
        say(*against_lines(circuit, table, verdict))
    return verdict.wrong is None
