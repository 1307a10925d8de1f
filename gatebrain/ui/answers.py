"""What a brain answers: the grid of 24, and rows of any table."""

from itertools import accumulate

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from gatebrain.brains.brain import Brain
from gatebrain.brains.score import are_right, is_undecided, undecided_rows
from gatebrain.errors import shortened
from gatebrain.tables.gates import CORNERS, GATES
from gatebrain.tables.table import Array, InputField, Table, bit_text
from gatebrain.ui.canvas import Canvas, abbreviated
from gatebrain.ui.palette import Palette, ink
from gatebrain.ui.sentences import bit_mark

WANTED, UNDECIDED = "wanted", "undecided"


def mark(right: bool, miss: float, tolerance: float, palette: Palette) -> tuple[str, str]:
    """A sign and a colour for learned, right but unsure, or wrong."""
    if not right:
        return "✗", palette.bad
    return ("✓", palette.good) if miss <= tolerance else ("~", palette.unsure)


def output_mark(value: float, target: float, tolerance: float, palette: Palette) -> tuple[str, str]:
    if is_undecided(value):
        return "?", palette.muted
    return mark(value > 0.5 if target else value < 0.5, abs(value - target), tolerance, palette)


def output_text(value: float) -> str:
    """Four characters, whatever the value."""
    if -0.005 < value < 9.995:
        return f"{abs(value):.2f}"
    return f"{value:.1f}"[:4] if -9.95 < value < 99.95 else "huge"


