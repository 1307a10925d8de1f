import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from conftest import GATES

import gatebrain
from gatebrain import GatebrainError, Recipe, Table
from gatebrain.training.run import Run
from gatebrain.training.timeline import RecordedRun

IRIS = gatebrain.read_table("iris")


def wrong_rows_by_epoch(start, epochs=40):
    run = Run(start.table, start.recipe.but({"epochs": epochs}), start)
    counts = []
    while not run.ending:
        run.step()
        counts.append(len(run.brain().score.wrong))
    return counts


def reordered(table, rows=slice(None), inputs=slice(None), outputs=slice(None)):
    return Table(
        "reordered",
        table.input_names[inputs],
        table.output_names[outputs],
        table.inputs[rows, inputs],
        table.targets[rows, outputs],
        table.classes,
    )


@pytest.mark.parametrize(
    ("table", "seeds", "options"),
    [
        ("gates", 100, {}),
        ("random:8", 10, {}),
        ("parity:6", 10, {}),
        ("seven-segment", 10, {}),
        ("gates", 10, {"hidden": "8,8"}),
        ("gates", 10, {"batch_size": 4}),
        ("gates", 10, {"optimizer": "momentum"}),
        ("parity:6", 10, {"optimizer": "lm"}),
    ],
    ids=str,
)
def test_no_row_of_a_learned_brain_goes_wrong(table, seeds, options):
    for seed in range(seeds):
        brain = gatebrain.train(table, seed=seed, **options)
        start = gatebrain.load(brain.save("b", overwrite=True)) if seed % 2 else brain
        assert start.learned and wrong_rows_by_epoch(start) == [0] * 40


def test_it_is_not_kept_right_by_standing_still():
    for table in ("gates", "random:8"):
        brain = gatebrain.train(table)
        further = gatebrain.train(start=brain, epochs=60)
        assert further.history.error.last_error < brain.history.error.last_error / 2


def test_an_edited_brain_restarts_gently_and_mends():
    brain = gatebrain.train("random:8")
    network = brain.network.copy()
    network.layers[1].biases[:] += 3
    edited = brain.with_network(network)
    counts = wrong_rows_by_epoch(edited, 400)
    assert 0 < len(edited.score.wrong) == max(len(edited.score.wrong), *counts) and not counts[-1]


def test_the_history_goes_on(brain, half_trained):
    further = gatebrain.train(start=brain, epochs=50)
    assert further.epochs == brain.epochs + 50 and not further.history.events
    earlier = further.history.error.errors[: brain.epochs + 1]
    assert np.array_equal(earlier, brain.history.error.errors)
    assert further.score.worst_miss < brain.score.worst_miss
    assert gatebrain.train(start=half_trained).learned
    assert gatebrain.train(start=half_trained, epochs=3).epochs == 11
    with pytest.raises(GatebrainError, match="hidden cannot change"):
        gatebrain.train(start=brain, hidden=4)


def test_columns_and_classes_are_matched_by_name():
    brain = gatebrain.train(IRIS)
    backwards = slice(None, None, -1)
    further = gatebrain.train(
        reordered(IRIS, backwards, backwards, backwards), start=brain, epochs=0
    )
    assert further.query(*IRIS.inputs[0]).label == "setosa"
    assert further.score.rows_right == brain.score.rows_right


def test_what_a_new_brain_would_refuse_is_refused():
    flowers = gatebrain.train(IRIS, epochs=5)
    with pytest.raises(GatebrainError, match="columns"):
        gatebrain.train("y = p & q", start=gatebrain.train("y = a & b"))
    with pytest.raises(GatebrainError, match="classes"):
        gatebrain.train(replace(IRIS, classes=False), start=flowers)
    one_hot = gatebrain.train("p = a; q = !a", output_activation="softmax")
    with pytest.raises(GatebrainError, match="softmax"):
        gatebrain.train("p = a; q = a", start=one_hot)


@pytest.mark.parametrize("again", [{}, {"table": "random:8"}, {"seed": 5}], ids=str)
def test_taught_rows_cannot_be_held_out(again):
    with pytest.raises(GatebrainError, match="never taught"):
        gatebrain.train(start=gatebrain.train("random:8"), hold_out=0.5, epochs=0, **again)


def test_a_taught_gate_cannot_be_held_out(brain):
    with pytest.raises(GatebrainError, match="never taught"):
        gatebrain.train(start=brain, hold_out="xor")


@pytest.mark.parametrize("again", [{}, {"seed": 5}, {"hold_out": 0.1}], ids=str)
@pytest.mark.parametrize("rows", [slice(None), slice(None, None, -1)], ids=["same", "reversed"])
def test_held_out_rows_stay_among_those_first_held_out(again, rows):
    table = gatebrain.read_table("random:6")
    first = gatebrain.load(gatebrain.train(table, hold_out=0.25).save("b"))
    further = gatebrain.train(reordered(table, rows), start=first, epochs=3, **again)
    before, after = (set(map(bytes, b.table.inputs[b.held_out])) for b in (first, further))
    assert after <= before and len(after) == (6 if "hold_out" in again else 16)


