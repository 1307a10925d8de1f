"""The picture of the chip on show, in which an input, a part or an output is chosen."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from rich.console import Group, RenderableType
from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip

from gatebrain.circuits.model.netlist import Primitive
from gatebrain.circuits.model.wiring import Operation
from gatebrain.circuits.workbench import contents, network_inside
from gatebrain.circuits.workbench.browsing import Spot
from gatebrain.circuits.workbench.design import Terminal
from gatebrain.circuits.workbench.layout import Layout
from gatebrain.circuits.workbench.listing import Listing
from gatebrain.circuits.workbench.schematic import Schematic
from gatebrain.circuits.workbench.state import Workbench
from gatebrain.errors import GatebrainError, counted, printable
from gatebrain.tables.gates import GATES
from gatebrain.ui.palette import ink
from gatebrain.ui.question import gate_facts, gate_picture
from gatebrain.ui.themes import palette_of
from gatebrain.ui.widgets.picture import Picture

BORDER = 2
FACTS_HEIGHT, FACTS_WIDTH = 6, 40
GATE_SIZE, LIST_WIDTH = (50, 17), 50
EMPTY = "Nothing here yet. Press a to add an input, an output or a gate."


class SchematicPanel(Picture):
    """It draws the workbench's state, and calls `changed` after changing what is chosen."""

    BINDINGS = [
        Binding("up", "move(0, -1)", show=False),
        Binding("down", "move(0, 1)", show=False),
        Binding("left", "move(-1, 0)", show=False),
        Binding("right", "move(1, 0)", show=False),
    ]

    @dataclass
    class Clicked(Message):
        """A click on an input, a part or an output, and perhaps on one `pin` of the part."""

        spot: Spot
        pin: str = ""

    def __init__(self, bench: Workbench, changed: Callable[[], object]) -> None:
        super().__init__(self._draw, "schematic", "Circuit", scrolls=True)
        self.bench, self.changed = bench, changed
        self.natural_size = (40, 10)  # of the whole picture, with the border
        self.is_in_gate = False  # it shows the network's answer for one gate
        self._gate = 0  # which, if the part is made of several
        self._word = 0  # inside a memory block: how far the user has moved from its address
        self._listing = Listing(bench.view)
        self._drawing = Layout.of(bench.view)
        self._drawn: object = None  # all that the last picture was made from
        self._followed: object = None  # what was last scrolled to

    def prepare(self) -> None:
        """Lay the chip out if it has changed, set the captions, and scroll to what is chosen."""
        self._lay_out()
        self.is_in_gate = self.is_in_gate and bool(self._gates())
        if self.is_in_gate:
            width, height = GATE_SIZE
        elif self.bench.view.chip.brain:
            width, height = network_inside.SIZE
        elif self._is_in_block:
            width, height = contents.SIZE
        elif self._drawing:
            width, height = self._drawing.width, self._drawing.height
        else:
            width, height = LIST_WIDTH, self._listing.count
        self.natural_size = width + BORDER, height + BORDER
        self._set_captions()
        self._follow()

    def _lay_out(self) -> None:
        if self._listing.view is not self.bench.view:
            self._listing, self._drawing = Listing(self.bench.view), Layout.of(self.bench.view)

    def _set_captions(self) -> None:
        bench, circuit = self.bench, self.bench.circuit
        path = [circuit.name]
        entered = (*bench.inside, bench.chosen.number) if self.is_in_gate else bench.inside
        path += [f"{view.block(n).title} {n + 1}" for view, n in zip(bench.views, entered)]
        title = " › ".join(path if len(path) <= 3 else ["…", *path[-2:]])
        if bench.mode.analog:
            title += " · analog" + f", noise {bench.mode.noise:g}" * bool(bench.mode.noise)
        if self.is_in_gate:
            count = len(self._gates())
            facts = f"gate {self._gate % count + 1} of {count} ←→" if count > 1 else ""
        elif part := bench.view.chip.brain:
            facts = f"{part.brain.shape_text}, {part.brain.state}"
        elif self._is_in_block:
            facts = "more ↑↓←→" if bench.view.chip.inputs else ""
        elif bench.inside:
            facts = counted(bench.view.chip.gates, "gate")
        else:
            facts = f"{counted(circuit.gates, 'gate')}, {circuit.depth} deep" * bool(circuit.gates)
        self.caption(printable(title), facts)

    # Scrolling

    def _follow(self) -> None:
        """Only after a change, so that the user may scroll away."""
        bench = self.bench
        wanted = (bench.view, bench.chosen, tuple(bench.marked), self.size, self.is_in_gate)
        if wanted != self._followed:
            self._followed = wanted
            self.call_after_refresh(self._scroll_to_choice)

    def _scroll_to_choice(self) -> None:
        """Where not all will fit, the answer on offer comes first."""
        self._lay_out()
        bench = self.bench
        if self.is_in_gate or self._is_in_block or not self._listing.count:
            return
        wanted = [(bench.chosen, ""), *((self._spot_of(pin), pin.pin) for pin in bench.marked)]
        for spot, pin in wanted:
            for region in self._regions(spot, pin) if spot else ():
                region = region.intersection(self.virtual_size.region)
                self.scroll_to_region(region, animate=False, immediate=True)

    def _regions(self, spot: Spot, pin: str) -> list[Region]:
        """What to show of a spot, ending with what matters most if the panel is small."""
        if self._drawing is None:
            return [Region(0, self._listing.row_of(spot) - 1, 1, 3)]
        symbol = self._drawing.symbols[spot]
        box = Region(symbol.x, symbol.y, symbol.width, symbol.height)
        rows = [row for row, lead in symbol.leads.items() if lead.pin.name == pin]
        rows += [row for row, output in symbol.outputs.items() if output.name == pin]
        line = Region(symbol.x, symbol.y + min(rows, default=0), symbol.width, 1)
        return [box.grow((1, 6, 1, 6)), box, line]

    def _spot_of(self, pin: Terminal) -> Spot | None:
        view = self.bench.view
        if pin.part is not None:
            return Spot("part", pin.part) if pin.part < len(view) else None
        spots = {port.name: Spot("input", n) for n, port in enumerate(view.ports[0])}
        spots |= {port.name: Spot("output", n) for n, port in enumerate(view.ports[1])}
        return spots.get(pin.pin)

    def on_resize(self) -> None:
        self._follow()

    # Drawing

    @property
    def _is_list(self) -> bool:
        return self._drawing is None and not self.is_in_gate

    @property
    def _is_in_block(self) -> bool:
        return bool(self.bench.inside and self.bench.view.chip.blocks)

    def _faulty(self) -> Spot | None:
        live = self.bench.live
        if live.fault is None:
            return None
        index = self.bench.view.index_of(live.circuit.netlist.parts[live.fault.net])
        return None if index is None else Spot("part", index)

    def redraw(self) -> None:
        if not self.is_shown:
            return
        self._lay_out()
        bench, live = self.bench, self.bench.live
        drawn = (
            (bench.view, bench.chosen, tuple(bench.marked), self._faulty(), palette_of(self.app)),
            (self.scrollable_content_region.size, self.is_in_gate),
            ((live.values > 0.5).tobytes(), live.differs.tobytes()),
        )
        if drawn == self._drawn and not (self.is_in_gate or self._is_in_block):
            return
        self._drawn = drawn
        if self._is_list:
            self._lines, self.virtual_size = [], Size(LIST_WIDTH, self._listing.count)
            self.refresh()
        else:
            super().redraw()

    def render_line(self, y: int) -> Strip:
        bench, row = self.bench, y + self.scroll_offset.y
        if not self._is_list or row >= self._listing.count or self._listing.view is not bench.view:
            return super().render_line(y)
        palette = palette_of(self.app)
        line = self._listing.line(
            row, bench.live, palette, bench.chosen, bench.marked, self._faulty()
        )
        line.truncate(self.scrollable_content_region.width, overflow="ellipsis")
        return self.visible_part(Strip(line.render(self.app.console, end="")))

    def _draw(self, width: int, height: int) -> RenderableType:
        bench, palette = self.bench, palette_of(self.app)
        if self.is_in_gate and (gates := self._gates()):
            opcode, a, b, _ = gates[self._gate % len(gates)]
            row = np.array([*GATES[opcode].bits, *bench.live.values[[a, b]]], float)
            picture = gate_picture(bench.gates.answer(row), width, height - FACTS_HEIGHT, palette)
            facts = gate_facts(bench.gates, row, palette).split(allow_blank=True)
            margin = Text(" " * max(0, (width - FACTS_WIDTH) // 2))
            return Group(picture, *(margin + line for line in facts))
        if bench.view.chip.brain:
            path = bench.view.place.path
            return network_inside.network_inside(bench.live, path, width, height, palette)
        if self._is_in_block:
            return contents.contents(bench.live, bench.view.place.path, self._word, height, palette)
        if not (self._drawing and self._drawing.symbols):
            return Text("\n" * ((height - 1) // 2) + EMPTY, ink(palette.muted), justify="center")
        return Schematic(
            self._drawing, bench.live, palette, bench.chosen, bench.marked, self._faulty()
        ).canvas

    # Choosing

    def action_move(self, across: int, down: int) -> None:
        self._lay_out()
        bench, listing = self.bench, self._listing
        if self.is_in_gate:
            self._gate += across + down
        elif self._is_in_block:
            self._word += down + across * max(1, self.size.height - 2)
        elif self._drawing is None:
            rows = down + across * max(1, self.size.height - 1)  # sideways is a page at a time
            bench.choose(listing.spot_at(listing.row_of(bench.chosen) + rows))
        elif self._drawing.symbols:
            bench.choose(self._drawing.neighbour(bench.chosen, across, down))
        self.changed()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None or self.is_in_gate or self._is_in_block or not self.is_shown:
            return
        self._lay_out()
        x, y = offset + self.scroll_offset
        if self._drawing is None:
            if y < self._listing.count:
                self.post_message(self.Clicked(self._listing.spot_at(y)))
            return
        for symbol in self._drawing.symbols.values():
            if (pin := symbol.pin_at(x, y)) is not None:
                self.post_message(self.Clicked(symbol.spot, pin))
                return

    def _gates(self) -> list[Operation]:
        """The two-input gates that the chosen part is made of, unless it is a chip."""
        bench, (kind, number) = self.bench, self.bench.chosen
        member = bench.view.members[number] if kind == "part" else None
        if not isinstance(member, Primitive) or member.kind == "dff":
            return []
        return bench.circuit.wiring.gates_of(bench.view.place.flat(member.net))

    def go_in(self) -> None:
        """Into the chosen part: a chip, a memory block, a brain or a gate."""
        bench = self.bench
        if bench.chosen.kind != "part":
            return
        if bench.enter(bench.chosen.number):
            bench.choose(self._faulty() or bench.chosen)
            self._word = 0
        elif self._gates():
            self.is_in_gate, self._gate = True, 0
        else:
            raise GatebrainError(
                "A flip-flop is not learned. It holds its input from clock to clock."
            )

    def go_out(self) -> None:
        if self.is_in_gate:
            self.is_in_gate = False
        else:
            self.bench.leave()
