"""Building an output from its shortest sum of products, as in ab + ac = a(b + c)."""

from collections import Counter
from functools import partial, reduce

from gatebrain.circuits.synthesis.graph import FALSE, TRUE, Graph
from gatebrain.rules.minimising import shortest_cover
from gatebrain.tables.table import Array

Product = list[int]  # of signals


def factored(graph: Graph, values: Array) -> int:
    """From the sum of products for its 1s or for its 0s, whichever is shorter."""
    sums = [_products(graph, values), _products(graph, 1 - values)]
    shorter = min(sums, key=lambda products: sum(map(len, products)))
    return _sum(graph, shorter) ^ sums.index(shorter)


def _products(graph: Graph, values: Array) -> list[Product]:
    return [
        [graph.input(index) + 1 - bit for index, bit in enumerate(term) if bit is not None]
        for term in shortest_cover(values).terms
    ]


def _sum(graph: Graph, products: list[Product]) -> int:
    if not all(products):
        return TRUE
    total = FALSE
    while products:
        uses = Counter(signal for product in products for signal in product)
        commonest = max(uses, key=uses.__getitem__)
        having = [product for product in products if commonest in product]
        products = [product for product in products if commonest not in product]
        common = [signal for signal in having[0] if all(signal in each for each in having)]
        rest = _sum(graph, [[s for s in product if s not in common] for product in having])
        outside = reduce(partial(graph.gate, "and"), common)
        total = graph.gate("or", total, graph.gate("and", outside, rest))
    return total
