"""The app loses nothing, and mixes nothing up."""

import threading
from math import inf
from pathlib import Path

import pytest
from driver import opened
from textual import events

import gatebrain
from gatebrain import read_circuit
from gatebrain.app.main import open_session
from gatebrain.app.process import keep_unsaved
from gatebrain.brains.brain import Brain
from gatebrain.circuits.workbench.loading import Document
from gatebrain.circuits.workbench.loading import load as load_circuit
from gatebrain.storage import brain_file
from gatebrain.ui.session import Session
from gatebrain.ui.work import Work


def link(path, target):
    try:
        path.symlink_to(target)
    except OSError:
        pytest.skip("this system allows no symbolic links")
    if not path.is_symlink():
        pytest.skip("this system has no symbolic links")


async def test_undo_can_be_redone_and_what_it_holds_is_unsaved():
    async with opened() as user:
        await user.press("1 n", "seed 1")
        await user.train("learned 24/24")
        trained = user.session.brain
        await user.press("u", "seed 0", "untrained", "U Redo")
        await user.press("q", "Not saved: 1 other brain")
        await user.press("n U", "seed 1", "learned 24/24")
        await user.press("u r", "untrained")  # a new step after an undo
        await user.until(lambda: not user.session.state.can_redo)
        await user.press("u u", "learned 24/24")
        assert user.session.brain is trained


async def test_a_quick_brain_is_replaced_unasked_and_undo_brings_it_back():
    async with opened() as user:
        user.app.session.chosen_speed = inf
        await user.press("8" + " down" * 10 + " enter", "perceptron.csv", "Learned in")
        await user.press("8 down enter", "stuck 0/4", "Press u")
        await user.press("u", "perceptron.csv", "learned 4/4")


async def test_a_brain_that_no_recipe_remakes_is_asked_about(half_trained):
    half_trained.save("h")
    async with opened(brain="h") as user:
        await user.press("1 s", "unsaved")
        await user.press("8 end enter", "This brain is not saved")
        await user.press("n", "h · 5-10-1")


async def test_renaming_a_link_onto_its_own_brain_is_refused(brain, folder):
    link(folder / "latest.json", brain.save("real"))
    async with opened() as user:
        await user.press("4", "latest six gates")
        await user.press("e", "Rename")
        await user.type("real", "only a link")
    assert gatebrain.load("real").learned and gatebrain.load("latest").learned


async def test_a_namesake_in_the_folder_is_another_file(brain, half_trained):
    half_trained.save("b")
    brain.save("b.json")
    async with opened(brain="b.json") as user:
        await user.press("4", "b six gates")
        await user.press("e", "Rename")
        await user.type("c", "c six gates", "b · 5-10-1")
        await user.press("e", "Rename")
        await user.type("b", "b six gates")
        await user.press("d", "Delete")
        await user.press("y", "Nothing is saved")
        assert "unsaved" not in user.text
        await user.press("3", "Save this brain as")
        assert user.app.focused.value == str(Path("b.json").resolve())


async def test_every_pasted_line_is_kept():
    async with opened() as user:
        await user.press("7 slash")
        user.app.post_message(events.Paste("s = a ^ b  # the sum\r\nc = a & b\r\n"))
        await user.sees("↵c = a & b")
        await user.press("enter", "Outputs: s, c")


async def test_compare_runs_the_same_sweep_by_enter_and_by_p(monkeypatch):
    async with opened(table="xor") as user:
        await user.press("8" + " down" * 15 + " enter", "› Compare", "experiment levels")
        await user.press("p", "Cancelled")
        await user.press("slash tab")
        await user.type("20", "/20 ")
        await user.type("/learning_rate=0.05", "0/1 learning_rate=0.05", "Seed 0 of")
        page = user.app.screen
        first = page.results
        await user.press("p")
        await user.until(lambda: page.results is not first and "Seed 0 of" in user.text)
        assert [r.as_json() for r in page.results] == [r.as_json() for r in first]
        assert [r.recipe.levels for r in first] == ["0/1", "0.1/0.9", "-1/1"] * 2
        assert "xor" not in user.lines[0]
        await user.press("backspace", "p now compares xor")


async def test_f1_explains_the_options():
    async with opened() as user:
        await user.press("1 o", "learning rate")
        await user.press("f1", "Help: Options", "How far each step")
        await user.press("escape", "Keep weights")


