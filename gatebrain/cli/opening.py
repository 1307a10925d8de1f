"""app: opening the app."""

import sys
from typing import Any

import click

from gatebrain import files
from gatebrain.app.process import run_app
from gatebrain.cli.common import brain_option, table_options
from gatebrain.errors import GatebrainError


@click.command()
@click.argument("file", required=False)
@brain_option("A saved brain's name, or a path.")
@click.option("--table", metavar="TABLE", help="A file, a built-in table or an expression.")
@click.option("--recipe", metavar="NAME|FILE", help="An experiment or a recipe file.")
@click.option("--lesson", metavar="NAME|FILE", help="A lesson of the course, or a lesson file.")
@table_options
def app(file: str | None, **opening: Any) -> None:
    """Open the app, with something loaded.

    FILE is a brain, a table, a circuit, a lesson or a recipe. An .hdl file that does not exist yet
    starts a new design.
    """
    if file is not None:
        from gatebrain.app.opening import kind_of

        kind = kind_of(files.expand(file))
        if opening.get(kind) is not None:
            raise GatebrainError(f"{file} is a {kind}, so leave out --{kind}.")
        if kind == "circuit" and opening["lesson"] is not None:
            raise GatebrainError("A lesson sets up its own circuits, so leave out --lesson.")
        opening[kind] = file
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise GatebrainError(
            "The app needs a terminal. Without one, use the commands, such as `gatebrain train` "
            "or `gatebrain query xor 1 0`. `gatebrain --help` lists them."
        )
    run_app(**opening)
