"""Small gates for the outputs of an expression that are lists of rows, such as Σm(1, 2)."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from gatebrain.circuits.synthesis.small import build_small, is_within_limits
from gatebrain.tables.expressions import Expressions
from gatebrain.tables.expressions.minterms import RowList


def small_row_lists(expressions: Expressions, gate: Callable[..., str]) -> dict[str, str]:
    """Each one's net. Lists of the same inputs share gates. Those past the limits are left out."""
    by_inputs: dict[tuple[str, ...], dict[str, RowList]] = defaultdict(dict)
    for name, output in expressions.outputs.items():
        if isinstance(output, RowList):
            by_inputs[output.inputs][name] = output
    nets: dict[str, str] = {}
    for inputs, lists in by_inputs.items():
        if is_within_limits(len(inputs), len(lists)):
            values = np.empty((2 ** len(inputs), len(lists)))
            for column, rows in zip(values.T, lists.values()):
                column[:] = not rows.value
                column[list(rows.listed)] = rows.value
                column[list(rows.dont_cares)] = np.nan
            nets |= zip(lists, build_small(values, inputs, gate))
    return nets
