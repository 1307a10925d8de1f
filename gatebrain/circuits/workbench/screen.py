"""Circuits: the brain's gates, wired together."""

from asyncio import to_thread
from contextlib import suppress
from functools import partial
from textwrap import fill

from rich.console import RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical

from gatebrain.brains.brain import Brain
from gatebrain.circuits import reports as show
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.computer.machine import LiveComputer, bring_to_life
from gatebrain.circuits.computer.picture import clock_text, computer_picture
from gatebrain.circuits.engines.simulator import Mode
from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.margin_reports import margins_text, tolerance_sentence
from gatebrain.circuits.margins import noise_margins, wire_tolerance
from gatebrain.circuits.model.ports import numbers, parse_settings
from gatebrain.circuits.reading import ABOUT
from gatebrain.circuits.workbench import choices
from gatebrain.circuits.workbench.choices import DrawnCircuit
from gatebrain.circuits.workbench.editor import Editor
from gatebrain.circuits.workbench.parts import Parts
from gatebrain.circuits.workbench.ticker import Ticker
from gatebrain.errors import GatebrainError, shortened
from gatebrain.ui.background import SlowValue
from gatebrain.ui.dialogs import Help
from gatebrain.ui.flows import ask, complain, confirm, flow, tell
from gatebrain.ui.keys import (
    RESTART_KEY,
    REWIND_KEYS,
    SPEED_KEYS,
    STEP_KEY,
    TRAIN_KEYS,
    TYPE_KEY,
    UNDO_KEYS,
    hidden,
)
from gatebrain.ui.page import Page
from gatebrain.ui.palette import Palette, ink
from gatebrain.ui.scene import Scene
from gatebrain.ui.session import Session
from gatebrain.ui.widgets.field import CommandField
from gatebrain.ui.widgets.picture import Picture
from gatebrain.ui.widgets.rows import Rows


