"""Brains, tables, explained steps and sweeps as HTML, for notebooks. All text is escaped."""

from collections.abc import Iterable, Sequence
from functools import singledispatch
from html import escape
from itertools import islice

import numpy as np

from gatebrain.app.compare.results import columns_note, sweep_cells
from gatebrain.brains.brain import Brain
from gatebrain.brains.score import are_right
from gatebrain.errors import counted, shortened
from gatebrain.inspect.backprop.explanation import Explanation, number
from gatebrain.tables.gates import GATES
from gatebrain.tables.table import Array, Table
from gatebrain.training.sweeps import Sweep, SweepResult
from gatebrain.ui import sentences

MOST_ROWS, FIRST_ROWS, MOST_COLUMNS, MOST_LINES = 32, 10, 10, 24
CUT = "…"


def html_of(thing: object) -> str:
    # These classes stop a notebook from reading a name such as $x$ as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(_parts(thing))}</div>'


@singledispatch
def _parts(thing: object) -> list[str]:
    raise TypeError(type(thing))


@_parts.register
def _(table: Table) -> list[str]:
    rows = _first(np.arange(len(table)))
    cells = [_inputs(table, row) + _outputs(table, table.targets[row]) for row in rows]
    inputs, outputs = _input_titles(table), _output_titles(table)
    return [
        _paragraph(table.size, lead=f"{shortened(table.name, 80)}:"),
        _grid(inputs + outputs, cells, len(inputs)),
        _rest(len(table) - len(rows), "row"),
        *map(_paragraph, table.notes[:MOST_COLUMNS]),
    ]


@_parts.register
def _(brain: Brain) -> list[str]:
    facts = f"{brain.shape_text}, {brain.state}, after {counted(brain.epochs, 'epoch')}."
    remarks = [facts, sentences.held_out_note(brain), sentences.readiness(brain)]
    heading = _paragraph(" ".join(filter(None, remarks)), f"{shortened(brain.table.name, 80)}:")
    return [heading, *(_gates(brain) if brain.knows_gates else _answers(brain))]


def _gates(brain: Brain) -> list[str]:
    cells = []
    for gate in GATES:
        answers = [brain.query(gate.label, a, b) for a in (0, 1) for b in (0, 1)]
        marks = [
            f"{sentences.bit_mark(each.value)} ({each.value:.2f}) {_tick(bool(each.right))}"
            for each in answers
        ]
        cells.append([gate.label, *marks])
    return [_grid(["A B", "0 0", "0 1", "1 0", "1 1"], cells, 1)]


def _answers(brain: Brain) -> list[str]:
    """Of a long table, the wrong rows come first."""
    table, rows = brain.table, np.flatnonzero(brain.table.specified)
    count, right = len(rows), None
    if not table.quantities:
        right = are_right(brain.outputs, table.targets, table.classes)
        if count > MOST_ROWS:
            rows = rows[np.argsort(right[rows], kind="stable")]
    cells = []
    for row in _first(rows):
        wanted, got = (", ".join(_outputs(table, a[row])) for a in (table.targets, brain.outputs))
        mark = "" if right is None else _tick(right[row])
        cells.append(
            [*_inputs(table, row), wanted, got, mark + " held out" * (not brain.taught[row])]
        )
    inputs, outputs = _input_titles(table), ", ".join(_output_titles(table))
    rest = _rest(count - len(cells), "row")
    if rest and right is not None and not right.all():
        rest += _paragraph("Wrong rows come first.")
    return [_grid([*inputs, f"wanted: {outputs}", "it answers", ""], cells, len(inputs)), rest]


@_parts.register
def _(explanation: Explanation) -> list[str]:
    parts = [_paragraph(explanation.limits, f"{shortened(explanation.title, 120)}.")]
    sections = explanation.sections()
    for count, section in enumerate(sections[:MOST_LINES], 1):
        lines = list(islice(section.lines(), MOST_LINES + 1))
        cells = [
            [shortened(line.name), shortened(line.working, 300), number(line.value), line.remark]
            for line in lines[:MOST_LINES]
        ]
        parts.append(f"<details{' open' * (len(lines) <= MOST_LINES)}>")
        parts.append(f"<summary><b>{count}. {escape(section.title)}</b></summary>")
        parts += [_paragraph(section.rule), _grid(["", "working", "value", ""], cells, 1)]
        if len(lines) > MOST_LINES:
            parts.append(_paragraph(f"{CUT} Print the step to see the rest."))
        parts.append("</details>")
    return [*parts, _rest(len(sections) - MOST_LINES, "section")]


@_parts.register
def _(results: Sweep) -> list[str]:
    if not results:
        return []
    titles = ["setting", *sweep_cells(results[0])]
    cells = [[shortened(r.label), *sweep_cells(r).values()] for r in results[:MOST_ROWS]]
    heading = _paragraph("", shortened(results[0].table.name, 80))
    return [heading, _grid(titles, cells, 1), _paragraph(columns_note(results[0]))]


@_parts.register
def _(result: SweepResult) -> list[str]:
    return _parts(Sweep([result]))


def _first(rows: Array) -> list[int]:
    return list(rows if len(rows) <= MOST_ROWS else rows[:FIRST_ROWS])


def _few(cells: Sequence[str]) -> list[str]:
    return [shortened(cell, 24) for cell in cells[:MOST_COLUMNS]] + [CUT] * (
        len(cells) > MOST_COLUMNS
    )


def _input_titles(table: Table) -> list[str]:
    return _few([field.name for field in table.fields])


def _output_titles(table: Table) -> list[str]:
    return ["class"] if table.classes else _few(table.output_names)


def _inputs(table: Table, row: int) -> list[str]:
    return _few([c if isinstance(c, str) else f"{c:g}" for c in table.cells(table.inputs[row])])


def _outputs(table: Table, values: Array) -> list[str]:
    if table.classes:
        return _few([table.output_names[values.argmax()]])
    if table.quantities:
        return _few([f"{value:.4g}" for value in values])
    return _few(["-" if np.isnan(value) else f"{round(float(value), 2):g}" for value in values])


def _tick(is_right: bool) -> str:
    return "✓" if is_right else "✗"


def _paragraph(text: str, lead: str = "") -> str:
    return f"<p><b>{escape(lead)}</b> {escape(text)}</p>" if lead else f"<p>{escape(text)}</p>"


def _rest(count: int, noun: str) -> str:
    return _paragraph(f"{CUT} and {counted(count, f'more {noun}')}") if count > 0 else ""


def _grid(titles: Sequence[str], rows: Iterable[Sequence[str]], divider: int) -> str:
    """A rule stands before column number `divider`."""

    def line(tag: str, cells: Sequence[str]) -> str:
        styles = {divider: ' style="border-left: 1px solid grey"'}
        tagged = (f"<{tag}{styles.get(n, '')}>{escape(c)}</{tag}>" for n, c in enumerate(cells))
        return f"<tr>{''.join(tagged)}</tr>"

    body = "".join(line("td", row) for row in rows)
    return f"<table><thead>{line('th', titles)}</thead><tbody>{body}</tbody></table>"