async def test_keys_work_while_a_switched_off_brain_is_scored(brain, monkeypatch):
    brain.save("b")
    gate, predict = threading.Event(), Brain.predict

    def slow_predict(self, rows):
        if len(rows) == 24 and not self.network.layers[1].weights.all():
            assert threading.current_thread() is not threading.main_thread() or gate.is_set()
            gate.wait()
        return predict(self, rows)

    async with opened(brain="b") as user:
        await user.press("5 i", "Lit by")
        monkeypatch.setattr(Brain, "predict", slow_predict)
        await user.press("x right", "Lit by XOR 1 1")
        gate.set()
        await user.sees("unsaved")


async def test_a_large_file_does_not_hold_up_the_list(brain, monkeypatch):
    brain.save("small")
    with brain.save("large").open("a") as file:
        file.write(" " * 2**21)
    gate, read = threading.Event(), brain_file.read
    monkeypatch.setattr(
        brain_file, "read", lambda path, *rest: (path.stem == "small" or gate.wait()) and read(path)
    )
    async with opened() as user:
        await user.press("4", "large reading…", "small six gates")
        await user.press("down enter", "› Train", "small · 5-10-1")
        gate.set()


async def test_a_slow_listing_does_not_replace_a_newer_one(brain, monkeypatch):
    from gatebrain.storage import folder

    brain.save("old")
    gate, listings, stamps = threading.Event(), [], folder.stamps

    def first_is_slow():
        listings.append(found := stamps())
        if len(listings) == 1:
            gate.wait()
        return found

    monkeypatch.setattr(folder, "stamps", first_is_slow)
    async with opened() as user:
        await user.press("4")
        await user.until(lambda: listings)
        brain.save("new")
        await user.press("escape 4")
        gate.set()
        await user.until(
            lambda: (
                len(listings) >= 2
                and not any(w.is_running and w.group != "training" for w in user.app.workers)
            )
        )
        await user.sees("new six gates")


async def test_a_screen_that_is_out_of_sight_can_be_painted_after_its_subject_has_changed(brain):
    paths = [brain.save(name) for name in "abc"]
    async with opened() as user:
        await user.press("4", "24/24")
        load = user.app.screen
        await user.press("end 6", "full-adder")
        circuits = user.app.screen
        await user.press("escape")
        paths[0].unlink()
        load.reread()
        await user.until(lambda: len(load.entries) == 2)
        assert "six gates" in load.list.render_line(3).text and load.chosen
        circuits.bench.open(
            load_circuit(Document(fixed=read_circuit("counter")), circuits.bench.files)
        )
        circuits.picture.redraw()
        await user.press("6", "counter:4")


def nudge(session, index):
    network = session.brain.network.copy()
    network.parameters[index] += 1
    session.edit(session.brain.with_network(network), what=index)
    return network.parameters.tolist()


def restart(session):
    session.restart(Work.fresh(session.brain.table, session.brain.recipe))


def weights_kept(session, folder):
    keep_unsaved(session)
    return sorted(gatebrain.load(path).network.parameters.tolist() for path in folder.glob("*"))


@pytest.mark.parametrize("moves", ["r", "u", "uuu", "uuur", "ruuuuUU" + "r" * 60])
def test_the_newest_edit_is_kept_wherever_undo_or_redo_holds_it(folder, moves):
    session = open_session(table="xor")
    *_, newest = (nudge(session, index) for index in range(3))
    for move in moves:
        {"r": restart, "u": Session.undo, "U": Session.redo}[move](session)
    assert [w.brain.network.parameters.tolist() for w in session.unsaved_in_undo] == [newest]
    assert newest in weights_kept(session, folder)


def test_each_brain_keeps_its_own_edits_and_one_made_in_anothers_place_stands_for_it(folder):
    session = open_session(table="xor")
    nudge(session, 0)
    session.undo()
    first = nudge(session, 1)
    restart(session)
    second = nudge(session, 2)
    restart(session)
    assert weights_kept(session, folder) == sorted([first, second])


def test_saving_the_newest_edit_leaves_nothing_to_ask_about():
    session = open_session(table="xor")
    for index in (0, 1, 1):
        nudge(session, index)
    session.saved(session.work, session.brain, session.brain.save("edited"))
    restart(session)
    assert not session.unsaved_in_undo and not keep_unsaved(session)


async def test_quitting_asks_about_an_edit_that_only_redo_holds():
    async with opened(table="xor") as user:
        await user.press("5 right", "unsaved")
        await user.press("u", "untrained")
        await user.press("q", "Not saved: 1 other brain")
