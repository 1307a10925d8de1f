"""A class's ALUs: each student has a folder of chips, made from Nand upwards in various ways."""

import random
import re
from pathlib import Path

import numpy as np

TWO, BUSES = "IN a, b; OUT out;", "IN a[16], b[16]; OUT out[16];"
NOT = "Not(in=_both, out=out);"


def each_bit(part):
    return " ".join(part.replace("#", f"[{bit}]") for bit in range(16))


def ripple():
    parts = ["HalfAdder(a=a[0], b=b[0], sum=out[0], carry=_c1);"]
    for n in range(1, 16):
        parts.append(f"FullAdder(a=a[{n}], b=b[{n}], c=_c{n}, sum=out[{n}], carry=_c{n + 1});")
    return " ".join(parts)


def any_of_eight():
    parts = ["Or(a=in[0], b=in[1], out=_o1);"]
    parts += [f"Or(a=_o{n - 1}, b=in[{n}], out=_o{n});" for n in range(2, 7)]
    return " ".join([*parts, "Or(a=_o6, b=in[7], out=out);"])


def preset(bus):
    return (
        f"Mux16(a={bus}, b=false, sel=z{bus}, out=_z{bus}); Not16(in=_z{bus}, out=_n{bus});"
        f"Mux16(a=_z{bus}, b=_n{bus}, sel=n{bus}, out=_{bus});"
    )


CHIPS = {  # its pins, and the ways to build it; a wire's name starts with _
    "Not": (
        "IN in; OUT out;",
        "Nand(a=in, b=in, out=out);",
        "Nand(a=in, b=true, out=out);",
    ),
    "And": (
        TWO,
        f"Nand(a=a, b=b, out=_both); {NOT}",
        "Nand(a=a, b=b, out=_n); Nand(a=_n, b=_n, out=out);",
    ),
    "Or": (
        TWO,
        "Not(in=a, out=_a); Not(in=b, out=_b); Nand(a=_a, b=_b, out=out);",
        f"Not(in=a, out=_a); Not(in=b, out=_b); And(a=_a, b=_b, out=_both); {NOT}",
    ),
    "Xor": (
        TWO,
        "Or(a=a, b=b, out=_o); Nand(a=a, b=b, out=_n); And(a=_o, b=_n, out=out);",
        "Nand(a=a, b=b, out=_n); Nand(a=a, b=_n, out=_a); Nand(a=b, b=_n, out=_b);"
        "Nand(a=_a, b=_b, out=out);",
        "Not(in=a, out=_a); Not(in=b, out=_b); And(a=a, b=_b, out=_x); And(a=_a, b=b, out=_y);"
        "Or(a=_x, b=_y, out=out);",
    ),
    "Mux": (
        "IN a, b, sel; OUT out;",
        "Not(in=sel, out=_s); And(a=a, b=_s, out=_a); And(a=b, b=sel, out=_b);"
        "Or(a=_a, b=_b, out=out);",
        "Not(in=sel, out=_s); Nand(a=a, b=_s, out=_a); Nand(a=b, b=sel, out=_b);"
        "Nand(a=_a, b=_b, out=out);",
        "Xor(a=a, b=b, out=_d); And(a=_d, b=sel, out=_f); Xor(a=a, b=_f, out=out);",
    ),
    "HalfAdder": ("IN a, b; OUT sum, carry;", "Xor(a=a, b=b, out=sum); And(a=a, b=b, out=carry);"),
    "FullAdder": (
        "IN a, b, c; OUT sum, carry;",
        *(
            "HalfAdder(a=a, b=b, sum=_s, carry=_p); HalfAdder(a=_s, b=c, sum=sum, carry=_q);"
            f"{gate}(a=_p, b=_q, out=carry);"
            for gate in ("Or", "Xor")
        ),
        "Xor(a=a, b=b, out=_s); Xor(a=_s, b=c, out=sum); Mux(a=a, b=c, sel=_s, out=carry);",
    ),
    "Not16": ("IN in[16]; OUT out[16];", each_bit("Not(in=in#, out=out#);")),
    "And16": (BUSES, each_bit("And(a=a#, b=b#, out=out#);")),
    "Mux16": (
        "IN a[16], b[16], sel; OUT out[16];",
        each_bit("Mux(a=a#, b=b#, sel=sel, out=out#);"),
    ),
    "Or8Way": ("IN in[8]; OUT out;", any_of_eight()),
    "Add16": (BUSES, ripple()),
    "ALU": (
        "IN x[16], y[16], zx, nx, zy, ny, f, no; OUT out[16], zr, ng;",
        f"{preset('x')} {preset('y')} And16(a=_x, b=_y, out=_and); Add16(a=_x, b=_y, out=_add);"
        "Mux16(a=_and, b=_add, sel=f, out=_f); Not16(in=_f, out=_nf);"
        "Mux16(a=_f, b=_nf, sel=no, out=out, out[15]=ng, out[0..7]=_low, out[8..15]=_high);"
        "Or8Way(in=_low, out=_l); Or8Way(in=_high, out=_h); Or(a=_l, b=_h, out=_any);"
        "Not(in=_any, out=zr);",
    ),
}


def write_class(students):
    """No two files have the same text. Returns the path of each student's ALU."""
    paths = []
    for student in range(students):
        rng, folder = random.Random(student), Path("class", f"s{student:04}")
        folder.mkdir(parents=True, exist_ok=True)
        for name, (pins, *ways) in CHIPS.items():
            parts = re.findall(r"\w[^;]*;", rng.choice(ways).replace("_", f"w{student}"))
            rng.shuffle(parts)
            lines = [f"// Student {student}", f"CHIP {name} {{", pins, "PARTS:", *parts, "}"]
            (folder / f"{name}.hdl").write_text("\n".join(lines))
        paths.append(folder / "ALU.hdl")
    return paths


def write_answers(path):
    """36 rows, as the course's own table has."""
    rng, lines = np.random.default_rng(0), ["|x|y|zx|nx|zy|ny|f|no|out|zr|ng|"]
    for _ in range(36):
        x, y = rng.integers(0, 2**16, 2).tolist()
        zx, nx, zy, ny, f, no = flags = rng.integers(0, 2, 6).tolist()
        a, b = (0 if zx else x) ^ -nx, (0 if zy else y) ^ -ny
        out = ((a + b if f else a & b) ^ -no) % 2**16
        cells = [f"{x:016b}", f"{y:016b}", *flags, f"{out:016b}", int(out == 0), out >> 15]
        lines.append(f"|{'|'.join(map(str, cells))}|")
    Path(path).write_text("\n".join(lines))
