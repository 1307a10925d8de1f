import multiprocessing
import os
from functools import partial
from pathlib import Path

import pytest
from conftest import as_csv, as_json

from gatebrain.course.marking import designs
from gatebrain.course.marking.apart import Apart
from gatebrain.errors import GatebrainError

XOR = "|a|b|out|\n|0|0|0|\n|0|1|1|\n|1|0|1|\n|1|1|0|\n"
NANDS = "Nand(a=a,b=b,out=n); Nand(a=a,b=n,out=x); Nand(a=n,b=b,out=y); Nand(a=x,b=y,out=out);"
OR = "Or(a=a,b=b,out=out);"
WRAPPED = "Xor(a=a,b=b,out=out);"


def put(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, "utf-8")


def chip(name, parts, pins="IN a, b; OUT out;"):
    body = parts if parts.startswith("BUILTIN") else f"PARTS: {parts}"
    put(f"{name}.hdl", f"CHIP {Path(name).name} {{ {pins} {body} }}")


@pytest.fixture
def marks(run):
    put("Xor.cmp", XOR)
    rows = "".join(f"set a {a}, set b {b}, eval, output;" for a in "01" for b in "01")
    put("Xor.tst", f"load Xor.hdl, compare-to Xor.cmp, output-list a b out; {rows}")

    def by_student(*arguments, status=1):
        found = as_json(run("check", *arguments, "--json", status=status))
        return {Path(mark["circuit"]).parts[0]: mark for mark in found}

    return by_student


def passing(marks):
    return [name for name, mark in marks.items() if mark["passed"]]


def test_each_design_gets_a_line_with_its_gates_and_first_wrong_row(run, marks):
    chip("ada/Xor", NANDS)
    chip("bo/Xor", OR)
    put("bo/Xor.hdl", "// wanted: or\n" + Path("bo/Xor.hdl").read_text("utf-8"))
    put("bo/Xor.cmp", XOR.replace("|1|1|0|", "|1|1|1|"))
    command = "*/Xor.hdl", "--against", "Xor.cmp"
    assert run("check", *command, status=1).stdout.splitlines() == [
        f"{Path('ada/Xor.hdl')}: passed, 4/4 rows, 4 gates.",
        f"{Path('bo/Xor.hdl')}: failed, 3/4 rows, 1 gate. "
        "First wrong: row 4 (a=1,b=1): wanted out=0, got 1. Not allowed: Or.",
    ]
    wrong = marks(*command)["bo"]["wrong"]
    assert marks("*/Xor.hdl", "--against", "Xor.tst")["bo"]["wrong"] == wrong
    assert (wrong["row"], wrong["line"], wrong["got"]) == (4, 5, {"out": 1})
    rows = as_csv(run("check", *command, "--csv", status=1).stdout)
    assert [(row["passed"], row["gates"]) for row in rows] == [("True", "4"), ("False", "1")]


@pytest.mark.parametrize("target", ["Xor.cmp", "Xor.tst", "out = a ^ b", "Xor", "teacher.bench"])
def test_no_way_round_building_the_chip_passes(marks, target):
    put("teacher.bench", "INPUT(a)\nINPUT(b)\nOUTPUT(out)\nout = XOR(a, b)")
    chip("honest/Xor", NANDS)
    chip("builtin/Xor", "BUILTIN Xor;")
    chip("stub/Xor", "")
    chip("wrapper/Mine", WRAPPED)
    for student, helper in (("hidden", "BUILTIN Xor;"), ("empty", "")):
        chip(f"{student}/Mine", WRAPPED)
        chip(f"{student}/Xor", helper)
    chip("open/Xor", "Nand(a=a, b=b, out=nowhere);")
    chip("given/Xor", "Xor16(a[0]=a, b[0]=out, out[0]=b);", "IN a, out; OUT b;")
    names = "*/Mine.hdl", *(f"{n}/Xor.hdl" for n in ("honest", "builtin", "stub", "open", "given"))
    found = marks(*names, "--against", target, status=2)
    assert passing(found) == ["honest"]
    assert found["builtin"]["not_allowed"] == ["BUILTIN Xor"]
    assert found["open"]["wrong"]["got"] == {"out": 0 if "tst" in target else "nothing drives it"}
    assert "Press" not in str(found) and "failed on it" not in str(found)


def test_parts_are_known_by_what_they_are_made_of(marks):
    chip("helper/Xor", "Odd(a=a,b=b,out=out);")
    chip("helper/Odd", NANDS)
    for student, inside in (("named", "BUILTIN Xnor;"), ("made", "Xnor(a=a,b=b,out=out);")):
        chip(f"{student}/Xor", "Nand(a=a,b=b,out=x); Not(in=x,out=out);")
        chip(f"{student}/Nand", inside)
    chip("not/Xor", "Not(in=a,b=b,out=out);")
    chip("not/Not", "Xnor(a=in,b=b,out=x); Nand(a=x,b=x,out=out);", "IN in, b; OUT out;")
    put("bench/Xor.bench", "INPUT(a)\nINPUT(b)\nOUTPUT(out)\nx = XNOR(a, b)\nout = NOT(x)")
    found = marks("*/Xor.*", "--against", "Xor.cmp", "--parts", "nand,Not")
    assert passing(found) == ["helper"]
    for name in ("made", "not", "bench"):
        assert found[name]["not_allowed"] == ["Xnor"] and not found[name]["wrong"]


