"""Saving the designs that have changed, and keeping them should the app be ended first."""

from collections.abc import Callable, Generator
from functools import partial
from pathlib import Path
from typing import Any

from gatebrain import files
from gatebrain.circuits.workbench import family
from gatebrain.circuits.workbench.design_files import designs_folder, note_recent
from gatebrain.circuits.workbench.edits import file_named, one_of
from gatebrain.circuits.workbench.loading import load
from gatebrain.circuits.workbench.questions import Dialogue, Offer, Question
from gatebrain.circuits.workbench.state import Workbench
from gatebrain.errors import printable
from gatebrain.storage import brain_file
from gatebrain.ui.session import Draft

_ON_A_CLASH = [
    Offer("both", "yours gets another name"),
    Offer("mine", "replace the file"),
    Offer("theirs", "drop your changes"),
]
_FOR_A_BRAIN = [
    Offer("both", "the file's gets another name"),
    Offer("mine", "replace the file"),
    Offer("theirs", "use the file's"),
]


def save(bench: Workbench, tell: Callable[[str], object]) -> Dialogue:
    """All that is unsaved, since a design needs its parts. With nothing to save, make a copy."""
    if not bench.document.is_hdl:
        bench.text_to_edit()
    old, store = bench.document.paths[0], bench.files
    if old not in store.saved or not (store.unsaved or store.unsaved_brains):
        place = "with your designs" if old.parent == designs_folder() else f"in {old.parent.name}"
        question = (
            "It is saved. Go on with a copy, under" if old in store.saved else "Save it under"
        )
        yield Question(
            f"{question} which name, or path?",
            [Offer(old.stem, place)],
            lambda typed: family.keep_as(bench, file_named(typed, old.parent, old.suffix)),
            is_open=True,
        )
    written = []
    for path in store.unsaved:
        choice = "mine"
        if store.is_changed_on_disk(path):
            text = f"Another program has changed {path.name}. Which do you want to keep?"
            choice = yield Question(
                text, _ON_A_CLASH, one_of([offer.word for offer in _ON_A_CLASH])
            )
        if choice == "mine":
            store.save(path)
            written.append(path)
            continue
        if choice == "both":
            written.append(files.write_beside(path, "mine", store.texts[path]))
        store.put(path, None)
        bench.forget_edits_of([path])
        bench.take(load(bench.document, store))
    for path in store.unsaved_brains:
        written += yield from _save_brain(bench, path)
    note_recent(bench.document.paths[0])
    if written:
        others = f", and {', '.join(path.name for path in written[1:])}" * (len(written) > 1)
        tell(printable(f"Saved {written[0]}{others}"))


def _save_brain(bench: Workbench, path: Path) -> Generator[Question, Any, list[Path]]:
    """Returns what it wrote."""
    held, choice = bench.files.brains.held, "mine"
    if is_there := files.is_file(path):
        text = f"The part {path.stem} is not the brain in {path.name}. Which do you want to keep?"
        choice = yield Question(text, _FOR_A_BRAIN, one_of([offer.word for offer in _FOR_A_BRAIN]))
    if path not in held:  # it has meanwhile gone back to what the file holds
        return []
    written = []
    if choice == "both":
        files.write_beside(path, "old", files.read_bytes(path, brain_file.MAX_BYTES))
    if choice != "theirs":
        written.append(files.write(path, brain_file.dumps(held[path]), overwrite=is_there))
    del held[path]
    bench.take(load(bench.document, bench.files))
    return written


def drafts_of(bench: Workbench) -> dict[str, Draft]:
    """For the session, which asks about them on quitting, and writes them if it cannot ask."""
    store = bench.files
    brains = {
        str(path): Draft(path.name, partial(_brain, bench, path), is_new=True)
        for path in store.unsaved_brains
    }
    return brains | {
        str(path): Draft(path.name, partial(_text, bench, path), is_new=path not in store.saved)
        for path in store.unsaved
    }


def _text(bench: Workbench, path: Path) -> str:
    _make_folder_for(path)
    return bench.files.texts[path]


def _brain(bench: Workbench, path: Path) -> bytes:
    _make_folder_for(path)
    return brain_file.dumps(bench.files.brains.held[path])


def _make_folder_for(path: Path) -> None:
    with files.reporting("create", path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
