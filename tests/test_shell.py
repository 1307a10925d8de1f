"""What every screen and command stands on: pacing, dialogs, and loading on demand."""

import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from driver import opened

from gatebrain.cli import COMMANDS
from gatebrain.course.goals import Goal
from gatebrain.course.lesson import course
from gatebrain.ui.background import pace
from gatebrain.ui.dialogs import Ask


@pytest.mark.parametrize("on_thread", [False, True])
async def test_a_paced_job_is_done_once_and_its_end_is_drawn(on_thread):
    left, drawn = list(range(500)), []

    def work(most):
        left.pop()
        return 1

    await pace(work, lambda: bool(left), lambda: drawn.append(len(left)), on_thread=on_thread)
    assert drawn[-1] == 0
    assert drawn == sorted(drawn, reverse=True)


@pytest.mark.parametrize(
    ("keys", "answer"),
    [
        ("", "one"),
        ("down", "two"),
        ("x y", "xy"),
        ("down x y", "xy"),
        ("x down", "two"),
        ("end", "two"),
        ("x home y", "yx"),
    ],
)
async def test_enter_takes_whichever_of_the_box_and_the_list_was_used_last(keys, answer):
    answers = []
    async with opened() as user:
        await user.app.push_screen(Ask("Which?", choices={"one": "", "two": ""}), answers.append)
        await user.press(f"{keys} enter")
        await user.until(lambda: answers)
    assert answers == [answer]


async def test_a_goal_is_checked_by_a_change_and_not_by_a_redraw(monkeypatch):
    checks = []
    monkeypatch.setattr(Goal, "lacking", lambda *_: checks.append(1) or "Not yet.")
    async with opened() as user:
        await user.app.guide.open(course()["neuron"])
        while not user.app.guide.attempt.step.goal:
            await user.app.guide.do("skip")
        await user.sees("Not yet.")
        checks.clear()
        user.app.screen.redraw()
        assert not checks
        user.session.announce()
        assert checks


def printed_by(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True)


def test_the_list_of_commands_loads_none_of_them():
    code = "import sys, gatebrain.cli as c; c.commands(['-h'], standalone_mode=False)\n"
    printed = printed_by(code + "print({'numpy', 'rich', 'textual'} & set(sys.modules))")
    assert printed.endswith("set()\n")


@pytest.mark.parametrize("name", COMMANDS)
def test_each_listed_command_exists(run, name):
    assert f" {name} [OPTIONS]" in run(name, "--help").stdout


def test_an_unpickled_brain_saves_and_shows_itself_with_no_import(brain):
    Path("b.pickle").write_bytes(pickle.dumps(brain))
    code = "import pickle; b = pickle.load(open('b.pickle', 'rb')); b.save('b.json')\n"
    assert printed_by(code + "print('<table>' in b._repr_html_())") == "True\n"
    assert Path("b.json").is_file()
