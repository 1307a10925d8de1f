"""Brains wired in as parts: their answers come from their weights, and they take the blame."""

import json
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from conftest import write
from driver import opened

import gatebrain
from gatebrain import GatebrainError, read_circuit
from gatebrain.circuits.engines import reference
from gatebrain.circuits.engines.simulator import Mode, truths_of
from gatebrain.circuits.judging import GUESSES, judge
from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.targets import read_target
from gatebrain.circuits.workbench.design_files import designs_folder
from gatebrain.circuits.workbench.part_brains import PartBrains, Present
from gatebrain.tables.table import Table, every_row

ADD2 = """CHIP Add2 { IN A[2], B[2]; OUT S[3]; PARTS:
  Sum(A=A[0], B=B[0], Cin=false, S=S[0], Cout=c);
  Sum(A=A[1], B=B[1], Cin=c, S=S[1], Cout=S[2]); }"""
COUNT = """CHIP Count { IN en; OUT n[2]; PARTS:
  Sum(A=p, B=en, Cin=false, S=x, Cout=c); Sum(A=q, B=c, Cin=false, S=y);
  DFF(in=x, out=p, out=n[0]); DFF(in=y, out=q, out=n[1]); }"""
ROWS = np.array(list(product((0, 1), repeat=4)))  # A0 A1 B0 B1
SUMS = "A0,A1,B0,B1,S0,S1,S2\n" + "".join(
    ",".join([*map(str, row), *f"{row @ [1, 2, 1, 2]:03b}"[::-1]]) + "\n" for row in ROWS
)


@pytest.fixture(scope="module")
def adder():
    return gatebrain.train("full-adder")


@pytest.fixture(scope="module")
def poor():
    return gatebrain.train("full-adder", epochs=1)


def added_by(brain, rows, level=lambda outputs: outputs > 0.5):
    low = level(brain.predict(np.c_[rows[:, 0], rows[:, 2], 0 * rows[:, 0]]))
    high = level(brain.predict(np.c_[rows[:, 1], rows[:, 3], low[:, 1]]))
    return np.c_[low[:, 0], high]


def test_a_part_answers_from_its_weights_and_ideally_from_its_table(brain, poor):
    write(Add2_hdl=ADD2, sums_csv=SUMS)
    poor.save("Sum.json")
    circuit = read_circuit("Add2.hdl")
    assert (circuit.run(None, ROWS) @ [1, 2, 4] == ROWS @ [1, 2, 1, 2]).all()
    assert (circuit.run(brain, ROWS) == added_by(poor, ROWS)).all()
    assert (circuit.run(brain, ROWS) != circuit.run(None, ROWS)).any()
    for row, raw in zip(ROWS, added_by(poor, ROWS, level=np.asarray)):
        live = LiveCircuit(circuit, brain, Mode(analog=True), dict(zip(circuit.inputs, row)))
        assert [live.value(net) for net in circuit.outputs] == pytest.approx(raw, abs=1e-5)


def test_every_engine_agrees_over_many_clocks(brain, adder, poor):
    write(Count_hdl=COUNT)
    rows = np.random.default_rng(0).integers(0, 2, (300, 1))
    for part in (poor, adder):
        part.save("Sum.json", overwrite=True)
        circuit = read_circuit("Count.hdl")
        plain = reference.run(circuit.wiring, truths_of(brain), rows.tolist())
        assert circuit.run(brain, rows).tolist() == plain
        live = LiveCircuit(circuit, brain, Mode(), {"en": 1})
        for _ in range(2):
            live.run(301)
            ours = reference.run(circuit.wiring, truths_of(brain), [[1]] * 302)[-1]
            assert live.reading(circuit.outputs) == (ours[0] + 2 * ours[1], 1)
            assert (live.fault is None) == (part is adder)
            live.restart()


