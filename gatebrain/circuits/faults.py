"""Finding who is to blame for a wrong wire: the earliest gate, or brain part, that erred."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from gatebrain.circuits.engines.memories import number
from gatebrain.circuits.engines.simulator import IDEAL
from gatebrain.circuits.model.brain_part import Pins
from gatebrain.circuits.model.netlist import Netlist
from gatebrain.circuits.model.wiring import WiredBlock, Wiring
from gatebrain.tables.gates import GATES
from gatebrain.tables.table import Array


class GateFault(NamedTuple):
    """A gate that gave a wrong answer."""

    net: str
    line: int
    gate: str
    a: float
    b: float
    gave: float
    file: str  # empty if the circuit is one text

    def __str__(self) -> str:
        return (
            f"{self.net}{_place(self)}, "
            f"whose {self.gate} of {self.a:.2g} and {self.b:.2g} gave {self.gave:.2g} "
            f"instead of {int(self.gave <= 0.5)}"
        )

    @property
    def sentence(self) -> str:
        return f"First gate at fault: {self}."


class PartFault(NamedTuple):
    """A part that is a brain, and gave an answer that is not its table's."""

    net: str
    line: int
    part: str  # such as "Vote#2", or "Count/Vote" inside another chip
    brain: str  # its file's name
    inputs: dict[str, int]  # by pin, with buses as numbers
    gave: dict[str, int]  # the pins that are wrong
    wanted: dict[str, int]
    file: str

    def __str__(self) -> str:
        return f"the brain {self.part}{_place(self)}: {self.mistake}"

    @property
    def mistake(self) -> str:
        inputs, gave, wanted = map(assignments, (self.inputs, self.gave, self.wanted))
        return f"for {inputs} it gave {gave}, and its table wants {wanted}"

    @property
    def sentence(self) -> str:
        return f"First part at fault is {self}."


Fault = GateFault | PartFault


def assignments(values: Mapping[str, int]) -> str:
    return ",".join(f"{name}={value}" for name, value in values.items())


def _place(fault: Fault) -> str:
    return f" ({PurePath(fault.file).name}, line {fault.line})" if fault.file else ""


def first_fault(
    netlist: Netlist, wiring: Wiring, values: Array, differs: Array, wires: list[int]
) -> Fault | None:
    """Follow wrong wires back from `wires`. `differs` says which of all `values` are not ideal."""
    waiting = np.compress(differs[wires], wires).tolist() if wires else []
    if not waiting:
        return None
    bits, wrong = (values > 0.5).tobytes(), differs.tobytes()  # bytes index quickest
    seen = set(waiting)
    culprits = []  # each with the number of gates that are run before it
    while waiting:
        sources: tuple[int, ...] = ()
        if (wire := waiting.pop()) >= wiring.first_gate:
            opcode, a, b, _ = wiring.operations[wire - wiring.first_gate]
            sources = a, b
            if bits[wire] != IDEAL[opcode][2 * bits[a] + bits[b]]:
                culprits.append((wire - wiring.first_gate, wire))
        elif wire >= wiring.first_read:
            block = wiring.block_giving(wire)
            sources = block.address
            if _wrong_bits(block, bits) >> block.out.index(wire) & 1:
                culprits.append((block.position, wire))
        for source in sources:
            if wrong[source] and source not in seen:
                seen.add(source)
                waiting.append(source)
    if not culprits:
        return None
    _, culprit = min(culprits)
    if culprit < wiring.first_gate:
        return _part_fault(netlist, wiring, bits, culprit)
    opcode, a, b, net = wiring.operations[culprit - wiring.first_gate]
    part = netlist.parts[net]
    first, second, gave = values[[a, b, culprit]].astype(float).tolist()
    return GateFault(net, part.line, GATES[opcode].label, first, second, gave, part.file)


def _row_and_word(block: WiredBlock, bits: bytes) -> tuple[int, int]:
    return number(bits[wire] for wire in block.address), number(bits[wire] for wire in block.out)


def _on_pins(pins: Pins, word: int) -> dict[str, int]:
    return {name: number(word >> place & 1 for place in places) for name, places in pins.items()}


def _wrong_bits(block: WiredBlock, bits: bytes) -> int:
    """Those of a brain's answer that its table forbids. A memory makes no mistakes."""
    if block.brain is None:
        return 0
    row, word = _row_and_word(block, bits)
    answers = block.brain.answers
    return (word ^ int(answers.wanted[row])) & int(answers.cared_for[row])


def _part_fault(netlist: Netlist, wiring: Wiring, bits: bytes, wire: int) -> PartFault:
    wired = wiring.block_giving(wire)
    path = next(path for path, block in wiring.blocks.items() if block is wired)
    block, wrong = netlist.blocks[path], _wrong_bits(wired, bits)
    assert block.brain
    row, word = _row_and_word(wired, bits)
    outputs = block.brain.outputs
    gave, wanted = _on_pins(outputs, word), _on_pins(outputs, word ^ wrong)
    names = [name for name in outputs if gave[name] != wanted[name]]
    part = netlist.parts[block.out[wired.out.index(wire)]]
    return PartFault(
        part.net,
        part.line,
        path.rstrip("/"),
        block.brain.path.name,
        _on_pins(block.brain.inputs, row),
        {name: gave[name] for name in names},
        {name: wanted[name] for name in names},
        part.file,
    )
