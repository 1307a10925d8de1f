"""Noticing that another editor has changed the circuit's files."""

from asyncio import to_thread
from collections.abc import Sequence
from pathlib import Path

from gatebrain.circuits.workbench.design_files import Stamps, stamps_of
from gatebrain.circuits.workbench.loading import Loaded, load
from gatebrain.circuits.workbench.part_brains import are_alike
from gatebrain.circuits.workbench.state import Workbench

SECONDS_BETWEEN_LOOKS = 0.5


class FileWatcher:
    """A watch on the circuit's folders, which reads it again when a file of its kind changes."""

    def __init__(self, bench: Workbench) -> None:
        self.bench = bench
        self._stamps: Stamps = {}
        self._document = bench.document

    async def look(self, others: Sequence[Path]) -> bool:
        """Says whether any of those files, or of `others`, has changed."""
        bench = self.bench
        paths = bench.document.paths
        brains = [path.with_suffix(".json") for path in paths if bench.document.is_hdl]
        stamps = await to_thread(stamps_of, [*paths, *brains, *others])
        if (stamps, bench.document) == (self._stamps, self._document):
            return False
        changed, before = bench.files.pick_up_changes(), bench.loaded
        bench.forget_edits_of(changed)
        bench.files.brains.release_saved()
        is_just_opened = before.document != self._document
        if before.document.paths and (changed or bench.circuit.brain_parts or not is_just_opened):
            loaded = await to_thread(load, before.document, bench.files)
            if bench.loaded is not before:  # it was edited meanwhile, so look again next time
                return False
            if changed or not _are_alike(loaded, before):
                bench.take(loaded)
        self._stamps, self._document = stamps, before.document
        return True


def _are_alike(one: Loaded, other: Loaded) -> bool:
    """If so, the circuit on show may keep its clocks."""
    if one.circuit is None or other.circuit is None:
        return one.problem == other.problem
    before, after = (
        (c.input_groups, c.output_groups, c.netlist.parts) for c in (one.circuit, other.circuit)
    )
    brains = ([part.brain for part in c.brain_parts] for c in (one.circuit, other.circuit))
    return before == after and all(map(are_alike, *brains))
