"""A step of learning that is small enough to work by hand, with other numbers for each student.

The output is linear and the error squared, so every answer is an exact decimal.
"""

import random
import secrets
from collections import Counter
from functools import cache
from typing import NamedTuple

from gatebrain import files
from gatebrain.brains.brain import Brain
from gatebrain.course.marking.roster import MAX_STUDENTS, NAME_COLUMNS, read_roster
from gatebrain.errors import GatebrainError, printable, quoted
from gatebrain.inspect.backprop.explanation import Equation, Explanation, number
from gatebrain.inspect.backprop.step import BackpropStep
from gatebrain.recipe import Recipe
from gatebrain.tables.reading import read_table
from gatebrain.tables.table import fold
from gatebrain.training.run import Run

RATE = 0.1
TENTHS = [tenths for tenths in range(-9, 10) if tenths]
SMALLEST_SUM, SMALLEST_MISS = 0.15, 0.095  # so that no answer is 0 by accident


class Homework(NamedTuple):
    """One student's network and row. `parts` holds the blanks of each stage, with their answers."""

    student: str
    step: BackpropStep
    parts: list[list[Equation]]

    @property
    def blanks(self) -> list[Equation]:
        return [line for part in self.parts for line in part]


def new_seed() -> int:
    """Too large for a student to find by trying them all."""
    return secrets.randbelow(10**15)


def student_names(count: int | None, roster: str | None) -> list[str]:
    if roster is None:
        count = 1 if count is None else count
        if not 0 < count <= MAX_STUDENTS:
            raise GatebrainError(f"--students must be from 1 to {MAX_STUDENTS:,}.")
        return [f"student-{number:02}" for number in range(1, count + 1)]
    if count is not None:
        raise GatebrainError("Give --students or --roster, not both.")
    lines = read_roster(files.expand(roster), NAME_COLUMNS)
    column = next(title for title in NAME_COLUMNS if title in lines[0].cells)
    names = [printable(line.cells[column].removesuffix(".json")) for line in lines]
    if "" in names:
        raise GatebrainError(f"{roster}, line {lines[names.index('')].number}: it has no {column}.")
    name, times = Counter(map(fold, names)).most_common(1)[0]
    if times > 1:
        raise GatebrainError(f"{roster} has {quoted(name)} {times} times. Tell them apart.")
    return names


def class_set(students: list[str], seed: int) -> list[Homework]:
    """A sheet depends on the seed and the name alone, so a late student changes no other."""
    return [_sheet(student, random.Random(f"{seed} {student}")) for student in students]


@cache
def _blank_brain() -> Brain:
    settings = {"hidden": 2, "output_activation": "linear", "loss": "squared", "levels": "0/1"}
    recipe = Recipe().but(settings | {"optimizer": "sgd", "learning_rate": RATE})
    return Run(read_table("xor"), recipe).brain()


def _sheet(student: str, rng: random.Random) -> Homework:
    """All are equally hard: one hidden neuron fires, one does not, and the answer is off."""
    network = _blank_brain().network.copy()
    while True:
        network.parameters[:] = [_pick(rng, TENTHS) / 10 for _ in network.parameters]
        step = BackpropStep(
            _blank_brain().with_network(network), _pick(rng, [1, 2, 3])
        )  # any row but 0 0
        sums = step.trace.sums[0].ravel()
        miss = abs(step.trace.values[-1] - step.example.targets).item()
        if min(sums.max(), -sums.min()) > SMALLEST_SUM and miss > SMALLEST_MISS:
            return Homework(student, step, _blanks(step, f"h{sums.argmax() + 1}"))


def _pick(rng: random.Random, choices: list[int]) -> int:
    """Only `random()` is promised to give the same numbers in every version of Python."""
    return choices[int(rng.random() * len(choices))]


def _blanks(step: BackpropStep, firing: str) -> list[list[Equation]]:
    sections = Explanation(step).sections()
    lines = {line.name: line for section in sections for line in section.lines()}
    answer, target = number(lines["z(out)"].value), number(step.example.targets.item())
    lines["δ(out)"] = lines["δ(out)"]._replace(working=f"2·({answer} - {target})")
    source = "A" if step.example.inputs[0, 0] else "B"
    weights = [f"w({firing}→out)", f"w({source}→h1)", f"w({source}→h2)"]
    parts = [
        ["z(h1)", "a(h1)", "z(h2)", "a(h2)", "z(out)"],
        ["E"],
        ["δ(out)", "δ(h1)", "δ(h2)"],
        [f"dE/d{weight}" for weight in weights],
        [f"new {weight}" for weight in weights],
    ]
    return [[_exact(lines[name]) for name in part] for part in parts]


def _exact(line: Equation) -> Equation:
    """Without the specks that binary fractions leave, or the check by finite differences."""
    return line._replace(value=round(float(line.value), 9) + 0.0, remark="")
