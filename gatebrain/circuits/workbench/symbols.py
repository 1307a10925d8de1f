"""The symbol for each input, part and output of a chip: its size, its pins and what feeds them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from rich.cells import cell_len

from gatebrain.circuits.workbench.browsing import Block, ChipView, Pin, Spot
from gatebrain.errors import printable, shortened

GATE_WIDTH = 6
LONGEST_NAME = 16
MOST_DECIMAL_BITS = 32
_MADE_UP_NAME = re.compile(r"w\d+|.*[./#$'].*|x?n?or|n?and|not|dff|mux")


class Wire(NamedTuple):
    """All that comes from an input, or from one output pin of a part. It may be a bus."""

    spot: Spot
    pin: int


class Lead(NamedTuple):
    """An input pin, or as much of it as comes from one place."""

    pin: Pin
    bits: range
    wire: Wire | None  # None if it is open or constant
    note: str  # which bits of the wire it takes, or else its constant, or ?

    @property
    def nets(self) -> tuple[str, ...]:
        return self.pin.nets[self.bits.start : self.bits.stop]

    @property
    def name(self) -> str:
        is_whole = len(self.bits) == len(self.pin.nets)
        return label(self.pin.name) + ("" if is_whole else bits_text(self.bits))

    @property
    def inner_label(self) -> str:
        """What a chip's box says beside it."""
        return f"{self.note}→{self.name}" if self.wire and self.note else self.name


@dataclass(eq=False)
class Symbol:
    """Rows count from its top. The layout fills in where it stands."""

    spot: Spot
    title: str
    width: int
    height: int
    leads: dict[int, Lead] = field(default_factory=dict)  # by row
    outputs: dict[int, Pin] = field(default_factory=dict)
    is_chip: bool = False  # its pins are named inside its box
    column: int = 0
    x: int = 0
    y: int = 0

    @property
    def margin(self) -> int:
        """The room that its notes need on its left. One cell is always there."""
        notes = [lead for lead in self.leads.values() if not (self.is_chip and lead.wire)]
        return max((len(lead.note) - (lead.wire is None) for lead in notes), default=0)

    def pin_at(self, x: int, y: int) -> str | None:
        """The name of a part's pin at a cell, "" for the rest of the symbol, or None outside it."""
        x, y = x - self.x, y - self.y
        is_part = self.spot.kind == "part"
        if y in self.leads and -max(1, len(self.leads[y].note) * (not self.is_chip)) <= x <= 0:
            return self.leads[y].pin.name if is_part else ""
        if is_part and y in self.outputs and self.width - 1 <= x <= self.width:
            return self.outputs[y].name
        if not (0 <= x < self.width and 0 <= y < self.height):
            return None
        if self.is_chip and y in self.leads and x <= cell_len(self.leads[y].inner_label):
            return self.leads[y].pin.name
        if self.is_chip and y in self.outputs:
            name = self.outputs[y].name
            return name if x >= self.width - 1 - cell_len(label(name)) else ""
        return ""


def label(name: str) -> str:
    return shortened(printable(name), LONGEST_NAME)


def bits_text(bits: range) -> str:
    return f"[{bits[0]}]" if len(bits) == 1 else f"[{bits[0]}..{bits[-1]}]"


def number_text(value: int, bits: int) -> str:
    if bits <= MOST_DECIMAL_BITS:
        return str(value)
    digits = f"{value:x}"
    return f"0x{digits}" if len(digits) <= 16 else f"0x{digits[:7]}…{digits[-8:]}"


def number_width(bits: int) -> int:
    return len(number_text(2**bits - 1, bits))


def given_name(pin: Pin) -> str:
    """The name that the user gave the wire from a part's output, if any."""
    stems = {re.sub(r"\[\d+\]$", "", net) for net in pin.local}
    name = stems.pop()
    return "" if stems or _MADE_UP_NAME.fullmatch(name) else label(name)


def symbols_of(view: ChipView) -> list[Symbol]:
    """The inputs, then the parts as they are written, then the outputs."""
    inputs, outputs = view.ports
    blocks = {Spot("part", n): view.block(n) for n in range(len(view))}
    sources = {Wire(Spot("input", n), 0): pin for n, pin in enumerate(inputs)}
    for spot, block in blocks.items():
        sources |= {Wire(spot, n): pin for n, pin in enumerate(block.outputs)}
    feeders = _Feeders(view, sources)
    return [
        *(_input(Spot("input", n), pin) for n, pin in enumerate(inputs)),
        *(_part(spot, block, feeders.leads(block.inputs)) for spot, block in blocks.items()),
        *(_output(Spot("output", n), pin, feeders.leads([pin])) for n, pin in enumerate(outputs)),
    ]


