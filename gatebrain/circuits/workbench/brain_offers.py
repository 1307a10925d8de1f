"""The brains that can be added to a design, and bringing one in."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from gatebrain import files
from gatebrain.brains.brain import Brain
from gatebrain.circuits.formats.brain_chip import hdl_name, read_brain, require_bits
from gatebrain.circuits.model.brain_part import why_no_part
from gatebrain.circuits.model.chips import BUS_CHIPS, CHIPS, built_in_chip
from gatebrain.circuits.workbench.part_brains import are_alike
from gatebrain.circuits.workbench.state import Workbench
from gatebrain.errors import GatebrainError
from gatebrain.storage import folder

MOST_BYTES_READ = files.MEGABYTE  # a larger file is offered unread, and checked if it is chosen
LONGEST_NAME = 40
PRESENT = "this brain"
_RESERVED = {word.lower() for word in (*CHIPS, *BUS_CHIPS, "input", "output", "bus")}


class BrainOffer(NamedTuple):
    """A brain that could be a part."""

    about: str
    source: Brain | Path


def brains_on_offer(bench: Workbench) -> dict[str, BrainOffer]:
    """By the name that each would have: the present one, the folder's, and the saved ones."""
    store, present = bench.files, bench.files.brains.present
    chips = {path.stem.lower() for path in store.chips_in(bench.folder)}
    beside = store.brains_in(bench.folder)
    taken = chips | _RESERVED | {path.stem.lower() for path in beside}
    offers: dict[str, BrainOffer] = {}
    known: list[Brain] = []

    def offer(name: str, source: Brain | Path, about: str, is_beside: bool = False) -> None:
        brain = source if isinstance(source, Brain) else None
        if brain and not is_beside and any(are_alike(brain, other) for other in known):
            return
        name = name if is_beside else _free_name(name, taken)
        is_present = brain and store.brains.is_present(brain)
        offers[name] = BrainOffer(PRESENT if is_present else about, source)
        taken.add(name.lower())
        known.extend([brain] if brain else [])

    for path in beside:
        if source := store.brains.held.get(path) or _looked_at(path):
            is_usable = path.stem == hdl_name(path.stem, ()) and path.stem.lower() not in chips
            offer(path.stem, source, "brain", is_beside=is_usable)
    if present and not why_no_part(present.brain.table):
        offer(present.path.stem if present.path else present.brain.table.name, present.brain, "")
    for path in folder.saved_paths():
        if source := _looked_at(path):
            offer(path.stem, source, "saved brain")
    return dict(sorted(offers.items(), key=lambda item: item[1].about != PRESENT))


def _free_name(wanted: str, taken: set[str]) -> str:
    """Letter case does not count, since on Windows and macOS it makes no other file."""
    stem = hdl_name(wanted.removesuffix(".csv")[:LONGEST_NAME], ())
    if stem.lower() in _RESERVED or built_in_chip(stem):
        stem += "-brain"
    return stem + hdl_name(stem.lower(), taken)[len(stem) :]


def _looked_at(path: Path) -> Brain | Path | None:
    """The brain if it could be a part, or its path if it is too large to read just for a list."""
    with suppress(OSError):
        status = path.stat()
        if status.st_size > MOST_BYTES_READ:
            return path
        return _if_a_part(path, (status.st_mtime_ns, status.st_size, status.st_ino))
    return None


@lru_cache(maxsize=256)
def _if_a_part(path: Path, stamp: tuple[int, ...]) -> Brain | None:
    with suppress(GatebrainError):
        brain = read_brain(path)
        return None if why_no_part(brain.table) else brain
    return None


def bring_in(bench: Workbench, name: str, offer: BrainOffer) -> None:
    """One from elsewhere gets a copy beside the design, which is written when that is saved."""
    brain = offer.source if isinstance(offer.source, Brain) else read_brain(offer.source)
    require_bits(name, brain)
    beside = {path.stem: path for path in bench.files.brains_in(bench.folder)}
    path = beside.get(name, bench.folder / f"{name}.json")
    if name not in beside:
        bench.files.brains.hold(path, brain)
    if library := bench.loaded.library:
        library.brains[name] = path