def test_rows_taught_from_an_earlier_table_are_remembered():
    table = gatebrain.read_table("random:6")
    first = gatebrain.train(reordered(table, slice(0, 24)))
    second = gatebrain.train(reordered(table, slice(24, 48)), start=first, epochs=5)
    third = gatebrain.train(table, start=gatebrain.load(second.save("b")), hold_out=0.25, epochs=5)
    assert third.held_out.tolist() == list(range(48, 64))


def test_the_scaling_is_fitted_without_the_held_out_rows():
    brain = gatebrain.train(IRIS, hold_out=0.5, epochs=0)
    taught = np.delete(IRIS.inputs, brain.held_out, axis=0)
    np.testing.assert_allclose(brain.encoding.scale.ravel(), 1 / taught.std(axis=0))
    np.testing.assert_allclose(brain.encoding(taught).mean(axis=1), 0, atol=1e-9)


def test_the_curve_of_a_brain_set_by_hand_starts_at_its_own_error():
    fresh = gatebrain.train("and", hidden=0, epochs=0)
    network = fresh.network.copy()
    network.parameters[:] = 0  # every answer is then 0.5
    trained = gatebrain.train(start=fresh.with_network(network), epochs=1)
    assert trained.history.error.errors[0] == pytest.approx(np.log(2))


@pytest.mark.parametrize(
    ("table", "goes", "options"),
    [
        ("gates", (10, 10), {}),
        ("gates", (0, 7, 9), {"learning_rate": 0.05}),
        ("gates", (3, 4), {"batch_size": 5}),
        ("gates", (10, 10), {"optimizer": "momentum"}),
        ("gates", (2, 2), {"optimizer": "lm"}),
        ("gates", (40, 55, 200), {"hidden": 2}),  # with rescues, one of them just at a break
        ("random:10:4", (95, 130, 100), {}),  # it is widened and slowed
        ("circle:200:0.3", (30, 30), {"hold_out": 0.2}),  # with the preset's penalty
    ],
    ids=str,
)
@pytest.mark.parametrize("through_a_file", [False, True])
def test_several_goes_equal_one(table, goes, options, through_a_file):
    whole = gatebrain.train(table, epochs=sum(goes), **options)
    brain = gatebrain.train(table, epochs=goes[0], **options)
    for epochs in goes[1:]:
        if through_a_file:
            brain = gatebrain.load(brain.save("b", overwrite=True))
        brain = gatebrain.train(start=brain, epochs=epochs)
    assert brain.epochs == whole.epochs == sum(goes)
    assert np.array_equal(brain.network.parameters, whole.network.parameters)
    assert brain.history.events == whole.history.events


def test_a_run_converges_when_it_would_have_without_a_break():
    whole = gatebrain.train("moons:300:0.3")
    resumed = gatebrain.train(start=gatebrain.train("moons:300:0.3", epochs=25))
    assert (resumed.ending, resumed.epochs) == ("converged", whole.epochs)
    assert gatebrain.train(start=whole).ending == "converged"


def test_training_on_from_a_rewound_brain_retraces_its_run():
    run = RecordedRun(GATES, Recipe())
    whole = run.finish()
    again = RecordedRun(GATES, Recipe(), run.timeline.brain_at(9, whole), run.timeline).finish()
    assert np.array_equal(again.network.parameters, whole.network.parameters)
    assert not again.history.events


def edit_a_weight(document):
    document["layers"][0]["weights"][0][0] += 0.01


def make_it_older(document):
    del document["checkpoint"]


@pytest.mark.parametrize("change", [edit_a_weight, make_it_older])
def test_without_its_state_a_brain_starts_gently_unless_given_a_rate(half_trained, run, change):
    document = json.loads(half_trained.save("b").read_text())
    change(document)
    Path("b.json").write_text(json.dumps(document))
    start = gatebrain.load("b.json")

    def longest_step(**options):
        moved = gatebrain.train(start=start, epochs=1, **options).network.parameters
        return np.abs(moved - start.network.parameters).max()

    assert longest_step() == pytest.approx(0.002, rel=0.01)  # a new Adam's step is its rate
    assert longest_step(learning_rate=0.3) == pytest.approx(0.3, rel=0.01)
    shown = run("train", "--from", "b.json").stdout
    assert "△ gentle start" in shown and "short steps from epoch 8" in shown
    assert "rescue" not in shown
    assert "gentl" not in run("train", "--from", "b.json", "--learning-rate", 0.1).stdout


def test_a_learned_brain_stays_right_however_long_it_trains():
    for seed in range(3):
        assert not any(wrong_rows_by_epoch(gatebrain.train(seed=seed), 1500))
