"""The reference simulator: the plainest way to run a circuit. Read this one first.

The other engines are quicker, and are tested against it.
"""

from collections.abc import Sequence

from gatebrain.circuits.engines.steps import Truth
from gatebrain.circuits.model.wiring import Wiring


def settle(
    wiring: Wiring, truths: Sequence[Truth], inputs: list[int], memory: list[int]
) -> list[int]:
    """The bit on every wire. `truths` holds each of the six gates' four answers."""
    flip_flops, tried = len(wiring.flip_flops), []
    while memory not in tried:
        tried.append(memory)
        wires = [0, 1, *inputs, *memory]
        for gate in wiring.operations:  # each comes after those that feed it
            a, b = wires[gate.a], wires[gate.b]
            wires.append(truths[gate.opcode][2 * a + b])
        # A loop's new value goes round at once, but a flip-flop waits for the clock.
        looped = [wires[wire] for wire in wiring.next_memory[flip_flops:]]
        memory = memory[:flip_flops] + looped
    return wires


def run(wiring: Wiring, truths: Sequence[Truth], rows: list[list[int]]) -> list[list[int]]:
    """The outputs for each row of inputs, with a clock after each."""
    memory, outputs = wiring.first_memory, []
    for inputs in rows:
        wires = settle(wiring, truths, inputs, memory)
        outputs.append([wires[wire] for wire in wiring.outputs])
        memory = [wires[wire] for wire in wiring.next_memory]
    return outputs
