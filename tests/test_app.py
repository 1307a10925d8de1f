import json
from math import inf
from pathlib import Path

import numpy as np
import pytest
from driver import opened

import gatebrain


def same_weights(one, other):
    return np.array_equal(one.network.parameters, other.network.parameters)


@pytest.mark.parametrize("size", [(80, 24), (140, 45)])
async def test_train_query_save_quit_load_and_ask_again(brain, folder, size):
    async with opened(size) as user:
        await user.sees("1 Train", "2 Query gates", "3 Save", "4 Load", "? Help", "q Quit")
        await user.press("enter", "Untrained")
        await user.train(f"Learned in {brain.epochs} epochs", "unsaved")
        assert same_weights(user.session.brain, brain)
        await user.press("2", f"{brain.query('xor', 1, 0).value:.4f}", "✓ right")
        await user.press("3", "Enter writes")
        await user.until(lambda: str(folder).replace(" ", "") in user.text.replace(" ", ""))
        await user.type("mine", "Saved", "› Query")
        await user.keys("q")
        await user.until(lambda: user.app.return_code == 0)
    async with opened(size) as user:
        await user.press("4", "mine", "5-10-1", "24/24 ✓")
        await user.press("enter", "› Train", "learned 24/24", f"epoch {brain.epochs}")
        await user.press("2", f"{brain.query('xor', 1, 0).value:.4f}")


async def test_pausing_and_stepping_give_the_same_brain(brain):
    async with opened() as user:
        await user.press("1 s s s", "epoch 3 ", "Paused")
        await user.press("minus space", "training", "5 epochs/s")
        await user.press("space", "Paused")
        await user.train("Learned in")
        assert same_weights(user.session.brain, brain)
        await user.press("s", f"epoch {brain.epochs + 1} ")


async def test_restart_new_seed_and_reading_the_plot(brain):
    async with opened() as user:
        await user.press("1")
        await user.train()
        await user.press("n", "seed 1", "last run", "untrained")
        await user.press("u", "seed 0", "learned 24/24")
        await user.press("r", "untrained")
        await user.press("s s", "epoch 2")
        await user.press("left", f"this run {brain.history.error.errors[1]:.6g} last run")
        await user.press("l", "linear scale")


async def test_options_are_checked_as_typed_and_saved_as_a_recipe():
    async with opened() as user:
        await user.press("1 o", "learning rate")
        await user.press("x", "epochs must be a whole number")
        await user.press("enter backspace 7 tab tab tab 5")
        await user.press("ctrl+o", "optimizer")
        await user.press("4")
        await user.click("Save recipe", "recipe.json")
        await user.press("enter", "Wrote", "5-4-1", "seed 5")
        await user.train("Stopped after 7 epochs")
        assert same_weights(user.session.brain, gatebrain.train(recipe="recipe.json"))
        await user.press("o", "Options")
        await user.press("2")
        await user.click("Keep weights", "epoch 7 ")
        await user.train("Stopped after 9 epochs")


@pytest.mark.parametrize(
    ("recipe", "expected"),
    [
        ({"learning_rate": 1e5, "optimizer": "sgd"}, ["Diverged", "lower learning rate"]),
        ({"init": "zeros"}, ["▲ rescue", "redrew"]),
        ({"hold_out": "xnor"}, ["held-out rows", "XNOR*"]),
    ],
)
async def test_how_a_run_went_is_said(recipe, expected):
    Path("r.json").write_text(json.dumps(recipe))
    async with opened(recipe="r.json") as user:
        user.app.session.chosen_speed = inf
        await user.press("1 space", *expected)


async def test_query_by_key_click_and_typing():
    async with opened() as user:
        await user.press("2", "untrained", "bits 1 0 0 1 0", "fed as +1 -1 -1 +1 -1")
        await user.press("b up", "bits 0 1 1 1 1")
        await user.click("[ 1 ]", "bits 0 1 1 0 1")
        await user.press("right right", "bits 0 1 1 0.2 1")
        await user.type("and 1 1", "bits 0 1 0 1 1", "wrong, should be 1")
        await user.type("xnor 0 0", "bits 1 0 1 0 0")
        await user.press("down", "never taught")
        await user.type("/[/b] 1 0", "[/b]")


