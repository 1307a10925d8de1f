"""From what a user calls a table (a file, a built-in name or an expression) to the table."""

import os
import re
from dataclasses import replace
from pathlib import Path

from gatebrain import files
from gatebrain.errors import GatebrainError, quoted, shortened, unknown
from gatebrain.recipe import TableSource
from gatebrain.tables.builtin import BUILTINS, builtin_table
from gatebrain.tables.table import Table

_OPERATOR = re.compile(
    r"[=&|^!~+*'’′¬∧∨⊕⊻⊼⊽↑↓⊙≡↔·⋅×]|(?<![^\s()])(not|n?and|n?or|xn?or|nxor)(?![^\s()])",
    re.IGNORECASE,
)
_FILE_NAME = re.compile(r"[/\\]|\.(csv|tsv|txt|md|pla|data|json|bench|xlsx?)$", re.IGNORECASE)


def read_table(
    table: files.PathLike, outputs: int | str | list[str] | None = None, unlisted: str | None = None
) -> Table:
    """Read a file, else a built-in table, else an expression.

    `outputs` (a count or names) and `unlisted` ("zero" or "skip") settle an ambiguous file.
    """
    if not isinstance(table, str | os.PathLike):
        raise GatebrainError(f"A table is a file, a name or an expression, not {quoted(table)}.")
    if isinstance(outputs, list | tuple):
        outputs = ",".join(map(str, outputs))
    if unlisted is not None and (unlisted := str(unlisted).lower()) not in ("zero", "skip"):
        raise unknown("--unlisted choice", unlisted, ("zero", "skip"))
    text = os.fspath(table)
    if files.is_file(path := files.expand(text)) or not isinstance(table, str):
        return _read_file(path, TableSource(str(path.absolute()), outputs, unlisted))
    found = builtin_table(text) or _read_expression(text)
    _refuse_options(found.name, outputs, unlisted)
    return found


def is_expression(text: str) -> bool:
    return _OPERATOR.search(text) is not None and _FILE_NAME.search(text) is None


def not_found(kind: str, text: str, builtins: list[str]) -> GatebrainError:
    if os.path.isdir(text):  # noqa: PTH112
        return GatebrainError(f"{text} is a folder, not a {kind}.")
    if _FILE_NAME.search(text):
        return GatebrainError(f"There is no file {shortened(text, 200)}.")
    return unknown(kind, text, builtins)


def _read_expression(text: str) -> Table:
    if not is_expression(text):
        raise not_found("table", text, list(BUILTINS))
    from gatebrain.tables.expressions import read_expressions

    return replace(read_expressions(text), source=TableSource(text))


def _read_file(path: Path, source: TableSource) -> Table:
    from gatebrain.tables.grid import read_grid
    from gatebrain.tables.pla import looks_like_pla, read_pla

    text = files.read_text(path)
    if path.suffix.lower() == ".pla" or looks_like_pla(text):
        _refuse_options(str(path), source.outputs, source.unlisted)
        table = read_pla(text, str(path), path.name)
    else:
        table = read_grid(text, str(path), path.name, source.outputs, source.unlisted)
    return replace(table, source=source)


def _refuse_options(name: str, outputs: int | str | None, unlisted: str | None) -> None:
    if outputs is not None or unlisted is not None:
        raise GatebrainError(f"{name} is not ambiguous: leave out --outputs and --unlisted.")
