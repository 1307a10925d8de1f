"""The Network view's wires and tiles, and an activation's curve, read back from the drawing."""

import re
from collections import defaultdict
from itertools import product

import numpy as np
import pytest

import gatebrain
from gatebrain import nn
from gatebrain.inspect.backprop.step import BackpropStep
from gatebrain.inspect.network.picture import NetworkPicture
from gatebrain.inspect.network.wires import Wire, draw_wires
from gatebrain.inspect.neurons.activation_curve import activation_curve
from gatebrain.inspect.numbers.view import neuron_curve
from gatebrain.inspect.surfaces.plane import Plane
from gatebrain.inspect.weights.weight import Weight, with_weight
from gatebrain.ui.activity import Neuron
from gatebrain.ui.canvas import DOT_BITS, Canvas
from gatebrain.ui.palette import DARK

SMALL, LARGE, FIRST = (78, 18), (138, 39), Weight(0, 0, 0)


def drawn(brain, size, chosen=FIRST):
    return NetworkPicture(brain, brain, Plane.first(brain.table), chosen, DARK).draw(*size)


def lines_of(canvas):
    return ["".join(row) for row in canvas.characters]


def dots_of(canvas):
    """Every braille dot as x, y and the style of its cell."""
    for y, x in product(range(canvas.height), range(canvas.width)):
        if "\u2800" < (character := canvas.characters[y][x]) <= "\u28ff":
            for down, across in np.argwhere(DOT_BITS & (ord(character) - 0x2800)):
                yield 2 * x + across, 4 * y + down, canvas.styles[y][x]


def wires_in(canvas):
    """For each weight that a click on a wire would pick, its dots."""
    wires = defaultdict(list)
    for x, y, style in dots_of(canvas):
        if pick := style.meta.get("pick"):
            wires[Weight(*pick[1:])].append((x, y, style))
    return wires


def every_weight(brain):
    shapes = [layer.weights.shape for layer in brain.network.layers]
    return {Weight(n, *place) for n, shape in enumerate(shapes) for place in np.ndindex(shape)}


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=str)
@pytest.mark.parametrize(
    "options", [{"hidden": 4}, {"hidden": [4, 2]}, {"hidden": 0, "features": "x^2, y^2"}], ids=str
)
def test_a_small_network_has_every_wire_in_the_colour_of_its_sign(options, size):
    brain = gatebrain.train("circle", epochs=5, **options)
    wires = wires_in(drawn(brain, size))
    assert set(wires) == every_weight(brain)
    for (layer, row, column), dots in wires.items():
        red, _, blue = dots[0][2].color.get_truecolor()
        assert (red > blue) == (brain.network.layers[layer].weights[row, column] > 0)


def test_sign_and_size_read_without_colour():
    brain = with_weight(gatebrain.train("circle", hidden=0, epochs=0), Weight(0, 0, 1), 9)

    def thicknesses(value):
        canvas, network = Canvas(20, 30), with_weight(brain, FIRST, value).network
        draw_wires(canvas, [Wire(FIRST, (0, 5), (19, 5))], network, DARK)
        return set(np.bincount([x for x, _, _ in dots_of(canvas)], minlength=40).tolist())

    assert [thicknesses(value) for value in (1, 4, 8)] == [{1}, {2}, {3}]
    assert [thicknesses(value) for value in (-1, -4, -8, 0)] == [{0, 1}, {0, 2}, {0, 3}, {0}]


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=str)
@pytest.mark.parametrize("hidden", [[8, 8], [32, 32, 32]], ids=str)
def test_a_thicket_shows_the_wires_of_the_chosen_neuron(hidden, size):
    brain = gatebrain.train("spiral", hidden=hidden, epochs=1)
    for unit in (0, hidden[1] - 1):
        wires = wires_in(drawn(brain, size, Weight(1, unit, 3)))
        into = [weight for weight in wires if weight.layer == 1]
        assert len(into) >= 4 and {weight.row for weight in into} == {unit}
        if len(hidden) == 3:
            assert {weight.column for weight in wires if weight.layer == 2} == {unit}


