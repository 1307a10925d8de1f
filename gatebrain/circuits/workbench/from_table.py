"""A new design that is made from a table or a brain, and has that table as its target."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.circuits.formats.hdl_syntax import KEYWORDS
from gatebrain.circuits.model.netlist import Netlist
from gatebrain.circuits.synthesis.small import small_netlist, values_of
from gatebrain.errors import GatebrainError
from gatebrain.tables.expressions import parse
from gatebrain.tables.reading import read_table
from gatebrain.tables.table import Array, Table


def design_for(what: Table | Brain) -> tuple[Netlist, str]:
    """The chip, and the words of its target."""
    table = what if isinstance(what, Table) else what.table
    values, columns = values_of(table), [*table.input_names, *table.output_names]
    names = _pin_names(columns)
    target = _source_of(table, values) if names == columns else ""
    if not target:
        inputs, outputs = np.split(np.array(names), [len(table.input_names)])
        target = "; ".join(
            f"{output}({', '.join(inputs)}) = {_row_list(column)}"
            for output, column in zip(outputs, values.T)
        )
        parse(target, f"{table.name}, written into a design as lists of rows")
    return small_netlist(what, names), target


def _source_of(table: Table, values: Array) -> str:
    """The name, the expression or the file that still gives just this table, if there is one."""
    with suppress(GatebrainError):
        if table.source and table.source.name and not table.source.choices:
            again = read_table(table.source.name)
            has_names = (again.input_names, again.output_names) == (
                table.input_names,
                table.output_names,
            )
            if has_names and np.array_equal(values_of(again), values, equal_nan=True):
                return table.source.name
    return ""


def _row_list(values: Array) -> str:
    ones, zeros, free = (
        [str(row) for row in np.flatnonzero(rows)]
        for rows in (values == 1, values == 0, np.isnan(values))
    )
    if len(ones) <= len(zeros):
        return f"Σm({','.join(ones)})" + f" + d({','.join(free)})" * bool(free)
    return f"ΠM({','.join(zeros)})" + f" * d({','.join(free)})" * bool(free)


def _pin_names(columns: Sequence[str]) -> list[str]:
    """Names that mean the same in HDL and in an expression. A[0] and A_0 become A0."""
    words = [re.sub(r"[\W_]+", "_", column, flags=re.ASCII).strip("_")[:30] for column in columns]
    words = [re.sub(r"_(\d+)$", r"\1", word).rstrip("_") for word in words]
    words = [word if word[:1].isalpha() else f"p{word}" for word in words]
    buses = {word[:-1] for word in words if re.search(r"\D0$", word)}
    names: list[str] = []
    for word in words:
        while word in names or word in buses or _is_reserved(word):
            word += "_pin" if word.count("_pin") == 0 else "x"
        names.append(word)
    return names


def _is_reserved(word: str) -> bool:
    try:
        parse(f"{word}(an_input) = Σm(0)", "")
        parse(f"an_output({word}) = Σm(0)", "")
    except GatebrainError:
        return word not in ("an_input", "an_output")
    return word.rstrip("0123456789") in KEYWORDS
