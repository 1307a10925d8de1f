"""Building an output by splitting it into outputs of fewer inputs (bi-decomposition)."""

from collections.abc import Callable, Iterable
from itertools import combinations

from gatebrain.circuits.synthesis.graph import Graph, Wanted

RECENT = 150  # how many of the latest gates are looked at, to be used again

Inputs = list[int]
Test = Callable[[Wanted, Inputs, Inputs], bool]


class Splitter:
    """It builds in a graph. What splits in no better way is split on the value of one input,
    as a multiplexer (Shannon's expansion) or, `by_xor`, as a correction (Davio's)."""

    def __init__(self, graph: Graph, by_xor: bool) -> None:
        self.graph, self.by_xor = graph, by_xor
        self.all_inputs = list(range(graph.inputs))
        # For each input: the rows in which it is 0, and how far on its 1s are from them.
        self.halves = [
            (graph.columns[graph.input(index) ^ 1], 1 << (graph.inputs - 1 - index))
            for index in self.all_inputs
        ]

    def build(self, wanted: Wanted) -> int:
        graph = self.graph
        known = [*graph.nodes[: 1 + graph.inputs], *graph.nodes[1 + graph.inputs :][-RECENT:]]
        if (signal := graph.reuse(wanted, known)) is not None:
            return signal
        wanted, needed = self._without_needless_inputs(wanted)
        for index in needed:
            rest = wanted.xor(graph.columns[graph.input(index)])
            if simpler := self._ignoring(rest, [index]):
                return graph.gate("xor", self.build(simpler), graph.input(index))
        ways = [
            (wanted, self._is_or, self._build_or, 0),
            (wanted.opposite, self._is_or, self._build_or, 1),  # an AND, by De Morgan's law
            (wanted, self._is_xor, self._build_xor, 0),
        ]
        sides = [_two_sides(what, needed, test) for what, test, _, _ in ways]
        left, right = max(sides, key=lambda pair: len(pair[0]) * len(pair[1]))
        if not left:
            return self._expand(wanted, needed)
        what, _, build, inverted = ways[sides.index((left, right))]
        needless = [index for index in self.all_inputs if index not in needed]
        return build(what, left + needless, right) ^ inverted

    # Columns that do not depend on some inputs

    def _fixed(self, column: int, index: int, bit: int) -> int:
        """What the column would be if this input were always `bit`."""
        zeros, distance = self.halves[index]
        half = (column >> distance if bit else column) & zeros
        return half | half << distance

    def _spread(self, column: int, inputs: Iterable[int]) -> int:
        """1 wherever changing these inputs can make the column 1."""
        for index in inputs:
            zeros, distance = self.halves[index]
            either = (column | column >> distance) & zeros
            column = either | either << distance
        return column

    def _ignoring(self, wanted: Wanted, inputs: Inputs) -> Wanted | None:
        """The same wish, for a circuit that cannot see these inputs, if one could meet it."""
        ones, zeros = self._spread(wanted.ones, inputs), self._spread(wanted.zeros, inputs)
        return None if ones & zeros else Wanted(ones, zeros)

    def _without_needless_inputs(self, wanted: Wanted) -> tuple[Wanted, Inputs]:
        needed = []
        for index in self.all_inputs:
            if simpler := self._ignoring(wanted, [index]):
                wanted = simpler
            else:
                needed.append(index)
        return wanted, needed

    # One gate of two halves: the first never sees the inputs `right`, nor the second `left`

    def _is_or(self, wanted: Wanted, left: Inputs, right: Inputs) -> bool:
        ones, zeros = wanted
        return not ones & self._spread(zeros, left) & self._spread(zeros, right)

    def _build_or(self, wanted: Wanted, left: Inputs, right: Inputs) -> int:
        ones, zeros = wanted
        only_first_can = ones & self._spread(zeros, left)
        first = self.build(Wanted(self._spread(only_first_can, right), self._spread(zeros, right)))
        still_wanted = ones & ~self.graph.columns[first]
        second = self.build(Wanted(self._spread(still_wanted, left), self._spread(zeros, left)))
        return self.graph.gate("or", first, second)

    def _at_zero(self, column: int, inputs: Inputs) -> int:
        for index in inputs:
            column = self._fixed(column, index, 0)
        return column

    def _is_xor(self, wanted: Wanted, left: Inputs, right: Inputs) -> bool:
        return self._ignoring(wanted.xor(self._at_zero(wanted.ones, right)), left) is not None

    def _build_xor(self, wanted: Wanted, left: Inputs, right: Inputs) -> int:
        column = self._at_zero(wanted.ones, right)
        rest = self._ignoring(wanted.xor(column), left)
        assert rest
        return self.graph.gate("xor", self._exactly(column), self.build(rest))

    def _exactly(self, column: int) -> int:
        return self.build(Wanted(column, column ^ self.graph.every_row))

    # On the value of one input

    def _half(self, wanted: Wanted, index: int, bit: int) -> Wanted:
        return Wanted(*(self._fixed(column, index, bit) for column in wanted))

    def _expand(self, wanted: Wanted, needed: Inputs) -> int:
        def inputs_left(index: int) -> int:
            halves = (self._half(wanted, index, bit) for bit in (0, 1))
            return sum(self._ignoring(half, [other]) is None for half in halves for other in needed)

        index = min(needed, key=inputs_left)
        gate, chooser = self.graph.gate, self.graph.input(index)
        low, high = self._half(wanted, index, 0), self._half(wanted, index, 1)
        if self.by_xor:
            usual = self._exactly(low.ones)
            return gate("xor", usual, gate("and", chooser, self.build(high.xor(low.ones))))
        when_low = gate("and", chooser ^ 1, self.build(low))
        return gate("or", when_low, gate("and", chooser, self.build(high)))


def _two_sides(wanted: Wanted, needed: Inputs, splits: Test) -> tuple[Inputs, Inputs]:
    """Two groups of inputs that can be kept apart, grown from the first pair that can."""
    pair = next(((a, b) for a, b in combinations(needed, 2) if splits(wanted, [a], [b])), None)
    if pair is None:
        return [], []
    left, right = [pair[0]], [pair[1]]
    for index in (index for index in needed if index not in pair):
        for side in sorted((left, right), key=len):
            side.append(index)
            if splits(wanted, left, right):
                break
            side.pop()
    return left, right
