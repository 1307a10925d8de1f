"""Tables and brains into gates, and circuits into tables, HDL, Verilog and figures."""

import re
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from driver import opened

import gatebrain
from gatebrain import GatebrainError, Table, read_circuit, read_table
from gatebrain.circuits.formats.hdl_writing import hdl_texts
from gatebrain.circuits.judging import judge
from gatebrain.circuits.targets import read_target
from gatebrain.circuits.workbench.from_table import design_for
from gatebrain.tables.table import every_row
from gatebrain.tables.writing import to_pla

AWKWARD = ("wire", "IN", "a b", "A", "a", "x[0]", "x[1]", "é", "xor", "q0", "w1", "3", "clk", "x")


def random_table(seed, inputs=None):
    random = np.random.default_rng(seed)
    inputs, outputs = inputs or 1 + seed % 7, 1 + seed % 3
    targets = (random.random((2**inputs, outputs)) < random.random()).astype(float)
    targets[1:][random.random(targets[1:].shape) < random.choice([0, 0.2, 0.8])] = np.nan
    names = tuple("abcdefghijkl"[:inputs]), tuple("xyz"[:outputs])
    return Table("random", *names, every_row(inputs), targets)


def agrees(given, table):
    return ((given == table.targets) | np.isnan(table.targets)).all()


@pytest.mark.parametrize("seed", range(42))
def test_a_table_comes_back_from_its_circuit(seed, run):
    table = random_table(seed)
    assert agrees(read_circuit(table).run(None, table.inputs), table)
    Path("t.pla").write_text(to_pla(table))
    run("circuit", "t.pla", "--to", "hdl", "-o", "T.hdl")
    assert agrees(read_table("T.hdl").targets, table)
    assert not re.search(r"\b(Nor|Xnor)\(", Path("T.hdl").read_text())  # the course has neither


@pytest.mark.parametrize(
    ("table", "gates"),
    [("parity:3", 2), ("parity:12", 11), ("full-adder", 5), ("y = a ^ b ^ (c & d)", 3)],
)
def test_circuits_are_small(table, gates):
    assert read_circuit(read_table(table)).gates == gates


def test_a_list_of_rows_is_built_small_and_written_gates_are_kept():
    (gate,) = read_circuit("Σm(0,2,5,7,8,10,13,15)").netlist.parts.values()
    assert (gate.kind, gate.sources) == ("xnor", ("B", "D"))
    assert read_circuit("f(a,b) = Σm(1) + d(2); g(a,b) = a & b | a & b").gates == 1 + 3


def test_a_brain_gives_its_own_rule(half_trained):
    rows = every_row(5)
    given = read_circuit(half_trained).run(None, rows)
    assert (given == (half_trained.predict(rows) > 0.5)).all()
    assert not agrees(
        read_circuit(half_trained).run(None, read_table("gates").inputs), read_table("gates")
    )


@pytest.mark.parametrize("seed", range(14))
def test_a_design_carries_a_table_that_has_no_file(seed):
    table, names = random_table(seed, 6), AWKWARD[seed:] + AWKWARD[:seed]
    table = replace(table, input_names=names[:6], output_names=names[6 : 7 + seed % 3])
    chip, target = design_for(table)
    Path("D.hdl").write_text(hdl_texts(chip, "D")["D"], "utf-8")
    design = read_circuit("D.hdl")
    judgement = judge(design, read_target(target, Path()).expected(design))
    assert judgement.passes
    assert judgement.compared == table.specified.sum()


def test_a_file_that_has_since_changed_is_not_the_target():
    Path("t.csv").write_text("a,b,y\n0,0,0\n0,1,1\n1,0,0\n1,1,0\n")
    table = read_table("t.csv")
    assert design_for(table)[1].endswith("t.csv")
    Path("t.csv").write_text("a,b,y\n0,0,1\n0,1,1\n1,0,0\n1,1,0\n")
    assert design_for(table)[1] == "y(a, b) = Σm(1)"


def test_a_built_in_table_is_wanted_by_its_name():
    assert design_for(read_table("seven-segment"))[1] == "seven-segment"  # with D0 to D3, and d


@pytest.mark.parametrize("name", ["t.csv", "t.txt", "t.dat"])
@pytest.mark.filterwarnings("ignore:Learning y")
@pytest.mark.parametrize("zero", ["0", "0.0", '"0"'])
def test_rows_of_bits_are_not_taken_for_expressions(name, zero):
    Path(name).write_text("a,b,y\n0,0,1\n0,1,0\n1,0,0\n1,1,1\n".replace("0", zero))
    assert read_circuit(name).run(None, every_row(2)).tolist() == [[1], [0], [0], [1]]


def test_a_circuits_table_reads_as_numbers(run):
    run("circuit", "multiplier:2", "-o", "Times.hdl")
    table = read_table("Times.hdl")
    assert table.input_names == ("A1", "A0", "B1", "B0")
    assert (table.targets @ [8, 4, 2, 1]).tolist() == [a * b for a in range(4) for b in range(4)]
    run("circuit", "multiplier:2", "--against", "Times.hdl")
    assert "own target" in run("circuit", "Times.hdl", "--against", "Times.hdl", status=2).output


@pytest.mark.parametrize(
    ("circuit", "cause"), [("counter", "memory"), ("sr-latch", "loop"), ("adder:11", "limit")]
)
def test_some_circuits_have_no_table(circuit, cause, run):
    run("circuit", circuit, "-o", "C.hdl")
    assert cause in run("table", "C.hdl", status=2).output


