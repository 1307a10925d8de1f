"""The built-in points, and the defaults for data sets."""

import re

import numpy as np
import pytest

import gatebrain
from gatebrain import GatebrainError, read_table

CLASSES = ["circle", "spiral", "moons", "blobs", "quadrants"]


@pytest.mark.parametrize("name", [*CLASSES, "wave"])
def test_a_full_name_gives_the_same_points_again(name):
    table = read_table(f"{name}:50:.00001:3")
    assert table.name == f"{name}:50:0.00001:3" and table.inputs.shape == (50, 2)
    assert np.array_equal(read_table(table.name).inputs, table.inputs)
    assert not np.array_equal(read_table(f"{name}:50:.00001:4").inputs, table.inputs)
    assert read_table(f"{name}:::0").name == read_table(name).name


def test_without_noise_the_points_follow_their_rules():
    rules = {
        "circle": lambda x, y: np.hypot(x, y) < 0.6,
        "quadrants": lambda x, y: x * y < 0,
        "spiral": lambda x, y: np.cos(np.arctan2(y, x) - 4 * np.pi * np.hypot(x, y)) < 0,
        "wave": lambda x, y: np.sin(np.pi * x + np.pi * y / 2),
    }
    for name, rule in rules.items():
        table = read_table(f"{name}:500:0")
        np.testing.assert_allclose(table.targets[:, 0], rule(*table.inputs.T), atol=1e-3)


def test_noise_is_a_standard_deviation():
    for name, side in (("moons", "inputs"), ("wave", "targets")):
        clean, noisy = (getattr(read_table(f"{name}:5000:{noise}"), side) for noise in (0, 0.2))
        assert (noisy - clean).std() == pytest.approx(0.2, rel=0.05)


@pytest.mark.parametrize(
    "numbers", ["0", "3", "1.5", "9999999", "9:-1", "9:nan", "9:0:.5", "9:0:0:0"]
)
def test_bad_numbers_are_refused(numbers):
    with pytest.raises(GatebrainError, match="moons"):
        read_table(f"moons:{numbers}")


@pytest.mark.parametrize("name", CLASSES)
def test_classes_are_learned_with_no_options(name):
    brain, unseen = gatebrain.train(name), read_table(f"{name}:1000::1")
    assert len(unseen.output_names) == (3 if name == "blobs" else 1)
    assert (brain.predict(unseen.inputs).round() == unseen.targets).mean() > 0.97


def test_a_wave_is_followed_closely():
    unseen = read_table("wave:1000:0:1")
    assert np.abs(gatebrain.train("wave").predict(unseen.inputs) - unseen.targets).mean() < 0.05


def spirals(turns, count, seed):
    rng = np.random.default_rng(seed)
    arm, along = np.arange(count) % 2, np.linspace(0.1, 1, count)
    points = along * np.exp(2j * np.pi * turns * along) * (2 * arm - 1)
    points = np.column_stack([points.real, points.imag]) + rng.normal(0, 0.015, (count, 2))
    return points * [900, 0.02] + [5000, -3], arm


@pytest.mark.parametrize("turns", [2, 2.5, 3])
def test_a_users_spirals_are_learned_with_no_options(read, turns):
    rows = [f"{x},{y},{['red', 'blue'][arm]}" for (x, y), arm in zip(*spirals(turns, 300, 0))]
    table = read("\n".join(["x,y,colour", *rows]))
    unseen, arms = spirals(turns, 1000, 1)
    for seed in range(5):
        blue = gatebrain.train(table, seed=seed).predict(unseen)[
            :, table.output_names.index("blue")
        ]
        assert (blue.round() == arms).mean() >= 0.96


def test_overlapping_points_end_soon_and_are_not_overfitted():
    brain, unseen = gatebrain.train("moons:300:0.3"), read_table("moons:5000:0.3:1")
    accuracy = (brain.predict(unseen.inputs).round() == unseen.targets).mean()
    assert brain.ending == "converged" and brain.epochs <= 200
    assert brain.score.accuracy - accuracy < 0.06


