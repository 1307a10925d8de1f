"""Plain text whose cells are parted by commas, semicolons, tabs, bars or spaces."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from gatebrain.errors import error_at
from gatebrain.tables.reader import words
from gatebrain.tables.reader.cells import HEAD_ROWS, Cells, Grid, columns_of
from gatebrain.tables.table import MAX_COLUMNS, MAX_ROWS, Array, check_size

LONGEST_LINE = 100_000
_BARS = str.maketrans(dict.fromkeys("│┃║", "|"))
_FILLER = ' \t,;|\xa0"~=-:+_*'
_RULE = re.compile(r"[\s|:+]*[-~=_]{2}[-~=_|:+*\s]*|[\s|]*:-[-|:\s]*|(\|\s*-\s*)+\|\s*|\*{3,}")
_EMPTY = re.compile(r'(?:[\s,;|]|"")*+')
_CELL_ERROR = r"#(?:N/A|[A-Z/0]+[!?]|#+[,;\t])"  # a spreadsheet's #REF!, which is no comment


def delimited_grid(text: str, source: str, first_line: int = 1) -> Grid:
    lines = _without_comments(text).split("\n")
    _join_wrapped_names(lines)
    rules = [n for n, line in enumerate(lines[:HEAD_ROWS]) if _is_rule(line[:LONGEST_LINE])]
    is_row = np.fromiter(map(_is_row, lines), bool, len(lines))
    numbers = np.flatnonzero(is_row) + first_line
    lines = [line for line, keep in zip(lines, is_row.tolist()) if keep]
    if len(lines) > MAX_ROWS + HEAD_ROWS:
        check_size(source, rows=len(lines))
    for number, line in zip(numbers, lines[:HEAD_ROWS]):
        if len(line) > LONGEST_LINE:
            raise error_at(
                source, int(number), f"longer than the limit of {LONGEST_LINE:,} characters."
            )
    separator = _separator(lines[:HEAD_ROWS])
    if separator == "|":
        if "`" in text or "**" in text:  # Markdown's code and bold
            lines = [re.sub(r"`|\*\*(?=\w)|(?<=\w)\*\*", "", line) for line in lines]
        lines = [line.strip().removeprefix("|").removesuffix("|") for line in lines]
    elif separator == " " and "|" in text:
        lines = [line.replace("|", " | ") for line in lines]
    head = [
        [cell.strip() for cell in row]
        for row in _split(lines[:HEAD_ROWS], numbers, separator, source)
    ]
    underlined = next(
        (n for n, line in enumerate(numbers[:5]) if line + 1 - first_line in rules), None
    )
    columns = partial(_columns, lines, numbers, head, separator, source)
    return Grid(head, numbers, columns, underlined, is_spaced=separator == " ")


def rows_under(
    is_header: Callable[[list[str]], bool], text: str, source: str, separators: str = ",;\t|"
) -> list[tuple[int, list[str]]]:
    """A header and the rows below it, with their lines. The header shows what parts the cells."""
    lines = text.split("\n")
    numbers = [n for n, line in enumerate(lines, 1) if _is_row(line) and line[:3] != "```"]
    lines = [lines[number - 1] for number in numbers]
    for start, line in enumerate(lines[:HEAD_ROWS]):
        for separator in sorted(separators, key=lambda mark: mark not in line):
            if is_header([cell.strip(' "') for cell in line.split(separator)]):
                rows = _split(lines[start:], np.array(numbers[start:]), separator, source)
                return [
                    (n, [cell.strip() for cell in row]) for n, row in zip(numbers[start:], rows)
                ]
    return []


def _is_rule(line: str) -> bool:
    return not line.strip(_FILLER) and _RULE.fullmatch(line) is not None


def _is_row(line: str) -> bool:
    return bool(line.strip(_FILLER)) or not (_EMPTY.fullmatch(line) or _RULE.fullmatch(line))


def _without_comments(text: str) -> str:
    """Blanks out comments, and the other lines that programs print around a table."""
    if not text.isascii():
        text = re.sub(r"(?m)^[ \t]*[\u2500-\u257f][\s\u2500-\u257f]*?$", "---", text).translate(
            _BARS
        )
    if text.rstrip().endswith(" columns]"):  # pandas
        text = text.rstrip().rpartition("\n")[0]
    if any(mark in text for mark in "#%/`"):
        # "#," begins a header whose first column numbers the rows.
        text = re.sub(rf"(?m)^[ \t]*(?!{_CELL_ERROR})(#(?![,;\t]\S)|%|//|```).*", "", text)
        text = re.sub(r"(?m)(?<=[-01xX \t])[#%][^\n\"]{0,1000}$", _without_comment, text)
    return text


def _without_comment(match: re.Match[str]) -> str:
    """Nothing, unless the # or % belongs to a cell, as in "50%,1" or "pin #2,out"."""
    text, start = match[0], match.start()
    if re.match(rf"[#%]\s*[,;|)\t]|%\s*$|{_CELL_ERROR}", text):
        return text
    before = match.string[match.string.rfind("\n", 0, start) + 1 : start].strip()
    has_cells = re.search(r"^\||[,;]", before) or ("|" not in before and re.search("[,;]", text))
    last = re.split(r"[,;|\s]", before.rstrip("| "))[-1]
    return text if has_cells and not words.is_value(last) else ""


