"""Tables as text for other tools: CSV, Logisim and PLA."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from gatebrain.errors import GatebrainError
from gatebrain.tables.columns import FORMULA_START
from gatebrain.tables.layout import is_value
from gatebrain.tables.table import Array, Table, bit_text

LOGISIM_INPUTS = 20


def as_text(cell: str) -> str:
    """`cell`, marked as text if a spreadsheet would otherwise run it as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(FORMULA_START) else cell


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Rows as CSV in which no string can become a formula."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerows([as_text(c) if isinstance(c, str) else c for c in row] for row in rows)
    return buffer.getvalue()


def class_cells(table: Table, outputs: Array) -> list[str]:
    """For each row of `outputs`, the name of its strongest class as a CSV cell."""
    labels = csv_text([name] for name in table.output_names).splitlines()
    return [labels[number] for number in outputs.argmax(axis=1).tolist()]


def to_csv(table: Table) -> str:
    """A | column parts inputs from outputs, as in Logisim's CSV, so that nothing is ambiguous."""
    outputs = ["class"] if table.classes else list(table.output_names)
    names = [*table.input_names, "|", *outputs]
    only_values = all(name == "|" or is_value(name) for name in names)
    names = [
        f"'{name}" if is_value(name) and (only_values or not name.isalpha()) else as_text(name)
        for name in names
    ]  # marked as text, so that the header cannot pass for a row
    header = (
        ",".join(name if re.fullmatch(r"[\w\[\]]+|\|", name) else _quoted(name) for name in names)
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
    if len(table.input_names) > LOGISIM_INPUTS:
        raise GatebrainError(f"Logisim takes at most {LOGISIM_INPUTS} inputs. Use csv or pla.")
    taken: set[str] = set()
    headers, sides = [], []
    for names, values in ((table.input_names, table.inputs), (table.output_names, table.targets)):
        start, titles, columns = 0, [], []
        for name, width in _vectors(names):
            title = _unique(
                re.sub("^(?![A-Za-z])", "v", re.sub(r"\W", "_", name, flags=re.A)), taken
            )
            titles.append(title + (f"[{width - 1}..0]" if width > 1 else ""))
            cells = bit_text(values[:, start : start + width])
            columns.append([cell.ljust(len(titles[-1])) for cell in cells])
            start += width
        headers.append(" ".join(titles))
        sides.append([" ".join(row) for row in zip(*columns)])
    header = " | ".join(headers)
    return f"{header}\n{'~' * len(header)}\n" + _joined(sides[0], " | ", map(str.rstrip, sides[1]))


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


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def _joined(left: Iterable[str], divider: str, right: Iterable[str]) -> str:
    return "".join([f"{inputs}{divider}{outputs}\n" for inputs, outputs in zip(left, right)])


def _require_bits(table: Table, tool: str) -> None:
    if not table.is_logic:
        name = table.input_names[int(np.argmin(table.bit_columns))]
        raise GatebrainError(f"{tool} files hold only bits, and {name} holds numbers. Use csv.")


def _vectors(names: Sequence[str]) -> list[tuple[str, int]]:
    """Names and widths, with runs such as D[2], D[1], D[0] gathered into one vector."""
    vectors: list[tuple[str, int]] = []
    position = 0
    while position < len(names):
        vectors.append((names[position], 1))
        if top := re.fullmatch(r"(.+)\[([1-9][0-9]{0,2})\]", names[position]):
            run = [f"{top[1]}[{index}]" for index in range(int(top[2]), -1, -1)]
            if list(names[position : position + len(run)]) == run:
                vectors[-1] = top[1], len(run)
        position += vectors[-1][1]
    return vectors


def _unique(name: str, taken: set[str]) -> str:
    while name in taken or not name:
        name += "_"
    taken.add(name)
    return name
