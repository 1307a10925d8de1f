from pathlib import Path

import pytest
from conftest import as_json, write
from driver import opened

import gatebrain
from gatebrain.circuits.formats.hdl_rewriting import rewritten
from gatebrain.circuits.formats.hdl_syntax import Connection, Port, Slice, Statement, parse_hdl

XOR = "CHIP X { IN a, b; OUT out; PARTS:\nXor(a=a, b=b, out=w); And(a=w, b=w, out=out); }"
HEAD = (
    "load X.hdl, output-file X.out, compare-to X.cmp,\noutput-list a%B1.1.1 b%B1.1.1 out%B1.1.1;\n"
)
ROWS = "set a 0, set b 1, eval, output;\nset a 1, eval, output;\n"
TABLE = "| a | b |out|\n| 0 | 1 | 1 |\n| 1 | 1 | 0 |\n"
# At each clock it copies one word of the ROM, ORed with the key, to the screen and to RAM.
COPIER = """CHIP Copier { IN reset; PARTS:
    PC(inc=true, reset=reset, out[0..12]=place, out[0..13]=word, out[0..14]=line);
    ROM32K(address=line, out=code);
    Keyboard(out=key);
    Or16(a=code, b=key, out=both);
    Screen(in=both, load=true, address=place);
    RAM16K(in=both, load=true, address=word);
}"""
PROGRAM = "1111111111111111\n0000000000000101\n"


def test_a_script_passes_blames_and_writes_nothing(run, half_trained):
    write(X_hdl=XOR, X_tst=HEAD + ROWS, X_cmp=TABLE, Y_hdl=XOR.replace("Xor", "Or"))
    assert "X matches all 2 rows of X.cmp" in run("circuit", "X.tst").stdout
    assert not Path("X.out").exists()
    assert gatebrain.read_circuit("X.tst").name == "X"
    wrong = as_json(run("circuit", "Y.hdl", "--against", "X.tst", "--json", status=1))["wrong"]
    assert (wrong["row"], wrong["line"], wrong["blame"]) == (2, 3, "circuit")
    assert (wrong["wanted"], wrong["got"]) == ({"out": 0}, {"out": 1})
    half_trained.save("half")
    text = run("circuit", "X.tst", "--brain", "half", status=1).stdout
    assert "The design passes" in text and "The brain is at fault" in text and "XOR" in text


@pytest.mark.parametrize(
    ("script", "table", "cause"),
    [
        (HEAD, TABLE, "ends after 0 rows"),
        (HEAD + "set b 1, eval, output;", TABLE, "line 3: X.tst ends after 1 row"),
        (HEAD + ROWS + "output;", TABLE, "X.cmp ends after 2 rows"),
        (HEAD, "|a|b|out|", "tests nothing"),
        (HEAD + ROWS, "|a|b|out|\n|0|1|*|\n|1|1|***|", "tests nothing"),
        (HEAD + ROWS, TABLE.replace("| 0 | 1", "| 1 | 1"), "line 2 has a = '1'"),
        (HEAD + ROWS, TABLE.replace("out", "sum"), "has the column 'sum'"),
        (HEAD + ROWS, TABLE.replace("1 | 1 |\n", "1 | z |\n"), "no %B number"),
        (HEAD + "repeat { eval; }", TABLE, "line 3: this repeat never ends"),
        (HEAD + "repeat 9999 { repeat 9999 { } }", TABLE, "only 1,000,000 commands"),
        (HEAD + "while out <> 1 { eval, }", TABLE, "never ends: out stays 0"),
        (HEAD + "while out = 0 { set a 0, }", TABLE, "after 10,000 times round"),
        (HEAD + "repeat 1 {" * 2000 + "}" * 2000, TABLE, "only 16 inside"),
        (HEAD + "repeat 2 { eval;", TABLE, "never closed with }"),
        (HEAD + "/* open", TABLE, "line 3: this comment is never closed"),
        (HEAD + "set a 1\neval;", TABLE, "line 3: write this as in 'set a 1'"),
        (HEAD + "set a 2;", TABLE, "a has 1 bit"),
        (HEAD + "set out 1;", TABLE, "'out' is no input"),
        (HEAD + "set PC[] 1;", TABLE, "no PC part"),
        (HEAD + "tock;", TABLE, "no tick before"),
        (HEAD + "evl;", TABLE, "Did you mean eval?"),
        (HEAD.replace("X.cmp", "../X.cmp"), TABLE, "in or under its own folder"),
        (HEAD.replace("X.hdl", "../X.hdl"), TABLE, "in or under its own folder"),
        (HEAD.replace("X.hdl", "Xor.hdl"), TABLE, "there is no 'Xor.hdl'"),
        ("load Mult.asm, ticktock;", TABLE, "CPU or VM emulator"),
    ],
    ids=lambda text: text[-20:].encode().hex(),
)
def test_a_script_that_proves_nothing_is_refused(run, script, table, cause):
    write(X_hdl=XOR, X_tst=script, X_cmp=table)
    result = run("circuit", "X.tst", status=2)
    assert cause in " ".join(result.stderr.split()) and "passes" not in result.output


