"""Editing a design: its text, its simulation and undo always agree with a plain model of it."""

import random
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from conftest import write

import gatebrain
from gatebrain import GatebrainError, read_circuit
from gatebrain.circuits.builtin import BUILTINS
from gatebrain.circuits.formats.hdl_syntax import Port
from gatebrain.circuits.formats.hdl_writing import hdl_texts
from gatebrain.circuits.workbench import edits, saving
from gatebrain.circuits.workbench.browsing import Spot
from gatebrain.circuits.workbench.design import Terminal
from gatebrain.circuits.workbench.design_files import designs_folder
from gatebrain.circuits.workbench.loading import document_named, load
from gatebrain.circuits.workbench.questions import Conversation
from gatebrain.circuits.workbench.state import Workbench

# Each chip's pins with their widths, and what it gives, as numbers.
CHIPS = {
    "Xor": ({"a": 1, "b": 1}, {"out": 1}, lambda a, b: [a ^ b]),
    "Nor": ({"a": 1, "b": 1}, {"out": 1}, lambda a, b: [1 - (a | b)]),
    "HalfAdder": ({"a": 1, "b": 1}, {"sum": 1, "carry": 1}, lambda a, b: [a ^ b, a & b]),
    "Add3": ({"a": 3, "b": 3}, {"out": 3}, lambda a, b: [(a + b) % 8]),
    "Mux2": ({"a": 2, "b": 2, "sel": 1}, {"out": 2}, lambda a, b, sel: [b if sel else a]),
}
COMMENTED = """/** First. */
CHIP Mine {
    IN x[3], // second, (with; "marks")
       y /* third */ ;
    OUT z[3];  // fourth

    PARTS:
    // fifth
    Xor(a = y,   // sixth
        b = /* seventh */ x[1],
        out = z[0]);
    Nor(a=z[0], b=y, out=z[1]); /* eighth */ }
// ninth
"""


def bench_on(name, brain):
    bench = Workbench(read_circuit("full-adder"), brain)
    bench.open(load(document_named(name, bench.files), bench.files))
    return bench


def say(bench, dialogue, words=""):
    talk = Conversation(dialogue)
    for word in words.split():
        talk.type("" if word == "⏎" else word)
        talk.answer()
        assert not talk.problem, talk.problem
    bench.finish_edit()
    return talk


class PlainModel:
    """Parts feed only later parts, so it can be worked out in order."""

    def __init__(self):
        self.inputs, self.outputs, self.parts = {"x": 3, "y": 1}, {"z": 3}, ["Xor", "Nor"]
        self.fed = {
            (0, "a", 0): (None, "y", 0), (0, "b", 0): (None, "x", 1), (None, "z", 0): (0, "out", 0),
            (1, "a", 0): (0, "out", 0), (1, "b", 0): (None, "y", 0), (None, "z", 1): (1, "out", 0),
        }  # fmt: skip

    def run(self, values):
        bits = {(None, n, b): values[n] >> b & 1 for n, w in self.inputs.items() for b in range(w)}
        bits |= {(None, "true", b): 1 for b in range(4)}

        def number(part, pin, width):
            return sum(bits.get(self.fed.get((part, pin, b)), 0) << b for b in range(width))

        for part, chip in enumerate(self.parts):
            inputs, outputs, work = CHIPS[chip]
            made = work(*(number(part, pin, width) for pin, width in inputs.items()))
            for (pin, width), value in zip(outputs.items(), made):
                bits |= {(part, pin, b): value >> b & 1 for b in range(width)}
        return {name: number(None, name, width) for name, width in self.outputs.items()}

    def relabel(self, change):
        pairs = ((change(sink), change(source)) for sink, source in self.fed.items())
        self.fed = {sink: source for sink, source in pairs if sink and source}

    def edit(self, design, rng, fresh_name):
        chance = rng.random()
        if chance < 0.2 or not self.parts:
            self.parts.append(rng.choice(list(CHIPS)))
            design.add_part(self.parts[-1])
        elif chance < 0.27:
            gone = rng.randrange(len(self.parts))
            design.remove_part(gone)
            del self.parts[gone]
            self.relabel(
                lambda bit: bit if bit[0] is None or bit[0] < gone
                else (bit[0] - 1, *bit[1:]) if bit[0] > gone else None
            )  # fmt: skip
        elif chance < 0.34:
            side = rng.choice([self.inputs, self.outputs])
            side[fresh_name] = rng.randint(1, 3)
            design.add_port(Port(fresh_name, side[fresh_name]), side is self.inputs)
        elif chance < 0.42:
            side = rng.choice([self.inputs, self.outputs])
            old = rng.choice(list(side))
            new = None if len(side) > 1 and chance < 0.38 else Port(fresh_name, side[old])
            design.change_port(old, new)
            del side[old]
            side.update([new] if new else [])
            self.relabel(lambda b: b if b[:2] != (None, old) else new and (None, new.name, b[2]))
        else:
            self.rewire(design, rng)

    def rewire(self, design, rng):
        part = rng.choice([None, *range(len(self.parts))])
        sinks = self.outputs if part is None else CHIPS[self.parts[part]][0]
        earlier = range(len(self.parts) if part is None else part)
        sources = [(n, *pin) for n in earlier for pin in CHIPS[self.parts[n]][1].items()]
        if part is not None:
            sources += [(None, *pin) for pin in (*self.inputs.items(), ("true", 3))]
        (pin, room), (origin, name, size) = rng.choice(list(sinks.items())), rng.choice(sources)
        width = rng.randint(1, min(room, size))
        to, start = rng.randint(0, room - width), rng.randint(0, size - width)
        sink = Terminal(part, pin, range(to, to + width))
        if rng.random() < 0.15:
            design.disconnect(sink)
            self.relabel(lambda bit: None if bit[:2] == sink[:2] and bit[2] in sink.bits else bit)
        else:
            design.connect(sink, Terminal(origin, name, range(start, start + width)))
            self.fed |= {(part, pin, to + b): (origin, name, start + b) for b in range(width)}


