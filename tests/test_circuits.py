import re
import subprocess
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gatebrain
from gatebrain import Circuit, GatebrainError, read_circuit
from gatebrain.circuits.checking import check
from gatebrain.circuits.engines import reference
from gatebrain.circuits.engines.clocking import ClockedGates
from gatebrain.circuits.engines.digital import DigitalGates
from gatebrain.circuits.engines.levels import LevelGates
from gatebrain.circuits.engines.memories import State
from gatebrain.circuits.engines.simulator import IDEAL, Mode
from gatebrain.circuits.live import LiveCircuit


def random_rows(circuit, count=300):
    return np.random.default_rng(0).integers(0, 2, (count, len(circuit.inputs)))


def number(bits):
    return bits.astype(object) @ (2 ** np.arange(bits.shape[1], dtype=object))


@pytest.mark.parametrize("bits", [1, 2, 3, 16])
def test_arithmetic(brain, bits):
    rows = random_rows(read_circuit(f"adder:{bits}"))
    rows[0] = 1
    a, b = number(rows[:, :bits]), number(rows[:, bits:])
    assert (number(read_circuit(f"adder:{bits}").run(brain, rows)) == a + b).all()
    assert (number(read_circuit(f"multiplier:{bits}").run(brain, rows)) == a * b).all()
    assert ([a < b, a == b, a > b] == read_circuit(f"comparator:{bits}").run(brain, rows).T).all()


@pytest.mark.parametrize(
    ("circuit", "table"),
    [
        ("half-adder",) * 2,
        ("full-adder",) * 2,
        ("multiplexer",) * 2,
        ("xor-from-nands", "xor"),
        ("n1 = !a | b & 1; y = n1; z = n1 xnor a; w = a",) * 2,
    ],
)
def test_circuits_match_their_tables(brain, circuit, table):
    table = gatebrain.read_table(table)
    assert np.array_equal(read_circuit(circuit).run(brain, table.inputs), table.targets)


def test_wide_gates_and_odd_netlists(brain):
    kinds = ["and", "NAND", "Or", "nor", "xor", "xnor"]
    text = "".join(
        f"OUTPUT({n})\r\n{n} = {kind}(a, b,c, d, e, e)\n" for n, kind in enumerate(kinds)
    )
    text += (
        "".join(f"input( {net} ) # port\n" for net in "abcde")
        + "OUTPUT(a)\nOUTPUT(y)\ny = BUFF(z)\nz = NOT(b)"
    )
    rows = np.array(list(product((0, 1), repeat=5)))
    every, some, odd = rows.all(1), rows.any(1), rows[:, :4].sum(1) % 2 == 1
    expected = [every, ~every, some, ~some, odd, ~odd, rows[:, 0], 1 - rows[:, 1]]
    assert np.array_equal(Circuit(text).run(brain, rows).T, expected)


ANY_GATES = st.lists(st.tuples(*[st.integers(0, 1)] * 4), min_size=6, max_size=6)


