"""The reference simulator: the plainest way to run a circuit. Read this one first.

The other engines are quicker, and are tested against it.
"""

from collections.abc import Sequence

from gatebrain.circuits.engines.memories import number
from gatebrain.circuits.engines.steps import Truth
from gatebrain.circuits.model.wiring import Wiring


def settle(
    wiring: Wiring, truths: Sequence[Truth], inputs: list[int], memory: list[int], words: list[int]
) -> list[int]:
    """The bit on every wire. `truths` holds each of the six gates' four answers."""
    flip_flops, tried = len(wiring.flip_flops), []
    while memory not in tried:
        tried.append(memory)
        wires = [0, 1, *inputs, *memory] + [0] * (wiring.first_gate - wiring.first_read)
        for gates, block in wiring.stages():
            for gate in gates:  # each comes after those that feed it
                a, b = wires[gate.a], wires[gate.b]
                wires.append(truths[gate.opcode][2 * a + b])
            if block:
                word = words[block.start + number(wires[wire] for wire in block.address)]
                for place, wire in enumerate(block.out):
                    wires[wire] = word >> place & 1
        # A loop's new value goes round at once, but a flip-flop waits for the clock.
        looped = [wires[wire] for wire in wiring.next_memory[flip_flops:]]
        memory = memory[:flip_flops] + looped
    return wires


def run(wiring: Wiring, truths: Sequence[Truth], rows: list[list[int]]) -> list[list[int]]:
    """The outputs for each row of inputs, with a clock after each."""
    memory, words, outputs = wiring.first_memory, [0] * wiring.words, []
    for block, part in wiring.brains.items():  # a part that is a brain: its answer to every row
        words[block.span] = part.answers.given.tolist()
    for inputs in rows:
        wires = settle(wiring, truths, inputs, memory, words)
        outputs.append([wires[wire] for wire in wiring.outputs])
        memory = [wires[wire] for wire in wiring.next_memory]
        for block in wiring.written:
            if block.load is not None and wires[block.load]:
                address = number(wires[wire] for wire in block.address)
                words[block.start + address] = number(wires[wire] for wire in block.data)
    return outputs
