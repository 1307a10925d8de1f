"""The built-in computer at work: its program, and its registers and output beside ideal ones."""

from itertools import zip_longest

from rich.text import Text

from gatebrain.circuits.computer.machine import LiveComputer
from gatebrain.circuits.computer.program import BITS, REGISTERS
from gatebrain.errors import printable
from gatebrain.ui.canvas import Canvas
from gatebrain.ui.palette import Palette, ink

PROGRAM_WIDTH, STATE_WIDTH = 34, 43
FEWEST_ROWS = 16


def _register(live: LiveComputer, name: str) -> tuple[int, int]:
    return live.reading(live.circuit.output_groups[name])


def program_lines(live: LiveComputer, palette: Palette) -> list[Text]:
    """▸ is at the line that is run next. Where ideal gates are elsewhere, ▹ is at theirs."""
    got, ideal = _register(live, "line")
    steps = [(step.text, step.remark) for step in live.circuit.program]
    steps += [("halt", "")] * (max(got, ideal) + 1 - len(steps))
    lines = []
    for number, (text, remark) in enumerate(steps):
        mark, colour = " ", palette.text
        if number == got:
            mark, colour = "▸", palette.high if got == ideal else palette.bad
        elif number == ideal:
            mark, remark = "▹", "ideal is here"
        line = Text.assemble((f"{mark}{number:3} {text:10}", ink(colour, bold=number == got)))
        lines.append(line.append(f" {printable(remark)}", ink(palette.muted)))
    return lines


def register_lines(live: LiveComputer, palette: Palette) -> list[Text]:
    lines = []
    for name in ("line", *REGISTERS):
        got, ideal = _register(live, name)
        bits = f"{got:0{len(live.circuit.output_groups[name])}b}"
        line = Text.assemble((f"{name:4} {got:3} ", ink(palette.text, bold=True)))
        line.append(" " * (BITS - len(bits)), ink(palette.text))
        for bit in bits:
            line.append("○●"[int(bit)], ink(palette.high if bit == "1" else palette.muted))
        sign, colour = ("✓", palette.good) if got == ideal else ("✗", palette.bad)
        lines.append(line.append(f"  {sign} ideal {ideal}", ink(colour)))
    return lines


def printed_lines(live: LiveComputer, palette: Palette, width: int = 10**6) -> list[Text]:
    """What it has printed, above the ideal numbers. If room is short, the latest are kept."""
    lines = [Text.assemble((label, ink(palette.muted))) for label in ("printed", "ideal  ")]
    pairs = list(zip_longest(live.printed(), live.printed(ideal=True), fillvalue="·"))
    sizes = [1 + max(len(str(number)) for number in pair) for pair in pairs]
    first = 0
    while 7 + sum(sizes[first:]) + 2 * bool(first) > width and first < len(pairs):
        first += 1
    for line in lines if first else ():
        line.append(" …", ink(palette.muted))
    for (got, ideal), size in zip(pairs[first:], sizes[first:]):
        colour = palette.high if got == ideal else palette.bad
        lines[0].append(f"{got:>{size}}", ink(colour, bold=True))
        lines[1].append(f"{ideal:>{size}}", ink(palette.muted))
    return lines


def clock_text(live: LiveComputer) -> str:
    if not live.has_ended:
        return f"clock {live.clocks:,}"
    return f"clock {live.clocks:,}, " + ("ended" if live.is_right else "the ideal one has ended")


def computer_lines(live: LiveComputer, palette: Palette) -> list[Text]:
    heading = Text(f"{live.circuit.name}: {clock_text(live)}")
    parts = (program_lines, register_lines, printed_lines)
    return [heading, *(line for part in parts for line in [Text(), *part(live, palette)])]


def computer_picture(live: LiveComputer, width: int, height: int, palette: Palette) -> Canvas:
    """The program is on the left, and scrolls to keep its present line in view."""
    canvas, program = Canvas(width, height), program_lines(live, palette)
    has_titles, wanted = height >= 10, 1 + max(FEWEST_ROWS, len(live.circuit.program))
    left, top = max(0, (width - PROGRAM_WIDTH - 62) // 2), max(0, (height - wanted) // 2)
    rows = height - top - has_titles
    first = max(0, min(_register(live, "line")[0] - rows // 2, len(program) - rows))
    right = left + min(PROGRAM_WIDTH, width - STATE_WIDTH if width > 70 else 18)
    for y, line in enumerate(program[first : first + rows], top + has_titles):
        line.rstrip()
        line.truncate(right - left - 1, overflow="ellipsis" if right - left > 24 else "crop")
        canvas.write_text(left, y, line)
    gap = [Text()] * has_titles
    state = [*register_lines(live, palette), *gap, *printed_lines(live, palette, width - right)]
    for y, line in enumerate(state, top + has_titles):
        canvas.write_text(right, y, line)
    if has_titles:
        canvas.write(left + 1, top, "Program", ink(palette.muted))
        canvas.write(right, top, "Registers", ink(palette.muted))
    return canvas
