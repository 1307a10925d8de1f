"""table: showing how a table is read, or converting it."""

from typing import Any

import click

from gatebrain import files
from gatebrain.brains.grading import answered
from gatebrain.cli.common import (
    brain_option,
    console,
    force_option,
    get_brain,
    json_option,
    note,
    note_table,
    say,
    say_json,
    table_options,
)
from gatebrain.errors import GatebrainError
from gatebrain.tables.builtin import BUILTINS
from gatebrain.tables.logisim import csv_notes
from gatebrain.tables.reading import read_table
from gatebrain.tables.writing import ENDINGS, WRITERS
from gatebrain.ui.answers import RowFormat
from gatebrain.ui.palette import TERMINAL
from gatebrain.ui.sentences import table_summary

ROWS_SHOWN = 32


@click.command()
@click.argument("name", metavar="TABLE", required=False)
@click.option(
    "--to", type=click.Choice(["csv", "logisim", "pla"], case_sensitive=False), help="Convert it."
)
@brain_option("Put this brain's answers in place of the outputs.")
@click.option("-o", "--output", metavar="FILE", help="With --to: write here, not to stdout.")
@force_option
@json_option
@table_options
def table(
    name: str | None,
    to: str | None,
    brain: str | None,
    output: str | None,
    force: bool,
    as_json: bool,
    **reading: Any,
) -> None:
    """Show how TABLE is read, or convert it. With no TABLE, list the built-in ones.

    A circuit's file gives its truth table, on ideal gates.
    """
    if output is not None and to is None:
        raise GatebrainError("--output needs --to, to say which format to write.")
    answering = None if brain is None else get_brain(brain)
    if name is not None:
        found = read_table(name, **reading)
    elif answering:
        found = answering.table
    else:
        say(*(f"{key:14} {builtin.about}" for key, builtin in BUILTINS.items()))
        return
    if answering:
        found = answered(answering, found)
    if to is not None:
        note_table(found)
        text = WRITERS[to](found)
        if to == "csv" and (remarks := csv_notes(found)):
            note("\n".join(remarks))
        if output is None:
            click.echo(text, nl=False)
        else:
            note(f"Wrote {files.write(files.destination(output, ENDINGS[to]), text, force)}")
    elif as_json:
        say_json(
            {
                "table": found.name,
                "inputs": [field.name for field in found.fields],
                "outputs": found.output_names,
                "rows": len(found),
                "classes": found.classes,
                "quantities": found.quantities,
                "categories": found.categories,
                "columns": [column._asdict() for column in found.columns],
                "notes": found.notes,
            }
        )
    else:
        out = console()
        rows = RowFormat(found, out.width, TERMINAL, whole=True)
        say(*table_summary(found), "")
        for line in (rows.header, *map(rows.line, range(min(len(found), ROWS_SHOWN)))):
            out.print(line, soft_wrap=True)
        if len(found) > ROWS_SHOWN:
            say(f"… and {len(found) - ROWS_SHOWN:,} more. --to csv prints them all.")
