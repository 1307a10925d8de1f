"""The course: played to its end by keys, with every statement about what happens measured."""

import textwrap
from dataclasses import replace
from math import inf

import numpy as np
import pytest
from driver import opened

import gatebrain
from gatebrain.circuits.checking import check as check_circuit
from gatebrain.circuits.engines.simulator import Mode
from gatebrain.circuits.live import LiveCircuit
from gatebrain.course import progress
from gatebrain.course.lesson import course
from gatebrain.course.staging import Setup, check
from gatebrain.inspect.landscape.error_map import Landscape
from gatebrain.inspect.weights.weight import Weight
from gatebrain.ui.activity import Neuron, NeuronActivity

TRAIN = ("s", "space")
# For each step with a goal: keys that nearly meet it, and then keys that do, as its solution says.
PLAY = {
    "neuron": {
        5: ("right*4", "right*4"),
        7: ("left*4", "left*4"),
        8: ("left*4 down left*2", "left*2"),
    },
    "limit": {1: ("right*3", "right*5"), 3: TRAIN},
    "hidden": {3: ("right*6", "down right*6"), 6: TRAIN},
    "error": {5: ("right*9 up*4", "up")},
    "descent": {1: ("s s", "s"), 3: TRAIN, 4: TRAIN, 5: TRAIN},
    "blame": {7: ("enter", "y")},
    "six-gates": {
        2: TRAIN,
        4: ("down*8 x", "x up*8 x"),
        5: ("home x", "x down*8 x"),
        6: TRAIN,
        7: ("right_square_bracket*4 space", "left_square_bracket*3 space"),
    },
    "failures": {1: TRAIN, 4: ("space", "o 0 . 1 enter space"), 6: ("n", "space")},
    "overfitting": {
        2: TRAIN,
        4: ("left*3", "left*33"),
        5: ("o 0 . 5 enter space", "o 0 . 0 0 5 enter space"),
    },
    "adder": {2: ("enter", "down enter"), 4: TRAIN, 6: ("k k", "p + + +"), 7: TRAIN},
}


async def press(user, keys):
    """Like a person, it lets the app finish what a key started before pressing the next."""
    for item in keys.split():
        key, _, times = item.partition("*")
        for _ in range(int(times or 1)):
            user.session.chosen_speed = inf
            await user.keys(key)
            await user.until(lambda: is_quiet(user.app))


def is_quiet(app):
    flows = [w for w in app.workers if w.is_running and w.group not in ("training", "clock")]
    is_waiting = len(app.screen_stack) > 1 or not flows
    return is_waiting and not app.session.is_training and not app.player.has_work


def test_the_keys_cover_the_course():
    for name, lesson in course().items():
        assert [n for n, step in enumerate(lesson.steps, 1) if step.goal] == list(PLAY[name])
    assert len(course()) == 10


@pytest.mark.parametrize("name", PLAY)
async def test_a_lesson_is_played_to_its_end(name):
    lesson = course()[name]
    async with opened() as user:
        await user.press("8")
        await user.press("down " * list(PLAY).index(name) + "enter")
        for number, step in enumerate(lesson.steps, 1):
            await user.sees(f"step {number} of {len(lesson.steps)}", step.text[:30], step.text[-5:])
            attempt = user.app.guide.attempt
            assert attempt.is_done == (not step.goal and not step.choices and step.answer is None)
            for letter, choice in sorted(zip("abc", step.choices), key=lambda c: c[1].right):
                if choice.right or not step.goal:
                    await user.press(letter, (step.then or choice.reply)[:30])
                    assert attempt.is_done == (choice.right and not step.goal)
            if step.answer is not None:
                await user.type(f"{step.answer + 0.02:g}", "Try again")
                await user.type(f"{step.answer:g}", step.done[:30])
            if step.goal:
                near_miss, solution = PLAY[name][number]
                await press(user, near_miss)
                assert not attempt.is_done, number
                await press(user, solution)
                if (name, number) == ("six-gates", 7):  # rounding can tip so narrow a network
                    for _ in range(5):
                        await press(user, "" if attempt.is_done else "n space")
            await user.sees("Enter Next" if step is not lesson.steps[-1] else "Enter Finish")
            await user.press("enter")
        await user.until(lambda: progress.bookmarks()[name].finished)


@pytest.mark.parametrize("name", PLAY)
def test_a_lesson_passes_its_check_and_fits_the_panel(name):
    check(course()[name])
    for step in course()[name].steps:
        assert all(len(textwrap.wrap(text, 76)) <= 3 for text in (step.text, step.then))
        remarks = [step.hint, step.done, *(choice.reply for choice in step.choices)]
        assert all(len(textwrap.wrap(text, 70)) <= 2 for text in remarks)


