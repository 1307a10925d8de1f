import re

import numpy as np
import pytest
from conftest import GATES, TRUTH

import gatebrain
from gatebrain import Recipe
from gatebrain.brains.history import EXACT_EPOCHS, MAX_POINTS, Curve
from gatebrain.training.run import Run
from gatebrain.ui.sentences import ending


def test_every_seed_learns_and_some_need_the_rescue():
    brains = [gatebrain.train(seed=seed) for seed in range(400)]
    wanted = np.array(list("".join(TRUTH.values())), float)
    for brain in brains:
        assert brain.learned and brain.shape == (5, 10, 1)
        assert np.abs(brain.predict(GATES.inputs)[:, 0] - wanted).max() <= 0.1
    assert 0 < sum(bool(brain.history.events) for brain in brains) < 60


def test_the_rescue_brings_a_deep_network_of_zeros_to_life():
    assert gatebrain.sweep(seeds=10, hidden="8,8", init="zeros")[0].learned == 10


@pytest.mark.parametrize("options", [{}, {"batch_size": 5}, {"optimizer": "lm"}, {"levels": "0/1"}])
def test_looking_between_steps_changes_nothing(options):
    run = Run(GATES, Recipe(seed=3, **options))
    while not run.ending:
        run.step()
        assert run.brain().score.rows == 24
    assert np.array_equal(
        run.brain().network.parameters, gatebrain.train(seed=3, **options).network.parameters
    )


@pytest.mark.parametrize(
    "options",
    [
        {"learning_rate": 1e300},
        {"learning_rate": 1e8},
        {"optimizer": "sgd", "output_activation": "linear", "learning_rate": 5},
    ],
)
def test_divergence_keeps_finite_weights_and_names_the_rate(options):
    run = Run(GATES, Recipe(**options))
    brain = run.finish()
    assert run.ending == "diverged" and "learning rate" in ending(run, brain)
    (swept,) = gatebrain.sweep(seeds=3, **options)
    assert swept.outcome(0)[:2] == ("diverged", brain.epochs + 1)
    assert np.isfinite(gatebrain.load(brain.save("b")).outputs).all()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"epochs": 5}, "Stopped after 5"),
        ({"hidden": 0}, "Stuck after"),
        ({"levels": "0/1", "init": "zeros"}, "Learned .* rescue redrew"),
    ],
)
def test_endings(options, words):
    run = Run(GATES, Recipe(**options))
    assert re.search(words, ending(run, run.finish()))


def test_a_tiny_tolerance_is_judged_as_queries_are_answered():
    run = Run(GATES, Recipe(tolerance=1e-9, epochs=1000))
    assert run.finish().learned == (run.ending == "learned")


@pytest.mark.parametrize("optimizer", ["adam", "sgd", "momentum", "lm"])
@pytest.mark.parametrize("table", ["gates", "full-adder", "seven-segment"])
def test_each_optimiser_has_a_default_rate_that_works(optimizer, table):
    assert gatebrain.sweep(table, seeds=10, optimizer=optimizer)[0].learned == 10


def test_lm_takes_a_median_of_at_most_ten_epochs():
    (result,) = gatebrain.sweep(seeds=200, optimizer="lm")
    assert result.learned == 200 and result.median_epochs <= 10


def test_a_stalled_network_is_widened_only_if_its_shape_was_left_open():
    chosen = gatebrain.train("random:10:4")
    assert chosen.learned and any(event.kind == "widened" for event in chosen.history.events)
    given = gatebrain.train("random:10:4", hidden=4, learning_rate=0.1, epochs=400)
    assert given.shape == (10, 4, 4) and {event.kind for event in given.history.events} == {
        "redrew"
    }
    assert not gatebrain.train("random:10:4", rescue=False, epochs=400).history.events


def test_noisy_data_stops_without_growing(read):
    rng = np.random.default_rng(0)
    table = read(
        "\n".join(f"{x:.3f},{'ab'[x + rng.normal() > 0]}" for x in rng.normal(size=300).tolist())
    )
    run = Run(table, Recipe())
    brain = run.finish()
    assert (
        run.ending == "converged"
        and brain.shape == (1, 16, 2)
        and 0.65 < brain.score.accuracy < 0.9
    )


def test_measurements_that_only_got_worse_have_not_converged():
    run = Run(gatebrain.read_table("iris"), Recipe(optimizer="sgd", learning_rate=300, hidden=2))
    run.finish()
    assert run.ending in ("stuck", "diverged")


def test_held_out_rows_never_reach_training():
    table = gatebrain.read_table("random:6")
    brain = gatebrain.train(table, hold_out=0.25, hidden=32)
    assert (brain.score.rows, brain.held_out_score.rows) == (48, 16)
    flipped = table.targets.copy()
    flipped[brain.held_out] = 1 - flipped[brain.held_out]
    other = gatebrain.Table("t", table.input_names, table.output_names, table.inputs, flipped)
    assert np.array_equal(gatebrain.train(other, hold_out=0.25, hidden=32).outputs, brain.outputs)
    assert len(brain.history.held_out) == len(brain.history.error)


def test_history_is_exact_then_keeps_its_extremes():
    errors = np.random.default_rng(0).uniform(1, 2, 300_000)
    errors[[20_001, 123_457]] = 9, 0.1
    curve = Curve()
    curve.extend(range(len(errors)), errors.tolist())
    assert len(curve) <= MAX_POINTS and curve.last_epoch == 299_999
    assert np.array_equal(curve.errors[:EXACT_EPOCHS], errors[:EXACT_EPOCHS])
    assert {20_001, 123_457} <= set(curve.epochs.tolist())
    assert np.array_equal(curve.errors, errors[curve.epochs])
