"""What the commands share: options, exit statuses and ways of printing.

--help imports this file, so NumPy and rich are imported only by the functions that use them.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeVar

import click

from gatebrain.errors import GatebrainError, printable, printable_lines

if TYPE_CHECKING:
    from rich.console import Console

    from gatebrain.brains.brain import Brain
    from gatebrain.tables.table import Table

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
QUIET_SECONDS = 0.5

Command = TypeVar("Command", bound=Callable[..., Any])
NEGATIVE_NUMBERS = {"ignore_unknown_options": True}  # so that -0.5 can be an argument

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
force_option = click.option("--force", is_flag=True, help="Replace a file that exists.")


class Rare(click.Option):
    """An option that --help only names, and --help-all explains."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        return super().get_help_record(ctx) if ctx.meta.get("help_all") else None


class _HelpAll(click.Option):
    """The --help-all option, whose own line of help names the rare options."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        names = [option.opts[0] for option in ctx.command.params if isinstance(option, Rare)]
        return None if ctx.meta.get("help_all") else ("--help-all", f"Also {', '.join(names)}.")


def _help_all(ctx: click.Context, _: click.Parameter, is_wanted: bool) -> None:
    if is_wanted:
        ctx.meta["help_all"] = True
        click.echo(ctx.get_help())
        ctx.exit()


def table_options(command: Command) -> Command:
    command = click.option(
        "--help-all",
        cls=_HelpAll,
        is_flag=True,
        is_eager=True,
        expose_value=False,
        callback=_help_all,
    )(command)
    for name, metavar, meaning in (
        ("--unlisted", "zero|skip", "What a file's missing rows mean."),
        ("--pick", "N", "Which of a file's several tables to read."),
        ("--kinds", "NAME=KIND", "What columns hold: bits, numbers or categories."),
        ("--ignore", "NAMES", "Columns to leave out."),
        ("--outputs", "N|NAMES", "The output columns: any by name, or the last N."),
    ):
        kind = click.Option if name == "--outputs" else Rare
        command = click.option(name, cls=kind, metavar=metavar, help=meaning)(command)
    return command


def _only_brain(ctx: click.Context, _: click.Parameter, names: tuple[str, ...]) -> str | None:
    if len(names) > 1:
        raise GatebrainError(
            f"{ctx.info_name} takes one --brain, not {len(names)}. Only plot sets two side by side."
        )
    return names[0] if names else None


def brain_option(meaning: str) -> Callable[[Command], Command]:
    """One --brain. Left to itself, click would keep the last of several and say nothing."""
    return click.option("--brain", metavar="B", multiple=True, callback=_only_brain, help=meaning)


def brain_options(command: Command) -> Command:
    """--brain, or the recipe for one to train on the spot."""
    meaning = "A saved brain's name, or a path. Otherwise one is trained on the spot."
    return brain_option(meaning)(new_brain_options(command))


def new_brain_options(command: Command) -> Command:
    for name, metavar, meaning in (
        ("--recipe", "NAME|FILE", "Without --brain: the experiment or recipe file to train."),
        ("--epochs", "N", "Without --brain: the most epochs to train; 0 leaves it untrained."),
        ("--seed", "N", "Seeds a brain trained on the spot, and any noise or random inputs."),
    ):
        command = click.option(name, metavar=metavar, help=meaning)(command)
    return command


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def question_of(words: tuple[str, ...]) -> tuple[str, ...]:
    for word in words:
        if word.startswith("--"):
            raise click.NoSuchOption(word)
    return words


def get_brain(brain: str | None, **options: Any) -> "Brain":
    """The brain named by --brain, or a new one. Says so if it cannot be trusted."""
    from gatebrain.ui.sentences import readiness

    if brain is None:
        from gatebrain.api import train

        found = train(**given(options))
        made = f"{found.table.name}, seed {found.recipe.seed}"
        note(f"No --brain given, so one was trained just now ({made}).")
    elif given(options):
        raise GatebrainError(
            f"--{next(iter(given(options)))} is for a new brain: leave out --brain."
        )
    else:
        from gatebrain.storage.folder import load

        found = load(brain)
    if warning := readiness(found):
        note(warning)
    return found


def note_table(table: "Table") -> None:
    """Show how a table was read, unless it is the default."""
    from gatebrain.tables.gates import six_gates
    from gatebrain.ui.sentences import table_summary

    if table is not six_gates():
        note("\n".join(table_summary(table)))


def say(*lines: str) -> None:
    click.echo("\n".join(map(printable, lines)))


def note(text: str) -> None:
    click.echo(printable_lines(text), err=True)


def say_json(document: Any) -> None:
    click.echo(json.dumps(document))


def console() -> "Console":
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False)


@contextmanager
def progress(total: int) -> Iterator[Callable[[Callable[[], tuple[int, str]]], None]]:
    """A bar on stderr, once a job has proved to be long. Report to it with (done, caption)."""
    due, bar = time.monotonic() + QUIET_SECONDS, None

    def report(state: Callable[[], tuple[int, str]]) -> None:
        nonlocal due, bar
        if time.monotonic() < due:
            return
        due = time.monotonic() + 0.1
        if bar is None and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import Progress

            bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True))
            bar.add_task("", total=total)
        if bar is not None:
            done, caption = state()
            bar.update(bar.task_ids[0], completed=done, description=caption)

    stack = ExitStack()
    try:
        yield report
    finally:
        with suppress(OSError):  # the terminal may have closed, and there is still work to save
            stack.close()
