"""A small circuit as a schematic with lit wires."""

from collections import defaultdict
from statistics import mean

from rich.cells import cell_len

from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.live import LiveCircuit
from gatebrain.display.canvas import Canvas
from gatebrain.display.palette import Palette, ink, pickable
from gatebrain.display.routing import DOWN, LEFT, RIGHT, UP, Cell, Router
from gatebrain.errors import shortened

MAX_PARTS, MAX_PORTS = 24, 18
BOX_WIDTH = 6
SPACINGS = ((6, 4), (8, 4), (10, 5), (14, 6))  # cells between columns, and rows from gate to gate
_THIN = " │││─┘┐┤─└┌├─┴┬┼"  # indexed by the sum of a cell's directions
_THICK = " ┃┃┃━┛┓┫━┗┏┣━┻┳╋"


class Schematic:
    """Gates stand in columns by depth, each near the gates that feed it."""

    def __init__(self, circuit: Circuit, channel: int, pitch: int) -> None:
        self.circuit, self.parts = circuit, circuit.netlist.parts
        self.label_width = (
            max((cell_len(shortened(net, 8)) for net in circuit.inputs), default=0) + 4
        )
        self.boxes: dict[str, Cell] = {}  # each gate's top left corner
        self.sources: dict[str, Cell] = {}  # where each net's wire begins
        self.pins: list[tuple[str, Cell]] = []
        self.lamps: dict[str, Cell] = {}
        self._place(channel, pitch)
        self.router = Router(self.width, self.height)
        self.is_routed = self._route()

    @classmethod
    def of(cls, circuit: Circuit) -> "Schematic | None":
        """The most compact layout that can be wired, or None if the circuit is too large."""
        parts = circuit.netlist.parts.values()
        if len(parts) > MAX_PARTS or len(circuit.inputs) + len(circuit.outputs) > MAX_PORTS:
            return None
        if any(len(part.sources) > 3 for part in parts):
            return None
        layouts = (cls(circuit, *spacing) for spacing in SPACINGS)
        return next((layout for layout in layouts if layout.is_routed), None)

    def _columns(self) -> dict[int, list[str]]:
        wiring = self.circuit.wiring
        depth: dict[str, int] = {}
        for part in [*wiring.order, *(self.parts[net] for net in wiring.flip_flops)]:
            # Gates that feed each other, as in a latch, stand one above the other.
            feeding = [
                s
                for s in part.sources
                if s not in self.parts or part.net not in self.parts[s].sources
            ]
            if part.kind == "dff":
                depth[part.net] = 1 + max((depth[p.net] for p in wiring.order), default=0)
            else:
                depth[part.net] = 1 + max((depth.get(source, 0) for source in feeding), default=0)
        columns = defaultdict(list)
        for net in self.parts:
            columns[depth[net]].append(net)
        return columns

    def _place(self, channel: int, pitch: int) -> None:
        x, columns = self.label_width + channel, sorted(self._columns().items())
        if not columns:
            self._place_inputs()
        for index, (_, nets) in enumerate(columns):
            wishes = {net: self._wished_top(net) if index else 1 for net in nets}
            floor = 1
            for net in sorted(nets, key=wishes.__getitem__):
                y = max(floor, round(wishes[net]))
                self.boxes[net], self.sources[net], floor = (
                    (x, y),
                    (x + BOX_WIDTH, y + 1),
                    y + pitch,
                )
                sources = sorted(self.parts[net].sources, key=self._height_of)
                rows = {0: (), 1: (1,), 2: (0, 2), 3: (0, 1, 2)}[len(sources)]
                self.pins += [(source, (x - 1, y + row)) for source, row in zip(sources, rows)]
            if index == 0:
                self._place_inputs()
            x += BOX_WIDTH + channel
        taken: set[int] = set()
        for net in sorted(self.circuit.outputs, key=lambda net: -self.sources[net][0]):
            y = self.sources[net][1]
            while taken & {y - 1, y, y + 1}:
                y += 1
            taken.add(y)
            self.lamps[net] = x - 1, y
            self.pins.append((net, (x - 2, y)))
        self.width = x + 4 + max(cell_len(shortened(net, 8)) for net in self.circuit.outputs)
        self.height = max(y for _, y in [*self.sources.values(), *self.lamps.values()]) + pitch - 1

    def _place_inputs(self) -> None:
        """Each input is level with the first pin that it feeds, or else below the rest."""
        level = {net: y for net, (_, y) in reversed(self.pins)}
        taken = {level[net] for net in self.circuit.inputs if net in level}
        for net in self.circuit.inputs:
            y = level.get(net) or max([-1, *taken, *(y for _, (_, y) in self.pins)]) + 2
            taken.add(y)
            self.sources[net] = self.label_width, y

    def _height_of(self, net: str) -> int:
        return (
            self.sources[net][1]
            if net in self.sources
            else 0
            if net in self.circuit.inputs
            else 999
        )

    def _wished_top(self, net: str) -> float:
        rows = [
            self.sources[source][1] for source in self.parts[net].sources if source in self.sources
        ]
        return mean(rows) - 1 if rows else 1

    def _route(self) -> bool:
        router = self.router
        right = next(iter(self.lamps.values()))[0]
        for y in range(self.height):
            router.blocked |= {
                (x, y) for x in (*range(self.label_width), *range(right, self.width))
            }
        for x, y in self.boxes.values():
            router.blocked |= {(x + dx, y + dy) for dx in range(BOX_WIDTH) for dy in range(3)}
        router.reserved = {cell: net for net, cell in [*self.pins, *self.sources.items()]}

        def length(pin: tuple[str, Cell]) -> int:
            (x, y), (x0, y0) = pin[1], self.sources[pin[0]]
            return abs(x - x0) + 3 * abs(y - y0)

        return all(
            router.connect(net, self.sources[net], pin)
            for net, pin in sorted(self.pins, key=length)
        )

    def draw(self, live: LiveCircuit, width: int, height: int, palette: Palette) -> Canvas:
        """Centred in the space given, or overflowing it."""
        canvas = Canvas(max(width, self.width), max(height, self.height))
        left, top = (canvas.width - self.width) // 2, (canvas.height - self.height) // 2
        lit = {net: live.value(net) > 0.5 for net in self.sources}

        def colour(net: str) -> str:
            return (
                palette.bad if live.is_wrong(net) else palette.high if lit[net] else palette.muted
            )

        for (x, y), nets in self.router.wires.items():
            # At a crossing the upright wire is drawn unbroken, so it cannot pass for a junction.
            net = max(nets, key=lambda net: nets[net] == UP | DOWN)
            directions = nets[net] if nets[net] != LEFT else LEFT | RIGHT
            canvas.write(
                left + x, top + y, (_THICK if lit[net] else _THIN)[directions], ink(colour(net))
            )
        for net in self.circuit.inputs:
            text = f"{shortened(net, 8)} [{int(lit[net])}]"
            style = pickable(ink(colour(net), bold=True), "net", net)
            canvas.write(
                left + self.label_width - cell_len(text), top + self.sources[net][1], text, style
            )
        for net, (x, y) in self.boxes.items():
            faulty = live.fault is not None and live.fault.net == net
            frame, count = (
                ink(palette.bad if faulty else palette.accent),
                len(self.parts[net].sources),
            )
            upper, middle, lower = (
                ("┬", "┤" if count == 3 else "│", "┴") if count > 1 else ("╭", "│┤"[count], "╰")
            )
            canvas.write(left + x, top + y, f"{upper}{'─✗✗─' if faulty else '────'}╮", frame)
            canvas.write(left + x, top + y + 1, f"{middle}    ├", frame)
            canvas.write(left + x, top + y + 2, f"{lower}────╯", frame)
            canvas.write(
                left + x + 1,
                top + y + 1,
                self.parts[net].kind.upper(),
                ink(palette.text, bold=True),
            )
        for net, (x, y) in self.lamps.items():
            text = f"{'○●'[lit[net]]} {shortened(net, 8)}"
            if live.is_wrong(net):
                text += " ✗"
            canvas.write(left + x, top + y, text, ink(colour(net), bold=True))
        return canvas
