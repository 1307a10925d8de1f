"""The l1 and l2 penalties, against finite differences and the formula for ridge regression."""

import numpy as np
import pytest

import gatebrain
from gatebrain import GatebrainError
from gatebrain.inspect.backprop.explanation import Explanation
from gatebrain.inspect.backprop.step import BackpropStep
from gatebrain.recipe import Recipe, TableSource
from gatebrain.recipe_file import read_recipe, recipe_text

NOISY = {"table": "circle:200:0.2", "hidden": (16, 16), "hold_out": 0.5}


def cross_entropy(brain):
    y, t = brain.predict(brain.table.inputs), brain.table.targets
    return -np.mean(t * np.log(y) + (1 - t) * np.log(1 - y))


def price(brain):
    weights = np.concatenate([layer.weights for layer in brain.network.layers], axis=None)
    return brain.recipe.l1 * np.abs(weights).sum() + brain.recipe.l2 * weights @ weights


@pytest.fixture
def small():
    return gatebrain.train("moons:20", hidden=3, activation="prelu", l1=0.02, l2=0.03, epochs=5)


def test_gradients_include_the_penalty_on_weights_alone(small):
    slopes = []
    for nudge in 1e-6 * np.eye(small.network.parameters.size):
        errors = []
        for sign in (1, -1):
            network = small.network.copy()
            network.parameters += sign * nudge
            nudged = small.with_network(network)
            errors.append(cross_entropy(nudged) + price(nudged))
        slopes.append((errors[0] - errors[1]) / 2e-6)
    expected = gatebrain.nn.Network(small.network.architecture, np.array(slopes)).layers
    for got, wanted in zip(small.gradients(), expected):
        np.testing.assert_allclose(got.weights, wanted.weights, atol=1e-7)
        np.testing.assert_allclose(got.biases, wanted.biases, atol=1e-7)
    np.testing.assert_allclose(
        small.gradients()[0].activation.slopes, expected[0].activation.slopes, atol=1e-7
    )


def test_the_plotted_error_leaves_the_penalty_out(small):
    assert small.history.error.last_error == pytest.approx(cross_entropy(small), rel=1e-4)


@pytest.mark.parametrize("batch_size", ["full", 100])
def test_a_straight_line_with_l2_is_ridge_regression(batch_size):
    options = {"optimizer": "sgd", "learning_rate": 0.1, "batch_size": batch_size}
    brain = gatebrain.train("wave:200", hidden=0, l2=0.5, **options)
    x, t = ((a - a.mean(axis=0)) / a.std(axis=0) for a in (brain.table.inputs, brain.table.targets))
    ridge = np.linalg.solve(x.T @ x / len(x) + 0.5 * np.eye(2), x.T @ t / len(x))
    np.testing.assert_allclose(brain.network.layers[0].weights, ridge.T, atol=0.01)


def test_the_explained_sums_add_up(small):
    step = BackpropStep(small, 0)
    lines = [line for section in Explanation(step).sections() for line in section.lines()]
    values = {line.name: line.value for line in lines}
    assert values["the penalty"] == pytest.approx(price(small))
    assert values["E"] == pytest.approx(values["the row's error"] + price(small))
    for line in lines:
        if line.name.startswith(("dE/dw", "new w", "the penalty")):
            working = eval(line.working.replace("·", "*"), {"sign": np.sign})
            assert working == pytest.approx(line.value, abs=1e-4)
        if line.name.startswith("dE/d"):
            assert float(line.remark.split()[-1]) == pytest.approx(line.value, abs=1e-5)


def test_l2_cures_overfitting():
    for seed in range(5):
        free, curbed = (gatebrain.train(**NOISY, seed=seed, l2=l2).history for l2 in (0, 0.005))
        assert free.error.last_error < curbed.error.last_error
        assert free.held_out.last_error > 1.5 * curbed.held_out.last_error


def test_a_penalty_also_cures_a_brain_that_has_overfitted():
    free = gatebrain.train(**NOISY)
    curbed = gatebrain.train(start=free, l2=0.005, epochs=300)
    assert free.score.accuracy > 0.95
    assert curbed.history.held_out.last_error < free.history.held_out.last_error / 2


@pytest.mark.parametrize("options", [{}, {"batch_size": 64}, {"hold_out": 0.3}])
def test_a_seed_fares_the_same_in_a_sweep(options):
    options = {"l1": 1e-5, "l2": 1e-4, "epochs": 120, **options}
    (result,) = gatebrain.sweep("spiral", seeds=3, **options)
    for seed in range(3):
        brain = gatebrain.train("spiral", seed=seed, **options)
        miss = np.abs(brain.outputs - brain.table.targets)[brain.taught].mean()
        assert result.outcome(seed)[:2] == (brain.ending, brain.epochs)
        assert result.runs["miss"][seed] == pytest.approx(miss, rel=1e-3)


@pytest.mark.parametrize("l2", [None, 0, 0.001])
def test_files_keep_the_penalty(tmp_path, l2):
    saved = gatebrain.train("xor", l2=l2).save(tmp_path / "brain.json")
    recipe = tmp_path / "recipe.json"
    recipe.write_text(recipe_text(Recipe(l2=l2), TableSource("xor"), recipe))
    assert gatebrain.load(saved).recipe.l2 == read_recipe(recipe)[0].l2 == l2


@pytest.mark.parametrize(
    "options", [{"l1": -1}, {"l2": "nan"}, {"l2": 1e9}, {"l2": 0.1, "optimizer": "lm"}]
)
def test_bad_penalties_are_refused(options):
    with pytest.raises(GatebrainError, match=r"l[12]"):
        gatebrain.train("xor", **options)
