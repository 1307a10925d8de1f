"""The workbench's state: the circuit that is open, what is chosen in it, and undo.

It knows nothing of the screen, which calls its methods and then draws it.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

from gatebrain.brains.brain import Brain
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.computer.machine import Computer, bring_to_life
from gatebrain.circuits.engines.simulator import Mode
from gatebrain.circuits.formats.hdl_rewriting import blank_chip
from gatebrain.circuits.formats.hdl_writing import hdl_texts
from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.model.netlist import Instance, Netlist
from gatebrain.circuits.reading import PROGRAM_ENDING
from gatebrain.circuits.targets import with_target
from gatebrain.circuits.waves.signals import Pick
from gatebrain.circuits.workbench.browsing import ChipView, Spot
from gatebrain.circuits.workbench.design import Design, Terminal
from gatebrain.circuits.workbench.design_files import DesignFiles, designs_folder
from gatebrain.circuits.workbench.loading import Document, Loaded, blank_circuit, load, text_file_of
from gatebrain.errors import GatebrainError
from gatebrain.tables.spelling import is_expression

UNDO_STEPS = 1000
MOST_COPIED_GATES = 20_000  # a larger circuit's HDL would take seconds over each edit

Texts = dict[Path, str | None]  # None for a file that is not there


class Version(NamedTuple):
    """The workbench before an edit or after it. Only the texts that the edit changed are in it."""

    document: Document
    inside: tuple[int, ...]
    chosen: Spot
    texts: Texts


class Workbench:
    """One circuit, running on a brain's gates."""

    def __init__(self, circuit: Circuit, gates: Brain) -> None:
        self.files, self.gates, self.mode = DesignFiles(), gates, Mode()
        self.inside: tuple[int, ...] = ()  # the parts that have been entered, outermost first
        self.chosen = Spot("input", 0)
        self.marked: list[Terminal] = []  # the pins that a question is about
        self.watched: list[Pick] = []  # wires that the waveform also shows
        self.targets: dict[Document, str] = {}  # what is wanted of circuits that are not HDL
        self._earlier: list[Version] = []
        self._later: list[Version] = []
        self._copies: dict[Path, str] = {}  # made for the edit that is under way
        self._is_joining = False  # the next edit is undone together with the last
        self.loaded = Loaded(Document(fixed=circuit), circuit)
        self.live: LiveCircuit = bring_to_life(circuit, gates, self.mode)
        self.views = [ChipView(circuit.top)]

    @property
    def document(self) -> Document:
        return self.loaded.document

    @property
    def circuit(self) -> Circuit:
        return self.live.circuit

    @property
    def view(self) -> ChipView:
        """The chip that is on show."""
        return self.views[-1]

    @property
    def folder(self) -> Path:
        return self.document.paths[0].parent if self.document.paths else designs_folder()

    # Opening and running

    def open(self, loaded: Loaded) -> None:
        self.inside, self.chosen, self.watched = (), Spot("input", 0), []
        self.files.entered.clear()
        name = loaded.document.paths[0].stem if loaded.document.paths else ""
        self.loaded = loaded
        self._run(loaded.circuit or blank_circuit(name))

    def new(self, path: Path) -> None:
        self._change({path: blank_chip(path.stem)}, Document((path,)))
        self.open(self.loaded)

    def new_from(self, chip: Netlist, target: str) -> None:
        """Start a design as a copy of this chip."""
        texts = self._as_hdl(chip, chip.name, target)
        self._change(texts, Document((next(iter(texts)),)))
        self.open(self.loaded)

    def adopt(self, live: LiveCircuit) -> None:
        """Show a lesson's circuit, just as the lesson has set it up."""
        self.mode = live.mode
        self.open(Loaded(Document(fixed=live.circuit), live.circuit))
        self.live = live

    def take(self, loaded: Loaded) -> None:
        """The same document, read again. While it cannot be read, its last circuit stays."""
        self.loaded = loaded
        if loaded.circuit:
            self._run(loaded.circuit)

    def use(self, gates: Brain, mode: Mode) -> None:
        self.gates, self.mode = gates, mode
        self.live.use(gates, mode)

    def _run(self, circuit: Circuit) -> None:
        """Inputs keep their values by name."""
        values = {"EN": 1} | self.live.inputs
        inputs = {net: values[net] for net in circuit.inputs if net in values}
        self.live = bring_to_life(circuit, self.gates, self.mode, inputs)
        self.views, entered, self.inside = [ChipView(circuit.top)], self.inside, ()
        chosen = self.chosen
        for part in entered:
            if not self.enter(part):
                break
        self.choose(chosen)

    # Looking round

    @property
    def chosen_input(self) -> tuple[str, ...]:
        """Its nets."""
        return self.view.ports[0][self.chosen.number].nets

    def choose(self, spot: Spot) -> None:
        """That spot or, if there is no such one, the nearest."""
        inputs, outputs = self.view.ports
        counts = {"input": len(inputs), "part": len(self.view), "output": len(outputs)}
        kind = next((k for k in (spot.kind, "input", "part", "output") if counts[k]), "input")
        self.chosen = Spot(kind, max(0, min(spot.number, counts[kind] - 1)))  # type: ignore[arg-type]

    def enter(self, part: int) -> bool:
        """Go into a part, if it is a chip."""
        member = self.view.members[part] if part < len(self.view) else None
        if not isinstance(member, Instance):
            return False
        self.views.append(ChipView(self.view.place.enter(member)))
        self.inside += (part,)
        self.files.entered.add(Path(member.chip.source))
        self.choose(Spot("part", 0))
        return True

    def leave(self) -> None:
        self.views.pop()
        self.inside, self.chosen = self.inside[:-1], Spot("part", self.inside[-1])

    # Editing

    @property
    def path(self) -> Path | None:
        """The file whose text is on show, if it can be edited here."""
        if not self.document.is_hdl:
            return text_file_of(self.document)
        if self.loaded.circuit is None:
            return self.loaded.faulty_file or self.document.paths[0]
        return Path(self.view.chip.source) if self.view.chip.source else None

    def require_readable(self) -> None:
        if self.loaded.problem:
            raise GatebrainError(f"Press e, and mend its text first. {self.loaded.problem}")

    def design(self) -> Design:
        """The chip on show, to be edited. Any other kind of circuit is first copied as HDL."""
        self.require_readable()
        if not self.document.is_hdl:
            self._copy_as_hdl()
        if self.path is None or self.loaded.library is None:
            name = self.view.chip.name
            raise GatebrainError(f"{name} is built in. To make your own {name}, press n.")
        return Design(self.files.read(self.path), str(self.path), self.loaded.library.chip)

    @contextmanager
    def editing(self, others: Mapping[Path, str] | None = None) -> Iterator[Design]:
        """An edit that would leave a circuit which cannot be read is refused whole."""
        design = self.design()
        yield design
        design.tidy()
        assert self.path
        self._change({**(others or {}), self.path: design.text()})

    def rewrite(self, path: Path, text: str) -> None:
        """An edit of a design's text as a whole."""
        self._change({path: text})

    def text_to_edit(self) -> Path:
        """The file that holds the circuit's text. One is made for a circuit that has none."""
        circuit = self.circuit
        if self.document.fixed and circuit.text:
            name = f"program{PROGRAM_ENDING}" if isinstance(circuit, Computer) else "circuit.bench"
            path = self._unused(name)
            self._copy({path: circuit.text})
        elif self.path is None:
            self.design()
        assert self.path
        return self.path

    def type_text(self, path: Path, text: str) -> None:
        """Take what has been typed, even if it cannot be read. Loading it is left till later."""
        self._note({path: self.files.texts.get(path)})
        self.files.put(path, text)

    def _copy_as_hdl(self) -> None:
        circuit = self.circuit
        if len(circuit.wiring.operations) > MOST_COPIED_GATES:
            raise GatebrainError(f"Only circuits of up to {MOST_COPIED_GATES:,} gates are copied.")
        texts = self._as_hdl(circuit.top.chip, circuit.name, self.targets.get(self.document, ""))
        path = next(iter(texts))
        before = len(self.view), *map(len, self.view.ports)
        self._copy(texts)
        if before != (len(self.view), *map(len, self.view.ports)):  # so another spot is now chosen
            self._copies = {}
            raise GatebrainError(
                f"It is now the design {path.stem}, in HDL's own parts. Try again."
            )

    def _as_hdl(self, chip: Netlist, name: str, target: str) -> dict[Path, str]:
        """New files among the user's designs, for the chip and then for its parts."""
        words = "".join(c if c.isalnum() else " " for c in Path(name).stem).split()
        stem = "My" + "".join(word[0].upper() + word[1:] for word in words)[:24]
        stem = "MyRule" if is_expression(name) else stem
        path = self._unused(f"{stem}.hdl")
        taken = [other.stem for other in self.files.chips_in(path.parent)]
        texts = hdl_texts(chip, path.stem, taken)
        texts[path.stem] = with_target(texts[path.stem], target)
        return {path.with_stem(stem): text for stem, text in texts.items()}

    def _copy(self, texts: dict[Path, str]) -> None:
        self._change(texts, Document((next(iter(texts)),)))
        self._copies = texts

    def _unused(self, name: str) -> Path:
        first = designs_folder() / name
        paths = (first if n == 1 else first.with_stem(f"{first.stem}{n}") for n in count(1))
        return next(path for path in paths if not self.files.has(path))

    def _change(self, texts: Mapping[Path, str | None], document: Document | None = None) -> None:
        before = self._swap(texts)
        if before == texts and document is None:
            return
        loaded = load(document or self.document, self.files)
        if loaded.problem:
            self._swap(before)
            raise GatebrainError(loaded.problem)
        self._note(before)
        self.take(loaded)

    def _swap(self, texts: Mapping[Path, str | None]) -> Texts:
        before: Texts = {path: self.files.texts.get(path) for path in texts}
        for path, text in texts.items():
            self.files.put(path, text)
        return before

    # Undo

    def _note(self, before: Texts) -> None:
        if self._is_joining and self._earlier:
            for path, text in before.items():
                self._earlier[-1].texts.setdefault(path, text)
        else:
            self._earlier.append(Version(self.document, self.inside, self.chosen, before))
            del self._earlier[:-UNDO_STEPS]
        self._later, self._is_joining = [], True

    def finish_edit(self, is_looking: bool = False) -> None:
        """Whatever is changed next is a step of its own for undo.

        A copy that was made to be edited, and was not, is dropped once the user stops looking.
        """
        copies, store = self._copies, self.files
        is_untouched = all(
            store.texts.get(p) == text and p not in store.saved for p, text in copies.items()
        )
        if copies and is_untouched and is_looking:
            return
        self._copies, self._is_joining = {}, False
        if copies and is_untouched:
            self._go_to(self._earlier.pop())

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    @property
    def can_redo(self) -> bool:
        return bool(self._later)

    def undo(self) -> None:
        self.finish_edit()
        if self._earlier:
            self._later.append(self._go_to(self._earlier.pop()))

    def redo(self) -> None:
        self._earlier.append(self._go_to(self._later.pop()))

    def _go_to(self, version: Version) -> Version:
        """Returns the version that it left."""
        left = Version(self.document, self.inside, self.chosen, self._swap(version.texts))
        loaded = load(version.document, self.files)
        if version.document != self.document:
            self.open(loaded)
        self.inside, self.chosen = version.inside, version.chosen
        self.loaded = loaded
        self._run(loaded.circuit or self.circuit)
        return left

    def forget_edits_of(self, paths: list[Path]) -> None:
        """Undo must not put an old text over what another editor has since written."""
        for versions in (self._earlier, self._later):
            spoilt = [n for n, version in enumerate(versions) if version.texts.keys() & paths]
            del versions[: 1 + max(spoilt, default=-1)]
        self._copies, self._is_joining = {}, False

    def move(self, texts: Mapping[Path, str | None], document: Document) -> None:
        """Go on with the same circuit in other files."""
        self._change(texts, document)
