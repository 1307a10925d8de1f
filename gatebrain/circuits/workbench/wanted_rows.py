"""The wanted panel's rows as text: down a tall panel, or across a strip of three lines."""

from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from gatebrain.circuits.against import differs
from gatebrain.circuits.circuit import Circuit
from gatebrain.circuits.expected import ANY
from gatebrain.circuits.judging import RESTLESS, UNDRIVEN, Judgement
from gatebrain.circuits.model.ports import Groups
from gatebrain.errors import shortened
from gatebrain.tables.table import Array
from gatebrain.ui.palette import Palette, ink, pickable

WIDEST_DECIMAL = 64  # bits


class Column(NamedTuple):
    """One pin's values."""

    name: str
    bits: Array  # (rows, all the inputs or all the outputs)
    places: list[int]  # of its own, lowest bit first
    digits: int

    @property
    def width(self) -> int:
        return max(len(self.name), self.digits)

    def value(self, row: int) -> str:
        bits = self.bits[row, self.places].tolist()
        if set(bits) == {ANY}:
            return "-"
        if UNDRIVEN in bits or RESTLESS in bits:
            return "~" if RESTLESS in bits else "?"
        binary = "".join("-" if bit == ANY else str(bit) for bit in reversed(bits))
        return binary if ANY in bits else _number(int(binary, 2), len(bits))


def _number(number: int, bits: int) -> str:
    return str(number) if bits <= WIDEST_DECIMAL else hex(number)


def _columns(groups: Groups, nets: tuple[str, ...], bits: Array) -> list[Column]:
    place, columns = {net: index for index, net in enumerate(nets)}, []
    for name, own in groups.items():
        places = [place[net] for net in own]
        is_any = bits[:, places] == ANY
        is_binary = (is_any.any(axis=1) != is_any.all(axis=1)).any()
        digits = len(own) if is_binary else len(_number(2 ** len(own) - 1, len(own)))
        columns.append(Column(shortened(name, 12), bits, places, digits))
    return columns


class Sheet:
    """Rows of inputs, what the design gives for each and, if it has been judged, what is wanted."""

    def __init__(
        self, circuit: Circuit, inputs: Array, given: Array, judgement: Judgement | None = None
    ) -> None:
        self.circuit, self.inputs, self.judgement = circuit, inputs, judgement
        self.times = judgement.expected.times if judgement else []
        outputs = circuit.output_groups, circuit.outputs
        self.blocks = {"": _columns(circuit.input_groups, circuit.inputs, inputs)}
        if judgement:
            self.blocks["wanted"] = _columns(*outputs, judgement.expected.outputs)
        self.blocks["gives"] = _columns(*outputs, given)
        self.legend = "~ unsettled" if RESTLESS in given else "? not wired" * (UNDRIVEN in given)
        is_clocked = judgement and (self.times or circuit.wiring.is_clocked)
        self._time_width = max(4, 1 + len(self._time(len(self) - 1))) if is_clocked else 0

    def __len__(self) -> int:
        return len(self.inputs)

    def _time(self, row: int) -> str:
        return str(self.times[row] if self.times else row)

    def _mark(self, row: int, palette: Palette) -> Text:
        if self.judgement is None:
            return Text()
        if row in self.judgement.wrong_rows:
            return Text.assemble((" ✗", ink(palette.bad, bold=True)))
        is_compared = (self.judgement.expected.outputs[row] != ANY).any()
        return Text.assemble((" ✓" if is_compared else "  ", ink(palette.good)))

    def _values(self, block: str, row: int, palette: Palette, is_tight: bool = False) -> Text:
        cells = []
        if not block and self._time_width:
            cells.append(Text(self._time(row).ljust(self._time_width), ink(palette.muted)))
        for index, column in enumerate(self.blocks[block]):
            value, style = column.value(row), ink(palette.text)
            if block == "gives" and self.judgement:
                wanted = self.blocks["wanted"][index].bits[row, column.places]
                if differs(column.bits[row, column.places], wanted).any():
                    style = ink(palette.bad, bold=True) + Style(underline=True)
            cell = Text.assemble(" " * (column.digits - len(value)), (value, style))
            cell.align("center", column.digits if is_tight else column.width)
            cells.append(cell)
        return Text(" ").join(cells)

    def _names(self, block: str, is_tight: bool = False) -> str:
        names = [c.name if is_tight else c.name.rjust(c.width) for c in self.blocks[block]]
        has_time = not block and self._time_width
        return " ".join(["time".ljust(self._time_width), *names] if has_time else names)

    # Down a tall panel

    @property
    def _widths(self) -> list[int]:
        return [max(len(self._names(b)), len(b) * bool(self.judgement)) for b in self.blocks]

    @property
    def width(self) -> int:
        return sum(self._widths) + len(self.blocks) + 1 + 2 * bool(self.judgement)

    def _line(self, pointer: str, cells: list[Text], palette: Palette) -> Text:
        for cell, width in zip(cells, self._widths):
            cell.align("right", width)
        return Text(pointer.ljust(2)) + Text("│", ink(palette.muted)).join(cells)

    def heading(self, palette: Palette) -> list[Text]:
        titles = [Text(block, ink(palette.accent)) for block in self.blocks]
        names = [Text(self._names(block), ink(palette.muted)) for block in self.blocks]
        lines = [titles, names] if self.judgement else [names]
        return [self._line("", cells, palette) for cells in lines]

    def down(self, rows: range, marked: int | None, palette: Palette) -> list[Text]:
        lines = self.heading(palette)
        for row in rows:
            cells = [self._values(block, row, palette) for block in self.blocks]
            line = self._line("▸" * (row == marked), cells, palette) + self._mark(row, palette)
            lines.append(_as_row(line, row, marked, palette))
        return lines

    # Across a strip, in which each row of the table is a column

    def _labels(self, width: int) -> list[str]:
        labels = [f"{block} {self._names(block, True)}".strip() for block in self.blocks]
        most = max(12, width // 3, width - self._step - 1)
        labels = [shortened(label, most) for label in labels]
        return [label.ljust(1 + max(map(len, labels))) for label in labels]

    @property
    def _step(self) -> int:
        widths = [sum(column.digits + 1 for column in block) for block in self.blocks.values()]
        widths[0] += self._time_width + bool(self._time_width)
        widths[-1] += 2 * bool(self.judgement)
        return max(widths) + 1

    def most_across(self, width: int) -> int:
        return max(1, (width - len(self._labels(width)[0])) // self._step)

    def across(self, rows: range, marked: int | None, width: int, palette: Palette) -> list[Text]:
        lines, step = [], self._step
        for block, label in zip(self.blocks, self._labels(width)):
            line = Text.assemble((label, ink(palette.muted)))
            line.stylize(ink(palette.accent), 0, len(block))
            for row in rows:
                pointer = "▸" if row == marked and not block else " "
                cell = Text(pointer) + self._values(block, row, palette, is_tight=True)
                if block == "gives":
                    cell += self._mark(row, palette)
                cell.align("left", step - 1)
                line.append("│", ink(palette.muted)).append(_as_row(cell, row, marked, palette))
            lines.append(line)
        return lines


def _as_row(text: Text, row: int, marked: int | None, palette: Palette) -> Text:
    background = palette.faded(palette.accent, 0.25) if row == marked else None
    text.stylize_before(pickable(ink(palette.text, background), "row", row))
    return text
