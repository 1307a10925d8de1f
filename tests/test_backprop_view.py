import json
from pathlib import Path

import numpy as np
import pytest
from driver import opened

import gatebrain
from gatebrain.inspect.backprop.explanation import Explanation
from gatebrain.inspect.backprop.pages import pages
from gatebrain.inspect.backprop.picture import step_picture
from gatebrain.inspect.backprop.step import BackpropStep
from gatebrain.inspect.backprop.view import change_text
from gatebrain.ui.answers import RowFormat
from gatebrain.ui.palette import DARK

SMALL = {"hidden": 2, "activation": "sigmoid", "learning_rate": 0.5}


def by_hand(parameters):
    """The hidden values, the output and the error of 2-2-1 on the row 1 1 of XOR."""
    (w, b), (v, c) = parameters
    hidden = 1 / (1 + np.exp(-(w.sum(axis=1) + b.ravel())))
    output = 1 / (1 + np.exp(-(v[0] @ hidden + c.item())))
    return hidden, output, -np.log(1 - output)


async def backprop(user):
    await user.keys("5")
    await user.sees("Backprop")
    await user.click("Backprop", "1/13 Forward through h1")


async def test_a_step_is_lit_page_by_page_and_applied():
    Path("r.json").write_text(json.dumps(SMALL))
    async with opened(table="xor", recipe="r.json") as user:
        (w, b), (v, c) = old = [layer[:2] for layer in user.session.brain.network.layers]
        hidden, output, error = by_hand(old)
        deltas = v[0] * output * hidden * (1 - hidden)
        await backprop(user)
        await user.sees(f"[h1 a={hidden[0]:.3g}", f"w={w[0, 1]:.3g}", "h2 a=?")
        assert "[h2" not in user.text
        await user.press("enter " * 6, f"[h2 δ={deltas[1]:.3g}", f"w={v[0, 1]:.3g}")
        await user.press("enter", f"dE/dw={output * hidden[0]:.3g}")
        step = 0.5 * deltas[:, None]
        new = [(w - step, b - step), (v - 0.5 * output * hidden, c - 0.5 * output)]
        await user.press("y", f"fell from {error:.3g} to {by_hand(new)[2]:.3g}")
        assert np.allclose(user.session.brain.network.layers[0].weights, new[0][0])
        await user.press("u")
        await user.until(lambda: "Applied" not in user.text)


def test_a_change_of_error_is_told_as_it_is():
    assert change_text(0.5, 0.75) == "rose from 0.5 to 0.75"
    assert change_text(0.12341, 0.12331) == "fell from 0.1234 to 0.1233"
    assert change_text(0, 0) == "stayed at 0"


@pytest.mark.parametrize(
    "options", [{"hidden": 0}, {"hidden": 2, "activation": "maxout"}, {"hidden": "20,3,3,3"}]
)
def test_the_pages_hold_all_the_working_and_light_their_neurons(options):
    explanation = Explanation(BackpropStep(gatebrain.train("xor", epochs=1, **options), 2), 3)
    every = pages(explanation)
    whole = [line for section in explanation.sections()[1:] for line in section.lines()]
    assert [line for page in every for line in page.section.lines()] == whole
    for page in every:
        for size in ((78, 5), (40, 3), (138, 18)):
            canvas = step_picture(explanation, page, *size, DARK)
            assert any("[" in line for line in canvas.characters)


# Rows


@pytest.mark.parametrize("width", [34, 52])
@pytest.mark.parametrize(
    "outputs", [["0", "1", "1"], ["setosa", "versicolor", "virginica"], ["1.5", "22.25", "-3.5"]]
)
def test_the_wanted_output_stays_in_view_beside_the_answer(outputs, width):
    inputs = np.random.default_rng(0).normal(size=(12, 30)).round(3)
    lines = [",".join([*map(str, row), outputs[n % 3]]) for n, row in enumerate(inputs)]
    Path("t.csv").write_text("\n".join([",".join(f"m{n}" for n in range(30)) + ",y", *lines]))
    brain = gatebrain.train("t.csv", epochs=1)
    for rows in (RowFormat(brain.table, width, DARK, brain), RowFormat(brain.table, width, DARK)):
        assert rows.header.cell_len <= width
        for n in range(12):
            line = rows.line(n).plain.rstrip()
            assert "… │" in line
            assert len(line) <= width
            assert line.split()[-1] == outputs[n % 3]
            assert not rows.brain or line.rindex(" ") + 1 == rows.header.plain.index("wanted")


# Options


async def test_options_are_chosen_from_lists_and_keep_a_list_of_activations():
    Path("r.json").write_text(json.dumps({"hidden": "4,3", "activation": "tanh,relu"}))
    async with opened(recipe="r.json") as user:
        await user.press("1 o", "tanh,relu", "l2", "Esc Cancel")
        await user.press("down " * 8, "How gradients become steps")
        await user.press("enter", "sgd")
        await user.press("escape", "Esc Cancel")
        await user.press("enter down enter down", "Rows for each step")
        await user.press("enter")
        await user.until(lambda: user.session.brain.recipe.optimizer == "sgd")
        assert user.session.brain.recipe.activation == ("tanh", "relu")
