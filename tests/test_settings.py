"""The settings beside the Network view, and the lecture that docs/teaching.md makes of them."""

from math import inf
from pathlib import Path

import numpy as np
import pytest
from driver import opened
from textual import events

import gatebrain
from gatebrain.api import resolve
from gatebrain.inspect.network.settings import CONTROLS, TABLES, Setup
from gatebrain.training.run import Run


def held_out_errors(brain):
    return brain.history.held_out.errors


def learns(name):
    def check(brain):
        assert brain.table.name.startswith(name) and brain.learned
        assert brain.table.is_logic or brain.held_out_score.accuracy > 0.95

    return check


def overshoots(brain):
    errors = brain.history.error.errors
    assert errors.max() > 10 * errors[0] and brain.score.accuracy < 0.8


def stays_straight(brain):
    assert brain.recipe.activation == ("linear",) and len(brain.shape) > 2
    assert brain.score.accuracy < 0.7


def overfits(brain):
    assert brain.score.accuracy > brain.held_out_score.accuracy + 0.1
    assert held_out_errors(brain)[-1] > 3 * held_out_errors(brain).min()


def needs_one_neuron(brain):
    assert brain.shape[1:] == (1,) and brain.recipe.features == ("x²", "y²")
    learns("circle")(brain)


# The keys after 5, the values to click, and what must come of either.
LECTURE = {
    "xor": ("D", ["data xor"], learns("xor")),
    "circle": ("D D", ["data circle"], learns("circle")),
    "spiral": ("D D D", ["data spiral"], learns("spiral")),
    "high rate": ("D D S left left", ["data circle", "rate 10"], overshoots),
    "linear": ("D D A A A", ["data circle", "activation linear"], stays_straight),
    "overfitting": ("D D J J H left left", ["data circle", "noise 0.2", "hidden 32,32"], overfits),
    "one neuron": ("D D F H", ["data circle", "features x²", "hidden 0"], needs_one_neuron),
}


async def click_value(user, setting_and_value):
    """Click the first such word after the setting's title."""
    title, value = setting_and_value.split()
    lines = [line + " " for line in user.lines]
    key = next(control.key for control in CONTROLS if control.title == title)
    y = next(y for y, line in enumerate(lines) if f"{key} {title}" in line)
    left = lines[y].index(f"{key} {title}")
    y = next(y for y in range(y, len(lines)) if f" {value} " in lines[y][left:])
    x = lines[y].index(f" {value} ", left) + 1
    style = user.app.screen.get_style_at(x, y)
    for kind in (events.MouseMove, events.MouseDown, events.MouseUp):
        user.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False, style=style))
        await user.settle()


async def finished(user, after=0):
    await user.until(lambda: user.session.brain.epochs > after and not user.session.is_training)
    return user.session.brain


async def check_cure(user, overfitted):
    cured = await finished(user, overfitted.epochs)
    assert held_out_errors(cured)[-1] < held_out_errors(overfitted)[-1] / 3
    await user.sees("◆", "penalty 0.01")


@pytest.mark.parametrize("name", LECTURE)
async def test_a_demonstration_takes_at_most_ten_keys(name):
    keys, _, check = LECTURE[name]
    keys = ["5", *keys.split(), "space"]
    assert len(keys) <= 10
    async with opened() as user:
        user.session.chosen_speed = inf
        await user.keys(*keys)
        check(brain := await finished(user))
        await user.sees(f"{brain.score} right", "Chosen")
        if name == "overfitting":
            await user.press("C C C space")
            await check_cure(user, brain)


@pytest.mark.parametrize("name", LECTURE)
async def test_a_demonstration_takes_at_most_six_clicks(name):
    _, values, check = LECTURE[name]
    assert len(["Inspect", "Settings", *values, "Train"]) <= 6
    async with opened() as user:
        user.session.chosen_speed = inf
        await user.click("Inspect")
        await user.click("Settings", "D data")
        for value in values:
            await click_value(user, value)
        await user.click("space Train")
        check(brain := await finished(user))
        if name == "overfitting":
            await click_value(user, "penalty 0.01")
            await user.click("space Train")
            await check_cure(user, brain)