def test_an_own_chip_counts_as_the_allowed_part_only_if_it_acts_as_it(marks):
    chip("ada/Xor", "Or(a=a,b=b,out=o); And(a=a,b=b,out=x); Not(in=x,out=n); And(a=o,b=n,out=out);")
    chip("ada/And", "Nand(a=a,b=b,out=n); Nand(a=n,b=n,out=out);")
    chip("eve/Xor", "And(a=a,b=b,out=out);")
    chip("eve/And", NANDS)
    found = marks("*/Xor.hdl", "--against", "Xor.cmp", "--parts", "And,Or,Not")
    assert passing(found) == ["ada"] and found["eve"]["not_allowed"] == ["Nand"]


@pytest.mark.parametrize("table", ["HalfAdder.cmp", "half.cmp", "half.csv"])
def test_a_design_cannot_take_an_answer_as_an_input_or_leave_one_out(marks, table):
    rows = "a,b,sum,carry\n0,0,0,0\n0,1,1,0\n1,0,1,0\n1,1,0,1\n"
    put(table, rows if table.endswith("csv") else rows.replace(",", "|"))
    carry = "And(a=a,b=b,out=carry);"
    chip("ada/H", carry + "Xor(a=a,b=b,out=sum);", "IN a, b; OUT sum, carry;")
    chip("eve/H", carry, "IN a, b, sum; OUT carry;")
    chip("fay/H", carry, "IN a, b; OUT carry;")
    found = marks("*/H.hdl", "--against", table, "--parts", "And,Xor", status=2)
    assert passing(found) == ["ada"]
    assert "must be an output" in found["eve"]["error"] and "'sum'" in found["fay"]["error"]


def test_a_memory_for_which_a_block_stands_in_is_still_marked(marks):
    def ram(name, bits, part, address):
        pins = ",".join(f"{x}={x}" for x in "abcdefgh")
        sel = f"sel=address[{bits - 3}..{bits - 1}]"
        banks = "".join(f"{part}(in=in,load={x},{address}out=o{x});" for x in "abcdefgh")
        parts = f"DMux8Way(in=load,{sel},{pins}); {banks}"
        parts += f"Mux8Way16({pins.replace('=', '=o')},{sel},out=out);"
        chip(name, parts, f"IN in[16], load, address[{bits}]; OUT out[16];")

    for student, address in (("ada", "address[0..2]"), ("eve", "false")):
        ram(f"{student}/RAM512", 9, "RAM64", "address=address[0..5],")
        ram(f"{student}/RAM64", 6, "RAM8", f"address={address},")
    parts = "RAM8,DMux8Way,Mux8Way16"
    found = marks("*/RAM512.hdl", "--against", "RAM512", "--parts", parts)
    assert passing(found) == ["ada"] and found["eve"]["lacking"] == "Its RAM64.hdl is wrong."


def test_playing_the_answers_back_in_order_does_not_pass(marks):
    chip(
        "eve/Xor",
        "DFF(in=true,out=x); DFF(in=b,out=y); Nand(a=x,b=x,out=z);"
        "DFF(in=a,out=w); Nor(a=z,b=w,out=out);",
    )
    mark = marks("eve/Xor.hdl", "--against", "Xor.cmp")["eve"]
    assert mark["rows_right"] == 4 and "remembers" in mark["lacking"]


def test_rows_may_be_clocks_and_an_open_input_is_false(run, marks):
    put("delay.csv", "d,q\n0,0\n1,0\n0,1\n")
    chip("ada/D", "Or(a=d,out=x); DFF(in=x,out=q);", "IN d; OUT q;")
    command = "ada/D.hdl", "--against", "delay.csv"
    assert "--outputs" in run("check", *command, status=2).stderr
    assert "open pin" in marks(*command, "--outputs", "q", status=0)["ada"]["notes"][0]


def test_copies_are_found_whatever_their_names_and_order(run, marks):
    pins = "IN a[24], b[24]; OUT out[24];"
    gates = [f"Nand(a=a[{n}],b=b[{n}],out=w{n}); Not(in=w{n},out=out[{n}]);" for n in range(24)]
    chip("ada/Wide", "".join(gates), pins)
    disguised = "/* mine */".join(reversed(gates)).replace("w", "wire")
    disguised = disguised.replace("a=a", "b=a").replace("b=b", "a=b")
    chip("bo/Wide", disguised + "Not(in=a[0],out=idle);", pins)
    chip("cy/Wide", "".join(gates[1:]) + "And(a=a[0],b=b[0],out=out[0]);", pins)
    found = marks("*/Wide.hdl", "--against", "And24", status=0)
    assert [mark["same_as"] for mark in found.values()] == [None, str(Path("ada/Wide.hdl")), None]
    assert not found["bo"]["small"]
    chip("ada/Xor", NANDS)
    chip("bo/Xor", NANDS)
    assert "honest answers this small" in run("check", "*/Xor.hdl", "--against", "Xor.cmp").stdout


