import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import write
from driver import opened

from gatebrain import read_circuit
from gatebrain.circuits.engines.simulator import Mode
from gatebrain.circuits.live import LiveCircuit
from gatebrain.circuits.waves.drawing import Waveform
from gatebrain.circuits.waves.signals import Signal, pick_named, readings, signals_of
from gatebrain.circuits.workbench.loading import Document, load
from gatebrain.circuits.workbench.questions import Conversation
from gatebrain.circuits.workbench.state import Workbench
from gatebrain.circuits.workbench.wire_picking import watch_wire
from gatebrain.ui.palette import DARK

COUNT = """CHIP Count { IN on; OUT n[16]; PARTS:
    Inc16(in=now, out=next);
    Register(in=next, load=on, out=now, out=n);
}"""


def counter(brain, clocks):
    live = LiveCircuit(read_circuit("counter"), brain, Mode(), {"EN": 1})
    live.run(clocks)
    return live


def drawn(live, *wires):
    signals = signals_of(live.circuit, [pick_named(live.circuit, wire) for wire in wires])
    canvas = Waveform(live, signals, 60, live.clocks).picture(DARK)
    return ["".join(line).rstrip() for line in canvas.characters]


def changes_in(path):
    """A VCD file's (time, value) pairs by wire. It is read by hand, and not by the writer's kin."""
    header, body = Path(path).read_text("ascii").split("$enddefinitions $end")
    declared = [part.split() for part in header.split("$var")[1:]]
    names, found, words = {d[2]: d[3] for d in declared}, {}, iter(body.split())
    for word in words:
        if word[0] == "#":
            time = int(word[1:])
        elif word[0] != "$":
            value, code = (word[1:], next(words)) if word[0] == "b" else (word[0], word[1:])
            found.setdefault(names[code], []).append((time, int(value, 2)))
    return found


def test_edges_and_numbers(brain):
    assert drawn(counter(brain, 4), "Q[1]") == [
        "      0   1   2   3   4",
        "clock ▁▁▁▁┏━┓▁┏━┓▁┏━┓▁┏━┓▁",
        "Q[1]  ▁▁▁▁▁▁▁▁┏━━━━━━━┓▁▁▁",
        "EN    ━━━━━━━━━━━━━━━━━━━━",
        "Q     ═0══╳1══╳2══╳3══╳4══",
    ]


def test_marks_are_where_the_brain_differs(half_trained):
    live = counter(half_trained, 9)
    got = live.circuit.run(half_trained, np.ones((10, 1), int)) @ [1, 2, 4, 8]
    wrong = [number != clock for clock, number in enumerate(got)]
    assert [mark == "✗" for mark in drawn(live)[-1][9::4]] == wrong and any(wrong)


def test_the_past_of_any_wire_is_kept_for_1000_clocks(brain):
    live = counter(brain, 9000)
    for _ in range(600):
        live.clock()
    live.run(7)
    clocks = range(live.history.first, live.clocks + 1)
    signal = Signal("next", ("next0", "next1", "next2", "next3"))
    assert clocks == range(8607, 9608)
    assert readings(live, [signal], clocks) == [[[(n + 1) % 16 for n in clocks]] * 2]
    for _ in range(1100):
        live.clock()
    assert live.history.trace(np.array([2]), range(live.clocks)).shape == (2, 1000, 1)


def test_a_wide_bus_is_exact(run):
    run("circuit", "adder:100", "--set", f"A={2**99 + 1},B=2", "--clocks", 1, "--vcd", "a.vcd")
    assert changes_in("a.vcd")["S"] == [(0, 2**99 + 3)]


def test_a_pick_outlasts_renaming_and_undo_and_can_be_taken_away(brain):
    write(Count_hdl=COUNT)
    bench = Workbench(read_circuit("counter"), brain)
    bench.open(load(Document((Path("Count.hdl").absolute(),)), bench.files))

    def shown():
        return [signal.name for signal in signals_of(bench.circuit, bench.watched)]

    Conversation(watch_wire(bench)).answer("next")
    with bench.editing() as design:
        design.name_wire(design.wires()["next"], "more")
    assert shown() == ["more", "on", "n"]
    bench.undo()
    assert shown() == ["next", "on", "n"]
    bench.enter(1)
    Conversation(watch_wire(bench)).answer("load")
    assert shown() == ["Register/load", "next", "on", "n"]
    talk = Conversation(watch_wire(bench))
    assert [o.word for o in talk.offers if o.about == "stop watching"] == ["load", "/next"]
    talk.answer("/next")
    assert shown() == ["Register/load", "on", "n"]


