"""Clocked circuits, beside Icarus Verilog."""

import shutil
import subprocess
from functools import partial
from pathlib import Path

import numpy as np
from measuring import SAMPLES, Row, call, command, race, sample

import gatebrain
from gatebrain.circuits.engines.simulator import Mode
from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.reading import open_circuit
from gatebrain.tables.gates import GATES

COUNTER = """module counter(input clk, EN, output reg [7:0] out = 0);
always @(posedge clk) if (EN) out <= out + 1; endmodule"""
# A random number generator, in which about half of the wires change at every clock.
BUSY = """module busy(input clk, output reg [31:0] out = 12345);
always @(posedge clk) out <= out * (out >> 7 | 1) + (out >> 16) + 1013904223; endmodule"""
# A program for the Hack computer, which goes round its memory and never stops.
SUMS = [
    0,  # @0
    0b1111110111011000,  # MD=M+1
    16383,  # @16383
    0b1110000000100000,  # A=D&A
    0b1111000010011000,  # MD=D+M
    1,  # @1
    0b1111000010011000,  # MD=D+M
    0,  # @0
    0b1110101010000111,  # 0;JMP
]


def _bench(wires, outputs, clocks):
    return f"""module bench; reg clk = 0; {wires}
    initial begin repeat ({clocks}) begin #1 clk = 1; #1 clk = 0; end
    $display("%0d", {outputs}); end endmodule"""


def _bus(wires):
    return "{" + ", ".join(f"w{wire}" for wire in reversed(wires)) + "}" if wires else "0"


def _as_array(name, block, words):
    word = f"{name}[{_bus(block.address)}]"
    Path(f"{name}.hex").write_text("".join(f"{value:x}\n" for value in words))
    yield f'reg [15:0] {name} [0:{len(words) - 1}]; initial $readmemh("{name}.hex", {name});'
    yield f"assign {_bus(block.out)} = {word};"
    if block.load is not None:
        yield f"always @(posedge clk) if (w{block.load}) {word} <= {_bus(block.data)};"


def _as_gates(circuit, clocks, waits, level=1, words=(), shown=()):
    """Our own netlist. With `waits`, a flip-flop sleeps until its input differs from it.

    Every input is at `level`. It prints the wires `shown`, or else the outputs.
    """
    wiring = circuit.wiring
    lines = ["wire w0 = 0, w1 = 1;", *(f"reg w{2 + n} = {level};" for n in range(wiring.inputs))]
    flip_flops = list(enumerate(wiring.next_memory, 2 + wiring.inputs))
    lines += [f"reg w{q} = {start};" for (q, _), start in zip(flip_flops, wiring.first_memory)]
    lines += [f"wire w{n};" for n in range(wiring.first_read, wiring.wires)]
    for n, block in enumerate(wiring.blocks.values()):
        lines += _as_array(f"m{n}", block, words[block.span])
    for n, (opcode, a, b, _) in enumerate(wiring.operations, wiring.first_gate):
        lines.append(f"{GATES[opcode].name}(w{n}, w{a}, w{b});")
    if waits:
        for q, d in flip_flops:
            lines.append(f"always begin wait (w{q} !== w{d}); @(posedge clk) w{q} <= w{d}; end")
    else:
        lines += ["always @(posedge clk) begin", *(f"w{q} <= w{d};" for q, d in flip_flops), "end"]
    return _bench("\n".join(lines), _bus(shown or wiring.outputs), clocks)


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


def _run_program(circuit, brain, clocks):
    live = LiveCircuit(circuit, brain, Mode())
    live.fill("ROM32K", SUMS)
    live.run(clocks)
    return live


def hack():
    """A student's Computer, with the built-in RAM16K and then with their own."""
    if not (SAMPLES and shutil.which("iverilog")):
        return
    brain, computer = gatebrain.train(), sample("hack/05/Computer.hdl")
    designs = {"": ([computer], 30_000)}
    designs[", own RAM16K"] = [computer, sample("hack/03/RAM16K.hdl")], 10_000
    for name, (paths, clocks) in designs.items():
        circuit = open_circuit(paths)
        ours = partial(_run_program, circuit, brain, clocks)
        words = np.zeros(circuit.wiring.words, int)
        words[circuit.block("ROM32K").span][: len(SUMS)] = SUMS
        shown = [2 + circuit.wiring.inputs + cell.bit for cell in circuit.cells("DRegister", 0)]
        expected, _ = ours().held("DRegister")
        benches = (_as_gates(circuit, clocks, waits, 0, words, shown) for waits in (False, True))
        peers = [_compiled(f"hack{n}", bench, expected) for n, bench in enumerate(benches)]
        seconds, *theirs = race(ours, *peers, repeats=3)
        feature = f"Clock Hack's `Computer`{name} ({circuit.gates:,} gates) {clocks:,} times"
        yield Row(feature, "Python", seconds, None, "Icarus, same gates", min(theirs), 2)
    files = (sample("hack/03/RAM16K.hdl"), "--against", sample("hack/03/RAM16K.cmp"))
    peer = {"peer": "`circuit half-adder`", "against": ("-m", "gatebrain", "circuit", "half-adder")}
    yield command("`circuit RAM16K.hdl --against`", "circuit", *files, **peer, goal=1 / 3)


def analog():
    brain, computer = gatebrain.train(recipe="robust"), open_circuit("computer")
    run = partial(computer.run, brain, np.zeros((1000, 0)), noise=0.2)
    feature = f"Clock `computer` ({len(computer.wiring.operations)} gates) 1,000 times, analog"
    yield call(feature, run, repeats=3)
    if SAMPLES:
        files = (sample("hdl/CPU.hdl"), "--against", sample("hdl/CPU-external.cmp"))
        yield command("`circuit CPU.hdl --against`", "circuit", *files, repeats=3)