async def test_nothing_is_dropped_or_replaced_without_a_yes(half_trained, folder):
    half_trained.save("old")
    (folder / "broken.json").write_text("{")
    async with opened() as user:
        await user.press("1")
        await user.train()
        await user.press("q", "Not saved")
        await user.press("n 4", "broken ✗", "old")
        await user.press("down enter", "old · 5-10-1", "Press u")
        await user.press("u 4 3", "learned 24/24")
        await user.type("old", "already exists")
        await user.press("n")
        await user.type("/no/such/x", "no folder", "still here")
        assert not gatebrain.load("old").learned and user.session.brain.learned
        await user.press("end ctrl+u")
        await user.type("old", "already exists")
        await user.press("y", "Saved", "› Load")
        assert gatebrain.load("old").learned
        await user.press("e", "Rename")
        await user.type("../out", "cannot be")
        await user.press("ctrl+u")
        await user.type("[b]new", "[b]new six gates")
        await user.press("home d", "Delete")
        await user.press("y", "unsaved")
        assert [path.name for path in folder.iterdir()] == ["broken.json"]


async def test_open_by_path_and_export(brain):
    brain.save("elsewhere.json")
    async with opened() as user:
        await user.press("4", "Nothing is saved")
        await user.type("/elsewhere.json", "elsewhere · 5-10-1", "learned")
        await user.press("ctrl+p", "Type to search")
        await user.press("e x p o r t", "▸ Export")
        await user.press("enter", "brain.py")
        await user.press("enter", "Wrote")
        assert "def predict" in Path("brain.py").read_text()


async def test_an_ambiguous_file_is_asked_about_then_learned_and_queried():
    Path("t.csv").write_text("[/b],a[i],S,C\n0,0,0,0\n1,1,0,1\n0,1,1,0\n1,0,1,0\n")
    async with opened() as user:
        await user.press("7")
        await user.type("/t.csv", "Which outputs", "[/b] a[i] → S C")
        await user.press("enter", "2 inputs, 2 outputs, 4 rows")
        await user.train("Learned in", "[/b] a[i]", key="enter")
        await user.press("2 enter down enter", "[/b] [1]", "C ● 1", "✓ right")
        await user.press("5", "[/b]")
        await user.press("6", "To wire in your t.csv brain")


async def test_editing_a_table_by_hand():
    async with opened() as user:
        await user.press("7")
        await user.type("/a & $", "character 5")
        await user.press("ctrl+u")
        await user.type("xor", "xor: 2 inputs")
        await user.press("e down e", "(edited)")
        await user.press("w", "table.csv")
        await user.press("enter", "Wrote")
        np.testing.assert_array_equal(
            gatebrain.read_table("table.csv").targets[:, 0], [1, np.nan, 1, 0]
        )


async def test_a_large_table_trains_in_the_background():
    async with opened(table="majority:16") as user:
        await user.press("1", "wrong rows first")
        await user.train("65,536/65,536")
        await user.press("5", "of 128")
        await user.press("i", "Fires on")
        await user.press("tab tab", "On a sample of 256 rows")
        await user.press("tab", "sample of 1,024")
        await user.press("tab", "Too large to draw whole")
        await user.press("tab", "Too large to write out whole")


async def test_a_lesson_runs_in_train_or_in_compare():
    async with opened() as user:
        user.app.session.chosen_speed = inf
        await user.press("8" + " down" * 11, "One neuron cannot learn XOR")
        await user.press("enter", "Stuck", "a hidden layer")
        await user.press("8 down enter", "› Compare", "8,8 linear 0/100", "Seed 0 of")
        await user.press("down down right right enter", "2-8-8-1", "seed 2", "Learned in")