async def test_watching_and_scrolling_in_the_app():
    async with opened() as user:
        await user.press("6 c", "Which circuit")
        await user.type("counter", "b watch a wire")
        await user.train()
        await user.press(" ".join("k" * 30), "Clocks 13 to 30", "╳15═╳0══")
        await user.click("b watch a wire", "Watch which wire")
        await user.type("next1", "next1 ┏━━━━━━━┓▁▁▁▁▁▁▁┏")
        await user.click("◂ earlier", "Clocks 0 to 17 of 30")
        await user.click("later ▸", "Clocks 13 to 30")
        await user.press("shift+tab left left k", "Clocks 11 to 28 of 31")
        await user.press("home", "Clocks 0 to 17")
        await user.press("end k", "Clocks 15 to 32")
        for wire in ("next0", "next2", "next3"):
            await user.press("b")
            await user.type(wire)
        await user.click("▾ down", "rows 3 to 6 of 6", "╳15═╳0══")


def test_a_vcd_file_has_every_clock(run):
    write(Count_hdl=COUNT)
    command = "circuit Count.hdl --set on=1 --clocks 2500 --watch next --watch n[1] --vcd c.vcd"
    run(*command.split())
    found = changes_in("c.vcd")
    assert found["n"] == [(10 * n, n) for n in range(2501)]
    assert found["next"] == [(10 * n, n + 1) for n in range(2501)]
    assert found["n_1"] == [(20 * n, n % 2) for n in range(1251)]
    assert found["clk"] == [(0, 0), *((5 * n, 1 - n % 2) for n in range(2, 5002))]
    assert "--force" in run(*command.split(), status=2).output
    run(*command.split(), "--force")


def test_a_vcd_files_names_are_plain_and_distinct(run):
    write(t_bench="INPUT(clk)\nOUTPUT($end)\nOUTPUT(éend)\n$end = DFF(clk)\néend = NOT(clk)")
    run("circuit", "t.bench", "--set", "clk=1", "--clocks", 1, "--vcd", "t.vcd")
    found = changes_in("t.vcd")
    assert (found["clk"], found["_end"], found["_end_"]) == ([(0, 1)], [(0, 0), (10, 1)], [(0, 0)])


def test_an_interrupted_run_leaves_the_old_file(run, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    write(c_vcd="old")
    monkeypatch.setattr(LiveCircuit, "run", interrupt)
    run("circuit", "computer", "--vcd", "c.vcd", "--force", status=130)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"c.vcd": "old"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--set EN=1 --vcd c.vcd", "needs --clocks"),
        ("--check --vcd c.vcd", "one circuit's run"),
        ("--set EN=1 --clocks 2 --vcd c.png", "End its name in .vcd"),
        ("--set EN=1 --clocks 2 --watch nxt1", "Did you mean next1"),
        ("--set EN=1 --clocks 2 --watch Q[4]", "0 to 3"),
    ],
)
def test_bad_requests(run, arguments, message):
    assert message in run("circuit", "counter", *arguments.split(), status=2).output


def test_a_vcd_file_has_the_changes_that_icarus_dumps(run, icarus):
    write(
        lfsr_v="""module lfsr(input clk, go, output reg [7:0] r = 1, output odd);
          assign odd = ^r;
          always @(posedge clk) if (go) r <= {r[6:0], r[7] ^ r[5] ^ r[4] ^ r[3]};
        endmodule""",
        bench_v="""module bench; reg clk = 0, go = 1; wire [7:0] r; wire odd;
          lfsr it(clk, go, r, odd);
          initial begin
            $dumpfile("icarus.vcd"); $dumpvars(1, bench);
            #10 repeat (1200) begin clk = 1; #5 clk = 0; #5; end
          end
        endmodule""",
    )
    subprocess.run([icarus, "-o", "bench", "bench.v", "lfsr.v"], check=True)
    subprocess.run(["vvp", "bench"], check=True)
    run("circuit", "lfsr.v", "--set", "go=1", "--clocks", 1200, "--vcd", "ours.vcd")
    assert changes_in("ours.vcd") == changes_in("icarus.vcd")
