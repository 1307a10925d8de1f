"""CSV in which no text can become a formula."""

import re
from collections.abc import Iterable, Sequence

# Where a spreadsheet would see a formula begin: at the start of a cell or, in the countries
# whose spreadsheets part cells by semicolons, after one. A ' there marks the rest as text.
_FORMULA = r"""(?=[\s"]*[-=+@＝＋－＠'])"""
_UNMARKED = re.compile(rf"(?:^|(?<=[;\t\r\n])){_FORMULA}")
_MARKED = re.compile(rf"(?:^|(?<=[;\t\r\n]))'{_FORMULA}")


def as_text(cell: str) -> str:
    return _UNMARKED.sub("'", cell)


def unmarked(cell: str) -> str:
    """The inverse of `as_text`."""
    return _MARKED.sub("", cell) if "'" in cell else cell


def in_quotes(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def csv_cell(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = as_text(value)
    return in_quotes(text) if re.search('[,;"\t\r\n]', text) else text


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    return "".join(",".join(map(csv_cell, row)) + "\n" for row in rows)