async def test_compare_exports_cancels_and_opens_a_seed():
    async with opened() as user:
        user.app.session.chosen_speed = inf
        await user.press("9")
        await user.type("/hiden=3", "Did you mean hidden")
        await user.type("/rescue=false,true", "rescue=true 100/100", "Seed 0 of")
        assert "rescued" not in user.text
        await user.press("i", "rescued", "95%")
        await user.press("f", "stuck after")
        await user.press("w", "sweep.csv")
        await user.press("enter", "Wrote")
        await user.press("enter", "Stuck after")
        await user.press("9 slash tab")
        await user.type("1000000", "of 2,000,000 runs")
        await user.press("p", "Cancelled")
    assert "rescue=true,100,100" in Path("sweep.csv").read_text()


async def test_inspect_edits_can_be_undone_and_leave_the_file_alone(brain):
    path = brain.save("b")
    saved = path.read_bytes()
    async with opened(brain="b") as user:
        await user.press("5 i")
        await user.click("h2 ", "h2: weight × input", "Without it")
        await user.press("x", "h2 off", "unsaved")
        assert not user.session.brain.network.layers[1].weights[0, 1]
        await user.press("x tab tab tab", "What each hidden")
        await user.until(lambda: not user.session.work.switched_off)
        assert same_weights(user.session.brain, brain)
        await user.press("tab up up e", "weight from h1 to out")
        await user.type("nan", "must be a number")
        await user.press("ctrl+u")
        await user.type("-90", "to out = -90", "edited")
        await user.press("u u u", "learned 24/24")
        assert "unsaved" not in user.text
        value = brain.query("xor", 1, 0).value
        await user.press("tab enter enter", "3/9 The error", f"{value:.3g}")
        await user.press("6 M", f"XOR {gatebrain.noise_margins(brain)['xor'].proven:.3f}")
    assert path.read_bytes() == saved


async def test_an_adder_comes_right_as_the_brain_trains():
    async with opened() as user:
        await user.press("6 c", "Which circuit")
        await user.press("down down enter", "adder:4")
        await user.type("/A=13, B=9", "The brain erred in part 1", "untrained")
        await user.train("S=22", "agrees with ideal gates")
        await user.press("enter enter", "S=23")
        await user.press("v", "agrees with ideal gates on all 256")
        await user.press("f c a r r y 4", "No net matches")
        await user.press("backspace", "FullAdder.carry OR(")
        await user.press("escape m", "joined")
        await user.press("down enter", "analog", "No proof")


async def test_help_the_theme_and_the_mouse_on_every_screen():
    async with opened() as user:
        for title in (
            "Train",
            "Query",
            "Save",
            "Load",
            "Inspect",
            "Circuits",
            "Tables",
            "Lessons",
            "Compare",
        ):
            await user.click(f"{title} ", f"› {title}")
            await user.click(" Help", f"Help: {title}")
            await user.press("escape")
            await user.click("esc Menu", "Logic gates, learned")
        await user.press("t")
        assert not user.app.current_theme.dark


async def test_clicks_go_into_a_gate_and_flip_an_input():
    async with opened() as user:
        await user.press("6", "full-adder")
        await user.click("AND")
        await user.click("i Inside", "full-adder › AND", "raw output")
        await user.click("⌫ Out")
        await user.click("A [0]", "A [1]")


async def test_a_files_columns_can_be_changed_and_a_recipe_keeps_that():
    Path("t.csv").write_text(
        "site,legs,mass,kind\n" + "north,2,1.5,a\nsouth,4,9.5,b\nsouth,2,2.5,a\n" * 3
    )
    async with opened() as user:
        await user.press("7")
        await user.type("/t.csv", "site input categories", "kind output categories")
        await user.press("down E", "legs input categories")
        await user.press("down e", "outputs must be all bits")
        await user.press("down e", "kind left out", "learned as a quantity")
        await user.train("typical error", key="enter")
        await user.press("2", "site [north]", "mass = ")
        await user.press("enter", "site [south]")
        await user.press("1 o", "learning rate")
        await user.click("Save recipe", "recipe.json")
        await user.press("enter", "Wrote")
    again = gatebrain.train(recipe="recipe.json")
    assert again.table.categories == {"site": ("north", "south"), "legs": ("2", "4")}
    assert same_weights(again, user.session.brain) and again.table.output_names == ("mass",)
