"""The Circuits screen: the workbench's panels, and what its keys do."""

from asyncio import to_thread
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from rich.console import RenderableType
from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.widgets import TextArea

from gatebrain.brains.brain import Brain
from gatebrain.circuits import margin_reports, reports
from gatebrain.circuits.computer.machine import Computer, LiveComputer
from gatebrain.circuits.computer.picture import clock_text, computer_picture
from gatebrain.circuits.margins import noise_margins, wire_tolerance
from gatebrain.circuits.model.ports import parse_settings
from gatebrain.circuits.reading import open_circuit
from gatebrain.circuits.workbench import choosing, edits, keys, notices, saving
from gatebrain.circuits.workbench.browsing import Spot
from gatebrain.circuits.workbench.design_files import note_recent
from gatebrain.circuits.workbench.editor import Editor
from gatebrain.circuits.workbench.loading import Loaded, document_named, load
from gatebrain.circuits.workbench.parts import SchematicPanel
from gatebrain.circuits.workbench.prompt import PromptLine
from gatebrain.circuits.workbench.questions import Conversation, Dialogue
from gatebrain.circuits.workbench.state import Workbench
from gatebrain.circuits.workbench.ticker import Ticker
from gatebrain.circuits.workbench.wanted import choose_target, verify
from gatebrain.circuits.workbench.wanted_panel import WantedPanel
from gatebrain.circuits.workbench.watching import SECONDS_BETWEEN_LOOKS, FileWatcher
from gatebrain.circuits.workbench.waveform_panel import WaveformPanel
from gatebrain.circuits.workbench.wire_picking import watch_wire
from gatebrain.errors import GatebrainError, shortened
from gatebrain.recipe import Recipe
from gatebrain.tables.gates import six_gates
from gatebrain.training.run import Run
from gatebrain.ui.background import SlowValue
from gatebrain.ui.dialogs import Help
from gatebrain.ui.flows import ask, flow, tell
from gatebrain.ui.page import Page
from gatebrain.ui.palette import Palette, ink
from gatebrain.ui.scene import Scene
from gatebrain.ui.session import Session
from gatebrain.ui.widgets.bars import Standing
from gatebrain.ui.widgets.field import CommandField
from gatebrain.ui.widgets.picture import Picture
from gatebrain.ui.widgets.rows import Rows

QUESTION_ACTIONS = {binding.action for binding in keys.QUESTION_KEYS}


def workbench_of(session: Session) -> Workbench:
    """Until a brain with gates has been seen, it borrows those of the default recipe."""
    if session.workbench is None:
        brain = session.brain
        gates = brain if brain.knows_gates else Run(six_gates(), Recipe()).finish()
        session.workbench = Workbench(open_circuit("full-adder"), gates)
    bench: Workbench = session.workbench
    return bench


