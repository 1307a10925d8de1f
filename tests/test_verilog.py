import random
import re
import subprocess
from itertools import product
from pathlib import Path

import pytest
from conftest import HAS_YOSYS, random_numbers, run_numbers, write

from gatebrain import GatebrainError, read_circuit
from gatebrain.circuits.formats.verilog import yosys
from gatebrain.circuits.formats.verilog.workshop import open_workshop
from gatebrain.circuits.reading import open_circuit

pytestmark = pytest.mark.skipif(not HAS_YOSYS, reason="needs the verilog extra")

ADDER = """
module half(input a, b, output s, c); xor g1(s, a, b); and g2(c, a, b); endmodule
module full(input a, b, cin, output s, cout);
  wire odd, both, passed;
  half first(a, b, odd, both);
  half second(.a(odd), .b(cin), .s(s), .c(passed));
  nand (cout, ~both, ~passed);
endmodule
module bench; reg a; full f(.a(a)); initial begin a = 0; #5 $display(a); $finish; end endmodule
"""
DESIGNS = {
    "operators": """module t(input [3:0] a, b, input signed [3:0] c,
        output [7:0] p, q, output [5:0] r);
        assign p = a * b - (a << b[1:0]); assign q = c * c + (c >>> 1) + a / {b[2:0], 1'b1};
        assign r = {a < b, c < 0, a == b, ^a, ~&b, a && !b}; endmodule""",
    "ranges": """module t(input [4:1] a, input [0:3] b, input a0, output [0:7] y, output z, k);
        assign y = {a[1], b[0], a[4:2], b[1:3]}; assign z = a0; assign k = 1; endmodule""",
    "gates": """module t(input a, b, c, output [5:0] y); wire n;
        nand (n, a, b, c); nor (y[0], n, a); xnor (y[1], a, b, c); buf (y[2], n); not (y[3], n);
        assign y[4] = a ? b : c, y[5] = a ~^ b; endmodule""",
    "cases": """module t(input [3:0] a, output reg [1:0] y, z); integer i;
        always @(a) casez (a) // synopsys parallel_case
          4'b1???: y = 3; 4'b?1??: y = 2; 4'b??1?: y = 1; default: y = 0; endcase
        always_comb begin z = 0; for (i = 0; i < 3; i = i + 1) z = z + a[i]; end endmodule""",
    "resets": """module t(input clk, rst, n, en, output reg [3:0] q, r, s);
        initial begin q = 9; r = 2; s = 0; end
        always @(posedge clk or posedge rst) if (rst) q <= 5; else if (en) q <= q + 1;
        always @(posedge clk or negedge n) if (!n) r <= 12; else r <= r ^ q;
        always @(posedge clk) if (rst & n) s <= 0; else s <= s + q; endmodule""",
    "falling": """module d #(parameter W = 1, S = 0)
        (input c, input [W-1:0] d, output reg [W-1:0] q = S);
        always @(negedge c) q <= d; endmodule
        module t(input [2:0] a, input clk, output [2:0] y, output z);
        d #(3, 5) u(clk, a + y, y); d v(.c(clk), .d(y[2]), .q(z)); endmodule""",
    "memory": """module t(input clk, we, input [1:0] a, b, input [3:0] d, output [3:0] y);
        reg [3:0] m [0:3]; initial $readmemh("start.hex", m);
        always @(posedge clk) if (we) m[a] <= d; assign y = m[b]; endmodule""",
}


def in_icarus(icarus, paths, circuit, rows, is_falling=False):
    """Each row's outputs, read just before its clock."""
    ports = [*circuit.input_groups.items(), *circuit.output_groups.items()]
    lines = ["module bench_; reg clk;"]
    for name, nets in ports:
        lines.append(
            f"{'reg' if name in circuit.input_groups else 'wire'} [{len(nets) - 1}:0] {name};"
        )
    joined = [name for name, _ in ports] + ["clk"] * bool(circuit.wiring.flip_flops)
    lines.append(f"{circuit.name} u({', '.join(f'.{name}({name})' for name in joined)});")
    shown = (
        f'"{" ".join(["%0d"] * len(circuit.output_groups))}", {", ".join(circuit.output_groups)}'
    )
    lines.append(f"initial begin clk = {int(is_falling)};")
    for row in rows:
        lines += [f"{name} = {value};" for name, value in row.items()]
        lines.append(f"#1 $display({shown}); clk = !clk; #1 clk = !clk; #1;")
    Path("bench_.v").write_text("\n".join([*lines, "end endmodule"]))
    subprocess.run(
        [icarus, "-g2012", "-s", "bench_", "-o", "b.vvp", "bench_.v", *paths], check=True
    )
    printed = subprocess.run(["vvp", "b.vvp"], check=True, capture_output=True, text=True).stdout
    return [dict(zip(circuit.output_groups, map(int, x.split()))) for x in printed.splitlines()]


