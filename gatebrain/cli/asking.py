"""query: asking a brain one row, or a file of them."""

from typing import Any

import click
import msgspec

from gatebrain import files
from gatebrain.brains.brain import Brain
from gatebrain.brains.score import to_answers, undecided_rows
from gatebrain.cli.common import (
    NEGATIVE_NUMBERS,
    brain_options,
    get_brain,
    json_option,
    note,
    question_of,
    say,
    say_json,
)
from gatebrain.errors import GatebrainError, counted
from gatebrain.ui.sentences import answer_line


@click.command(context_settings=NEGATIVE_NUMBERS)
@click.argument("question", nargs=-1)
@brain_options
@click.option("--file", metavar="F", help="Ask every row of this file, and print CSV.")
@json_option
def query(question: tuple[str, ...], file: str | None, as_json: bool, **options: Any) -> None:
    """Ask a gate, as in `query xor 1 0`. For other tables, give the inputs."""

    if question_of(question) and file is not None:
        raise GatebrainError("Give a question or --file, not both.")
    brain = get_brain(**options)
    if file is not None:
        _query_file(brain, file, as_json)
    elif as_json:
        say_json(brain.query(*question)._asdict())
    else:
        say(answer_line(brain, brain.query(*question)))


def _query_file(brain: Brain, file: str, as_json: bool) -> None:

    from gatebrain.brains.batch import answers_csv, read_questions, untaught_count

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