@pytest.mark.parametrize(("rows", "inputs"), [(400, 8), (150, 5), (600, 20)])
def test_noise_is_not_memorised(rows, inputs):
    """Logistic regression, fitted here by Newton's method, is the right model for these rows."""
    gaps = []
    for seed in range(5):
        rng = np.random.default_rng(seed)
        x = rng.normal(size=(rows + 2000, inputs))
        y = (x @ rng.normal(size=inputs) > 0) ^ (rng.random(len(x)) < 0.2)
        with_ones, w = np.column_stack([x, np.ones(len(x))]), np.zeros(inputs + 1)
        for _ in range(10):
            a = with_ones[:rows]
            p = 1 / (1 + np.exp(-a @ w))
            w += np.linalg.solve(a.T * (p * (1 - p)) @ a, a.T @ (y[:rows] - p))
        theirs = ((with_ones[rows:] @ w > 0) == y[rows:]).mean()
        brain = gatebrain.train(x[:rows], y[:rows].astype(int))
        gaps.append(theirs - (brain.predict(x[rows:])[:, 0].round() == y[rows:]).mean())
    assert np.mean(gaps) < 0.03


def test_the_presets_penalty_is_shown_and_gives_way(run):
    shown = run("train", "circle:200:0.3", "--save", "b").stdout
    l2 = gatebrain.load("b").penalty.l2
    assert l2 > 0 and f"Preset: noisy data (hidden 16, learning rate 0.05, l2 {l2})" in shown
    for options in ({"l2": 0}, {"hidden": 16}, {"optimizer": "lm"}):
        assert not gatebrain.train("circle:200:0.3", epochs=1, **options).penalty


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("moons --learning-rate 20", "a lower learning rate"),
        ("quadrants --hidden 0", "a hidden layer"),
        ("quadrants --activation linear", "a hidden layer"),
        ("circle:30 --hidden 0", "a hidden layer"),
        ("wave --hidden 0", "a hidden layer"),
        ("iris --l2 10", "no penalty"),
    ],
)
def test_a_run_that_misses_the_pattern_has_failed(run, arguments, advice):
    shown = " ".join(run("train", *arguments.split(), "--save", "b", status=1).stdout.split())
    assert "Stuck after" in shown and f"Try {advice}" in shown
    assert gatebrain.load("b").state.startswith("stuck")


def test_a_straight_line_that_finds_most_of_the_pattern_has_converged():
    assert gatebrain.train("moons", hidden=0).ending == "converged"


def test_a_sweep_of_measurements_counts_the_seeds_that_it_times(run):
    shown = run("sweep", "wave", "--seeds", 4, "--vary", "hidden=0,16", "--epochs", 2000).stdout
    assert re.search(r"hidden=0 +0/4 +0% +0 +- +-", shown) and "4/4" in shown
    assert "seeds that converged" in shown and "learned" not in shown


def test_a_noisy_quantity_is_fitted_about_as_well_as_by_its_own_formula():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(2400, 10))
    noise = rng.normal(0, 2, (2400, 1))
    targets = inputs[:, :4].sum(axis=1, keepdims=True) + noise
    names = tuple("abcdefghij")
    table = gatebrain.Table("t", names, ("y",), inputs[:400], targets[:400], quantities=True)
    misses = gatebrain.train(table).predict(inputs[400:]) - targets[400:]
    assert np.abs(misses).mean() < 1.15 * np.abs(noise[400:]).mean()


def test_tight_spirals_are_learned_alike_alone_and_in_a_sweep():
    inputs, arms = spirals(3, 200, 0)
    table = gatebrain.Table("t", ("x", "y"), ("arm",), inputs, arms[:, None])
    (result,) = gatebrain.sweep(table, seeds=2)
    brain = gatebrain.train(table, seed=1)
    assert brain.score.accuracy > 0.96
    assert result.outcome(1)[:2] == (brain.ending, brain.epochs)
