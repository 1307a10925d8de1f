"""The results of a sweep, side by side."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from rich.table import Table as Grid
from rich.text import Text

from gatebrain.errors import shortened
from gatebrain.tables.spreadsheet import csv_text
from gatebrain.tables.table import Array
from gatebrain.training.sweeps import SweepResult
from gatebrain.ui.canvas import Canvas
from gatebrain.ui.palette import Palette, ink, pickable
from gatebrain.ui.plot import Plot, Series

ERROR_TITLE = "Mean absolute error, averaged over the seeds (log scales)"
DETAILS = ("rescued", "95%")


class Tally(NamedTuple):
    """How one setting stood at one moment. With a million seeds, this is slow to work out."""

    label: str
    seeds: int
    cells: dict[str, str]
    curve: tuple[Array, Array]


def tallies(results: Sequence[SweepResult]) -> list[Tally]:
    return [Tally(r.label, r.seeds, sweep_cells(r), r.curve) for r in results]


def sweep_plot(results: Sequence[Tally], width: int, height: int, palette: Palette) -> Canvas:
    """Epochs are on a log scale too, as one setting may take a hundred times as long as another."""
    series = [
        Series(shortened(result.label, 32), *result.curve, palette.series(index), 1 + index % 3)
        for index, result in enumerate(results)
    ]
    return Plot(series, width, height, log_epochs=True).draw(palette)


def sweep_table(
    results: Sequence[Tally],
    palette: Palette,
    chosen: int | None = None,
    shown: range | None = None,
    is_brief: bool = False,
) -> Grid:
    grid = Grid(box=None, header_style=ink(palette.muted), pad_edge=False)
    grid.add_column("setting", no_wrap=True, max_width=32)
    places = [n for n, title in enumerate(results[0].cells) if not (is_brief and title in DETAILS)]
    titles = [t + " epochs" if is_brief and t == "median" else t for t in results[0].cells]
    for place in places:
        grid.add_column(titles[place], justify="right", no_wrap=True)
    for index in shown or range(len(results)):
        result, pointer = results[index], ""
        if chosen is not None:
            pointer = "▸ " if index == chosen else "  "
        style = pickable(ink(palette.series(index), bold=index == chosen), "setting", index)
        cells = [*result.cells.values(), "-"]
        grid.add_row(Text(pointer + result.label, style), *(cells[place] for place in places))
    return grid


def success_word(result: SweepResult) -> str:
    """Measurements are seldom learned exactly, so there it is enough to converge."""
    return "learned" if result.table.is_logic else "converged"


def columns_note(result: SweepResult) -> str:
    return (
        f"median, 95%: epochs taken by the seeds that {success_word(result)}. "
        "error: mean absolute, at the end."
    )


def sweep_cells(result: SweepResult) -> dict[str, str]:
    """One line of the table, by its columns' titles."""
    successes = result.learned + result.converged
    share = f" {successes * 100 // result.seeds:3}%" if result.seeds else ""
    cells = {
        success_word(result): f"{successes:,}/{result.seeds:,}{share}",
        "rescued": f"{result.rescued:,}",
        "median": _figure(result.median_epochs, ",.0f"),
        "95%": _figure(result.p95_epochs, ",.0f"),
        "error": _figure(result.mean_absolute_error, ".3f"),
    }
    if result.recipe.hold_out or not result.table.is_logic:
        score = _figure(result.median_accuracy, ".1%")
        if result.median_typical_error is not None:
            score = f"±{result.median_typical_error:.3g}"
        cells["held out" if result.recipe.hold_out else "taught rows"] = score
    return cells


def _figure(value: float | None, spec: str) -> str:
    return "-" if value is None else format(value, spec)


def sweep_json(results: Sequence[SweepResult]) -> str:
    return json.dumps([result.as_json() for result in results], indent=2) + "\n"


def sweep_csv(results: Sequence[SweepResult]) -> str:
    rows = [result.as_json() | {"settings": result.label} for result in results]
    return csv_text([list(rows[0]), *(list(row.values()) for row in rows)])
