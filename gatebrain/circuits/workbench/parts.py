"""The drawing of a circuit, whose parts can be entered, down to a single gate."""

from asyncio import to_thread
from dataclasses import dataclass

import numpy as np
from rich.console import Group, RenderableType
from rich.text import Text
from textual import on
from textual.binding import Binding
from textual.geometry import Region
from textual.message import Message

from gatebrain.brains.brain import Brain
from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.model.hierarchy import Scope
from gatebrain.circuits.model.wiring import Operation
from gatebrain.circuits.workbench.browsing import ChipView
from gatebrain.circuits.workbench.layout import Layout
from gatebrain.circuits.workbench.schematic import Schematic, block_line, cards_across, faulty_block
from gatebrain.tables.gates import GATES
from gatebrain.ui.flows import tell
from gatebrain.ui.palette import ink
from gatebrain.ui.question import gate_facts, gate_picture
from gatebrain.ui.themes import palette_of
from gatebrain.ui.widgets.picture import Picture

FACTS_HEIGHT = 6


@dataclass
class Level:
    """One chip on the way down, and the part of it that is chosen."""

    view: ChipView
    layout: Layout | None
    chosen: int = 0

    @classmethod
    def of(cls, place: Scope) -> "Level":
        view = ChipView(place)
        return cls(view, Layout.of(view))


class Parts(Picture):
    """The page sets `live` and `brain`, and draws again when it is told of a change."""

    BINDINGS = [
        Binding("left", "move(-1)", "Part", key_display="←→", tooltip="Choose a part"),
        Binding("right", "move(1)", "Next part", show=False),
        Binding("up", "climb(-1)", "Part above", show=False),
        Binding("down", "climb(1)", "Part below", show=False),
        Binding("enter", "enter", "Go in", tooltip="Look inside the chosen part"),
        Binding("backspace", "leave", "Go out", key_display="⌫"),
    ]

    class Changed(Message):
        """Another part is chosen, or shown."""

    class Left(Message):
        """The user has gone out of the outermost chip."""

    def __init__(self, top: Level, brain: Brain) -> None:
        super().__init__(self._draw, "schematic", "Circuit", scrolls=True)
        self.brain, self.refusal = brain, ""
        self.show(top)

    def show(self, top: Level) -> None:
        self.levels = [top]
        self.live: LiveCircuit | None = None  # the last one may be of another circuit
        self.gates: list[Operation] = []  # of the part that has been entered, if it is no chip
        self.gate = 0

    @property
    def level(self) -> Level:
        return self.levels[-1]

    @property
    def is_active(self) -> bool:
        return self.screen.focused is self and bool(self.level.view)

    @property
    def path(self) -> list[str]:
        levels = self.levels if self.gates else self.levels[:-1]
        return [level.view.block(level.chosen).title for level in levels]

    @property
    def position(self) -> str:
        if self.gates:
            return f"gate {self.gate + 1} of {len(self.gates)}"
        return f"part {self.level.chosen + 1:,} of {len(self.level.view):,}"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "enter":
            return bool(self.level.view) and not self.gates and self.live is not None
        return True

    def _layout(self) -> Layout | None:
        """Wires between chips are no help unless most of them can be seen at once."""
        layout = self.level.layout
        if layout and layout.has_chips:
            fits = layout.width <= self.size.width and layout.height <= 1.5 * self.size.height
            return layout if fits else None
        return layout

    def _draw(self, width: int, height: int) -> RenderableType:
        palette, level = palette_of(self.app), self.level
        if self.live is None:
            return Text(self.refusal, ink(palette.unsure))
        if self.gates:
            opcode, a, b, _ = self.gates[self.gate]
            row = np.array([*GATES[opcode].bits, *self.live.values[[a, b]]], float)
            picture = gate_picture(self.brain.answer(row), width, height - FACTS_HEIGHT, palette)
            facts = gate_facts(self.brain, row, palette).split(allow_blank=True)
            margin = Text(" " * max(0, (width - 40) // 2))
            return Group(picture, *(margin + line for line in facts))
        schematic = Schematic(
            level.view, self.live, level.chosen if self.is_active else None, palette
        )
        if layout := self._layout():
            return schematic.wired(layout, width - 1, height - 1)
        return schematic.cards(width, height)

    def chosen_line(self) -> Text:
        palette = palette_of(self.app)
        if self.gates:
            return Text("The network is given this gate's code and its two inputs.")
        if self.live is None:
            return Text()
        return block_line(self.level.view.block(self.level.chosen), self.live, palette)

    def choose_faulty(self) -> None:
        if self.live and not self.gates:
            faulty = faulty_block(self.level.view, self.live)
            self._choose(self.level.chosen if faulty is None else faulty)

    def _choose(self, index: int) -> None:
        self.level.chosen = max(0, min(index, len(self.level.view) - 1))
        if (layout := self._layout()) and layout.boxes:
            box = Region(*layout.boxes[self.level.chosen]).grow((1, 4, 1, 4))
            self.call_after_refresh(self.scroll_to_region, box, animate=False)
        self.post_message(self.Changed())

    def action_move(self, by: int) -> None:
        if self.gates:
            self.gate = (self.gate + by) % len(self.gates)
            self.post_message(self.Changed())
        elif (layout := self._layout()) and layout.boxes:
            order = list(layout.boxes)  # column by column, from the top
            self._choose(order[(order.index(self.level.chosen) + by) % len(order)])
        else:
            self._choose(self.level.chosen + by)

    def action_climb(self, by: int) -> None:
        is_grid = not (self.gates or self._layout())
        self.action_move(by * cards_across(self.size.width) if is_grid else by)

    async def action_enter(self) -> None:
        level = self.level
        block = level.view.block(level.chosen)
        if block.inside:
            inner = await to_thread(Level.of, block.inside)
            if self.level is level:
                self.levels.append(inner)
                self.choose_faulty()
        elif self.live:
            self.gates, self.gate = self.live.circuit.wiring.gates_of(block.outputs[0].nets[0]), 0
            if not self.gates:
                tell(self, "A flip-flop is not learned. It holds its input from clock to clock.")
        self.post_message(self.Changed())

    def action_leave(self) -> None:
        if self.gates:
            self.gates = []
        elif len(self.levels) > 1:
            self.levels.pop()
        else:
            self.post_message(self.Left())
        self._choose(self.level.chosen)

    @on(Picture.Picked)
    async def _pick(self, event: Picture.Picked) -> None:
        if event.what[0] == "block" and not self.gates:
            again = self.is_active and self.level.chosen == event.what[1]
            self.focus()
            self._choose(event.what[1])
            if again:
                await self.action_enter()