class CircuitsPage(Page):
    """The picture, with what is wanted beside it or below, and a line for questions."""

    HEADING, ABOUT, BINDINGS = "Circuits", keys.ABOUT, keys.BINDINGS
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
    CircuitsPage.stacked #bench { layout: vertical; }
    CircuitsPage.stacked #wanted { height: 5; }
    CircuitsPage.stacked.-tall #wanted { height: 11; }
    CircuitsPage #waveform { max-height: 7; }
    CircuitsPage.-tall #waveform { max-height: 14; }
    CircuitsPage #notice { min-height: 2; }
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.bench = bench = workbench_of(session)
        self.problem = ""  # why the last key did nothing
        self.is_in_computer = False  # its parts are on show, and not its program
        self.ticker, self.watcher = Ticker(bench), FileWatcher(bench)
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

    # Changes

    def follow(self) -> None:
        if self.brain.knows_gates:
            self.bench.use(self.brain, self.bench.mode)
            self.session.on_change()

    def stage(self, scene: Scene) -> None:
        if scene.circuit:
            self._end_edit()
            self.follow()
            self.bench.adopt(scene.circuit(self.bench.gates))
            self._show_afresh()

    def changed(self) -> None:
        """Call this after any change to the workbench."""
        bench, talk = self.bench, self.prompt.conversation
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
        self.problem = ""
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
        self.is_in_computer, self.search.value, self.problem = False, "", ""
        self.picture.is_in_gate = False
        self.remove_class("editing")
        self.set_focus(self.picture)

    async def _look_at_files(self) -> None:
        is_free = self.is_current and not self.prompt.conversation
        if is_free and await self.watcher.look(self.wanted.watched_files()):
            self.changed()

    # Drawing

    @property
    def _shows_computer(self) -> bool:
        return isinstance(self.bench.live, LiveComputer) and not self.is_in_computer

    def prepare(self) -> None:
        bench, live = self.bench, self.bench.live
        is_listing = self.search.has_focus or bool(self.search.value)
        self.set_class(is_listing, "listing")
        self.set_class(self._shows_computer, "computer")
        self.set_class(bool(live.circuit.wiring.flip_flops), "clocked")
        self.picture.prepare()
        self.wanted.prepare()
        self.waveform.styles.height = self.waveform.wanted_height
        self._place_wanted()
        self.nets = reports.matching_nets(live, self.search.value) if is_listing else []
        self.net_list.show(len(self.nets), empty="No net matches.")
        self.net_list.caption(live.circuit.name, live.circuit.size)
        if isinstance(live, LiveComputer):
            speed = f" · {self.ticker.speed} a second" if self.ticker.is_running else ""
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
        is_stacked = self.picture.natural_size[0] > room and room < 100
        self.wanted.display = bool(width) and not isinstance(self.bench.circuit, Computer)
        self.wanted.styles.width = "1fr" if is_stacked else width
        self.set_class(is_stacked, "stacked")

    def standing(self) -> Standing:
        bench = self.bench
        is_training = self.state.is_training and self.brain.knows_gates
        verdicts = [self.wanted.verdict, notices.brain_verdict(bench, is_training, self.palette)]
        name = shortened(bench.circuit.name, 24) + " (unsaved)" * bool(bench.files.unsaved)
        return [name], Text(" · ").join(filter(None, verdicts))

    def _notice(self) -> Text:
        bench, palette = self.bench, self.palette
        if self.problem:
            return Text(notices.without_folder(self.problem, bench), ink(palette.bad))
        text = notices.notice(bench, palette, self.scene is not None)
        if not self.brain.knows_gates:
            source = f"the six-gate brain of seed {bench.gates.recipe.seed}"
            lent = (
                f" {shortened(self.brain.table.name, 20)} has no gates, so these are from {source}."
            )
            text.append(lent, ink(palette.muted))
        elif bench.mode.analog and bench.gates.learned:
            text.append(f" {self.proof.result or ''}", ink(palette.muted))
        return text

    def _computer(self, width: int, height: int) -> RenderableType:
        live = self.bench.live
        return (
            computer_picture(live, width, height, self.palette)
            if isinstance(live, LiveComputer)
            else Text()
        )

    def _net(self, index: int) -> Text:
        return reports.net_line(self.bench.live, self.nets[index], self.palette)

    # Keys

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if self.prompt.conversation or action in QUESTION_ACTIONS:
            return bool(self.prompt.conversation) and action in QUESTION_ACTIONS
        bench, is_running = self.bench, self.ticker.is_running
        is_clocked = bool(bench.circuit.wiring.flip_flops)
        in_picture = not (self._shows_computer or self.picture.is_in_gate or self.editor.has_focus)
        has_choice = in_picture and bool(len(bench.view) or any(bench.view.ports))
        is_at_input = bench.chosen.kind == "input"
        needs = {
            "flip": has_choice and is_at_input and not bench.inside,
            "wire": has_choice and not (is_at_input and not bench.inside),
            "add": in_picture,
            "remove": has_choice,
            "rename": has_choice,
            "target": in_picture,
            "go_in": self._shows_computer or (in_picture and bench.chosen.kind == "part"),
            "go_out": bool(bench.inside) or self.picture.is_in_gate or self.is_in_computer,
            "undo": bench.can_undo,
            "redo": bench.can_redo,
            "write": bool(bench.document.paths or bench.files.unsaved),
            "set_inputs": bool(bench.circuit.inputs),
            **dict.fromkeys(("clock", "clear", "watch"), is_clocked),
            **dict.fromkeys(("stop", "pace"), is_running),
            "run": is_clocked and not is_running,
        }
        return needs.get(action, True)

    def take_input(self, event: events.Event) -> bool:
        if (talk := self.prompt.conversation) is None:
            return False
        if isinstance(event, events.Paste):
            self.prompt.take_text(event.text.strip(), talk)
        elif not isinstance(event, events.Key):
            return False
        elif event.key == "escape":
            self._end_edit()
        elif not self.prompt.take_key(event, talk):
            return False
        self.changed()
        return True

    def _ask(self, dialogue: Dialogue) -> None:
        self._end_edit()
        self.problem, self.prompt.conversation = "", Conversation(dialogue)
        self.set_focus(self.picture)
        self.changed()

    def _answer(self, word: str | None = None) -> None:
        if talk := self.prompt.conversation:
            talk.answer(word)
            self.changed()

    def action_answer(self) -> None:
        self._answer()

    def action_next_offer(self) -> None:
        if talk := self.prompt.conversation:
            talk.move(1)
            self.changed()

    def action_cancel(self) -> None:
        self._end_edit()
        self.changed()

    @on(Picture.Picked)
    def _picked(self, event: Picture.Picked) -> None:
        if (talk := self.prompt.conversation) and event.what[0] == "more":
            talk.cursor = event.what[1]
            self.changed()
        elif event.what[0] == "offer":
            self._answer(event.what[1])

    @on(SchematicPanel.Clicked)
    def _clicked(self, event: SchematicPanel.Clicked) -> None:
        bench, (kind, number) = self.bench, event.spot
        if talk := self.prompt.conversation:
            if word := edits.offer_at(bench, talk, event.spot, event.pin):
                self._answer(word)
            return
        is_again = bench.chosen == event.spot
        bench.choose(event.spot)
        if event.pin:
            self._ask(edits.wire_pin(bench, number, event.pin))
        elif kind == "input" and not bench.inside and (is_again or len(bench.chosen_input) == 1):
            self.action_flip()
        elif is_again:
            self.action_wire()
        else:
            self._try(lambda: None)

    def action_flip(self) -> None:
        bench, nets = self.bench, self.bench.chosen_input
        if nets[1:]:
            self._ask(edits.set_inputs(bench, bench.view.ports[0][bench.chosen.number].name))
        else:
            self._try(partial(bench.live.set, {nets[0]: 1 - bench.live.inputs[nets[0]]}))

    def action_set_inputs(self) -> None:
        self._ask(edits.set_inputs(self.bench))

    def action_new(self) -> None:
        self._show_afresh()
        self._ask(edits.new_design(self.bench))

    def action_add(self) -> None:
        self._ask(edits.add(self.bench))

    def action_wire(self) -> None:
        self._ask(edits.change(self.bench))

    def action_rename(self) -> None:
        self._ask(edits.rename(self.bench))

    def action_target(self) -> None:
        self._ask(choose_target(self.bench))

    def action_watch(self) -> None:
        self._ask(watch_wire(self.bench))

    def action_write(self) -> None:
        self._ask(saving.save(self.bench, partial(tell, self)))

    def action_remove(self) -> None:
        self._end_edit()
        self._try(partial(edits.remove, self.bench))

    def action_undo(self) -> None:
        self._try(self.bench.undo)

    def action_redo(self) -> None:
        self._try(self.bench.redo)

    def action_go_in(self) -> None:
        if self._shows_computer:
            self.is_in_computer = True
            self.bench.choose(Spot("part", 0))
            self._try(lambda: None)
            self.set_focus(self.picture)
        else:
            self._try(self.picture.go_in)

    def action_go_out(self) -> None:
        if self.bench.inside or self.picture.is_in_gate:
            self._try(self.picture.go_out)
        else:
            self.is_in_computer = False
            self.changed()

    def action_clock(self) -> None:
        self.ticker.stop()
        self._try(self.bench.live.clock)

    def action_clear(self) -> None:
        self._try(self.bench.live.restart)

    def action_run(self) -> None:
        self.ticker.start()
        self.run_worker(self.ticker.run(self.changed), group="clock", exclusive=True)

    def action_stop(self) -> None:
        self._try(self.ticker.stop)

    def action_pace(self, direction: int) -> None:
        self._try(partial(self.ticker.change_speed, direction))

    def action_find(self) -> None:
        self.search.begin(self.search.value)
        self.redraw()

    @on(CommandField.Changed, "#search")
    def _searched(self) -> None:
        self.redraw()

    @on(CommandField.Submitted, "#search")
    def _browse(self) -> None:
        self.set_focus(self.net_list if self.search.value else self.picture)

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
            self.bench.take(self.typed.result)
            self._typed_over = self.bench.loaded
            self.changed()

    # Dialogs

    @flow
    async def action_choose(self) -> None:
        store = self.bench.files
        self.bench.forget_edits_of(store.pick_up_changes())
        choices, paths = choosing.circuits_on_offer(store)

        def opened(typed: str) -> Loaded:
            loaded = load(document_named(paths.get(typed, typed), store), store)
            if loaded.problem and not loaded.can_be_mended:
                raise GatebrainError(loaded.problem)
            return loaded

        hint = "or type a size (adder:8), files' paths or an expression"
        loaded = await ask(
            self, "Which circuit?", opened, choices=choices, placeholder=hint, paths=True
        )
        if loaded is None:
            return
        self._show_afresh()
        self._end_edit()
        self.bench.open(loaded)
        if len(loaded.document.paths) == 1:
            note_recent(loaded.document.paths[0])
        self.changed()
        if loaded.circuit and loaded.circuit.notes and not loaded.document.is_hdl:
            self.app.push_screen(Help("How it was read", Text("\n\n".join(loaded.circuit.notes))))

    @flow
    async def action_mode(self) -> None:
        question = "How should the gates be joined?"
        mode = await ask(
            self,
            question,
            choosing.parse_mode,
            choices=choosing.MODES,
            placeholder="or type the noise",
        )
        if mode is not None:
            self._try(partial(self.bench.use, self.bench.gates, mode))

    @flow
    async def action_verify(self) -> None:
        bench = self.bench
        self.app.clear_notifications()  # an earlier verdict may no longer hold
        await self._look_at_files()
        if bench.loaded.problem:
            raise GatebrainError(notices.without_folder(bench.loaded.problem, bench))
        live = bench.live
        lines, inputs = await to_thread(verify, bench)
        if bench.live is live:
            tell(self, "\n".join(shortened(line, 300) for line in lines), seconds=4 * len(lines))
            settings = parse_settings([reports.assignments(inputs)], live.circuit.input_groups)
            self._try(partial(live.set, settings))

    @flow
    async def action_margins(self) -> None:
        text = await to_thread(_margins, self.bench.gates, self.palette)
        await self.app.push_screen_wait(Help("Noise margins", text))


def _proof_phrase(brain: Brain) -> str:
    return reports.tolerance_phrase(wire_tolerance(brain))


def _margins(brain: Brain, palette: Palette) -> Text:
    text = margin_reports.margins_text(noise_margins(brain), palette)
    return text.append(f"\n\n{margin_reports.tolerance_sentence(wire_tolerance(brain))}")
