import re
from itertools import product
from math import log

import numpy as np
import pytest
from conftest import PAIRINGS

import gatebrain
from gatebrain.analysis.neurons import Anatomy, Neuron, hidden_neurons, with_weight
from gatebrain.analysis.step import Step
from gatebrain.analysis.surfaces import Plane
from gatebrain.display.explanation import Explanation
from gatebrain.display.palette import DARK
from gatebrain.display.plot import Plot, Series
from gatebrain.display.surfaces import plane_picture
from gatebrain.display.worksheet import worksheet
from gatebrain.recipe import HIDDEN_UNITS
from gatebrain.tables.gates import CORNERS, GATES


def misses_within(brain, gate, radius):
    """Output minus target on a dense grid around each corner, and the target."""
    shifts = np.array(list(product(np.linspace(-radius, radius, 61), repeat=2)))
    for corner in CORNERS:
        rows = np.hstack([np.tile(gate.bits, (len(shifts), 1)), corner + shifts])
        yield brain.predict(rows)[:, 0] - gate.rule(*corner), gate.rule(*corner)


def is_right_within(brain, gate, radius):
    return all(
        ((-miss if target else miss) < 0.5).all()
        for miss, target in misses_within(brain, gate, radius)
    )


@pytest.mark.parametrize(
    "options",
    [{"activation": unit} for unit in HIDDEN_UNITS if unit != "linear"]
    + [
        {"hidden": "12,12,12"},
        {"output_activation": "linear"},
        {"levels": "0.1/0.9"},
        {"bias": False},
        {"recipe": "robust"},
    ],
    ids=str,
)
def test_margins_are_sound_and_tight(options):
    brain = gatebrain.train(**options)
    for gate in GATES:
        margin = gatebrain.noise_margins(brain)[gate.name].proven
        assert margin > 0 and is_right_within(brain, gate, margin)
        assert not is_right_within(brain, gate, margin + 0.02)


def test_a_wrong_gate_has_no_margin():
    brain = gatebrain.train(hidden=0, epochs=50)
    assert gatebrain.noise_margins(brain)["xor"] == (0, 0)


def test_the_wire_tolerance_holds_under_dense_sampling(brain, robust):
    radius, error = tolerance = gatebrain.wire_tolerance(robust)
    worst = max(
        np.abs(miss).max() for gate in GATES for miss, _ in misses_within(robust, gate, radius)
    )
    assert error - 0.01 < worst <= error and tolerance.noise > 0.2
    assert gatebrain.wire_tolerance(brain) is None


def test_a_neurons_expression_is_true_exactly_where_it_fires(brain):
    anatomy = Anatomy(brain)
    layer = brain.network.layers[0]
    fires = (2 * brain.table.inputs - 1) @ layer.weights.T + layer.biases.T > 0
    for neuron in hidden_neurons(brain.network.architecture):
        text = anatomy.expression(neuron).replace("always", "1").replace("never", "0")
        truth = gatebrain.read_table(f"0 & op2 & op1 & op0 & A & B | {text}").targets[:24, 0]
        assert np.array_equal(truth, fires[:, neuron.unit])


def test_switching_off_is_the_same_as_a_neuron_that_never_fires(brain):
    needed = []
    for unit in range(10):
        silent = with_weight(brain, 0, unit, 5, "-1000")
        assert Anatomy(silent).is_dead(Neuron(0, unit))
        needed.append(Anatomy(brain).needed_for(Neuron(0, unit)).tolist())
        assert needed[-1] == silent.score.wrong.tolist()
    assert any(needed) and brain.learned


def by_hand(working):
    for old, new in {"·": "*", "²": "**2", "leaky-relu": "leaky"}.items():
        working = working.replace(old, new)
    functions = {
        "ln": log, "relu": lambda z: max(z, 0), "leaky": lambda z: max(z, 0.1 * z), "maxout": max,
        "sigmoid": lambda z: 1 / (1 + np.exp(-z)), "tanh": np.tanh, "linear": float,
    }  # fmt: skip
    return eval(re.sub(r"\|(.*?)\|", r"abs(\1)", working), functions)


@pytest.mark.parametrize(("unit", "output", "loss"), PAIRINGS)
def test_every_line_of_an_explanation_can_be_redone_by_hand(unit, output, loss):
    brain = gatebrain.train(
        "iris", hidden="3,2", activation=unit, output_activation=output, loss=loss, epochs=2
    )
    lines = [line for page in Explanation(Step(brain, 60)).pages() for line in page.lines()]
    assert len(lines) > 2 * brain.network.parameters.size
    for name, working, value, remark in lines:
        if working and not working.startswith(("prelu", "softmax")):
            assert by_hand(working) == pytest.approx(value, abs=1e-4, rel=1e-4), name
        if remark.startswith("numerical"):
            assert float(remark.split()[1]) == pytest.approx(value, abs=1e-5, rel=1e-4), name


def test_a_worksheet_hides_its_answers(half_trained):
    explanation = Explanation(Step(half_trained, 18))
    answer = f"{half_trained.query('xor', 1, 0).value:.6g}"
    assert answer in worksheet(explanation, answers=True)
    blank = worksheet(explanation, answers=False)
    assert answer not in blank and f"{half_trained.network.parameters[0]:.6g}" in blank
    assert "adam, would step differently" in blank


def text_of(canvas):
    return ["".join(row) for row in canvas.characters]


def test_a_surface_reads_without_colour():
    brain = gatebrain.train("y = a & !b")
    picture = text_of(plane_picture(brain, Plane((0, 0), 0, 1), 22, 11, DARK))
    assert picture[8][-2] == "█" and picture[1][4] == picture[1][-2] == picture[8][3] == " "
    assert picture[9].endswith("1✓") and picture[0].endswith("0✓")


@pytest.mark.parametrize("log_scale", [True, False])
@pytest.mark.parametrize("errors", [[], [0.0], [0.5] * 9, [1e-40, 1e30], [0.0, 0.0, 1.0]], ids=str)
@pytest.mark.parametrize("size", [(0, 0), (5, 1), (60, 12)], ids=str)
def test_the_plot_takes_any_data_and_size(errors, log_scale, size):
    series = Series("", np.arange(len(errors)), np.array(errors), "red")
    drawn = text_of(Plot([series], *size, log_scale).draw(DARK))
    assert [len(line) for line in drawn] == [size[0]] * size[1]
    assert bool(re.search("[⠁-⣿]", "".join(drawn))) == (bool(errors) and size[0] == 60)


def test_the_plot_shows_a_single_spike_among_many_points():
    errors = np.full(100_000, 0.01)
    errors[54_321] = 1
    top = text_of(Plot([Series("", np.arange(100_000), errors, "red")], 60, 12).draw(DARK))[0]
    assert len(re.findall("[⠁-⣿]", top)) == 1
