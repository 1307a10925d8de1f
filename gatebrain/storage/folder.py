"""The folder of saved brains, and the names they are kept under."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from gatebrain import files
from gatebrain.brains.brain import Brain
from gatebrain.errors import GatebrainError, printable, quoted, unknown
from gatebrain.nn import Part
from gatebrain.storage import brain_file

MAX_NAME_BYTES = 200


class SavedBrain(NamedTuple):
    """What a list shows of one file. The weights are not kept, so a long list stays small."""

    path: Path
    problem: str | None = None
    saved: datetime | None = None
    table: str = ""
    shape: tuple[int, ...] = ()
    rows: int = 0
    rows_right: int = 0
    learned: bool = False
    epochs: int = 0
    typical_error: float | None = None

    @property
    def name(self) -> str:
        return printable(self.path.stem)


class Stamp(NamedTuple):
    """Enough to tell, without reading a file, whether it has changed."""

    size: int = 0
    modified: int = 0
    inode: int = 0


def brain_folder() -> Path:
    if chosen := os.environ.get("GATEBRAIN_DIR"):
        return files.expand(chosen).absolute()
    if (here := Path("saved_weights")).is_dir():
        return here.absolute()
    from platformdirs import user_data_path

    return user_data_path("gatebrain", appauthor=False) / "saved_weights"


def created_folder() -> Path:
    with files.reporting("create", folder := brain_folder()):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def is_path(where: files.PathLike) -> bool:
    if not isinstance(where, str):
        return True
    return "/" in where or os.sep in where or where.lower().endswith(".json")


def locate(where: files.PathLike) -> Path:
    return files.expand(where) if is_path(where) else brain_folder() / f"{where}.json"


def short_form(path: Path) -> str:
    """What to type for the brain at `path`: its name if that leads there, else the whole path."""
    is_in_folder = not is_path(path.stem) and os.path.realpath(locate(path.stem)) == str(path)
    return path.stem if is_in_folder else str(path)


def checked_name(name: str) -> str:
    """Refuse a name that would leave the folder, or could not be copied to another system."""
    from pathvalidate import is_valid_filename

    valid = name == printable(name) and is_valid_filename(name, "universal", max_len=MAX_NAME_BYTES)
    if not valid or name.startswith("."):
        raise GatebrainError(
            f"{quoted(name)} cannot be a brain's name. Use up to {MAX_NAME_BYTES} letters, digits, "
            'spaces or dashes, with none of / \\ : * ? " < > | and no dot first.'
        )
    return name.removesuffix(".json")


def prepare(where: files.PathLike, overwrite: bool) -> Path:
    """The path that a save would write, once it is known that it could."""
    if is_path(where):
        path = files.destination(where, ".json")
    else:
        checked_name(str(where))
        path = created_folder() / f"{where}.json"
    files.check_writable(path, overwrite)
    return path


def save(brain: Brain, where: files.PathLike, overwrite: bool = False) -> Path:
    """Save to a path, or under a name in the folder of saved brains. Returns the full path."""
    return files.write(prepare(where, overwrite), brain_file.dumps(brain), overwrite)


def save_beside(brain: Brain, path: Path, label: str) -> Path:
    """Save under the first unused name like NAME-label.json."""
    return files.write_beside(path.with_suffix(".json"), label, brain_file.dumps(brain))


def load(where: files.PathLike, parts: Iterable[Part] = ()) -> Brain:
    """Load a brain from a path, or by its name in the folder of saved brains.

    `parts` are any activations, losses or optimisers of your own that it was trained with.
    """
    parts = list(parts) if isinstance(parts, Iterable) else [parts]
    if not all(isinstance(part, Part) for part in parts):
        raise GatebrainError("parts is a list of your own parts, such as [Sine()].")
    path = locate(where)
    if not is_path(where) and not files.is_file(path):
        problem = unknown("brain", where, [saved.stem for saved in saved_paths()])
        raise GatebrainError(f"{problem} (Looked in {path.parent}.)")
    return brain_file.read(path, parts)


def saved_paths() -> list[Path]:
    with files.reporting("list", brain_folder()):
        return sorted(brain_folder().glob("*.json"), key=lambda path: path.name.casefold())


def stamps() -> dict[Path, Stamp]:
    found = dict.fromkeys(saved_paths(), Stamp())
    for path in found:
        with suppress(OSError):
            status = path.stat()
            found[path] = Stamp(status.st_size, status.st_mtime_ns, status.st_ino)
    return found


def entry(path: Path) -> SavedBrain:
    try:
        with files.reporting("read", path):
            if not path.is_file():
                raise GatebrainError(f"{path} is not a file.")
            saved = datetime.fromtimestamp(path.stat().st_mtime)
        brain = brain_file.read(path)
    except GatebrainError as error:
        return SavedBrain(path, str(error))
    facts = brain.score.rows, brain.score.rows_right, brain.learned, brain.epochs
    return SavedBrain(
        path, None, saved, brain.table.name, brain.shape, *facts, brain.score.typical_error
    )


def entries() -> Iterator[SavedBrain]:
    return map(entry, saved_paths())


def rename(path: Path, target: Path, overwrite: bool = False) -> Path:
    with files.reporting("rename", path):
        if os.path.lexists(target) and path.name.casefold() == target.name.casefold():
            # Where letter case is ignored, a new spelling of the name is the same file.
            overwrite = overwrite or os.path.samestat(path.lstat(), target.lstat())
        if path.is_symlink() and path != target and target.exists() and target.samefile(path):
            raise GatebrainError(
                f"{path.name} is only a link to the brain in {target.name}, and would destroy it "
                "by taking its name. Delete the link instead."
            )
        files.move(path, target, overwrite)
    return target


def delete(path: Path) -> None:
    with files.reporting("delete", path):
        path.unlink()
