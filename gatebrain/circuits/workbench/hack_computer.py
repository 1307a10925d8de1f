"""A student's Hack computer on the workbench: the program that it runs, and its keyboard."""

from contextlib import suppress
from pathlib import Path
from time import monotonic

from rich.text import Text

from gatebrain import files
from gatebrain.circuits.engines.simulator import truths_of
from gatebrain.circuits.formats import tst
from gatebrain.circuits.hack import picture, state
from gatebrain.circuits.hack.program import HACK_ENDING, read_program, require_rom
from gatebrain.circuits.workbench.loading import Document
from gatebrain.circuits.workbench.questions import Dialogue, Offer, Question
from gatebrain.circuits.workbench.state import Workbench
from gatebrain.errors import GatebrainError
from gatebrain.ui.palette import Palette, ink

KEY_SECONDS = 0.7  # longer than a held key takes to begin repeating, since no key-up is sent
EMPTY = "empty"


class HackComputer:
    """An edit, or other gates, start the program again: all on show is these gates' work."""

    def __init__(self, bench: Workbench) -> None:
        self.bench, self.name = bench, ""
        self.has_keyboard = False  # keys go to the computer, and not to the app
        self.key, self._key_time = 0, 0.0
        self._words: list[int] = []
        self._ram: dict[int, int] = {}
        self._document: Document | None = None
        self._started_on: object = None

    @property
    def takes_program(self) -> bool:
        return self.bench.circuit.has_part("ROM32K")

    @property
    def has_program(self) -> bool:
        return self._document == self.bench.document and self.takes_program

    @property
    def _machine(self) -> object:
        bench = self.bench
        return bench.live, bench.mode, bench.gates if bench.mode.analog else truths_of(bench.gates)

    def load(self, path: Path, words: list[int], ram: dict[int, int]) -> None:
        require_rom(self.bench.circuit)
        state.set_ram(self.bench.live, ram)  # it may refuse
        self.name, self._words, self._ram = path.name, words, ram
        self._document = self.bench.document
        self.restart()

    def restart(self) -> None:
        live, self._started_on = self.bench.live, self._machine
        live.restart()
        if self.has_program:
            live.fill("ROM32K", self._words)
            state.set_ram(live, self._ram if live.circuit.has_part(state.RAM) else {})
            self.press(0)

    def keep_up(self) -> None:
        """Call this whenever the workbench may have another circuit, or other gates."""
        if not self.has_program:
            self.has_keyboard = False
        elif self._started_on != self._machine:
            self.restart()

    def press(self, code: int) -> None:
        """0 is no key."""
        self.key, self._key_time, live = code, monotonic(), self.bench.live
        if live.circuit.has_part("Keyboard") and live.held("Keyboard") != (code, code):
            live.hold("Keyboard", 0, code)

    def let_key_up(self) -> None:
        if self.key and monotonic() > self._key_time + KEY_SECONDS:
            self.press(0)

    def notice(self, palette: Palette) -> Text:
        text = Text()
        if self.has_keyboard:
            down = f"key {self.key} is down" if self.key else "no key is down"
            words = f"Your keys go to the computer, until Esc: {down}. "
            text.append(words, ink(palette.high, bold=True))
        if wrong := picture.diagnosis(self.bench.live):
            return text.append(wrong, ink(palette.bad))
        if not self.bench.live.clocks:
            return text.append(f"{self.name} is in the ROM. Press p to run it, or k for one clock.")
        return text.append("The brain agrees with ideal gates here.", ink(palette.muted))


def choose_program(computer: HackComputer) -> Dialogue:
    folder = computer.bench.folder

    def opened(typed: str) -> tuple[Path, list[int]]:
        path = folder / files.expand(typed.strip("\"'"))
        return path, read_program(path)

    offers = [Offer(path.name) for path in _beside(folder, HACK_ENDING)]
    text = "Which program?" if offers else "Which program? Type the path of a .hack file."
    path, words = yield Question(text, offers, opened)
    ram: dict[int, int] = {}
    if computer.bench.circuit.has_part(state.RAM):
        offers = [*_as_in_scripts(path), Offer(EMPTY, "every word is 0")]
        text = "What is in RAM at the start? Choose, or type numbers for RAM[0], RAM[1], …"
        ram = yield Question(text, offers, _ram_from, is_open=True)
    computer.load(path, words, ram)


def _ram_from(typed: str) -> dict[int, int]:
    numbers = [] if typed == EMPTY else typed.replace(",", " ").split()
    return dict(enumerate(map(state.word_from, numbers)))


def _beside(folder: Path, ending: str) -> list[Path]:
    with files.reporting("list", folder):
        paths = folder.iterdir() if folder.is_dir() else ()
        return sorted(path for path in paths if path.suffix.lower() == ending and path.is_file())


def _as_in_scripts(program: Path) -> list[Offer]:
    """The first words of RAM that a script sets for this program. Rect.hack needs its height."""
    offers = []
    for path in _beside(program.parent, tst.SCRIPT_ENDING):
        with suppress(GatebrainError):  # a broken script has nothing to suggest
            if program.name not in files.read_text(path, files.MEGABYTE):
                continue
            commands = tst.read_script(path).commands
            first = {c.words[0]: c.words[1] for c in reversed(commands) if c.verb == "set"}
            numbers: list[int] = []
            while (name := f"{state.RAM}[{len(numbers)}]") in first:
                numbers.append(tst.number(first[name]))
            if any(numbers):
                offers.append(Offer(",".join(map(str, numbers)), f"as in {path.name}"))
    return offers
