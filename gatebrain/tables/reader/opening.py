"""From a file of any kind to the one table in it."""

from collections.abc import Set
from pathlib import Path

from gatebrain import files
from gatebrain.errors import AmbiguousTable, GatebrainError, shortened
from gatebrain.tables.logisim import without_unlisted
from gatebrain.tables.reader.cells import Grid, RawTable
from gatebrain.tables.reader.documents import grids_in
from gatebrain.tables.reader.header import has_rows_and_columns, holds_values, sheet_of

_SAVE_AS = "Open it in a spreadsheet, and save it as .xlsx or CSV."
_TYPE_IT = "Copy the table into a spreadsheet or a text file, and save that as CSV."
_OTHER_KINDS = {
    ".circ": "a Logisim circuit. In Logisim, choose Project > Analyze Circuit, then Export Table.",
    ".dig": "a Digital circuit. In Digital, choose Analysis > Analysis, then File > Export > CSV.",
    ".cv": "a CircuitVerse project. " + _TYPE_IT,
    ".json .ipynb": "JSON, not a table. For a brain use --brain, and for a recipe --recipe.",
    ".bench .hdl .v .sv .blif .vhd .vhdl": "a circuit, not a table. See `gatebrain circuit`.",
    ".png .jpg .jpeg .gif .bmp .webp .heic .svg .tif .tiff": "an image. " + _TYPE_IT,
    ".pdf": "a PDF. " + _TYPE_IT,
    ".doc .docx .odt .rtf .pptx .html .htm": "a document. " + _TYPE_IT,
    ".xls .xlsb .ods .numbers": "a workbook of a kind that gatebrain does not read. " + _SAVE_AS,
    ".zip .gz .7z .rar": "an archive. Unpack it first.",
}


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm")


def read_text(path: Path) -> str:
    for endings, kind in _OTHER_KINDS.items():
        if path.suffix.lower() in endings.split():
            raise GatebrainError(f"{path} is {kind}")
    return files.read_text(path)


def grids_of(path: Path, text: str | None) -> list[Grid]:
    """`text` is None for a workbook."""
    if text is None:
        from gatebrain.tables.reader.workbooks import sheets_of

        return sheets_of(path)
    return grids_in(without_unlisted(text), str(path), path.suffix.lower() in (".md", ".markdown"))


def chosen_sheet(
    grids: list[Grid], source: str, pick: int | None, known: Set[str] = frozenset()
) -> RawTable:
    """Of several tables, the only one with values in it, or the one that the user picks.

    `known` are words that are sure to be data, and so no column names.
    """
    likely = [n for n, grid in enumerate(grids, 1) if holds_values(grid)]
    likely = likely or [n for n, grid in enumerate(grids, 1) if has_rows_and_columns(grid)]
    if len(grids) == 1 and pick in (None, 1):
        return sheet_of(grids[0], source, known)
    if pick is None and len(likely) != 1:
        readings = {str(n): _description(grids[n - 1]) for n in likely or range(1, len(grids) + 1)}
        raise AmbiguousTable(f"{source} holds several tables. Which one?", "pick", readings)
    number = likely[0] if pick is None else pick
    if not 1 <= number <= len(grids):
        raise GatebrainError(f"{source}: --pick must be from 1 to {len(grids)}, not {number}.")
    sheet = sheet_of(grids[number - 1], source, known)
    sheet.notes.insert(
        0, f"It holds {len(grids)} tables. This is the one at {grids[number - 1].place}."
    )
    return sheet


def _description(grid: Grid) -> str:
    names = " ".join(grid.head[0]) if grid.head else ""
    return f"{shortened(grid.place, 44)}: {shortened(names, 30)}"
