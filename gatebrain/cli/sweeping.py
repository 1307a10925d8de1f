"""sweep: training many seeds of each setting."""

from typing import Any

import click

from gatebrain.api import plan_sweep
from gatebrain.app.compare import results as sweeps
from gatebrain.cli.common import (
    console,
    force_option,
    given,
    json_option,
    note,
    note_table,
    progress,
    say,
    table_options,
)
from gatebrain.cli.teaching import figure_path, write_figure
from gatebrain.cli.training import recipe_options
from gatebrain.inspect import figures
from gatebrain.ui.palette import TERMINAL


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