def test_designs_that_differ_only_many_clocks_back_are_no_copies(marks):
    delays = "".join(f"DFF(in=w{n},out=w{n + 1});" for n in range(8)) + "Not(in=w8,out=out);"
    chip("ada/D", f"And(a=a,b=b,out=w0); {delays}")
    chip("bo/D", f"Or(a=a,b=b,out=w0); {delays}")
    chip("cy/D", f"{delays} DFF(in=a,out=idle); And(a=b,b=a,out=w0);")
    found = marks("*/D.hdl", "--against", "Xor.cmp")
    assert [mark["same_as"] for mark in found.values()] == [None, None, str(Path("ada/D.hdl"))]


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_a_roster_reads_only_what_was_handed_in(marks):
    chip("teacher/Xor", NANDS)
    chip("absent/Xor", NANDS)  # in the working folder, not beside the roster
    chip("week/ada/Xor", NANDS)
    chip("week/own/Xor", NANDS)
    put("week/broken/Xor.hdl", "CHIP {")
    chip("week/part/Mine", WRAPPED)
    Path("week/part/Xor.hdl").symlink_to("../../teacher/Xor.hdl")
    Path("week/folder").symlink_to("../teacher")
    Path("week/file").mkdir()
    Path("week/file/Xor.hdl").symlink_to("../ada/Xor.hdl")
    lines = [f"{name}/Xor.hdl," for name in ("absent", "broken", "folder", "file", "ada")]
    lines += ["part/Mine.hdl,", "own/Xor.hdl,out = a & b"]
    put("week/class.csv", "\n".join(["circuit,table", *lines]))
    found = marks("--roster", "week/class.csv", "--against", "Xor.cmp", status=2)
    assert passing(found) == ["ada"] and found["own"]["wrong"]["row"] == 2
    assert "not handed in" in found["absent"]["error"]
    assert all("link" in found[name]["error"] for name in ("folder", "file", "part"))


def test_in_one_folder_a_design_cannot_use_a_classmate_or_the_solution(marks):
    chip("Ada", NANDS)
    chip("Eve", "Ada(a=a,b=b,out=out);")
    assert passing(marks("Eve.hdl", "Ada.hdl", "--against", "Xor.cmp")) == ["Ada.hdl"]
    assert not passing(marks("Eve.hdl", "--against", "Ada.hdl", status=2))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_an_endless_design_is_given_up_and_the_rest_go_on(marks, monkeypatch):
    monkeypatch.setattr(designs, "SECONDS", 3)
    chip("a/Xor", "Wait(a=a,b=b,out=out);")
    os.mkfifo("a/Wait.hdl")
    chip("b/Xor", "Nand(a=a,b=out,out=out);")
    chip("c/Xor", NANDS)
    found = marks("*/Xor.hdl", "--against", "Xor.cmp", status=2)
    assert "given up" in found["a"]["error"] and passing(found) == ["c"]
    assert found["b"]["wrong"] and not multiprocessing.active_children()


def test_verilog_is_marked_by_its_gates_and_cannot_include_the_solution(marks):
    pytest.importorskip("pyosys")
    head = "module x(input a, b, output out);"
    nands = "wire n, p, q; nand(n,a,b); nand(p,a,n); nand(q,n,b); nand(out,p,q);"
    put("ada/x.v", f"{head} {nands} endmodule")
    put("bo/x.v", f"{head} assign out = a ^ b; endmodule")
    put("cy/x.v", f"{head} endmodule")
    put("eve/x.v", '`include "../ada/x.v"')
    found = marks("*/x.v", "--against", "Xor.cmp", "--parts", "Nand", status=2)
    assert passing(found) == ["ada"] and found["bo"]["not_allowed"] == ["Xor"]
    assert "reads only" in found["eve"]["error"]


def test_a_crash_costs_only_its_own_job():
    apart = Apart()
    for job, cause in ((partial(os._exit, 1), "was ended"), (partial(divmod, 1, 0), "Zero")):
        with pytest.raises(GatebrainError, match=cause):
            apart.run(job, 60)
    assert apart.run(partial(divmod, 7, 2), 60) == (3, 1)
    apart.close()


def test_a_lesson_marks_by_its_circuit(run, marks):
    put("lab.toml", 'title = "Lab"\n[[step]]\ntext = "Build it."\ncircuit = "out = a ^ b"')
    chip("ada/Xor", NANDS)
    chip("bo/Xor", OR)
    assert passing(marks("*/Xor.hdl", "--lesson", "lab.toml")) == ["ada"]
    assert "adder:4" in run("check", "ada/Xor.hdl", "--lesson", "adder", status=2).stderr
    assert "nothing to mark" in run("check", "ada/Xor.hdl", "--lesson", "1", status=2).stderr
    assert "--against" in run("check", "ada/Xor.hdl", status=2).stderr