def bar(share: float, width: int) -> tuple[str, str]:
    """The filled part of a bar, and the rest."""
    halves = round(min(max(share, 0), 1) * 2 * width)
    return "━" * (halves // 2) + "╸" * (halves % 2), "╌" * (width - (halves + 1) // 2)


def gate_grid(brain: Brain, width: int, height: int, palette: Palette) -> Canvas:
    canvas, muted = Canvas(width, height), ink(palette.muted)
    pitch = max(6, (width - 6) // 4)
    spacing = 2 if height >= 14 else 1
    held_out = {tuple(row[:3]) for row in brain.table.inputs[brain.held_out].tolist()}
    canvas.write(1, 0, "A B", muted)
    for column, (a, b) in enumerate(CORNERS):
        canvas.write(7 + column * pitch, 0, f"{a} {b}", muted)
    for gate, outputs in zip(GATES, brain.gate_outputs().tolist()):
        y = 1 + (height >= 16) + gate.opcode * spacing
        label = f"{gate.label}*" if gate.bits in held_out else gate.label
        canvas.write(1, y, label, ink(palette.text, bold=True))
        for column, (corner, value) in enumerate(zip(CORNERS, outputs)):
            sign, colour = output_mark(value, gate.rule(*corner), brain.recipe.tolerance, palette)
            canvas.write(7 + column * pitch, y, output_text(value) + sign, ink(colour))
            if spacing > 1:
                filled, rest = bar(value, pitch - 1 - (pitch > 6))
                end = canvas.write(
                    7 + column * pitch, y + 1, filled, ink(palette.faded(colour, 0.6))
                )
                canvas.write(end, y + 1, rest, ink(palette.faded(palette.muted, 0.4)))
    x, y = 1, y + spacing + (height >= 17)
    for text, colour in (
        ("✓ learned", palette.good),
        ("~ unsure", palette.unsure),
        ("✗ wrong", palette.bad),
    ):
        x = canvas.write(x, y, text, ink(colour)) + 2
    notes = ["* has held-out rows"] if held_out else []
    if is_undecided(brain.outputs).any():
        notes.append("? undecided")
    canvas.write(1, y + 1, "  ".join(notes), muted)
    return canvas


class RowFormat:
    """The layout of a table's rows, with any brain's answers beside the wanted outputs.

    Columns get their own names if there is room; otherwise bits are run together. Unless rows
    are to be kept `whole`, the last inputs then give way to the outputs.
    """

    def __init__(
        self,
        table: Table,
        width: int,
        palette: Palette,
        brain: Brain | None = None,
        whole: bool = False,
    ) -> None:
        self.table, self.palette, self.brain = table, palette, brain
        self.indent = "  " if brain else ""  # room for a row's mark
        spare = width - len(" │ ") - len(self.indent)
        self.left = [_field_width(table, field) for field in table.fields]
        inputs_width = len(self.left) if table.is_logic else 5 * len(self.left)
        self.tight_right = False
        if table.classes:
            outputs = self._class_columns(spare)
        elif table.quantities:
            outputs = self._quantity_columns(spare)
        else:
            outputs = self._bit_columns(spare - min(inputs_width, _span(self.left), spare // 2))
        self.right = [width for _, width in outputs]
        self.titles = [[field.name for field in table.fields], [title for title, _ in outputs]]
        room = spare - _span(self.right)
        self.tight_left = _span(self.left) > room
        self.kept = len(self.left)  # how many inputs are shown
        if self.tight_left and table.is_logic:
            self._run_inputs_together(inputs_width if whole else room)
        elif self.tight_left:
            self._narrow_inputs(inputs_width if whole else room)

    def _class_columns(self, spare: int) -> list[tuple[str, int]]:
        longest = min(max(map(cell_len, self.table.output_names)), 16)
        if not self.brain:
            named = (column.name for column in self.table.columns if column.role == "output")
            title = shortened(next(named, "class"), 16)
            return [(title, max(cell_len(title), longest))]
        longest = min(longest, (spare - 3) // 2)
        return [("answer", max(len(UNDECIDED), longest)), (WANTED, max(len(WANTED), longest))]

    def _quantity_columns(self, spare: int) -> list[tuple[str, int]]:
        names = self.table.output_names
        if not self.brain:
            return [(name, max(8, min(cell_len(name), spare // 2))) for name in names]
        most = max(len(WANTED), (spare - 1) // (2 * len(names)) - 1)
        titles = [title for name in names for title in (name, WANTED)]
        return [(title, min(max(8, cell_len(title)), most)) for title in titles]

    def _bit_columns(self, room: int) -> list[tuple[str, int]]:
        """The wanted bits are always run together, in one last column."""
        names = self.table.output_names
        wanted = [(WANTED, max(len(WANTED), len(names)))] if self.brain else []
        columns = [(name, max(cell_len(name), 4 if self.brain else 1)) for name in names]
        if self.brain and len(names) == 1:  # cut its name, sooner than round its answer to a bit
            return [(names[0], max(4, min(columns[0][1], room - len(WANTED) - 1))), *wanted]
        if _span([width for _, width in columns + wanted]) > room:
            self.tight_right = True
            columns = [("outputs" if len(names) > 6 else "out", max(len(names), 3))]
        return columns + wanted

    def _run_inputs_together(self, room: int) -> None:
        width = max(min(self.kept, room), 2)
        if width < self.kept:
            self.kept = width - 1
        self.left, self.titles[0] = [width], ["inputs" if width > 5 else "in"]

    def _narrow_inputs(self, room: int) -> None:
        widths = [min(width, 4) for width in self.left]
        if _span(widths) > room:  # some must go, so the rest may as well be legible
            widths = [min(width, 8 if room > 30 else 5) for width in self.left]
            self.kept = sum(end + 1 <= room for end in accumulate(w + 1 for w in widths))
            widths = [*widths[: self.kept], 1]
            self.titles[0][self.kept :] = ["…"]
        self.left = widths

    @property
    def header(self) -> Text:
        sides = (
            _cells(names, widths) for names, widths in zip(self.titles, (self.left, self.right))
        )
        return Text(self.indent + " │ ".join(sides), ink(self.palette.muted))

    def line(self, row: int, chosen_output: int | None = None) -> Text:
        table, palette = self.table, self.palette
        more = "…" * (self.kept < len(table.fields))
        if self.tight_left and table.is_logic:
            inputs = [bit_text(table.inputs[[row]])[0][: self.kept] + more]
        else:
            values = table.cells(table.inputs[row])[: self.kept]
            inputs = [*map(_fitted, values, self.left), *more]
        sign, cells = (
            self._answers(self.brain, row) if self.brain else (("", ""), self._wanted(row))
        )
        wanted = self._wanted(row) if self.brain else []
        if table.quantities and wanted:  # each beside its own answer
            cells, wanted = [cell for pair in zip(cells, wanted) for cell in pair], []
        line = Text.assemble(sign, _cells(inputs, self.left), (" │ ", ink(palette.muted)))
        for column, (cell, colour) in enumerate(cells):
            style = ink(colour, bold=colour == palette.bad)
            if column == chosen_output:
                style = palette.selected
                cell = cell if self.tight_right or self.right[column] < 3 else f"[{cell}]"
            line.append(cell, style)
            if not self.tight_right:
                line.append(" " * (self.right[column] + 1 - cell_len(cell)))
        if wanted and self.tight_right:
            line.append(" " * (self.right[0] + 1 - len(cells)))
        for cell, colour in wanted:
            line.append(cell, ink(colour))
        return line

    def output_at(self, x: int) -> int | None:
        """Which output is drawn `x` cells into a line."""
        x -= _span(self.left) + 3
        widths = (
            [1] * len(self.table.output_names) if self.tight_right else [w + 1 for w in self.right]
        )
        column = int(np.searchsorted(np.cumsum(widths), x, side="right"))
        return column if x >= 0 and column < len(widths) else None

    def _class(self, outputs: Array, width: int) -> str:
        return shortened(self.table.output_names[int(outputs.argmax())], width)

    def _wanted(self, row: int) -> list[tuple[str, str]]:
        targets, palette = self.table.targets[[row]], self.palette
        if self.table.classes:
            return [(self._class(targets, self.right[-1]), palette.high)]
        if self.table.quantities:
            widths = self.right[1::2] if self.brain else self.right
            return [(text, palette.high) for text in map(_fitted, targets[0].tolist(), widths)]
        return [
            (bit, palette.high if bit == "1" else palette.muted) for bit in bit_text(targets)[0]
        ]

    def _answers(self, brain: Brain, row: int) -> tuple[tuple[str, str], list[tuple[str, str]]]:
        table, palette, tolerance = self.table, self.palette, brain.recipe.tolerance
        outputs, targets = brain.outputs[[row]], table.targets[[row]]
        sign, colour = " ", palette.muted
        if table.quantities:
            is_close = np.abs(outputs - targets) <= tolerance * brain.encoding.output_scale.T
            sign, colour = ("✓", palette.good) if is_close.all() else ("~", palette.unsure)
        elif table.specified[row]:
            right = are_right(outputs, targets, table.classes)[0]
            sign, colour = mark(right, np.nanmax(np.abs(outputs - targets)), tolerance, palette)
            if not right and undecided_rows(outputs, table.classes)[0]:
                sign, colour = "?", palette.muted
        prefix = sign + (" " if brain.taught[row] or sign == " " else "*"), colour
        if table.quantities:
            return prefix, [
                (text, colour) for text in map(_fitted, outputs[0].tolist(), self.right[::2])
            ]
        if table.classes:
            return prefix, [
                (UNDECIDED if sign == "?" else self._class(outputs, self.right[0]), colour)
            ]
        return prefix, [
            (
                bit_mark(value) if self.tight_right else output_text(value),
                palette.muted
                if target != target
                else output_mark(value, target, tolerance, palette)[1],
            )
            for value, target in zip(outputs[0].tolist(), targets[0].tolist())
        ]


def _span(widths: list[int]) -> int:
    return sum(widths) + len(widths) - 1


def _cells(texts: list[str], widths: list[int]) -> str:
    return " ".join(abbreviated(text, width) for text, width in zip(texts, widths))


def _field_width(table: Table, field: InputField) -> int:
    if field.words:
        return max(cell_len(field.name), min(12, max(map(cell_len, field.words))))
    return max(cell_len(field.name), 1 if table.bit_columns[field.start] else 6)


def _fitted(value: float | str, width: int) -> str:
    """As many digits as fit, and never a number cut short."""
    if isinstance(value, str):
        return value
    texts = [f"{value:.{digits}g}" for digits in (6, 4, 3, 2, 1)]
    if abs(value) < 1:  # too small to show a digit, so round it
        texts.append(f"{round(value, 2) + 0:.2f}")
    return next((text for text in texts if len(text) <= width), "…")
