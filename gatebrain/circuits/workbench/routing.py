"""Channel routing: the wires between two columns, each on an upright track of its own."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count

from gatebrain.circuits.workbench.symbols import Wire


@dataclass(eq=False)
class Trunk:
    """An upright stretch of wire, with the rows at which it branches to either side."""

    wire: Wire
    left: list[int] = field(default_factory=list)
    right: list[int] = field(default_factory=list)
    jog: int | None = None  # the row at which it crosses to its other half, if it was cut in two
    rest: "Trunk | None" = None  # the right half, if this is the left
    track: int = 0

    @property
    def span(self) -> tuple[int, int]:
        rows = self.left + self.right + ([] if self.jog is None else [self.jog])
        return min(rows), max(rows)


def route(left: dict[int, Wire], right: dict[int, Wire]) -> tuple[list[Trunk], int]:
    """Join up the wires at the rows of a channel's two sides. Also gives the number of tracks.

    Where two wires share a row, the one from the left must turn off first. If such demands go
    round in a circle, one trunk is cut in two. That always breaks the circle, so this never fails.
    """
    by_wire = {wire: Trunk(wire) for wire in (*left.values(), *right.values())}
    for row, wire in left.items():
        by_wire[wire].left.append(row)
    for row, wire in right.items():
        by_wire[wire].right.append(row)
    trunks = [trunk for trunk in by_wire.values() if len(trunk.left + trunk.right) > 1]
    on_left = {row: trunk for trunk in trunks for row in trunk.left}
    waiting = [trunk for trunk in trunks if trunk.span[0] < trunk.span[1]]
    waiting.sort(key=_fewest_crossings)
    busy_rows = {*left, *right}
    taken: defaultdict[int, int] = defaultdict(int)  # each track's rows, one to a bit
    placed: set[Trunk] = set()
    halves: dict[Trunk, Trunk] = {}  # from right to left

    def earlier(trunk: Trunk) -> list[Trunk]:
        others = [on_left[row] for row in trunk.right if on_left.get(row, trunk) is not trunk]
        return others + ([halves[trunk]] if trunk in halves else [])

    while waiting:
        trunk = next((t for t in waiting if placed.issuperset(earlier(t))), None)
        if trunk is None:
            trunk = next(t for t in waiting if t.left and t.right)
            rest = _cut(trunk, busy_rows)
            halves[rest] = trunk
            trunks.append(rest)
            waiting.append(rest)
            continue
        top, bottom = trunk.span
        rows = (2 << bottom) - (1 << top)
        first = max((other.track + 1 for other in earlier(trunk)), default=0)
        trunk.track = next(track for track in count(first) if not taken[track] & rows)
        taken[trunk.track] |= rows
        placed.add(trunk)
        waiting.remove(trunk)
    return trunks, max(taken, default=-1) + 1


def _fewest_crossings(trunk: Trunk) -> tuple[int, int]:
    """Of wires that go down, the lowest turns first, and of those that go up, the highest."""
    top, bottom = trunk.span
    if not (trunk.left and trunk.right):  # it turns back, so it stays by its own side
        return (0, bottom - top) if trunk.left else (3, top - bottom)
    start = trunk.left[0]
    return (1, start) if start == bottom else (2, -start)


def _cut(trunk: Trunk, busy_rows: set[int]) -> Trunk:
    """Leave it only its left branches. A new trunk, reached along a free row, takes the others."""
    middle = sum(trunk.span) // 2
    free = set(range(max(busy_rows) + 2)) - busy_rows
    jog = min(free, key=lambda row: (abs(row - middle), row))
    busy_rows.add(jog)
    trunk.rest = Trunk(trunk.wire, [], trunk.right, jog)
    trunk.right, trunk.jog = [], jog
    return trunk.rest
