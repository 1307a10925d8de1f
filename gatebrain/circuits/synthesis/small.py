"""A small circuit for a truth table: several ways are tried, and the one with fewest gates wins."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.score import to_answers
from gatebrain.circuits.model.netlist import Netlist, Primitive
from gatebrain.circuits.synthesis.factoring import factored
from gatebrain.circuits.synthesis.graph import Graph, Wanted, column_of
from gatebrain.circuits.synthesis.mapping import mapped
from gatebrain.circuits.synthesis.shrinking import MOST_GATES, shrunk
from gatebrain.circuits.synthesis.splitting import Splitter
from gatebrain.errors import GatebrainError, quoted
from gatebrain.tables.table import Array, Table, every_row, to_numbers

MAX_INPUTS = 12
MAX_CELLS = 2**15  # every row that there could be, times the outputs


def is_within_limits(inputs: int, outputs: int) -> bool:
    return inputs <= MAX_INPUTS and outputs << inputs <= MAX_CELLS


def small_netlist(what: Table | Brain, names: Sequence[str] = ()) -> Netlist:
    """For a table, or for all that a brain answers now. `names` replace those of the columns."""
    table = what if isinstance(what, Table) else what.table
    width = len(table.input_names)
    values = values_of(what)
    names = names or (*table.input_names, *table.output_names)
    inputs, outputs = names[:width], names[width:]
    if both := set(inputs) & set(outputs):
        raise GatebrainError(f"{table.name}: {quoted(min(both))} names an input and an output.")
    netlist = Netlist(table.name, table.name, dict.fromkeys(inputs, 0), dict.fromkeys(outputs, 0))
    fresh = (net for number in count(1) if (net := f"w{number}") not in names)

    def gate(kind: str, *sources: str) -> str:
        net = next(fresh)
        netlist.parts[net] = Primitive(net, kind, sources, 0)
        return net

    for output, net in zip(outputs, build_small(values, inputs, gate)):
        netlist.parts[output] = Primitive(output, "wire", (net,), 0)
    return netlist


def values_of(what: Table | Brain) -> Array:
    """(every row in counting order, outputs), with NaN where a table does not say."""
    table = what if isinstance(what, Table) else what.table
    inputs, outputs = len(table.input_names), len(table.output_names)
    if not table.is_logic:
        raise GatebrainError(f"{table.name} is a data set. Only a truth table becomes gates.")
    if not is_within_limits(inputs, outputs):
        raise GatebrainError(
            f"{table.name} ({table.size}) is past the limit for making gates: {MAX_INPUTS} inputs, "
            f"and {MAX_CELLS:,} for 2^inputs × outputs."
        )
    if isinstance(what, Brain):
        return to_answers(what.predict(every_row(inputs)), table.classes).astype(float)
    values = np.full((2**inputs, outputs), np.nan)
    rows = to_numbers(table.inputs)
    np.fmax.at(values, rows, table.targets)
    if (values[rows] > table.targets).any():
        raise GatebrainError(f"{table.name} wants both a 0 and a 1 for the same inputs.")
    return values


def build_small(values: Array, inputs: Sequence[str], gate: Callable[..., str]) -> list[str]:
    """Each output's net. `gate("and", a, b)` makes a gate, and gives the name of its net."""
    wanted = [Wanted(column_of(column == 1), column_of(column == 0)) for column in values.T]
    plans = (mapped(shrunk(graph, wanted)) for graph in _attempts(len(inputs), values, wanted))
    plan = min(plans, key=lambda plan: len(plan.gates))
    nets = {2 * (1 + index): net for index, net in enumerate(inputs)}
    nets |= {bit: gate(kind) for bit, kind in enumerate(("gnd", "vdd")) if bit in plan.outputs}
    for wire, (kind, sources) in plan.gates.items():
        nets[wire] = gate(kind, *(nets[source] for source in sources))
    return [nets[wire] for wire in plan.outputs]


def _attempts(inputs: int, values: Array, wanted: list[Wanted]) -> Iterator[Graph]:
    """Later outputs use the gates of earlier ones, so the order is tried both ways."""
    for by_xor in (False, True):
        for step in (1, -1) if wanted[1:] else (1,):
            graph = Graph(inputs)
            graph.outputs = list(map(Splitter(graph, by_xor).build, wanted[::step]))[::step]
            yield graph
            if len(graph.gates) > MOST_GATES:  # too slow to do twice
                break
    graph = Graph(inputs)
    graph.outputs = [factored(graph, column) for column in values.T]
    yield graph
