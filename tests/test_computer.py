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
    program = [line.split() for line in text.splitlines()] + [["halt"]] * 16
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
        ("jump 16", "jump takes a number from 0 to 15"),
    ],
)
def test_bad_programs(line, message):
    with pytest.raises(GatebrainError, match=f"line 2: {message}"):
        Computer(f"halt\n{line}")


def test_a_program_that_is_too_long():
    with pytest.raises(GatebrainError, match=r"line 16: .* only 15"):
        Computer("halt\n" * 16)


async def test_it_comes_right_on_screen_and_its_program_can_be_changed():
    async with opened() as user:
        await user.press("6 c", "Which circuit")
        await user.press("end up up enter", "computer:fibonacci", "▸ 0 set A 0")
        await user.press("k k", "clock 2", "ideal is here", "✗ ideal 2")
        await user.press("p + + +", "clock 52", "First gate at fault")
        await user.train("printed " + " ".join(map(str, FIBONACCI)), "agrees with ideal gates")
        await user.press("K", "clock 0")
        await user.press(
            "e f7 s e t space a space 7 enter o u t space a", "Your program", "1 out A"
        )
        await user.press("escape p", "printed 7", "ended")
        await user.press("w", "program.prog")
        await user.press("enter", "Wrote")
    assert read_circuit("program.prog").text == "set a 7\nout a"
