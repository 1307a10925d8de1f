"""check: marking one brain or circuit, or a whole class's."""

import sys
from collections.abc import Iterable
from typing import Any

import click

from gatebrain import files
from gatebrain.api import resolve
from gatebrain.cli.common import (
    BAD_INPUT,
    FAILED,
    given,
    json_option,
    note,
    note_table,
    say,
    say_json,
    table_options,
)
from gatebrain.course.marking.lesson_goal import LessonGoal
from gatebrain.course.marking.marker import Marker, Report, Submission, far_off
from gatebrain.course.marking.roster import lists_only_circuits, roster_submissions
from gatebrain.course.staging import checked_lesson
from gatebrain.errors import GatebrainError
from gatebrain.tables.spreadsheet import csv_text

DESIGN_ENDINGS = (".hdl", ".v", ".sv", ".blif", ".bench")


@click.command()
@click.argument("names", metavar="[BRAIN...|CIRCUIT...]", nargs=-1)
@click.option("--table", metavar="TABLE", help="Score on this table, matching columns by name.")
@click.option(
    "--against",
    multiple=True,  # only so that a second one is not silently dropped
    metavar="TABLE",
    help="Mark circuits by a .tst script, a table or your own circuit.",
)
@click.option("--parts", metavar="Nand,Not", help="The only built-in parts that circuits may use.")
@click.option("--roster", metavar="F.csv", help="Mark each `brain` or `circuit` in this file.")
@click.option("--lesson", metavar="NAME|FILE", help="Mark by this lesson's last goal or circuit.")
@click.option(
    "--tolerance",
    metavar="X",
    help="The pass mark: how close every output must be. With --table, 0.1 unless given.",
)
@table_options
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print a CSV line for each.")
def check(
    names: tuple[str, ...],
    table: str | None,
    against: tuple[str, ...],
    parts: str | None,
    roster: str | None,
    lesson: str | None,
    tolerance: str | None,
    as_json: bool,
    as_csv: bool,
    **reading: Any,
) -> None:
    """Score saved brains on their own table or another, or by a lesson's goal.

    Or mark circuits, each on a line of its own: check */Mux.hdl --against Mux.cmp
    """
    if bool(names) == (roster is not None):
        raise GatebrainError("Name the brains or circuits to check, or give --roster, not both.")
    if against or parts is not None or _are_designs(names, roster):
        from gatebrain.cli.checking_designs import check_designs

        if table is not None or tolerance is not None:
            raise GatebrainError("--table and --tolerance are for brains. Circuits take --against.")
        form = "json" if as_json else "csv" if as_csv else "text"
        found = files.matching(names)
        sys.exit(check_designs(found, roster, against, lesson, parts, given(reading), form))
    is_for_roster = table is None and roster is not None
    named, marking = resolve(table, tolerance=tolerance, **({} if is_for_roster else reading))
    note_table(named)
    pass_mark = None if tolerance is None else marking.tolerance
    goal = None if lesson is None else _lesson_goal(lesson, pass_mark)
    common = named if table is not None else goal.table if goal else None
    submissions: Iterable[Submission] = [
        Submission(name, name, common) for name in files.matching(names)
    ]
    if roster is not None:
        submissions = roster_submissions(files.expand(roster), common, given(reading))
    elif common is None:
        note("Scored on the table in each brain's own file. To mark, give --table or --lesson.")
    marker = Marker(pass_mark, goal)
    reports = []
    for submission in submissions:
        reports.append(report := marker.mark(submission))
        if report["error"]:
            note(f"Error: {report['error']}")
        elif not (as_json or as_csv):
            _print_report(report)
    if as_json:
        say_json(reports)
    elif as_csv:
        click.echo(_reports_csv(reports), nl=False)
    if any(report["error"] for report in reports):
        sys.exit(BAD_INPUT)
    sys.exit(0 if all(_passes(report, tolerance is not None) for report in reports) else FAILED)


def _are_designs(names: tuple[str, ...], roster: str | None) -> bool:
    if roster is not None:
        return lists_only_circuits(files.expand(roster))
    return all(name.lower().endswith(DESIGN_ENDINGS) for name in names)


def _lesson_goal(name: str, tolerance: float | None) -> LessonGoal:

    goal = LessonGoal(checked_lesson(name), tolerance)
    if (judgement := goal.judge(goal.solution, goal.table)).passed is False:
        note(f"Marked like this, the lesson's own solution fails. {judgement.lacking}")
    return goal


def _passes(report: Report, has_pass_mark: bool) -> bool:

    if "passed" in report:
        return bool(report["passed"])
    return not (report["wrong_rows"] or far_off(report)) and (
        report["learned"] or not has_pass_mark
    )


def _reports_csv(reports: list[Report]) -> str:

    keys = ["brain", "table", "rows", "rows_right", "learned", "wrong_rows", "error"]
    keys += ["held_out_rows", "held_out_right", "typical_error", "shape", "epochs", "same_as"]
    if "passed" in reports[0]:
        keys += ["passed", "lacking"]
    keys.append("on_trust")
    lines: list[list[Any]] = [keys]
    for report in reports:
        held_out = report["held_out"] or {}
        cells = report | {
            "wrong_rows": "; ".join(report["wrong_rows"]),
            "on_trust": "; ".join(report["on_trust"] or ()),
            "held_out_rows": held_out.get("rows"),
            "held_out_right": held_out.get("rows_right"),
            "shape": "-".join(map(str, report["shape"] or ())),
        }
        lines.append(list(map(cells.get, keys)))
    return csv_text(lines)


def _score_text(facts: dict[str, Any]) -> str:
    if "typical_error" in facts:
        errors = (f"±{error:.3g} for {name}" for name, error in facts["typical_errors"].items())
        return f"a typical error of {', '.join(errors)}"
    return f"{facts['rows_right']:,}/{facts['rows']:,} rows right"


def _print_report(report: Report) -> None:

    line = f"{report['brain']}: {_score_text(report)} on {report['table']}"
    if report["held_out"]:
        rows = "held out by its own word" if "held_out" in report["on_trust"] else "fresh points"
        line += f"; {rows}, {_score_text(report['held_out'])}"
    if report["learned"]:
        line += " (learned)"
    elif not report["epochs"]:
        line += " (untrained)"
    say(line)
    if report["wrong_rows"]:
        more = report["rows"] - report["rows_right"] - len(report["wrong_rows"])
        say(f"  wrong: {', '.join(report['wrong_rows'])}" + (f" and {more:,} more" if more else ""))
    if "passed" in report:
        verdicts = {True: "goal met", False: "goal not met: ", None: "goal not proved: "}
        say(f"  {verdicts[report['passed']]}{report['lacking'] or ''}")
    else:
        for name in far_off(report):
            guess = report["guessing_errors"][name]
            say(f"  far off: a fixed guess at {name} has ±{guess:.3g}; a pass needs half that")
    if report["same_as"] is not None:
        say(f"  same weights as {report['same_as']}, or very nearly")
