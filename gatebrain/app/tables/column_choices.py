"""The roles and kinds that the user gives a file's columns in Tables."""

from typing import NamedTuple

from gatebrain.recipe import TableSource
from gatebrain.tables.table import FileColumn

ROLES = ("input", "output", "left out")
KINDS = ("bits", "numbers", "categories")


class ColumnChoices(NamedTuple):
    """The roles and kinds that a user has given a file's columns.

    They are kept apart from the table, since on the way they may not make one.
    """

    source: TableSource
    columns: tuple[FileColumn, ...]
    given_kinds: frozenset[str] = frozenset()  # the columns whose kind is no longer left open

    @classmethod
    def of(cls, source: TableSource, columns: tuple[FileColumn, ...]) -> "ColumnChoices":
        given = {item.rpartition("=")[0].strip() for item in (source.kinds or "").split(",")}
        return cls(source, columns, frozenset(given))

    def with_next_role(self, index: int) -> "ColumnChoices":
        column = self.columns[index]
        column = column._replace(role=_after(column.role, ROLES))
        if column.role != "input":
            return self._with(index, column, gives_kind=False)
        # It was left out, and would be again unless its kind is given.
        kind = "categories" if column.kind == "labels" else column.kind
        return self._with(index, column._replace(kind=kind), gives_kind=True)

    def with_next_kind(self, index: int) -> "ColumnChoices":
        column = self.columns[index]
        return self._with(index, column._replace(kind=_after(column.kind, KINDS)), gives_kind=True)

    def _with(self, index: int, column: FileColumn, gives_kind: bool) -> "ColumnChoices":
        columns = (*self.columns[:index], column, *self.columns[index + 1 :])
        given = self.given_kinds | {column.name} if gives_kind else self.given_kinds
        source = self.source._replace(
            outputs=",".join(c.name for c in columns if c.role == "output") or None,
            ignore=",".join(c.name for c in columns if c.role == "left out") or None,
            kinds=",".join(f"{c.name}={c.kind}" for c in columns if c.name in given) or None,
        )
        return ColumnChoices(source, columns, given)


def _after(value: str, values: tuple[str, ...]) -> str:
    return values[(values.index(value) + 1) % len(values)] if value in values else values[0]