def test_with_nothing_to_compare_the_rows_are_shown(run):
    write(X_hdl=XOR, X_tst="LOAD X.hdl, output-list a w out; set a 1, output, Eval, output")
    assert "1 | 0 | 0\n1 | 1 | 1" in run("circuit", "X.tst", status=2).stderr


def test_hex_cells(run):
    write(
        Inc_hdl="CHIP Inc { IN in[16]; OUT out[16]; PARTS: Inc16(in=in, out=out); }",
        Inc_tst="load Inc.hdl, output-file Inc.cmp, output-list in%X1.4.1 out%X1.4.1;\n"
        "set in 8, eval, output; set in 16, eval, output; set in %X0019, eval, output;",
        Inc_cmp="|  in  | out  |\n| 0008 | 0009 |\n| 0010 | 0011 |\n| 0019 | 001a |\n",
    )
    assert "all 3 rows" in run("circuit", "Inc.tst").stdout
    assert "all 3 rows" in run("circuit", "Inc.hdl", "--against", "Inc.cmp").stdout


@pytest.mark.parametrize(
    "table",
    [
        "clk d q <set> <seq>\n0 1 0 1 1\n1 1 1 1 2\n1 0 1 1 3\n0 0 1 1 4\n1 0 0 1 5\n",
        "clk d q\n0 0 0\nC 1 1\n0 0 1\nC 0 0\nC 1 1\n",
    ],
)
def test_a_column_for_the_clock(run, table):
    chip = "CHIP F { IN d; OUT q; PARTS: DFF(in=d, out=q); }"
    write(F_hdl=chip, G_hdl=chip.replace("in=d", "in=true"), t_txt=table)
    assert "all 5 rows" in run("circuit", "F.hdl", "--against", "t.txt").stdout
    run("circuit", "G.hdl", "--against", "t.txt", status=1)


def test_what_parts_hold_and_a_key_that_is_waited_for(run):
    write(
        Copier_hdl=COPIER,
        P_hack=PROGRAM,
        T_tst="load Copier.hdl, compare-to T.cmp, ROM32K load P.hack,\n"
        "output-list time%S1.4.1 PC[]%D1.4.1 RAM16K[0]%D1.6.1 RAM16K[2]%D1.6.1;\n"
        "set RAM16K[2] -7, output; tick, output, tock, output;\n"
        "while key <> 75 { eval, } repeat 5 { tick, tock; } output;\n"
        "while PC[] < 9 { tick, tock; } output;",
        T_cmp="|time|PC[]|RAM16K[0]|RAM16K[2]|\n|0|0|0|-7|\n|0+|1|-1|-7|\n|1|1|-1|-7|\n"
        "|6|6|-1|75|\n|9|9|-1|75|",
    )
    result = run("circuit", "T.tst")
    assert "all 5 rows" in result.stdout and "key 75 (K)" in result.stderr
    write(Copier_hdl=COPIER.replace("out=key);", "out=k); Not16(in=k, out=key);"))
    assert "The design is wrong" in run("circuit", "T.tst", status=1).stdout


