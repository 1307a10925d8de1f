"""The Circuits screen: what each key and click does to the workbench."""

from asyncio import to_thread
from functools import partial
from math import inf

from rich.text import Text
from textual import events, on

from gatebrain.brains.brain import Brain
from gatebrain.circuits import margin_reports, reports
from gatebrain.circuits.hack.state import key_code
from gatebrain.circuits.margins import noise_margins, wire_tolerance
from gatebrain.circuits.model.netlist import Netlist
from gatebrain.circuits.model.ports import parse_settings
from gatebrain.circuits.truth_table import table_of
from gatebrain.circuits.workbench import choosing, edits, keys, notices, saving
from gatebrain.circuits.workbench.browsing import Spot
from gatebrain.circuits.workbench.design_files import note_recent
from gatebrain.circuits.workbench.hack_computer import choose_program
from gatebrain.circuits.workbench.loading import Loaded, document_named, load
from gatebrain.circuits.workbench.panels import WorkbenchPanels
from gatebrain.circuits.workbench.parts import SchematicPanel
from gatebrain.circuits.workbench.questions import Conversation, Dialogue
from gatebrain.circuits.workbench.wanted import choose_target, verify
from gatebrain.circuits.workbench.wire_picking import watch_wire
from gatebrain.errors import GatebrainError, counted, shortened
from gatebrain.recipe import Recipe
from gatebrain.ui.dialogs import Help
from gatebrain.ui.flows import ask, flow
from gatebrain.ui.page import Open
from gatebrain.ui.palette import Palette
from gatebrain.ui.widgets.field import CommandField
from gatebrain.ui.widgets.picture import Picture
from gatebrain.ui.work import Work

QUESTION_ACTIONS = {binding.action for binding in keys.QUESTION_KEYS}


class CircuitsPage(WorkbenchPanels):
    """The Circuits screen. Most keys start a dialogue, and the others change the state at once."""

    ABOUT, BINDINGS = keys.ABOUT, keys.BINDINGS

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if self.hack.has_keyboard or action == "leave_keyboard":
            return self.hack.has_keyboard and action in ("leave_keyboard", "type_space")
        if self.prompt.conversation or action in QUESTION_ACTIONS:
            return bool(self.prompt.conversation) and action in QUESTION_ACTIONS
        bench, is_running = self.bench, self.ticker.is_running
        is_clocked = bench.circuit.wiring.is_clocked
        in_picture = not (self._shows_computer or self.picture.is_in_gate or self.editor.has_focus)
        in_picture = in_picture and not (bench.inside and bench.view.chip.blocks)
        in_computer = self._shows_computer and not (self.editor.has_focus or self.search.has_focus)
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
            "program": self.hack.takes_program,
            "keyboard": in_computer and bench.circuit.has_part("Keyboard"),
        }
        return needs.get(action, True)

    def take_input(self, event: events.Event) -> bool:
        if self.hack.has_keyboard and isinstance(event, events.Key):
            if code := key_code(event.key, event.character):
                self._try(partial(self.hack.press, code))
            return code is not None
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
        self.problem = self.news = ""
        self.prompt.conversation = Conversation(dialogue)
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

    def start_design(self, chip: Netlist, target: str, origin: str) -> None:
        self._show_afresh()
        self._end_edit()
        self._try(partial(self.bench.new_from, chip, target))
        gates = counted(self.bench.circuit.gates, "gate")
        self.news = f"Made from {origin}: {gates}. Wanted is the table. Press w to save it."
        self.redraw()

    @flow
    async def action_learn(self) -> None:
        self.bench.require_readable()
        table = await to_thread(table_of, self.bench.circuit)
        work = await to_thread(Work.fresh, table, Recipe(seed=self.brain.recipe.seed))
        self.post_message(Open(work, "Train", train=True))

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
        self._ask(saving.save(self.bench, partial(setattr, self, "news")))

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
        self._try(self.hack.restart)

    def action_program(self) -> None:
        self.ticker.stop()
        self._ask(self._open_program())

    def _open_program(self) -> Dialogue:
        yield from choose_program(self.hack)
        self.ticker.speed = inf
        while self.bench.inside:
            self.bench.leave()
        self._show_afresh()

    def action_keyboard(self) -> None:
        self.hack.has_keyboard, self.problem, self.news = True, "", ""
        self.action_run()

    def action_leave_keyboard(self) -> None:
        self.hack.has_keyboard = False
        self._try(partial(self.hack.press, 0))

    def action_run(self) -> None:
        if self.hack.takes_program and not self.hack.has_program:
            self.action_program()
            return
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

    # Dialogs

    @flow
    async def action_choose(self) -> None:
        store = self.bench.files
        self.bench.forget_edits_of(store.pick_up_changes())
        choices, paths = choosing.circuits_on_offer(store)

        def opened(typed: str) -> Loaded:
            typed = choosing.completed(typed, choices)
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
        await self._look_at_files()
        if bench.loaded.problem:
            raise GatebrainError(notices.without_folder(bench.loaded.problem, bench))
        live = bench.live
        lines, inputs = await to_thread(verify, bench)
        if bench.live is live:
            settings = parse_settings([reports.assignments(inputs)], live.circuit.input_groups)
            self._try(partial(live.set, settings))
            self.news = " ".join(shortened(line.strip(), 300) for line in lines)
            self.redraw()

    @flow
    async def action_margins(self) -> None:
        text = await to_thread(_margins, self.bench.gates, self.palette)
        await self.app.push_screen_wait(Help("Noise margins", text))


def _margins(brain: Brain, palette: Palette) -> Text:
    text = margin_reports.margins_text(noise_margins(brain), palette)
    return text.append(f"\n\n{margin_reports.tolerance_sentence(wire_tolerance(brain))}")
