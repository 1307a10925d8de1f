"""Each claim in each experiment's text, over its seeds, and its next steps, taken by keys."""

from collections import Counter
from math import inf

import numpy as np
import pytest
from driver import opened
from pytest import approx

import gatebrain
from gatebrain.app.compare.comparison import Comparison
from gatebrain.course.experiments import experiments
from gatebrain.ui.activity import NeuronActivity, hidden_neurons
from gatebrain.ui.page import Open
from gatebrain.ui.work import Work


def swept(name, **changes):
    lesson = experiments()[name]
    return [
        gatebrain.sweep(v.table.name, recipe=v.recipe, seeds=lesson.seeds, **changes)[0]
        for v in lesson.variants
    ]


def shares(results):
    return [result.learned / result.seeds for result in results]


def brains(name, count=None):
    return [
        gatebrain.train(recipe=name, seed=seed)
        for seed in range(count or experiments()[name].seeds)
    ]


def test_every_lesson_is_tested_and_fixes_its_shape():
    for name, lesson in experiments().items():
        assert f"test_{name.replace('-', '_')}" in globals()
        assert all(variant.recipe.hidden is not None for variant in lesson.variants)


def test_perceptron():
    (result,) = swept("perceptron")
    assert result.learned == 100 and result.median_epochs == approx(125, abs=10)
    for brain in brains("perceptron", 10):
        a, b, bias = brain.network.parameters
        assert brain.shape == (2, 1) and a > 3 and abs(b) < 1 and bias < -1


def test_perceptron_xor():
    assert shares(swept("perceptron-xor")) == [0]
    assert all(np.allclose(brain.outputs, 0.5, atol=0.01) for brain in brains("perceptron-xor", 10))


def test_linear_xor():
    plain, deep, bent = swept("linear-xor")
    assert shares([plain, deep]) == [0, 0] and bent.learned == approx(98, abs=3)
    assert deep.mean_absolute_error == approx(0.5, abs=0.001)
    assert all(
        np.allclose(b.network.parameters, [0, 0, 0.5], atol=0.001) for b in brains("linear-xor", 10)
    )


def test_xor():
    (result,) = swept("xor")
    assert result.learned == approx(160, abs=6) and gatebrain.train(recipe="xor").learned
    assert not gatebrain.train(recipe="xor", seed=0).learned
    assert swept("xor", hidden=4)[0].learned > 190


@pytest.mark.slow
def test_classic():
    old, new = swept("classic")
    assert old.median_epochs == approx(750, rel=0.15) and 100 - old.learned == approx(
        100 / 7, abs=5
    )
    assert new.learned == 100 and new.median_epochs == approx(30, abs=3)
    biased, centred = (swept("classic", **c)[0] for c in ({"bias": True}, {"levels": "-1/1"}))
    assert biased.median_epochs < old.median_epochs and biased.learned > old.learned
    assert centred.learned == 0


def test_levels():
    results = swept("levels")
    assert shares(results) == approx([0.4, 0.2, 0.95], abs=0.05)
    assert results[2].median_epochs == approx(30, abs=3)
    assert min(results[0].median_epochs, results[1].median_epochs) > 2 * results[2].median_epochs
    slower = shares(swept("levels", learning_rate=0.05))
    assert min(slower) > 0.65 and np.ptp(slower) < np.ptp(shares(results))


def test_initial_weights():
    zeros, uniform, he, deep_uniform, deep_he = shares(swept("initial-weights"))
    assert (zeros, deep_uniform, deep_he) == (0, 0, 1)
    assert min(uniform, he) >= 0.9 and uniform == approx(he, abs=0.07)
    assert gatebrain.train(recipe="initial-weights", rescue=True).learned


def test_losses():
    assert shares(swept("losses")) == approx([1 / 7, 0.95], abs=0.04)
    stuck = [brain for brain in brains("losses", 20) if not brain.learned]
    assert sum(brain.score.worst_miss > 0.99 for brain in stuck) > len(stuck) / 2


def test_dead_relus():
    relu, leaky = shares(swept("dead-relus"))
    assert relu == approx(0.1, abs=0.04) and leaky == 1
    failed = [brain for brain in brains("dead-relus", 20) if not brain.learned]
    dead = [
        sum(map(NeuronActivity(b).is_dead, hidden_neurons(b.network.architecture))) for b in failed
    ]
    assert min(dead) > 0 and np.median(dead) > 3


def test_depth():
    assert shares(swept("depth")) == approx([1 / 3, 0.75, 0.99], abs=0.06)


def test_unseen_gate():
    guesses = Counter(
        "".join(str(int(v > 0.5)) for v in b.gate_outputs()[5]) for b in brains("unseen-gate")
    )
    assert guesses["1001"] == 0 and guesses["1000"] / 200 == approx(0.8, abs=0.05)