@pytest.mark.parametrize("seed", range(12))
def test_random_edits_keep_the_text_the_simulation_and_undo_in_step(brain, seed):
    write(Mine_hdl=COMMENTED)
    bench, model, rng, texts = bench_on("Mine.hdl", brain), PlainModel(), random.Random(seed), []
    for step in range(50):
        before = bench.files.read(bench.path)
        with bench.editing() as design:
            model.edit(design, rng, f"pin{step}x")
        bench.finish_edit()
        text = bench.files.read(bench.path)
        texts += [before] * (text != before)
        assert re.findall(r"\w+(?:st|nd|rd|th)\b", text) == re.findall(
            r"\w+(?:st|nd|rd|th)\b", COMMENTED
        )
        for _ in range(4):
            values = {name: rng.getrandbits(width) for name, width in model.inputs.items()}
            groups = bench.circuit.input_groups.items()
            bench.live.set(
                {n: values[k] >> b & 1 for k, nets in groups for b, n in enumerate(nets)}
            )
            groups = bench.circuit.output_groups.items()
            assert {k: bench.live.reading(nets)[0] for k, nets in groups} == model.run(values), text
    for before in reversed(texts):
        bench.undo()
        assert bench.files.read(bench.path) == before
    assert not (bench.can_undo or bench.files.unsaved) and before == COMMENTED
    while bench.can_redo:
        bench.redo()
    assert bench.files.read(bench.path) == text


@pytest.fixture
def halves(brain):
    """Full is made of two Halfs, and neither is saved."""
    bench = bench_on("full-adder", brain)
    say(bench, edits.new_design(bench), "Half")
    for words in ("in a,b", "out s,c", "x a b s", "and a b c"):
        say(bench, edits.add(bench), words)
    say(bench, edits.new_design(bench), "Full")
    for words in (
        "in n[3]",
        "out t[2]",
        "Half n0 n[1] ⏎ ⏎",
        "half 1.s n 2 t 0 ⏎",
        "or 1.c 2.c t 1",
    ):
        say(bench, edits.add(bench), words)
    return bench


def adds(circuit):
    rows = np.array(list(product((0, 1), repeat=3)))
    return (circuit.run(None, rows) @ [1, 2] == rows.sum(axis=1)).all()


def test_users_follow_a_part_that_is_changed_inside_them(halves):
    assert adds(halves.circuit) and halves.enter(0)
    halves.choose(Spot("output", 1))
    say(halves, edits.rename(halves), "carry")
    assert adds(halves.circuit) and "carry=" in halves.files.read(designs_folder() / "Full.hdl")
    halves.choose(Spot("input", 0))
    say(halves, edits.rename(halves), "wide[4]")
    assert adds(halves.circuit) and halves.inside == (0,)
    edits.remove(halves)
    assert not adds(halves.circuit) and not halves.loaded.problem
    halves.undo()
    assert adds(halves.circuit)


def test_a_design_cannot_contain_itself(halves):
    halves.enter(0)
    before, talk = dict(halves.files.texts), Conversation(edits.add(halves))
    talk.answer("Full")
    assert "contains itself" in talk.problem and halves.files.texts == before


def test_saving_elsewhere_takes_the_parts_along(halves):
    Path("there").mkdir()
    say(halves, saving.save(halves, print), "there/Sum3")
    assert adds(read_circuit("there/Sum3.hdl")) and not halves.files.unsaved
    assert "CHIP Sum3" in Path("there/Sum3.hdl").read_text()


