"""Telling a grid's titles and column names from its data."""

import re
from collections import Counter
from collections.abc import Set

from gatebrain.errors import GatebrainError, counted, error_at, quoted
from gatebrain.tables.reader import words
from gatebrain.tables.reader.cells import Grid, RawTable, filled_width
from gatebrain.tables.reader.maps import map_in
from gatebrain.tables.table import check_size, fold

_OPERATOR = re.compile(r"n?and|n?or|xn?or|implies|iff|[-=<>&^+*·∧∨⊕→↔]+", re.IGNORECASE)


def sheet_of(grid: Grid, source: str, known: Set[str] = frozenset()) -> RawTable:
    if unfolded := map_in(grid, source):
        return unfolded
    start, names_row = _first_data_row(grid, source, known)
    check_size(source, rows=len(grid.lines) - start)
    header, notes = None, list[str]()
    if names_row is not None:
        header = _names(grid, names_row, start, source)
    elif start and grid.is_spaced and len(_filled(grid.head[start - 1])) > 1:
        typed = " ".join(grid.head[start - 1])
        if (header := _joined(grid.head[start - 1], grid.head[start])) is None:
            notes.append(f"{quoted(typed)} does not fit the columns, so it is taken for a title.")
    columns = grid.columns(start, header or [])
    if header and filled_width(header) > len(columns):
        cause = f"there are {len(header)} column names, but the rows have {len(columns)} cells."
        raise error_at(source, grid.lines[start - 1], cause)
    if header:
        header = (header + [""] * len(columns))[: len(columns)]
    above = [] if grid.is_spaced else grid.head[: names_row or 0]
    groups = next(filter(words.sides_named, above), None)
    return RawTable(source, header, columns, grid.lines[start:], notes, groups)


def has_rows_and_columns(grid: Grid) -> bool:
    return len(grid.head) > 2 and len(_filled(grid.head[-1])) > 1


def holds_values(grid: Grid) -> bool:
    """Whether it looks like a table to learn, and not a list of parts or of pins."""
    cells = [cell for row in grid.head[1:] for cell in _filled(row)]
    values = sum(_style(cell) != "word" and not words.is_dont_care(cell) for cell in cells)
    return has_rows_and_columns(grid) and 5 * values >= 2 * len(cells)


def _filled(row: list[str]) -> list[str]:
    return [cell for cell in row if cell and cell not in words.DIVIDERS]


def _style(cell: str) -> str:
    """Cells of one column are written alike. A gap or a don't-care goes with any style."""
    text = words.tidy(cell)
    if text in words.GAPS or text in words.DIVIDERS or words.is_dont_care(text):
        return "any"
    if words.is_number(text) or words.as_digits(text) or words.has_prefix(text):
        return "digits"
    return "bit word" if text in words.BIT_WORDS else "word"


def _first_data_row(grid: Grid, source: str, known: Set[str]) -> tuple[int, int | None]:
    """The first row of data, and the row above it that names the columns, if one does."""
    rows, names_row = grid.head, None
    usual = Counter(len(_filled(row)) for row in reversed(rows)).most_common(1)
    for index, row in enumerate(rows):
        filled, width = len(_filled(row)), usual[0][0]
        odd, like = _compared(row, rows[index + 1 :], grid.is_spaced)
        if any(fold(cell) in known for cell in row) and len(_filled(row)) == width:
            return index, names_row
        if set(row) == {"-"} and 0 < index < len(rows) - 1:  # a rule, or a row of no units
            continue
        if _groups_the_names(row, rows[index + 1 :], grid.is_spaced):
            names_row = None
        elif names_row is not None:
            if like or odd < 2 or any(words.VECTOR.fullmatch(cell) for cell in rows[names_row]):
                return index, names_row
            is_underlined = grid.underlined == names_row and not _is_over_values(row, rows[-1])
            if is_underlined and len(set(_filled(rows[names_row]))) >= filled:
                return index, names_row  # the rule says that the names end there
            is_adjacent = grid.lines[index] == grid.lines[names_row] + 1
            is_full = len(_filled(rows[names_row])) >= filled and grid.underlined is None
            if is_adjacent and is_full and not grid.is_spaced:
                raise GatebrainError(
                    f"{source}, lines {grid.lines[names_row]} and {grid.lines[index]}: both look "
                    "like column names. Keep one of them, and no row of units."
                )
            names_row = index  # the row above only grouped the columns, or was a title
        elif _is_title(row, rows[index + 1 :], width, grid.is_spaced) and grid.underlined != index:
            continue
        elif odd > like or _is_marked_as_names(grid, index):
            names_row = index
        else:
            return index, None
    raise GatebrainError(f"{source}: found no rows of data.")


