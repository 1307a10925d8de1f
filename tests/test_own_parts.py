"""A student's own activations, losses and optimisers."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import GATES, PAIRINGS

import gatebrain
from gatebrain import GatebrainError, nn
from gatebrain.storage.export_onnx import to_onnx
from gatebrain.storage.export_python import to_python


class Sine(nn.Activation):
    def __init__(self, frequency=1):
        self.frequency = frequency

    def forward(self, z):
        return np.sin(self.frequency * z)

    def derivative(self, z):
        return self.frequency * np.cos(self.frequency * z)


class Quartic(nn.Loss):
    def forward(self, y, t):
        return (y - t) ** 4

    def derivative(self, y, t):
        return 4 * (y - t) ** 3


class Normalised(nn.Optimizer):
    """It keeps a state, and looks at the whole gradient."""

    average = 0

    def direction(self, gradient):
        self.average = 0.5 * self.average + gradient
        return self.average / np.linalg.norm(self.average)


def activation(forward, derivative=np.ones_like, name="Mine", base=nn.Activation):
    methods = {"forward": staticmethod(forward), "derivative": staticmethod(derivative)}
    return type(name, (base,), methods)()


def test_a_copy_of_a_built_in_trains_to_the_same_weights_under_another_name():
    mine = activation(lambda z: np.maximum(z, 0), lambda z: z > 0, "ReLU")
    brain = gatebrain.train(activation=mine)
    assert np.array_equal(brain.network.parameters, gatebrain.train().network.parameters)
    with pytest.raises(GatebrainError, match="my-relu"):
        gatebrain.load(brain.save("b"))
    assert gatebrain.train(activation=nn.Tanh(), loss=nn.Squared).recipe.activation == ("tanh",)


def test_the_answers_come_from_the_part():
    brain = gatebrain.train("xor", activation=Sine(), loss=Quartic())
    hidden, output = brain.network.layers
    sums = output.weights @ np.sin(hidden.weights @ [[1], [-1]] + hidden.biases) + output.biases
    assert brain.learned and brain.query(1, 0).value == pytest.approx(1 / (1 + np.exp(-sums[0, 0])))
    error = np.mean((brain.outputs - brain.table.targets) ** 4)
    assert brain.history.error.last_error == pytest.approx(error, rel=1e-3)


@pytest.mark.parametrize(
    "options",
    [
        {"activation": Sine()},
        {"loss": Quartic()},
        {"optimizer": Normalised(), "learning_rate": 0.3},
    ],
    ids=str,
)
def test_a_seed_fares_the_same_in_a_sweep(options):
    (result,) = gatebrain.sweep(seeds=6, epochs=300, **options)
    alone = [gatebrain.train(seed=seed, epochs=300, **options).epochs for seed in range(6)]
    assert result.epochs.tolist() == alone and len(set(alone)) > 1


def test_a_sweep_can_vary_over_parts():
    results = gatebrain.sweep(seeds=2, vary={"activation": ["relu", Sine()]})
    assert json.loads(json.dumps(results[1].as_json()))["settings"] == {"activation": "sine"}


def test_saving_and_loading(run):
    brain = gatebrain.train(activation=Sine(), loss=Quartic(), epochs=5)
    path = brain.save("b")
    loaded = gatebrain.load(path, parts=[Sine(), Quartic()])
    assert np.array_equal(loaded.outputs, brain.outputs)
    assert gatebrain.train(start=loaded, activation=Sine(), epochs=1).epochs == 6
    with pytest.raises(GatebrainError, match=r"'sine'.*parts="):
        gatebrain.load(path)
    with pytest.raises(GatebrainError, match="other values"):
        gatebrain.load(path, parts=[Sine(2)])
    assert "sine" in run("check", "b", status=2).stderr
    with pytest.raises(GatebrainError, match="Two different"):
        gatebrain.train(hidden="3,3", activation=[Sine(1), Sine(2)], epochs=0).save("c")


@pytest.mark.parametrize("options", [{"loss": Quartic()}, {"optimizer": Normalised()}], ids=str)
def test_answers_need_no_loss_or_optimiser_but_training_does(options, run):
    brain = gatebrain.train(epochs=5, **options)
    loaded = gatebrain.load(gatebrain.load(brain.save("b")).save("c"))
    assert loaded.query("xor", 1, 0) == brain.query("xor", 1, 0)
    assert "parts=" in run("train", "--from", "c", status=2).stderr
    assert gatebrain.train(start=loaded, loss="cross-entropy", optimizer="adam").learned


@pytest.mark.parametrize(
    "job",
    [
        to_python,
        pytest.param(to_onnx, marks=pytest.mark.peer),
        gatebrain.noise_margins,
        gatebrain.wire_tolerance,
    ],
)
@pytest.mark.parametrize("base", [nn.Activation, nn.Tanh])
def test_what_cannot_be_done_is_refused_and_never_inherited(job, base):
    if job is to_onnx:
        pytest.importorskip("onnx")
    brain = gatebrain.train(activation=activation(np.sin, np.cos, "Wave", base), epochs=1)
    with pytest.raises(GatebrainError, match="activation wave"):
        job(brain)


def in_place(z):
    z[z < 0] = 0
    return z


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"activation": np.sin}, "a name or an nn.Activation"),
        ({"activation": Quartic()}, "a name or an nn.Activation"),
        ({"activation": nn.Activation()}, "forward"),
        ({"activation": activation(np.mean)}, "Mine.forward must return an array"),
        ({"activation": activation(lambda z: z / z.max())}, "each number on its own"),
        ({"activation": activation(in_place)}, "changes the array"),
        ({"optimizer": type("Empty", (nn.Optimizer,), {})()}, "Empty needs a direction"),
        ({"optimizer": "lm", "loss": Quartic()}, "your own loss"),
    ],
)
def test_slips_get_a_sentence(options, message):
    with pytest.raises(GatebrainError, match=message):
        gatebrain.train(**options)


@pytest.mark.parametrize(("unit", "output", "loss"), [*PAIRINGS, (Sine(3), Sine(), Quartic())])
def test_right_gradients_pass(unit, output, loss):
    check = gatebrain.check_gradients(activation=unit, output_activation=output, loss=loss)
    assert check.ok and "worst" in str(check)


def test_a_wrong_derivative_is_named_with_both_values():
    check = gatebrain.check_gradients(activation=activation(np.sin, lambda z: -np.cos(z)))
    assert not check.ok and check.got == pytest.approx(-check.expected, abs=1e-6)
    assert "Mine.derivative" in str(check)
    assert f"expected {check.expected:.6g}, got {check.got:.6g}" in str(check)

    class Halved(Quartic):
        def derivative(self, y, t):
            return 2 * (y - t) ** 3

    assert gatebrain.check_gradients(loss=Halved()).method == "Halved.derivative"
    assert not gatebrain.check_gradients(activation(lambda z: np.clip(z, 0, 6), lambda z: z > 0))


def test_gradients_are_over_the_taught_rows():
    brain = gatebrain.train(hidden=0, hold_out="xnor", epochs=3)
    misses, inputs = (brain.outputs - GATES.targets)[:20], 2 * GATES.inputs[:20] - 1
    (layer,) = brain.gradients()
    np.testing.assert_allclose(layer.weights, misses.T @ inputs / 20)
    np.testing.assert_allclose(layer.biases, [[misses.mean()]])


def test_explain(brain):
    value = brain.query("xor", 1, 0).value
    assert gatebrain.explain(brain, "xor", 1, 0).error == pytest.approx(-np.log(value))
    quartic = gatebrain.explain("xor 1 0", brain=brain, loss=Quartic(), optimizer=Normalised())
    assert quartic.error == pytest.approx((1 - value) ** 4) and "quartic(" in str(quartic)
    moved = quartic.step.updated.parameters - brain.network.parameters
    assert np.linalg.norm(moved) == pytest.approx(quartic.step.rate)
    text = str(gatebrain.explain(1, 0, table="xor", activation=Sine(), epochs=0))
    assert "a = sine(z)" in text and "the derivative of sine" in text


NEW_BUILT_IN = """

class Cube(Activation):
    python = "[z**3 for z in sums]"

    def forward(self, z):
        return z**3

    def derivative(self, z):
        return 3 * z**2
"""


def test_a_built_in_is_one_class_in_one_place():
    shutil.copytree(Path(gatebrain.__file__).parent, "gatebrain", copy_function=shutil.copyfile)
    with Path("gatebrain/nn/activations.py").open("a", encoding="utf-8") as file:
        file.write(NEW_BUILT_IN)

    def printed(*arguments):
        environment = os.environ | {"PYTHONPATH": str(Path.cwd())}
        command = [sys.executable, "-m", "gatebrain", *arguments]
        return subprocess.run(command, capture_output=True, env=environment).stdout.decode()

    assert "cube" in printed("train", "--help")
    printed("train", "xor", "--activation", "cube", "--save", "b")
    assert "a = cube(z)" in printed("explain", "1", "0", "--brain", "b")
    printed("export", "b", "--to", "python", "-o", "b.py")
    assert "z**3" in Path("b.py").read_text()