@pytest.mark.parametrize(
    ("choice", "on_disk", "beside"),
    [("both", "theirs", True), ("theirs",) * 2 + (False,), ("mine", "extra", False)],
)
def test_a_file_changed_by_another_editor_is_never_overwritten_unasked(
    brain, choice, on_disk, beside
):
    write(Mine_hdl=COMMENTED)
    bench = bench_on("Mine.hdl", brain)
    say(bench, edits.add(bench), "in extra")
    write(Mine_hdl=COMMENTED + "// theirs\n")
    assert not bench.files.pick_up_changes() and bench.files.clashes
    talk = Conversation(saving.save(bench, print))
    assert "Another program" in talk.question.text and "theirs" in Path("Mine.hdl").read_text()
    talk.answer(choice)
    assert on_disk in Path("Mine.hdl").read_text() and Path("Mine-mine.hdl").exists() == beside
    assert not (bench.files.unsaved or bench.files.clashes) and bench.can_undo == (choice == "mine")


def test_an_edit_undone_and_saved_gives_the_same_bytes(brain):
    write(Mine_hdl=COMMENTED.replace("\n", "\r\n"))
    before, bench = Path("Mine.hdl").read_bytes(), bench_on("Mine.hdl", brain)
    say(bench, edits.add(bench), "not y z 2")
    say(bench, saving.save(bench, print))
    assert Path("Mine.hdl").read_bytes() != before
    bench.undo()
    say(bench, saving.save(bench, print))
    assert Path("Mine.hdl").read_bytes() == before


def test_a_built_in_circuit_is_copied_only_if_it_is_changed(brain):
    bench = bench_on("full-adder", brain)
    bench.choose(Spot("part", 0))
    say(bench, edits.change(bench), "a")
    assert bench.circuit.name == "full-adder" and not (bench.files.unsaved or bench.can_undo)
    say(bench, edits.change(bench), "a Cin")
    assert bench.circuit.name == "MyFullAdder" and not adds(bench.circuit)
    bench.undo()
    assert bench.circuit.name == "full-adder" and not bench.files.unsaved


def test_an_output_can_be_fed_straight_from_an_input(brain):
    bench = bench_on("full-adder", brain)
    say(bench, edits.new_design(bench), "Pass")
    for words in ("in n[4]", "out m[3]"):
        say(bench, edits.add(bench), words)
    say(bench, edits.change(bench), "all n[2..3] true")
    assert bench.circuit.run(None, [[1, 1, 0, 1]]).tolist() == [[0, 1, 1]]


@pytest.mark.parametrize("name", ["IN", "true", "2x", "a b", "x", "é/../x"])
def test_a_bad_name_is_refused_and_nothing_changes(brain, name):
    write(Mine_hdl=COMMENTED)
    bench = bench_on("Mine.hdl", brain)
    with pytest.raises(GatebrainError), bench.editing() as design:
        design.add_port(Port(name, 1), True)
    assert not bench.files.unsaved


def same_as_hdl(circuit):
    for name, text in hdl_texts(circuit.top.chip, "Copy").items():
        Path(f"{name}.hdl").write_text(text, "utf-8")
    copy = read_circuit("Copy.hdl")
    rng = np.random.default_rng(0)
    values = rng.integers(0, 2, (60, len(circuit.inputs)))
    if circuit.name == "sr-latch":
        values[:, 0] &= 1 - values[:, 1]

    def by_bus(each):
        order = [each.inputs.index(net) for nets in each.input_groups.values() for net in nets]
        rows = np.empty_like(values)
        rows[:, order] = values
        places = [each.outputs.index(net) for nets in each.output_groups.values() for net in nets]
        return each.run(None, rows)[:, places].tolist()

    return by_bus(copy) == by_bus(circuit)


@pytest.mark.parametrize(
    "name", [*BUILTINS, "multiplier:1", "computer", "p = a; q = 1; r = 0; s = a ^ b"]
)
def test_a_circuit_written_as_hdl_does_the_same(name):
    assert same_as_hdl(read_circuit(name))


def test_odd_bench_files_are_written_as_hdl():
    text = (
        "INPUT(1)\nINPUT(IN)\nINPUT(a.b)\nOUTPUT(1)\nOUTPUT(y)\nOUTPUT(Y)\nq = DFF(y)\n"
        "y = NAND(1, IN, a.b, m)\nm = MUX(1, q, a.b)\nY = BUF(m)"
    )
    assert same_as_hdl(gatebrain.Circuit(text))


@pytest.mark.parametrize("name", ["bench/c432.bench", "bench/s27.bench", "hdl/CPU.hdl"])
def test_the_samples_are_written_as_hdl(samples, name):
    assert same_as_hdl(read_circuit(samples / name))
