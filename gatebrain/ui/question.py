"""One question and its answer, drawn."""

import numpy as np
from rich.text import Text

from gatebrain.brains.brain import Answer, Brain
from gatebrain.brains.questions import gate_of
from gatebrain.errors import shortened
from gatebrain.tables.gates import CORNERS
from gatebrain.tables.table import Array
from gatebrain.ui.answers import bar, output_mark, output_text
from gatebrain.ui.canvas import Canvas
from gatebrain.ui.palette import Palette, ink, pickable
from gatebrain.ui.sentences import bit_mark, verdict

LAMPS = {"0": "○", "1": "●", "?": "◐"}


def _outline(name: str, length: int, height: int) -> Array:
    """A gate's usual symbol, as (x, y) of braille dots."""
    t = np.linspace(0, 1, 400)
    across, half = 2 * t - 1, (height - 1) / 2
    if "OR" in name:
        back = 0.16 * length * (1 - across**2)
        start = 4 * name.startswith("X")  # XOR has a second curve behind it
        curves = [(back, across), (back + start, across)]
        curves += [(start + (length - start) * t, side * (1 - t**2.6)) for side in (-1, 1)]
    else:
        turn, straight = np.pi * (t - 0.5), length - half
        curves = [(0 * t, across), (straight + half * np.cos(turn), np.sin(turn))]
        curves += [(straight * t, side + 0 * t) for side in (-1, 1)]
    x, y = np.hstack(curves)
    if name in ("NOR", "NAND", "XNOR"):
        x = np.append(x, length + 3 + 2 * np.cos(2 * np.pi * t))
        y = np.append(y, 2 * np.sin(2 * np.pi * t) / half)
    return np.array(np.rint([x, half * (1 + y)]), int)


def gate_picture(answer: Answer, width: int, height: int, palette: Palette) -> Canvas:
    """The gate's symbol with its wires, thick and bright where they carry a 1."""
    canvas, gate = Canvas(width, height), gate_of(answer.inputs)
    name = gate.label if gate else "?"
    rows, body = (13, 30) if height >= 15 and width >= 60 else (7, 17)
    lead = min(max((width - body - 13) // 2, 1), 10)
    left, top = max(0, (width - body - 13 - 2 * lead) // 2), max(0, (height - rows) // 2)
    start, middle = left + 7 + lead, top + rows // 2
    bit = bit_mark(answer.value)
    x, y = _outline(name, 2 * body - 7, 4 * rows)

    def wire(first: int, last: int, row: int, value: float) -> None:
        colour = palette.high if value > 0.5 else palette.muted
        canvas.write(first, row, "─━"[value > 0.5] * (last - first), ink(colour))

    for row, column in ((rows // 4, 3), (rows - 1 - rows // 4, 4)):
        value = answer.inputs[column]
        canvas.write(left, top + row, "AB"[column - 3], ink(palette.text, bold=True))
        style = pickable(palette.chip(max(value, 0.12)), "input", column)
        end = canvas.write(left + 2, top + row, f"[{round(value, 1):^3g}]", style)
        wire(end, start + int(x[y // 4 == row].min()) // 2, top + row, value)
    wire(start + int(x.max()) // 2, start + body + lead, middle, bit == "1")
    canvas.dots(x + 2 * start, y + 4 * top, np.zeros_like(x), [ink(palette.accent)])
    canvas.centre(start + body // 2 - ("AND" in name), middle, name, ink(palette.text, bold=True))
    lamp = f" {LAMPS[bit]} {bit} "
    canvas.write(start + body + lead, middle, lamp, palette.chip(1 if bit == "1" else 0.12))
    return canvas


def verdict_text(brain: Brain, answer: Answer, palette: Palette) -> Text:
    sign, colour = {
        True: ("✓", palette.good),
        False: ("✗", palette.bad),
        None: ("?", palette.unsure),
    }[None if answer.undecided else answer.right]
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
        (f"{bit_mark(answer.value)}\n", ink(palette.text, bold=True)),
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
    if brain.table.quantities:
        return _quantities(brain, answer, palette)
    text = verdict_text(brain, answer, palette) + Text("\n")
    for index, (name, value, bit) in enumerate(zip(names, answer.values, answer.bits)):
        filled, rest = bar(value, min(max(width - name_width - 24, 4), 30))
        said = bit_mark(value)
        if brain.table.classes:
            said = "?" if answer.undecided else str(bit)
        colour = palette.high if said == "1" else palette.muted
        text.append(f"\n{name:{name_width}} ", ink(palette.text, bold=said == "1"))
        text.append(f"{LAMPS[said]} {said}  {filled}", ink(colour))
        text.append(f"{rest} {value:.4f}", ink(palette.muted))
        if answer.wanted and answer.wanted[index] is not None and str(answer.wanted[index]) != said:
            text.append(f" ✗ want {answer.wanted[index]}", ink(palette.bad))
    return text


def _quantities(brain: Brain, answer: Answer, palette: Palette) -> Text:
    text = Text(verdict(brain, answer) + "\n", ink(palette.muted))
    errors = (brain.held_out_score or brain.score).typical_errors
    for name, value, error in zip(brain.table.output_names, answer.values, errors):
        text.append(f"\n{shortened(name, 16)} = ", ink(palette.text))
        text.append(f"{value:.6g}", ink(palette.high, bold=True))
        text.append(f"  typical error ±{error:.3g}", ink(palette.muted))
    return text
