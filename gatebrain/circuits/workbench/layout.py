"""Where the parts of a small chip stand in its schematic, and which way each wire runs."""

from collections import defaultdict
from itertools import groupby
from statistics import mean
from typing import NamedTuple

from rich.cells import cell_len

from gatebrain.circuits.model.netlist import Primitive
from gatebrain.circuits.workbench.browsing import Block, ChipView, Pin
from gatebrain.circuits.workbench.routing import Cell, Router
from gatebrain.errors import shortened
from gatebrain.ui.canvas import Box

MAX_PARTS, MAX_PORTS, MAX_PINS = 24, 18, 80
MAX_CHIPS_WIDTH = 136
GATE_WIDTH = 6
SPACINGS = ((6, 1), (8, 1), (10, 2), (14, 3))  # cells between columns, and between two parts


class Lead(NamedTuple):
    """A pin, or as much of it as comes from one place."""

    label: str
    nets: tuple[str, ...]
    wire: str  # named after the first net at its source; a constant has no wire


def pin_label(name: str) -> str:
    return shortened(name, 12)


class Layout:
    """Parts stand in columns by depth, each near the parts that feed it."""

    def __init__(self, view: ChipView, channel: int, gap: int) -> None:
        self.view, self.blocks = view, [view.block(n) for n in range(len(view))]
        self.inputs, outputs = self._spread(view.ports[0]), view.ports[1]
        made = [pin for block in self.blocks for pin in block.outputs]
        self.wires = {pin.nets[0]: pin.nets for pin in [*self.inputs, *made]}
        self._wire_of = {net: wire for wire, nets in self.wires.items() for net in nets}
        self.leads = [self._leads(block.inputs) for block in self.blocks]
        self.results = self._leads(outputs)
        self.label_width = max(map(self._input_width, self.inputs), default=0)
        self.boxes: dict[int, Box] = {}
        self.sources: dict[str, Cell] = {}  # where each wire begins
        self.ends: list[tuple[Lead, Cell]] = []
        self.lamps: list[tuple[Lead, Cell]] = []
        self._place(channel, gap)
        self.router = Router(self.width, self.height)

    @classmethod
    def of(cls, view: ChipView) -> "Layout | None":
        """The most compact one that can be wired, or None if the chip is too large."""
        if len(view) > MAX_PARTS or sum(map(len, view.ports)) > MAX_PORTS:
            return None
        if any(
            isinstance(part, Primitive) and len(part.sources) > MAX_PORTS for part in view.members
        ):
            return None
        for spacing in SPACINGS:
            layout = cls(view, *spacing)
            if layout._is_too_large():
                return None
            if layout._route():
                return layout
        return None

    @property
    def has_chips(self) -> bool:
        return any(block.inside for block in self.blocks)

    def _is_too_large(self) -> bool:
        is_too_wide = self.has_chips and self.width > MAX_CHIPS_WIDTH
        ports = len(self.inputs) + len(self.results)
        return is_too_wide or self._taps_a_bus() or len(self.ends) > MAX_PINS or ports > MAX_PORTS

    def _taps_a_bus(self) -> bool:
        """A whole bus's wire could not show the one bit that a gate takes from it."""
        gates = (leads for block, leads in zip(self.blocks, self.leads) if not block.inside)
        return any(self.wires[lead.wire][1:] for leads in gates for lead in leads if lead.wire)

    def _spread(self, pins: list[Pin]) -> list[Pin]:
        """A bus from which gates take single bits gets a wire for each bit."""
        gates = (block for block in self.blocks if not block.inside)
        taken = set(self.view.origins(pin.nets[0] for gate in gates for pin in gate.inputs))
        spread = []
        for pin in pins:
            if pin.nets[1:] and taken.intersection(pin.nets):
                spread += [Pin(f"{pin.name}{n}", (net,), "") for n, net in enumerate(pin.nets)]
            else:
                spread.append(pin)
        return spread

    def _leads(self, pins: list[Pin]) -> list[Lead]:
        leads = []
        for pin in pins:
            wires, start = [self._wire_of.get(net, "") for net in self.view.origins(pin.nets)], 0
            for wire, run in groupby(wires):
                end, label = start + len(list(run)), pin_label(pin.name)
                if end - start < len(wires):
                    label += f"[{start}]" if end - start == 1 else f"[{start}..{end - 1}]"
                leads.append(Lead(label, pin.nets[start:end], wire))
                start = end
        return leads

    def _input_width(self, pin: Pin) -> int:
        return cell_len(pin_label(pin.name)) + 3 + len(str(2 ** len(pin.nets)))

    def _columns(self) -> list[list[int]]:
        makers = {pin.nets[0]: n for n, block in enumerate(self.blocks) for pin in block.outputs}
        feeders = [[makers[x.wire] for x in leads if x.wire in makers] for leads in self.leads]
        flip_flops = [n for n, block in enumerate(self.blocks) if block.title == "DFF"]
        depths = dict.fromkeys(flip_flops, 0)

        def depth(n: int) -> int:
            if n not in depths:
                depths[n] = 0  # in case a loop leads back here
                # Gates that feed each other, as in a latch, stand one above the other.
                before = [m for m in feeders[n] if self.blocks[n].inside or n not in feeders[m]]
                depths[n] = 1 + max(map(depth, before), default=0)
            return depths[n]

        last = 1 + max(map(depth, reversed(range(len(self.blocks)))), default=0)
        columns = defaultdict(list)
        for n in range(len(self.blocks)):
            columns[last if n in flip_flops else depths[n]].append(n)
        return [columns[key] for key in sorted(columns)]

    def _place(self, channel: int, gap: int) -> None:
        x, columns = self.label_width + channel, self._columns()
        if not columns:
            self._place_inputs()
        for index, members in enumerate(columns):
            wishes = {n: self._wished_top(n) if index else 1 for n in members}
            floor = 1
            for n in sorted(members, key=wishes.__getitem__):
                self.boxes[n] = self._place_block(n, x, max(floor, round(wishes[n])))
                floor = self.boxes[n].bottom + gap
            if index == 0:
                self._place_inputs()
            x = max(self.boxes[n].right for n in members) + channel
        self._place_lamps(x)
        digits = (len(str(2 ** len(lead.nets))) * bool(lead.nets[1:]) for lead in self.results)
        self.width = (
            x + 4 + max((cell_len(a.label) + b for a, b in zip(self.results, digits)), default=0)
        )
        rows = [y for _, y in [*self.sources.values(), *(cell for _, cell in self.lamps)]]
        self.height = max([2, *rows, *(box.bottom - 2 for box in self.boxes.values())]) + gap + 2

    def _place_block(self, n: int, x: int, y: int) -> Box:
        block, leads = self.blocks[n], self.leads[n]
        if not block.is_small_gate:
            box = Box(x, y, _chip_width(block, leads), 2 + max(len(leads), len(block.outputs)))
            rows: tuple[int, ...] = tuple(range(1, 1 + len(leads)))
        else:
            box, rows = Box(x, y, GATE_WIDTH, 3), {1: (1,), 2: (0, 2), 3: (0, 1, 2)}[len(leads)]
            if block.title != "MUX":  # the order of any other gate's inputs does not matter
                leads = sorted(leads, key=self._height_of)
        self.ends += [(lead, (x - 1, y + row)) for lead, row in zip(leads, rows)]
        for row, pin in enumerate(block.outputs, 1):
            self.sources[pin.nets[0]] = box.right, y + row
        return box

    def _place_inputs(self) -> None:
        """Each input is level with the first pin that it feeds, or else below the rest."""
        level = {lead.wire: y for lead, (_, y) in reversed(self.ends)}
        wires = [pin.nets[0] for pin in self.inputs]
        taken = {level[wire] for wire in wires if wire in level}
        for wire in wires:
            y = level.get(wire) or max([-1, *taken, *(y for _, (_, y) in self.ends)]) + 2
            taken.add(y)
            self.sources[wire] = self.label_width, y

    def _place_lamps(self, x: int) -> None:
        taken: set[int] = set()
        places = [(lead, self.sources.get(lead.wire, (0, 1))) for lead in self.results]
        room = (0,) if self.has_chips else (-1, 0, 1)
        for lead, (_, y) in sorted(places, key=lambda place: -place[1][0]):
            while taken & {y + step for step in room}:
                y += 1
            taken.add(y)
            self.lamps.append((lead, (x - 1, y)))
            if lead.wire:
                self.ends.append((lead, (x - 2, y)))
        self._lamps_start = x - 1

    def _height_of(self, lead: Lead) -> int:
        if lead.wire in self.sources:
            return self.sources[lead.wire][1]
        return 0 if any(pin.nets[0] == lead.wire for pin in self.inputs) else 999

    def _wished_top(self, n: int) -> float:
        rows = [self.sources[x.wire][1] for x in self.leads[n] if x.wire in self.sources]
        middle = 1 if self.blocks[n].is_small_gate else (1 + len(self.leads[n])) / 2
        return mean(rows) - middle if rows else 1

    def _route(self) -> bool:
        router = self.router
        margins = [*range(self.label_width), *range(self._lamps_start, self.width)]
        router.blocked = {(x, y) for x in margins for y in range(self.height)}
        for x, y, width, height in self.boxes.values():
            router.blocked |= {(x + dx, y + dy) for dx in range(width) for dy in range(height)}
        pins = [(lead.wire, cell) for lead, cell in self.ends]
        router.reserved = {cell: wire for wire, cell in [*pins, *self.sources.items()]}

        def length(pin: tuple[str, Cell]) -> int:
            (x, y), (x0, y0) = pin[1], self.sources[pin[0]]
            return abs(x - x0) + 3 * abs(y - y0)

        wired = sorted((pin for pin in pins if pin[0]), key=length)
        return all(router.connect(wire, self.sources[wire], cell) for wire, cell in wired)


def _chip_width(block: Block, leads: list[Lead]) -> int:
    left = max((cell_len(lead.label) for lead in leads), default=0)
    right = max((cell_len(pin_label(pin.name)) for pin in block.outputs), default=0)
    return max(cell_len(shortened(block.title, 20)) + 2, left + right + 4)
