"""From a graph, where inverting is free, to the six gates, where a NOT is one more gate."""

from typing import NamedTuple

from gatebrain.circuits.synthesis.graph import Graph

# By whether both inputs arrive inverted, and whether the output is to be.
_AND_AS = {(0, 0): "and", (0, 1): "nand", (1, 0): "nor", (1, 1): "or"}


class Plan(NamedTuple):
    """Gates in the order they are built, on wires that are numbered as the graph's signals are."""

    gates: dict[int, tuple[str, tuple[int, ...]]]  # for each wire, its kind and its sources
    outputs: list[int]


def mapped(graph: Graph) -> Plan:
    inverted = _best_senses(graph)
    gates: dict[int, tuple[str, tuple[int, ...]]] = {}

    def is_there(signal: int) -> bool:
        return signal in gates or signal % 2 == inverted[signal // 2]

    def wire(signal: int) -> int:
        if signal > 1 and not is_there(signal):
            gates[signal] = "not", (signal ^ 1,)
        return signal

    for node in sorted(graph.feeding(graph.outputs)):
        kind, a, b = graph.gates[node]
        if kind == "xor":
            left, right = (signal // 2 * 2 + inverted[signal // 2] for signal in (a, b))
            flips = (left != a) + (right != b) + inverted[node]
            gates[2 * node + inverted[node]] = "xnor" if flips % 2 else "xor", (left, right)
            continue
        # A NOT on an input, which comes first, is the likeliest to be of use again.
        ways = [sorted((a ^ flip, b ^ flip), reverse=True) for flip in (0, 1)]
        best = max(ways, key=lambda pair: (sum(map(is_there, pair)), is_there(pair[0])))
        sources = wire(best[1]), wire(best[0])
        gates[2 * node + inverted[node]] = _AND_AS[ways.index(best), inverted[node]], sources
    return Plan(gates, [wire(signal) for signal in graph.outputs])


def _best_senses(graph: Graph) -> list[int]:
    """For each node, whether to build its opposite, so that few NOTs are needed.

    An AND needs none if its two inputs both arrive inverted, or neither does. Each such wish
    ties two nodes together, and is granted unless they are already tied the other way.
    """
    inverted = [0 for _ in graph.nodes]
    fixed = list(graph.nodes[: 1 + graph.inputs])
    tied = [[node] if node in graph.gates else fixed for node in graph.nodes]
    pairs = [(a, b) for kind, a, b in graph.gates.values() if kind == "and"]
    pairs.sort(key=lambda pair: min(pair) // 2 not in graph.gates)
    for a, b in [(0, signal) for signal in graph.outputs] + pairs:
        kept, moved = sorted((tied[a // 2], tied[b // 2]), key=lambda g: (g is not fixed, -len(g)))
        if kept is not moved:
            flip = (a + inverted[a // 2] + b + inverted[b // 2]) % 2
            for node in moved:
                inverted[node] ^= flip
                tied[node] = kept
            kept += moved
    return inverted