def test_iris():
    trained = brains("iris")
    assert trained[0].shape == (4, 10, 10, 3)
    assert np.median([brain.held_out_score.accuracy for brain in trained]) == approx(0.97, abs=0.01)
    turned = [
        b.history.held_out.last_error > 1.5 * b.history.held_out.errors.min() for b in trained
    ]
    assert np.mean(turned) > 0.4


def weakest_margin(brain):
    return min(margin.proven for margin in gatebrain.noise_margins(brain).values())


@pytest.mark.slow
def test_robust():
    trained = brains("robust")
    assert sum(weakest_margin(brain) >= 0.3 for brain in trained) >= 99
    assert np.median([gatebrain.wire_tolerance(b).noise for b in trained[:20]]) == approx(
        0.27, abs=0.02
    )
    plain = [weakest_margin(gatebrain.train(seed=seed)) for seed in range(20)]
    assert np.median(plain) == approx(0.15, abs=0.03)


async def start(user, name):
    """Run an experiment to its end; a comparison, on two seeds only."""
    user.session.chosen_speed = inf
    first, *others = experiments()[name].variants
    if others:
        await user.press("9", "› Compare")
        user.session.experiment_to_compare = name
        await user.sees(f"experiment {name}")
        await user.press("slash tab 2 enter")
        await compared(user, len(others) + 1)
    else:
        work = Work.fresh(gatebrain.read_table(first.table.name), first.recipe, name)
        user.app.post_message(Open(work, "Run it", train=True))
        await trained(user)


async def trained(user):
    await user.until(lambda: user.session.state.ending)
    await user.sees("› Train")


async def compared(user, settings):
    page = user.app.screen
    await user.until(lambda: len(page.results) == settings and page.results[0].wanted == 2)
    await user.until(lambda: not page.job)


async def apply_and_train(user, keys):
    await user.press("o", "Options")
    await user.press(keys, "last run", "untrained")
    await user.train("last run", "Press h")


@pytest.mark.parametrize("name", experiments())
async def test_all_the_text_can_be_read_beside_the_results(name):
    experiment = experiments()[name]
    async with opened() as user:
        if experiment.variants[1:]:
            user.session.experiment_to_compare = name
            await user.press("9", *(variant.label for variant in experiment.variants))
        else:
            await start(user, name)
        await user.sees(experiment.watch)
        await user.press("h", experiment.why)
        await user.press("h", experiment.change)


async def test_four_neurons_mend_the_perceptron():
    async with opened() as user:
        await start(user, "perceptron-xor")
        for count in range(1, 5):
            await user.press("right_square_bracket", f"2-{count}-1")
        await user.train("Learned in", "last run")


async def test_xor_stalls_on_seed_0_and_compare_keeps_its_text():
    async with opened() as user:
        await start(user, "xor")
        await apply_and_train(user, "down down down 0 enter")
        await user.sees("seed 0", "Stuck")
        await user.press("9", "› Compare")
        await user.type("/hidden=2,3,4", "hidden=2 ", "hidden=3 ", "hidden=4 ", "What to watch")


async def test_another_gate_is_held_out():
    async with opened() as user:
        await start(user, "unseen-gate")
        await apply_and_train(user, "down " * 15 + "x o r enter")
        assert user.session.brain.recipe.hold_out == "xor"


async def test_the_rescue_breaks_the_tie_and_the_comparison_stays():
    async with opened() as user:
        await start(user, "initial-weights")
        await user.press("enter", experiments()["initial-weights"].change)
        await trained(user)
        await apply_and_train(user, "down " * 13 + "enter up enter down enter")
        await user.sees("Learned in")
        await user.press("9", "› Compare")
        await user.type("/init=xavier", "zeros", "deep, he", "init=xavier")
        await user.press("down enter", "› Train", "last run")


async def test_the_multiplier_bears_some_noise_but_not_more():
    async with opened() as user:
        await start(user, "robust")
        await user.press("6 c", "Which circuit?")
        await user.press("down " * 6 + "enter", "─ multiplier")
        for downs, noise, verdict in (
            (3, 0.25, "agrees with ideal gates on"),
            (4, 0.4, "is wrong on"),
        ):
            await user.press("m", "be joined?")
            await user.press("down " * downs + "enter", f"{noise} ─")
            await user.press("v", verdict)


@pytest.mark.parametrize(
    ("name", "added"),
    [
        ("depth", ["hidden=4", "hidden=4,4", "hidden=4,4,4"]),
        ("classic", ["the old way levels=-1/1"]),
        ("classic", ["the old way bias=true"]),
        ("levels", [f"{levels} learning_rate=0.05" for levels in ("0/1", "0.1/0.9", "±1")]),
    ],
)
def test_what_is_varied_joins_the_experiments_own_settings(name, added):
    experiment = experiments()[name]
    vary = "hidden=4;4,4;4,4,4" if name == "depth" else added[0].split()[-1]
    assert vary in experiment.change
    labels = [result.label for result in Comparison.of_experiment(experiment).sweeps(1, vary)]
    assert labels == [variant.label for variant in experiment.variants] + added