def _join_wrapped_names(lines: list[str]) -> None:
    """A spreadsheet quotes a column name that has a line break in it. Put it on one line."""
    odd = [n for n, line in enumerate(lines[:HEAD_ROWS]) if line.count('"') % 2]
    for first, last in zip(odd[0::2], odd[1::2]):
        if re.search(r'(^|[,;\t])"[^"]*$', lines[first][-1000:]):
            lines[first : last + 1] = [""] * (last - first) + [" ".join(lines[first : last + 1])]


def _separator(lines: list[str]) -> str:
    sample = lines[-20:]
    sample = sample[len(sample) // 2 :]  # clear of any title
    for separator, least in (("\t", 1), (";", 1), (",", 1), ("|", 2)):
        if 2 * sum(line.strip().count(separator) >= least for line in sample) > len(sample):
            if separator == "\t" and all(map(_is_lined_up, sample)):
                break  # tabs that only line up typed text
            is_grouped = all(re.search(r"\|[01xX ]*[01xX] +[01xX]", f"|{line}") for line in sample)
            return " " if separator == "|" and is_grouped else separator  # | 0 1 | 1 0 |
    return " "


def _is_lined_up(line: str) -> bool:
    """Whether something other than its tabs parts its cells: bars, or spaces between numbers."""
    start = line.partition("\t")[0].split()
    are_numbers = all(words.is_number(cell) or cell in words.GAPS for cell in start)
    return "|" in line or " \t" in line or (len(start) > 1 and are_numbers)


def _split(lines: list[str], numbers: Array, separator: str, source: str) -> Iterator[list[str]]:
    if separator in " |":
        yield from (line.split("|") if separator == "|" else _spaced_cells(line) for line in lines)
        return
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for count, row in enumerate(reader):
            if reader.line_num > count + 1:
                raise error_at(source, numbers[count], 'a " is opened and not closed.')
            yield row
    except csv.Error as error:
        raise error_at(source, numbers[reader.line_num - 1], f"{error}.") from None


def _spaced_cells(line: str) -> list[str]:
    if '"' not in line:
        return line.split()
    return [in_quotes or plain for in_quotes, plain in re.findall(r'"([^"]*)"|(\S+)', line)]


def _columns(
    lines: list[str],
    numbers: Array,
    head: list[list[str]],
    separator: str,
    source: str,
    start: int,
    header: list[str],
) -> list[Cells | Array]:
    if len(lines) > HEAD_ROWS:
        with suppress(ValueError):
            return _columns_by_numpy(lines[start:], head[start:], header, separator)
    rows = _split(lines[start:], numbers[start:], separator, source)
    return list(columns_of(rows, numbers[start:], source))


def _columns_by_numpy(
    lines: list[str], sample: list[list[str]], header: list[str], separator: str
) -> list[Cells | Array]:
    """Several times quicker than the csv module, if the rest of the file is like its start."""
    if len(sample[0]) > MAX_COLUMNS or any(
        ('"' if separator == " " else ' "') in line for line in lines[:HEAD_ROWS]
    ):
        raise ValueError
    has_vectors = any("[" in name for name in header)  # whose digits may be hex
    raw = [line.split(separator.strip(" ") or None) for line in lines[: len(sample)]]
    types = []
    for cells, typed in zip(zip(*sample), zip(*raw)):
        texts = set(cells)
        is_numbers = all(words.is_number(t) and "," not in t for t in texts) and not has_vectors
        longest = max(map(len, cells + typed))
        if is_numbers and not all(map(words.as_digits, texts)):
            types.append("f8")
        else:
            types.append("S2" if longest == 1 else f"S{longest + 4}")
    rows = np.loadtxt(
        lines,
        [(str(n), kind) for n, kind in enumerate(types)],
        comments=None,
        delimiter=separator.strip(" ") or None,
        quotechar=None if separator in " |" else '"',
        encoding="latin-1",
    )
    if len(rows) != len(lines):
        raise ValueError
    return [_cells(rows[str(n)].copy()) for n in range(len(types))]


def _cells(column: Array) -> Cells | Array:
    if column.dtype.kind == "f":
        if np.isinf(column).any():
            raise ValueError
        return column
    if np.strings.str_len(column).max() == column.itemsize:  # a cell may have been cut short
        raise ValueError
    if column.itemsize > 2 and column[0].startswith(b" "):
        column = np.strings.strip(column)
        column = column.astype(f"S{np.strings.str_len(column).max() + 1}")
    if column.itemsize == 2:  # as small numbers, they can be counted and need not be sorted
        keys = column.view(np.uint16)
        distinct = np.flatnonzero(np.bincount(keys)).astype(np.uint16)
        places = np.zeros(2**16, np.min_scalar_type(len(distinct)))
        places[distinct] = np.arange(len(distinct))
        texts, codes = distinct.view("S2").tolist(), places[keys]
    else:
        distinct, codes = np.unique(column, return_inverse=True)
        texts, codes = distinct.tolist(), codes.astype(np.min_scalar_type(len(distinct)))
    return Cells([text.decode("latin-1") for text in texts], codes)
