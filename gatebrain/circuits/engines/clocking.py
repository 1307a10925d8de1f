"""Digital mode over many clocks: the circuit is written out as one Python function, and run.

The function's text is made of numbers and a few fixed words. No name from a user's file is in it.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np

from gatebrain.circuits.engines.memories import State
from gatebrain.circuits.engines.steps import Steps, Truth
from gatebrain.circuits.model.wiring import Wiring
from gatebrain.tables.table import Array

MOST_NESTED = 60  # steps in one formula
_WORDS = {"and": "and", "or": "or", "xor": "is not"}
_FUNCTION = """
def run(times, columns, memory, words):
    ({memory}) = memory
    recorded, writes = [], []
    for _, {inputs} in zip(times, *columns):
        {statements}
        recorded += ({outputs})
        ({memory}) = ({next_memory})
        while writes:  # last of all, since any formula may read the words
            address, word = writes.pop()
            words[address] = word
    return recorded, ({memory})
"""


class ClockedGates:
    """The engine for many clocks of a circuit that has no loops."""

    def __init__(self, wiring: Wiring, truths: Sequence[Truth], wanted: Sequence[int]) -> None:
        self.width = len(wanted)
        ports = [wire for block in wiring.written for wire in block.write_wires]
        steps = Steps(wiring, truths, [*wanted, *wiring.next_memory, *ports])
        statements, formulas = _formulas(steps)
        results = iter(formulas)
        outputs, next_memory = (
            _listed(islice(results, len(x))) for x in (wanted, wiring.next_memory)
        )
        for block in wiring.written:
            load = next(results)
            address, data = (_number(islice(results, len(x))) for x in (block.address, block.data))
            statements.append(f"if {load}: writes.append(({block.start} + {address}, {data}))")
        sources = [f"v{1 + n}" for n in range(steps.sources)]
        self.text = _FUNCTION.format(
            inputs=_listed(sources[: wiring.inputs]),
            memory=_listed(sources[wiring.inputs :]),
            statements="\n        ".join(statements),
            outputs=outputs,
            next_memory=next_memory,
        )
        names: dict[str, Any] = {"__builtins__": {"zip": zip}}
        exec(self.text, names)
        self._run = names["run"]

    def __call__(self, rows: Array, state: State) -> tuple[Array, State]:
        """The wanted wires before each row's clock, and the state after the last."""
        columns = rows.T.astype(bool).tolist()
        memory, words = (state.bits[0] > 0).tolist(), state.words.copy()
        recorded, held = self._run(bytes(len(rows)), columns, memory, words.data)
        values = np.frombuffer(bytearray(recorded), np.uint8).reshape(len(rows), self.width)
        return values, State(np.array([held], np.uint8), words)


def _number(formulas: Iterable[str]) -> str:
    """A formula for the number that has these bits, lowest first."""
    return " + ".join(["0", *(f"({bit} and {1 << n})" for n, bit in enumerate(formulas))])


def _listed(formulas: Iterable[str]) -> str:
    return "".join(f"{formula}, " for formula in formulas)


def _formulas(steps: Steps) -> tuple[list[str], list[str]]:
    """Statements, and then a formula for each result.

    A value that is read only once is written where it is read. `and` and `or` stop as soon as
    they know their answer, so the side of a multiplexer that is not chosen is never worked out.
    """
    first = 1 + steps.sources
    reads = Counter(value for value, _ in steps.results)
    for value, (_, x, y) in reversed(list(enumerate(steps.steps, first))):
        if reads[value]:
            reads.update(steps.lookups[value].address if value in steps.lookups else {x, y})
    formulas = ["False", *(f"v{value}" for value in range(1, first))]
    sizes, statements = [0] * first, []
    addresses: dict[tuple[int, ...], str] = {}  # many blocks may share one
    for value, (operation, x, y) in enumerate(steps.steps, first):
        x, y = sorted((x, y), key=sizes.__getitem__)  # the shorter side may spare the longer
        if not reads[value]:
            formula, size = "", 0
        elif operation == "read":
            start, address, bit = steps.lookups[value]
            if address not in addresses:
                addresses[address] = f"a{value}"
                statements.append(f"a{value} = {_number(formulas[n] for n in address)}")
            formula, size = f"(words[{start} + {addresses[address]}] & {1 << bit} > 0)", 2
        elif operation == "not":
            formula, size = f"(not {formulas[x]})", 1 + sizes[x]
        else:
            formula = f"({formulas[x]} {_WORDS[operation]} {formulas[y]})"
            size = 1 + sizes[x] + sizes[y]
        if reads[value] > 1 or size > MOST_NESTED:
            statements.append(f"v{value} = {formula}")
            formula, size = f"v{value}", 0
        formulas.append(formula)
        sizes.append(size)
    return statements, ["not " * inverted + formulas[value] for value, inverted in steps.results]
