"""Digital mode over many clocks: the circuit is written out as one Python function, and run.

The function's text is made of numbers and a few fixed words. No name from a user's file is in it.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from gatebrain.circuits.engines.steps import Steps, Truth
from gatebrain.circuits.model.wiring import Wiring
from gatebrain.tables.table import Array

MOST_NESTED = 60  # steps in one formula
_WORDS = {"and": "and", "or": "or", "xor": "is not"}
_FUNCTION = """
def run(times, columns, memory):
    ({memory}) = memory
    recorded = []
    for _, {inputs} in zip(times, *columns):
        {statements}
        recorded += ({outputs})
        ({memory}) = ({next_memory})
    return recorded, ({memory})
"""


class ClockedGates:
    """The engine for many clocks of a circuit that has no loops."""

    def __init__(self, wiring: Wiring, truths: Sequence[Truth], wanted: Sequence[int]) -> None:
        self.width = len(wanted)
        steps = Steps(wiring, truths, [*wanted, *wiring.next_memory])
        statements, results = _formulas(steps)
        sources = [f"v{1 + n}" for n in range(steps.sources)]
        self.text = _FUNCTION.format(
            inputs=_listed(sources[: wiring.inputs]),
            memory=_listed(sources[wiring.inputs :]),
            statements="\n        ".join(statements),
            outputs=_listed(results[: self.width]),
            next_memory=_listed(results[self.width :]),
        )
        names: dict[str, Any] = {"__builtins__": {"zip": zip}}
        exec(self.text, names)
        self._run = names["run"]

    def __call__(self, rows: Array, memory: Array) -> tuple[Array, Array]:
        """The wanted wires before each row's clock, and the memory after the last."""
        columns = rows.T.astype(bool).tolist()
        recorded, held = self._run(bytes(len(rows)), columns, (memory[0] > 0).tolist())
        values = np.frombuffer(bytearray(recorded), np.uint8).reshape(len(rows), self.width)
        return values, np.array([held], np.uint8)


def _listed(formulas: list[str]) -> str:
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
            reads.update({x, y})
    formulas = ["False", *(f"v{value}" for value in range(1, first))]
    sizes, statements = [0] * first, []
    for value, (operation, x, y) in enumerate(steps.steps, first):
        x, y = sorted((x, y), key=sizes.__getitem__)  # the shorter side may spare the longer
        if operation == "not":
            formula, size = f"(not {formulas[x]})", 1 + sizes[x]
        else:
            formula = f"({formulas[x]} {_WORDS[operation]} {formulas[y]})"
            size = 1 + sizes[x] + sizes[y]
        if not reads[value]:
            formula, size = "", 0
        elif reads[value] > 1 or size > MOST_NESTED:
            statements.append(f"v{value} = {formula}")
            formula, size = f"v{value}", 0
        formulas.append(formula)
        sizes.append(size)
    return statements, ["not " * inverted + formulas[value] for value, inverted in steps.results]
