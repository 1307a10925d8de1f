"""rule: the Karnaugh map and the shortest expression, of a table or of a brain's answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import click

from gatebrain.brains.brain import Brain
from gatebrain.brains.grading import scored_on
from gatebrain.cli.common import (
    brain_option,
    console,
    get_brain,
    json_option,
    note,
    note_table,
    say,
    say_json,
    table_options,
)
from gatebrain.errors import GatebrainError, counted
from gatebrain.rules import finding
from gatebrain.rules.finding import Rule
from gatebrain.rules.karnaugh import MAP_INPUTS
from gatebrain.tables.gates import six_gates
from gatebrain.tables.reading import read_table
from gatebrain.tables.table import Table
from gatebrain.ui.answer_map import DONT_CARE, AnswerMap, Group
from gatebrain.ui.map_picture import printed_map
from gatebrain.ui.palette import TERMINAL

ROWS_NAMED = 8
KEYS = ("output", "expression", "terms", "literals", "minimal")
BRAIN_KEYS = ("differs", "undecided", "unseen")


@click.command()
@click.argument("name", metavar="TABLE", required=False)
@brain_option("The rule of this brain's answers, set against TABLE.")
@click.option(
    "--form",
    type=click.Choice(finding.FORMS, case_sensitive=False),
    default="sop",
    help="A sum of products (the default), or a product of sums.",
)
@json_option
@table_options
def rule(name: str | None, brain: str | None, form: str, as_json: bool, **reading: Any) -> None:
    """Show the Karnaugh map and the shortest expression of TABLE (the six gates by default)."""
    if name is None and (options := [key for key, value in reading.items() if value is not None]):
        raise GatebrainError(f"--{options[0]} needs a table file to apply to.")
    given = None if name is None else read_table(name, **reading)
    answering = None if brain is None else get_brain(brain)
    table = given or (answering.table if answering else six_gates())
    rules = finding.rule(answering, form, given) if answering else finding.rule(table, form)
    note_table(table)
    for remark in dict.fromkeys(remark for found in rules for remark in found.notes):
        note(remark)
    if as_json:
        keys = KEYS + BRAIN_KEYS if answering else KEYS
        say_json([{key: getattr(found, key) for key in keys} for found in rules])
        return
    if answering and given:
        answering = scored_on(answering, given)
    for output, found in enumerate(rules):
        if output:
            say("")
        if len(table.input_names) in MAP_INPUTS:
            shown = _map(answering or table, output, found, form)
            console().print(printed_map(shown, TERMINAL), "", sep="\n", soft_wrap=True)
        proof = "none is shorter" if found.minimal else "there may be a shorter one"
        size = f"{counted(found.terms, 'term')}, {counted(found.literals, 'literal')}"
        say(found.expression, f"{size}: {proof}.")
        if answering:
            say(*_about_brain(found, table))


@dataclass(frozen=True, eq=False)
class _RuleMap(AnswerMap):
    """A map with the rule's own groups. Those of a product of sums hold the 0s."""

    grouped: str  # for each row, whether it must be in a group, must not, or may

    @cached_property
    def groups(self) -> list[Group]:
        return AnswerMap(self.name, self.input_names, self.grouped, self.marks, self.levels).groups


def _map(source: Brain | Table, output: int, found: Rule, form: str) -> AnswerMap:
    if isinstance(source, Brain):
        shown = AnswerMap.of_brain(source, output)
    else:
        shown = AnswerMap.of_table(source, output)
    name, signs = shown.name, {0: "0", 1: "1"}
    if form == "pos":
        name, signs = f"!{name}", {0: "1", 1: "0"}
    grouped = "".join(signs.get(value, DONT_CARE) for value in found.values.tolist())
    return _RuleMap(name, shown.input_names, shown.answers, shown.marks, shown.levels, grouped)


def _about_brain(found: Rule, table: Table) -> list[str]:
    def listed(rows: Sequence[int]) -> str:
        named = [f"{row:0{len(table.input_names)}b}" for row in rows[:ROWS_NAMED]]
        return f"{counted(len(rows), 'row')}: {' '.join(named)}{' …' * (len(rows) > ROWS_NAMED)}"

    if len(found.undecided) == len(found.values):
        return ["The brain is undecided on every row, so this rule says nothing about it."]
    lines = []
    if found.differs:
        lines.append(f"The brain differs from the table on {listed(found.differs)}")
    elif not found.undecided:
        lines.append("The brain agrees with the table.")
    if found.undecided:
        lines.append(
            f"It is undecided, and the rule takes either bit, on {listed(found.undecided)}"
        )
    for bit in (1, 0):
        if rows := [row for row, answer in found.unseen.items() if answer == bit]:
            lines.append(f"Never taught, it answers {bit} on {listed(rows)}")
    return lines
