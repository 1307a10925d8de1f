"""A small 8-bit computer. All of it is learned gates and flip-flops, even its program."""

from collections import deque
from itertools import islice, product

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.computer.program import (
    BITS,
    JUMPS,
    OPERATIONS,
    REGISTERS,
    Instruction,
    assemble,
)
from gatebrain.circuits.engines.simulator import Mode
from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.model import chips
from gatebrain.circuits.model.building import Builder, Bus, bus
from gatebrain.circuits.model.netlist import Netlist
from gatebrain.tables.table import Array

FIELDS = {"op": 3, "first": 2, "second": 2, "number": BITS}  # of an instruction, with their widths
PAGE_BITS = 4  # the program's memory is made of pages of 16 lines
MOST_PRINTED = 256
MOST_REPLAYED = 1000


def _line_bits(program: list[Instruction]) -> int:
    """Enough to count to the halt after the last line, and to any line that is jumped to."""
    targets = [step.number for step in program if step.operation in JUMPS]
    return max(PAGE_BITS, max([len(program), *targets]).bit_length())


def _decoded(b: Builder, line: Bus, lines: int) -> list[str]:
    """A net for each line of the program, which is 1 while the computer is there."""
    in_page = chips.one_hot(b, b.constant(1), line[:PAGE_BITS])
    if len(line) == PAGE_BITS:
        return in_page
    pages = chips.one_hot(b, b.constant(1), line[PAGE_BITS:])
    return [b.gate("and", *pair) for pair in islice(product(pages, in_page), lines)]


def _program_memory(program: list[Instruction]) -> Netlist:
    """Each bit of the instruction is an OR of the lines in which that bit is 1."""
    b = Builder("Program")
    is_at = _decoded(b, b.input("line", _line_bits(program)), len(program))
    for name, width in FIELDS.items():
        bits = []
        for place in range(width):
            lines = [net for net, step in zip(is_at, program) if step.bits[name] >> place & 1]
            bits.append(b.gate("or", *lines) if lines[1:] else (lines or [b.constant(0)])[0])
        b.output(name, bits)
    return b.chip


def _control() -> Netlist:
    """From the instruction's code to what each other part is to do."""
    b = Builder("Control")
    op = dict(zip(OPERATIONS, chips.one_hot(b, b.constant(1), b.input("op", FIELDS["op"]))))
    (zero,) = b.input("zero")
    b.output("write", [b.gate("or", op["set"], op["copy"], op["add"], op["sub"])])
    b.output("jump", [b.gate("or", op["jump"], b.gate("and", op["jz"], zero))])
    b.output("go", [b.gate("not", op["halt"])])
    for name in ("set", "copy", "sub", "out"):
        b.output(name, [op[name]])
    return b.chip


def _registers() -> Netlist:
    """x and y are the two that the instruction names. The first is the one that is written."""
    b = Builder("Registers")
    first, second = b.input("first", 2), b.input("second", 2)
    value, (write,) = b.input("value", BITS), b.input("write")
    loads = chips.one_hot(b, write, first)
    held = [chips.stored(b, value, load, name) for name, load in zip(REGISTERS, loads)]
    for name, sel in (("x", first), ("y", second)):
        b.output(name, b.use(chips.mux_of(4, BITS), "", sel=sel, **dict(zip("abcd", held)))["out"])
    for name, nets in zip(REGISTERS, held):
        b.output(name, nets)
    return b.chip


def _arithmetic() -> Netlist:
    """To subtract y, flip its bits and add 1 as well."""
    b = Builder("Arithmetic")
    x, y, number = (b.input(name, BITS) for name in ("x", "y", "number"))
    is_set, is_copy, is_sub = (b.input(name) for name in ("set", "copy", "sub"))
    flipped = b.use(chips.bitwise("xor", BITS), a=y, b=is_sub * BITS)["out"]
    value = b.use(chips.adder(BITS, carry=True), a=x, b=flipped, c=is_sub)["out"]
    value = b.use(chips.mux(BITS), a=value, b=y, sel=is_copy)["out"]
    b.output("value", b.use(chips.mux(BITS), a=value, b=number, sel=is_set)["out"])
    b.output("zero", [b.gate("nor", *x)])
    return b.chip


