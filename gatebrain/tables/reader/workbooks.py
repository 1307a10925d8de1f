"""The sheets of an .xlsx workbook."""

import io
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

from gatebrain import files
from gatebrain.errors import GatebrainError
from gatebrain.tables.reader.cells import Grid

MOST_CELLS = 2**23  # a sheet is held as a full rectangle, empty cells and all


def sheets_of(path: Path) -> list[Grid]:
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
    grids = [
        _grid(cells, f"{path}, sheet {name}", f"sheet '{name}'") for name, cells in sheets.items()
    ]
    if not any(grid.head for grid in grids):
        raise GatebrainError(f"{path} is empty.")
    return [grid for grid in grids if grid.head]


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


def _grid(cells: Sequence[Sequence[object]], source: str, place: str) -> Grid:
    typed = [list(map(_text, row)) for row in cells]
    lines = [number for number, row in enumerate(typed, 1) if any(row)]
    margin = min((next(n for n, c in enumerate(typed[line - 1]) if c) for line in lines), default=0)
    return Grid.of([typed[line - 1][margin:] for line in lines], lines, source, place=place)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return " ".join(str(cell).split())
