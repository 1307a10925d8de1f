"""The texts of the circuits that are open: as they have been edited, and as they are on disk."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from gatebrain import files
from gatebrain.brains.brain import Brain
from gatebrain.circuits.formats.hdl import Disk
from gatebrain.circuits.workbench.part_brains import PartBrains
from gatebrain.errors import GatebrainError
from gatebrain.storage.folder import brain_folder

MOST_RECENT = 6
Stamps = dict[str, tuple[int, int]]  # enough to tell, without reading them, that files have changed


def designs_folder() -> Path:
    return brain_folder() / "designs"


class DesignFiles(Disk):
    """The open files' texts.

    Every path here is absolute. A file has changes to save while its two texts differ.
    """

    def __init__(self) -> None:
        self.texts: dict[Path, str] = {}
        self.saved: dict[Path, str] = {}  # as last read or written; a new design has no entry
        self.brains = PartBrains()
        self.entered: set[Path] = set()  # the chips that the user has gone into
        self._changed: list[Path] = []  # by another program, when they were last looked at

    def read(self, path: Path) -> str:
        if path not in self.texts:
            self.saved[path] = self.texts[path] = files.read_text(path)
        return self.texts[path]

    def chips_in(self, folder: Path) -> list[Path]:
        on_disk = super().chips_in(folder) if folder.is_dir() else []
        new = (path for path in self.unsaved if path.parent == folder and is_hdl(path))
        return sorted({*on_disk, *new})

    def brain(self, path: Path) -> Brain:
        return self.brains.read(path)

    def brains_in(self, folder: Path) -> list[Path]:
        on_disk = super().brains_in(folder) if folder.is_dir() else []
        return sorted(
            {*on_disk, *(path for path in list(self.brains.held) if path.parent == folder)}
        )

    @property
    def unsaved_brains(self) -> list[Path]:
        """Those that a design names. The others are kept only for undo."""
        return [
            brain
            for brain in self.brains.held
            if any(
                path.parent == brain.parent
                and re.search(rf"(?<![\w.-]){re.escape(brain.stem)}\s*\(", text)
                for path, text in list(self.texts.items())
            )
        ]

    def is_being_edited(self, path: Path) -> bool:
        return path in self.entered

    def has(self, path: Path) -> bool:
        """Letter case does not count, since on Windows and macOS it makes no other file."""
        taken = [*self.texts, *self.chips_in(path.parent)]
        return files.is_file(path) or str(path).lower() in (str(each).lower() for each in taken)

    def put(self, path: Path, text: str | None) -> None:
        """With None, forget it. Whatever is on disk stays there."""
        if text is None:
            self.texts.pop(path, None)
            self.saved.pop(path, None)
        else:
            self.texts[path] = text

    @property
    def unsaved(self) -> list[Path]:
        return [path for path, text in list(self.texts.items()) if text != self.saved.get(path)]

    @property
    def clashes(self) -> list[Path]:
        """The files that have been edited both here and by another program."""
        return [path for path in self.unsaved if path in self._changed]

    def is_changed_on_disk(self, path: Path) -> bool:
        """Whether writing it would replace something that has not been seen here."""
        return files.is_file(path) and _text_at(path) not in (
            self.saved.get(path),
            self.texts[path],
        )

    def pick_up_changes(self) -> list[Path]:
        """Forget each file that another editor has changed, unless it has been edited here too."""
        untouched = self.saved.keys() - set(self.unsaved)
        changed = [path for path in untouched if _text_at(path) != self.saved[path]]
        for path in changed:
            self.put(path, None)
        self._changed = list(filter(self.is_changed_on_disk, self.unsaved))
        return changed

    def save(self, path: Path) -> None:
        text = self.texts[path]
        with files.reporting("write", path):
            if path.parent == designs_folder():
                path.parent.mkdir(parents=True, exist_ok=True)
            has_crlf = path.is_file() and b"\r\n" in path.read_bytes()
        files.write(path, text.replace("\n", "\r\n") if has_crlf else text, overwrite=True)
        self.saved[path] = text
        self._changed = [other for other in self._changed if other != path]


def is_hdl(path: Path) -> bool:
    return path.suffix.lower() == ".hdl"


def _text_at(path: Path) -> str | None:
    try:
        return files.read_text(path)
    except GatebrainError:
        return None


def stamps_of(paths: Iterable[Path]) -> Stamps:
    """Of these files, and of those beside them that have the same endings."""
    found: Stamps = {}
    for folder, ending in {(path.parent, path.suffix) for path in paths}:
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.name.endswith(ending):
                    with suppress(OSError):  # a link to nothing
                        found[entry.path] = entry.stat().st_mtime_ns, entry.stat().st_size
    return found


def recent_files() -> list[Path]:
    """The latest first."""
    lines = (_text_at(designs_folder() / "recent.txt") or "").splitlines()
    return [Path(line) for line in lines[:MOST_RECENT] if files.is_file(line)]


def note_recent(path: Path) -> None:
    """A list that cannot be kept is no reason to stop anyone's work."""
    paths = [path, *(other for other in recent_files() if other != path)][:MOST_RECENT]
    with suppress(GatebrainError, OSError, UnicodeError):
        designs_folder().mkdir(parents=True, exist_ok=True)
        files.write(designs_folder() / "recent.txt", "".join(f"{p}\n" for p in paths), True)