def test_the_reference_simulator_adds_counts_and_latches():
    def outputs(name, rows):
        return reference.run(read_circuit(name).wiring, IDEAL, rows)

    rows = list(product((0, 1), repeat=3))
    assert outputs("full-adder", rows) == [[sum(row) % 2, sum(row) // 2] for row in rows]
    assert outputs("counter:2", [[1]] * 5) == [[0, 0], [1, 0], [0, 1], [1, 1], [0, 0]]
    assert [q for q, _ in outputs("sr-latch", [[1, 0], [0, 0], [0, 1], [0, 0]])] == [1, 1, 0, 0]


@given(ANY_GATES, st.integers(1, 200))
def test_packed_words_and_levels_agree_with_the_reference_for_any_gates(truths, count):
    circuit = read_circuit("p = a^b | !c & (a nor d); q = (p xnor c) nand (b & b); r = q | !p | 0")
    rows, wiring = random_rows(circuit, count), circuit.wiring
    wires = np.array([reference.settle(wiring, truths, row, [], []) for row in rows.tolist()])
    for wanted in (range(wiring.wires), wiring.outputs):
        assert np.array_equal(DigitalGates(wiring, truths, wanted)(rows), wires[:, wanted])
        for row, expected in zip(rows[:3], wires[:, wanted]):
            assert np.array_equal(LevelGates(wiring, truths, wanted)(row[None])[0], expected)


@given(ANY_GATES)
def test_a_circuit_written_out_as_python_agrees_with_the_reference_for_any_gates(truths):
    circuit = Circuit(
        "INPUT(a)\nINPUT(b)\nOUTPUT(y)\nOUTPUT(q)\nOUTPUT(a)\np = DFF(x)\nq = DFF(p)\nr = DFF(y)\n"
        "k = VDD\nx = MUX(a, q, b)\nz = XNOR(x, r, p)\ny = NOR(z, w, k)\nw = NAND(z, b)"
    )
    rows, wiring = random_rows(circuit, 30), circuit.wiring
    clocked = ClockedGates(wiring, truths, wiring.outputs)
    first, held = clocked(rows[:20], State(np.zeros((1, 3))))
    rest, _ = clocked(rows[20:], held)
    assert first.tolist() + rest.tolist() == reference.run(wiring, truths, rows.tolist())


def test_a_loop_settles_as_in_the_reference():
    latch = read_circuit("sr-latch")
    rows = np.array([[1, 0], [0, 0], [0, 1]])[np.random.default_rng(0).integers(0, 3, 60)]
    assert latch.run(None, rows).tolist() == reference.run(latch.wiring, IDEAL, rows.tolist())


def test_no_name_from_a_file_is_in_the_written_out_python():
    wiring = Circuit(
        "INPUT(exit)\nOUTPUT(__q__)\n__q__ = DFF(os;x)\nos;x = XOR(exit, __q__)"
    ).wiring
    text = ClockedGates(wiring, [(0, 1, 1, 0)] * 6, wiring.outputs).text
    assert not re.search("exit|__q__|os;x", text)


@pytest.mark.parametrize("noise", [0, 0.3])
@pytest.mark.parametrize("epochs", [0, 8, 12, 1000])
def test_many_clocks_at_once_end_as_single_ones_do(epochs, noise):
    brain, circuit = gatebrain.train(epochs=epochs), read_circuit("counter:6")
    quick, slow = (LiveCircuit(circuit, brain, Mode.of(False, noise, 0), {"EN": 1}) for _ in "ab")
    quick.run(150)
    for _ in range(150):
        slow.clock()
    assert (quick.outputs, quick.fault, quick.clocks) == (slow.outputs, slow.fault, 150)
    assert np.array_equal(
        *(live.trace(circuit.netlist.parts, range(151)) for live in (quick, slow))
    )
    assert number(np.array([list(quick.ideal_outputs.values())]))[0] == 150 % 64


@given(st.integers(0, 5), st.integers(0, 2**32 - 1))
def test_a_lut_is_its_table(inputs, table):
    table %= 2**2**inputs
    names = "abcde"[:inputs]
    ports = "".join(f"INPUT({name})\n" for name in names)
    circuit = Circuit(f"{ports}OUTPUT(y)\nOUTPUT(y)\ny = LUT 0x{table:x} ( {', '.join(names)} )")
    rows = np.arange(2**inputs)[:, None] >> np.arange(inputs) & 1
    assert circuit.run(None, rows).ravel().tolist() == [table >> n & 1 for n in range(2**inputs)]


def test_analog_mode_feeds_raw_outputs_onwards(half_trained):
    live = LiveCircuit(
        read_circuit("y = (a ^ b) nand a"), half_trained, Mode(analog=True), {"a": 1}
    )
    first = half_trained.query("xor", 1, 0).value
    assert live.value("y") == pytest.approx(half_trained.query("nand", first, 1).value, abs=1e-5)


def test_noise_is_uniform_bounded_and_seeded(brain):
    wire = Circuit("INPUT(a)\nOUTPUT(a)")
    noise = [
        LiveCircuit(wire, brain, Mode(True, 0.2, seed)).value("a") for seed in [*range(300), 0]
    ]
    assert -0.2 <= min(noise) < -0.18 and 0.18 < max(noise) <= 0.2 and noise[0] == noise[-1]


def test_only_a_robust_brain_multiplies_under_noise(brain, robust):
    circuit, noise = read_circuit("multiplier:16"), gatebrain.wire_tolerance(robust).noise
    assert check(circuit, robust, Mode(True, noise)).mismatches == 0
    assert check(circuit, brain, Mode(True, noise)).mismatches > 0


def test_a_half_trained_adder_miscounts_and_the_fault_is_a_wrong_gate(half_trained):
    circuit = read_circuit("adder:3")
    result = check(circuit, half_trained, Mode())
    rows = np.array(list(product((0, 1), repeat=6)))
    wrong = number(circuit.run(half_trained, rows)) != number(rows[:, :3]) + number(rows[:, 3:])
    assert result.exhaustive and result.mismatches == wrong.sum() > 0
    assert (
        result.example.ideal["S"]
        == sum(result.example.inputs.values())
        != result.example.outputs["S"]
    )
    for row in rows[wrong].tolist():
        fault = LiveCircuit(circuit, half_trained, Mode(), dict(zip(circuit.inputs, row))).fault
        assert half_trained.query(fault.gate, fault.a, fault.b).right is False


@pytest.mark.parametrize("analog", [False, True])
def test_memory(robust, analog):
    latch = read_circuit("sr-latch").run(
        robust, [[0, 0], [1, 0], [0, 0], [0, 1], [0, 0]], analog, 0.2 * analog
    )
    assert latch.tolist() == [[0, 1], [1, 0], [1, 0], [0, 1], [0, 1]]
    counts = read_circuit("counter").run(robust, [[1]] * 18 + [[0]] * 2, analog)
    assert number(counts).tolist() == [*range(16), 0, 1, 2, 2]


@pytest.mark.parametrize("analog", [False, True])
def test_an_oscillating_loop_is_reported(robust, analog):
    ring = Circuit("INPUT(go)\nOUTPUT(a)\na = NAND(go, c)\nb = NOT(a)\nc = NOT(b)")
    assert ring.run(robust, [[0]], analog).tolist() == [[1]]
    with pytest.raises(GatebrainError, match=r"Row 1: .* oscillates"):
        ring.run(robust, [[0], [1]], analog)
    assert check(ring, robust, Mode(analog)).example.oscillation


def test_a_counter_comes_right_when_its_gates_do(brain):
    live = LiveCircuit(read_circuit("counter"), gatebrain.train(epochs=0), Mode(), {"EN": 1})
    for _ in range(5):
        live.clock()
    assert not live.is_right and live.fault
    live.use(brain, Mode())
    assert live.outputs == {"Q0": 1, "Q1": 0, "Q2": 1, "Q3": 0} and not live.fault


def test_a_chain_100_000_gates_deep(robust):
    gates = "".join(f"n{n + 1} = NOT(n{n})\n" for n in reversed(range(100_001)))
    chain = Circuit(f"INPUT(n0)\nOUTPUT(n100001)\n{gates}")
    assert chain.run(robust, [[0], [1]]).tolist() == [[1], [0]]
    assert chain.run(robust, [[0], [1]], noise=0.2).tolist() == [[1], [0]]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("y = AND(a, q)", "line 3: 'q' is not driven"),
        ("z = NOT(a)", "line 2: 'y' is not driven"),
        ("y = NOT(a)\ny = BUF(a)", "line 4: 'y' is driven twice: also on line 3"),
        ("a = NOT(y)", "line 3: 'a' is driven twice"),
        ("y = NADN(a, a)", "line 3: Unknown gate 'NADN'. Did you mean NAND"),
        ("y = AND()", "line 3: AND needs at least 1"),
        ("y = LUT 0x1F ( a, a )", "line 3: a LUT needs"),
        ("y = DFFRSE( a, a, gnd, gnd, gnd )", "line 3: a DFFRSE"),
        ("y = NOT(a, a)", "line 3: NOT needs 1 input"),
        ("y = AND(a, )", "line 3"),
        ("y = NOT(a)\n" * 1_000_001, "limit of 1,000,000"),
    ],
    ids=range(11),
)
def test_bad_netlists(lines, message):
    Path("c.bench").write_text(f"INPUT(a)\nOUTPUT(y)\n{lines}")
    with pytest.raises(GatebrainError, match=f"c.bench.*{message}"):
        read_circuit("c.bench")