class _Feeders:
    """It finds where each bit of an input pin comes from."""

    def __init__(self, view: ChipView, sources: dict[Wire, Pin]) -> None:
        self.view, self.sources = view, sources
        self.drivers = {
            net: (wire, bit) for wire, pin in sources.items() for bit, net in enumerate(pin.local)
        }

    def leads(self, pins: list[Pin]) -> list[Lead]:
        return [lead for pin in pins for lead in self._leads(pin)]

    def _leads(self, pin: Pin) -> Iterator[Lead]:
        nets = [self.view.origin(net) for net in pin.local]
        start = 0
        for end in range(1, len(nets) + 1):
            if end == len(nets) or not self._goes_on(nets, start, end):
                yield Lead(pin, range(start, end), *self._source(nets[start:end]))
                start = end

    def _goes_on(self, nets: list[str], start: int, end: int) -> bool:
        """Whether bit `end` goes with those since `start`: as the next, or the same again."""
        last, this = self.drivers.get(nets[end - 1]), self.drivers.get(nets[end])
        if last is None or this is None:
            are_open = {self.view.constant(net) is None for net in nets[end - 1 : end + 1]}
            return last == this and len(are_open) == 1
        step = 0 if nets[start] == nets[start + 1] else 1
        return this == (last[0], last[1] + step)

    def _source(self, nets: list[str]) -> tuple[Wire | None, str]:
        if nets[0] in self.drivers:
            (wire, first), (_, last) = self.drivers[nets[0]], self.drivers[nets[-1]]
            bits = range(first, last + 1)
            return wire, "" if len(bits) == len(self.sources[wire].nets) else bits_text(bits)
        if self.view.constant(nets[0]) is None:
            return None, "?"
        value = sum((self.view.constant(net) or 0) << bit for bit, net in enumerate(nets))
        return None, number_text(value, len(nets))


def _input(spot: Spot, pin: Pin) -> Symbol:
    name = label(pin.name)
    width = cell_len(f"▸{name} []") + number_width(len(pin.nets))
    return Symbol(spot, name, width, 1, outputs={0: pin})


def _output(spot: Spot, pin: Pin, leads: list[Lead]) -> Symbol:
    """A bus that is joined from pieces has its value on top, and then a row for each piece."""
    name, bits = label(pin.name), len(pin.nets)
    width = cell_len(f"● {name}") if bits == 1 else cell_len(f" {name}=") + number_width(bits)
    if len(leads) == 1:
        return Symbol(spot, name, width + 1, 1, {0: leads[0]})
    width = max(width + 1, *(cell_len(lead.name) + 1 for lead in leads))
    return Symbol(spot, name, width, 1 + len(leads), dict(enumerate(leads, 1)))


def _part(spot: Spot, block: Block, leads: list[Lead]) -> Symbol:
    if block.inside is None and len(leads) <= 3 and block.title != "MUX":
        rows = {1: [1], 2: [0, 2], 3: [0, 1, 2]}[len(leads)]
        return Symbol(
            spot, block.title, GATE_WIDTH, 3, dict(zip(rows, leads)), {1: block.outputs[0]}
        )
    count = len(block.outputs)
    lines = max(len(leads), 3 if count == 2 else count, 1)
    # The last output is at the foot, so that a carry runs straight into the next adder.
    rows = [(lines + 1) // 2] if count == 1 else [*range(1, count), lines]
    inputs, outputs = dict(enumerate(leads, 1)), dict(zip(rows, block.outputs))
    title, widths = shortened(printable(block.title), 24), [GATE_WIDTH]
    for row in range(1, lines + 1):
        left = inputs[row].inner_label if row in inputs else ""
        right = f" {label(outputs[row].name)}" if row in outputs else ""
        widths.append(cell_len(left + right))
    width = 2 + max(cell_len(title), *widths)
    return Symbol(spot, title, width, lines + 2, inputs, outputs, is_chip=True)
