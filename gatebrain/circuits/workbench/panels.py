"""The workbench's panels: laying them out, and keeping them in step with its state."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from rich.console import RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.widgets import TextArea

from gatebrain.brains.brain import Brain
from gatebrain.circuits import reports
from gatebrain.circuits.computer.machine import Computer, LiveComputer
from gatebrain.circuits.computer.picture import clock_text, computer_picture
from gatebrain.circuits.hack import picture as hack_picture
from gatebrain.circuits.margins import wire_tolerance
from gatebrain.circuits.reading import open_circuit
from gatebrain.circuits.workbench import notices, saving
from gatebrain.circuits.workbench.editor import Editor
from gatebrain.circuits.workbench.hack_computer import HackComputer
from gatebrain.circuits.workbench.loading import Loaded, load
from gatebrain.circuits.workbench.part_brains import Present, same_rows
from gatebrain.circuits.workbench.parts import SchematicPanel
from gatebrain.circuits.workbench.prompt import PromptLine
from gatebrain.circuits.workbench.state import Workbench
from gatebrain.circuits.workbench.ticker import Ticker
from gatebrain.circuits.workbench.wanted_panel import WantedPanel
from gatebrain.circuits.workbench.watching import SECONDS_BETWEEN_LOOKS, FileWatcher
from gatebrain.circuits.workbench.waveform_panel import WaveformPanel
from gatebrain.errors import GatebrainError, shortened
from gatebrain.recipe import Recipe
from gatebrain.tables.gates import six_gates
from gatebrain.training.run import Run
from gatebrain.ui.background import SlowValue
from gatebrain.ui.page import Page
from gatebrain.ui.palette import ink
from gatebrain.ui.scene import Scene
from gatebrain.ui.session import Session
from gatebrain.ui.widgets.bars import Standing
from gatebrain.ui.widgets.field import CommandField
from gatebrain.ui.widgets.picture import Picture
from gatebrain.ui.widgets.rows import Rows


def workbench_of(session: Session) -> Workbench:
    """Until a brain with gates has been seen, it borrows those of the default recipe."""
    if session.workbench is None:
        brain = session.brain
        gates = brain if brain.knows_gates else Run(six_gates(), Recipe()).finish()
        session.workbench = Workbench(open_circuit("full-adder"), gates)
    bench: Workbench = session.workbench
    return bench


class WorkbenchPanels(Page):
    """The picture, with what is wanted beside it or below, and a line for questions."""

    HEADING = "Circuits"
    AUTO_FOCUS = "#schematic"
    CSS = """
    #bench { layout: horizontal; }
    #editor, #nets, #waveform, #computer, #search { display: none; }
    #editor { width: 38; border: round $primary; background: $background; }
    CircuitsPage.-wide #editor { width: 56; }
    CircuitsPage.computer.-narrow #editor { width: 29; }
    CircuitsPage.editing #editor, CircuitsPage.clocked #waveform { display: block; }
    CircuitsPage.computer #computer, CircuitsPage.listing #nets { display: block; }
    CircuitsPage.listing #search { display: block; }
    CircuitsPage.computer #schematic, CircuitsPage.listing #schematic { display: none; }
    CircuitsPage.computer #waveform, CircuitsPage.listing #computer { display: none; }
    CircuitsPage.clocked.no-waveform #waveform { display: none; }
    CircuitsPage.stacked #bench { layout: vertical; }
    CircuitsPage.stacked #wanted { height: 5; }
    CircuitsPage.stacked.-tall #wanted { height: 11; }
    CircuitsPage #waveform { max-height: 7; }
    CircuitsPage.-tall #waveform { max-height: 14; }
    CircuitsPage #notice { min-height: 2; max-height: 8; }
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.bench = bench = workbench_of(session)
        self.problem = ""  # why the last key did nothing
        self.news = ""  # what it found or did
        self.is_in_computer = False  # its parts are on show, and not its program
        self.hack = HackComputer(bench)
        self.ticker, self.watcher = Ticker(bench, self.hack.let_key_up), FileWatcher(bench)
        self.proof: SlowValue[str] = SlowValue(self, self.redraw)
        self.typed: SlowValue[Loaded] = SlowValue(self, self._take_typed, rest=0.02)
        self.picture = SchematicPanel(bench, self.changed)
        self.wanted = WantedPanel(bench, self.changed)
        self.waveform = WaveformPanel(bench, self.changed)
        self.computer = Picture(self._computer, "computer", "Computer")
        self.nets: list[str] = []
        self.net_list = Rows(self._net, "nets", "Nets", pointer=False)
        self.search = CommandField("Part of a net's name, or 'wrong'", "search")
        self._typed_over: Loaded | None = None  # what was loaded when the last key was typed
        self.editor, self.prompt = Editor(), PromptLine(self._notice)

    def body(self) -> ComposeResult:
        with Container(id="bench", classes="fill"):
            yield Horizontal(self.editor, Vertical(self.computer, self.picture, self.net_list))
            yield self.wanted
        yield from (self.waveform, self.prompt, self.search)

    def on_mount(self) -> None:
        self.set_interval(SECONDS_BETWEEN_LOOKS, self._look_at_files)

    def on_screen_suspend(self) -> None:
        self.ticker.stop()
        self.hack.has_keyboard = False

    # Changes

    def follow(self) -> None:
        bench, has_gates = self.bench, self.brain.knows_gates
        has_new_parts = self._follow_with_parts()
        if has_new_parts or (has_gates and self.brain is not bench.gates):
            self.news = ""
        if has_gates or has_new_parts:
            bench.use(self.brain if has_gates else bench.gates, bench.mode)
            self.hack.keep_up()
            self.session.on_change()

    def _follow_with_parts(self) -> bool:
        """Says whether any part of the circuit has new weights. A lesson's brain trains none."""
        bench, brains, work = self.bench, self.bench.files.brains, self.session.work
        if self.session.scene is None:
            brains.follow(Present(self.brain, work.path, work.timeline))
        has_changed = False
        for part in bench.circuit.brain_parts:
            brain = brains.now(part.path)
            if brain and brain is not part.brain and same_rows(brain.table, part.brain.table):
                part.take(brain)
                has_changed = True
        if has_changed:
            self.session.drafts = saving.drafts_of(bench)
        return has_changed

    def stage(self, scene: Scene) -> None:
        if scene.circuit:
            self._end_edit()
            self.follow()
            self.bench.adopt(scene.circuit(self.bench.gates))
            self._show_afresh()

    def changed(self) -> None:
        """Call this after any change to the workbench."""
        bench, talk = self.bench, self.prompt.conversation
        self.hack.keep_up()
        if talk and talk.question is None:
            self.problem = talk.problem
            self._end_edit()
        talk = self.prompt.conversation
        pins = (talk.question.pin, talk.offer and talk.offer.pin) if talk and talk.question else ()
        bench.marked = [pin for pin in pins if pin]
        if self.has_class("editing"):
            self._show_text()
        self.session.drafts = saving.drafts_of(bench)
        self.session.announce()

    def _try(self, change: Callable[[], object]) -> None:
        self.problem = self.news = ""
        try:
            change()
        except GatebrainError as error:
            self.problem = str(error)
        if not self.prompt.conversation and not self.editor.has_focus:
            self._end_edit()
        self.changed()

    def _end_edit(self) -> None:
        self.prompt.conversation = None
        self.bench.finish_edit(is_looking=self.has_class("editing"))

    def _show_afresh(self) -> None:
        self.is_in_computer, self.search.value, self.problem, self.news = False, "", "", ""
        self.picture.is_in_gate = False
        self.remove_class("editing")
        self.set_focus(self.picture)

    async def _look_at_files(self) -> None:
        is_free = self.is_current and not self.prompt.conversation
        loaded = self.bench.loaded
        if is_free and await self.watcher.look(self.wanted.watched_files()):
            self.news = self.news if self.bench.loaded is loaded else ""  # a verdict may be stale
            self.changed()

    # Drawing

    @property
    def _shows_computer(self) -> bool:
        has_program = isinstance(self.bench.live, LiveComputer) or self.hack.has_program
        return has_program and not self.is_in_computer

    def prepare(self) -> None:
        bench, live = self.bench, self.bench.live
        is_listing = self.search.has_focus or bool(self.search.value)
        self.set_class(is_listing, "listing")
        self.set_class(self._shows_computer, "computer")
        self.set_class(live.circuit.wiring.is_clocked, "clocked")
        self.picture.prepare()
        self.wanted.prepare()
        if self._shows_computer:
            self.wanted.display = False
        else:
            self.waveform.styles.height = self.waveform.wanted_height
            self._place_wanted()
        self.nets = reports.matching_nets(live, self.search.value) if is_listing else []
        self.net_list.show(len(self.nets), empty="No net matches.")
        self.net_list.caption(live.circuit.name, live.circuit.size)
        speed = f" · {self.ticker.speed_text}" if self.ticker.is_running else ""
        if self.hack.has_program:
            title = f"{live.circuit.name} · {self.hack.name} · clock {live.clocks:,}{speed}"
            self.computer.caption(title, live.circuit.size)
        elif isinstance(live, LiveComputer):
            self.computer.caption(
                f"{live.circuit.name} · {clock_text(live)}{speed}", live.circuit.size
            )
        if bench.mode.analog and bench.gates.learned:
            self.proof.ask(bench.gates, partial(_proof_phrase, bench.gates))

    def _place_wanted(self) -> None:
        """Beside the picture while there is room for both, and else in a strip below it."""
        width = self.wanted.wanted_width
        room = (
            self.size.width
            - width
            - (self.editor.outer_size.width or 38) * self.has_class("editing")
        )
        # On a short screen, a strip above the waveform would leave the picture no height.
        has_no_height = self.has_class("clocked", "-short") and room >= self.size.width // 2
        is_stacked = self.picture.natural_size[0] > room and room < 100 and not has_no_height
        self.wanted.display = bool(width) and not isinstance(self.bench.circuit, Computer)
        self.wanted.styles.width = "1fr" if is_stacked else width
        self.set_class(is_stacked, "stacked")
        # If it must be a strip even so, the two take turns: the waveform once the clock is used.
        is_clocking = (self.bench.live.clocks or self.bench.watched) and not self.wanted.has_focus
        takes_turns = self.wanted.display and self.has_class("stacked", "clocked", "-short")
        self.set_class(takes_turns and not is_clocking, "no-waveform")
        self.wanted.display &= not (takes_turns and is_clocking)

    def standing(self) -> Standing:
        bench = self.bench
        is_training, verdicts = self.state.is_training, [self.wanted.verdict]
        if notices.gates_matter(bench):
            trains_gates = is_training and self.brain.knows_gates
            verdicts.append(notices.brain_verdict(bench, trains_gates, self.palette))
        verdicts.append(notices.parts_verdict(bench, is_training, self.palette))
        is_unsaved = bool(bench.files.unsaved or bench.files.unsaved_brains)
        name = shortened(bench.circuit.name, 24) + " (unsaved)" * is_unsaved
        return [name], Text(" · ").join(filter(None, verdicts))

    def _notice(self) -> Text:
        bench, palette = self.bench, self.palette
        if self.problem:
            return Text(notices.without_folder(self.problem, bench), ink(palette.bad))
        if self.news:
            return Text(self.news, ink(palette.text))
        if self._shows_computer and self.hack.has_program and not bench.loaded.problem:
            text = self.hack.notice(palette)
        else:
            text = notices.notice(bench, palette, self.wanted.judgement, self.scene is not None)
        if self.hack.takes_program and not self.hack.has_program:
            text = Text.assemble("Press o to choose a .hack program for it to run. ", text)
        if not self.brain.knows_gates:
            text.append(notices.about_present(bench, self.brain), ink(palette.muted))
        if bench.mode.analog and bench.circuit.brain_parts:
            text.append(f" {reports.PARTS_ARE_NOT_PROVEN}", ink(palette.muted))
        elif bench.mode.analog and self.brain.knows_gates and bench.gates.learned:
            text.append(f" {self.proof.result or ''}", ink(palette.muted))
        return text

    def _computer(self, width: int, height: int) -> RenderableType:
        live = self.bench.live
        if self.hack.has_program:
            return hack_picture.computer_picture(live, width, height, self.palette)
        return (
            computer_picture(live, width, height, self.palette)
            if isinstance(live, LiveComputer)
            else Text()
        )

    def _net(self, index: int) -> Text:
        return reports.net_line(self.bench.live, self.nets[index], self.palette)

    # The text

    def action_edit(self) -> None:
        if self.has_class("editing") and self.editor.has_focus:
            self.remove_class("editing")
            self.action_focus_picture()
            return
        self._end_edit()
        self.add_class("editing")
        self._try(self.bench.text_to_edit)
        if self.has_class("editing"):
            self.set_focus(self.editor)

    def action_focus_picture(self) -> None:
        self.set_focus(self.picture)
        self._end_edit()
        self.changed()

    def _show_text(self) -> None:
        """The box closes when what is on show has no text."""
        with suppress(GatebrainError):
            if path := self.bench.path:
                self.editor.show(path, self.bench.files.read(path))
                return
        self.remove_class("editing")
        self.set_focus(self.picture)

    @on(TextArea.Changed)
    def _text_typed(self) -> None:
        bench, editor = self.bench, self.editor
        if editor.path and self.has_class("editing"):
            editor.known = editor.text
            bench.type_text(editor.path, editor.known)
            self.session.drafts = saving.drafts_of(bench)
            self._typed_over = bench.loaded
            self.typed.ask(object(), partial(load, bench.document, bench.files))

    def _take_typed(self) -> None:
        if self.typed.result and self.bench.loaded is self._typed_over:
            self.news = ""
            self.bench.take(self.typed.result)
            self._typed_over = self.bench.loaded
            self.changed()


def _proof_phrase(brain: Brain) -> str:
    return reports.tolerance_phrase(wire_tolerance(brain))