@pytest.mark.parametrize("name", DESIGNS)
def test_designs_agree_with_icarus(icarus, brain, name):
    write(t_v=DESIGNS[name], start_hex="3 a\n7 f")
    circuit = open_circuit("t.v")
    rows = random_numbers(circuit, 300)
    assert not circuit.notes
    expected = in_icarus(icarus, ["t.v"], circuit, rows, is_falling=name == "falling")
    assert run_numbers(circuit, brain, rows) == expected


@pytest.mark.parametrize(
    "body", ["assign y = s ? b : a;", "reg r; always @* if (s) r = b; else r = a; assign y = r;"]
)
def test_a_multiplexer_gives_the_arm_that_is_selected(body):
    write(t_v=f"module t(input s, a, b, output y); {body} endmodule")
    rows = list(product((0, 1), repeat=3))
    assert read_circuit("t.v").run(None, rows).tolist() == [[b if s else a] for s, a, b in rows]


def test_a_risc_v_core_gives_the_numbers_that_icarus_does(samples, icarus, brain):
    from pythondata_cpu_picorv32 import data_location

    paths = [samples / "verilog/fib_soc.v", Path(data_location, "picorv32.v")]
    circuit, rows = open_circuit(paths), [{}] * 5001
    outputs = run_numbers(circuit, brain, rows)
    assert [outputs[500]["out"], outputs[5000]["out"]] == [317811, 1231425347]
    assert outputs == in_icarus(icarus, paths, circuit, rows)


def test_a_students_own_gates_and_names_are_kept(run):
    write(adder_v=ADDER, t_csv="a,b,cin,s,cout\n1,1,0,0,1\n1,1,1,1,1\n0,0,1,1,0")
    circuit = read_circuit("adder.v")
    kinds = {net: part.kind for net, part in circuit.netlist.parts.items() if part.kind != "not"}
    assert kinds == {"odd": "xor", "both": "and", "s": "xor", "passed": "and", "cout": "nand"}
    assert set(circuit.top.chip.instances) == {"first", "second"}
    run("circuit", "adder.v", "--against", "t.csv")
    text = run("circuit", "adder.v", "--against", "t.csv", "--epochs", 8, status=1).stdout
    assert "odd (adder.v, line 2), whose XOR" in text


def test_names_reach_yosys_as_data(brain):
    odd = Path("my work") / "a; tee -o made.txt help #é.v"
    odd.parent.mkdir()
    odd.write_text(
        '`include "size.vh"\nmodule m(input clk, output reg [`TOP:0] q = 6); \n'
        "always @(posedge clk) q <= q + 1; endmodule",
        "utf-16",
    )
    odd.with_name("size.vh").write_text("`define TOP 2")
    assert [row["q"] for row in run_numbers(read_circuit(odd), brain, [{}] * 3)] == [6, 7, 0]
    with pytest.raises(GatebrainError, match="Unknown module"):
        read_circuit(odd, top="m; tee -o made.txt help")
    write(e_v="module \\m;help (input a, output y); assign y = a; endmodule")
    with pytest.raises(GatebrainError, match="rename 'm;help'"):
        read_circuit("e.v")


def test_several_files_and_the_choice_of_top():
    write(
        a_v="module p(input a, output y); inner u(a, y); endmodule\n"
        "module q(input b, output y); assign y = b; endmodule",
        b_v="\nmodule inner(input a, output y);\n assign y = ~a endmodule",
    )
    with pytest.raises(GatebrainError, match=r"b.v, line 3: Yosys says: syntax error"):
        read_circuit(["a.v", "b.v"])
    with pytest.raises(GatebrainError, match=r"--top: p, q"):
        read_circuit("a.v")
    with pytest.raises(GatebrainError, match=r"a.v, line 1: there is no module 'inner'"):
        read_circuit("a.v", top="p")
    write(b_v="module inner(input a, output y); assign y = ~a; endmodule")
    assert read_circuit(["a.v", "b.v"], top="p").run(None, [[0]]).tolist() == [[1]]


