"""A Karnaugh map in a file, unfolded into the rows of a truth table."""

import re
from typing import NamedTuple

from gatebrain.errors import GatebrainError, counted, error_at, quoted
from gatebrain.tables.reader import words
from gatebrain.tables.reader.cells import Grid, RawTable, columns_of, filled_width

SIZES = (16, 8, 4, 2)  # of an edge
MOST_TITLES = 4
_BACKSLASH = r"[\\∖╲]+"
_NAME = r"[^\W\d_]_?\d*(?:\[\d+\])?"  # A, x1 or D[3]
_LITERAL = re.compile(rf"([!~¬]?)({_NAME})(['’′\u0304\u0305]?)")


class _Edge(NamedTuple):
    """The labels along one edge of a map."""

    bits: list[str]  # of each row or column
    names: str  # the inputs, if the labels say so themselves, as `BC=01` and `B'C` do

    @property
    def width(self) -> int:
        return len(self.bits[0])


def map_in(grid: Grid, source: str) -> RawTable | None:
    """The map's table, or None if the grid is no map."""
    rows = [[cell for cell in row if cell not in words.DIVIDERS] for row in grid.head]
    if len(rows) > MOST_TITLES + 1 + max(SIZES):
        return None
    for index, row in enumerate(rows[: MOST_TITLES + 1]):
        row, below = row[: filled_width(row)], rows[index + 1 :]
        for size in SIZES:
            corner, top = row[:-size], _edge(row[-size:])
            start = max(map(len, below), default=0) - size if grid.is_spaced else len(corner)
            if len(row) < size or top is None or start < 1 or any(map(_is_data, corner)):
                continue
            # Typed text has no empty cells, so its rows are lined up from their ends.
            body = [[""] * (start + size - len(r)) + r for r in below] if grid.is_spaced else below
            if side := _edge([" ".join(r[start - 1 : start]) for r in body]):
                above = rows[index - 1][not grid.is_spaced :] if index else []
                beside = [cell for r in body for cell in r[: start - 1]]
                is_marked = side.names or re.search(_BACKSLASH, _joined(corner))
                if any(map(_is_data, beside)) or (size == 2 and top.names and not is_marked):
                    continue  # D, Q, Q' are a latch's columns
                line = grid.lines[index]
                titles = _joined(corner), _joined(above), _joined(beside)
                names = _inputs(*titles, side, top, source, line)
                cells = [r[start:] for r in body]
                return _unfolded(cells, list(grid.lines[index + 1 :]), side, top, names, source)
        has_corner = len(row) > 2 and re.search(rf"\w *{_BACKSLASH} *\w", row[0])
        if has_corner and (len(below) in SIZES or any(map(words.is_number, row[1:]))):
            cause = (
                "a Karnaugh map has each label once along each edge, as in 00 01 11 10, and no "
                "other rows or columns."
            )
            raise error_at(source, grid.lines[index], cause)
    return None


def _is_data(cell: str) -> bool:
    """Whether it is a value. Among labels of 0 and 1, a T or an F is a name."""
    return words.is_value(cell) and words.tidy(cell) not in ("t", "f")


def _joined(cells: list[str]) -> str:
    return " ".join(filter(None, cells)).strip()


def _label(cell: str) -> tuple[str, str] | None:
    """The inputs that a label names, if any, and their bits."""
    text = re.sub(r"[\s,·*&]", "", cell)
    if re.fullmatch(r"([^=]+=[01]+)+", text):
        names, bits = zip(*re.findall(r"([^=]+)=([01]+)", text))
        return " ".join(names), "".join(bits)
    digits = words.tidy(text).removeprefix("'")
    if whole := re.fullmatch(r"([01]+)(\.0*)?", digits):  # a spreadsheet may add .0
        return "", whole[1]
    if text and not _LITERAL.sub("", text):
        found = _LITERAL.findall(text)
        return " ".join(f[1] for f in found), "".join("0" if f[0] or f[2] else "1" for f in found)
    return None


def _edge(cells: list[str]) -> _Edge | None:
    """The cells as an edge, if they are every combination of some bits, in any order."""
    labels = list(filter(None, map(_label, cells)))
    if len(cells) not in SIZES or len(labels) < len(cells):
        return None
    width = len(cells).bit_length() - 1
    bits = [digits.zfill(width) for _, digits in labels]  # a spreadsheet makes 01 into 1
    names = {name for name, _ in labels} - {""}
    if len(names) > 1 or sorted(bits) != [f"{n:0{width}b}" for n in range(len(cells))]:
        return None
    return _Edge(bits, "".join(names))


def _inputs(
    corner: str, above: str, beside: str, side: _Edge, top: _Edge, source: str, line: int
) -> list[str]:
    """The inputs' names: those down the side, then those along the top."""
    halves = re.split(f"{_BACKSLASH}|/", corner)
    down, across = halves if len(halves) == 2 else (beside or corner, above)
    side_names = _split(side.names or down, side.width)
    top_names = _split(top.names or across, top.width)
    names = side_names + top_names
    if not (side_names and top_names) or len(set(names)) < len(names):
        letters = "ABCDEFGH"[: side.width + top.width]
        raise error_at(
            source,
            line,
            f"which are this Karnaugh map's inputs? Name the {side.width} down its side and then "
            f"the {top.width} along its top in its corner, as in "
            f"{' '.join(letters[: side.width])} \\ {' '.join(letters[side.width :])}.",
        )
    return names


def _split(text: str, count: int) -> list[str]:
    """`text` as that many names: `B, Cin`, `BC`, `x1x0` or `BCin`. Otherwise nothing."""
    names = text.replace(",", " ").split()
    if len(names) == 1 < count:
        for pattern in (_NAME, r"[A-Z][a-z]*\d*"):
            found = re.findall(pattern, names[0])
            if len(found) == count and "".join(found) == names[0]:
                return found
    are_names = all(re.fullmatch(r"[^\W\d]\w*(\[\d+\])?", name) for name in names)
    return names if are_names and len(names) == count else []


def _unfolded(
    cells: list[list[str]], lines: list[int], side: _Edge, top: _Edge, names: list[str], source: str
) -> RawTable:
    rows = []
    for label, line, row in zip(side.bits, lines, cells):
        if filled_width(row) > len(top.bits):
            cause = f"this row has {counted(filled_width(row), 'cell')}, but the map has"
            raise error_at(source, line, f"{cause} {len(top.bits)} columns.")
        for column, cell in zip(top.bits, row + [""] * len(top.bits)):
            try:
                rows.append(([*label, *column, "|", _value(cell)], line))
            except GatebrainError as error:
                raise error_at(source, line, f"the map's cell under {column} {error}") from None
    rows.sort()
    numbers = [line for _, line in rows]
    columns = columns_of([row for row, _ in rows], numbers, source)
    note = (
        f"It is a Karnaugh map, with {' '.join(names[: side.width])} down the side and "
        f"{' '.join(names[side.width :])} along the top."
    )
    return RawTable(source, [*names, "|", "out"], list(columns), numbers, [note])


def _value(cell: str) -> str:
    text = words.tidy(cell)
    if text in ("d", "dc", "φ") or words.is_dont_care(text):
        return "x"
    bit = words.BIT_WORDS[text] if text in words.PLAIN_WORDS else words.as_digits(text)
    if bit not in ("0", "1"):
        holds = f"holds {quoted(cell)}" if text else "is empty"
        raise GatebrainError(f"{holds}. Write 0, 1, or x for a don't-care.")
    return bit
