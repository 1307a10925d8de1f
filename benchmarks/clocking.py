"""Clocked circuits, beside Icarus Verilog."""

import shutil
import subprocess
from functools import partial
from pathlib import Path

import numpy as np
from measuring import SAMPLES, Row, call, command, race, sample

import gatebrain
from gatebrain.circuits.reading import open_circuit
from gatebrain.tables.gates import GATES

COUNTER = """module counter(input clk, EN, output reg [7:0] out = 0);
always @(posedge clk) if (EN) out <= out + 1; endmodule"""
# A random number generator, in which about half of the wires change at every clock.
BUSY = """module busy(input clk, output reg [31:0] out = 12345);
always @(posedge clk) out <= out * (out >> 7 | 1) + (out >> 16) + 1013904223; endmodule"""


def _bench(wires, outputs, clocks):
    return f"""module bench; reg clk = 0; {wires}
    initial begin repeat ({clocks}) begin #1 clk = 1; #1 clk = 0; end
    $display("%0d", {outputs}); end endmodule"""


def _as_gates(circuit, clocks, waits):
    """Our own netlist. With `waits`, a flip-flop sleeps until its input differs from it."""
    wiring = circuit.wiring
    lines = ["wire w0 = 0, w1 = 1;", *(f"reg w{2 + n} = 1;" for n in range(wiring.inputs))]
    flip_flops = list(enumerate(wiring.next_memory, 2 + wiring.inputs))
    lines += [f"reg w{q} = {start};" for (q, _), start in zip(flip_flops, wiring.first_memory)]
    lines += [f"wire w{n};" for n in range(wiring.first_gate, wiring.wires)]
    for n, (opcode, a, b, _) in enumerate(wiring.operations, wiring.first_gate):
        lines.append(f"{GATES[opcode].name}(w{n}, w{a}, w{b});")
    if waits:
        for q, d in flip_flops:
            lines.append(f"always begin wait (w{q} !== w{d}); @(posedge clk) w{q} <= w{d}; end")
    else:
        lines += ["always @(posedge clk) begin", *(f"w{q} <= w{d};" for q, d in flip_flops), "end"]
    outputs = ", ".join(f"w{wire}" for wire in reversed(wiring.outputs))
    return _bench("\n".join(lines), f"{{{outputs}}}", clocks)


def _compiled(name, bench, expected, *paths):
    Path(f"{name}.v").write_text(bench)
    subprocess.run(["iverilog", "-s", "bench", "-o", name, f"{name}.v", *paths], check=True)

    def run():
        assert int(subprocess.run(["vvp", name], capture_output=True).stdout) == expected

    return run


def _designs():
    Path("counter.v").write_text(COUNTER)
    Path("busy.v").write_text(BUSY)
    yield "counter:8", "counter", ["counter.v"], 1_000_001
    yield ["busy.v"], "busy", ["busy.v"], 10_000
    if SAMPLES:
        from pythondata_cpu_picorv32 import data_location

        paths = [sample("verilog/fib_soc.v"), Path(data_location, "picorv32.v")]
        yield paths, "fib_soc", paths, 10_000


def digital():
    brain = gatebrain.train()
    for source, top, paths, clocks in _designs() if shutil.which("iverilog") else ():
        circuit = open_circuit(source)
        ours = partial(circuit.run, brain, np.ones((clocks + 1, len(circuit.inputs)), np.uint8))
        expected = int(ours()[-1] @ 2 ** np.arange(len(circuit.outputs)))
        enable = ".EN(1'b1), " if circuit.inputs else ""
        wires = f"wire [{len(circuit.outputs) - 1}:0] out; {top} u({enable}.clk(clk), .out(out));"
        seconds, plain, waiting, original = race(
            ours,
            _compiled("plain", _as_gates(circuit, clocks, False), expected),
            _compiled("waiting", _as_gates(circuit, clocks, True), expected),
            _compiled("original", _bench(wires, "out", clocks), expected, *paths),
            repeats=3,
        )
        feature = f"Clock `{top}` ({len(circuit.wiring.operations):,} gates) {clocks:,} times"
        yield Row(feature, "Python", seconds, None, "Icarus, same gates", min(plain, waiting), 2)
        yield Row(feature, "Python", seconds, None, "Icarus, original Verilog", original)
        if top == "fib_soc":
            arguments = ("circuit", *paths, "--clocks", 5000)
            yield command("Read `fib_soc` and clock it 5,000 times", *arguments, repeats=1)


def analog():
    brain, computer = gatebrain.train(recipe="robust"), open_circuit("computer")
    run = partial(computer.run, brain, np.zeros((1000, 0)), noise=0.2)
    feature = f"Clock `computer` ({len(computer.wiring.operations)} gates) 1,000 times, analog"
    yield call(feature, run, repeats=3)
    if SAMPLES:
        files = (sample("hdl/CPU.hdl"), "--against", sample("hdl/CPU-external.cmp"))
        yield command("`circuit CPU.hdl --against`", "circuit", *files, repeats=3)
