"""One question and its answer, drawn."""

from rich.text import Text

from gatebrain.brains.brain import Answer, Brain
from gatebrain.brains.questions import gate_of
from gatebrain.display.answers import bar, output_mark, output_text
from gatebrain.display.canvas import Canvas
from gatebrain.display.palette import Palette, ink, pickable
from gatebrain.display.sentences import verdict
from gatebrain.errors import shortened
from gatebrain.nn import Array
from gatebrain.tables.gates import CORNERS

# Seven rows each. The inputs meet rows 1 and 5, and the output leaves row 3.
_AND = [
    "╭───────╮  ",
    "┤        ╲ ",
    "│         │",
    "│         ├",
    "│         │",
    "┤        ╱ ",
    "╰───────╯  ",
]
_OR = [
    "╶──────╮   ",
    " ╲      ╲  ",
    "  ╲      ╲ ",
    "   )      >",
    "  ╱      ╱ ",
    " ╱      ╱  ",
    "╶──────╯   ",
]
_XOR_ARC = [" ", "╲", " ╲", "  )", " ╱", "╱", " "]


def gate_picture(answer: Answer, width: int, height: int, palette: Palette) -> Canvas:
    """The gate's symbol with its wires, thick and bright where they carry a 1."""
    canvas, gate = Canvas(width, height), gate_of(answer.inputs)
    name = gate.label if gate else "?"
    lead = min(max((width - 32) // 2, 2), 14)
    left, top = max(0, (width - 31 - 2 * lead) // 2), max(0, (height - 7) // 2)

    def wire(x: int, y: int, length: int, value: float) -> int:
        lit = value > 0.5
        return canvas.write(x, y, "─━"[lit] * length, ink(palette.high if lit else palette.muted))

    for y, column in ((top + 1, 3), (top + 5, 4)):
        value = answer.inputs[column]
        canvas.write(left, y, "AB"[column - 3], ink(palette.text, bold=True))
        style = pickable(palette.chip(max(value, 0.12)), "input", column)
        wire(
            canvas.write(left + 2, y, f"[{value:^3.2g}]".replace("[0.", "[."), style),
            y,
            lead + 4,
            value,
        )
    x, outline = left + 7 + lead, ink(palette.accent)
    exclusive = name.startswith("X")
    for y, line in enumerate(_OR if "OR" in name else _AND):
        canvas.write(x + 2 + len(line) - len(line.lstrip()), top + y, line.lstrip(), outline)
        if exclusive:
            canvas.write(x + len(_XOR_ARC[y]), top + y, _XOR_ARC[y][-1], outline)
    canvas.centre(x + (9 if "OR" in name else 7), top + 3, name, ink(palette.text, bold=True))
    x = canvas.write(x + 13, top + 3, "○" if name in ("NOR", "NAND", "XNOR") else "", outline)
    x = wire(x, top + 3, lead + left + 21 + lead - x + 2, answer.bit)
    lamp = f" {'○●'[answer.bit]} {answer.bit} "
    canvas.write(x, top + 3, lamp, palette.chip(1 if answer.bit else 0.12))
    return canvas


def verdict_text(brain: Brain, answer: Answer, palette: Palette) -> Text:
    sign, colour = {
        True: ("✓", palette.good),
        False: ("✗", palette.bad),
        None: ("?", palette.unsure),
    }[answer.right]
    return Text(f"{sign} {verdict(brain, answer)}", ink(colour, bold=True))


def gate_facts(brain: Brain, row: Array, palette: Palette) -> Text:
    """The five bits, the levels that they are fed as, and what comes out."""
    answer, muted = brain.answer(row), ink(palette.muted)
    fed = brain.encoding(row[None])[:, 0]
    return Text.assemble(
        (
            "        " + "".join(f"{shortened(name, 5):>6}" for name in brain.table.input_names),
            muted,
        ),
        ("\nbits    ", muted),
        "".join(f"{value:6.2g}" for value in row),
        ("\nfed as  ", muted),
        "".join(f"{value:+6.2g}" for value in fed),
        ("\n\nraw output ", muted),
        (f"{answer.value:.4f}", ink(palette.text, bold=True)),
        (", so the bit is ", muted),
        (f"{answer.bit}\n", ink(palette.text, bold=True)),
        verdict_text(brain, answer, palette),
    )


def gate_rows(brain: Brain, row: Array, palette: Palette) -> Text:
    """The chosen gate's four rows."""
    gate, text = gate_of(row), Text("  A B want  got", ink(palette.muted))
    outputs = brain.predict([(*row[:3], *corner) for corner in CORNERS])[:, 0].tolist()
    for corner, value in zip(CORNERS, outputs):
        wanted, (sign, colour) = "-", ("?", palette.muted)
        if gate:
            wanted = str(gate.rule(*corner))
            sign, colour = output_mark(value, int(wanted), brain.recipe.tolerance, palette)
        here = corner == tuple(row[3:])
        style = pickable(ink(palette.text, bold=here), "corner", *corner)
        text.append(f"\n{'▸' if here else ' '} {corner[0]} {corner[1]}   {wanted}  ", style)
        text.append(f"{output_text(value)} {sign}", ink(colour))
    return text


def table_answer(brain: Brain, row: Array, width: int, palette: Palette) -> Text:
    """Each output of any table, with a bar for its raw value."""
    answer = brain.answer(row)
    names = [shortened(name, 16) for name in brain.table.output_names]
    name_width = max(map(len, names))
    text = verdict_text(brain, answer, palette) + Text("\n")
    for index, (name, value, bit) in enumerate(zip(names, answer.values, answer.bits)):
        filled, rest = bar(value, min(max(width - name_width - 24, 4), 30))
        colour = palette.high if bit else palette.muted
        text.append(f"\n{name:{name_width}} ", ink(palette.text, bold=bool(bit)))
        text.append(f"{'○●'[bit]} {bit}  {filled}", ink(colour))
        text.append(f"{rest} {value:.4f}", ink(palette.muted))
        if answer.wanted and answer.wanted[index] not in (None, bit):
            text.append(f" ✗ want {answer.wanted[index]}", ink(palette.bad))
    return text