def test_a_wire_runs_from_its_own_tile_to_its_own():
    brain = gatebrain.train("circle", hidden=[4, 2], epochs=0)
    for row, column in np.ndindex(2, 4):
        network = brain.network.copy()
        network.parameters[:] = 0
        network.layers[1].weights[row, column] = 1
        canvas = drawn(brain.with_network(network), LARGE)
        (dots,) = wires_in(canvas).values()
        ends = min(dots, key=lambda dot: dot[0]), max(dots, key=lambda dot: dot[0])
        for (_, y, _), layer, unit in zip(ends, (1, 2), (column, row)):
            above = re.findall(rf"h{layer}\.(\d)", "".join(lines_of(canvas)[: y // 4 + 1]))
            assert above[-1] == str(unit + 1)


def test_each_feature_has_its_own_picture_and_its_weight_beside_it():
    brain = gatebrain.train("circle", hidden=0, features="x^2, y^2", epochs=5)
    lines = lines_of(drawn(brain, SMALL))
    tiles = {}
    for name, weight in zip(["x", "y", "x²", "y²"], brain.network.layers[0].weights[0]):
        top = [line[:7].strip() for line in lines].index(name) + 1
        tiles[name] = [line[1:7] for line in lines[top : top + 3]]
        assert f"{weight:+.2f}" in lines[top + 1]
    assert tiles["x"] == ["   ███"] * 3 and tiles["y"] == ["██████", "▀▀▀▀▀▀", "      "]
    assert tiles["x²"] == ["█    █"] * 3 and tiles["y²"] == ["▀▀▀▀▀▀", "      ", "▄▄▄▄▄▄"]


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=str)
def test_the_six_gates_have_no_wires(brain, size):
    assert not wires_in(drawn(brain, size))


class Root(nn.Activation):
    """A user's own, with no value below 0."""

    def forward(self, z):
        return np.sqrt(z)


SUMS = np.array([1.5, -1.0])
CURVES = {
    "relu": lambda z: np.maximum(z, 0),
    "leaky-relu": lambda z: np.where(z > 0, z, z / 10),
    "prelu": lambda z: np.where(z > 0, z, z / 4),
    "abs": abs,
    "maxout": lambda z: np.maximum(z, -1),
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "tanh": np.tanh,
    "softmax": lambda z: np.exp(z) / (np.exp(z) + np.exp(-1)),
    "linear": lambda z: z,
}


@pytest.mark.parametrize("name", [*nn.Activation.built_in, "own"])
def test_an_activations_curve_is_its_function_with_a_mark_at_the_sum(name):
    activation = Root() if name == "own" else nn.Activation.built_in[name]
    function = CURVES[name] if name != "own" else lambda z: np.sqrt(np.maximum(z, 0))
    canvas = activation_curve(activation, SUMS, 0, 46, 11, DARK)
    values = function(np.linspace(-4, 4, 801))

    def dot_line(z):
        return 39 * (values.max() - function(z)) / np.ptp(values)

    x, y = np.array([dot[:2] for dot in dots_of(canvas)]).T
    z = (x - 12) / 79 * 8 - 4
    assert np.abs(dot_line(z) - y).max() < (5 if name == "own" else 1.7)
    assert z.max() == 4 and z.min() == pytest.approx(0 if name == "own" else -4, abs=0.1)
    ((down, across),) = np.argwhere(np.array(canvas.characters) == "●")
    assert (down, across) == (round(dot_line(1.5)) // 4, 6 + round(5.5 / 8 * 79) // 2)


def test_a_prelus_curve_has_the_slope_that_its_own_unit_learned():
    brain = gatebrain.train("xor", hidden=2, activation="prelu", epochs=0)
    network = brain.network.copy()
    network.layers[0].activation.slopes[:, 0] = 0.5, 0.125
    step = BackpropStep(brain.with_network(network), 0)
    lowest = [lines_of(neuron_curve(step, Neuron(0, n), 24, 4, DARK))[2][:5] for n in (0, 1)]
    assert list(map(float, lowest)) == [-2, -0.5]


def test_no_wire_hides_part_of_a_name():
    text = "\n".join(lines_of(drawn(gatebrain.train("spiral", epochs=0), (106, 39))))
    assert all(f"h{layer}.{unit}" in text for layer in (1, 2, 3) for unit in (10, 11, 12))