async def test_changes_keep_it_training_and_undo_takes_them_back():
    async with opened((140, 45), table="spiral") as user:
        user.session.chosen_speed = 1
        await user.press("5", "[auto 32,32,32]", "[auto 0.022]")
        await user.press("s s s space")
        await click_value(user, "rate 0.01")
        assert user.session.is_training and user.session.brain.epochs >= 3
        await user.sees("rate 0.01", "◆")
        await click_value(user, "activation tanh")
        assert user.session.is_training and not user.session.brain.history.events
        await user.press("u", "[relu]", "[0.01]")
        assert user.session.brain.epochs >= 3
        await user.press("u", "[auto 0.022]")


async def test_o_and_the_brackets_work_in_every_view_and_the_arrows_come_back():
    async with opened(table="xor") as user:
        await user.press("5 tab ]", "2-9-1")
        await user.press("}", "2-9-9-1")
        await user.press("{ [", "2-8-1")
        await user.press("o", "Chosen", "▸D data")
        await user.press("up right", "▸C penalty", "[0]")
        await user.press("escape right", "o Settings", "edited")
        edited = user.session.brain.network.parameters
        await user.press("S", "[0.001]")
        assert np.allclose(user.session.brain.network.parameters, edited)
        await user.press("ctrl+o", "Keep weights")


async def test_a_choice_that_the_recipe_cannot_take_is_refused():
    Path("r.json").write_text('{"optimizer": "lm"}')
    async with opened(table="xor", recipe="r.json") as user:
        await user.press("5 C C", "cannot use an l1 or l2 penalty")
        assert user.session.brain.recipe.l2 == 0


@pytest.mark.parametrize("table", [*TABLES, "full-adder", "circle:50:0.15:3"])
def test_every_choice_can_be_trained_and_is_then_marked(table):
    first = Setup(*resolve(table))
    for control in CONTROLS:
        for choice in control.choices(first):
            setup = control.chosen(first, choice.value)
            assert choice.label in [c.label for c in control.choices(setup) if c.is_on]
            Run(*setup).step()


def test_a_new_rate_scales_the_very_next_step_of_the_same_optimiser():
    def next_step(**changes):
        run = Run(*resolve("moons", learning_rate=0.01, l2=0))
        while run.epoch < 10:
            run.step()
        before = run.trainer.network.parameters.copy()
        if changes:
            run.retune(run.recipe.but(changes))
        run.step()
        return run.trainer.network.parameters - before

    assert np.allclose(next_step(learning_rate=0.1), 10 * next_step(), atol=1e-5)
    assert not np.allclose(next_step(l2=0.1), next_step(), atol=1e-4)


def test_a_changed_penalty_is_marked_saved_and_resumed_without_a_gentle_start():
    first = gatebrain.train("moons", epochs=10, l2=0)
    run = Run(first.table, first.recipe, first)
    run.retune(first.recipe.but({"l2": 0.01}))
    run.finish().save("b.json")
    brain = gatebrain.train(start=gatebrain.load("b.json"), epochs=5)
    assert brain.history.events == [(10, "changed", "penalty 0.01")]
    assert brain.recipe.l2 == 0.01 and not brain.history.rescues
    assert "penalty 0.01" in [text.get_text() for text in gatebrain.plot(brain).axes[0].texts]


async def test_a_brain_whose_optimiser_is_missing_still_shows_its_settings():
    class Halving(gatebrain.nn.Optimizer):
        def direction(self, gradient):
            return gradient / 2

    gatebrain.train("xor", optimizer=Halving(), epochs=3).save("own.json")
    async with opened(brain="own.json") as user:
        await user.press("5 o", "S rate [auto")
