import pytest
from conftest import as_json, run_numbers, write
from driver import opened
from hypothesis import given, settings
from hypothesis import strategies as st

import gatebrain
from gatebrain import GatebrainError, read_circuit
from gatebrain.circuits.computer.machine import Computer, LiveComputer
from gatebrain.circuits.engines.simulator import Mode

FIBONACCI = [0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233]


def emulate(text, clocks):
    """The state before each clock."""
    program = [line.split() for line in text.splitlines()] + [["halt"]] * 256
    state = dict.fromkeys(["line", "A", "B", "C", "D", "out", "printed"], 0)
    for _ in range(clocks):
        step = program[state["line"]]
        yield state | {"running": step != ["halt"]}
        state["line"] += step != ["halt"]
        state["printed"] = step[0] == "out"
        match step:
            case "set", x, number:
                state[x] = int(number)
            case "copy", x, y:
                state[x] = state[y]
            case "add", x, y:
                state[x] = (state[x] + state[y]) % 256
            case "sub", x, y:
                state[x] = (state[x] - state[y]) % 256
            case "out", x:
                state["out"] = state[x]
            case "jump", line:
                state["line"] = int(line)
            case "jz", x, line if state[x] == 0:
                state["line"] = int(line)


registers, lines = st.sampled_from("ABCD"), st.integers(0, 15)
instructions = st.one_of(
    st.tuples(st.just("set"), registers, st.integers(0, 255)),
    st.tuples(st.sampled_from(["copy", "add", "sub"]), registers, registers),
    st.tuples(st.just("out"), registers),
    st.tuples(st.just("jz"), registers, lines),
    st.sampled_from([("halt",), *(("jump", n) for n in range(16))]),
)


@settings(max_examples=60)
@given(st.lists(instructions, min_size=1, max_size=11))
def test_any_program_runs_as_in_a_plain_emulator(brain, program):
    text = "set A 201\nset B 77\nset C 1\nset D 128\n"
    text += "\n".join(" ".join(map(str, step)) for step in program)
    assert run_numbers(Computer(text), brain, [{}] * 40) == list(emulate(text, 40))


@pytest.mark.parametrize(
    ("name", "printed"),
    [("", FIBONACCI), (":multiply", [143]), (":countdown", list(range(9, -1, -1)))],
)
def test_the_programs(run, name, printed):
    assert as_json(run("circuit", f"computer{name}", "--json"))["printed"] == printed
    garbled = as_json(run("circuit", f"computer{name}", "--epochs", 0, "--json", status=1))
    assert garbled["printed"] != printed == garbled["ideal_printed"] and garbled["fault"]


def test_clocks_and_a_program_of_ones_own(run):
    assert as_json(run("circuit", "computer", "--clocks", 13, "--json"))["printed"] == [0, 1, 1, 2]
    write(up_prog="# for ever\nSET b, 3\n\nadd a,b\nout a # [/x]\njump 1")
    result = as_json(run("circuit", "up.prog", "--clocks", 30_001, "--json"))
    assert result["printed"][-1] == 30_000 % 256 and len(result["printed"]) <= 257


def test_only_a_robust_brain_runs_it_under_noise(brain, robust):
    noise = gatebrain.wire_tolerance(robust).noise
    for gates, is_right in ((robust, True), (brain, False)):
        live = LiveComputer(read_circuit("computer"), gates, Mode(True, noise))
        live.run(52)
        assert (live.printed() == FIBONACCI) == live.is_right == is_right


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ad A B", "Unknown instruction 'ad'. Did you mean add"),
        ("add A", "write add like this: add A B"),
        ("add A 1", "Unknown register '1'"),
        ("set A 256", "set takes a number from 0 to 255"),
        ("jump 256", "jump takes a label, or a number from 0 to 255"),
        ("jump end", "there is no label 'end'"),
        ("a: A: halt", "there is already a label 'A'"),
        ("3: halt", "a label is one word"),
        ("x: set A x", "set takes a number"),
    ],
)
def test_bad_programs(line, message):
    with pytest.raises(GatebrainError, match=f"line 2: {message}"):
        Computer(f"halt\n{line}")


def test_a_program_that_is_too_long():
    with pytest.raises(GatebrainError, match=r"line 256: .* only 255"):
        Computer("halt\n" * 256)


@pytest.mark.parametrize("length", [15, 16, 17, 31, 32, 100, 255])
def test_a_long_program_runs_every_line_and_then_halts(brain, length):
    text = "\n".join(f"set {'ABCD'[n % 4]} {n}" for n in range(length))
    assert run_numbers(Computer(text), brain, [{}] * 260) == list(emulate(text, 260))


@pytest.mark.parametrize("target", [15, 16, 17, 255])
def test_a_jump_past_the_end_halts(brain, target):
    text = f"set A 1\nout A\njump {target}"
    assert run_numbers(Computer(text), brain, [{}] * 8) == list(emulate(text, 8))


def test_labels_stand_for_the_numbers_of_instructions(brain):
    labelled = "# down\nset A 3\nset B 1\n\nTop:\nagain: jz A end # a: b\nsub A B\njump top\nend:"
    numbered = "set A 3\nset B 1\njz A 5\nsub A B\njump 2"
    assert run_numbers(Computer(labelled), brain, [{}] * 20) == list(emulate(numbered, 20))


def test_the_figures_that_lesson_10_and_the_manual_give():
    computer = read_circuit("computer")
    assert (computer.gates, computer.clocks_to_halt(100)) == (554, 52)


async def test_it_comes_right_on_screen_and_its_program_can_be_changed():
    async with opened() as user:
        await user.press("6 c", "Which circuit")
        await user.type("computer", "computer:fibonacci", "▸ 0 set A 0")
        await user.press("k k", "clock 2", "ideal is here", "✗ ideal 2")
        await user.press("p + + +", "clock 52", "First gate at fault")
        await user.train("printed " + " ".join(map(str, FIBONACCI)), "agrees with ideal gates")
        await user.press("K", "clock 0")
        await user.press("e f7 s e t space a space 7 enter o u t space a", "1 out A")
        await user.press("escape p", "printed 7", "ended")
        await user.press("w", "which name")
        await user.press("enter", "Saved")
    assert read_circuit("brains/designs/program.prog").text == "set a 7\nout a"


async def test_the_editor_numbers_instructions_and_not_lines():
    write(p_prog="# a remark that is long enough to wrap\nset a 1\n\ntop:\nout a\njump 1")
    async with opened() as user:
        await user.press("6 c", "Which circuit")
        await user.type("p.prog", "clock 0")
        await user.press("e", "0 set a 1", "│ top:", "│ 1 out a", "│ 2 jump 1", "│ # a remark")
        await user.press("h a l t enter", "│ 1 set a 1", "│ 2 out a", "│ 3 jump 1")
