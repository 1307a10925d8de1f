"""A chip's layout, drawn with the values that its wires have now."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.style import Style

from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.workbench.browsing import Pin, Spot
from gatebrain.circuits.workbench.design import Terminal
from gatebrain.circuits.workbench.layout import DOWN, LEFT, RIGHT, UP, Layout
from gatebrain.circuits.workbench.symbols import Lead, Symbol, Wire, given_name, label, number_text
from gatebrain.ui.canvas import Canvas
from gatebrain.ui.palette import Palette, ink

# Each is indexed by the sum of the ways that a wire leaves a cell.
_THIN, _THICK, _BUS = " │││─┘┐┤─└┌├─┴┬┼", " ┃┃┃━┛┓┫━┗┏┣━┻┳╋", " ║║║═╝╗╣═╚╔╠═╩╦╬"
_WRONG_THIN, _WRONG_THICK = " ╎╎╎╌┘┐┤╌└┌├╌┴┬┼", " ╏╏╏╍┛┓┫╍┗┏┣╍┻┳╋"
# Where a wire meets a box, for a 0, a 1 and a bus.
_TOP, _SIDE, _FOOT, _OUT = "┬┭╤", "┤┥╡", "┴┵╧", "├┝╞"
CHOSEN, MARKED = "▸", "◆"


def colour_of(got: int, ideal: int, palette: Palette) -> str:
    return palette.bad if got != ideal else palette.high if got else palette.muted


def is_marked(marked: Sequence[Terminal], spot: Spot, pin: Pin, bits: range | None = None) -> bool:
    """Whether a question is about this pin or, if some `bits` are given, about any of them."""
    part = spot.number if spot.kind == "part" else None
    return any(
        (mark.part, mark.pin) == (part, pin.name) and (not bits or set(bits) & set(mark.bits))
        for mark in marked
    )


class Schematic:
    """One drawing, at one moment."""

    def __init__(
        self,
        layout: Layout,
        live: LiveCircuit,
        palette: Palette,
        chosen: Spot,
        marked: Sequence[Terminal],
        faulty: Spot | None,
    ) -> None:
        self.layout, self.live, self.palette = layout, live, palette
        self.chosen, self.marked, self.faulty = chosen, marked, faulty
        self.mark_style = ink(palette.background, palette.unsure, bold=True)
        self.canvas = Canvas(layout.width, layout.height)
        self._readings: dict[tuple[str, ...], tuple[int, int]] = {}
        self._draw_wires()
        draw = {"input": self._draw_input, "part": self._draw_part, "output": self._draw_output}
        for symbol in layout.symbols.values():
            draw[symbol.spot.kind](symbol)
            for row, lead in symbol.leads.items():
                self._draw_note(symbol, row, lead)
        ports = {s.title for s in layout.symbols.values() if s.spot.kind != "part"}
        for wire, pin in layout.pins.items():
            if wire.spot.kind == "part" and (name := given_name(pin)) and name not in ports:
                self._name_wire(wire, name)

    def _reading(self, nets: tuple[str, ...]) -> tuple[int, int]:
        if nets not in self._readings:
            self._readings[nets] = self.live.reading(nets)
        return self._readings[nets]

    def _ink(self, nets: tuple[str, ...], bold: bool = False) -> Style:
        return ink(colour_of(*self._reading(nets), self.palette), bold=bold)

    def _look(self, nets: tuple[str, ...]) -> int:
        """0 or 1 for a single wire, and 2 for a bus."""
        return 2 if nets[1:] else self._reading(nets)[0]

    def _draw_wires(self) -> None:
        characters, styles = self.canvas.characters, self.canvas.styles
        for wire, cells in self.layout.cells.items():
            nets = self.layout.pins[wire].nets
            got, ideal = self._reading(nets)
            looks = (_THIN, _THICK, _BUS) if got == ideal else (_WRONG_THIN, _WRONG_THICK, _BUS)
            strokes, style = looks[self._look(nets)], self._ink(nets)
            for (x, y), ways in cells.items():
                # At a crossing the upright wire is unbroken, so it cannot pass for a junction.
                if ways == UP | DOWN or characters[y][x] == " ":
                    characters[y][x], styles[y][x] = strokes[ways], style

    def _draw_note(self, symbol: Symbol, row: int, lead: Lead) -> None:
        if lead.note and not (symbol.is_chip and lead.wire):
            is_open = lead.note == "?"
            style = ink(self.palette.unsure, bold=True) if is_open else self._ink(lead.nets)
            self.canvas.write(symbol.x - len(lead.note), symbol.y + row, lead.note, style)

    def _name_wire(self, wire: Wire, name: str) -> None:
        """On a straight stretch of the wire or else beside its pin, if there is room."""
        characters, length = self.canvas.characters, cell_len(name)
        cells = self.layout.cells.get(wire, {})
        level = {c for c, ways in cells.items() if ways == LEFT | RIGHT}
        level = {(x, y) for x, y in level if characters[y][x] in "─━═╌╍"}
        style = ink(self.palette.muted) + Style(italic=True)
        for x, y in sorted(level):
            if all((x + n, y) in level for n in range(length + 2)):
                self.canvas.write(x + 1, y, name, style)
                return
        symbol = self.layout.symbols[wire.spot]
        x, y = symbol.x + symbol.width, symbol.y + list(symbol.outputs)[wire.pin]
        for row in (y, y - 1):
            if characters[row][x : x + length + 1] == [" "] * (length + 1):
                if row == y or row - symbol.y not in symbol.outputs:
                    self.canvas.write(x, row, name, style)
                return

    # Ports

    def _port_style(self, symbol: Symbol, pin: Pin) -> tuple[str, Style]:
        """The sign that goes with its name, and the style of both."""
        if is_marked(self.marked, symbol.spot, pin):
            return MARKED, self.mark_style
        if symbol.spot == self.chosen:
            return CHOSEN, self.palette.selected
        return " ", self._ink(pin.nets, bold=True)

    def _draw_input(self, symbol: Symbol) -> None:
        pin = symbol.outputs[0]
        (got, ideal), (sign, style) = self._reading(pin.nets), self._port_style(symbol, pin)
        name = f"{sign}{symbol.title}{' ' if got == ideal else '✗'}["
        value = number_text(got, len(pin.nets)).rjust(symbol.width - cell_len(name) - 1)
        self.canvas.write(symbol.x, symbol.y, f"{name}{value}]", style)

    def _draw_output(self, symbol: Symbol) -> None:
        pin = next(iter(symbol.leads.values())).pin
        (got, ideal), (sign, style) = self._reading(pin.nets), self._port_style(symbol, pin)
        text = f"{sign}{symbol.title}"
        if pin.nets[1:]:
            is_open = all(lead.note == "?" for lead in symbol.leads.values())
            text += "" if is_open else f"={number_text(got, len(pin.nets))}"
        else:
            self.canvas.write(symbol.x, symbol.y, "○●"[got], self._ink(pin.nets))
        text += "✗" * (got != ideal)
        self.canvas.write(symbol.x + (not pin.nets[1:]), symbol.y, text, style)
        for row, lead in symbol.leads.items():
            if row:
                lamp = "○●╡"[self._look(lead.nets)]
                is_asked = is_marked(self.marked, symbol.spot, pin, lead.bits)
                style = self.mark_style if is_asked else self._ink(lead.nets)
                self.canvas.write(symbol.x, symbol.y + row, lamp + lead.name, style)

    # Parts

    def _draw_part(self, symbol: Symbol) -> None:
        canvas, palette, x, y = self.canvas, self.palette, symbol.x, symbol.y
        is_chosen, is_faulty = symbol.spot == self.chosen, symbol.spot == self.faulty
        fill = palette.faded(palette.accent, 0.25) if is_chosen else None
        frame = ink(palette.bad if is_faulty else palette.accent, fill, bold=is_chosen)
        heading = palette.selected if is_chosen else ink(palette.text, bold=True)
        inner, foot = symbol.width - 2, y + symbol.height - 1
        canvas.write(x, y, f"╭{'─' * inner}╮", frame)
        for row in range(y + 1, foot):
            canvas.write(x, row, f"│{' ' * inner}│", frame)
        canvas.write(x, foot, f"╰{'─' * inner}╯", frame)
        sign = CHOSEN if is_chosen and not symbol.is_chip else ""  # a chip's is by its title
        number = f"{sign}{symbol.spot.number + 1}"
        canvas.write(x + 2 - len(sign), foot, number, heading if is_chosen else ink(palette.text))
        if symbol.is_chip:
            canvas.write(x + 1 - is_chosen, y, CHOSEN * is_chosen + symbol.title, heading)
            self._label_pins(symbol, fill)
        else:
            canvas.write(x + 1, y + 1, symbol.title.ljust(inner), heading)
        if is_faulty:
            at = (x + inner - 1, foot) if symbol.is_chip else (x + 2, y)
            canvas.write(*at, "✗✗", ink(palette.bad, fill, bold=True))
        elif symbol.is_chip:
            self._show_bus(symbol, fill)
        self._draw_pins(symbol, frame)

    def _label_pins(self, symbol: Symbol, fill: str | None) -> None:
        plain = ink(self.palette.text if fill else self.palette.muted, fill)
        for row, lead in symbol.leads.items():
            self.canvas.write(symbol.x + 1, symbol.y + row, lead.inner_label, plain)
            if lead.wire and lead.note:
                style = ink(colour_of(*self._reading(lead.nets), self.palette), fill)
                self.canvas.write(symbol.x + 1, symbol.y + row, lead.note, style)
        for row, pin in symbol.outputs.items():
            name = label(pin.name)
            x = symbol.x + symbol.width - 1 - cell_len(name)
            self.canvas.write(x, symbol.y + row, name, plain)

    def _show_bus(self, symbol: Symbol, fill: str | None) -> None:
        """A chip that makes just one bus has its value at its foot, if there is room."""
        buses = [pin.nets for pin in symbol.outputs.values() if pin.nets[1:]]
        if len(buses) == 1:
            got, ideal = self._reading(buses[0])
            text = f"={number_text(got, len(buses[0]))}"
            if len(text) + len(str(symbol.spot.number + 1)) + 4 <= symbol.width:
                x, y = symbol.x + symbol.width - 1 - len(text), symbol.y + symbol.height - 1
                self.canvas.write(x, y, text, ink(colour_of(got, ideal, self.palette), fill))

    def _draw_pins(self, symbol: Symbol, frame: Style) -> None:
        write, right = self.canvas.write, symbol.x + symbol.width - 1
        for row, lead in symbol.leads.items():
            joints = _TOP if row == 0 else _FOOT if row == symbol.height - 1 else _SIDE
            if is_marked(self.marked, symbol.spot, lead.pin, lead.bits):
                write(symbol.x, symbol.y + row, MARKED, self.mark_style)
            else:
                write(symbol.x, symbol.y + row, joints[self._look(lead.nets)], frame)
        for row, pin in symbol.outputs.items():
            got, ideal = self._reading(pin.nets)
            if is_marked(self.marked, symbol.spot, pin):
                write(right, symbol.y + row, MARKED, self.mark_style)
            elif got != ideal and pin.nets[1:]:  # a double line cannot be dashed
                write(right, symbol.y + row, "✗", self._ink(pin.nets, bold=True))
            else:
                write(right, symbol.y + row, _OUT[self._look(pin.nets)], frame)
