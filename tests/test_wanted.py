from pathlib import Path

import numpy as np
import pytest
from conftest import write
from driver import opened

from gatebrain.circuits.judging import RESTLESS, judge
from gatebrain.circuits.reading import open_circuit
from gatebrain.circuits.targets import read_target, target_in, with_target
from gatebrain.errors import GatebrainError

XOR = "IN A, B; OUT Y; PARTS: Xor(a=A, b=B, out=Y);"
HALF = "IN A, B; OUT S, C; PARTS: Xor(a=A, b=B, out=S); {}(a=A, b=B, out=C);"
BIT = "IN in, load; OUT out; PARTS: Mux(a=q, b=in, sel={}, out=d); DFF(in=d, out=q, out=out);"
BIT_CMP = "|time|in|load|out|\n|0+|1|1|0|\n|1|1|1|1|\n|1+|0|0|1|\n|2|0|0|1|\n"


def chip(body, wanted=""):
    write(X_hdl=with_target(f"CHIP X {{ {body} }}", wanted))


def judged(body, wanted):
    chip(body)
    design, target = open_circuit("X.hdl"), read_target(wanted, Path.cwd())
    target.refuse_circular(design)
    return judge(design, target.expected(design))


def test_the_comment_is_replaced_and_nothing_else():
    text = "// mine\nCHIP X {}"
    twice = with_target(with_target(text, "xor"), r"y = a \/ b")
    assert target_in(twice) == r"y = a \/ b" and with_target(twice, "") == text


@pytest.mark.parametrize("wanted", ["half-adder", "S = A ^ B; C = A & B", "h.bench", "h.csv"])
def test_every_kind_of_target_finds_the_same_wrong_rows(wanted):
    write(
        h_bench="INPUT(A)\nINPUT(B)\nOUTPUT(C)\nOUTPUT(S)\nS = XOR(A, B)\nC = AND(A, B)",
        h_csv="b,a,c,s\n0,0,0,0\n1,0,0,1\n0,1,0,1\n1,1,1,0",
    )
    assert judged(HALF.format("And"), wanted).passes
    wrong = judged(HALF.format("Or"), wanted)
    assert sorted(wrong.expected.inputs[wrong.wrong_rows].tolist()) == [[0, 1], [1, 0]]


def test_open_pins_are_not_right_by_luck():
    assert judged("IN A; OUT Y; PARTS:", "Y = A & !A").right == 0
    lucky = judged("IN A; OUT Y; PARTS: And(a=A, out=Y);", "Y = A & !A")
    assert lucky.right == 2 and not lucky.passes


def test_a_column_or_an_output_that_is_not_compared_is_no_pass():
    write(t_csv="A,B,Y,carry\n0,1,1,0\n1,1,0,1", r_csv="A,B,Y,why\n0,1,1,odd\n1,1,0,even")
    assert not judged(XOR, "t.csv").passes and judged(XOR, "r.csv").passes
    assert not judged(HALF.format("And"), "S = A ^ B").passes


def test_a_loop_that_never_settles_is_wrong():
    result = judged("IN A; OUT Y; PARTS: Nand(a=A, b=w, out=w); Or(a=w, b=true, out=Y);", "Y=A|!A")
    assert result.wrong_rows.tolist() == [1] and result.given[1, 0] == RESTLESS


@pytest.mark.parametrize(
    ("body", "wanted", "message"),
    [
        (XOR, "X.hdl", "its own target"),
        (XOR, "User.hdl", "uses this design"),
        ("IN A, B; OUT Y; PARTS: Part(A=A, B=B, Y=Y);", "Part.hdl", "The design uses Part"),
        ("IN a, b, sel; OUT out; PARTS: Mux(a=a, b=b, sel=sel, out=out);", "Mux", "uses Mux"),
        (XOR, "Empty.hdl", "would test nothing"),
        (XOR, "half-adder", "lacks S, C"),
        ("IN A, B, C; OUT Y; PARTS:", "Y = A & B", "no input C"),
        ("IN A, Y; OUT B; PARTS:", "Y = A & B", "B must be an input"),
        ("IN A[2], B; OUT Y; PARTS:", "Y = A & B", "wants A to have 1 bit, not 2"),
        (XOR, "iris", "not a truth table"),
        (XOR, "gone.cmp", "There is no file"),
        (XOR, "Gone.hdl", "Gone.hdl"),
    ],
)
def test_targets_that_cannot_judge(body, wanted, message):
    write(
        User_hdl="CHIP User { IN A, B; OUT Y; PARTS: X(A=A, B=B, Y=Y); }",
        Part_hdl=f"CHIP Part {{ {XOR} }}",
        Empty_hdl="CHIP Empty { IN A, B; OUT Y; PARTS: }",
    )
    with pytest.raises(GatebrainError, match=message):
        judged(body, wanted)


