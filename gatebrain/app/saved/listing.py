"""Saved brains as lines of a list."""

from rich.cells import set_cell_size

from gatebrain.errors import shortened
from gatebrain.storage.folder import SavedBrain

OTHER_COLUMNS = 61


def header_line(name_width: int) -> str:
    return _line("name", name_width, "table", "shape", "right", "epochs", "saved")


def entry_line(entry: SavedBrain, name_width: int) -> str:
    if entry.problem:
        cause = entry.problem.removeprefix(f"{entry.path} ")
        return f"{_padded(entry.name, name_width)}  ✗ {cause}"
    if entry.saved is None:
        return f"{_padded(entry.name, name_width)}  reading…"
    score = f"{entry.rows_right}/{entry.rows}{' ✓' if entry.learned else '  '}"
    if entry.typical_error is not None:
        score = f"±{entry.typical_error:.3g}  "
    shape, saved = "-".join(map(str, entry.shape)), f"{entry.saved:%Y-%m-%d %H:%M}"
    return _line(entry.name, name_width, entry.table, shape, score, f"{entry.epochs:,}", saved)


def _line(
    name: str, width: int, table: str, shape: str, score: str, epochs: str, saved: str
) -> str:
    return (
        f"{_padded(name, width)}  {_padded(table, 11)} {shape:10} {score:>10} {epochs:>7}  {saved}"
    )


def _padded(text: str, width: int) -> str:
    width = max(width, 4)
    return set_cell_size(shortened(text, width), width)
