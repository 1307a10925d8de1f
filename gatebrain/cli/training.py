"""train: one brain, with its plot and its files."""

import sys
from pathlib import Path
from typing import Any

import click

from gatebrain import files
from gatebrain.api import resolve
from gatebrain.brains.brain import Brain
from gatebrain.brains.grading import score_facts
from gatebrain.cli.common import (
    FAILED,
    Command,
    Rare,
    console,
    force_option,
    given,
    json_option,
    note,
    note_table,
    progress,
    say,
    say_json,
    table_options,
)
from gatebrain.errors import AlreadyExists, GatebrainError, counted
from gatebrain.interruption import on_interruption
from gatebrain.recipe import MAX_EPOCHS, SETTINGS
from gatebrain.storage import folder
from gatebrain.tables.spreadsheet import csv_text
from gatebrain.training.advice import find_advice
from gatebrain.training.run import Run
from gatebrain.ui import sentences
from gatebrain.ui.palette import TERMINAL
from gatebrain.ui.plot import Plot, brain_series

COMMON_SETTINGS = (
    "epochs",
    "learning_rate",
    "tolerance",
    "seed",
    "hidden",
    "activation",
    "hold_out",
)


def recipe_options(command: Command) -> Command:
    for setting in reversed(SETTINGS.values()):
        kind = click.Option if setting.name in COMMON_SETTINGS else Rare
        flag, meaning = f"--{setting.flag}", setting.meaning
        if isinstance(setting.default, bool):
            option = click.option(
                f"{flag}/--no-{setting.flag}", cls=kind, default=None, help=meaning
            )
        else:
            if setting.kind.choices:
                meaning += f" {setting.kind.wanted.capitalize()}."
            option = click.option(flag, cls=kind, metavar="VALUE", help=meaning)
        command = option(command)
    option = click.option("--recipe", metavar="NAME|FILE", help="An experiment or a recipe file.")
    return option(command)


@click.command()
@click.argument("table", required=False)
@click.option("--save", metavar="B", help="Keep the brain under this name, or at this path.")
@force_option
@click.option("--from", "start", metavar="B", help="Train this saved brain further.")
@click.option("--history", metavar="F.csv", help="Write the error after each epoch.")
@json_option
@recipe_options
@table_options
def train(
    table: str | None,
    save: str | None,
    force: bool,
    start: str | None,
    history: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Train a brain on TABLE (the six gates by default).

    TABLE is a file, a built-in name such as full-adder, or an expression such as "y = a & !b".
    """

    save_path = None if save is None else folder.prepare(save, force)
    history_path = None if history is None else files.destination(history, ".csv")
    if history_path:
        files.check_writable(history_path, force)
        if save_path and save_path.resolve() == history_path.resolve():
            raise GatebrainError("--save and --history name the same file.")
    first = None if start is None else folder.load(start)
    run = Run(*resolve(table, start=first, **given(options)), first)
    if first is None or run.table is not first.table:
        note_table(run.table)
    interruption = _train_until_interrupted(run)
    brain = run.brain()
    # Files are written before anything is printed: printing to a closed pipe ends the program.
    if not run.ending:
        saved = save_path and folder.save_beside(brain, save_path, "interrupted")
        note(f"Interrupted after {counted(brain.epochs, 'epoch')}.")
        if saved:
            note(f"Progress saved as {saved}")
        sys.exit(128 + interruption)

    saved = save_path and _save(brain, save_path, force)
    wrote = history_path and files.write(history_path, _history_csv(brain), force)
    if not as_json:
        say(sentences.preset(run))
        _print_curve(brain)
        say(sentences.ending(run, brain, find_advice(run)))
    elif run.ending == "diverged":
        note(sentences.ending(run, brain, find_advice(run)))
    if wrote:
        note(f"Wrote {wrote}")
    if as_json:
        say_json(_facts(run, brain) | {"saved": saved and str(saved)})
    if saved:
        (note if as_json else say)(f"Saved {saved}")
    sys.exit(0 if brain.learned or run.ending == "converged" else FAILED)


def _train_until_interrupted(run: Run) -> int:
    """Returns the signal that ended it, or 0. One takes effect between two epochs."""
    interrupts: list[int] = []

    def state() -> tuple[int, str]:
        return run.trainer.epoch, f"epoch {run.epoch:,}, error {run.history.error.last_error:.3g}"

    with on_interruption(interrupts.append), progress(run.full_recipe.epochs) as report:
        while not run.ending and not interrupts:
            run.step(MAX_EPOCHS)  # it returns every few milliseconds
            report(state)
    return interrupts[0] if interrupts else 0


def _save(brain: Brain, path: Path, force: bool) -> Path:

    try:
        return folder.save(brain, path, force)
    except AlreadyExists:
        spare = folder.save_beside(brain, path, "copy")
        raise GatebrainError(
            f"{path} appeared during training, so this brain is {spare}."
        ) from None


def _print_curve(brain: Brain) -> None:

    out = console()
    made = f"{brain.table.name}, {brain.shape_text}, seed {brain.recipe.seed}"
    say(f"{made}: {brain.loss.title} (log scale)")
    plot = Plot(brain_series(brain, TERMINAL), min(out.width, 78), 12)
    out.print(plot.draw(TERMINAL, brain.history.events))


def _history_csv(brain: Brain) -> str:

    records = list(brain.history)
    header = list(records[0]) if records else ["epoch", "error"]
    return csv_text([header, *(list(record.values()) for record in records)])


def _facts(run: Run, brain: Brain) -> dict[str, Any]:

    return {
        "learned": brain.learned,
        "ending": run.ending,
        "epochs": brain.epochs,
        **score_facts(brain),
        "accuracy_on": "taught rows",
        "shape": brain.shape,
        "table": brain.table.name,
        "seed": brain.recipe.seed,
        "error": brain.history.error.last_error if brain.history.error else None,
        "rescues": [event._asdict() for event in brain.history.rescues],
        "gentle_starts": [event.epoch for event in brain.history.gentle_starts],
        "preset": run.full_recipe.preset.name,
        "chosen": run.full_recipe.chosen,
    }