class CircuitsPage(Page):
    """The schematic or the list of nets, above the inputs and outputs."""

    HEADING = "Circuits"
    ABOUT = """Every gate here is the brain. In digital mode each gate's output is rounded to a
    bit; in analog mode its raw output feeds the next gate, with any noise added to each wire.
    Thick wires carry a 1, and wires that differ from an ideal circuit's are marked. With a
    half-trained brain the sums come out wrong: press space, and watch them come right.

    A ✓ says that the brain agrees with ideal gates, even if the design is wrong. To test the
    design, put a .cmp file of the same name beside its file. v reads both afresh.

    Flip an input with Enter or a click, count a bus up and down with ← →, or press / and type
    A=13, B=9. Press c for another circuit: a built-in one, the computer, or your own nand2tetris,
    Verilog, BLIF or .bench files. Press e to edit this one, or the computer's program. You can
    type .bench lines, or expressions such as y = a & !b.

    Press i to look at the parts. Enter goes into one, down to a single gate and the network's
    answer for it, and Backspace comes out. Crosses mark the part that holds the gate at fault.

    With flip-flops, k gives one clock and p keeps the clock running. The computer knows eight
    instructions: set A 5, copy A B, add A B, sub A B, out A, jump 3, jz A 3 (jump if A is 0)
    and halt."""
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
        Binding("p", "run", "Run", tooltip="Keep the clock running"),
        Binding("p", "stop", "Stop", tooltip="Pause the clock"),
        Binding("plus,equals_sign", "pace(1)", "Speed", key_display="+-", tooltip="Of the clock"),
        Binding("minus", "pace(-1)", "Slower clock", show=False),
        Binding("k", "clock", "Clock", tooltip="Give the flip-flops one clock"),
        Binding("K", "clear", "Clock 0", show=False, tooltip="Go back to before the first clock"),
        Binding("i", "parts", "Inside", tooltip="Look at the parts, and go into them"),
        Binding("m", "mode", "Mode", tooltip="Digital or analog, and the noise"),
        Binding("v", "verify", "Verify", tooltip="Test the brain, and the design by its .cmp file"),
        Binding(
            "M", "margins", "Margins", show=False, tooltip="How far each gate's inputs may stray"
        ),
        Binding("f", "find", "Find net", show=False, tooltip="List the nets, and search them"),
        Binding("e", "edit", "Edit"),
        Binding("w", "write", "Write file"),
        *TRAIN_KEYS,
        RESTART_KEY,
        *hidden(STEP_KEY, *SPEED_KEYS, *REWIND_KEYS, *UNDO_KEYS),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.drawn = choices.parse_choice("full-adder")
        self.live: LiveCircuit | None = None
        self.mode, self.problem = Mode(), ""
        self.design_fault = ""  # what v found, for as long as that circuit is shown
        self.nets: list[str] = []
        self.outputs: list[Text] = []
        self.proof: SlowValue[str] = SlowValue(self, self.redraw)
        self.drawing = Parts(self.drawn.top, self.brain)
        self.computer = Picture(self._computer, "computer", "Computer")
        self.is_inside = False  # the parts have been asked for, in place of a list or the computer
        self.net_list = Rows(self._net, "nets", "Nets", pointer=False)
        self.inputs = Rows(self._input, "inputs", "Inputs")
        self.output_list = Rows(lambda n: self.outputs[n], "results", "Outputs", pointer=False)
        self.editor = Editor(session, self.drawn)
        self.field = CommandField("Set inputs, such as A=13, B=9", "settings")
        self.search = CommandField("Part of a net's name, or 'wrong'", "search")

    def body(self) -> ComposeResult:
        yield Horizontal(
            self.editor, Vertical(self.computer, self.drawing, self.net_list), classes="fill"
        )
        yield Horizontal(
            self.inputs, self.output_list, Picture(self._waveform, "waveform", "Clocks"), id="ports"
        )
        yield Picture(self._notice, "notice")
        yield self.field
        yield self.search

    def on_mount(self) -> None:
        self.ticker = Ticker(self, self.redraw)

    def on_screen_suspend(self) -> None:
        self.ticker.stop()

    @property
    def circuit(self) -> Circuit:
        return self.drawn.circuit

    @property
    def most_bits(self) -> int:
        """A bus that is any wider is shown only as a number."""
        return self.size.width // (10 if self.circuit.wiring.flip_flops else 5)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        circuit, is_running = self.circuit, self.is_mounted and self.ticker.live is not None
        is_clocked = bool(circuit.wiring.flip_flops)
        needs = {
            **dict.fromkeys(("flip", "count"), bool(circuit.inputs) and not self.drawing.has_focus),
            **dict.fromkeys(("clock", "clear"), is_clocked),
            **dict.fromkeys(("stop", "pace"), is_running),
            "run": is_clocked and not is_running,
            "type": bool(circuit.inputs),
            "verify": True,
            "parts": True,
        }
        if action in needs:
            return needs[action] and self.live is not None and not self.editor.has_focus
        return {"margins": self.brain.knows_gates, "write": self.editor.is_draft}.get(action, True)

    def _arrange(self) -> bool:
        """Choose the panels. Says whether the nets are listed."""
        circuit, top = self.circuit, self.drawn.top
        is_computer = isinstance(self.live, LiveComputer)
        is_drawn = self.is_inside or top.layout is not None or bool(top.view.chip.instances)
        is_searching = self.search.has_focus or bool(self.search.value)
        listing = self.live is not None and (is_searching or not is_drawn)
        self.set_class(listing, "listing")
        self.set_class(is_computer, "computer")
        self.set_class(self.is_inside, "inside")
        self.set_class(bool(circuit.wiring.flip_flops), "clocked")
        self.inputs.display = bool(circuit.inputs)
        self.field.display, self.search.display = self.field.has_focus, is_searching
        mode = f"analog, noise ±{self.mode.noise:g}" if self.mode.analog else "digital"
        place = " › ".join([circuit.name, *self.drawing.path])
        size = self.drawing.position if self.drawing.is_active else circuit.size
        if not self.drawing.is_active and (self.drawing.max_scroll_x or self.drawing.max_scroll_y):
            size = f"i to scroll · {size}"
        self.drawing.caption(f"{place if len(place) < 56 else '…' + place[-55:]} · {mode}", size)
        self.net_list.caption(f"{circuit.name} · {mode}", circuit.size)
        if isinstance(self.live, LiveComputer):
            speed = f" · {self.ticker.speed} a second" if self.ticker.live else ""
            self.computer.caption(
                f"{circuit.name} · {mode} · {clock_text(self.live)}{speed}", circuit.size
            )
        return listing

    def prepare(self) -> None:
        self._wire_up()
        self.session.workbench, self.drawing.live = self, self.live
        self.session.on_change()
        self.drawing.brain = self.brain
        if self.ticker.live is not self.live:
            self.ticker.stop()
        circuit, live, listing = self.circuit, self.live, self._arrange()
        self.groups, self.outputs, self.nets = [], [], []
        if live:
            self.groups = list(circuit.input_groups.items())
            lines = show.output_lines(live, self.palette, self.most_bits)
            self.outputs = sorted(lines, key=lambda line: "✓" in line.plain)  # wrong ones first
            self.nets = show.matching_nets(live, self.search.value) if listing else []
            if self.mode.analog and self.brain.learned:
                self.proof.ask(self.brain, partial(_proof_phrase, self.brain))
        waves = len(show.waveform_rows(circuit)) + 1 if circuit.wiring.flip_flops else 0
        self.query_one("#ports").styles.height = 2 + max(
            len(self.groups), len(self.outputs), waves, 1
        )
        self.inputs.show(len(self.groups))
        self.output_list.show(len(self.outputs))
        self.net_list.show(len(self.nets), empty="No net matches.")

    def stage(self, scene: Scene) -> None:
        if scene.circuit:
            with suppress(GatebrainError):  # `prepare` says why this brain will not do
                live = scene.circuit(self.brain)
                self._show(DrawnCircuit.out(live.circuit))
                self.mode, self.live = Mode(), live
                self.session.workbench = self
            self.remove_class("editing")
            self.inputs.move_to(0)
            self._focus_inputs()

    def _show(self, drawn: DrawnCircuit) -> None:
        if drawn is not self.drawn:
            self.design_fault = ""
        self.drawn, self.problem, self.is_inside = drawn, "", False
        self.drawing.show(drawn.top)

    def _focus_inputs(self) -> None:
        self.inputs.display = bool(self.circuit.inputs)
        self.set_focus(self.inputs if self.circuit.inputs else None)

    def _wire_up(self) -> None:
        """Put the present brain's gates into the circuit. Inputs keep their values by name."""
        circuit, old = self.circuit, self.live
        try:
            if old and old.circuit is circuit:
                old.use(self.brain, self.mode)
            else:
                values = (old.inputs if old else {}) | {"EN": 1}
                inputs = {net: values[net] for net in circuit.inputs if net in values}
                self.live = bring_to_life(circuit, self.brain, self.mode, inputs)
        except GatebrainError as error:
            self.live = None
            self.drawing.refusal = f"{error} Choose gates in Tables (7), or Load one (4)."

    def _computer(self, width: int, height: int) -> RenderableType:
        if not isinstance(self.live, LiveComputer):
            return Text()
        return computer_picture(self.live, width, height, self.palette)

    def _net(self, index: int) -> Text:
        return show.net_line(self.live, self.nets[index], self.palette) if self.live else Text()

    def _input_value(self, index: int) -> int:
        group = dict([self.groups[index]])
        return numbers(group, self.live.inputs).popitem()[1] if self.live else 0

    def _input(self, index: int) -> Text:
        name, nets = self.groups[index]
        return show.port_text(
            shortened(name, 12), self._input_value(index), len(nets), self.palette, self.most_bits
        )

    def _waveform(self, width: int, height: int) -> RenderableType:
        return show.waveform(self.live, width, height, self.palette) if self.live else Text()

    def _notice(self, width: int, height: int) -> Text:
        if self.problem or self.live is None:
            return Text(self.problem, ink(self.palette.bad))
        if self.drawing.is_active:
            return self.drawing.chosen_line()
        brain, right = self.brain, self.live.is_right
        text = Text()
        if self.design_fault:
            text.append(f"{self.design_fault} ", ink(self.palette.bad, bold=True))
        agreeing = self.palette.muted if self.design_fault else self.palette.good
        text.append(show.diagnosis(self.live), ink(agreeing if right else self.palette.bad))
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
        name, nets = self.groups[self.inputs.cursor]
        self._set(f"{name}={(self._input_value(self.inputs.cursor) + by) % 2 ** len(nets)}")

    @on(Rows.Clicked, "#inputs")
    def action_flip(self) -> None:
        name, nets = self.groups[self.inputs.cursor]
        if len(nets) == 1:
            self.action_count(1)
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
            self.ticker.stop()
            self.live.clock()
            self.redraw()

    def action_clear(self) -> None:
        if self.live:
            self.live.restart()
            self.redraw()

    def action_run(self) -> None:
        if self.live:
            self.ticker.start(self.live)
            self.redraw()

    def action_stop(self) -> None:
        self.ticker.stop()
        self.redraw()

    def action_pace(self, direction: int) -> None:
        self.ticker.change_speed(direction)
        self.redraw()

    def action_parts(self) -> None:
        if self.drawing.has_focus:
            self._leave_parts()
        else:
            self.is_inside, self.search.value = True, ""
            self.redraw()
            self.set_focus(self.drawing)
            self.drawing.choose_faulty()

    @on(Parts.Left)
    def _leave_parts(self) -> None:
        self._show(self.drawn)
        self._focus_inputs()
        self.redraw()

    @on(Parts.Changed)
    def _part_chosen(self) -> None:
        self.redraw()

    @flow
    async def action_mode(self) -> None:
        mode = await ask(
            self,
            "How should the gates be joined?",
            choices.parse_mode,
            choices=choices.MODES,
            placeholder="or type the noise",
        )
        if mode is not None:
            self.mode = mode
            self.redraw()

    @flow
    async def action_verify(self) -> None:
        shown = self.drawn
        self.app.clear_notifications()  # an earlier verdict may no longer hold
        drawn = await to_thread(choices.as_on_disk, shown)
        if self.drawn is not shown:
            return
        news = []
        if drawn is not shown:
            news = ["Its files have changed, and were read again.", *drawn.circuit.notes]
            self._show(drawn)
            if not self.editor.is_draft:
                self.remove_class("editing")  # the editor holds the old text
            self.inputs.move_to(0)
            self._focus_inputs()
            self.redraw()
        found = await to_thread(choices.verify, drawn.circuit, self.brain, self.mode)
        if self.drawn is not drawn:
            return
        lines, self.design_fault = news + found.lines, found.design_fault
        width = max(20, self.size.width * 9 // 10 - 4)  # a toast that wraps loses its last lines
        text = "\n".join(fill(shortened(line, 300), width) for line in lines)
        tell(self, text, seconds=4 * len(lines))
        if found.inputs:
            self._set(show.assignments(found.inputs))
        self.redraw()

    @flow
    async def action_margins(self) -> None:
        text = await to_thread(_margins, self.brain, self.palette)
        await self.app.push_screen_wait(Help("Noise margins", text))

    @flow
    async def action_choose(self) -> None:
        drawn = await ask(
            self,
            "Which circuit?",
            choices.parse_choice,
            choices=ABOUT,
            placeholder="or type a size (adder:8), files' paths or an expression",
            paths=True,
        )
        if drawn and (
            not self.editor.is_draft
            or await confirm(self, "The circuit you edited is not saved.", "Drop it")
        ):
            self._show(drawn)
            self.search.value = ""
            self.editor.drop_draft()
            self.remove_class("editing")
            self.inputs.move_to(0)
            self._focus_inputs()
            self.redraw()
            if notes := drawn.circuit.notes:
                self.app.push_screen(Help("How it was read", Text("\n\n".join(notes))))

    def action_edit(self) -> None:
        if self.has_class("editing"):
            self.remove_class("editing")
            self._focus_inputs()
        elif self.editor.open(self.drawn):
            self.add_class("editing")
            self.set_focus(self.editor)
        else:
            complain(
                self, "This circuit cannot be edited here. Change its file, and open it again."
            )

    @on(Editor.Parsed)
    def _edited(self, event: Editor.Parsed) -> None:
        if isinstance(event.result, str):
            self.problem = event.result
        else:
            self._show(event.result)
        self.redraw()

    @flow
    async def action_write(self) -> None:
        await self.editor.write()
        self.redraw()


def _proof_phrase(brain: Brain) -> str:
    return show.tolerance_phrase(wire_tolerance(brain))


def _margins(brain: Brain, palette: Palette) -> Text:
    text = margins_text(noise_margins(brain), palette)
    return text.append(f"\n\n{tolerance_sentence(wire_tolerance(brain))}")
