"""The commands: arguments, printing and exit statuses.

A command's module is imported only when it is run, so that --help loads neither NumPy nor Textual.
"""

import errno
import io
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

import click

from gatebrain import __version__
from gatebrain.cli.common import BAD_INPUT, FAILED, INTERRUPTED, note
from gatebrain.errors import GatebrainError

COMMANDS = {  # where each is in cli/, and its line in --help
    "app": ("opening.app", "Open the app, with something loaded."),
    "train": ("training.train", "Train a brain on TABLE (the six gates by default)."),
    "query": ("asking.query", "Ask a gate, as in `query xor 1 0`."),
    "check": ("checking.check", "Mark saved brains or circuits, by a table or a lesson."),
    "list": ("saved.list_brains", "List the saved brains."),
    "table": ("converting.table", "Show how TABLE is read, or convert it."),
    "rule": ("rules.rule", "Show the shortest expression of a table or of a brain."),
    "export": ("saved.export", "Write a brain as plain Python, or as an ONNX model."),
    "lessons": (
        "studying.lessons",
        "List the lessons and experiments, read one, or check your own.",
    ),
    "sweep": ("sweeping.sweep", "Show how often and how fast each setting learns."),
    "explain": ("inspecting.explain", "Work one forward and backward pass, with every number."),
    "inspect": ("inspecting.inspect", "Show what each neuron computes, and the noise margins."),
    "circuit": ("circuits.circuit", "Run a circuit on a brain's gates."),
    "plot": ("teaching.plot", "Write a figure of a brain."),
    "homework": ("teaching.homework", "Write a class's worksheets and keys."),
}


def _command(name: str) -> click.Command:
    module, function = COMMANDS[name][0].split(".")
    command: click.Command = getattr(import_module(f"gatebrain.cli.{module}"), function)
    return command


class _Commands(click.Group):
    """The group of commands. It turns our errors into a message and an exit status."""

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
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, about) for name, (_, about) in COMMANDS.items()])


@click.group(
    cls=_Commands,
    commands=[click.Command(name) for name in COMMANDS],  # so that click can suggest a near one
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, message="gatebrain %(version)s")
@click.pass_context
def commands(ctx: click.Context) -> None:
    """A logic-gate simulator whose gates are a neural network. With no command, opens the app."""
    if ctx.invoked_subcommand is None:
        ctx.invoke(_command("app"), brain=None)  # its default is () until parsed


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
