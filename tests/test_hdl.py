from pathlib import Path

import pytest
from conftest import as_json, random_numbers, run_numbers, write
from driver import opened

from gatebrain import GatebrainError, read_circuit
from gatebrain.circuits.model.chips import CHIPS

ALL = 2**16 - 1


def built_in(name):
    write(Top_hdl=f"CHIP Top {{ BUILTIN {name}; }}")
    return read_circuit("Top.hdl")


def alu(x, y, zx, nx, zy, ny, f, no):
    x, y = (0 if zx else x) ^ ALL * nx, (0 if zy else y) ^ ALL * ny
    out = (x + y & ALL if f else x & y) ^ ALL * no
    return [out, out == 0, out >> 15]


PLAIN = {
    "Nand": lambda a, b: [1 - (a & b)],
    "Not": lambda a: [1 - a],
    "Not16": lambda a: [ALL - a],
    **dict.fromkeys(("And", "And16"), lambda a, b: [a & b]),
    **dict.fromkeys(("Or", "Or16"), lambda a, b: [a | b]),
    "Xor": lambda a, b: [a ^ b],
    "Nor": lambda a, b: [1 - (a | b)],
    "Xnor": lambda a, b: [int(a == b)],
    **dict.fromkeys(("Mux", "Mux16", "Mux4Way16", "Mux8Way16"), lambda *ways: [ways[ways[-1]]]),
    "DMux": lambda a, sel: [a * (sel == n) for n in range(2)],
    "DMux4Way": lambda a, sel: [a * (sel == n) for n in range(4)],
    "DMux8Way": lambda a, sel: [a * (sel == n) for n in range(8)],
    "Or8Way": lambda a: [a > 0],
    **dict.fromkeys(("HalfAdder", "FullAdder"), lambda *bits: [sum(bits) % 2, sum(bits) // 2]),
    "Add16": lambda a, b: [a + b & ALL],
    "Inc16": lambda a: [a + 1 & ALL],
    "ALU": alu,
}


@pytest.mark.parametrize("name", CHIPS)
def test_built_in_chips(brain, name):
    circuit = built_in(name)
    rows = random_numbers(circuit, 400)
    rows += [dict.fromkeys(rows[0], 0), dict.fromkeys(rows[0], ALL)] * (name in ("Or8Way", "Inc16"))
    memory = {}
    for row, got in zip(rows, run_numbers(circuit, brain, rows)):
        if name in PLAIN:
            assert list(got.values()) == PLAIN[name](*row.values())
            continue
        address = row.get("address")
        assert got == {"out": memory.get(address, 0)}
        if "in" not in row:  # it can only be read
            continue
        if row.get("reset"):
            memory[address] = 0
        elif row.get("load", 1):
            memory[address] = row["in"]
        elif row.get("inc"):
            memory[address] = memory.get(address, 0) + 1 & ALL


def test_slices_constants_shared_outputs_and_wires_named_like_ports(brain):
    write(
        Swap_hdl="""/** Doc. */ CHIP Swap { IN a[8]; OUT out[8], top, ones[16]; PARTS:
        Or(a=a0, out=top);  // read above the part that drives it; b is left at 0
        Or16(a[0..7]=a, b=false, out[0..3]=out[4..7], out[4..7]=out[0..3], out[7]=a0);
        Not16(in[2..15]=true, out=ones); }"""
    )
    circuit = read_circuit("Swap.hdl")
    assert circuit.inputs == tuple(f"a{n}" for n in range(8))
    assert run_numbers(circuit, brain, [{"a": 0xA6}, {"a": 0x01}]) == [
        {"out": 0x6A, "top": 1, "ones": 3},
        {"out": 0x10, "top": 0, "ones": 3},
    ]


def test_a_file_in_the_folder_comes_before_a_built_in_chip(brain):
    write(
        Not_hdl="CHIP Not { IN in; OUT out; PARTS: And(a=in, b=in, out=out); }",
        Top_hdl="CHIP Top { IN a; OUT y; PARTS: Not(in=a, out=y); }",
    )
    assert read_circuit("Top.hdl").run(brain, [[0], [1]]).tolist() == [[0], [1]]
    with pytest.warns(UserWarning, match="Top.hdl is no part of Not"):
        assert read_circuit(["Top.hdl", "Not.hdl"], top="Not").inputs == ("in",)


def test_a_part_that_is_still_empty_is_mentioned():
    write(
        Not_hdl="CHIP Not {\nIN in;\nOUT out;\nPARTS:\n// Put your code here\n}",
        Top_hdl="CHIP Top { IN a; OUT y; PARTS: Not(in=a, out=y); }",
    )
    with pytest.warns(UserWarning, match="stands in for each file that has no parts yet: Not.hdl"):
        assert read_circuit("Top.hdl").run(None, [[0]]).tolist() == [[1]]
    with pytest.warns(UserWarning, match="Not.hdl, line 3: no part drives out"):
        assert read_circuit("Not.hdl").run(None, [[0]]).tolist() == [[0]]


def test_chips_that_contain_each_other():
    write(
        A_hdl="CHIP A { IN a; OUT y; PARTS: B(a=a, y=y); }",
        B_hdl="CHIP B { IN a; OUT y; PARTS:\nA(a=a, y=y); }",
    )
    with pytest.raises(GatebrainError, match=r"B.hdl, line 2: A contains itself: A > B > A"):
        read_circuit("A.hdl")


@pytest.mark.parametrize(
    ("lowest", "parts", "levels", "message"),
    [
        ("Not(in=a, out=y);", "C{0}(a=a, y=w); C{0}(a=w, y=y);", 60, "1,000,000 two-input gates"),
        ("DFF(in=a, out=y);", "C{0}(a=a, y=w); C{0}(a=w, y=y);", 60, "connections"),
        ("Not(in=a, out=y);", "C{0}(a=a, y=y);", 500, "64 chips inside one another"),
    ],
)
def test_a_design_past_a_limit_is_refused_before_it_is_expanded(lowest, parts, levels, message):
    for n in range(levels + 1):
        body = parts.format(n - 1) if n else lowest
        Path(f"C{n}.hdl").write_text(f"CHIP C{n} {{ IN a; OUT y; PARTS: {body} }}")
    with pytest.raises(GatebrainError, match=message):
        read_circuit(f"C{levels}.hdl")


SAMPLES = "ALU Add16 Bit CPU-external DMux4Way FullAdder Mux Mux4Way16 PC RAM64 RAM8 Xor"


@pytest.mark.parametrize("name", SAMPLES.split())
def test_samples_pass_on_a_learned_brain_and_fail_on_an_untrained_one(samples, run, name):
    chip, table = samples / f"hdl/{name.split('-')[0]}.hdl", samples / f"hdl/{name}.cmp"
    assert "matches all" in run("circuit", chip, "--against", table).stdout
    result = as_json(run("circuit", chip, "--against", table, "--epochs", 0, "--json", status=1))
    assert result["wrong"]["blame"] == "brain" and result["wrong"]["fault"]["file"].endswith(".hdl")


async def test_a_design_is_entered_down_to_the_gate_at_fault(half_trained):
    half_trained.save("half")
    write(
        Two_hdl="CHIP Two { IN a[2], b; OUT s, t; PARTS: HalfAdder(a=a[0], b=b, carry=t);"
        "FullAdder(a=a[0], b=a[1], c=b, sum=s); }",
        Two_cmp="| a |b|s|t|\n|11|0|0|0|\n",
    )
    async with opened(brain="half") as user:
        await user.press("6 c")
        await user.type("Two.hdl", "─ Two ─", "HalfAdder", "FullAdder")
        await user.press("v", "at row 1 of Two.cmp", "a [3]", "First gate at fault")
        await user.click("FullAdder")
        await user.press("i", "Two › FullAdder")
        raw = half_trained.query("xor", 1, 1).value
        await user.press("i", f"raw output {raw:.4f}", "should be 0")
        await user.press("backspace d", "FullAdder is built in")
        await user.press("backspace", "─ Two ─", "The brain erred in part 2")
