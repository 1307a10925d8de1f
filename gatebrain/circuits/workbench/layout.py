"""Where the symbols of a chip stand in its schematic, and which cells each wire runs through.

Parts are placed one at a time, as they are written, in the column after the last of the earlier
parts that feed them. So no part's column or row depends on a later part. A wire passes through a
column in a *lane*, which is a row kept free for it, and changes row in the *channel* between two.
"""

from collections import defaultdict
from collections.abc import Iterable

from gatebrain.circuits.workbench.browsing import ChipView, Pin, Spot
from gatebrain.circuits.workbench.routing import Trunk, route
from gatebrain.circuits.workbench.symbols import Symbol, Wire, symbols_of
from gatebrain.ui.canvas import Cell

MOST_PARTS, MOST_PORTS, MOST_LEADS = 64, 80, 400
UP, DOWN, LEFT, RIGHT = 1, 2, 4, 8
# Channels start wider than they need be, so that a new wire seldom pushes the next column along.
CHANNEL, NARROW_CHANNEL = 5, 3  # the narrow one lies between ports and chips, which are wide
SPACED_INPUTS = 6  # the first few are as far apart as a gate's pins


class Layout:
    """The symbols with their places, and the ways that each wire leaves each of its cells."""

    def __init__(self, symbols: list[Symbol]) -> None:
        self.symbols = {symbol.spot: symbol for symbol in symbols}
        self.pins: dict[Wire, Pin] = {}
        self.cells: defaultdict[Wire, dict[Cell, int]] = defaultdict(dict)
        self._taken: defaultdict[int, int] = defaultdict(int)  # each column's rows, one to a bit
        self._rows: dict[Wire, dict[int, int]] = {}  # a wire's row in each column that it is in
        self._lanes: defaultdict[int, dict[int, Wire]] = defaultdict(dict)  # by column and row
        read = {lead.wire.spot for s in symbols for lead in s.leads.values() if lead.wire}
        loose = [s for s in symbols if s.spot.kind == "part" and _is_loose(s, read)]
        wired = [s for s in symbols if s not in loose]
        self._place(wired)
        self._shelve(loose, self._spread(wired))
        self.width = max([self._right, *(s.x + s.width for s in symbols)])
        self.height = max([self._bottom, *(s.y + s.height for s in symbols)])

    @classmethod
    def of(cls, view: ChipView) -> "Layout | None":
        """None if the chip is too large for a picture to help."""
        if len(view) > MOST_PARTS or sum(map(len, view.ports)) > MOST_PORTS:
            return None
        symbols = symbols_of(view)
        pins = sum(len(symbol.leads) + len(symbol.outputs) for symbol in symbols)
        return cls(symbols) if pins <= MOST_LEADS else None

    def neighbour(self, spot: Spot, across: int, down: int) -> Spot:
        """The next symbol up or down its column, or the nearest in the next column across."""
        here, symbols = self.symbols[spot], self.symbols.values()
        if down:
            ahead = [s for s in symbols if s.column == here.column and (s.y - here.y) * down > 0]
        else:
            ahead = [s for s in symbols if (s.column - here.column) * across > 0]

        def distance(other: Symbol) -> tuple[int, int]:
            rows = 2 * (other.y - here.y) + other.height - here.height
            return abs(other.column - here.column), abs(rows)

        return min(ahead, key=distance, default=here).spot

    # Columns and rows

    def _place(self, symbols: list[Symbol]) -> None:
        outputs = [symbol for symbol in symbols if symbol.spot.kind == "output"]
        parts = [symbol for symbol in symbols if symbol.spot.kind == "part"]
        for symbol in symbols:
            if symbol.spot.kind == "input":
                number = symbol.spot.number
                self._put(symbol, 0, number + min(number, SPACED_INPUTS - 1))
        widths: dict[int, int] = {}  # of the columns of parts
        for symbol in parts:
            wires = [wire for wire in _wires_into(symbol) if wire in self._rows]
            column = 1 + max((self.symbols[wire.spot].column for wire in wires), default=0)
            while column + 1 in widths and symbol.width > widths[column]:
                column += 1  # widening this one would push the next along
            widths[column] = max(widths.get(column, 0), symbol.width)
            self._put(symbol, column, self._best_row(symbol, column))
            for wire in wires:
                self._lead(wire, column)
        last = 1 + max((symbol.column for symbol in parts), default=1)
        for symbol in outputs:
            for wire in sorted(_wires_into(symbol), key=lambda w: -self.symbols[w.spot].column):
                self._lead(wire, last)
            self._untwist(symbol, last - 1)
            self._put(symbol, last, self._best_row(symbol, last))
        for symbol in parts:  # what is left is feedback, and wires from parts written later
            for wire in _wires_into(symbol):
                self._lead(wire, symbol.column)

    def _untwist(self, output: Symbol, column: int) -> None:
        """List a bus's pieces from the highest bit down, if that is how their wires arrive."""
        rows = [self._rows[wire][column] for wire in _wires_into(output)]
        if rows and rows[0] > rows[-1]:
            output.leads = dict(zip(output.leads, reversed(output.leads.values())))

    def _best_row(self, symbol: Symbol, column: int) -> int:
        """The free place that keeps the wires from the column before it straightest."""
        feeds = [
            (self._rows[lead.wire][column - 1] - row, self.symbols[lead.wire.spot].column)
            for row, lead in symbol.leads.items()
            if lead.wire and column - 1 in self._rows.get(lead.wire, ())
        ]
        is_output = symbol.spot.kind == "output"
        tops = [top for top, start in feeds if is_output or start == column - 1]
        taken, rows = self._taken[column], (1 << symbol.height) - 1
        if is_output and not tops and taken:
            return taken.bit_length() + 1  # nothing drives it, so it waits below the others
        end = max([taken.bit_length(), *tops])
        free = [y for y in range(end + 1) if not taken >> y & rows]
        return min(free, key=lambda y: sum(abs(y - top) for top in tops) + y / 2)

    def _put(self, symbol: Symbol, column: int, y: int) -> None:
        symbol.column, symbol.y = column, y
        self._taken[column] |= ((1 << symbol.height) - 1) << y
        for number, (row, pin) in enumerate(symbol.outputs.items()):
            wire = Wire(symbol.spot, number)
            self.pins[wire], self._rows[wire] = pin, {column: y + row}

    def _lead(self, wire: Wire, column: int) -> None:
        """Give it one straight lane through whatever still lies between it and `column`."""
        rows, start = self._rows[wire], self.symbols[wire.spot].column
        if column > start:
            near, columns = rows[max(rows)], range(max(rows) + 1, column)
        else:
            back = [c for c in rows if c <= start and wire in self._lanes[c].values()]
            near, columns = rows[min(rows)], range(column, min(back, default=start + 1))
        if not columns:
            return
        taken = 0
        for passed in columns:
            taken |= self._taken[passed]
        for row, other in self._lanes[columns[0] - 1].items():
            taken |= (other != wire) << row  # it would seem to be that wire, going on
        free = [y for y in range(max(taken.bit_length(), near) + 1) if not taken >> y & 1]
        row = min(free, key=lambda y: abs(y - near))
        for passed in columns:
            self._taken[passed] |= 1 << row
            self._lanes[passed][row], rows[passed] = wire, row

    # Cells

    def _spread(self, symbols: list[Symbol]) -> int:
        """Give each column its x, and route the channels. Returns the x of the first parts."""
        last = 1 + max((s.column for s in symbols if s.spot.kind == "part"), default=1)
        columns: list[list[Symbol]] = [[] for _ in range(last + 1)]
        for symbol in symbols:
            columns[symbol.column].append(symbol)
        self._bottom = max((rows.bit_length() for rows in self._taken.values()), default=0)
        x, starts = 0, []
        sources: dict[int, tuple[Wire, int]] = {}  # by row: a wire, and the x that it has reached
        for number, column in enumerate(columns):
            lanes = self._lanes[number]
            margin = max((symbol.margin for symbol in column), default=0)
            width = max((symbol.width for symbol in column), default=0)
            if number:
                sinks = {row: (wire, 0) for row, wire in lanes.items()}
                for symbol in column:
                    for row, lead in symbol.leads.items():
                        if lead.wire:
                            sinks[symbol.y + row] = lead.wire, margin
                firsts = columns[number - 1][:1] + column[:1]
                is_narrow = number in (1, last) and any(symbol.is_chip for symbol in firsts)
                x = self._join(x, sources, sinks, NARROW_CHANNEL if is_narrow else CHANNEL)
            sources = {row: (wire, x) for row, wire in lanes.items()}
            x += margin
            starts.append(x)
            for symbol in column:
                symbol.x = x if number else width - symbol.width
                for pin, row in enumerate(symbol.outputs):
                    sources[symbol.y + row] = Wire(symbol.spot, pin), symbol.x + symbol.width
            x += width
        self._right = x
        return starts[1]

    def _join(
        self,
        x: int,
        sources: dict[int, tuple[Wire, int]],
        sinks: dict[int, tuple[Wire, int]],
        least: int,
    ) -> int:
        """Route the channel that starts at `x`, and return its end. Sinks may lie past that."""
        trunks, tracks = route(
            *({row: wire for row, (wire, _) in side.items()} for side in (sources, sinks))
        )
        # A crossing hard against a pin would look like a junction.
        pins = [row for row, (_, reached) in sources.items() if reached == x]
        gap = any(
            trunk.track == 0 and trunk.span[0] < row < trunk.span[1] and row not in trunk.left
            for trunk in trunks
            for row in pins
        )
        width = max(least, gap + tracks + 1)
        end = x + width
        xs = range(x + (tracks + 1 < width), end, 2 if 2 * tracks < width else 1)  # of the tracks
        for trunk in trunks:
            self._draw_trunk(trunk, xs)
            at, cells = xs[trunk.track], self.cells[trunk.wire]
            for row in trunk.left:
                _across(cells, row, range(sources[row][1], at))
                cells[at, row] |= LEFT
            for row in trunk.right:
                _across(cells, row, range(at + 1, end + sinks[row][1]))
                cells[at, row] |= RIGHT
        return end

    def _draw_trunk(self, trunk: Trunk, xs: range) -> None:
        x, (top, bottom), cells = xs[trunk.track], trunk.span, self.cells[trunk.wire]
        for y in range(top, bottom + 1):
            cells[x, y] = cells.get((x, y), 0) | UP * (y > top) | DOWN * (y < bottom)
        if trunk.rest and trunk.jog is not None:
            other = xs[trunk.rest.track]
            _across(cells, trunk.jog, range(x + 1, other))
            cells[x, trunk.jog] |= RIGHT
            cells[other, trunk.jog] = LEFT
        self._bottom = max(self._bottom, bottom + 1)

    def _shelve(self, loose: list[Symbol], x: int) -> None:
        """Parts with no wire yet wait below the rest, where they are in nothing's way."""
        is_alone = not self._taken[1]
        y = 0 if is_alone else self._bottom
        for symbol in loose:
            symbol.column, symbol.x, symbol.y = 1, x + symbol.margin, y
            y += symbol.height
        if is_alone and loose:  # they are the first column, so the outputs make way
            right = max(symbol.x + symbol.width for symbol in loose) + CHANNEL
            for symbol in self.symbols.values():
                if symbol.spot.kind == "output":
                    symbol.x = max(symbol.x, right + symbol.margin)


def _wires_into(symbol: Symbol) -> Iterable[Wire]:
    return (lead.wire for lead in symbol.leads.values() if lead.wire)


def _is_loose(symbol: Symbol, read: set[Spot]) -> bool:
    return symbol.spot not in read and all(lead.note == "?" for lead in symbol.leads.values())


def _across(cells: dict[Cell, int], y: int, columns: range) -> None:
    for x in columns:
        cells[x, y] = LEFT | RIGHT
