"""A Karnaugh map in characters.

Each group has a letter, which stands in all its cells and before its product. Unlike a loop, a
letter stays readable where groups overlap or wrap round an edge.
"""

from typing import NamedTuple

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from gatebrain.brains.brain import Brain
from gatebrain.errors import shortened
from gatebrain.rules.karnaugh import Layout
from gatebrain.tables.table import every_row
from gatebrain.ui.answer_map import HELD_OUT, MEANINGS, WRONG, AnswerMap
from gatebrain.ui.canvas import Box, Canvas, abbreviated
from gatebrain.ui.palette import Palette, ink

MORE = "+"  # ends a cell that has no room for all its letters
WIDEST_CELL, TALLEST_CELL = 11, 3
LEAST_CELL_WIDTH = 3  # an answer and two marks
TINT = 0.3  # of a cell whose answer is sure; letters must show on it
Character = tuple[str, str]  # with its colour


class Grid(NamedTuple):
    """The size of a map's cells. Lines run between its rows only if it `is_ruled`."""

    layout: Layout
    cell_width: int
    cell_height: int = 1
    is_ruled: bool = True

    @classmethod
    def within(cls, layout: Layout, width: int, height: int) -> "Grid":
        """The largest that fits, or else the smallest."""
        room = (width - layout.side_inputs - 1) // 2**layout.top_inputs - 1
        cell_width = max(LEAST_CELL_WIDTH, min(room, WIDEST_CELL))
        for cell_height in range(TALLEST_CELL, 0, -1):
            if (grid := cls(layout, cell_width, cell_height)).height <= height:
                return grid
        return cls(layout, cell_width, 1, is_ruled=False)

    @property
    def width(self) -> int:
        return self.cell(0, 1 << self.layout.top_inputs).x

    @property
    def height(self) -> int:
        """With the two lines of headings."""
        return self.cell(1 << self.layout.side_inputs, 0).y

    def cell(self, line: int, column: int) -> Box:
        x = self.layout.side_inputs + 1 + column * (self.cell_width + 1)
        y = 2 + self.is_ruled + line * (self.cell_height + self.is_ruled)
        return Box(x, y, self.cell_width, self.cell_height)


def least_size(layout: Layout) -> tuple[int, int]:
    """The width and height in which a map has room for some letters, its key and its expression."""
    grid = Grid(layout, 6 if layout.top_inputs == 2 else 4, is_ruled=False)
    return grid.width, grid.height + layout.inputs - 1


def greatest_size(layout: Layout) -> tuple[int, int]:
    """The width and height past which a map gains nothing."""
    grid = Grid(layout, WIDEST_CELL, TALLEST_CELL)
    return grid.width, grid.height + 2 * layout.inputs - 2


def printed_map(shown: AnswerMap, palette: Palette) -> Text:
    """For a command to print: with every letter and product, and no backgrounds."""
    cells = [
        _marks(shown, row, palette) + each for row, each in enumerate(_letters(shown, palette))
    ]
    grid = Grid(shown.layout, max(5, max(map(len, cells)) + 2))
    canvas, text = _grid_picture(shown, grid, palette, tint=0), Text()
    for segments in canvas.lines():
        line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
        line.rstrip()
        text.append_text(line).append("\n")
    lines = _key(shown, 79, palette) + _expression(shown, 79, palette)
    return text.append_text(Text("\n").join(lines))


