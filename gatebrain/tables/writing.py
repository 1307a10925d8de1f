"""Tables as text for other tools: CSV, Logisim and PLA."""

import re
from collections.abc import Callable, Iterable

import numpy as np

from gatebrain.errors import GatebrainError
from gatebrain.tables import logisim
from gatebrain.tables.layout import is_value
from gatebrain.tables.spreadsheet import as_text, csv_cell, in_quotes
from gatebrain.tables.table import Array, Table, bit_text


def class_cells(table: Table, outputs: Array) -> list[str]:
    """For each row of `outputs`, the name of its strongest class as a CSV cell."""
    labels = list(map(csv_cell, table.output_names))
    return [labels[number] for number in outputs.argmax(axis=1).tolist()]


def to_csv(table: Table) -> str:
    """A | column parts inputs from outputs, as in Logisim's CSV, so that nothing is ambiguous."""
    outputs = ["class"] if table.classes else list(table.output_names)
    names = (logisim.fits(table) and logisim.csv_names(table)) or [*table.input_names, *outputs]
    names.insert(len(table.input_names), "|")
    only_values = all(name == "|" or is_value(name) for name in names)
    names = [
        f"'{name}" if is_value(name) and (only_values or not name.isalpha()) else as_text(name)
        for name in names
    ]  # marked as text, so that the header cannot pass for a row
    header = (
        ",".join(
            name if re.fullmatch(r"[\w\[\]:]+|\|", name) else in_quotes(name) for name in names
        )
        + "\n"
    )
    if table.is_logic:
        left = bit_text(table.inputs, separator=",")
    else:
        left = [",".join(map(repr, row)) for row in table.inputs.tolist()]
    if table.classes:
        right = class_cells(table, table.targets)
    else:
        right = bit_text(table.targets, "x", ",")
    return header + _joined(left, ",|,", right)


def to_logisim(table: Table) -> str:
    _require_bits(table, "Logisim")
    return logisim.to_text(table)


def to_pla(table: Table) -> str:
    """Type fr: 1 is on, 0 is off, and whatever is not listed is a don't-care."""
    _require_bits(table, "PLA")
    inputs, outputs = len(table.input_names), len(table.output_names)
    taken: set[str] = set()
    names = [
        _unique(re.sub(r"[\s#|\\]", "_", n), taken) for n in table.input_names + table.output_names
    ]
    return (
        f".i {inputs}\n.o {outputs}\n.ilb {' '.join(names[:inputs])}\n"
        f".ob {' '.join(names[inputs:])}\n.type fr\n.p {len(table)}\n"
        + _joined(bit_text(table.inputs), " ", bit_text(table.targets))
        + ".e\n"
    )


WRITERS: dict[str, Callable[[Table], str]] = {"csv": to_csv, "logisim": to_logisim, "pla": to_pla}
ENDINGS = {"csv": ".csv", "logisim": ".txt", "pla": ".pla"}


def _joined(left: Iterable[str], divider: str, right: Iterable[str]) -> str:
    return "".join([f"{inputs}{divider}{outputs}\n" for inputs, outputs in zip(left, right)])


def _require_bits(table: Table, tool: str) -> None:
    if not table.is_logic:
        name = table.input_names[int(np.argmin(table.bit_columns))]
        raise GatebrainError(f"{tool} files hold only bits, and {name} holds numbers. Use csv.")


def _unique(name: str, taken: set[str]) -> str:
    while name in taken or not name:
        name += "_"
    taken.add(name)
    return name
