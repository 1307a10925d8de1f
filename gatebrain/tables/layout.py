"""Finding the parts of a table as people type or save it: separator, title, header, rows."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from gatebrain.errors import GatebrainError, counted, error_at
from gatebrain.tables.splitting import split_columns, split_line
from gatebrain.tables.table import MAX_ROWS, check_size

_HEAD = 200  # lines enough to find the separator and the header in
_LONGEST_LINE = 100_000
_FILLER = ' \t,;|\xa0"~=-:+'
_NOT_A_ROW = re.compile(
    r"(?:[\s,;|]|\"\")*+|[\s|:+]*[-~=]{2}[-~=|:+\s]*|[\s|]*:-[-|:\s]*|(\|\s*-\s*)+\|\s*"
)
_VALUE = re.compile(
    r"[01x-]+|true|false|[tf]|[-+−]?(\d[\d,]*\.?\d*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE
)
_CELL_ERROR = r"#(?:N/A|[A-Z/0]+[!?]|#+[,;\t])"  # a spreadsheet's #REF!, which is no comment
_HEX = re.compile(r"[0-9a-fx-]+", re.IGNORECASE)
VECTOR = re.compile(r"(.+)\[([0-9]{1,3})\.\.([0-9]{1,3})\]")


class Layout(NamedTuple):
    """A file's header and cells."""

    header: list[str] | None
    columns: list[Sequence[str]]  # the cells as typed, spaces included
    lines: list[int]  # each row's line in the file


def is_value(cell: str) -> bool:
    return len(cell) < 400 and _VALUE.fullmatch(unicodedata.normalize("NFKC", cell)) is not None


def find_layout(text: str, source: str, has_outputs: bool = True) -> Layout:
    numbers, lines = _meaningful_lines(text)
    if len(lines) > MAX_ROWS + _HEAD:
        check_size(source, rows=len(lines))
    for number, line in zip(numbers, lines[:_HEAD]):
        if len(line) > _LONGEST_LINE:
            raise error_at(
                source, number, f"longer than the limit of {_LONGEST_LINE:,} characters."
            )
    separator = _separator(lines)
    head = [split_line(line, separator, source, n) for n, line in zip(numbers, lines[:_HEAD])]
    start = _first_data_row(
        head, has_outputs, skip=bool(lines) and _is_underlined(text, numbers[0])
    )
    if start is None:
        raise GatebrainError(f"{source}: found no rows of numbers or bits (0/1, true/false, T/F).")
    check_size(source, rows=len(lines) - start)
    header = _header(head[:start], head[start], numbers, separator, source)
    columns = split_columns(lines[start:], numbers[start:], separator, source)
    if header and any(header[len(columns) :]):
        cause = f"there are {len(header)} column names, but the rows have {len(columns)} cells."
        raise error_at(source, numbers[start - 1], cause)
    if header:
        header = (header + [""] * len(columns))[: len(columns)]
    return Layout(header, columns, numbers[start:])


def _meaningful_lines(text: str) -> tuple[list[int], list[str]]:
    """The lines that are not blank, comments or rules, with their numbers."""
    if any(mark in text for mark in "#%/`"):
        # "#," begins a header whose first column numbers the rows.
        text = re.sub(rf"(?m)^[ \t]*(?!{_CELL_ERROR})(#(?![,;\t]\S)|%|//|```).*", "", text)
        text = re.sub(r"(?m)(?<=[-01xX \t])[#%][^\n\"]{0,1000}$", _without_comment, text)
    lines = text.split("\n")
    _join_wrapped_cells(lines)
    numbers = [
        number
        for number, line in enumerate(lines, 1)
        if (line and line[-1] not in _FILLER)
        or line.lstrip(_FILLER)
        or not _NOT_A_ROW.fullmatch(line)
    ]
    return numbers, [lines[number - 1] for number in numbers]


def _join_wrapped_cells(lines: list[str]) -> None:
    """A spreadsheet quotes a column name that has a line break in it. Put it on one line."""
    odd = [n for n, line in enumerate(lines[:_HEAD]) if line.count('"') % 2]
    for first, last in zip(odd[0::2], odd[1::2]):
        if re.search(r'(^|[,;\t])"[^"]*$', lines[first][-1000:]):
            lines[first : last + 1] = [""] * (last - first) + [" ".join(lines[first : last + 1])]


def _is_underlined(text: str, number: int) -> bool:
    """Words with a rule below them are a header or a title, even if they look like bits."""
    line, below, *_ = [*text[:100_000].split("\n", number + 1)[number - 1 :], "", ""]
    return any(map(str.isalpha, line)) and re.match(r"[ |:]*[-~=]{3}[-~=|:+ ]*$", below) is not None