def test_bad_brains_and_rows(brain):
    adder = read_circuit("half-adder")
    with pytest.raises(GatebrainError, match="table is xor"):
        adder.run(gatebrain.train("xor"), [[0, 1]])
    for rows in ([[0, 2]], [[0, -1]], [[0.5, 0]], [[256, 0]], [[0, 1, 0]]):
        with pytest.raises(GatebrainError):
            adder.run(brain, rows)


SAMPLES = "c17 c17.lower c17.numeric c432 c499 c1355 c2670 c6288 c7552 s27"


@pytest.mark.parametrize("name", SAMPLES.split())
def test_samples_agree_with_abc(samples, abc, brain, name):
    path = samples / "bench" / f"{name}.bench"
    circuit = read_circuit(path)
    rows = random_rows(circuit, 64)
    # ABC simulates only combinational circuits from a file, so a clocked one is unrolled.
    unroll, vectors = (
        ("zero; frames -F 64 -i;", rows.reshape(1, -1)) if name == "s27" else ("", rows)
    )
    Path("in.txt").write_text("".join("".join(map(str, row)) + "\n" for row in vectors))
    script = f"read_bench {path}; strash; {unroll} strash; sim -m -A in.txt -v"
    printed = subprocess.run([abc, "-q", script], check=True, capture_output=True, text=True).stdout
    expected = "".join(re.findall("^[01]+$", printed, re.MULTILINE))
    assert "".join(map(str, circuit.run(brain, rows).ravel())) == expected