def stage(name, number, solved=False, nudge=0):
    """With `nudge`, as if another processor had rounded the starting weights differently."""
    staged = Setup.at(course()[name], number - 1)
    if nudge:
        network = staged.brain.network.copy()
        noise = np.random.default_rng(nudge).normal(0, 1e-6, network.parameters.size)
        network.parameters[:] *= 1 + noise
        staged.brain = replace(staged.brain, network=network)
    if solved:
        staged.solve(course()[name].steps[number - 1])
    return staged


def answer(name, number):
    return course()[name].steps[number - 1].answer


def test_the_numbers_to_work_out_are_the_networks_own():
    one = stage("neuron", 4).brain
    assert one.network.forward(np.array([[0.0], [1.0]])).sums[0].item() == answer("neuron", 4)
    line = stage("error", 2).brain
    misses = (line.outputs - line.table.targets).ravel() ** 2
    assert list(misses) == [0, 0.25, 1, answer("error", 2)] and line.error == answer("error", 3)
    step = gatebrain.explain(stage("blame", 1).brain, "1 0").step
    assert step.brain.error == 3.375
    assert step.trace.values[-1].item() == answer("blame", 2) and step.error == 4
    assert [list(d.ravel()) for d in step.trace.deltas] == [[4, answer("blame", 4)], [4]]
    assert step.gradient.layers[1].weights[0, 1] == answer("blame", 5)
    assert step.updated.layers[1].weights[0, 1] == pytest.approx(answer("blame", 6))
    assert step.error_of(step.updated) == pytest.approx(0.2, abs=0.02)


def test_the_slope_is_nearly_4_on_the_hill_and_below_1_wherever_the_goal_is_met():
    def slope(brain):
        path, weights = brain.network.parameters[None], (Weight(0, 0, 0), Weight(0, 0, 1))
        return np.hypot(*Landscape.of(brain, path, weights).gradient)

    start = stage("error", 4).brain
    assert 3.8 < slope(start) < 4
    for a in (0, 0.25, 0.5):
        for b in (0, 0.25, 0.5):
            network = start.network.copy()
            network.parameters[:] = a, b
            brain = start.with_network(network)
            assert brain.error >= 0.12 or slope(brain) < 1


@pytest.mark.parametrize("nudge", range(4))
def test_what_is_predicted_happens(nudge):
    def after(name, number):
        return stage(name, number, True, nudge).brain

    assert np.abs(after("limit", 3).outputs - 0.5).max() < 0.01
    assert np.abs(after("limit", 3).network.parameters).max() < 0.05
    assert after("hidden", 6).learned and after("hidden", 6).epochs < 480
    start, bottom = stage("descent", 3).brain.error, 1 / 12
    assert 10 * bottom < after("descent", 3).error < start < after("descent", 5).error
    assert after("descent", 4).error == pytest.approx(bottom, abs=0.001)
    assert 25 <= after("six-gates", 2).epochs <= 35
    assert len(after("six-gates", 6).score.wrong)
    zeros = after("failures", 1)
    assert not zeros.network.parameters.any() and np.ptp(zeros.history.error.errors) == 0
    overfitted, fined = after("overfitting", 2), after("overfitting", 5)
    # "Nearly all": of 40 nudges, 39 leave at most 2 wrong, and one ends on a spike with 5.
    assert len(overfitted.score.wrong) <= 5 and 15 <= len(overfitted.held_out_score.wrong) <= 25
    assert 12 <= overfitted.history.held_out.errors.argmin() <= 28
    assert overfitted.history.held_out.last_error > 1 and 1 <= len(fined.score.wrong) <= 9


def test_the_patients_are_ill_as_described():
    dead = stage("failures", 3).brain
    assert sum(NeuronActivity(dead).is_dead(Neuron(0, unit)) for unit in range(10)) >= 2
    stuck = stage("failures", 5).brain
    assert len(dead.score.wrong) and stuck.epochs == 600
    assert np.count_nonzero(np.abs(stuck.outputs - 0.5) < 0.05) == 2


def test_the_adder_miscounts_until_it_is_trained():
    half = stage("adder", 2, solved=True)
    live = LiveCircuit(half.circuit, half.brain, Mode(), half.inputs)
    assert live.outputs == {"S": 1, "C": 1} and live.fault.gate == "XOR"
    mended = stage("adder", 4, solved=True)
    verdict = check_circuit(mended.circuit, mended.brain, Mode())
    assert verdict.example is None and verdict.vectors == 256