def _groups_the_names(row: list[str], below: list[list[str]], is_spaced: bool) -> bool:
    """Whether it is a row such as `Inputs,,Outputs`, with the columns' own names under it."""
    if not below or not words.sides_named(row) or len(set(_filled(row))) >= len(below[0]):
        return False
    odd, like = _compared(below[0], below[1:], is_spaced)
    return odd > like


def _is_over_values(row: list[str], data: list[str]) -> bool:
    """Whether a row has only words, where the data has only bits and numbers."""
    return not any(map(str.isdigit, row)) and all(map(words.is_value, _filled(data)))


def _is_title(row: list[str], below: list[list[str]], width: int, is_spaced: bool) -> bool:
    filled = _filled(row)
    if len(filled) == 1 < width:
        return bool(row[0]) or width > 2
    has_words = 2 * sum(_style(cell) == "word" for cell in filled) > len(filled)
    if not is_spaced and len(row) >= width:
        return False
    if not is_spaced:
        likenesses = (
            _compared(other, below[n + 1 :], is_spaced) for n, other in enumerate(below[:5])
        )
        is_above_names = any(odd > 1 and not like for odd, like in likenesses)
        return is_above_names or (has_words and len(row) < width - 1)
    if len(filled) == width or (len(filled) == width - 1 and _are_numbered(below)):
        return False
    is_too_many_names = len(filled) > width and max(map(len, filled)) <= 2
    return has_words and not (is_too_many_names and _joined(row, below[0] if below else []) is None)


def _are_numbered(rows: list[list[str]]) -> bool:
    """Whether each row begins with a number of its own, as pandas prints them."""
    numbers = [row[0] for row in rows]
    return len(rows) > 1 and all(map(str.isdecimal, numbers)) and len(set(numbers)) == len(rows)


def _compared(row: list[str], below: list[list[str]], is_spaced: bool) -> tuple[int, int]:
    """How many of a row's cells are unlike those below them, and how many are like them."""
    odd = like = 0
    if is_spaced:
        row, below = _filled(row), list(map(_filled, below))
    for place, cell in enumerate(row):
        column = {words.tidy(other[place]) for other in below if place < len(other)}
        style, styles = _style(cell), set(map(_style, column)) - {"any"}
        if style == "any":
            continue
        if (
            words.tidy(cell) in column
            or (style == "digits" and (style in styles or not styles))
            or (style == "bit word" and (_has_its_opposite(cell, column) or not styles))
        ):
            like += 1
        elif (
            style != "word"
            or not below
            or len(column) < len(below)
            or _style(_at(below[-1], place)) != "word"
        ):
            odd += 1  # among words that all differ, one more tells nothing
    return odd, like


def _at(row: list[str], place: int) -> str:
    return row[place] if place < len(row) else ""


def _has_its_opposite(cell: str, column: set[str]) -> bool:
    pairs = words.PLAIN_PAIRS + words.OTHER_PAIRS
    return any(words.tidy(cell) in pair and column & set(pair) for pair in pairs)


def _is_marked_as_names(grid: Grid, index: int) -> bool:
    row = _filled(grid.head[index])
    if any(words.VECTOR.fullmatch(cell) for cell in row):
        return True
    if grid.underlined == index:
        return not row or any(map(str.isalpha, "".join(row)))
    counts_up = any(row[:-1] == [str(first + n) for n in range(len(row) - 1)] for first in (0, 1))
    others = {words.tidy(cell) for below in grid.head[index + 1 :] for cell in below[-1:]}
    return len(row) > 3 and counts_up and words.tidy(row[-1]) not in others  # 0,1,2,3,label


def _names(grid: Grid, index: int, start: int, source: str) -> list[str]:
    """The header, lined up with the cells of the first row."""
    names, data = grid.head[index], grid.head[start]
    if len(_filled(names)) == len(names) == len(data) - 1 and _are_numbered(grid.head[start:]):
        return ["", *names]
    if grid.is_spaced and len(_filled(names)) == len(_filled(data)):
        remaining = iter(_filled(names))
        if any(cell in words.DIVIDERS for cell in data):
            return [cell if cell in words.DIVIDERS else next(remaining) for cell in data]
        return _filled(names)
    if len(names) < filled_width(data):
        cause = (
            f"there are {counted(len(names), 'column name')}, but the rows have {len(data)} cells."
        )
        raise error_at(source, grid.lines[index], cause)
    return names


def _joined(pieces: list[str], data: list[str]) -> list[str] | None:
    """Names such as "P and Q" put together again, if that gives one for each cell of `data`."""
    names: list[str] = []
    is_open = False
    for piece in pieces:
        is_operator = _OPERATOR.fullmatch(piece) is not None and bool(names)
        if is_open or is_operator:
            names[-1] += f" {piece}"
        else:
            names.append(piece)
        is_open = (
            is_operator or piece.lower() == "not" or names[-1].count("(") > names[-1].count(")")
        )
    return names if len(names) == len(data) else None
