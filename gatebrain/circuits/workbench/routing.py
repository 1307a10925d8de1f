"""Finding paths for wires on a grid of characters. Wires may cross, but never run together."""

from heapq import heappop, heappush

Cell = tuple[int, int]
UP, DOWN, LEFT, RIGHT = 1, 2, 4, 8
_MOVES = {UP: (0, -1), DOWN: (0, 1), LEFT: (-1, 0), RIGHT: (1, 0)}
_OPPOSITE = {UP: DOWN, DOWN: UP, LEFT: RIGHT, RIGHT: LEFT}
TURN_COST, CROSSING_COST, CROWDING_COST = 4, 3, 1


class Router:
    """Finds a path for each wire, round the gates and the wires laid before it."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.blocked: set[Cell] = set()
        self.reserved: dict[Cell, str] = {}  # the cell at each pin
        self.wires: dict[
            Cell, dict[str, int]
        ] = {}  # the directions in which each net leaves a cell

    def connect(self, net: str, source: Cell, pin: Cell) -> bool:
        """Join `pin`, which feeds a gate on its right, to any cell that the net already has."""
        self._add(source, net, LEFT)
        own = {cell for cell, nets in self.wires.items() if nets.keys() == {net}}
        frontier: list[tuple[int, int, Cell, int, tuple[Cell, int] | None]] = [
            (0, 0, pin, LEFT, None)
        ]
        came_from: dict[tuple[Cell, int], tuple[Cell, int] | None] = {}
        while frontier:
            _, cost, cell, heading, before = heappop(frontier)
            if (cell, heading) in came_from:
                continue
            came_from[cell, heading] = before
            if cell in own:
                self._lay(net, (cell, heading), came_from)
                return True
            crossing = cell in self.wires
            for direction, (dx, dy) in _MOVES.items():
                ahead = x, y = cell[0] + dx, cell[1] + dy
                if direction == _OPPOSITE[heading] or (crossing and direction != heading):
                    continue
                if ahead in own or self._is_open(net, ahead, direction):
                    total = cost + 1 + TURN_COST * (direction != heading) + CROSSING_COST * crossing
                    if dy and ((x - 1, y) in self.wires or (x + 1, y) in self.wires):
                        total += CROWDING_COST
                    guess = abs(x - source[0]) // 2
                    heappush(frontier, (total + guess, total, ahead, direction, (cell, heading)))
        return False

    def _is_open(self, net: str, cell: Cell, direction: int) -> bool:
        x, y = cell
        if not (0 <= x < self.width and 0 <= y < self.height) or cell in self.blocked:
            return False
        across = LEFT | RIGHT if direction in (UP, DOWN) else UP | DOWN
        others = list(self.wires.get(cell, {}).values())
        return self.reserved.get(cell, net) == net and others in ([], [across])

    def _lay(
        self,
        net: str,
        end: tuple[Cell, int],
        came_from: dict[tuple[Cell, int], tuple[Cell, int] | None],
    ) -> None:
        here: tuple[Cell, int] | None = end
        while here:
            cell, heading = here
            self._add(cell, net, _OPPOSITE[heading])
            if here := came_from[here]:
                self._add(here[0], net, heading)

    def _add(self, cell: Cell, net: str, direction: int) -> None:
        nets = self.wires.setdefault(cell, {})
        nets[net] = nets.get(net, 0) | direction
