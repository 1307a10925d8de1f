"""The file that the app is started on: which kind it is, and putting a circuit on the workbench."""

import os
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING

from gatebrain import files
from gatebrain.errors import GatebrainError, quoted, shortened

if TYPE_CHECKING:
    from gatebrain.ui.session import Session

# With those of other simulators, which the reader of circuits can say most about.
_CIRCUIT_ENDINGS = (
    ".bench", ".blif", ".hdl", ".prog", ".sv", ".tst", ".v", ".vh",
    ".circ", ".cv", ".dig", ".hack", ".vhd", ".vhdl",
)  # fmt: skip


def kind_of(path: Path) -> str:
    """A brain, circuit, lesson, recipe or table. Whatever has no known ending may be a table."""
    ending = path.suffix.lower()
    if os.path.isdir(path):  # noqa: PTH112  (Path's raises if the name is too long)
        raise GatebrainError(f"{path} is a folder. Name one of its files.")
    if not files.is_file(path) and ending != ".hdl":
        raise GatebrainError(
            f"There is no file {shortened(str(path), 200)}. A new design's name ends in .hdl. "
            "What is built in or saved by name goes after --brain, --table or --lesson."
        )
    if ending == ".json":
        return "brain"
    if ending == ".toml":
        return "lesson" if _is_lesson(path) else "recipe"
    return "circuit" if ending in _CIRCUIT_ENDINGS else "table"


def _is_lesson(path: Path) -> bool:
    try:
        keys = tomllib.loads(files.read_text(path, limit=files.MEGABYTE)).keys()
    except (ValueError, RecursionError) as error:
        raise GatebrainError(f"{path} is not a lesson or a recipe: {error}") from None
    return "step" in keys or "title" in keys


def put_on_workbench(path: Path, session: "Session") -> None:
    """Open a circuit's file or, if there is no such file yet, start a design."""
    from gatebrain.circuits.formats.tst import is_script, read_script
    from gatebrain.circuits.reading import refuse_unread
    from gatebrain.circuits.workbench.design import checked_name
    from gatebrain.circuits.workbench.design_files import note_recent
    from gatebrain.circuits.workbench.loading import Document, load
    from gatebrain.circuits.workbench.panels import workbench_of
    from gatebrain.circuits.workbench.saving import drafts_of

    bench, path = workbench_of(session), path.absolute()
    if files.is_file(path):
        refuse_unread(path)
        path = read_script(path).design if is_script(path) else path
        loaded = load(Document((path,)), bench.files)
        if loaded.problem:
            raise GatebrainError(loaded.problem)
        bench.open(loaded)
        note_recent(path)
        return
    try:
        checked_name(path.stem)
    except GatebrainError as error:
        raise GatebrainError(f"Cannot start the design {quoted(path.stem)}. {error}") from None
    files.check_writable(path, overwrite=False)
    if bench.files.has(path):
        raise GatebrainError(f"There is no {path.name}, but there is one with other capitals.")
    bench.new(path)
    bench.finish_edit()
    session.drafts = drafts_of(bench)
