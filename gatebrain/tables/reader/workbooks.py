"""The sheets of an .xlsx workbook."""

import io
import re
import zipfile
from pathlib import Path

from gatebrain import files
from gatebrain.errors import GatebrainError
from gatebrain.tables.reader.cells import Grid

MOST_CELLS = 2**23  # a sheet is held as a full rectangle, empty cells and all


def sheets_of(path: Path) -> list[Grid]:
    grids = []
    for name, rows in rows_of(path).items():
        margin = min(next(n for n, cell in enumerate(row) if cell) for _, row in rows)
        cells, lines = [row[margin:] for _, row in rows], [line for line, _ in rows]
        grids.append(Grid.of(cells, lines, f"{path}, sheet {name}", place=f"sheet '{name}'"))
    return grids


def rows_of(path: Path) -> dict[str, list[tuple[int, list[str]]]]:
    """For each sheet with something on it, the rows that hold anything, with their numbers."""
    from python_calamine import CalamineError, CalamineWorkbook

    data = files.read_bytes(path, files.MAX_TEXT_BYTES)
    try:
        _check_size(data, path)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(False)
            for name in book.sheet_names
        }
    except (CalamineError, zipfile.BadZipFile, EOFError, ValueError, OSError, RuntimeError):
        raise GatebrainError(
            f"{path} is not a workbook that can be read: it may be damaged or have a password. "
            "Save it again as .xlsx or CSV."
        ) from None
    found = {}
    for name, cells in sheets.items():
        typed = (list(map(_text, row)) for row in cells)
        if rows := [(number, row) for number, row in enumerate(typed, 1) if any(row)]:
            found[name] = rows
    if not found:
        raise GatebrainError(f"{path} is empty.")
    return found


def _check_size(data: bytes, path: Path) -> None:
    """A small workbook can stand for a huge one: it is packed, and one far cell stretches it."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > 4 * files.MAX_TEXT_BYTES:
            raise GatebrainError(f"{path} is too large once unpacked. Save the table as CSV.")
        for name in archive.namelist():
            if "sheet" in name.lower() and name.endswith(".xml"):
                filled = re.findall(
                    rb'<(?:\w+:)?c [^>]*?r="([A-Z]{1,3})(\d{1,9})"[^>/]*>', archive.read(name)
                )
                letters = max(
                    (column for column, _ in filled), key=lambda c: (len(c), c), default=b""
                )
                width = sum((letter - 64) * 26**n for n, letter in enumerate(reversed(letters)))
                if width * max((int(row) for _, row in filled), default=0) > MOST_CELLS:
                    raise GatebrainError(
                        f"{path} has a sheet that spans more than the limit of {MOST_CELLS:,} "
                        "cells. Save the table as CSV."
                    )


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return " ".join(str(cell).split())
