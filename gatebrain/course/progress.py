"""How far the student has come in each lesson, kept beside the saved brains."""

from codecs import BOM_UTF8
from pathlib import Path

import msgspec

from gatebrain import files
from gatebrain.errors import GatebrainError
from gatebrain.storage.folder import brain_folder, created_folder

FILE_NAME, FORMAT = "course.progress", 1


class Bookmark(msgspec.Struct):
    """Where a lesson was left, from step 0. Once finished, it stays so when it is taken again."""

    step: int = 0
    finished: bool = False


class _ProgressFile(msgspec.Struct):
    """The file of bookmarks, each under its lesson's name or path."""

    format: int
    lessons: dict[str, Bookmark]


def _path() -> Path:
    return brain_folder() / FILE_NAME


def bookmarks() -> dict[str, Bookmark]:
    if not files.is_file(_path()):
        return {}
    try:
        data = files.read_bytes(_path(), files.MEGABYTE).removeprefix(BOM_UTF8)
        kept = msgspec.json.decode(data, type=_ProgressFile)
    except msgspec.DecodeError as error:
        raise GatebrainError(f"Cannot use {_path()}: {error}. Delete it to start afresh.") from None
    if kept.format != FORMAT:
        raise GatebrainError(f"{_path()} is from a newer gatebrain, so it is left as it is.")
    return kept.lessons


def keep(name: str, step: int, finished: bool = False) -> None:
    """The file is read again first, since another window may have changed it."""
    lessons = bookmarks()
    lessons[name] = Bookmark(step, finished or lessons.get(name, Bookmark()).finished)
    created_folder()
    files.write(_path(), msgspec.json.encode(_ProgressFile(FORMAT, lessons)), overwrite=True)