def test_a_program_by_command(run, half_trained):
    write(Copier_hdl=COPIER, P_hack=PROGRAM, Bad_hack="0101\n", X_hdl=XOR)
    command = "circuit", "Copier.hdl", "--program", "P.hack", "--clocks", 3
    held = as_json(run(*command, "--set", "RAM[5]=-2", "--json"))["held"]
    assert [held[name] for name in ("PC", "RAM[0]", "RAM[1]", "RAM[5]")] == [3, -1, 5, -2]
    assert "18 black pixels" in run(*command).stdout
    half_trained.save("half")
    assert "The brain differs" in run(*command, "--brain", "half", "--clocks", 40, status=1).stdout
    assert "line 1" in run("circuit", "Copier.hdl", "--program", "Bad.hack", status=2).stderr
    assert "no ROM32K" in run("circuit", "X.hdl", "--program", "P.hack", status=2).stderr


@pytest.mark.parametrize(
    "name",
    [
        *(f"03/RAM{size}" for size in ("512", "4K", "16K")),
        *(f"05/{name}" for name in ("CPU", "Memory", "ComputerAdd", "ComputerMax", "ComputerRect")),
    ],
)
def test_the_course_s_scripts(run, samples, name):
    script = samples / "hack" / f"{name}.tst"
    assert "The design passes" in run("circuit", script).stdout
    # The memories use only AND, OR and NAND, which a brain has right by its fifth epoch.
    assert "The brain is at fault" in run("circuit", script, "--epochs", 3, status=1).stdout


LOOSE = """CHIP L { IN a, b, /* more */ ; OUT out,;
    PARTS:
    Xor(a=a, b=b, out=x.y,);
    Not(in=x.y, out=out, // last
    );
    CLOCKED a, b;
}"""


def test_hdl_as_the_course_s_tools_accept_it(run):
    write(L_hdl=LOOSE, Not_hdl="CHIP Not { IN in; OUT out; BUILTIN; }")
    assert as_json(run("circuit", "L.hdl", "--set", "a=1,b=1", "--json"))["outputs"] == {"out": 1}
    write(L_hdl=f"{LOOSE}\n/** open")
    assert "line 8: this comment is never closed" in run("circuit", "L.hdl", status=2).stderr


def test_such_hdl_can_be_edited():
    old = parse_hdl(LOOSE, "L")
    joined = Connection(Slice("out"), Slice("z.1"))
    longer = old.parts[1]._replace(connections=(*old.parts[1].connections, joined))
    shorter = old.parts[0]._replace(connections=old.parts[0].connections[:2])
    parts = [(0, shorter), (1, longer), (None, Statement("Not", (joined,)))]
    ports = (*old.inputs, Port("c", 2)), ()
    text = rewritten(LOOSE, "L", "L", ports, parts)
    new = parse_hdl(text, "L")
    assert (new.inputs, new.outputs) == ports and list(new.parts) == [part for _, part in parts]
    assert all(kept in text for kept in ("/* more */", "// last", "CLOCKED a, b;"))


async def test_the_app_draws_the_screen_and_passes_keys(brain):
    brain.save("b")
    write(Copier_hdl=COPIER, P_hack=PROGRAM)
    async with opened(brain="b") as user:
        await user.press("6 c")
        await user.type("Copier.hdl", "Press o")
        await user.press("o", "P.hack")
        await user.press("enter", "What is in RAM")
        await user.type("1,2,-3", "RAM[2] -3 -3 ✓", "Screen 512×256")
        await user.press("k k", "PC 2 2 ✓", "RAM[0] -1 -1 ✓", "⠉⠉⠉⠉⠉⠉⠉⠉⠁⠁")
        await user.press("enter", "until Esc")
        await user.press("q", "key 113 is down")
        await user.press("left", "key 130 is down")
        live = user.session.workbench.live
        await user.until(lambda: 130 in live.words("Screen"))
        await user.press("escape p K", "clock 0", "RAM[2] -3 -3 ✓")
        assert live.held("Keyboard") == (0, 0)
        await user.press("k k", "PC 2 2 ✓")
        await user.press("r", "clock 0")  # other gates may not show the old ones' work