def test_a_half_trained_part_takes_the_blame_everywhere(run, brain, poor):
    write(Add2_hdl=ADD2, sums_csv=SUMS)
    brain.save("b")
    poor.save("Sum.json")
    row = ROWS[(added_by(poor, ROWS) @ [1, 2, 4] != ROWS @ [1, 2, 1, 2]).argmax()]
    a, b = row[:2] @ [1, 2], row[2:] @ [1, 2]
    write(
        t_tst=f"load Add2.hdl, compare-to t.cmp, output-list S%D1.3.1; "
        f"set A {a}, set B {b}, eval, output;",
        t_cmp=f"| S |\n| {a + b} |\n",
    )
    for how in (
        ["Add2.hdl", "--set", f"A={a},B={b}"],
        ["Add2.hdl", "--check"],
        ["Add2.hdl", "--against", "t.tst"],
        ["Add2.hdl", "--against", "sums.csv"],
    ):
        command = ["circuit", *how, "--brain", "b"]
        assert "First part at fault is the brain Sum" in run(*command, status=1).stdout
        found = json.loads(run(*command, "--json", status=1).stdout)
        fault = (found.get("wrong") or found.get("example") or found)["fault"]
        bits = list(fault["inputs"].values())
        gave = dict(zip(("S", "Cout"), poor.query(*bits).bits))
        wanted = {"S": sum(bits) % 2, "Cout": sum(bits) // 2}
        assert fault["brain"] == "Sum.json"
        assert fault["gave"] == {pin: gave[pin] for pin in gave if gave[pin] != wanted[pin]}
        assert fault["wanted"] == {pin: wanted[pin] for pin in fault["gave"]} != {}


def test_a_wrong_gate_is_not_blamed_on_a_right_part(adder):
    write(T_hdl="CHIP T { IN a, b; OUT s; PARTS: Xor(a=a, b=b, out=x); Sum(A=x, S=s); }")
    adder.save("Sum.json")
    gates, circuit = gatebrain.train(epochs=1), read_circuit("T.hdl")
    lives = [LiveCircuit(circuit, gates, Mode(), {"a": a, "b": b}) for a, b in ROWS[:4, 2:]]
    assert {live.fault.gate for live in lives if live.fault} == {"XOR"}


def test_what_a_table_leaves_open_is_no_fault_of_the_brain_and_no_credit_to_the_design(run):
    table = Table("some", ("a", "b"), ("y",), [[0, 0], [0, 1], [1, 0]], [[0], [1], [np.nan]])
    gatebrain.train(table).save("Some.json")
    write(T_hdl="CHIP T { IN a, b; OUT y; PARTS: Some(a=a, b=b, y=y); }")
    run("circuit", "T.hdl", "--check")
    circuit = read_circuit("T.hdl")
    judgement = judge(circuit, read_target("y = a | b", Path()).expected(circuit))
    assert judgement.right == 2 and GUESSES in dict(judgement.doubts)
    wanted = gatebrain.read_table("T.hdl").targets.ravel()
    assert np.array_equal(wanted, [0, 1, np.nan, np.nan], equal_nan=True)


def test_pins_have_names_that_hdl_allows():
    names = ("n1", "is on", "n0", "true", "2b", "x0")
    table = Table("odd", names, ("is on",), every_row(6), every_row(6)[:, :1])
    gatebrain.train(table, epochs=1).save("Odd.json")
    pins = "n=n, is_on=false, ntrue=false, n2b=false, x0=false, is_on_2=y"
    write(T_hdl=f"CHIP T {{ IN n[2]; OUT y; PARTS: Odd({pins}); }}")
    assert read_circuit("T.hdl").run(None, [[0, 1], [1, 0]]).tolist() == [[1], [0]]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("iris", "is a measurement"),
        ("wave", "quantities"),
        ("random:3:17", "17 outputs, and the limit is 16"),
    ],
)
def test_a_brain_that_cannot_be_a_part_is_refused_with_the_cause(table, cause):
    write(Add2_hdl=ADD2, sums_csv=SUMS)
    gatebrain.train(table, epochs=1).save("Sum.json")
    with pytest.raises(GatebrainError, match=f"line 2.*Sum.json cannot be a part.*{cause}"):
        read_circuit("Add2.hdl")


