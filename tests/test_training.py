import json
import re
from pathlib import Path

import numpy as np
import pytest

import gatebrain
from gatebrain import GatebrainError, Recipe
from gatebrain.brains.history import EXACT_EPOCHS, MAX_POINTS, Curve
from gatebrain.brains.run import Run
from gatebrain.display.sentences import ending
from gatebrain.recipe import TableSource
from gatebrain.recipe_file import read_recipe, recipe_text

TRUTH = {"or": "0111", "nor": "1000", "and": "0001", "nand": "1110", "xor": "0110", "xnor": "1001"}
GATES = gatebrain.read_table("gates")


def test_the_table_is_the_six_gates_in_counting_order():
    assert ["".join(str(int(bit)) for bit in row) for row in GATES.inputs] == [
        f"{n:05b}" for n in range(24)
    ]
    assert "".join(str(int(bit)) for bit in GATES.targets[:, 0]) == "".join(TRUTH.values())


def test_every_seed_learns_and_some_need_the_rescue():
    brains = [gatebrain.train(seed=seed) for seed in range(400)]
    wanted = np.array(list("".join(TRUTH.values())), float)
    for brain in brains:
        assert brain.learned and brain.shape == (5, 10, 1)
        assert np.abs(brain.predict(GATES.inputs)[:, 0] - wanted).max() <= 0.1
    assert 0 < sum(bool(brain.history.events) for brain in brains) < 60


def test_the_rescue_brings_a_deep_network_of_zeros_to_life():
    assert gatebrain.sweep(seeds=10, hidden="8,8", init="zeros")[0].learned == 10


def test_queries(brain):
    for gate, truth in (TRUTH | {"NXOR": TRUTH["xnor"]}).items():
        assert "".join(str(brain.query(gate, a, b).bit) for a in (0, 1) for b in (0, 1)) == truth
    same = [
        ("xor 1 0",),
        ("10010",),
        ([1, 0, 0, 1, 0],),
        ("XOR", True, False),
        ("op2=1 op1=0 op0=0 b=0 a=1",),
    ]
    assert {brain.query(*question).value for question in same} == {
        brain.predict([[1, 0, 0, 1, 0]])[0, 0]
    }
    assert not brain.query(1, 1, 0, 1, 0).taught


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("xro 1 0", "or, nor, and, nand, xor, xnor"),
        ("xor 1", "xor 1 0"),
        ("xor 2 0", "A must be"),
        ("xor 1 nan", "B must be"),
    ],
)
def test_bad_questions(brain, question, message):
    with pytest.raises(GatebrainError, match=message):
        brain.query(question)


@pytest.mark.parametrize(
    "rows", [[[1, 0]], [[1, 0, 0, 0, np.nan]], [["a"] * 5], [[1], [1, 0]], None, [[1j] * 5]]
)
def test_bad_rows(brain, rows):
    with pytest.raises(GatebrainError):
        brain.predict(rows)


def test_an_untrained_brain_is_wrong_and_says_so():
    brain = gatebrain.train(epochs=0)
    assert brain.state == "untrained" and brain.score.rows_right < 20


def test_an_output_of_exactly_a_half_is_not_right():
    assert gatebrain.train(init="zeros", epochs=0).score.rows_right == 0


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
    for epoch, error in enumerate(errors.tolist()):
        curve.add(epoch, error)
    assert len(curve) <= MAX_POINTS and curve.last_epoch == 299_999
    assert np.array_equal(curve.errors[:EXACT_EPOCHS], errors[:EXACT_EPOCHS])
    assert {20_001, 123_457} <= set(curve.epochs.tolist())
    assert np.array_equal(curve.errors, errors[curve.epochs])


@pytest.mark.parametrize("options", [{}, {"batch_size": 8}, {"hold_out": 0.2}, {"levels": "0/1"}])
def test_a_sweep_agrees_with_single_runs(options):
    (result,) = gatebrain.sweep(seeds=40, seed=5, **options)
    brains = [gatebrain.train(seed=seed, **options) for seed in range(5, 45)]
    assert result.epochs.tolist() == [brain.epochs for brain in brains]
    assert result.rescued == sum(bool(brain.history.events) for brain in brains)
    assert result.median_epochs == np.median([brain.epochs for brain in brains])
    misses = [np.abs(b.outputs - GATES.targets)[b.taught].mean() for b in brains]
    assert result.mean_absolute_error == pytest.approx(np.mean(misses), rel=1e-3)
    assert result.curve[1][-1] == pytest.approx(np.mean(misses), rel=1e-3)


def test_a_sweep_varies_one_setting():
    results = gatebrain.sweep(seeds=5, epochs=200, vary="hidden=0;10;8,8")
    assert [r.settings["hidden"] for r in results] == [0, 10, [8, 8]]
    assert (results[0].learned, results[0].median_epochs, results[1].learned) == (0, None, 5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"learnig_rate": 1}, "Did you mean learning_rate"),
        ({"activation": "rleu"}, "Did you mean relu"),
        ({"learning_rate": float("nan")}, "above 0"),
        ({"tolerance": 0.5}, "below 0.5"),
        ({"epochs": 1.5}, "whole number"),
        ({"seed": -1}, "whole number"),
        ({"hidden": 10**9}, "4096"),
        ({"hidden": "4096,4096"}, "limit of 2,000,000"),
        ({"hidden": "8,0"}, "hidden must be"),
        ({"activation": "relu,tanh"}, "2 activations"),
        ({"output_activation": "linear", "loss": "cross-entropy"}, "squared loss"),
        ({"output_activation": "softmax"}, "sigmoid output"),
        ({"optimizer": "lm", "batch_size": 4}, "batch-size full"),
        ({"optimizer": "lm", "table": "parity:14"}, "small tables"),
        ({"hold_out": "xnr"}, "Did you mean"),
        ({"hold_out": 0.99}, "no rows left"),
        ({"recipe": "clasic"}, "Did you mean classic"),
    ],
)
def test_bad_recipes(options, message):
    with pytest.raises(GatebrainError, match=message):
        gatebrain.train(**options)


def test_a_recipe_file_finds_its_table_beside_it_and_flags_override_it():
    Path("class").mkdir()
    Path("class/t.csv").write_text("a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    recipe = Recipe(hidden="6,4", activation="tanh,relu", bias=False, levels=(0.1, 0.9), epochs=3)
    path = Path("class/r.json")
    path.write_text(recipe_text(recipe, TableSource("class/t.csv"), path))
    assert json.loads(path.read_text())["table"] == "t.csv"
    assert read_recipe(path)[0] == recipe
    brain = gatebrain.train(recipe=path, epochs=2)
    Path("class/t.csv").rename("t.csv")
    with pytest.raises(GatebrainError, match="no file"):
        gatebrain.train(recipe=path)
    assert (brain.shape, brain.epochs) == ((2, 6, 4, 1), 2)
    assert brain.network.architecture.activations == ("tanh", "relu", "sigmoid")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"epochs": 5,\n}', "line [12]"),
        ('{"epohcs": 5}', "Did you mean epochs"),
        ('{"layers": [{"sise": 3}]}', "Did you mean size"),
        ('{"format": 2}', "newer"),
        ('{"seed": 1, "Seed": 2}', "twice"),
        ('{"table": 5}', "r.json"),
        ("[" * 100_000, "r.json"),
    ],
    ids=range(7),
)
def test_bad_recipe_files(text, message):
    Path("r.json").write_text(text)
    with pytest.raises(GatebrainError, match=message):
        gatebrain.train(recipe="r.json")
