"""Tables as text for other tools: CSV, Logisim and PLA."""

import re
from collections.abc import Callable, Iterable

import msgspec

from gatebrain.errors import GatebrainError
from gatebrain.tables import logisim
from gatebrain.tables.reader.words import is_value
from gatebrain.tables.spreadsheet import as_text, csv_cell, in_quotes
from gatebrain.tables.table import Array, Table, bit_text, is_bit


def class_cells(table: Table, outputs: Array) -> list[str]:
    """For each row of `outputs`, the name of its strongest class as a CSV cell."""
    labels = list(map(csv_cell, table.output_names))
    return [labels[number] for number in outputs.argmax(axis=1).tolist()]


def input_cells(table: Table, rows: Array) -> list[str]:
    """Each row of inputs as CSV cells, with a category's word in place of its 0s and 1."""
    if not table.categories:
        return _plain_cells(rows)
    columns = []
    for field in table.fields:
        if field.words:
            words = list(map(csv_cell, field.words))
            columns.append([words[n] for n in rows[:, field.columns].argmax(axis=1).tolist()])
        else:
            columns.append(_plain_cells(rows[:, field.columns]))
    return list(map(",".join, zip(*columns)))


def _plain_cells(rows: Array) -> list[str]:
    return bit_text(rows, separator=",") if is_bit(rows).all() else number_cells(rows)


def number_cells(rows: Array) -> list[str]:
    """A JSON encoder writes numbers many times faster than a loop of format calls."""
    return msgspec.json.encode(rows.tolist())[2:-2].decode().split("],[")


def to_csv(table: Table, for_logisim: bool = True) -> str:
    """A | column parts inputs from outputs, as in Logisim's CSV, so that nothing is ambiguous."""
    outputs = ["class"] if table.classes else list(table.output_names)
    names = [*(field.name for field in table.fields), *outputs]
    if for_logisim and logisim.fits(table):
        names = logisim.csv_names(table) or names
    only_values = all(map(is_value, names))
    header = []
    for name in names:
        # A name that could pass for a value is marked as text, or the header might pass for a row.
        is_marked = is_value(name) and (only_values or not name.isalpha())
        text = f"'{name}" if is_marked else as_text(name)
        header.append(text if re.fullmatch(r"[\w\[\]:]+", text) else in_quotes(text))
    header.insert(len(table.fields), "|")
    if table.classes:
        right = class_cells(table, table.targets)
    elif table.quantities:
        right = number_cells(table.targets)
    else:
        right = bit_text(table.targets, "x", ",")
    return ",".join(header) + "\n" + _joined(input_cells(table, table.inputs), ",|,", right)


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
        raise GatebrainError(
            f"{tool} files hold only bits, and {table.name} is a data set. Use csv."
        )


def _unique(name: str, taken: set[str]) -> str:
    while name in taken or not name:
        name += "_"
    taken.add(name)
    return name