@pytest.mark.parametrize("language", ["hdl", "verilog"])
def test_a_brain_is_not_written_out_as_an_empty_memory(run, adder, language):
    write(Add2_hdl=ADD2)
    adder.save("Sum.json")
    assert (
        "uses the brain Sum.json" in run("circuit", "Add2.hdl", "--to", language, status=2).output
    )


def test_marking_goes_by_the_weights_and_by_what_a_part_is(run, adder, poor):
    def mark(*options, status):
        command = "check", "Add2.hdl", "--against", "sums.csv", "--json", *options
        return json.loads(run(*command, status=status).stdout)[0]

    write(Add2_hdl=ADD2, sums_csv=SUMS)
    replace(adder, network=poor.network).save("Sum.json")
    right = (added_by(poor, ROWS) @ [1, 2, 4] == ROWS @ [1, 2, 1, 2]).sum()
    assert mark(status=1)["rows_right"] == right < 16
    write(Add2_hdl=ADD2.replace("Sum", "Nand"))
    adder.save("Nand.json")
    assert mark(status=0)["passed"]
    assert mark("--parts", "Nand", status=1)["not_allowed"] == ["Brain"]
    assert mark("--parts", "brain", status=0)["passed"]


def test_a_part_follows_its_brain_and_no_other(adder, poor):
    path, brains = poor.save("Sum.json"), PartBrains()
    brains.read(path)
    brains.follow(Present(poor, path, "one run"))
    brains.follow(Present(adder, Path("other.json"), "another"))
    assert not brains.held
    brains.follow(Present(poor, path, "one run"))
    brains.follow(Present(adder, path, "one run"))
    assert brains.held == {path: adder}
    adder.save(path, overwrite=True)
    brains.release_saved()
    assert not brains.held and brains.read(path).learned


async def say(user, keys, *expected):
    await user.keys(*("enter" if key == "," else key for key in keys))
    await user.sees(*expected)


async def test_an_adder_of_the_present_brain_comes_right_as_it_is_trained(brain):
    async with opened(table="full-adder") as user:
        await say(user, "6", "To wire in your full-adder brain")
        await say(user, "nTwo,Wadder:2,afull-,A0,B0,f,S0,,afull-,A1,B1,1.C,S1,S,,", "design 16/16")
        await user.sees("space trains it")
        await say(user, "v", "full-adder.json is at fault", "✗✗")
        await user.keys("space")
        await user.sees("part 8/8", "agrees with ideal gates")
        await user.until(lambda: "training" not in user.lines[0])
        await say(user, "w,", "Saved")
    outputs = read_circuit(designs_folder() / "Two.hdl").run(brain, ROWS)
    assert (outputs @ [1, 2, 4] == ROWS @ [1, 2, 1, 2]).all()


async def test_a_saved_brain_is_copied_beside_another_of_its_name(monkeypatch, adder, poor):
    monkeypatch.setattr("gatebrain.circuits.workbench.panels.SECONDS_BETWEEN_LOOKS", 0.02)
    designs_folder().mkdir(parents=True)
    (designs_folder() / "Add2.hdl").write_text(ADD2)
    theirs = poor.save(designs_folder() / "Sum.json")
    before = theirs.read_bytes()
    adder.save("Sum")
    async with opened() as user:
        await say(user, "6cAdd2,", "Sum gets")
        await user.keys("right", "enter")
        await say(user, "swap,Sum_2,w", "Saved")
        assert theirs.read_bytes() == before
        assert gatebrain.load(designs_folder() / "Sum_2.json").learned
        adder.save(theirs, overwrite=True)
        await user.sees("parts 16/16")
