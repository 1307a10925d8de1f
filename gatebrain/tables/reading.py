"""From what a user calls a table (a file, a built-in name or an expression) to the table."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from gatebrain import files, hooks
from gatebrain.errors import GatebrainError, quoted, shortened, unknown
from gatebrain.recipe import TableSource
from gatebrain.tables.builtin import BUILTINS, builtin_table
from gatebrain.tables.spelling import is_expression, looks_like_file_name
from gatebrain.tables.table import DataFrame, Table

ReadableTable = files.PathLike | DataFrame | tuple[Any, Any]
CIRCUIT_ENDINGS = (".bench", ".blif", ".hdl", ".sv", ".v")
Names = str | Sequence[str] | None


def read_table(
    table: ReadableTable,
    outputs: int | Names = None,
    unlisted: str | None = None,
    ignore: Names = None,
    kinds: Names | Mapping[str, str] = None,
    pick: int | str | None = None,
) -> Table:
    """Read a DataFrame, a pair of arrays (X, y), a file, else a built-in table or an expression.

    A circuit's file gives its truth table.

    The other arguments say how to read its columns, where the file does not: see `TableSource`.
    """
    if unlisted is not None and (unlisted := str(unlisted).lower()) not in ("zero", "skip"):
        raise unknown("--unlisted choice", unlisted, ("zero", "skip"))
    if pick is not None and not re.fullmatch("[0-9]{1,9}", str(pick)):
        raise GatebrainError(f"--pick takes the number of a table, not {quoted(pick)}.")
    if isinstance(kinds, Mapping):
        kinds = [f"{name}={kind}" for name, kind in kinds.items()]
    source = TableSource(
        os.fspath(table) if isinstance(table, str | os.PathLike) else "",
        outputs if isinstance(outputs, int) else _listed(outputs),
        unlisted,
        _listed(ignore),
        _listed(kinds),
        None if pick is None else int(pick),
    )
    if not isinstance(table, str | os.PathLike):
        from gatebrain.tables.reader.arrays import table_in_memory

        return table_in_memory(table, source)
    text, path = source.name, files.expand(table)
    if files.is_file(path) or not isinstance(table, str):
        return _read_file(path, source._replace(name=str(path.absolute())))
    return _rearranged(builtin_table(text) or _read_expression(text), source)


def _listed(names: Names) -> str | None:
    if isinstance(names, list | tuple):
        return ",".join(map(str, names))
    return None if names is None else str(names)


def not_found(kind: str, text: str, builtins: list[str]) -> GatebrainError:
    if os.path.isdir(text):  # noqa: PTH112
        return GatebrainError(f"{text} is a folder, not a {kind}.")
    if looks_like_file_name(text):
        return GatebrainError(f"There is no file {shortened(text, 200)}.")
    return unknown(kind, text, builtins)


def _read_expression(text: str) -> Table:
    if not is_expression(text):
        raise not_found("table", text, list(BUILTINS))
    from gatebrain.tables.expressions import read_expressions

    return replace(read_expressions(text), source=TableSource(text))


def _read_file(path: Path, source: TableSource) -> Table:
    from gatebrain.tables.pla import looks_like_pla, read_pla
    from gatebrain.tables.reader import opening
    from gatebrain.tables.reader.assembly import table_of

    if path.suffix.lower() in CIRCUIT_ENDINGS:
        table = replace(hooks.table_of_circuit(path), source=TableSource(source.name))
        return _rearranged(table, source)
    text = None if opening.is_workbook(path) else opening.read_text(path)
    if text is not None and (path.suffix.lower() == ".pla" or looks_like_pla(text)):
        table = read_pla(text, str(path), path.name)
        return _rearranged(replace(table, source=TableSource(source.name)), source)
    sheet = opening.chosen_sheet(opening.grids_of(path, text), str(path), source.pick)
    del text  # a large file is worth letting go of
    if path.suffix.lower() == ".cmp" and "time" in (sheet.header or ()) and not source.choices:
        raise GatebrainError(
            f"{path} tests a chip with a clock, whose outputs depend on the rows before. That is "
            "no truth table."
        )
    return table_of(sheet, path.name, source)


def _rearranged(table: Table, source: TableSource) -> Table:
    """A table that says what its columns are, with any other roles that the user gives them."""
    if not source.choices:
        return table
    if source.unlisted or source.pick:
        raise GatebrainError(f"{table.name} is not ambiguous: leave out --unlisted and --pick.")
    from gatebrain.tables.reader.assembly import table_of
    from gatebrain.tables.reader.delimited import delimited_grid
    from gatebrain.tables.reader.header import sheet_of
    from gatebrain.tables.writing import to_csv

    grid = delimited_grid(to_csv(table, for_logisim=False), table.name)
    return table_of(sheet_of(grid, table.name), table.name, source)
