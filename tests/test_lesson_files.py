"""Teachers' lesson files, progress, and what a lesson does to the user's own work."""

from pathlib import Path

import pytest
from conftest import as_json
from driver import Driver, opened

from gatebrain.app.main import Gatebrain, open_session
from gatebrain.app.process import keep_unsaved
from gatebrain.course import progress
from gatebrain.course.lesson import find_lesson

KEPT = Path(__file__).parent / "fixtures" / "lesson-format-1"
START = """title = "T"
[[step]]
text = "First."
recipe = { table = "and", hidden = 0 }
weights = { out = [0, 0, 1] }
[[step]]
text = "Second."
"""


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("gaol = {}", "gaol"),
        ("screen = 'load'", "load"),
        ("goal = { right = 'all' }", "needs a solution"),
        ("goal = { right = 1 }\nsolution = { text = 's' }", "already met"),
        ("goal = { right = 4 }\nsolution = { text = 's' }", "does not meet its goal. 1 of 4"),
        ("goal = { circuit = 'right' }\nsolution = { text = 's' }", "none is named"),
        ("weights = { out = [1] }", "out takes 3 numbers"),
        ("weights = { out = [1, nan, 1] }", "must be a number"),
        ("weights = { h1 = [1] }", "Unknown neuron"),
        ("weight = 'bias of h1'", "There is no"),
        ("recipe = { hiden = 2 }", "Did you mean hidden"),
        ("recipe = { table = 'missing.csv' }", "missing.csv"),
        ("recipe = { table = ['xor'] }", "table must be one name"),
        ("recipe = { table = 'xor', kinds = 1.5 }", "kinds must be"),
        ("row = '1 1 1'", "2"),
        ("circuit = 'addr'", "adder"),
        ("circuit = 'adder'", "six gates"),
        ("inputs = 'A=1'", "need a circuit"),
        ("off = ['out']", "is an output"),
        ("rewind = 3", "no training"),
        ("answer = inf", "ordinary number"),
        ("choices = [{ text = 'a', reply = 'b' }]", "exactly one"),
    ],
)
def test_an_error_names_the_step_and_the_cause(run, more, cause):
    Path("t.toml").write_text(START + more)
    message = run("lessons", "t.toml", status=2).stderr
    assert "t.toml, step 2: " in message and cause in message


@pytest.mark.parametrize(
    ("text", "cause"), [("title = ", "line 1"), ("title = 'T'", "step"), ("format = 2", "newer")]
)
def test_a_file_that_is_no_lesson_says_why(run, text, cause):
    Path("t.toml").write_text(text + "\n")
    assert cause in run("lessons", "t.toml", status=2).stderr


def test_format_1_still_opens(run, folder):
    assert as_json(run("lessons", KEPT / "vote.toml", "--json"))[0]["steps"] == 4
    folder.mkdir()
    (folder / "course.progress").write_bytes((KEPT / "course.progress").read_bytes())
    assert progress.bookmarks() == {
        "neuron": progress.Bookmark(0, True),
        "limit": progress.Bookmark(2),
    }


async def test_a_files_text_stays_text_and_its_neighbours_are_found():
    async with Gatebrain(open_session(), find_lesson(str(KEPT / "vote.toml"))).run_test() as pilot:
        user = Driver(pilot)
        await user.sees("[b]Votes[/]", "[@click=app.quit]two[/]", "vote.csv")
        assert "\x1b" not in user.text
        await user.press("j j j", "› Circuits", "pair.bench")


async def test_the_users_own_brain_comes_back_and_toys_are_not_asked_about(folder):
    async with opened() as user:
        await user.press("1")
        await user.train()
        own = user.session.brain
        await user.press("8 enter", "step 1 of 9")
        await user.press("right", "[+2.25]")
        assert "unsaved" not in user.text
        await user.press("q", "your own brain")
        await user.press("escape")
        await user.press("u L", "› Lessons", "learned 24/24", "unsaved")
        assert user.session.brain is own and not user.session.unsaved_in_undo
        await user.press("enter", "step 1 of 9")
        user.session.unsaved_aside[0].repeatable = False
        assert len(keep_unsaved(user.session)) == 1 and len(list(folder.glob("*.json"))) == 1


async def test_help_back_skip_wandering_and_the_next_run():
    async with opened() as user:
        await user.sees("New to neural networks?")
        await user.press("8 enter", "step 1 of 9")
        await user.press("enter enter enter h", "Hint: Put the inputs in")
        await user.type("2*3", "Type one number")
        await user.type("1.5/4", "It is not 0.375")
        await user.press("h", "Solution: -1.")
        await user.press("j", "step 5 of 9", "One that is wrong: A=0, B=1")
        await user.press("enter", "once this step is done")
        await user.press("j", "step 6 of 9", "4/4 right")
        await user.press("z", "step 5 of 9", "3/4 right")
        await user.press("escape", "waits at step 5")
        await user.press("0", "step 5 of 9")
    async with opened() as user:
        await user.press("8", "step 5 of 9", "goes on from step 5")
        await user.press("enter", "B counts for nothing")
        await user.press("j enter j j enter", "The gate that one neuron cannot be · step 1")
        await user.press("L", "✓ done")
        await user.press("escape")
        await user.until(lambda: user.app.screen.is_new.result is False)
        assert "New to neural" not in user.text


@pytest.mark.parametrize("content", ["{broken", '{"format": 2, "lessons": {}}'])
async def test_unusable_progress_is_reported_and_left_alone(folder, content):
    folder.mkdir()
    (folder / "course.progress").write_text(content)
    async with opened() as user:
        await user.press("8 enter", "step 1 of 9", "cannot be kept")
        await user.press("enter", "step 2 of 9")
    assert (folder / "course.progress").read_text() == content
