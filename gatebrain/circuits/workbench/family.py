"""A design among the others in its folder: keeping those that use it in step with it."""

from collections.abc import Callable
from pathlib import Path

from gatebrain.circuits.formats.hdl_syntax import Port
from gatebrain.circuits.workbench.design import Design, checked_name
from gatebrain.circuits.workbench.loading import Document
from gatebrain.circuits.workbench.part_brains import are_alike
from gatebrain.circuits.workbench.state import Workbench
from gatebrain.errors import GatebrainError


def own_chips(bench: Workbench) -> list[str]:
    """The names of the folder's other designs."""
    folder = bench.folder if bench.document.is_hdl else None
    paths = bench.files.chips_in(folder) if folder else []
    return [path.stem for path in paths if path != bench.path]


def users_after_pin_change(bench: Workbench, old: Port, new: Port | None) -> dict[Path, str]:
    assert bench.path
    chip = bench.path.stem
    return _revised_users(bench, chip, lambda user: user.follow_pin(chip, old, new))


def _revised_users(
    bench: Workbench, chip: str, revise: Callable[[Design], None]
) -> dict[Path, str]:
    library, texts = bench.loaded.library, {}
    for path in library.paths.values() if library else ():
        try:
            if library and chip in (text := bench.files.read(path)):
                user = Design(text, str(path), library.chip)
                if any(part.chip == chip for part in user.parts):
                    revise(user)
                    texts[path] = user.text()
        except GatebrainError:  # a file that cannot be read is left as it is
            continue
    return texts


def keep_as(bench: Workbench, new: Path) -> None:
    """Go on with the open circuit in the file `new`. One that was never saved is renamed.

    A design needs its parts beside it, so those are copied to another folder with it.
    """
    old, files, library = bench.document.paths[0], bench.files, bench.loaded.library
    if new == old:
        return
    texts: dict[Path, str | None] = {new: files.read(old)}
    is_renamed = old not in files.saved
    if library:
        design = Design(files.read(old), str(old), library.chip)
        design.name = checked_name(new.stem)
        texts[new] = design.text()
        if new.parent != old.parent:
            texts |= _parts_for(bench, new.parent)
            is_renamed &= not _revised_users(bench, old.stem, lambda user: None)
        elif is_renamed:
            texts |= _revised_users(bench, old.stem, lambda user: user.use_for(old.stem, new.stem))
    if files.has(new):
        raise GatebrainError(f"{new} already exists. Choose another name.")
    if new.parent != old.parent:
        _copy_brains(bench, new.parent)
    bench.move(texts | ({old: None} if is_renamed else {}), Document((new,)))


def _copy_brains(bench: Workbench, folder: Path) -> None:
    store = bench.files
    there = {path.stem.lower(): path for path in store.brains_in(folder)}
    chips = {path.stem for path in store.chips_in(folder)}
    copies = {}
    for part in bench.circuit.brain_parts:
        other = there.get(part.name.lower())
        is_another = other and not (
            other.stem == part.name and are_alike(store.brain(other), part.brain)
        )
        if is_another or part.name in chips:
            raise GatebrainError(f"It needs {part.name}, and {folder} has another of that name.")
        if other is None:
            copies[folder / part.path.name] = part.brain
    for path, brain in copies.items():
        store.brains.hold(path, brain)


def _parts_for(bench: Workbench, folder: Path) -> dict[Path, str]:
    assert bench.loaded.library
    texts, chips = {}, list(bench.circuit.top.chip.instances.values())
    while chips:
        chip = chips.pop().chip
        if chip.source and (copy := folder / Path(chip.source).name) not in texts:
            texts[copy] = bench.files.read(Path(chip.source))
            if bench.files.has(copy) and bench.files.read(copy) != texts[copy]:
                raise GatebrainError(
                    f"It needs {chip.name}, and {folder} has another of that name."
                )
            chips += chip.instances.values()
    return texts