def _computer(program: list[Instruction]) -> Netlist:
    b = Builder("computer")
    line_bits = _line_bits(program)
    line, value, zero = bus("line", line_bits), bus("value", BITS), bus("zero")  # joined below
    step = b.use(_program_memory(program), line=line)
    do = b.use(_control(), op=step["op"], zero=zero)
    held = b.use(
        _registers(), first=step["first"], second=step["second"], value=value, write=do["write"]
    )
    pins = {name: (step | do | held)[name] for name in ("x", "y", "number", "set", "copy", "sub")}
    result = b.use(_arithmetic(), "", **pins)
    b.join(value + zero, result["value"] + result["zero"])
    pins = {"in": step["number"][:line_bits], "load": do["jump"], "inc": do["go"]}
    counter = b.use(chips.program_counter(line_bits), "Line", reset=[b.constant(0)], **pins)
    b.output("line", counter["out"])
    for name in REGISTERS:
        b.output(name, held[name])
    b.output("out", chips.stored(b, held["x"], do["out"][0], "Out"))
    b.output("printed", [b.gate("dff", *do["out"])])  # 1 for the clock after an out
    b.output("running", do["go"])
    return b.chip


class Computer(Circuit):
    """Its `text` is its program."""

    def __init__(self, text: str, source: str = "The program", name: str | None = None) -> None:
        self.program = assemble(text, source)
        super().__init__(_computer(self.program), source, name)
        self.text = text

    def clocks_to_halt(self, most: int) -> int:
        """How long the program takes on ideal gates, or `most` if it has not halted by then."""
        running = self.outputs.index("running")
        for block, outputs in self.run_in_blocks(None, Mode(), np.zeros((most, 0), np.uint8)):
            if not outputs[:, running].all():
                return int(block.start + outputs[:, running].argmin())
        return most


class LiveComputer(LiveCircuit):
    """It also keeps what has been printed, by the brain's gates and by ideal ones."""

    circuit: Computer

    def __init__(self, circuit: Computer, brain: Brain, mode: Mode) -> None:
        self._printed: list[deque[int]] = [deque(maxlen=MOST_PRINTED) for _ in range(2)]
        self._out = [circuit.outputs.index(net) for net in circuit.output_groups["out"]]
        self._flag = circuit.outputs.index("printed")
        super().__init__(circuit, brain, mode)

    def restart(self) -> None:
        for numbers in self._printed:
            numbers.clear()
        super().restart()

    def _take_new_gates(self) -> None:
        """Run the program again up to the same clock, so that all on show is these gates' work."""
        clocks = 0 if self.mode.analog or self.clocks > MOST_REPLAYED else self.clocks
        self.restart()
        self.run(clocks)

    def _settle(self) -> None:
        super()._settle()
        self.fault = self._stored_fault or self.fault  # a wrong number may have been printed

    def _record(self, got: Array, ideal: Array) -> None:
        super()._record(got, ideal)
        for numbers, outputs in zip(self._printed, (got, ideal)):
            numbers.extend(self._numbers_in(outputs))

    def _numbers_in(self, outputs: Array) -> list[int]:
        bits = outputs[outputs[:, self._flag] > 0][:, self._out]
        return list(map(int, bits @ 2 ** np.arange(BITS)))

    def printed(self, ideal: bool = False) -> list[int]:
        now = (self.ideal_values if ideal else self.values)[None, self.circuit.wiring.outputs]
        return [*self._printed[ideal], *self._numbers_in(now > 0.5)]

    @property
    def is_right(self) -> bool:
        return super().is_right and self.printed() == self.printed(ideal=True)

    @property
    def has_ended(self) -> bool:
        """Whether the program has reached its halt on ideal gates."""
        return not self.ideal_outputs["running"]


def bring_to_life(
    circuit: Circuit, brain: Brain, mode: Mode, inputs: dict[str, int] | None = None
) -> LiveCircuit:
    if isinstance(circuit, Computer):
        return LiveComputer(circuit, brain, mode)
    return LiveCircuit(circuit, brain, mode, inputs)