def map_picture(shown: AnswerMap, width: int, height: int, palette: Palette) -> Canvas:
    """The map, its key and its expression. The map holds still as the expression changes."""
    canvas, layout = Canvas(width, height), shown.layout
    grid = Grid.within(layout, width, height - max(layout.inputs - 1, height // 4))
    if grid.width > width or grid.height > height:
        canvas.write(0, 0, "No room for the map.", ink(palette.muted))
        return canvas
    canvas.place((width - grid.width) // 2, 0, _grid_picture(shown, grid, palette, TINT))
    room = height - grid.height
    key = _key(shown, width, palette, _is_crowded(shown, grid, palette))[: max(0, room - 1)]
    lines = key + _expression(shown, width, palette, room - len(key))
    for y, line in enumerate(lines, grid.height):
        canvas.write_text(0, y, line)
    return canvas


def brain_maps(brain: Brain, first: int, width: int, height: int, palette: Palette) -> Canvas:
    """The map of the output `first` and, below it, as many of the next as there is room for."""
    canvas, outputs = Canvas(width, height), brain.shape[-1]
    _, least = least_size(Layout(brain.input_count))
    count = max(1, min(outputs, height // (least + 2)))
    pitch = height // count
    for place in range(count):
        shown = AnswerMap.of_brain(brain, (first + place) % outputs)
        canvas.place(0, place * pitch, map_picture(shown, width, pitch, palette))
    return canvas


def _group_colour(index: int, palette: Palette) -> str:
    return (palette.accent, palette.good, palette.low, palette.text)[index % 4]


def _letters(shown: AnswerMap, palette: Palette) -> list[list[Character]]:
    """For each row, the letters of the groups that it is in."""
    rows = every_row(len(shown.input_names))
    letters: list[list[Character]] = [[] for _ in rows]
    for index, group in enumerate(shown.groups):
        for row in group.holds(rows).nonzero()[0]:
            letters[row].append((group.letter, _group_colour(index, palette)))
    return letters


def _sign_colour(sign: str, palette: Palette) -> str:
    colours = {"1": palette.text, WRONG: palette.bad, HELD_OUT: palette.text}
    return colours.get(sign, palette.muted)


def _marks(shown: AnswerMap, row: int, palette: Palette) -> list[Character]:
    """A cell's answer, and what there is to say about it."""
    return [(sign, _sign_colour(sign, palette)) for sign in shown.answers[row] + shown.marks[row]]


def _room_for_letters(grid: Grid, marks: int) -> int:
    if grid.cell_height == 1:
        return grid.cell_width - marks
    return grid.cell_width * (grid.cell_height - 1)


def _is_crowded(shown: AnswerMap, grid: Grid, palette: Palette) -> bool:
    cells = zip(_letters(shown, palette), shown.marks)
    return any(len(each) > _room_for_letters(grid, 1 + len(marks)) for each, marks in cells)


def _grid_picture(shown: AnswerMap, grid: Grid, palette: Palette, tint: float) -> Canvas:
    canvas, letters = Canvas(grid.width, grid.height), _letters(shown, palette)
    _draw_headings(canvas, shown, grid, palette)
    _draw_rules(canvas, grid, ink(palette.faded(palette.muted, 0.5) if tint else palette.muted))
    for line, rows in enumerate(grid.layout.cells.tolist()):
        for column, row in enumerate(rows):
            box, marks = grid.cell(line, column), _marks(shown, row, palette)
            signed = 2 * float(shown.levels[row]) - 1
            behind = palette.signed(signed * tint / (1 if signed > 0 else 2)) if tint else None
            for y, characters in enumerate(_cell_lines(grid, marks, letters[row], palette), box.y):
                cells = [(c, ink(colour, behind, c not in "0 ")) for c, colour in characters]
                canvas.paste(box.x, y, cells)
    return canvas


def _cell_lines(
    grid: Grid, marks: list[Character], letters: list[Character], palette: Palette
) -> list[list[Character]]:
    """The letters go below the answer or, in a cell of one line, beside it."""
    width, blank = grid.cell_width, [(" ", palette.text)]
    room = _room_for_letters(grid, len(marks))
    if len(letters) > room:
        letters = [*letters[: room - 1], (MORE, palette.text)][:room]
    if grid.cell_height == 1:
        spare = room - len(letters)
        lines = [blank * (spare > 0 and width > 4) + marks + blank * (spare > 1) + letters]
    else:
        lines = [marks, *(letters[start : start + width] for start in range(0, room, width))]
        if len(lines) == 3 and not lines[2]:
            lines = [[], *lines[:2]]
        lines = [blank * ((width - len(line)) // 2) + line for line in lines]
    return [line + blank * (width - len(line)) for line in lines]


def _draw_headings(canvas: Canvas, shown: AnswerMap, grid: Grid, palette: Palette) -> None:
    def axes(most: int) -> str:
        side, top = (
            " ".join(abbreviated(name, most).strip() for name in names)
            for names in (shown.side_names, shown.top_names)
        )
        return f"↓ {side}  → {top}"

    fitting = (text for text in map(axes, range(16, 2, -1)) if cell_len(text) <= grid.width)
    canvas.write(0, 0, next(fitting, axes(3)), ink(palette.text))
    for column, label in enumerate(grid.layout.top_labels):
        box = grid.cell(0, column)
        x = box.x + (grid.cell_width > 4) if grid.cell_height == 1 else box.centre - len(label) // 2
        canvas.write(x, 1, label, ink(palette.muted))
    for line, label in enumerate(grid.layout.side_labels):
        canvas.write(0, grid.cell(line, 0).y + (grid.cell_height > 2), label, ink(palette.muted))


def _draw_rules(canvas: Canvas, grid: Grid, style: Style) -> None:
    layout = grid.layout

    def rule(y: int, left: str, between: str, right: str, along: str = "─") -> None:
        inside = between.join([along * grid.cell_width] * len(layout.top_labels))
        canvas.write(layout.side_inputs, y, left + inside + right, style)

    for y in range(2, grid.height):
        rule(y, *"│││ ")
    if grid.is_ruled:
        for line in range(len(layout.side_labels)):
            rule(grid.cell(line, 0).y - 1, *("├┼┤" if line else "┌┬┐"))
        rule(grid.height - 1, *"└┴┘")


def _key(shown: AnswerMap, width: int, palette: Palette, is_crowded: bool = False) -> list[Text]:
    meanings = [(sign, MEANINGS[sign]) for sign in shown.signs] + [
        (MORE, "more groups")
    ] * is_crowded
    entries = [
        Text.assemble((sign, ink(_sign_colour(sign, palette))), (f" {text} ", ink(palette.muted)))
        for sign, text in meanings
    ]
    return _wrapped(entries, width)


def _expression(
    shown: AnswerMap, width: int, palette: Palette, most_lines: int | None = None
) -> list[Text]:
    """Such as Q = [a] A & B | [b] !C. Products that there is no room for are counted."""
    plain = ink(palette.text)
    parts = [Text.assemble((f"{shortened(shown.name, 16)} =", ink(palette.text, bold=True)))]
    for index, group in enumerate(shown.groups):
        letter = f"[{group.letter}] ", ink(_group_colour(index, palette), bold=True)
        product = shown.product(group, " & " if width >= 60 else "&")
        parts.append(Text.assemble(("| " * (index > 0), plain), letter, (product, plain)))
    if not shown.groups:
        parts.append(Text.assemble(("0", plain)))
    lines = _wrapped(parts, width)
    if most_lines is None or len(lines) <= most_lines:
        return lines
    fitting = sum(line.plain.count("[") for line in lines[:most_lines])  # or a few more
    for kept in range(min(1 + fitting, len(parts) - 1), 0, -1):
        rest = Text.assemble((f"… {len(parts) - kept} more", ink(palette.muted)))
        lines = _wrapped([*parts[:kept], rest], width)
        if len(lines) <= most_lines:
            break
    return lines


def _wrapped(parts: list[Text], width: int) -> list[Text]:
    """Lines in which a part is broken only if it is wider than a whole line."""
    lines: list[Text] = []
    for part in parts:
        if lines and lines[-1].cell_len + 1 + part.cell_len <= width:
            lines[-1].append(" ").append_text(part)
        elif len(part) <= width:
            lines.append(part.copy())
        else:
            lines += part.divide(range(width, len(part), width))
    return lines