def test_c6288_multiplies_in_analog_mode_under_noise(samples, robust):
    circuit = read_circuit(samples / "bench/c6288.bench")
    rows = random_rows(circuit)
    product_bits = circuit.run(robust, rows, noise=0.25)[:, [*range(30), 31, 30]]
    assert (number(product_bits) == number(rows[:, :16]) * number(rows[:, 16:])).all()


@pytest.mark.parametrize("script", ["", "strash;", "strash; if -K 5;"])
@pytest.mark.parametrize("name", ["c432", "s27"])
def test_the_bench_that_abc_writes(samples, abc, brain, name, script):
    path = samples / "bench" / f"{name}.bench"
    commands = f"read_bench {path}; {script or 'strash; logic;'} write_bench w.bench"
    subprocess.run([abc, "-q", commands], check=True, capture_output=True)
    original, written = read_circuit(path), read_circuit("w.bench")
    rows = random_rows(original)
    assert "LUT" in written.text
    assert np.array_equal(written.run(brain, rows), original.run(None, rows))


def test_mux_is_read_as_abc_reads_it(abc):
    Path("m.bench").write_text("INPUT(s)\nINPUT(a)\nINPUT(b)\nOUTPUT(y)\ny = MUX(s, a, b)\n")
    subprocess.run([abc, "-q", "read_bench m.bench; write_bench w.bench"], check=True)
    rows = list(product((0, 1), repeat=3))
    ours, theirs = (read_circuit(name).run(None, rows) for name in ("m.bench", "w.bench"))
    assert np.array_equal(ours, theirs)
