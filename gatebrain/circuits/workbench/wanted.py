"""What is wanted of the workbench's design: choosing it, and finding out how the design does."""

from collections.abc import Hashable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from gatebrain import files
from gatebrain.circuits import reports
from gatebrain.circuits.against import against
from gatebrain.circuits.checking import check
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.expected import Expected
from gatebrain.circuits.formats.hdl_syntax import Port
from gatebrain.circuits.judging import GUESSES, Judgement, judge
from gatebrain.circuits.model.chips import CHIPS
from gatebrain.circuits.model.chips import GATES as GATE_CHIPS
from gatebrain.circuits.targets import (
    NOTHING,
    Pin,
    TableTarget,
    Target,
    file_of,
    read_target,
    tables_beside,
    target_in,
    with_target,
)
from gatebrain.circuits.workbench import family
from gatebrain.circuits.workbench.design_files import DesignFiles, is_hdl, stamps_of
from gatebrain.circuits.workbench.edits import change_port, one_of
from gatebrain.circuits.workbench.questions import Dialogue, Offer, Question
from gatebrain.circuits.workbench.state import Workbench
from gatebrain.errors import GatebrainError, counted

NEW_PIN = "a new one"
LIKELY = (
    "half-adder", "full-adder", "adder", "carry-adder", "multiplexer", "xor", "counter",
    "free-counter", "comparator", "majority", "parity", "seven-segment", "multiplier", "sr-latch",
)  # fmt: skip


class Wish(NamedTuple):
    """A target as the user gave it, with all that reading it depends on."""

    text: str
    folder: Path
    stamps: Hashable
    unsaved: tuple[tuple[Path, str], ...]  # other designs, if it is a design itself


def _design_file(bench: Workbench) -> Path | None:
    document, circuit = bench.document, bench.loaded.circuit
    if document.top and circuit and document.is_hdl and circuit.top.chip.source:
        return Path(circuit.top.chip.source)
    return document.paths[0] if document.paths else None


def _table_beside(bench: Workbench) -> str:
    path = _design_file(bench)
    return next((p.name for p in tables_beside(path) if files.is_file(p)), "") if path else ""


def target_text(bench: Workbench) -> str:
    """Empty if nothing is wanted."""
    path = _design_file(bench)
    if path and bench.document.is_hdl:
        text = target_in(bench.files.texts.get(path, ""))
    else:
        text = bench.targets.get(bench.document, "")
    return "" if text == NOTHING else text or _table_beside(bench)


def target_files(bench: Workbench) -> list[Path]:
    """Those whose coming, going or changing would change what is wanted."""
    design, text = _design_file(bench), target_text(bench)
    named = file_of(text, bench.folder) if text else None
    return [*([named] if named else []), *(tables_beside(design) if design else [])]


def wish_of(bench: Workbench, text: str) -> Wish:
    path, store = file_of(text, bench.folder), bench.files
    stamps = frozenset(stamps_of([path]).items()) if path else None
    others = [p for p in store.unsaved if path and is_hdl(path)]
    return Wish(text, bench.folder, stamps, tuple((p, store.texts[p]) for p in others))


@lru_cache(maxsize=1)
def _target(wish: Wish) -> Target:
    store = DesignFiles()
    store.texts.update(wish.unsaved)
    return read_target(wish.text, wish.folder, store)


class Judge:
    """It keeps the target's rows from one edit to the next, since reading them may be slow."""

    def __init__(self) -> None:
        self._kept: tuple[object, Expected] | None = None

    def _question(self, wish: Wish, design: Circuit) -> object:
        has_memory = design.wiring.is_clocked, bool(design.wiring.loops)
        return wish, design.inputs, design.outputs, design.netlist.buses, has_memory

    def kept_rows(self, wish: Wish, design: Circuit) -> Expected | None:
        kept = self._kept
        return kept[1] if kept and kept[0] == self._question(wish, design) else None

    def __call__(self, wish: Wish, design: Circuit) -> Judgement:
        target = _target(wish)
        target.refuse_circular(design)
        expected = self.kept_rows(wish, design) or target.expected(design)
        self._kept = self._question(wish, design), expected
        return judge(design, expected)