def test_a_sample_holds_the_corner_cases():
    body = "IN a[16], b[16]; OUT out[16]; PARTS: Add17(a[0..15]=a, b[0..15]=b, out[0..15]=out);"
    result = judged(body, "Add16")
    assert result.passes and result.expected.is_sampled
    a, b = (half @ (1 << np.arange(16)) for half in np.hsplit(result.expected.inputs, 2))
    assert {(65535, 1), (0, 0), (32768, 32768)} <= set(zip(a.tolist(), b.tolist()))
    assert (result.given @ (1 << np.arange(16)) == (a + b) % 65536).all()


@pytest.mark.parametrize("wanted", ["Bit", "b.cmp"])
def test_clocked_designs(wanted):
    write(b_cmp=BIT_CMP)
    assert judged(BIT.format("load"), wanted).passes
    assert len(judged(BIT.format("true"), wanted).wrong_rows)


async def test_a_blank_design_takes_its_targets_pins_and_undo_takes_both_back(brain):
    brain.save("b")
    async with opened(brain="b") as user:
        await user.press("6 n enter W")
        await user.type("adder:3", "Wanted: adder:3", "design 0/")
        bench = user.session.workbench
        assert bench.design().inputs["A"] == 3 and "// wanted: adder:3" in bench.design().text()
        await user.press("W")
        await user.type("half-adder", "has an output C. Which of your pins")
        await user.press("escape", "design not judged", "lacks C")
        await user.press("u u")
        assert not bench.circuit.inputs and "wanted" not in bench.design().text()


async def test_rows_set_the_inputs_and_a_changed_file_is_picked_up(brain):
    brain.save("b")
    chip(HALF.format("Or"), "t.csv")
    write(t_csv="A,B,S,C\n0,0,0,0\n1,1,0,1\n1,0,1,0")
    async with opened(brain="b") as user:
        await user.press("6 c")
        await user.type("X.hdl", "design 2/3")
        bench = user.session.workbench
        await user.press("tab down")
        assert bench.live.inputs == {"A": 1, "B": 1}
        await user.press("enter")
        assert bench.live.inputs == {"A": 1, "B": 0}
        await user.click("✓")
        assert bench.live.inputs == {"A": 0, "B": 0}
        write(t_csv="A,B,S,C\n0,0,0,0")
        await user.sees("design 1/1")
        chip("IN", "t.csv")
        await user.sees("design not judged")


async def test_choosing_a_clocked_row_replays_those_before_it(brain):
    brain.save("b")
    chip(BIT.format("load"))
    write(X_cmp=BIT_CMP)
    async with opened(brain="b") as user:
        await user.press("6 c")
        await user.type("X.hdl", "design 4/4")
        user.app.screen.wanted.focus()
        await user.press("end")
        await user.until(lambda: user.session.workbench.live.clocks == 2)
        assert user.session.workbench.live.outputs == {"out": 1}


async def test_a_wrong_row_shows_what_is_wanted_and_what_it_gives(brain):
    brain.save("b")
    chip(HALF.format("Or"), "half-adder")
    async with opened(brain="b") as user:
        await user.press("6 c")
        await user.type("X.hdl", "│wanted│gives", "0 1│ 1 0│ 1 1 ✗", "1 1│ 0 1│ 0 1 ✓")
        await user.click("next ✗", "▸ 0 1│")
        await user.press("W")
        await user.type("nothing", "Its truth table")
        assert "design" not in user.lines[0]
