"""Marking a class's designs: each gets a mark, whatever goes wrong with it."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from gatebrain import files
from gatebrain.circuits.formats.verilog import yosys
from gatebrain.circuits.formats.verilog.workshop import open_workshop
from gatebrain.circuits.reading import is_read_by_yosys
from gatebrain.course.marking.allowed_parts import Parts
from gatebrain.course.marking.answer_key import Key, read_key
from gatebrain.course.marking.apart import Apart
from gatebrain.course.marking.design_mark import Findings, Mark, examine
from gatebrain.course.marking.roster import TABLES_KEPT, read_roster
from gatebrain.errors import GatebrainError, printable

SECONDS = 30  # for each design, besides what Yosys is given


class Entry(NamedTuple):
    """One design to mark."""

    name: str
    path: Path
    root: Path  # the teacher's folder: students made what lies below it
    table: str = ""  # if it has one of its own


Keys = Callable[[str], Key]  # by an entry's table


def named_entries(names: Sequence[str]) -> list[Entry]:
    paths = [files.expand(name) for name in names]
    shared = (up for up in paths[0].parents if all(path.is_relative_to(up) for path in paths))
    root = next(shared, Path())
    return [Entry(name, path, root) for name, path in zip(names, paths)]


def roster_entries(path: Path, has_usual: bool) -> list[Entry]:
    """Files are looked for beside the roster only."""
    entries = []
    for _, cells in read_roster(path, ["circuit"]):
        name, is_for_brains = cells["circuit"], has_usual and "brain" in cells
        table = "" if is_for_brains else cells.get("table", "")
        entries.append(Entry(name, path.parent / files.expand(name), path.parent, table))
    if not has_usual and not any(entry.table for entry in entries):
        raise GatebrainError(f"{path} names no tables. Give --against TABLE or --lesson.")
    return entries


def keys_in(folder: Path, usual: Key | None, choices: dict[str, Any]) -> Keys:
    @lru_cache(TABLES_KEPT)
    def key_named(table: str) -> Key:
        if table:
            return read_key(table, folder, choices)
        if usual is None:
            raise GatebrainError("Its line of the roster names no table.")
        return usual

    return key_named


def mark_designs(entries: Sequence[Entry], keys: Keys, parts: Parts | None) -> Iterator[Mark]:
    first_with: dict[int, str] = {}
    owners = {(os.path.realpath(e.path), e.table): e.name for e in entries if files.is_file(e.path)}
    _prepare_yosys(entries)
    with closing(Apart()) as apart:
        for entry in entries:
            mark, fingerprint, used = _findings(entry, keys, parts, apart)
            if fingerprint is not None:
                mark.same_as = first_with.get(fingerprint)
                first_with.setdefault(fingerprint, mark.circuit)
            for path in sorted(map(str, used)):
                other = owners.get((path, entry.table))
                if other and path != os.path.realpath(entry.path):
                    mark.passed = False
                    mark.lacking = f"It uses {printable(other)}, which is another's answer."
            yield mark


def _findings(entry: Entry, keys: Keys, parts: Parts | None, apart: Apart) -> Findings:
    name = printable(entry.name)
    seconds = SECONDS + (yosys.SECONDS if is_read_by_yosys(entry.path) else 0)
    try:
        _check_handed_in(entry)
        return apart.run(partial(examine, name, entry.path, keys(entry.table), parts), seconds)
    except GatebrainError as error:
        return Findings(Mark(name, error=str(error)))


def _check_handed_in(entry: Entry) -> None:
    path = entry.path
    if not entry.name:
        raise GatebrainError("Its line of the roster names no circuit.")
    with files.reporting("read", path):
        for place in (path, *path.parents):
            if place != entry.root and place.is_relative_to(entry.root) and place.is_symlink():
                raise GatebrainError(f"{place} is a link, which could lead to another's work.")
        if not path.is_file():
            raise GatebrainError(f"It was not handed in: there is no file {path}.")


def _prepare_yosys(entries: Sequence[Entry]) -> None:
    """On Windows it compiles itself when it is first run, which must not use up a design's time."""
    if first := next((entry.path for entry in entries if is_read_by_yosys(entry.path)), None):
        with suppress(GatebrainError):  # each design that needs it will say what is wrong
            package = yosys.installed_package(first)
            with open_workshop() as workshop:
                yosys.Yosys(package, [], workshop)
