"""A chip's own parts, drawn: joined by lit wires if it is small, and otherwise as cards."""

from rich.cells import cell_len
from rich.text import Text

from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.workbench.browsing import Block, ChipView, Pin
from gatebrain.circuits.workbench.layout import Layout, pin_label
from gatebrain.circuits.workbench.routing import DOWN, LEFT, RIGHT, UP
from gatebrain.errors import shortened
from gatebrain.ui.canvas import Box, Canvas
from gatebrain.ui.palette import Palette, ink, pickable

CARD_WIDTH, CARD_HEIGHT = 25, 4
_THIN = " │││─┘┐┤─└┌├─┴┬┼"  # indexed by the sum of a cell's directions
_THICK = " ┃┃┃━┛┓┫━┗┏┣━┻┳╋"


def faulty_block(view: ChipView, live: LiveCircuit) -> int | None:
    return view.index_of(live.circuit.netlist.parts[live.fault.net]) if live.fault else None


def cards_across(width: int) -> int:
    return max(1, (width + 1) // CARD_WIDTH)


class Schematic:
    """One drawing, at one moment. The `chosen` block is marked."""

    def __init__(
        self, view: ChipView, live: LiveCircuit, chosen: int | None, palette: Palette
    ) -> None:
        self.view, self.live, self.chosen, self.palette = view, live, chosen, palette
        self.faulty = faulty_block(view, live)

    def _colour(self, nets: tuple[str, ...]) -> str:
        got, ideal = self.live.reading(nets)
        return (
            self.palette.bad if got != ideal else self.palette.high if got else self.palette.muted
        )

    def wired(self, layout: Layout, width: int, height: int) -> Canvas:
        """Centred in the space given, or overflowing it."""
        drawing = Canvas(layout.width, layout.height)
        self._draw_wires(drawing, layout)
        for n, box in layout.boxes.items():
            if not layout.blocks[n].is_small_gate:
                self._draw_chip(drawing, layout, n)
            else:
                self._draw_gate(drawing, n, layout.blocks[n], box)
        self._draw_ports(drawing, layout)
        canvas = Canvas(max(width, layout.width), max(height, layout.height))
        canvas.place(
            (canvas.width - layout.width) // 2, (canvas.height - layout.height) // 2, drawing
        )
        return canvas

    def _draw_wires(self, canvas: Canvas, layout: Layout) -> None:
        lit = {wire: self.live.reading(nets)[0] for wire, nets in layout.wires.items()}
        inks = {wire: ink(self._colour(nets)) for wire, nets in layout.wires.items()}
        for (x, y), wires in layout.router.wires.items():
            # At a crossing the upright wire is drawn unbroken, so it cannot pass for a junction.
            wire = max(wires, key=lambda wire: wires[wire] == UP | DOWN)
            directions = wires[wire] if wires[wire] != LEFT else LEFT | RIGHT
            canvas.write(x, y, (_THICK if lit[wire] else _THIN)[directions], inks[wire])
        for lead, (x, y) in layout.ends:
            if not lead.wire:
                text = "1" if self.live.reading(lead.nets)[0] else "0"
                canvas.write(x, y, text, ink(self._colour(lead.nets)))

    def _draw_ports(self, canvas: Canvas, layout: Layout) -> None:
        for name, nets, _ in layout.inputs:
            text = f"{pin_label(name)} [{self.live.reading(nets)[0]}]"
            style = pickable(ink(self._colour(nets), bold=True), "net", "" if nets[1:] else nets[0])
            canvas.write(
                layout.label_width - cell_len(text), layout.sources[nets[0]][1], text, style
            )
        for (label, nets, _), (x, y) in layout.lamps:
            got, ideal = self.live.reading(nets)
            text = f" {label} {got}" if nets[1:] else f"{'○●'[got]} {label}"
            if got != ideal:
                text += " ✗"
            canvas.write(x, y, text, ink(self._colour(nets), bold=True))

    def _frame(self, canvas: Canvas, n: int, box: Box, title: str = "") -> None:
        """A double line marks the chosen block, and crosses the one that is at fault."""
        palette, inner = self.palette, box.width - 2
        colour = palette.bad if n == self.faulty else palette.accent
        frame = pickable(ink(colour, bold=n == self.chosen), "block", n)
        corners, across, down = ("╔╗╚╝", "═", "║") if n == self.chosen else ("╭╮╰╯", "─", "│")
        bottom = ("✗✗" if n == self.faulty else "").center(inner, across)
        canvas.write(box.x, box.y, corners[0] + across * inner + corners[1], frame)
        for y in range(box.y + 1, box.bottom - 1):
            canvas.write(box.x, y, down + " " * inner + down, frame)
        canvas.write(box.x, box.bottom - 1, corners[2] + bottom + corners[3], frame)
        self._label(canvas, n, box.x + 1, box.y, title, palette.text, bold=True)

    def _label(
        self, canvas: Canvas, n: int, x: int, y: int, text: str, colour: str, bold: bool = False
    ) -> None:
        canvas.write(x, y, text, pickable(ink(colour, bold=bold), "block", n))

    def _draw_gate(self, canvas: Canvas, n: int, block: Block, box: Box) -> None:
        self._frame(canvas, n, box)
        self._label(canvas, n, box.x + 1, box.y + 1, block.title, self.palette.text, bold=True)
        if n != self.chosen:
            colour = self.palette.bad if n == self.faulty else self.palette.accent
            for y, joint in enumerate({1: "╭┤╰", 2: "┬│┴", 3: "┬┤┴"}[len(block.inputs)], box.y):
                self._label(canvas, n, box.x, y, joint, colour)
            self._label(canvas, n, box.right - 1, box.y + 1, "├", colour)

    def _draw_chip(self, canvas: Canvas, layout: Layout, n: int) -> None:
        block, box = layout.blocks[n], layout.boxes[n]
        self._frame(canvas, n, box, shortened(block.title, 20))
        for y, lead in enumerate(layout.leads[n], box.y + 1):
            self._label(canvas, n, box.x + 1, y, lead.label, self.palette.muted)
        for y, pin in enumerate(block.outputs, box.y + 1):
            label = pin_label(pin.name)
            self._label(canvas, n, box.right - 1 - cell_len(label), y, label, self.palette.muted)

    def cards(self, width: int, height: int) -> Canvas:
        """The page that holds the chosen block. Wires are named instead of drawn."""
        canvas, across = Canvas(width, height), cards_across(width)
        rows = max(1, -(-len(self.view) // across))
        tall = CARD_HEIGHT
        if height // rows > CARD_HEIGHT:  # there is room for more of each part's outputs
            outputs = (len(self.view.block(n).outputs) for n in range(len(self.view)))
            tall = min(height // rows, 3 + max(outputs, default=1))
        count, step = across * max(1, height // tall), (width + 1) // across
        first = (self.chosen or 0) // count * count
        for n in range(first, min(first + count, len(self.view))):
            row, column = divmod(n - first, across)
            box, block = Box(column * step, row * tall, step - 1, tall), self.view.block(n)
            self._frame(canvas, n, box, shortened(block.title, box.width - 2))
            fed = ", ".join(dict.fromkeys(pin.wire.partition(".")[0] for pin in block.inputs))
            lines = [(f"← {fed}", self.palette.muted)]
            shown = sorted(
                block.outputs, key=lambda pin: self._colour(pin.nets) != self.palette.bad
            )
            lines += [(self._made(pin, box.width - 2), self._colour(pin.nets)) for pin in shown]
            for y, (text, colour) in enumerate(lines[: tall - 2], box.y + 1):
                self._label(canvas, n, box.x + 1, y, shortened(text, box.width - 2), colour)
        if self.chosen is None and count < len(self.view):
            more = f" … and {len(self.view) - count:,} more. Press i to go through them. "
            y = min(count // across * tall, height - 1)
            canvas.write(1, y, more, ink(self.palette.muted))
        return canvas

    def _made(self, pin: Pin, width: int) -> str:
        got, ideal = self.live.reading(pin.nets)
        value = f" = {got}" + ("" if got == ideal else " ✗")
        name = pin.name if "." in pin.wire else pin.wire or pin.name  # as in Mux.out: it has none
        return f"→ {shortened(name, max(4, width - 2 - len(value)))}{value}"


def block_line(block: Block, live: LiveCircuit, palette: Palette) -> Text:
    """A block's pins with their values."""
    text = Text.assemble((f"{block.title}:", ink(palette.text, bold=True)))
    for pins in (block.inputs, block.outputs):
        if pins is block.outputs:
            text.append(" →", ink(palette.muted))
        for pin in pins[:16]:
            got, ideal = live.reading(pin.nets)
            text.append(shortened(f" {pin.name}={got}"), ink(palette.text))
            if got != ideal:
                text.append(shortened(f" (ideal {ideal})"), ink(palette.bad))
    return text
