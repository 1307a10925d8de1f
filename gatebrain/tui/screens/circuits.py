"""Circuits: the brain's gates, wired together."""

from asyncio import to_thread
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import TextArea

from gatebrain.analysis.margins import noise_margins, wire_tolerance
from gatebrain.brains.brain import Brain
from gatebrain.circuits.builtin import BUILTINS
from gatebrain.circuits.checking import check
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.ports import numbers, parse_settings
from gatebrain.circuits.reading import read_circuit
from gatebrain.circuits.simulator import Mode
from gatebrain.display import circuits as show
from gatebrain.display.neurons import margins_text, tolerance_sentence
from gatebrain.display.palette import Palette, ink
from gatebrain.errors import GatebrainError, printable_lines, shortened
from gatebrain.tui.background import SlowValue
from gatebrain.tui.dialogs import Help
from gatebrain.tui.flows import ask, complain, confirm, flow, tell, write_file
from gatebrain.tui.keys import (
    RESTART_KEY,
    REWIND_KEYS,
    SPEED_KEYS,
    STEP_KEY,
    TRAIN_KEYS,
    TYPE_KEY,
    UNDO_KEYS,
    hidden,
)
from gatebrain.tui.page import Page
from gatebrain.tui.screens.circuit_choices import MODES, DrawnCircuit, parse_draft, parse_mode
from gatebrain.tui.session import Draft, Session
from gatebrain.tui.widgets.field import CommandField
from gatebrain.tui.widgets.picture import Picture
from gatebrain.tui.widgets.rows import Rows

if TYPE_CHECKING:
    from gatebrain.lessons.attempt import Attempt

MAX_EDITED_CHARACTERS = 200_000
DRAFT_FILE = "circuit.bench"


class Editor(TextArea):
    """The circuit's text."""

    BINDINGS = [Binding("escape", "screen.edit", "Close editor")]


