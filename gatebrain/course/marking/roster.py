"""A list of students, as a spreadsheet saves it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from gatebrain import files
from gatebrain.course.marking.marker import Submission
from gatebrain.course.staging import read_table_in
from gatebrain.errors import GatebrainError, error_at, quoted
from gatebrain.recipe import TableSource
from gatebrain.tables.reader import opening
from gatebrain.tables.reader.delimited import rows_under
from gatebrain.tables.spreadsheet import unmarked
from gatebrain.tables.table import Table, fold

MAX_STUDENTS = 10_000
TABLES_KEPT = 4  # in memory, for later lines that name them again
NAME_COLUMNS = ("name", "student", "full name", "student name", "id", "email", "brain")


class RosterLine(NamedTuple):
    """One student's cells, by their columns' names in lower case."""

    number: int
    cells: dict[str, str]


def roster_submissions(
    path: Path, usual: Table | None, reading: dict[str, Any]
) -> Iterator[Submission]:
    """Files are looked for beside the roster only. `usual` is for lines that name no table."""

    @lru_cache(TABLES_KEPT)
    def table_named(name: str) -> Table:
        if name:
            return read_table_in(path.parent, TableSource(name, **reading))
        if usual is None:
            raise GatebrainError("it names no table.")
        return usual

    for number, cells in read_roster(path, ["brain"], ["table"]):
        name = cells["brain"]
        try:
            yield Submission(name, _handed_in(path.parent, name), table_named(cells["table"]))
        except GatebrainError as error:
            yield Submission(name, name, problem=str(error_at(str(path), number, str(error))))


def lists_only_circuits(path: Path) -> bool:
    return "brain" not in read_roster(path, ["brain", "circuit"])[0].cells


def _handed_in(folder: Path, name: str) -> Path:
    if not name:
        raise GatebrainError("it names no brain.")
    for path in (folder / files.expand(name), folder / files.expand(f"{name}.json")):
        if files.is_file(path):
            if path.is_symlink():  # it could lead to the teacher's own brain
                raise GatebrainError(f"{path} is a link to another file, not a brain.")
            return path
    raise GatebrainError(f"{quoted(name)} was not handed in: it is not in {folder.resolve()}.")


def read_roster(path: Path, *wanted: Sequence[str]) -> list[RosterLine]:
    """The lines below the header, which has one of the names in each of `wanted`."""

    def is_header(row: list[str]) -> bool:
        titles = {fold(cell) for cell in row}
        return all(titles.intersection(names) for names in wanted)

    if opening.is_workbook(path):
        from gatebrain.tables.reader.workbooks import rows_of

        sheets = list(rows_of(path).values())
    else:
        sheets = [rows_under(is_header, files.read_text(path, 4 * files.MEGABYTE), str(path))]
    for rows in sheets:
        start = next((index for index, (_, row) in enumerate(rows) if is_header(row)), None)
        if start is not None:
            return _lines(path, [fold(cell) for cell in rows[start][1]], rows[start + 1 :])
    columns = " and one called ".join(names[0] for names in wanted)
    raise GatebrainError(f"{path} is not a roster: it needs a column called {columns}.")


def _lines(path: Path, titles: list[str], rows: list[tuple[int, list[str]]]) -> list[RosterLine]:
    if not 0 < len(rows) <= MAX_STUDENTS:
        raise GatebrainError(f"{path} must list 1 to {MAX_STUDENTS:,} students, not {len(rows):,}.")
    for title in ("brain", "circuit", "table", "name"):
        if titles.count(title) > 1:
            raise GatebrainError(f"{path} has two columns called {title}.")
    lines = []
    for number, row in rows:
        if any(row[len(titles) :]):
            cause = (
                'this row has more cells than the header. Put "quotes" round a cell with commas.'
            )
            raise error_at(str(path), number, cause)
        cells = [unmarked(cell) for cell in row] + [""] * len(titles)
        lines.append(RosterLine(number, dict(zip(titles, cells))))
    return lines
