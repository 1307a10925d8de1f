"""The commands: arguments, printing and exit statuses.

Each command imports what it needs when it runs, so that --help loads neither NumPy nor Textual.
"""

import errno
import io
import sys
from contextlib import suppress
from typing import Any, NoReturn

import click

from gatebrain import __version__
from gatebrain.cli import (
    asking,
    checking,
    circuits,
    converting,
    inspecting,
    studying,
    teaching,
    training,
)
from gatebrain.cli.common import BAD_INPUT, FAILED, INTERRUPTED, note, table_options
from gatebrain.errors import GatebrainError


class _Commands(click.Group):
    """Turns our errors into a message and an exit status."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except GatebrainError as error:
            note(f"Error: {error}")
            sys.exit(BAD_INPUT)
        except KeyboardInterrupt:
            note("Interrupted.")
            sys.exit(INTERRUPTED)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, message="gatebrain %(version)s")
@click.pass_context
def commands(ctx: click.Context) -> None:
    """A logic-gate simulator whose gates are a neural network. With no command, opens the app."""
    if ctx.invoked_subcommand is None:
        ctx.invoke(app)


@commands.command()
@click.option("--brain", metavar="B", help="A saved brain's name, or a path.")
@click.option("--table", metavar="TABLE", help="A file, a built-in table or an expression.")
@click.option("--recipe", metavar="NAME|FILE", help="An experiment or a recipe file.")
@click.option("--lesson", metavar="NAME|FILE", help="A lesson of the course, or a lesson file.")
@table_options
def app(lesson: str | None, **opening: Any) -> None:
    """Open the app, with something loaded."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise GatebrainError(
            "The app needs a terminal. Without one, use the commands, such as `gatebrain train` "
            "or `gatebrain query xor 1 0`. `gatebrain --help` lists them."
        )
    from gatebrain.app.process import run_app

    run_app(None if lesson is None else studying.checked_lesson(lesson), **opening)


for _command in (
    training.train, asking.query, checking.check, asking.list_brains, converting.table,
    converting.export, studying.lessons, training.sweep, inspecting.explain, inspecting.inspect,
    circuits.circuit, teaching.plot, teaching.homework,
):  # fmt: skip
    commands.add_command(_command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # an ASCII locale or a Windows pipe has no ✓
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        # On Windows, click would take the * and the ~ of an expression for files' names.
        commands(prog_name="gatebrain", windows_expand_args=False)
    except OSError as error:  # files report their own faults, so this is stdout or stderr
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # its word for a closed pipe
            _leave(FAILED)
        _give_up(f"Cannot write the output: {error.strerror or error}.")
    except MemoryError:
        _give_up("There is not enough memory for this. Use a smaller table or network.")


def _give_up(cause: str) -> None:
    with suppress(OSError):
        note(f"Error: {cause}")
    _leave(BAD_INPUT)


def _leave(status: int) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.close()  # or Python would try the same write again as it exits
    sys.exit(status)