def choose_target(bench: Workbench) -> Dialogue:
    bench.require_readable()
    while bench.inside:
        bench.leave()

    def accept(typed: str) -> Target | None:
        if typed == NOTHING:
            _keep(bench, NOTHING if _table_beside(bench) else "")
            return None
        text = _as_kept(bench, typed)
        target = _target(wish_of(bench, text))
        target.refuse_circular(bench.circuit)
        _keep(bench, text)
        return target

    target = yield Question("Wanted (a name, a file, or as in y = a & b):", _offers(bench), accept)
    if not (target and bench.document.is_hdl and (lacking := _lacking(target, bench.circuit))):
        return

    is_blank = not (bench.circuit.inputs or bench.circuit.outputs)
    wanted_names = {pin.name.lower() for pin in target.pins}
    for pin in lacking:
        design = bench.design()
        side = design.inputs if pin.is_input else design.outputs
        spare = {name: width for name, width in side.items() if name.lower() not in wanted_names}
        answer = NEW_PIN
        if not is_blank:
            offers = [*(Offer(name, "rename it") for name in spare), Offer(NEW_PIN)]
            kind = "input" if pin.is_input else "output"
            text = f"{target.name} has an {kind} {pin}. Which of your pins is that?"
            answer = yield Question(text, offers, one_of([*spare, NEW_PIN]))
        if answer == NEW_PIN:
            with bench.editing() as design:
                design.add_port(Port(pin.name, pin.width), pin.is_input)
        else:
            change_port(bench, Port(answer, spare[answer]), Port(pin.name, spare[answer]))


def _lacking(target: Target, design: Circuit) -> list[Pin]:
    """A file that fits as it is need not be asked for its pins, of which it may be unsure."""
    if isinstance(target, TableTarget) and isinstance(target.source, Path) and design.outputs:
        with suppress(GatebrainError):
            if not target.expected(design).left_out:
                return []
    return target.lacking(design)


def _offers(bench: Workbench) -> list[Offer]:
    present, own = target_text(bench), [f"{name}.hdl" for name in family.own_chips(bench)]
    chips = [name for name in CHIPS if name not in (*GATE_CHIPS, "ROM32K", "Keyboard")]
    first = [present, NOTHING] if present else []
    words = dict.fromkeys([*first, _table_beside(bench), *LIKELY, *own, *chips, NOTHING])
    about = {"counter": "while EN is 1", "free-counter": "no inputs"}
    about |= dict.fromkeys(own, "yours") | {present: "as now"}
    return [Offer(word, about.get(word, "")) for word in words if word]


def _as_kept(bench: Workbench, typed: str) -> str:
    """A file's name is kept so that it is found from the design's folder."""
    typed = typed.strip("\"'") if typed[0] == typed[-1] else typed
    if typed in family.own_chips(bench):
        return f"{typed}.hdl"
    path = files.expand(typed)
    if files.is_file(path) and not (files.is_file(bench.folder / path) and not path.is_absolute()):
        path = path.absolute()
        is_near = bench.document.is_hdl and path.is_relative_to(bench.folder)
        return (path.relative_to(bench.folder) if is_near else path).as_posix()
    return typed


def _keep(bench: Workbench, text: str) -> None:
    if bench.document.is_hdl and (path := _design_file(bench)):
        bench.rewrite(path, with_target(bench.files.read(path), text))
    else:
        bench.targets[bench.document] = text


def verify(bench: Workbench) -> tuple[list[str], dict[str, int]]:
    """What v finds, and any inputs that go wrong. It runs on a thread."""
    circuit, brain, mode = bench.circuit, bench.gates, bench.mode
    if not (text := target_text(bench)):
        if not circuit.outputs:
            return ["There is nothing to verify until the design has an output."], {}
        result = check(circuit, brain, mode)
        if result.example:
            return reports.check_lines(circuit, result), result.example.inputs
        return [*reports.check_lines(circuit, result), "Press W to say what is wanted."], {}
    judgement = Judge()(wish_of(bench, text), circuit)
    expected = judgement.expected
    verdict = against(circuit, brain, mode, expected)
    lines = reports.against_lines(circuit, expected.name, verdict)
    if not verdict.ideal_wrong_row and (expected.is_sampled or not judgement.passes):
        lines[0] = _short_of_passing(circuit, judgement)
    return lines, verdict.wrong.inputs if verdict.wrong else {}


def _short_of_passing(circuit: Circuit, judgement: Judgement) -> str:
    """For a design whose bits are all as wanted, which is not yet to say that it is right."""
    if guess := dict(judgement.doubts).get(GUESSES):
        return f"The design is right only by luck. {guess}"
    if len(judgement.wrong_rows):
        return "The design is not finished: nothing drives one of its outputs."
    expected = judgement.expected
    rows = counted(judgement.right, "sampled row" if expected.is_sampled else "row")
    matches = f"On ideal gates, {circuit.name} matches {rows} of {expected.name}"
    doubts = " ".join(doubt.sentence for doubt in judgement.doubts)
    return f"{matches}, which is no proof. {doubts}".strip()