class CircuitsPage(Page):
    """The schematic or the list of nets, above the inputs and outputs."""

    HEADING = "Circuits"
    ABOUT = """Every gate here is the brain. In digital mode each gate's output is rounded to a
    bit; in analog mode its raw output feeds the next gate, with any noise added to each wire.
    Thick wires carry a 1, and wires that differ from an ideal circuit's are marked. With a
    half-trained brain the sums come out wrong: press space, and watch them come right.

    Flip an input with Enter or a click, count a bus up and down with ← →, or press / and type
    A=13, B=9. Press c for another circuit or a .bench file, and e to edit this one or to type your
    own, as .bench lines or as expressions such as y = a & !b."""
    AUTO_FOCUS = "#inputs"
    BINDINGS = [
        Binding(
            "c", "choose", "Circuit", tooltip="Choose a built-in circuit, a file or an expression"
        ),
        Binding("enter", "flip", "Flip"),
        Binding(
            "left",
            "count(-1)",
            "Count",
            key_display="←→",
            tooltip="Take 1 from, or add 1 to, an input",
        ),
        Binding("right", "count(1)", "Count up", show=False),
        TYPE_KEY,
        Binding("k", "clock", "Clock"),
        Binding("m", "mode", "Mode", tooltip="Digital or analog, and the noise"),
        Binding("v", "verify", "Verify", tooltip="Compare with ideal gates on all or many inputs"),
        Binding("g", "margins", "Margins", tooltip="How far each gate's inputs may stray"),
        Binding("f", "find", "Find net", tooltip="List the nets, and search them"),
        Binding("e", "edit", "Edit"),
        Binding("w", "write", "Write file"),
        *TRAIN_KEYS,
        RESTART_KEY,
        *hidden(STEP_KEY, *SPEED_KEYS, *REWIND_KEYS, *UNDO_KEYS),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.drawn = DrawnCircuit.out(read_circuit("full-adder"))
        self.live: LiveCircuit | None = None
        self.mode, self.problem, self.refusal = Mode(), "", ""
        self.nets: list[str] = []
        self.outputs: list[Text] = []
        self.typed: SlowValue[DrawnCircuit | str] = SlowValue(self, self._typed_circuit, rest=0.05)
        self.proof: SlowValue[str] = SlowValue(self, self.redraw)
        self.drawing = Picture(self._schematic, "schematic", "Circuit", scrolls=True)
        self.net_list = Rows(self._net, "nets", "Nets", pointer=False)
        self.inputs = Rows(self._input, "inputs", "Inputs")
        self.output_list = Rows(lambda n: self.outputs[n], "results", "Outputs", pointer=False)
        self.editor = Editor(id="editor", show_line_numbers=True, soft_wrap=False)
        self.field = CommandField("Set inputs, such as A=13, B=9", "settings")
        self.search = CommandField("Part of a net's name, or 'wrong'", "search")

    def body(self) -> ComposeResult:
        yield Horizontal(self.editor, self.drawing, self.net_list, classes="fill")
        yield Horizontal(
            self.inputs, self.output_list, Picture(self._waveform, "waveform", "Clocks"), id="ports"
        )
        yield Picture(self._notice, "notice")
        yield self.field
        yield self.search

    @property
    def circuit(self) -> Circuit:
        return self.drawn.circuit

    @property
    def is_draft(self) -> bool:
        return DRAFT_FILE in self.session.drafts

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("flip", "count", "type", "verify", "clock"):
            has_ports = self.circuit.wiring.flip_flops if action == "clock" else self.circuit.inputs
            return self.live is not None and bool(has_ports) and not self.editor.has_focus
        if action == "margins":
            return self.brain.knows_gates
        return self.is_draft or action != "write"

    def prepare(self) -> None:
        self._wire_up()
        self.session.live_circuit = self.live
        circuit, live = self.circuit, self.live
        listing = self.drawn.schematic is None or self.search.has_focus or bool(self.search.value)
        self.set_class(listing and live is not None, "listing")
        self.set_class(bool(circuit.wiring.flip_flops), "clocked")
        self.field.display = self.field.has_focus
        self.search.display = self.search.has_focus or bool(self.search.value)
        mode = f"analog, noise ±{self.mode.noise:g}" if self.mode.analog else "digital"
        for panel in (self.drawing, self.net_list):
            more = " · Tab here to scroll" if panel.max_scroll_x or panel.max_scroll_y else ""
            panel.caption(f"{circuit.name} · {mode}{more}", circuit.size)

        self.groups, self.outputs, self.nets = [], [], []
        if live:
            self.groups = list(circuit.input_groups.items())
            lines = show.output_lines(live, self.palette)
            self.outputs = sorted(lines, key=lambda line: "✓" in line.plain)  # wrong ones first
            self.nets = show.matching_nets(live, self.search.value) if listing else []
            if self.mode.analog and self.brain.learned:
                self.proof.ask(self.brain, partial(_proof_phrase, self.brain))
        waves = len(circuit.inputs) + len(circuit.outputs) + 1 if circuit.wiring.flip_flops else 0
        self.query_one("#ports").styles.height = 2 + max(
            len(self.groups), len(self.outputs), waves, 1
        )
        self.inputs.show(len(self.groups))
        self.output_list.show(len(self.outputs))
        self.net_list.show(len(self.nets), empty="No net matches.")

    def stage(self, attempt: "Attempt") -> None:
        if circuit := attempt.stage.circuit:
            with suppress(GatebrainError):  # `prepare` says why this brain will not do
                self.drawn, self.mode, self.problem = DrawnCircuit.out(circuit), Mode(), ""
                self.live = LiveCircuit(circuit, self.brain, self.mode, attempt.stage.inputs)
            self.remove_class("editing")
            self.inputs.move_to(0)

    def _wire_up(self) -> None:
        """Put the present brain's gates into the circuit. Inputs keep their values by name."""
        circuit, old = self.circuit, self.live
        try:
            if old and old.circuit is circuit:
                old.use(self.brain, self.mode)
            else:
                values = (old.inputs if old else {}) | {"EN": 1}
                inputs = {net: values[net] for net in circuit.inputs if net in values}
                self.live = LiveCircuit(circuit, self.brain, self.mode, inputs)
            self.refusal = ""
        except GatebrainError as error:
            self.live, self.refusal = None, f"{error} Choose gates in Tables (7), or Load one (4)."

    def _schematic(self, width: int, height: int) -> RenderableType:
        if self.live is None or self.drawn.schematic is None:
            return Text(self.refusal, ink(self.palette.unsure))
        return self.drawn.schematic.draw(self.live, width - 1, height - 1, self.palette)

    def _net(self, index: int) -> Text:
        return show.net_line(self.live, self.nets[index], self.palette) if self.live else Text()

    def _input_value(self, index: int) -> int:
        return (
            numbers(dict([self.groups[index]]), self.live.inputs).popitem()[1] if self.live else 0
        )

    def _input(self, index: int) -> Text:
        name, nets = self.groups[index]
        return show.port_text(
            shortened(name, 12), self._input_value(index), len(nets), self.palette
        )

    def _waveform(self, width: int, height: int) -> RenderableType:
        return show.waveform(self.live, width, height, self.palette) if self.live else Text()

    def _notice(self, width: int, height: int) -> Text:
        if self.problem or self.live is None:
            return Text(self.problem, ink(self.palette.bad))
        brain, right = self.brain, self.live.is_right
        text = Text(
            show.diagnosis(self.live), ink(self.palette.good if right else self.palette.bad)
        )
        if not brain.learned:
            text.append(f" The brain is {brain.state.split()[0]}.", ink(self.palette.unsure))
        elif self.mode.analog:
            text.append(f" {self.proof.result or ''}", ink(self.palette.muted))
        return text

    def _set(self, text: str) -> None:
        try:
            if self.live:
                self.live.set(parse_settings([text], self.circuit.input_groups))
            self.problem = ""
        except GatebrainError as error:
            self.problem = str(error)
        self.redraw()

    def action_count(self, by: int) -> None:
        if self.drawing.has_focus:
            self.drawing.scroll_relative(x=8 * by, animate=False)
        else:
            self._add_to_input(by)

    def _add_to_input(self, by: int) -> None:
        name, nets = self.groups[self.inputs.cursor]
        self._set(f"{name}={(self._input_value(self.inputs.cursor) + by) % 2 ** len(nets)}")

    @on(Rows.Clicked, "#inputs")
    def action_flip(self) -> None:
        name, nets = self.groups[self.inputs.cursor]
        if len(nets) == 1:
            self._add_to_input(1)
        else:
            self.field.begin(f"{name}=")

    @on(Picture.Picked)
    def _pick(self, event: Picture.Picked) -> None:
        if event.what[0] == "net" and self.live and event.what[1] in self.live.inputs:
            self._set(f"{event.what[1]}={1 - self.live.inputs[event.what[1]]}")

    def action_type(self) -> None:
        self.field.begin("")

    @on(CommandField.Submitted, "#settings")
    def _typed_inputs(self) -> None:
        self._set(self.field.text)
        if not self.problem:
            self.field.action_leave()

    def action_find(self) -> None:
        self.search.begin(self.search.value)

    @on(CommandField.Changed, "#search")
    def _searched(self) -> None:
        self.redraw()

    @on(CommandField.Submitted, "#search")
    def _browse(self) -> None:
        self.search.action_leave()

    def action_clock(self) -> None:
        if self.live:
            self.live.clock()
            self.redraw()

    @flow
    async def action_mode(self) -> None:
        mode = await ask(
            self,
            "How should the gates be joined?",
            parse_mode,
            choices=MODES,
            placeholder="or type the noise",
        )
        if mode is not None:
            self.mode = mode
            self.redraw()

    @flow
    async def action_verify(self) -> None:
        circuit = self.circuit
        result = await to_thread(check, circuit, self.brain, self.mode)
        tell(self, "\n".join(shortened(line, 300) for line in show.check_lines(circuit, result)))
        if result.example and circuit is self.circuit:
            self._set(show.assignments(result.example.inputs))

    @flow
    async def action_margins(self) -> None:
        text = await to_thread(_margins, self.brain, self.palette)
        await self.app.push_screen_wait(Help("Noise margins", text))

    @flow
    async def action_choose(self) -> None:
        drawn = await ask(
            self,
            "Which circuit?",
            lambda typed: DrawnCircuit.out(read_circuit(typed)),
            choices={name: builtin.about for name, builtin in BUILTINS.items()},
            placeholder="or Tab, and type a size (adder:8), a file's path or an expression",
            paths=True,
        )
        if drawn and (
            not self.is_draft
            or await confirm(self, "The circuit you edited is not saved.", "Drop it")
        ):
            self.drawn, self.problem, self.search.value = drawn, "", ""
            self.session.drafts.pop(DRAFT_FILE, None)
            self.remove_class("editing")
            self.inputs.move_to(0)
            self.inputs.focus()
            self.redraw()

    def action_edit(self) -> None:
        if len(self.circuit.text) > MAX_EDITED_CHARACTERS:
            complain(self, "This circuit is too long to edit here.")
            return
        self.toggle_class("editing")
        if self.has_class("editing") and not self.is_draft:
            with self.prevent(TextArea.Changed):
                self.editor.text = printable_lines(self.circuit.text.expandtabs())
        elif self.has_class("editing"):  # a lesson may have shown another circuit since
            self._edited()
        self.set_focus(self.editor if self.has_class("editing") else self.inputs)

    @on(TextArea.Changed)
    def _edited(self) -> None:
        text = self.editor.text
        self.session.drafts[DRAFT_FILE] = Draft("the circuit you edited", lambda: text)
        self.typed.ask(object(), partial(parse_draft, text))

    def _typed_circuit(self) -> None:
        if isinstance(result := self.typed.result, str):
            self.problem = result
        elif result and self.is_draft:
            self.drawn, self.problem = result, ""
        self.redraw()

    @flow
    async def action_write(self) -> None:
        text = self.editor.text
        if await write_file(self, "Write this circuit to which file?", DRAFT_FILE, lambda _: text):
            self.session.drafts.pop(DRAFT_FILE, None)
            self.redraw()


def _proof_phrase(brain: Brain) -> str:
    return show.tolerance_phrase(wire_tolerance(brain))


def _margins(brain: Brain, palette: Palette) -> Text:
    text = margins_text(noise_margins(brain), palette)
    return text.append(f"\n\n{tolerance_sentence(wire_tolerance(brain))}")
