import copy
import pickle

import numpy as np
import pytest

import gatebrain
from gatebrain import GatebrainError


def with_bias(brain, value):
    """A brain that answers sigmoid(value) to everything."""
    network = brain.network.copy()
    network.layers[-1].weights[:], network.layers[-1].biases[:] = 0, value
    return brain.with_network(network)


@pytest.mark.parametrize(
    "got", [lambda b: b, copy.deepcopy, lambda b: pickle.loads(pickle.dumps(b))]
)
def test_no_array_of_a_brain_can_be_written_to(got):
    trained = gatebrain.train("iris", hold_out=0.2, epochs=3)
    for brain in (got(trained), got(gatebrain.load(trained.save("b")))):
        layer = brain.network.layers[0]
        for array in (
            brain.network.parameters, layer.weights, layer.biases, *brain.encoding[:4],
            brain.held_out,
            brain.outputs, brain.taught, brain.score.wrong, brain.history.error.errors,
            brain.table.inputs, brain.table.targets, brain.table.specified,
        ):  # fmt: skip
            with pytest.raises(ValueError, match="read-only"):
                array[...] = 0


def test_a_changed_copy_answers_and_saves_from_its_own_weights(brain):
    network = brain.network.copy()
    network.layers[-1].biases[:] = 1000
    changed = brain.with_network(network)
    network.layers[-1].biases[:] = -1000  # too late to matter
    assert changed.score.rows_right == gatebrain.load(changed.save("b")).score.rows_right == 12
    assert changed.outputs.min() == 1 and brain.learned
    network.parameters[0] = np.nan
    with pytest.raises(GatebrainError, match="finite"):
        brain.with_network(network)


def test_a_table_does_not_follow_the_arrays_it_was_made_from():
    inputs, targets = np.eye(2), np.eye(2, dtype=np.float32)
    table = gatebrain.Table("t", ("a", "b"), ("y", "z"), inputs, targets)
    inputs[:] = targets[:] = 0
    assert table.inputs.sum() == table.targets.sum() == 2


@pytest.mark.parametrize("dtype", [np.uint8, np.float32, np.float64, bool])
def test_many_rows_of_bits_get_the_answers_of_the_forward_pass(half_trained, dtype):
    rows = np.random.default_rng(0).integers(0, 2, (3000, 5))
    hidden, output = half_trained.network.layers
    values = np.maximum((2 * rows - 1) @ hidden.weights.T + hidden.biases.T, 0)
    expected = 1 / (1 + np.exp(-(values @ output.weights.T + output.biases.T)))
    np.testing.assert_allclose(half_trained.predict(rows.astype(dtype)), expected, atol=1e-12)


@pytest.mark.parametrize(("bias", "right"), [(1e-8, 0), (-0.0039, 0), (0.0041, 12), (-0.0041, 12)])
def test_an_output_within_a_thousandth_of_a_half_is_undecided(brain, bias, right):
    level = with_bias(brain, bias)  # the sigmoid's slope there is a quarter
    assert level.score.rows_right == right
    assert level.query("xor", 1, 0).undecided == (right == 0)


def test_level_classes_are_undecided():
    level = with_bias(gatebrain.train("iris", epochs=0), [[1e-6], [0], [-5]])
    assert level.score.rows_right == 0 and level.query(5, 3, 1, 0).undecided


def test_no_tolerance_passes_an_undecided_output():
    assert not gatebrain.train(recipe="perceptron-xor", tolerance=0.4999999).learned


def test_a_stuck_brain_says_so_also_once_loaded():
    stuck = gatebrain.train(recipe="perceptron-xor")
    assert stuck.state == gatebrain.load(stuck.save("b")).state == "stuck 0/4"
    assert gatebrain.train(epochs=5).state.startswith("half-trained")


@pytest.mark.parametrize("epochs", [100, 5000])
def test_learned_means_the_noisy_copies_too(run, epochs):
    (swept,) = gatebrain.sweep(recipe="robust", epochs=epochs, seeds=1)
    run("train", "--recipe", "robust", "--epochs", epochs, "--save", "b", status=int(epochs == 100))
    loaded = gatebrain.load("b")
    assert loaded.score.worst_miss < 0.1 and loaded.learned == swept.learned == (epochs == 5000)
