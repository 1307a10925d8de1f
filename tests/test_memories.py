"""Memory blocks, against a plain array, the same memory made of gates, and Icarus."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import run_numbers, write
from hypothesis import given
from hypothesis import strategies as st

import gatebrain
from gatebrain import Circuit, GatebrainError, read_circuit
from gatebrain.circuits.checking import check
from gatebrain.circuits.engines import reference
from gatebrain.circuits.engines.clocking import ClockedGates
from gatebrain.circuits.engines.digital import DigitalGates
from gatebrain.circuits.engines.levels import LevelGates
from gatebrain.circuits.engines.memories import WORD
from gatebrain.circuits.engines.simulator import IDEAL, Mode, Simulator
from gatebrain.circuits.formats.hdl_writing import hdl_texts
from gatebrain.circuits.judging import rests_on_open_pin
from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.model.chips import built_in_chip
from gatebrain.circuits.reading import open_circuit
from gatebrain.circuits.workbench.contents import contents
from gatebrain.circuits.workbench.loading import Document, blank_circuit, load
from gatebrain.circuits.workbench.state import Workbench
from gatebrain.ui.palette import DARK

ANY_GATES = st.tuples(*[st.tuples(*[st.integers(0, 1)] * 4)] * 6)
# One block addresses another, and both are written with what is read.
CHAIN = """CHIP Chain { IN in[16], load, address[6]; OUT out[16], far[16]; PARTS:
    RAM512(in=mixed, load=other, address[0..1]=low, address[8]=load, out=far);
    RAM64(in=in, load=load, address=address, out=out, out=word, out[0..1]=low);
    Not(in=load, out=other); Xor16(a=word, b=last, out=mixed); DFF16(in=in, out=last); }"""
# It counts in a word of memory, and a ROM says which.
TALLY = """CHIP Tally { PARTS:
    PC(inc=true, out[0..2]=step); ROM32K(address[0..2]=step, out[0..5]=where);
    RAM64(address=where, in=more, load=true, out=count); Inc16(in=count, out=more); }"""


@pytest.fixture(scope="module")
def untrained():
    return gatebrain.train(epochs=1)


def design(text):
    name = text.split()[1]
    Path(f"{name}.hdl").write_text(text)
    return open_circuit(f"{name}.hdl")


def own_ram(name, part, bits, ways=8):
    """A RAM made of smaller ones. Unlike the usual one, its lowest bits choose among them."""
    low, pins = ways.bit_length() - 1, "abcdefgh"[:ways]
    rest = f"address=address[{low}..{bits - 1}], " * (bits > low)
    Path(f"{name}.hdl").write_text(
        f"""CHIP {name} {{ IN in[16], load, address[{bits}]; OUT out[16]; PARTS:
        DMux{ways}Way(in=load, sel=address[0..{low - 1}], {", ".join(f"{p}=l{p}" for p in pins)});
        {"".join(f"{part}(in=in, load=l{p}, {rest}out={p});" for p in pins)}
        Mux{ways}Way16({"".join(f"{p}={p}, " for p in pins)}sel=address[0..{low - 1}], out=out);
        }}"""
    )


def traffic(bits, count=200):
    """Rows that come back to a few addresses, which differ in one bit or in many."""
    rng = np.random.default_rng(bits)
    places = [0, 2**bits - 1, *(2**bit for bit in range(bits))]
    columns = rng.integers(0, 2**16, count), rng.integers(0, 2, count), rng.choice(places, count)
    return [dict(zip(("in", "load", "address"), map(int, row))) for row in zip(*columns)]


def as_an_array(rows):
    words = [0] * 2**14
    for row in rows:
        yield {"out": words[row["address"]]}
        if row["load"]:
            words[row["address"]] = row["in"]


def as_bits(circuit, rows):
    pins = circuit.input_groups.items()
    bits = [[row[pin] >> n & 1 for pin, nets in pins for n in range(len(nets))] for row in rows]
    return np.array(bits, np.uint8)


@pytest.mark.parametrize("name", ["RAM64", "RAM512", "RAM4K", "RAM16K", "Screen"])
def test_a_built_in_memory_is_an_array(brain, name):
    circuit = Circuit(built_in_chip(name))
    rows = traffic(len(circuit.input_groups["address"]))
    assert circuit.gates == 0
    assert run_numbers(circuit, brain, rows) == list(as_an_array(rows))


def test_a_block_does_what_the_same_memory_of_gates_does(brain):
    own_ram("RAM64", "RAM8", 6)
    gates, block, rows = read_circuit("RAM64.hdl"), Circuit(built_in_chip("RAM64")), traffic(6)
    assert len(gates.wiring.flip_flops) == 1024
    assert run_numbers(block, brain, rows) == run_numbers(gates, brain, rows)


@given(ANY_GATES)
def test_the_engines_agree_with_the_reference_for_any_gates(truths):
    circuit = design(CHAIN)
    rows, wiring = as_bits(circuit, traffic(6, 40)), circuit.wiring
    simulator = Simulator(wiring, None, Mode(), wiring.outputs)
    simulator.truths, start = truths, simulator.first_memory()
    clocked = ClockedGates(wiring, truths, wiring.outputs)
    expected = reference.run(wiring, truths, rows.tolist())
    for run in (simulator.run, clocked):
        first, state = run(rows[:20], start)
        assert first.tolist() + run(rows[20:], state)[0].tolist() == expected
    assert not start.words.any()

    rng, every = np.random.default_rng(0), range(wiring.wires)
    words, held = rng.integers(0, 2**16, wiring.words).astype(WORD), [1, 0] * 8
    wires = [reference.settle(wiring, truths, row, held, words.tolist()) for row in rows.tolist()]
    sources = np.hstack([rows, np.tile(np.uint8(held), (len(rows), 1))])
    assert DigitalGates(wiring, truths, every)(sources, words).tolist() == wires
    assert LevelGates(wiring, truths, every)(sources[:1], words).tolist() == wires[:1]


def test_analog_gates_read_and_write_blocks(brain):
    circuit = design(CHAIN)
    rows = as_bits(circuit, traffic(6))
    expected = reference.run(circuit.wiring, IDEAL, rows.tolist())
    assert circuit.run(brain, rows, noise=0.01).tolist() == expected


def test_chained_blocks_agree_with_icarus(brain, icarus):
    rows = traffic(6)
    steps = (f"step({row['in']}, {row['load']}, {row['address']});" for row in rows)
    write(
        bench_v=f"""module bench; reg [15:0] one [0:63], two [0:511], last = 0, word; integer n;
        task step(input [15:0] in, input load, input [5:0] address); begin
            word = one[address]; n = {{load, 6'b0, word[1:0]}}; $display("%0d %0d", word, two[n]);
            if (load) one[address] = in; else two[n] = word ^ last;
            last = in; end endtask
        initial begin for (n = 0; n < 512; n = n + 1) begin one[n % 64] = 0; two[n] = 0; end
        {" ".join(steps)} end endmodule"""
    )
    subprocess.run(["iverilog", "-o", "bench", "bench.v"], check=True)
    printed = subprocess.run(["vvp", "bench"], capture_output=True, text=True).stdout
    got = run_numbers(design(CHAIN), brain, rows)
    assert [f"{row['out']} {row['far']}" for row in got] == printed.splitlines()


def test_a_loop_through_a_block_settles(brain):
    circuit = design("CHIP Chase { OUT out[6]; PARTS: RAM64(address=out, out[0..5]=out); }")
    live = LiveCircuit(circuit, brain, Mode())
    live.fill("RAM64", [3, 0, 2, 2])
    assert live.reading(circuit.outputs) == (2, 2)
    live.hold("RAM64", 2, 0)
    assert live.oscillation


def test_a_design_with_no_outputs_runs_from_its_rom(brain, untrained):
    live = LiveCircuit(design(TALLY), untrained, Mode())
    live.fill("ROM32K", [5, 5, 9])
    live.run(10)
    live.use(brain, Mode())
    live.restart()
    assert not live.words("RAM64").any()
    live.run(800)
    assert [live.held("RAM64", n) for n in (0, 5, 9)] == [(500, 500), (200, 200), (100, 100)]
    assert live.held("PC") == (800, 800)
    count = [f"count[{n}]" for n in range(16)]
    assert (live.trace(count, range(792, 795))[0] @ 2 ** np.arange(16)).tolist() == [198, 199, 99]


def test_a_wrong_gate_is_blamed_for_what_it_stored(untrained):
    text = """CHIP Top { IN in[16], load; OUT out[16]; PARTS:
        Xor16(a=in, b=true, out=x); RAM64(in=x, load=load, out=out); }"""
    circuit = design(text)
    live = LiveCircuit(circuit, untrained, Mode(), {"load": 1, "in0": 1})
    assert live.is_right
    live.run(20)
    live.set({"load": 0})
    ours, ideal = live.held("RAM64")
    assert ours != ideal == 2**16 - 2
    assert not live.is_right and live.fault.gate == "XOR"
    assert f"✗ not {ideal}" in contents(live, "RAM64/", 0, 8, DARK).plain


def test_a_wrong_gate_is_found_behind_an_address(untrained):
    text = """CHIP Top { IN a[6]; OUT out[16]; PARTS:
        Xor6(a=a, b=true, out=x); ROM32K(address[0..5]=x, out=out); }"""
    live = LiveCircuit(design(text), untrained, Mode(), {"a0": 1})
    live.fill("ROM32K", range(64))
    assert not live.is_right and live.fault.gate == "XOR"


def test_a_check_sees_gates_that_only_feed_a_block(brain, untrained):
    circuit = design("CHIP Top { PARTS: RAM64(in=x, load=true, out=y); Not16(in=y, out=x); }")
    assert check(circuit, brain, Mode())[:3] == (True, 2**16, 0)
    assert check(circuit, untrained, Mode()).mismatches


def test_an_open_write_pin_is_a_doubt():
    text = "CHIP Top { IN a[6]; OUT y[16]; PARTS: RAM64(address=a, load=true, out=y); }"
    assert rests_on_open_pin(design(text))


def test_a_word_is_held_from_the_first_half_of_a_clock(brain):
    live = LiveCircuit(design(TALLY), brain, Mode())
    live.hold("PC", 0, -2)
    sampled = live.sample()
    live.hold("RAM64", 7, 70)
    assert live.held("PC") == (2**16 - 1,) * 2
    live.clock(sampled)
    assert live.words("RAM64")[:8].tolist() == [1, 0, 0, 0, 0, 0, 0, 70]


@pytest.mark.parametrize(
    ("name", "part", "bits"), [("RAM8", "Register", 3), ("RAM4K", "RAM512", 12)]
)
def test_words_are_found_in_a_students_own_memory(brain, name, part, bits):
    own_ram(name, part, bits)
    circuit = read_circuit(f"{name}.hdl")
    live = LiveCircuit(circuit, brain, Mode())
    live.hold(name, 6, 1234)
    live.set({"address1": 1, "address2": 1})
    assert live.reading(circuit.outputs) == (1234, 1234)
    live.set({"address0": 1, "in3": 1, "load": 1})
    live.clock()
    assert [live.held(name, n)[0] for n in range(8)] == [0] * 6 + [1234, 8]


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda live: live.held("Screen"), "no part called 'Screen'"),
        (lambda live: live.held("RAM64", 64), "there is no RAM64"),
        (lambda live: live.held("RAM64", -1), "there is no RAM64"),
        (lambda live: live.held("Inc16"), "cannot be found"),
        (lambda live: live.hold("PC", 0, 2**16), "does not fit"),
        (lambda live: live.words("PC"), "not one array"),
        (lambda live: live.fill("RAM64", [0] * 65), "holds 64 words"),
        (lambda live: live.fill("RAM64", [2**16]), "16 bits"),
    ],
)
def test_what_cannot_be_held_is_refused(brain, ask, cause):
    live = LiveCircuit(design(TALLY), brain, Mode())
    assert live.circuit.has_part("ROM32K") and not live.circuit.has_part("Screen")
    with pytest.raises(GatebrainError, match=cause):
        ask(live)


def test_the_lowest_own_memory_gives_way_to_a_block(brain):
    own_ram("RAM64", "RAM8", 6)
    own_ram("RAM512", "RAM64", 9)
    own_ram("RAM4K", "RAM512", 12)
    own_ram("RAM16K", "RAM4K", 14, ways=4)
    assert not read_circuit("RAM64.hdl").wiring.blocks
    with pytest.warns(UserWarning, match="Built-in memory stands in for RAM64.hdl, since RAM16K"):
        circuit = read_circuit("RAM16K.hdl")
    assert len(circuit.wiring.blocks) == 256
    assert run_numbers(circuit, brain, traffic(14)) == list(as_an_array(traffic(14)))


def test_too_much_memory_is_refused():
    with pytest.raises(GatebrainError, match="words of memory"):
        design(f"CHIP Top {{ OUT y; PARTS: {'ROM32K();' * 33} }}")


def test_blocks_are_written_as_hdl_even_beside_a_namesake(brain):
    circuit = design(CHAIN)
    own_ram("RAM64", "Register", 3)
    for name, text in hdl_texts(circuit.top.chip, "Copy", ["RAM64"]).items():
        Path(f"{name}.hdl").write_text(text)
    rows = traffic(6)
    assert run_numbers(read_circuit("Copy.hdl"), brain, rows) == run_numbers(circuit, brain, rows)


def test_builtin_goes_by_the_chips_name():
    circuit = design("CHIP And16 { IN a[16], b[16]; OUT out[16]; BUILTIN And; }")
    assert run_numbers(circuit, None, [{"a": 6, "b": 3}]) == [{"out": 2}]


def test_a_chip_that_is_emptied_from_inside_stays_the_users_own(brain):
    write(Not_hdl="CHIP Not { IN in; OUT out; PARTS: Nand(a=in, b=in, out=out); }")
    design("CHIP Top { IN a; OUT y; PARTS: Not(in=a, out=y); }")
    bench = Workbench(blank_circuit(""), brain)
    bench.open(load(Document((Path("Top.hdl").absolute(),)), bench.files))
    bench.enter(0)
    bench.rewrite(bench.path, "CHIP Not { IN in; OUT out; PARTS: }")
    assert bench.path.name == "Not.hdl" and bench.live.outputs == {"y": 0}
