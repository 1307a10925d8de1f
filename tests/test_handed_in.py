"""A teacher runs students' designs: each is tested, on its own files, and leaves nothing behind."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import HAS_YOSYS, write

from gatebrain import GatebrainError
from gatebrain.circuits.reading import open_circuit

needs_yosys = pytest.mark.skipif(not HAS_YOSYS, reason="needs the verilog extra")
needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links and signals")
RULE = "reads only what lies in or under the folders"
DESIGNS = {
    ".hdl": "CHIP NAME { IN a; OUT y; PARTS: Not(in=a, out=y); }",
    ".v": "module NAME(input a, output y); assign y = ~a; endmodule",
    ".blif": ".model NAME\n.inputs a\n.outputs y\n.names a y\n0 1\n.end",
}
ENDINGS = [".hdl", pytest.param(".v", marks=needs_yosys), pytest.param(".blif", marks=needs_yosys)]
ROM = "module m(input a, output y); reg r [0:1]; initial $readmemh(FILE, r); assign y = r[a]; "
ROM += "endmodule"


def hand_in(name, text=None):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text or DESIGNS[path.suffix].replace("NAME", path.stem))
    return name


@pytest.mark.parametrize("ending", ENDINGS)
def test_two_students_files_are_not_taken_for_one_design(run, ending):
    for student in ("ann", "bob"):
        hand_in(f"{student}/m{ending}")
    for top in ((), ("--top", "m")):
        result = run("circuit", f"*/m{ending}", *top, "--against", "y = !a", status=2)
        assert "One command tests one design" in result.stderr


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_file_that_is_no_part_of_the_design_is_never_passed_over(ending):
    names = [hand_in(f"ann{ending}"), hand_in(f"bob{ending}")]
    with pytest.raises(GatebrainError, match=f"bob{ending} is no part of ann"):
        open_circuit(names)
    assert open_circuit(names, "bob").notes == (
        f"ann{ending} is no part of bob, and is not tested.",
    )


@needs_yosys
def test_headers_and_test_benches_may_be_named_but_not_an_empty_hand_in():
    write(
        size_vh="`define ONE 1",
        m_v="module m(input a, output y); assign y = a ^ `ONE; endmodule",
        tb_v="module tb; reg a; m u(.a(a)); endmodule",
    )
    notes = open_circuit(["size.vh", "m.v", "tb.v"]).notes
    assert notes == ("tb.v is a test bench, and is not run.",)
    with pytest.raises(GatebrainError, match="the same name"):
        open_circuit([hand_in("ann/m.v"), hand_in("bob/m.v", "// to do")], "m")


@needs_yosys
@pytest.mark.parametrize(
    "text",
    [
        '`include "../teacher/m.v"',
        '`include "HERE/teacher/m.v"',
        '`include "HERE/teacher/plain"',
        '`define AT(x) `"HERE/teacher/m.x`"\n`include `AT(v)',
        ROM.replace("FILE", '"../teacher/rom.hex"'),
        ROM.replace("FILE", '"HERE/ann/../teacher/rom.hex"'),
        ROM.replace("FILE", '{"HERE/teacher/rom", ".h", "ex"}'),
    ],
)
def test_verilog_reads_nothing_outside_its_folder(text):
    hand_in("teacher/plain", Path(hand_in("teacher/m.v")).read_text())
    hand_in("teacher/rom.hex", "1 0")
    with pytest.raises(GatebrainError, match=RULE):
        open_circuit(hand_in("ann/m.v", text.replace("HERE", Path.cwd().as_posix())))


@needs_yosys
def test_verilog_reads_what_is_under_the_folders_named():
    hand_in("ann/data/rom.hex", "1 0")
    hand_in("ann/parts/rom.vh", ROM.replace(" reg", ' parameter FILE = "../data/rom.hex"; reg'))
    circuit = open_circuit(hand_in("ann/m.v", '`include "parts/rom.vh"'))
    assert circuit.run(None, [[0], [1]]).tolist() == [[1], [0]]


@needs_yosys
def test_blif_searches_no_other_file():
    hand_in("teacher/m.blif")
    text = f".model t\n.inputs a\n.outputs y\n.search {Path.cwd()}/teacher/m.blif\n"
    with pytest.raises(GatebrainError, match="line 4"):
        open_circuit(hand_in("ann/t.blif", text + ".subckt m a=a y=y\n.end"))


@needs_yosys
@pytest.mark.parametrize("word", ['"DPI-C"', "`C(D,PI)"])
def test_verilog_calls_no_c_function(word):
    macro = '`define C(a,b) `"a``b-C`"\n' * ("`" in word)
    write(
        m_v=f"{macro}module m(input a, output y); import {word} function integer abs(integer n);"
        "localparam P = abs(-1); assign y = P; endmodule"
    )
    with pytest.raises(GatebrainError, match="imports a C function"):
        open_circuit("m.v")


@needs_posix
@pytest.mark.parametrize(
    ("link", "name", "text"),
    [
        ("m.hdl", "m.hdl", None),
        ("m.hdl", "t.hdl", "CHIP t { IN a; OUT y; PARTS: m(a=a, y=y); }"),
        pytest.param("m.v", "m.v", None, marks=needs_yosys),
        pytest.param("m.v", "t.v", '`include "m.v"', marks=needs_yosys),
    ],
)
def test_a_link_does_not_lead_out(link, name, text):
    Path("ann").mkdir()
    Path("ann", link).symlink_to(Path(hand_in(f"teacher/{link}")).absolute())
    if text:
        hand_in(f"ann/{name}", text)
    with pytest.raises(GatebrainError, match=RULE):
        open_circuit(f"ann/{name}")
    Path("class").symlink_to("teacher")
    assert open_circuit(f"class/{link}").outputs == ("y",)


def wait_for(condition):
    for _ in range(1500):
        if found := condition():
            return found
        time.sleep(0.02)
    pytest.fail("It never happened.")


@needs_yosys
@needs_posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_yosys_and_its_folder_end_with_gatebrain(name):
    import psutil

    write(
        m_v="module m(input a, output reg y); integer i;"
        "always @* for (i = 0; i < 1; i = i * 2) y = a; endmodule"
    )
    folder = Path("temporary").absolute()
    folder.mkdir()
    with psutil.Popen(
        [sys.executable, "-c", "import gatebrain; gatebrain.read_circuit('m.v')"],
        env=os.environ | {"TMPDIR": str(folder)},
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as program:
        try:
            wait_for(lambda: any("hierarchy" in f.read_text() for f in folder.glob("*/run.ys")))
            family = wait_for(lambda: (found := program.children(recursive=True))[1:] and found)
        finally:
            os.killpg(program.pid, getattr(signal, name))
    wait_for(lambda: not any(folder.iterdir()) and not family[-1].is_running())
