"""Finding designs with the same gates, whatever their wires' names, their order and comments."""

from zlib import crc32

from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.model.wiring import Wiring
from gatebrain.circuits.targets import chips_in

CLOCKS_FOLLOWED = 4
FEW_PARTS = 20  # a Mux16 and its Mux, which nearly everyone writes alike


def gate_fingerprint(circuit: Circuit) -> int:
    """Each wire gets a number from its gate and that gate's inputs, starting from the pins' names.

    A gate that leads nowhere changes nothing, and nor does swapping a gate's two inputs.
    """
    wiring = circuit.wiring
    pins = [0, 1, *map(_number, circuit.inputs)]
    memory, stored = list(wiring.first_memory), dict.fromkeys(wiring.blocks.values(), 0)
    for _ in range(CLOCKS_FOLLOWED if wiring.remembers else 1):
        wires = pins + [hash((-1, number)) for number in memory]
        wires += [0] * (wiring.first_gate - len(wires))
        for gates, block in wiring.stages():
            for gate in gates:
                wires.append(hash((gate.opcode, *sorted((wires[gate.a], wires[gate.b])))))
            if block is not None:
                weights = (
                    crc32(block.brain.brain.network.parameters.tobytes()) if block.brain else 0
                )
                word = hash((stored[block], weights, *(wires[wire] for wire in block.address)))
                for place, wire in enumerate(block.out):
                    wires[wire] = hash((word, place))
        memory = [wires[wire] for wire in wiring.next_memory]
        stored = {block: hash(tuple(wires[w] for w in block.write_wires)) for block in stored}
    outputs = zip(map(_number, circuit.outputs), (wires[wire] for wire in wiring.outputs))
    # A computer has no outputs, and a flip-flop may lie more clocks from one than were followed.
    held = sorted([*stored.values(), *(memory[place] for place in _memories_in_use(wiring))])
    return hash((frozenset(outputs), *held))


def _memories_in_use(wiring: Wiring) -> list[int]:
    """The places of those that an output or a block depends on."""
    first = 2 + wiring.inputs
    sources = {first + place: [wire] for place, wire in enumerate(wiring.next_memory)}
    places = range(len(sources))
    sources |= {wiring.first_gate + n: [gate.a, gate.b] for n, gate in enumerate(wiring.operations)}
    waiting = list(wiring.outputs)
    for block in wiring.blocks.values():
        waiting += [*block.address, *block.write_wires]
    while waiting:
        waiting += sources.pop(waiting.pop(), [])
    return [place for place in places if first + place not in sources]


def _number(name: str) -> int:
    return crc32(name.lower().encode())


def is_small(circuit: Circuit, is_synthesised: bool) -> bool:
    """Whether its author wrote so little that others may well have written the same."""
    written = 0
    for chip in chips_in(circuit.top.chip):
        if chip.source:
            lines = [part.line for part in chip.parts.values() if part.gates or part.kind == "dff"]
            # One line of Verilog can make hundreds of gates.
            written += len(chip.instances) + len(set(lines) if is_synthesised else lines)
    return written <= FEW_PARTS