def synthesised(path):
    """Yosys's own flat netlist, as Verilog, in which whatever is unknown is 0."""
    with open_workshop() as workshop:
        program = yosys.Yosys(yosys.installed_package(path), [path], workshop)
        program.run(
            "read_verilog -sv file0.txt; hierarchy -top t; proc; flatten; memory_collect",
            "memory_map; techmap; setundef -zero -undriven -init; opt_clean -purge",
            "write_verilog -noattr netlist.v",
        )
        write(netlist_v=program.written("netlist.v"))
    return ["netlist.v"]


SYNTHESISED = {
    "lists": """module t(input a, b, output reg [2:0] r, output reg y);
        always @* begin r[0] = a; r[1] = r[2]; r[2] = b; end always @(a) y = a & b; endmodule""",
    "latches": """module t(input [1:0] d, input open, shut, output reg [1:0] q, output reg r = 1);
        always @* if (open) q = d; always @* if (!shut) r = d[0]; endmodule""",
    "idle": """module t(input [1:0] a, output [3:0] y, output [1:0] z); wire w;
        assign y[0] = a[0] | w; bufif1 (y[2], a[0], a[1]); assign z = a[0] ? a : 2'bz; endmodule""",
    "blocking": """module t(input clk, a, output reg q, r);
        always @(posedge clk) q = a; always @(posedge clk) r <= q; endmodule""",
    "inner reset": """module s(input clk, n, output reg r); always @(posedge clk) r <= n; endmodule
        module t(input clk, n, output reg [2:0] q); wire r; s u(clk, n, r);
        always @(posedge clk, posedge r) if (r) q <= 5; else q <= q + 1; endmodule""",
    "counters": """module t(input clk, a, input [1:0] n, output reg [3:0] p, q); integer i;
        always @(posedge clk) if (a) for (i = 0; i < 4; i = i + 1) p[i] <= n == i;
        always @(posedge clk) if (!a) for (i = 0; i < 3; i = i + 1) q[i] <= p[i + 1]; endmodule""",
}


def random_design(seed):
    """Registers, a latch, a memory of any range, and cases in which some arms are idle."""
    rng, names = random.Random(seed), ["a", "b", "p", "q", "spare", "4'd5"]

    def value(depth=2):
        if not depth:
            return rng.choice(names)
        x, y, z = (value(depth - 1) for _ in range(3))
        operator = rng.choice(["+", "-", "*", "&", "|", "^", "<", "==", ">>", "<<", "&&"])
        return rng.choice([f"({x} {operator} {y})"] * 3 + [f"({x} ? {y} : {z})", f"(~{x})"])

    low = rng.randrange(9)
    lines = [
        "module t(input clk, rst, open, input [3:0] a, b, output reg [3:0] p, q, c, l,",
        f"output [3:0] w); wire [3:0] spare; reg [3:0] m [{low}:{low + 3}]; integer i;",
        f"initial for (i = 0; i < 3; i = i + 1) m[{low} + i] = i * {rng.randrange(16)};",
        f"always @(posedge clk) if ({value(1)}) m[{low} + b[1:0]] <= {value()};",
        f"assign w = m[{low} + a[1:0]];",
    ]
    names.append("w")
    arms = " ".join(f"{label}: c = {value()};" for label in rng.sample(range(4), 3))
    lines.append(f"always @(a) case (a[3:2]) {arms} default: c = 4'bz; endcase")
    names.append("c")
    lines += [
        f"always @(posedge clk) if ({value(1)}) p {rng.choice(['=', '<='])} {value()};",
        f"always @(posedge clk, posedge rst) if (rst) q <= {seed % 16}; else q <= {value()};",
        "always @* if (open) l = a ^ b; endmodule",
    ]
    return "\n".join(lines)