def _without_comment(match: re.Match[str]) -> str:
    """Nothing, unless the # or % belongs to a cell, as in "50%,1" or "pin #2,out"."""
    text, start = match[0], match.start()
    if re.match(rf"[#%]\s*[,;|)\t]|%\s*$|{_CELL_ERROR}", text):
        return text
    before = match.string[match.string.rfind("\n", 0, start) + 1 : start].strip()
    has_cells = re.search(r"^\||[,;]", before) or ("|" not in before and re.search("[,;]", text))
    last = re.split(r"[,;|\s]", before.rstrip("| "))[-1]
    return text if has_cells and not is_value(last) else ""


def _separator(lines: list[str]) -> str:
    sample = lines[:_HEAD][-20:]
    sample = sample[len(sample) // 2 :]  # clear of any title
    for separator, least in (("\t", 1), (";", 1), (",", 1), ("|", 2)):
        if 2 * sum(line.strip().count(separator) >= least for line in sample) > len(sample):
            if separator == "\t" and all("|" in line or " \t" in line for line in sample):
                break  # tabs that only line up typed text
            return separator
    return " "


def _filled(row: list[str]) -> list[str]:
    return [cell for cell in row if cell not in ("", "|")]


def _first_data_row(head: list[list[str]], has_outputs: bool, skip: int) -> int | None:
    rows = list(map(_filled, head))
    if not rows:
        return None
    usual = Counter(map(len, rows[::-1])).most_common(1)[0][0]
    last_cells = Counter(row[-1] for row in rows if row)
    last_values = sum(count for cell, count in last_cells.items() if is_value(cell))
    has_classes = has_outputs and 2 * last_values < len(rows)
    for index, row in enumerate(rows):
        if not row or index < skip:
            continue
        numbers = sum(is_value(cell) and any(map(str.isdigit, cell)) for cell in row)
        after_vectors = index > 0 and any(map(VECTOR.fullmatch, rows[index - 1]))
        if after_vectors and all(map(_HEX.fullmatch, row)):
            return index
        if all(map(is_value, row)):
            below_header = index > 0 and len(rows[index - 1]) == usual
            is_title = len(row) == 1 < usual  # a lone number above the table
            if below_header or not (is_title or _are_letter_names(row, rows[index + 1 :])):
                return index
        elif len(row) == usual or (len(row) == usual - 1 and numbers > 1):
            labelled = has_classes and len(row) > 1 and all(map(is_value, row[:-1]))
            if labelled and (numbers or last_cells[row[-1]] > 1):
                return index
            if 2 * numbers >= len(row) and not (index == 0 and _counts_up(row[:-1])):
                return index  # a row with a slip in it, which must not pass for the header
    return None


def _are_letter_names(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row such as "x, F" names the columns, because the rows below it use digits."""
    letters = {cell.lower() for cell in row}
    return (
        len(set(row)) == len(row)
        and letters <= {"x", "t", "f"}
        and letters != {"x"}
        and bool(below)
        and not any(cell.lower() in ("t", "f") for other in below for cell in other)
    )


def _counts_up(cells: list[str]) -> bool:
    """Whether these are numbered column names, as in "0,1,2,3,label"."""
    return len(cells) > 2 and any(
        cells == [str(first + n) for n in range(len(cells))] for first in (0, 1)
    )


def _header(
    above: list[list[str]], data: list[str], numbers: list[int], separator: str, source: str
) -> list[str] | None:
    """The column names, if the last row above the data holds them rather than a title."""
    if not above:
        return None
    names, width = above[-1], len(_filled(data))
    line = numbers[len(above) - 1]
    if separator == " " and len(_filled(names)) == width:
        if "|" in data and "|" not in names:
            return [*names[: data.index("|")], "|", *names[data.index("|") :]]
    elif separator == " " and "|" not in names:
        if len(_filled(names)) > width and all(len(name) <= 2 for name in names):
            return names  # too many names, which the caller reports
        return None
    elif len(_filled(names)) <= 1 < width and (names[0] or width > 2):
        return None
    elif len(names) < max(n for n, cell in enumerate(data, 1) if cell):
        cause = (
            f"there are {counted(len(names), 'column name')}, but the rows have {len(data)} cells."
        )
        raise error_at(source, line, cause)
    twin = len(above) > 1 and numbers[len(above) - 2] == line - 1 and separator != " "
    if twin and len(_filled(above[-2])) >= max(2, len(_filled(names))):
        raise GatebrainError(
            f"{source}, lines {line - 1} and {line}: both look like column names. Keep one of them."
        )
    return names
