"""query, check and list."""

import sys
from typing import TYPE_CHECKING, Any

import click

from gatebrain.cli.common import (
    BAD_INPUT,
    FAILED,
    NEGATIVE_NUMBERS,
    brain_options,
    get_brain,
    json_option,
    note,
    note_table,
    question_of,
    say,
    say_json,
    table_options,
)
from gatebrain.errors import GatebrainError, counted

if TYPE_CHECKING:
    from gatebrain.brains.brain import Brain
    from gatebrain.tables.table import Table

WRONG_ROWS_SHOWN = 32


@click.command(context_settings=NEGATIVE_NUMBERS)
@click.argument("question", nargs=-1)
@brain_options
@click.option("--file", metavar="F", help="Ask every row of this file, and print CSV.")
@json_option
def query(question: tuple[str, ...], file: str | None, as_json: bool, **options: Any) -> None:
    """Ask a gate, as in `query xor 1 0`. For other tables, give the inputs."""
    from gatebrain.display.sentences import answer_line

    if question_of(question) and file is not None:
        raise GatebrainError("Give a question or --file, not both.")
    brain = get_brain(**options)
    if file is not None:
        _query_file(brain, file, as_json)
    elif as_json:
        say_json(brain.query(*question)._asdict())
    else:
        say(answer_line(brain, brain.query(*question)))


def _query_file(brain: "Brain", file: str, as_json: bool) -> None:
    import msgspec

    from gatebrain import files
    from gatebrain.brains.batch import answers_csv, read_questions, untaught_count
    from gatebrain.brains.score import to_answers, undecided_rows

    rows = read_questions(brain, files.expand(file))
    outputs = brain.predict(rows)
    if untaught := untaught_count(brain, rows):
        note(f"Never taught: {untaught:,} of these {counted(len(rows), 'row')}.")
    if brain.table.quantities:
        bits = outputs[:, :0]
    else:
        bits = to_answers(outputs, brain.table.classes).view("u1")
        if undecided := int(undecided_rows(outputs, brain.table.classes).sum()):
            note(f"Undecided, and so only rounded by chance: {counted(undecided, 'row')}.")
    if as_json:
        click.echo(msgspec.json.encode({"bits": bits.tolist(), "values": outputs.tolist()}))
    else:
        click.echo(answers_csv(brain, rows, outputs), nl=False)


def score_facts(brain: "Brain") -> dict[str, Any]:
    scores = [brain.score, *filter(None, [brain.held_out_score])]
    facts: list[dict[str, Any]] = [
        {"rows": s.rows, "rows_right": s.rows_right, "accuracy": s.accuracy} for s in scores
    ]
    for fact, score in zip(facts, scores):
        if score.typical_errors:  # a quantity is near or far, not right or wrong
            fact |= {"rows_right": None, "accuracy": None, "typical_error": score.typical_error}
            fact["typical_errors"] = dict(zip(brain.table.output_names, score.typical_errors))
    return facts[0] | ({"held_out": facts[1]} if facts[1:] else {})


@click.command()
@click.argument("brains", nargs=-1, required=True)
@click.option("--table", metavar="TABLE", help="Score on this table, matching columns by name.")
@click.option(
    "--tolerance",
    metavar="X",
    help="The pass mark: how close every output must be. With --table, 0.1 unless given.",
)
@table_options
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print a CSV line for each brain.")
def check(
    brains: tuple[str, ...],
    table: str | None,
    tolerance: str | None,
    as_json: bool,
    as_csv: bool,
    **reading: Any,
) -> None:
    """Score saved brains on their own table, or on another."""
    from gatebrain.api import resolve

    common, marking = resolve(table, tolerance=tolerance, **reading)
    pass_mark = None if tolerance is None else marking.tolerance
    note_table(common)
    reports = []
    for name in brains:
        reports.append(report := _grade(name, None if table is None else common, pass_mark))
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
    wrong = any(report["wrong_rows"] for report in reports)
    below_mark = pass_mark is not None and not all(report["learned"] for report in reports)
    sys.exit(FAILED if wrong or below_mark else 0)


def _reports_csv(reports: list[dict[str, Any]]) -> str:
    from gatebrain.tables.spreadsheet import csv_text

    keys = ["brain", "table", "rows", "rows_right", "learned", "wrong_rows", "error"]
    lines: list[list[Any]] = [[*keys, "held_out_rows", "held_out_right", "typical_error"]]
    for report in reports:
        cells = report | {"wrong_rows": "; ".join(report["wrong_rows"])}
        held_out = report.get("held_out", {})
        lines.append(
            [
                *map(cells.get, keys),
                held_out.get("rows"),
                held_out.get("rows_right"),
                report.get("typical_error"),
            ]
        )
    return csv_text(lines)


def _grade(name: str, table: "Table | None", tolerance: float | None) -> dict[str, Any]:
    from dataclasses import replace

    from gatebrain.brains.grading import facing
    from gatebrain.brains.questions import row_text
    from gatebrain.errors import printable
    from gatebrain.storage.folder import load

    report: dict[str, Any] = dict.fromkeys(
        ["brain", "table", "rows", "rows_right", "learned", "error"]
    )
    report |= {"brain": printable(name), "wrong_rows": []}
    try:
        brain = load(name)
    except GatebrainError as error:
        return report | {"error": str(error)}
    try:
        brain = brain if table is None else facing(brain, table)
    except GatebrainError as error:
        return report | {"error": f"{report['brain']}: {error}"}
    if tolerance is not None:
        brain = replace(brain, recipe=brain.recipe.but({"tolerance": tolerance}))
    wrong = [
        row_text(brain.table, brain.table.inputs[row])
        for row in brain.score.wrong[:WRONG_ROWS_SHOWN]
        if not brain.table.quantities
    ]
    facts = {
        "table": brain.table.name,
        "learned": brain.learned,
        "epochs": brain.epochs,
        "wrong_rows": wrong,
    }
    return report | score_facts(brain) | facts


def _score_text(facts: dict[str, Any]) -> str:
    if "typical_error" in facts:
        errors = (f"±{error:.3g} for {name}" for name, error in facts["typical_errors"].items())
        return f"a typical error of {', '.join(errors)}"
    return f"{facts['rows_right']:,}/{facts['rows']:,} rows right"


def _print_report(report: dict[str, Any]) -> None:
    line = f"{report['brain']}: {_score_text(report)} on {report['table']}"
    if held_out := report.get("held_out"):
        line += f"; held out, {_score_text(held_out)}"
    if report["learned"]:
        line += " (learned)"
    elif not report["epochs"]:
        line += " (untrained)"
    say(line)
    if report["wrong_rows"]:
        more = report["rows"] - report["rows_right"] - len(report["wrong_rows"])
        say(f"  wrong: {', '.join(report['wrong_rows'])}" + (f" and {more:,} more" if more else ""))


@click.command("list")
@json_option
def list_brains(as_json: bool) -> None:
    """List the saved brains."""
    from gatebrain.display.listing import entry_line, header_line
    from gatebrain.storage.folder import brain_folder, entries

    found = list(entries())
    if as_json:
        say_json(
            [
                {
                    "brain": e.name,
                    **e._asdict(),
                    "path": str(e.path),
                    "saved": e.saved and e.saved.isoformat(),
                }
                for e in found
            ]
        )
    elif found:
        width = max(len(entry.name) for entry in found)
        say(f"In {brain_folder()}", header_line(width), *(entry_line(e, width) for e in found))
    else:
        say(f"No saved brains in {brain_folder()}. Make one with: gatebrain train --save NAME")
