"""train and sweep."""

import sys
from typing import TYPE_CHECKING, Any

import click

from gatebrain.cli.common import (
    FAILED,
    console,
    force_option,
    given,
    json_option,
    note,
    note_table,
    progress,
    recipe_options,
    say,
    say_json,
    table_options,
)
from gatebrain.cli.teaching import figure_path, write_figure
from gatebrain.errors import GatebrainError, counted
from gatebrain.inspect import figures
from gatebrain.interruption import on_interruption
from gatebrain.recipe import MAX_EPOCHS

if TYPE_CHECKING:
    from pathlib import Path

    from gatebrain.brains.brain import Brain
    from gatebrain.training.run import Run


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
    from gatebrain import files
    from gatebrain.api import resolve
    from gatebrain.storage import folder
    from gatebrain.training.advice import find_advice
    from gatebrain.training.run import Run
    from gatebrain.ui import sentences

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


def _train_until_interrupted(run: "Run") -> int:
    """Returns the signal that ended it, or 0. One takes effect between two epochs."""
    interrupts: list[int] = []

    def state() -> tuple[int, str]:
        return run.trainer.epoch, f"epoch {run.epoch:,}, error {run.history.error.last_error:.3g}"

    with on_interruption(interrupts.append), progress(run.full_recipe.epochs) as report:
        while not run.ending and not interrupts:
            run.step(MAX_EPOCHS)  # it returns every few milliseconds
            report(state)
    return interrupts[0] if interrupts else 0


def _save(brain: "Brain", path: "Path", force: bool) -> "Path":
    from gatebrain.errors import AlreadyExists
    from gatebrain.storage import folder

    try:
        return folder.save(brain, path, force)
    except AlreadyExists:
        spare = folder.save_beside(brain, path, "copy")
        raise GatebrainError(
            f"{path} appeared during training, so this brain is {spare}."
        ) from None


def _print_curve(brain: "Brain") -> None:
    from gatebrain.ui.palette import TERMINAL
    from gatebrain.ui.plot import Plot, brain_series

    out = console()
    made = f"{brain.table.name}, {brain.shape_text}, seed {brain.recipe.seed}"
    say(f"{made}: {brain.loss.title} (log scale)")
    plot = Plot(brain_series(brain, TERMINAL), min(out.width, 78), 12)
    out.print(plot.draw(TERMINAL, brain.history.events))


def _history_csv(brain: "Brain") -> str:
    from gatebrain.tables.spreadsheet import csv_text

    records = list(brain.history)
    header = list(records[0]) if records else ["epoch", "error"]
    return csv_text([header, *(list(record.values()) for record in records)])


def _facts(run: "Run", brain: "Brain") -> dict[str, Any]:
    from gatebrain.brains.grading import score_facts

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


@click.command()
@click.argument("table", required=False)
@click.option("--seeds", type=int, default=100, show_default=True, help="Seeds for each setting.")
@click.option(
    "--vary",
    metavar="NAME=A,B",
    help="A setting and its values; part them by ; if they hold commas.",
)
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print a CSV line for each setting.")
@click.option("--plot", metavar="FILE", help="Also write a figure: .png, .svg or .pdf.")
@force_option
@recipe_options
@table_options
def sweep(
    table: str | None,
    seeds: int,
    vary: str | None,
    as_json: bool,
    as_csv: bool,
    plot: str | None,
    force: bool,
    **options: Any,
) -> None:
    """Show how often and how fast each setting learns."""
    from gatebrain.api import plan_sweep
    from gatebrain.app.compare import results as sweeps
    from gatebrain.ui.palette import TERMINAL

    path = None if plot is None else figure_path(plot, "error", force)
    results = plan_sweep(table, seeds, vary, **given(options))
    note_table(results[0].table)
    with progress(seeds * len(results)) as report:
        for result in results:
            for _ in result.train():
                report(lambda: (sum(each.seeds for each in results), "seeds"))
    if path:
        note(f"Wrote {write_figure(figures.plot(results), path, force)}")
    if as_json or as_csv:
        click.echo((sweeps.sweep_json if as_json else sweeps.sweep_csv)(results), nl=False)
        return
    out = console()
    say(f"{results[0].table.name}: {sweeps.ERROR_TITLE.lower()}")
    tallies = sweeps.tallies(results)
    out.print(sweeps.sweep_plot(tallies, min(out.width, 78), 14, TERMINAL))
    out.print(sweeps.sweep_table(tallies, TERMINAL))
    say(sweeps.columns_note(results[0]))
