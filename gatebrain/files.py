"""Reading files within a size limit, and writing them atomically."""

import glob
import io
import os
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from gatebrain.errors import AlreadyExists, GatebrainError, shortened

PathLike = str | os.PathLike[str]
MEGABYTE = 2**20
MAX_TEXT_BYTES = 128 * MEGABYTE

# Among all the encodings that there are, a short file's few accents fit too many.
_ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1250",
    "cp1251", "cp932", "gb18030",
)  # fmt: skip

# Endings that promise a format. A file that has one, and holds something else, will not open.
_FORMAT_ENDINGS = """
    .bench .blif .circ .csv .dig .doc .docx .gif .gz .h5 .hdl .htm .html .ipynb .jpeg .jpg .json
    .md .npy .npz .ods .odt .onnx .pdf .pkl .pla .png .pptx .prog .pt .py .rtf .sv .svg .tex .toml
    .tsv .v .xls .xlsx .xml .yaml .yml .zip
""".split()  # noqa: SIM905


@contextmanager
def reporting(action: str, path: PathLike) -> Iterator[None]:
    """Turn the operating system's refusals into our own error."""
    try:
        yield
    except (OSError, ValueError, RuntimeError) as error:  # also a NUL in a path, a loop of links
        reason = getattr(error, "strerror", None) or error
        raise GatebrainError(f"Cannot {action} {shortened(str(path), 200)}: {reason}.") from None


def expand(path: PathLike) -> Path:
    """`path` with ~ spelt out. Unlike Path.expanduser, this leaves an unknown ~name alone."""
    with reporting("use", path):
        return Path(os.path.expanduser(path))  # noqa: PTH111


def destination(path: PathLike, *endings: str) -> Path:
    """Where to write a file whose usual endings are `endings`, from the path as it was typed."""
    typed = os.fspath(path)
    if os.path.basename(typed) in ("", ".", ".."):  # noqa: PTH119  (Path would drop a final /)
        raise GatebrainError(
            f"Cannot write {shortened(typed, 200)}: that names a folder. Add a file's name."
        )
    if "\n" in typed:
        raise GatebrainError("A file's name must be one line.")
    ending = Path(typed).suffix.lower()
    if ending in _FORMAT_ENDINGS and ending not in endings:
        raise GatebrainError(
            f"Cannot write {shortened(typed, 200)}: this is not a {ending} file. "
            f"End its name in {' or '.join(endings)}."
        )
    return expand(typed)


def is_file(path: PathLike) -> bool:
    """Whether there is something to read at `path`. Text that cannot be a path gives False."""
    return os.path.exists(path) and not os.path.isdir(path)  # noqa: PTH110, PTH112


def matching(names: Iterable[str]) -> list[str]:
    """`names`, with each pattern such as *.json replaced by its files. Windows's shells do not."""
    found = []
    for name in names:
        is_pattern = ("*" in name or "?" in name) and not is_file(name)
        pattern = str(expand(name)).replace("[", "[[]") if is_pattern else ""
        found += sorted(glob.glob(pattern)) or [name]  # noqa: PTH207
    return found


def read_bytes(path: Path, limit: int) -> bytes:
    with reporting("read", path), path.open("rb") as file:
        status = os.fstat(file.fileno())
        if status.st_size <= limit:
            # A pipe has no size until it has been read.
            data = file.read() if stat.S_ISREG(status.st_mode) else file.read(limit + 1)
            if len(data) <= limit:
                return data
    raise GatebrainError(f"{path} is too large: the limit is {limit // MEGABYTE} MB.")


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    """The text of a file in any common encoding, with \\n for every line end."""
    import chardet

    data = read_bytes(path, limit)
    if not data.strip():
        raise GatebrainError(f"{path} is empty.")
    found = chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        raise GatebrainError(f"{path} is not a text file. Save it as plain text or CSV.")
    return io.TextIOWrapper(io.BytesIO(data), found["encoding"], "replace").read()


def check_writable(path: Path, overwrite: bool) -> None:
    """Raise what `write` would, so that no work is done for a file that cannot be kept."""
    with reporting("write", path):
        if path.exists() and not path.is_file():
            raise GatebrainError(f"Cannot write {path}: it is a folder or a device, not a file.")
        if path.exists() and not overwrite:
            raise _already_exists(path)
        folder = path.resolve().parent
        if not folder.is_dir():
            raise GatebrainError(f"Cannot write {path}: there is no folder {folder}.")
        if not os.access(folder, os.W_OK):
            raise GatebrainError(f"Cannot write {path}: {folder} is read-only.")


@contextmanager
def writing(path: Path, overwrite: bool = False) -> Iterator[BinaryIO]:
    """A file to write into, which appears at `path` only once it is whole."""
    check_writable(path, overwrite)
    with reporting("write", path):
        target = path.resolve()
        draft = target.with_name(f".gatebrain-{os.urandom(8).hex()}.tmp")
        try:
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            with suppress(OSError):
                draft.chmod(target.stat().st_mode)
            move(draft, target, overwrite)
        finally:
            draft.unlink(missing_ok=True)


def write(path: Path, content: str | bytes, overwrite: bool = False) -> Path:
    """Write all of `content` or none of it, and return the file's full path."""
    with writing(path, overwrite) as file:
        file.write(content.encode() if isinstance(content, str) else content)
    return path.resolve()


def write_folder(folder: Path, contents: Mapping[str, str], overwrite: bool = False) -> None:
    """Write several files by their paths within `folder`. If one cannot be, none is."""
    paths = {folder / name: content for name, content in contents.items()}
    for parent in {path.parent for path in paths}:
        with reporting("create", parent):
            parent.mkdir(parents=True, exist_ok=True)
    for path in paths:
        check_writable(path, overwrite)
    for path, content in paths.items():
        write(path, content, overwrite)


def move(source: Path, target: Path, overwrite: bool) -> None:
    """Rename in one step. Of two writers that may not overwrite, only one succeeds."""
    try:
        if overwrite:
            source.replace(target)
        else:
            _move_to_unused(source, target)
    except FileExistsError:
        raise _already_exists(target) from None


def _move_to_unused(source: Path, target: Path) -> None:
    if sys.platform == "win32":
        source.rename(target)  # on Windows, this never replaces a file
        return
    try:
        os.link(source, target, follow_symlinks=False)
    except FileExistsError:
        raise
    except OSError:  # FAT memory sticks have no hard links, so writers take turns instead
        import fcntl

        folder = os.open(target.parent, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            if os.path.lexists(target):
                raise FileExistsError from None
            source.rename(target)
        finally:
            os.close(folder)
    else:
        source.unlink()


def write_beside(path: Path, label: str, content: str | bytes) -> Path:
    """Write under the first unused name like NAME-label.ext or NAME-label-2.ext."""
    name, number = f"{path.stem}-{label}", 1
    while True:
        try:
            return write(path.with_stem(name), content)
        except AlreadyExists:
            number += 1
            name = f"{path.stem}-{label}-{number}"


def _already_exists(path: Path) -> AlreadyExists:
    return AlreadyExists(
        f"{path.absolute()} already exists. Choose another name, "
        "or replace it with --force (in Python, overwrite=True)."
    )