@pytest.mark.parametrize("name", [*SYNTHESISED, *range(12)])
def test_designs_agree_with_icarus_on_yosyss_netlist(icarus, brain, name):
    write(t_v=SYNTHESISED.get(name) or random_design(name))
    circuit = open_circuit("t.v")
    rows = random_numbers(circuit, 200)
    expected = in_icarus(icarus, synthesised(Path("t.v")), circuit, rows)
    assert run_numbers(circuit, brain, rows) == expected


# Each has its rows of inputs, its output y in each of them, and a piece of each note.
ORDINARY = {
    "a memory's initial values": (
        "(input [1:0] a, output reg [3:0] y); reg [3:0] m [0:3]; integer i;"
        "initial for (i = 0; i < 4; i = i + 1) m[i] = i * i; always @(a) y = m[a];",
        [3, 2], [9, 4], [],
    ),
    "a memory that starts at 1": (
        "(input c, input [2:0] a, output [2:0] y); reg [2:0] m [1:7];"
        "always @(posedge c) m[a] <= a; assign y = m[a];",
        [7, 1, 7, 1, 2], [0, 0, 7, 1, 0], ["starts at 0"],
    ),
    "ifs that cover every case": (
        "(input [1:0] a, output reg y);"
        "always @* if (a == 0) y = 1; else if (a == 1) y = 0; else if (a > 1) y = a[0];",
        [0, 1, 2, 3], [1, 0, 0, 1], [],
    ),
    "a latch": (
        "(input [1:0] a, output reg y); always @* if (a[1]) y = a[0];",
        [1, 3, 0, 2, 1], [0, 1, 1, 0, 0], ["'y' is a latch"],
    ),
    "an idle output": (
        "(input [1:0] a, output [1:0] y); assign y = a < 3 ? a + 1 : 2'bz;",
        [2, 3], [3, 0], ["idle output"],
    ),
    "an undriven output": (
        "(input a, output [1:0] y); assign y[1] = a;", [1], [2], ["nothing drives part of 'y'"],
    ),
    "a reset to a value that varies": (
        "(input c, input [2:0] a, output reg [1:0] y = 0); wire load = a[2];"
        "always @(posedge c, posedge load) if (load) y <= a[1:0]; else y <= y + 1;",
        [0, 6, 0, 0], [0, 2, 2, 3], [],
    ),
    "an open enable": (
        "(input a, output y); pass u(a, , y); endmodule module pass(input d, on, output q);"
        "assign q = on == 0 ? 0 : d;",
        [1, 0], [1, 0], ["'on' is left open, and is taken as 1"],
    ),
    "an open input": (
        "(input a, output y); both u(.d(a), .q(y)); endmodule module both(input d, e, output q);"
        "assign q = d ^ e;",
        [1, 0], [1, 0], ["'e' is left open, and is taken as 0"],
    ),
    "a test bench": (
        '(input a, output y); assign y = ~a; initial $monitor("a;", a); endmodule // module x;\n'
        'module tb(); reg a; t u(a); initial begin @(negedge a); $display("endmodule"); end',
        [0, 1], [1, 0], [],
    ),
    "a bench's clock generator": (
        "(input a, output y); assign y = ~a; endmodule\n"
        "module clock(output reg c = 0); always #5 c = ~c;",
        [0, 1], [1, 0], [],
    ),
    "a macro that prints": (
        "(input a, output y);\n`define SAY $display(a)\nassign y = ~(a); always @* `SAY;",
        [0, 1], [1, 0], [],
    ),
    "SystemVerilog's words as names": (
        "(input a, output y); wire\N{NO-BREAK SPACE}bit = ~a; assign y = bit;", [0, 1], [1, 0], [],
    ),
    "an inout that is only driven": (
        "(input a, inout y); assign y = ~a;", [0, 1], [1, 0], [],
    ),
    "an inverted clock": (
        "(input c, a, output reg y = 0); wire n = ~c; always @(posedge n) y <= a;",
        [1, 0, 0], [0, 1, 0], [],
    ),
    "CircuitVerse's flip-flop": (
        "(input c, a, output y); DflipFlop u(, y, c, a, , , ); endmodule "
        "module DflipFlop(output reg q, q_inv, input clk, d, a_rst, pre, en);"
        "always @(posedge clk, posedge a_rst) if (a_rst) {q, q_inv} <= {pre, ~pre};"
        "else if (en) {q, q_inv} <= {d, ~d};",
        [1, 0, 0], [1, 0, 1], ["starts at 0"],
    ),
    "Logisim's clock, in its shell": (
        "(input a, input [4:0] logisimClockTree0, output reg y = 0);"
        "always @(posedge logisimClockTree0[4]) if (logisimClockTree0[2]) y <= a; endmodule "
        "module logisimTopLevelShell(input c, output y); t CIRCUIT_0(c, {5{c}}, y);",
        [1, 0, 0], [0, 1, 0], [],
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", ORDINARY)
def test_a_design_is_the_circuit_that_synthesis_builds(name):
    text, inputs, outputs, pieces = ORDINARY[name]
    write(t_v=f"\nmodule t{text} endmodule")
    circuit = open_circuit("t.v")
    assert run_numbers(circuit, None, [{"a": a} for a in inputs]) == [{"y": y} for y in outputs]
    notes = [note for note in circuit.notes if "feedback loop" not in note]
    assert bool(circuit.wiring.loops) == (name == "a latch")
    for note, piece in zip(notes, pieces, strict=True):
        assert note.startswith("t.v, line 2: ") and piece in note


REFUSED = {
    "several clocks": "always @(posedge c) q <= a; always @(posedge b) r <= a;",
    "both edges": "always @(posedge c) q <= a; always @(negedge c) r <= a;",
    "made inside": "always @(posedge c) q <= ~q; always @(posedge q) r <= ~r;",
    "also used as data": "always @(posedge c) q <= a; assign y = c & a;",
    "the flip-flop that it resets": "wire full = q & r;"
    "always @(posedge c, posedge full) if (full) {q, r} <= 0; else {q, r} <= {q, r} + 1;",
    "contains itself": "t u(a, b, c, y, q, r);",
    "Unknown port 'd'": "t u(.d(a));",
    "Only a simulator": "initial forever #5 q = ~q;",
    "shared bus": "assign y = a ? b : 1'bz; assign y = a ? 1'bz : c;",
    "is an inout": "p u(a, y); endmodule module p(input a, inout w); assign w = a ? 1 : 1'bz;",
    "driven from two": "always @(posedge c) q <= a; always @(posedge c) q <= b;",
    "non-synthesizable event list": "always @(posedge c or a) q <= b;",
    "Multiple edge sensitive": "always @(posedge c, posedge a) q <= b;",
    "Cell arrays": "nand g[1:0]({q, r}, a, b);",
    "Can not open file 'no.hex'": 'reg m [0:1]; initial $readmemh("no.hex", m); assign y = m[a];',
    "not from transistors": "pmos (y, a, b);",
    "needs a name": "flip(a, y);",
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_cannot_be_built_is_refused_with_its_cause_and_line(message):
    body = REFUSED[message]
    output = "output y," if re.search(r"\by\b", body) else ""
    write(t_v=f"\nmodule t(input a, b, c, {output} output reg q, r); {body} endmodule")
    with pytest.raises(GatebrainError, match=f"t.v, line 2: .*{message}"):
        read_circuit("t.v")


@pytest.mark.parametrize("line", ["wire bit;", "always_comb begin end"])
def test_a_syntax_error_is_found_in_either_language(line):
    write(t_v=f"module t(input a, output y);\n{line}\nassign y = ;\nendmodule")
    with pytest.raises(GatebrainError, match="line 3: Yosys says: syntax error"):
        read_circuit("t.v")


def test_blif_may_have_comments_and_no_end():
    write(t_blif=".model t # top\n.inputs d\n.outputs q\n.latch d q 1 #high")
    assert open_circuit("t.blif").run(None, [[0], [0]]).tolist() == [[1], [0]]


def test_a_flip_flop_with_a_set_and_a_reset_as_logisim_exports_it(icarus, brain):
    write(
        t_v="""module t(input clk, reset, preset, d, output q); parameter invert = 0;
        reg held = 0; assign q = held; wire tick = (invert == 0) ? clk : ~clk;
        always @(posedge reset or posedge preset or posedge tick)
          if (reset) held <= 0; else if (preset) held <= 1; else held <= d; endmodule"""
    )
    circuit = open_circuit("t.v")
    rows = [row for row in random_numbers(circuit, 200) if not (row["reset"] and row["preset"])]
    rows.append({"reset": 1, "preset": 1, "d": 1})
    assert run_numbers(circuit, brain, rows) == in_icarus(icarus, ["t.v"], circuit, rows)


def test_what_a_simulator_would_show_otherwise_is_said():
    write(
        t_v="""module t(input c, input [2:0] a, output [2:0] x, output z, output reg q);
        always @(posedge c) q <= a[0];
        assign x = a[0] ? 3'bx : a;
        assign #5 z = a[1]; endmodule"""
    )
    notes = sorted(open_circuit("t.v").notes)
    causes = ["no initial value", "x is taken as 0", "delays"]
    assert len(notes) == len(causes)
    for line, (note, cause) in enumerate(zip(notes, causes), 2):
        assert f"line {line}:" in note and cause in note


def test_a_feedback_loop_is_mentioned_and_an_error_in_blif_has_its_file():
    write(
        t_v="module t(input s, r, output q, n);\nnor (q, r, n); nor (n, s, q); endmodule",
        a_blif=".model a\n.inputs x\n.outputs y\n.subckt b x=x y=y\n.end",
        b_blif=".model b\n.inputs x\n.oops",
    )
    with pytest.warns(UserWarning, match="line 2: this feedback loop"):
        assert read_circuit("t.v").run(None, [[1, 0], [0, 0]]).tolist() == [[1, 0], [1, 0]]
    with pytest.raises(GatebrainError, match=r"b.blif, line 3"):
        read_circuit(["a.blif", "b.blif"])


def test_limits(monkeypatch):
    write(
        big_v="module m(input [1999:0] a, b, output [3999:0] y); assign y = a * b; endmodule",
        loop_v="module m(input a, output reg y); integer i;"
        "always @* for (i = 0; i < 1; i = i * 2) y = a; endmodule",
    )
    with pytest.raises(GatebrainError, match="limit of 1,000,000"):
        read_circuit("big.v")
    monkeypatch.setattr(yosys, "SECONDS", 1)
    with pytest.raises(GatebrainError, match="did not finish within 1 second"):
        read_circuit("loop.v")
    monkeypatch.setattr(yosys, "SECONDS", 20)
    monkeypatch.setattr(yosys, "MEGABYTES", 120)
    with pytest.raises(GatebrainError, match="needed more than 120 MB"):
        read_circuit("loop.v")
    monkeypatch.setattr(yosys, "find_spec", lambda name: None)
    with pytest.raises(GatebrainError, match=r"needs Yosys.*\.\[verilog\]"):
        read_circuit("big.v")


def test_blif(brain):
    write(
        m_blif=""".model count.2
        .inputs en a[0] a[1]
        .outputs q0 q1 none all
        .latch d0 q0 1
        .latch d1 q1 0
        .names en q0 d0
        01 1
        10 1
        .subckt flip x=q1 y=q0 z=en o=d1
        .names a[0] a[1] none
        1- 0
        -1 0
        .names all
        1
        .end
        .model flip
        .inputs x y z
        .outputs o
        .names x y z o
        011 1
        10- 1
        1-0 1
        .end""".replace("    ", "")
    )
    rows = [{"en": en, "a": a} for en, a in zip([1, 1, 0, 1, 1], [0, 1, 2, 3, 0])]
    outputs = run_numbers(open_circuit("m.blif"), brain, rows)
    assert [list(row.values()) for row in outputs] == [
        [q, row["a"] == 0, 1] for q, row in zip([1, 2, 3, 3, 0], rows)
    ]


@pytest.mark.parametrize("name", ["c17.numeric", "c432", "s27"])
def test_the_blif_that_abc_writes(samples, abc, brain, name):
    path = samples / "bench" / f"{name}.bench"
    subprocess.run([abc, "-q", f"read_bench {path}; write_blif w.blif"], check=True)
    original, written = read_circuit(path), open_circuit("w.blif")
    assert (written.inputs, written.outputs) == (original.inputs, original.outputs)
    rows = [[n >> k & 1 for k in range(len(original.inputs))] for n in range(0, 7**13, 7**11 + 5)]
    assert (written.run(brain, rows) == original.run(None, rows)).all()
