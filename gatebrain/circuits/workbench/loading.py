"""From what the user has chosen to work on, to a circuit that is ready to be shown."""

import re
from pathlib import Path
from typing import NamedTuple

from gatebrain import files
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.computer.machine import Computer
from gatebrain.circuits.engines.levels import levels_of
from gatebrain.circuits.formats.hdl import ChipLibrary
from gatebrain.circuits.formats.tst import read_script
from gatebrain.circuits.model.netlist import Netlist
from gatebrain.circuits.reading import (
    PROGRAM_ENDING,
    is_read_by_yosys,
    open_circuit,
    refuse_unread,
    script_among,
)
from gatebrain.circuits.workbench.design_files import DesignFiles, designs_folder, is_hdl
from gatebrain.errors import GatebrainError
from gatebrain.tables.spelling import looks_like_file_name


class Document(NamedTuple):
    """What the workbench is open on: some files, or a circuit that has none."""

    paths: tuple[Path, ...] = ()
    top: str | None = None
    fixed: Circuit | None = None

    @property
    def is_hdl(self) -> bool:
        return bool(self.paths) and all(map(is_hdl, self.paths))


class Loaded(NamedTuple):
    """A document's circuit or, if it cannot be read, why not."""

    document: Document
    circuit: Circuit | None
    library: ChipLibrary | None = None  # for HDL
    problem: str = ""

    @property
    def can_be_mended(self) -> bool:
        """Whether the problem is at a line of a text that can be edited in the app."""
        path = self.faulty_file or text_file_of(self.document)
        return path is not None and self.problem.startswith(f"{path}, line")

    @property
    def faulty_file(self) -> Path | None:
        """The chip's file that the problem is in."""
        paths = self.library.paths.values() if self.library else ()
        return next((path for path in paths if self.problem.startswith(f"{path},")), None)


def document_named(typed: str, texts: DesignFiles) -> Document:
    """A design's name, a built-in, an expression, or files with perhaps --top NAME after them."""
    text, _, top = (part.strip() for part in typed.partition(" --top "))
    names = [name.strip("\"'") for name in re.findall(r"\"[^\"]+\"|'[^']+'|\S+", text)]
    if (
        files.is_file(files.expand(text))
        or Path(text) in texts.texts
        or not all(map(looks_like_file_name, names))
    ):
        names = [text]
    if (own := designs_folder() / f"{text}.hdl") in texts.chips_in(designs_folder()):
        return Document((own,))
    paths = tuple(files.expand(name).absolute() for name in files.matching(names))
    if all(path in texts.texts or files.is_file(path) for path in paths):
        for path in paths:
            refuse_unread(path)
        if script := script_among(paths):
            paths = (read_script(script).design,)
        return Document(paths, top or None)
    return Document(fixed=open_circuit(names if names[1:] else text, top or None))


def load(document: Document, texts: DesignFiles) -> Loaded:
    """It may be slow, and changes nothing, so it can run on a thread."""
    library = None
    try:
        if document.is_hdl:
            library = ChipLibrary(document.paths, texts)
            chip = library.design(document.top)
            circuit = Circuit(chip, chip.name)
        else:
            circuit = document.fixed or _from_files(document, texts)
    except GatebrainError as error:
        return Loaded(document, None, library, str(error))
    levels_of(circuit.wiring)
    return Loaded(document, circuit, library)


def _from_files(document: Document, texts: DesignFiles) -> Circuit:
    if (path := text_file_of(document)) is None:
        return open_circuit(document.paths, document.top)
    kind = Computer if path.suffix.lower() == PROGRAM_ENDING else Circuit
    return kind(texts.read(path), str(path), path.name)


def text_file_of(document: Document) -> Path | None:
    """The file whose text is the whole circuit: a .bench file, expressions or a program."""
    if len(document.paths) != 1 or document.top or is_read_by_yosys(document.paths[0]):
        return None
    return document.paths[0]


def blank_circuit(name: str) -> Circuit:
    return Circuit(Netlist(name, name), name)
