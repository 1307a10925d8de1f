"""What a neuron does, in terms of gates and rows."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from gatebrain.brains.questions import gate_of, row_text
from gatebrain.tables.table import Array
from gatebrain.ui.activity import Neuron, NeuronActivity, is_off

# By the answers for A B = 00, 01, 10 and 11.
_FUNCTIONS = {
    "0000": "never", "1111": "always", "0011": "{a}", "0101": "{b}", "1100": "not {a}",
    "1010": "not {b}", "0001": "{a} AND {b}", "0111": "{a} OR {b}", "0110": "{a} XOR {b}",
    "1110": "{a} NAND {b}", "1000": "{a} NOR {b}", "1001": "{a} XNOR {b}", "0010": "only {a}",
    "0100": "only {b}", "1101": "unless only {a}", "1011": "unless only {b}",
}  # fmt: skip
# Beside the names of the gates asked for, more gates' names would only confuse.
_PLAIN = {
    "A AND B": "both", "A OR B": "either", "A NOR B": "neither", "A NAND B": "unless both",
    "A XOR B": "just one", "A XNOR B": "equal",
}  # fmt: skip


def function_name(truth: Iterable[bool], a: str = "A", b: str = "B") -> str:
    return _FUNCTIONS["".join(str(int(bit)) for bit in truth)].format(a=a, b=b)


def when_it_fires(activity: NeuronActivity, neuron: Neuron) -> str:
    if activity.is_dead(neuron):
        return "alike on every row: dead" if activity.fires(neuron).any() else "never: it is dead"
    text = _firing_rows(activity, neuron)
    return f"{text} (switched off)" if is_off(activity.brain, neuron) else text


def _firing_rows(activity: NeuronActivity, neuron: Neuron) -> str:
    table, fires = activity.brain.table, activity.fires(neuron)
    inputs = table.inputs[activity.rows]
    if fires.all() or not fires.any():
        return "on every row" if fires.any() else "on no row"
    in_order = np.lexsort(inputs.T[::-1])
    if activity.brain.knows_gates:
        return _for_each_gate(inputs[in_order][::4], fires[in_order].reshape(6, 4))
    if table.is_logic and inputs.shape == (4, 2):
        return f"like {function_name(fires[in_order], *table.input_names)}"
    count = f"{np.count_nonzero(fires):,} of {len(fires):,} rows"
    if table.is_logic:
        for name, column in zip(table.input_names, inputs.T):
            if (fires == column).all() or (fires != column).all():
                return f"when {name} is {column[fires.argmax()]:g}"
        rare = fires if fires.mean() <= 0.5 else ~fires
        if np.count_nonzero(rare) <= 4:
            rows = ", ".join(row_text(table, row) for row in inputs[rare])
            return f"on {rows}" if rare is fires else f"on every row but {rows}"
    if table.classes:
        shares = table.targets[activity.rows][fires].mean(axis=0)
        return f"on {count}, {shares.max():.0%} of them {table.output_names[shares.argmax()]}"
    return f"on {count}"


def _for_each_gate(first_rows: Array, fires: Array) -> str:
    """Such as "for OR and NOR: A; for XOR: always"."""
    gates = defaultdict(list)
    for row, truth in zip(first_rows, fires):
        if truth.any() and (gate := gate_of(row)):
            gates[function_name(truth)].append(gate.label)
    if [len(labels) for labels in gates.values()] == [6]:
        return f"for every gate: {next(iter(gates))}"
    groups = sorted(gates.items(), key=lambda item: -len(item[1]))
    return "; ".join(
        f"for {', '.join(labels)}: {_PLAIN.get(name, name)}" for name, labels in groups
    )
