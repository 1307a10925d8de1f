"""Making a finished graph smaller, by doing each gate's job with others (resubstitution)."""

from gatebrain.circuits.synthesis.graph import Graph, Wanted

MOST_GATES = 500  # the work grows with the square of their number


def shrunk(graph: Graph, wanted: list[Wanted]) -> Graph:
    graph = graph.copy({})
    while len(graph.gates) <= MOST_GATES:
        before = len(graph.gates)
        for node in reversed(list(graph.gates)):
            if node in graph.gates:
                graph = _without(graph, node, wanted)
        if len(graph.gates) >= before:
            break
    return graph


def _without(graph: Graph, node: int, wanted: list[Wanted]) -> Graph:
    """A smaller graph in which other gates do this one's job or, if there is none, the same."""
    flipped = _after_flipping(graph, node)
    matters = 0  # the rows in which an output would then go wrong
    for output, (ones, zeros) in zip(graph.outputs, wanted):
        matters |= (flipped.get(output, graph.columns[output]) ^ ones) & (ones | zeros)
    column = graph.columns[2 * node]
    job = Wanted(column & matters, ~column & matters)
    only_for_it = graph.gates.keys() - graph.feeding(graph.outputs, cut=node)
    earlier = [other for other in graph.nodes if 2 * other not in flipped]
    signal = graph.reuse(job, earlier, may_add=False)
    if signal is None and len(only_for_it) > 1:
        signal = graph.reuse(job, [other for other in earlier if other not in only_for_it])
    if signal is None:
        return graph
    # The new gate may turn out to be one that this node feeds, or this very node.
    return graph.copy({} if signal in flipped else {node: signal})


def _after_flipping(graph: Graph, node: int) -> dict[int, int]:
    """The columns of this node and of all that it feeds, if it gave the opposite."""
    columns = graph.columns
    changed = {2 * node: columns[2 * node + 1], 2 * node + 1: columns[2 * node]}
    for later, (kind, a, b) in graph.gates.items():
        if a in changed or b in changed:
            left, right = changed.get(a, columns[a]), changed.get(b, columns[b])
            changed[2 * later] = left & right if kind == "and" else left ^ right
            changed[2 * later + 1] = changed[2 * later] ^ graph.every_row
    return changed
