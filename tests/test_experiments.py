"""Each claim in each lesson's text, over the seeds that the text is about."""

from collections import Counter

import numpy as np
from pytest import approx

import gatebrain
from gatebrain.analysis.neurons import NeuronActivity, hidden_neurons
from gatebrain.lessons.experiments import experiments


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
        a, b, c = brain.network.parameters
        assert a > 3 and abs(b) < 1 and c < -1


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


def test_classic():
    old, new = swept("classic")
    assert old.median_epochs == approx(750, rel=0.15) and 100 - old.learned == approx(
        100 / 7, abs=5
    )
    assert new.learned == 100 and new.median_epochs == approx(30, abs=3)


def test_levels():
    results = swept("levels")
    assert shares(results) == approx([0.4, 0.2, 0.95], abs=0.05)
    assert results[2].median_epochs == approx(30, abs=3)
    assert min(results[0].median_epochs, results[1].median_epochs) > 2 * results[2].median_epochs
    assert min(shares(swept("levels", learning_rate=0.05))) > 0.65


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


def test_robust():
    trained = brains("robust")
    assert sum(weakest_margin(brain) >= 0.3 for brain in trained) >= 99
    assert np.median([gatebrain.wire_tolerance(b).noise for b in trained[:20]]) == approx(
        0.27, abs=0.02
    )
    plain = [weakest_margin(gatebrain.train(seed=seed)) for seed in range(20)]
    assert np.median(plain) == approx(0.15, abs=0.03)
