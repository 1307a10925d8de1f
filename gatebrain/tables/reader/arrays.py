"""Tables that are already in memory: a DataFrame, or arrays X and y as scikit-learn takes them."""

from dataclasses import replace
from typing import Any

import numpy as np

from gatebrain.errors import GatebrainError, counted, quoted
from gatebrain.recipe import TableSource
from gatebrain.tables.reader.assembly import table_of, table_with_roles
from gatebrain.tables.reader.cells import Cells, RawTable
from gatebrain.tables.reader.kinds import Column
from gatebrain.tables.table import MAX_COLUMNS, Array, Table, check_size, is_bit


def table_in_memory(data: Any, choices: TableSource) -> Table:
    if hasattr(data, "columns"):
        return _frame_table(data, choices)
    if not isinstance(data, tuple | list) or len(data) != 2:
        raise GatebrainError(
            "A table is a file, a name, an expression, a DataFrame or a pair of arrays (X, y), "
            f"not {quoted(data)}."
        )
    if choices.choices:
        raise GatebrainError(f"With X and y, leave out {next(iter(choices.choices))}.")
    return _pair_table(*data)


def _frame_table(frame: Any, choices: TableSource) -> Table:
    """Its columns are judged as a file's are."""
    titles, columns = _split(frame, "the DataFrame")
    check_size("DataFrame", rows=len(columns[0]))
    lines = range(1, len(columns[0]) + 1)
    sheet = RawTable(
        "DataFrame", titles if any(titles) else None, list(map(_cells, columns)), lines, []
    )
    return replace(table_of(sheet, "DataFrame", choices), source=None)  # no file could give it back


def _pair_table(x: Any, y: Any) -> Table:
    """Every column of X is an input, and every row counts."""
    (input_titles, inputs), (output_titles, outputs) = _split(x, "X"), _split(y, "y")
    rows = len(inputs[0])
    if len(outputs[0]) != rows:
        raise GatebrainError(f"X has {counted(rows, 'row')}, but y has {len(outputs[0]):,}.")
    check_size("X and y", rows, len(inputs), len(outputs))
    is_logic = all(column.dtype.kind in "biuf" and is_bit(column).all() for column in inputs)
    cells = [*map(_cells, inputs), *(_cells(column, "-" if is_logic else "") for column in outputs)]
    titles = input_titles + output_titles
    sheet = RawTable("X and y", titles, cells, range(1, rows + 1), [])
    columns = [Column(sheet, number, title) for number, title in enumerate(titles, 1)]
    for index, column in enumerate(columns):
        name, place = ("X", index) if index < len(inputs) else ("y", index - len(inputs))
        if column.gaps.any():
            raise GatebrainError(f"{name} has no value at [{column.gaps.argmax()}, {place}].")
        if [*inputs, *outputs][index].dtype.kind not in "biuf":
            column.kind, column.is_forced = "categories", True
    return _with_classes_sorted(
        table_with_roles(sheet, columns[: len(inputs)], columns[len(inputs) :])
    )


def _with_classes_sorted(table: Table) -> Table:
    """So that output k of `predict` is class k, as in scikit-learn."""
    if not table.classes:
        return table
    names = np.array(table.output_names)
    are_numbers = all(name.removeprefix("-").isdecimal() for name in table.output_names)
    order = np.argsort(names.astype(float) if are_numbers else names)
    return replace(
        table, output_names=tuple(names[order].tolist()), targets=table.targets[:, order]
    )


def _split(data: Any, name: str) -> tuple[list[str], list[Array]]:
    """The titles and the columns. A title is empty where there is none."""
    if hasattr(data, "columns"):
        labels = list(data.columns)
        if len(set(labels)) < len(labels):
            raise GatebrainError(f"Two columns of {name} have the same name.")
        columns = [np.asarray(data[label]) for label in labels[: MAX_COLUMNS + 1]]
    else:
        try:
            array = np.asarray(data)
        except ValueError:
            raise GatebrainError(f"The rows of {name} are not all equally long.") from None
        if array.ndim not in (1, 2):
            raise GatebrainError(f"{name} must be rows and columns, not of shape {array.shape}.")
        columns = [array] if array.ndim == 1 else list(array.T[: MAX_COLUMNS + 1])
        labels = [getattr(data, "name", None)] * len(columns)
    if len(columns) > MAX_COLUMNS:
        check_size(name, inputs=np.shape(data)[1])
    if not columns or not len(columns[0]):
        raise GatebrainError(f"There is nothing in {name}.")
    titles = [label.strip() if isinstance(label, str) else "" for label in labels]
    return titles, list(map(_as_numbers_if_it_is, columns))


def _as_numbers_if_it_is(column: Array) -> Array:
    """Rows that mix words and numbers make every column an array of objects or of text."""
    if column.dtype.kind not in "OU":
        return column
    try:
        numbers = column.astype(float)
    except (ValueError, TypeError, OverflowError):
        return column
    has_leading_zeros = any(str(cell)[:2] in ("00", "01") for cell in column[:1000])
    return column if has_leading_zeros else numbers


def _cells(column: Array, missing_bit: str = "") -> Cells | Array:
    if column.dtype.kind in "biuf":
        numbers = column.astype(float)
        if not (is_bit(numbers) | np.isnan(numbers)).all():
            return numbers
        codes = np.nan_to_num(numbers, nan=2).astype(np.uint8)
        present = np.flatnonzero(np.bincount(codes))
        texts = [("0", "1", missing_bit)[code] for code in present]
        return Cells(texts, present.searchsorted(codes))
    places: dict[str, int] = {}
    codes = np.array([places.setdefault(_text(cell), len(places)) for cell in column])
    return Cells(list(places), codes)


def _text(cell: object) -> str:
    """The objects None and NaT are gaps. The words "None" and "NaT" are only words."""
    text = str(cell)
    return "" if text in ("None", "NaT") and not isinstance(cell, str) else text
