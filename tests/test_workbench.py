"""Building circuits in the app, by keys and by mouse."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
from conftest import write
from driver import opened

import gatebrain
from gatebrain import read_circuit
from gatebrain.app.process import keep_unsaved
from gatebrain.circuits.workbench.design_files import designs_folder

# From a blank design that has its pins. A comma is Enter.
FULL_ADDER = "ax,,,,ax,1,c,s,aan,a,b,,aan,1,c,,aor,,,c,"
NOT_HDL = "CHIP Flip {\n  IN a; OUT y;\n  PARTS: // mine\n  Not(in=a, out=y);\n}\n"


async def say(user, keys, *expected):
    await user.keys(*("enter" if key == "," else key for key in keys))
    await user.sees(*expected)


@pytest.fixture(autouse=True)
def quick_looks(monkeypatch):
    monkeypatch.setattr("gatebrain.circuits.workbench.panels.SECONDS_BETWEEN_LOOKS", 0.02)


async def test_an_adder_is_built_from_parts_of_ones_own_and_reopened():
    assert len(FULL_ADDER) <= 60
    async with opened() as user:
        await say(user, "6nFull,Wfull-adder,", "design 0/8")
        await say(user, FULL_ADDER, "design 8/8", "brain 13/24 untrained", "5 gates, 3 deep")
        await say(user, "nFour,Wadder,aFull,A0,B0,f,S0,,aFull,A1,B1,1.C,S1,,")
        await say(user, "aFull,A2,B2,2.C,S2,,aFull,A3,B3,3.C,S3,S,,", "design 256/256")
        assert "".join(user.lines[2:5]).count("Full") == 4, user.lines
        await say(user, "q", "Full.hdl", "Four.hdl")
        await say(user, "nw,", "Saved")
    rows = np.array(list(product((0, 1), repeat=8)))
    sums = read_circuit(designs_folder() / "Four.hdl").run(None, rows) @ 2 ** np.arange(5)
    assert (sums == rows @ [1, 2, 4, 8, 1, 2, 4, 8]).all()
    async with opened() as user:
        await say(user, "6c", "▸ Four")
        await say(user, ",", "design 256/256")


async def test_a_counter_is_built_with_a_loop_through_its_register(brain):
    brain.save("b")
    async with opened(brain="b") as user:
        await say(user, "6nCount,aou,n[3],areg,3,no,t,n,", "1 pin open")
        await say(user, "aadd3,1,nu,2,1.in,kkk", "n=6")
        await say(user, "u")
        await say(user, "ainc3,1,1.in,Wfree-counter:3,n,", "The design is right in every row of")
        await say(user, "nWide,anot,f,ne,m[4],2,", "m=4")
        await say(user, "ccou", "Which circuit")
        await say(user, "nt,", "─ Count ─")


async def test_a_design_is_built_changed_and_saved_by_mouse_alone(brain):
    brain.save("b")
    async with opened(brain="b") as user:
        for label in (
            *("Circuits ", "n New", "▸Design1", "a Add", "▸input", "▸a "),
            *("a Add", "▸input", "▸b ", "a Add", " output ", "▸out "),
            *("a Add", " Nand ", "a [0]", "b [0]", " out "),
            *("R Rename", "▸p ", "d Delete", "u Undo", "w Save", "▸Design1"),
        ):
            if label == " out ":  # the offer, which is below the output of that name
                await user.sees("Send Nand 1's out to")
                label = "○ out"
            await user.click(label)
        await user.sees("Saved")
    design = read_circuit(designs_folder() / "Design1.hdl")
    assert design.run(None, [[0, 1], [1, 1]]).tolist() == [[1], [0]]
    assert "out=p" in (designs_folder() / "Design1.hdl").read_text()


async def test_the_text_and_the_picture_change_each_other():
    write(Flip_hdl=NOT_HDL)
    async with opened(size=(140, 45)) as user:
        await say(user, "6cFlip.hdl,e", "// mine")
        await user.press("down down down down")
        await say(user, "Xor(a=a", "Flip.hdl, line 5: expected", "NOT")
        await user.press("tab")
        await say(user, "a", "mend its text first")
        await user.press("e")
        await say(user, ");", "XOR", "1 pin open")
        await user.press("tab")
        await say(user, "aor,a,2,", "Or(a=a, b=w2);", "// mine")
        await user.press("escape u u u")
        assert user.session.workbench.files.read(Path("Flip.hdl").absolute()) == NOT_HDL


async def test_a_change_by_another_editor_is_picked_up_even_if_it_is_broken():
    write(Flip_hdl=NOT_HDL.replace("Not(", "Nod("))
    async with opened() as user:
        await say(user, "6cFlip.hdl,", "line 4: Unknown part 'Nod'")
        write(Flip_hdl=NOT_HDL.replace("Not(in=a", "Nand(a=a, b=a"))
        await user.sees("NAND", "1 gate")
        await say(user, "ain,more,", "(unsaved)")
        write(Flip_hdl=NOT_HDL)
        await user.sees("Another program has changed Flip.hdl", "more [0]")
    assert Path("Flip.hdl").read_text() == NOT_HDL


async def test_unsaved_designs_are_kept_if_the_app_is_ended():
    write(Flip_hdl=NOT_HDL)
    async with opened() as user:
        await say(user, "6nFresh,ain,x,cFlip.hdl,ain,more,", "more [0]")
        keep_unsaved(user.session)
    assert Path("Flip.hdl").read_text() == NOT_HDL
    assert read_circuit("Flip-interrupted.hdl").inputs == ("a", "more")
    assert "IN x;" in (designs_folder() / "Fresh.hdl").read_text()


async def test_a_wrong_gate_is_swapped_and_a_textbooks_adder_is_judged(brain):
    brain.save("b")
    async with opened(brain="b") as user:
        await say(user, "6nHalf,Whalf-adder,ax,,,s,aor,a,b,c,", "design 2/4", "wrong in 2 rows")
        assert "agrees" not in user.text
        await say(user, ",sw,and,", "design 4/4", "The design is right in every row")
        await say(user, "anot,a,ne,flip,", "● flip")
        await say(user, "nTwo,ain,A[2] B[2],aou,S[2] Cout,ahalf,A0,B0,S0,,,")
        await say(user, "afull,A1,B1,1.C,S1,Cout,Wadder:2,", "design 16/16")


async def test_a_loop_is_reported_and_does_not_hang(brain):
    brain.save("b")
    async with opened(brain="b") as user:
        await say(user, "6nRing,aou,y,anot,1,y,", "oscillates", "never settles")


async def test_a_design_is_judged_whatever_the_brain():
    async with opened(table="iris") as user:
        await say(user, "6nHalf,Whalf-adder,ax,,,s,aan,a,b,c,", "design 4/4", "brain 24/24")
        await user.sees("iris has no gates, so these are from the six-gate brain of seed 0")


async def test_a_bench_file_is_edited_as_it_is(brain):
    write(pair_bench="INPUT(a)\nOUTPUT(y)\ny = NOT(a)\n")
    async with opened() as user:
        await say(user, "6cpair.bench,e", "y = NOT(a)")
        await user.press("f7")
        await say(user, "y = a &", "ends too soon")
        await say(user, "!b", "2 gates")
        await user.press("escape w", "Saved")
    assert gatebrain.read_circuit("pair.bench").run(brain, [[1, 0]]).tolist() == [[1]]