def test_an_open_output_has_no_table():
    Path("C.hdl").write_text("CHIP C { IN a; OUT y, z; PARTS: Not(in=a, out=y); }")
    with pytest.raises(GatebrainError, match=r"nothing drives the output .z"):
        read_table("C.hdl")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("parity:13 --to hdl", "limit"),
        ("spiral --to hdl", "data set"),
        ("adder --to hdl --set A=1", "leave out --set"),
        ("adder --to hdl -o a.v", ".hdl"),
        ("adder -o a.txt", ".svg"),
        ("adder:100 -o a.svg", "at most"),
    ],
)
def test_writing_is_refused_with_the_cause(arguments, cause, run):
    assert cause in run("circuit", *arguments.split(), status=2).output


def test_parts_are_not_written_over_other_files(run):
    run("circuit", "computer", "-o", "One.hdl")
    assert "--force" in run("circuit", "computer", "-o", "Two.hdl", status=2).output
    assert not Path("Two.hdl").exists()
    assert "own files" in run("circuit", "One.hdl", "-o", "Two.hdl", "--force", status=2).output


def test_a_schematic_shows_each_gate():
    pytest.importorskip("matplotlib")
    figure = gatebrain.plot(read_circuit("y = !(a ^ b) | c"))
    texts = sorted(text.get_text() for text in figure.axes[0].texts)
    assert texts == ["NOT", "OR", "XOR", "a", "b", "c", "y"]


async def test_a_table_edited_by_hand_goes_to_gates_and_back():
    async with opened() as user:
        await user.press("7 slash")
        await user.type("y = a ^ b", "4 rows")
        await user.press("e G", "NAND", "design 4/4")
        assert user.session.workbench.files.unsaved
        await user.press("T", "Train")
        await user.until(lambda: user.session.brain.table.name.startswith("My"))
        assert user.session.brain.table.targets.ravel().tolist() == [1, 1, 1, 0]


async def test_an_untrained_brains_circuit_fails_its_table():
    async with opened(table="parity:3") as user:
        await user.press("1")
        right = ((user.session.brain.outputs > 0.5) == user.session.brain.table.targets).sum()
        assert right < 8
        await user.press("G", f"design {right}/8", "✗")


@pytest.mark.peer
@pytest.mark.parametrize("seed", range(20))
def test_abc_finds_the_verilog_equal_to_the_table(seed, abc, run):
    table = random_table(seed, 3 + seed % 7)
    Path("t.pla").write_text(to_pla(table))
    run("circuit", "t.pla", "-o", "t.v")
    given = read_circuit(table).run(None, table.inputs)
    filled = np.where(np.isnan(table.targets), given, table.targets)  # only the don't-cares
    Path("full.pla").write_text(to_pla(replace(table, targets=filled)))
    said = subprocess.run([abc, "-c", "cec full.pla t.v"], capture_output=True, text=True)
    assert "Networks are equivalent" in said.stdout


def simulated(icarus, circuit, rows, run, *arguments):
    """What Icarus gives for each row, with a clock after each."""
    run("circuit", *arguments, "-o", "module.v", "--force")
    ports, start = ["clk"] * circuit.wiring.is_clocked, {"i": 0, "o": 0}
    for side, groups in (("i", circuit.input_groups), ("o", circuit.output_groups)):
        nets = circuit.inputs if side == "i" else circuit.outputs
        for group in groups.values():
            ports.append("{" + ",".join(f"{side}[{nets.index(n)}]" for n in group[::-1]) + "}")
        start[side] = max(0, len(nets) - 1)
    steps = "".join(
        f"i = 'b0{''.join(str(int(bit)) for bit in row[::-1])};"
        '#1 $display("%b", o); clk = 1; #1 clk = 0;\n'
        for row in rows
    )
    Path("bench.v").write_text(
        f"module bench; reg clk = 0; reg [{start['i']}:0] i; wire [{start['o']}:0] o;\n"
        f"module_1 it({','.join(ports)}); initial begin {steps} end endmodule"
    )
    subprocess.run([icarus, "-g2012", "-o", "sim", "bench.v", "module.v"], check=True)
    lines = subprocess.run(["vvp", "sim"], capture_output=True, text=True).stdout.split()
    return np.array([list(map(int, line[::-1])) for line in lines])


@pytest.mark.peer
@pytest.mark.parametrize("seed", range(14))
def test_icarus_gives_the_table_whatever_its_names(seed, icarus, run):
    table, names = random_table(seed, 6), AWKWARD[seed:] + AWKWARD[:seed]
    table = replace(table, input_names=names[:6], output_names=names[6 : 7 + seed % 3])
    Path("t.pla").write_text(to_pla(table), "utf-8")
    assert agrees(simulated(icarus, read_circuit("t.pla"), table.inputs, run, "t.pla"), table)


@pytest.mark.peer
@pytest.mark.parametrize("name", ["counter", "computer", "Store.hdl", "odd.bench"])
def test_icarus_runs_flip_flops_and_memories(name, icarus, run):
    Path("Store.hdl").write_text(
        "CHIP Store { IN in[16], load, reg[2]; OUT out[16], clk[16]; PARTS:"
        "RAM64(in=in, load=load, address[1..2]=reg, out=out); Keyboard(out=clk); }"
    )
    Path("odd.bench").write_text(
        "INPUT(1)\nINPUT(end)\nOUTPUT(1)\nOUTPUT(q)\nq = DFF(m)\nm = MUX(1, end, n)\nn = NOT(q)"
    )
    circuit = read_circuit(name)
    rows = np.random.default_rng(0).integers(0, 2, (60, len(circuit.inputs)))
    assert (simulated(icarus, circuit, rows, run, name) == circuit.run(None, rows)).all()
