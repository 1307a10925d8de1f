from math import exp, log

import numpy as np
import pytest
from conftest import PAIRINGS

from gatebrain.nn.examples import Examples, measure
from gatebrain.nn.initializers import draw
from gatebrain.nn.levenberg_marquardt import LevenbergMarquardt
from gatebrain.nn.losses import LOSSES
from gatebrain.nn.network import Architecture, Network
from gatebrain.nn.optimizers import Adam, Descent, Momentum
from gatebrain.nn.surgery import redraw_least_useful, widened
from gatebrain.nn.training import batches
from gatebrain.recipe import HIDDEN_UNITS


def problem(unit, output, bias=True, hidden=(4, 3)):
    rng = np.random.default_rng(0)
    architecture = Architecture((3, *hidden, 3), (*[unit] * len(hidden), output), bias)
    network = Network(architecture, rng.normal(0, 0.7, (1, architecture.parameter_count)))
    targets = np.eye(3)[rng.integers(0, 3, 8)].T
    if output != "softmax":
        targets[0, 0] = targets[2, 5] = np.nan
    return network, Examples.of(rng.normal(size=(3, 8)), targets)


def gradient_of(network, examples, loss):
    optimizer = Descent(network.copy(), loss, 0.0)
    optimizer.step(optimizer.network.forward(examples.inputs), examples)
    return optimizer.gradient


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize(("unit", "output", "loss"), PAIRINGS)
def test_gradients_match_finite_differences(unit, output, loss, bias):
    network, examples = problem(unit, output, bias)
    nudges = 1e-6 * np.eye(network.parameters.size)
    above, below = (
        measure(Network(network.architecture, network.parameters + n), examples, LOSSES[loss]).error
        for n in (nudges, -nudges)
    )
    gradient = gradient_of(network, examples, LOSSES[loss]).parameters[0]
    assert np.abs(gradient).max() > 1e-3
    np.testing.assert_allclose(gradient, (above - below) / 2e-6, rtol=1e-5, atol=1e-7)


def test_one_step_worked_by_hand():
    network = Network.zeros(Architecture((2, 2, 1), ("relu", "sigmoid")), 1)
    hidden, output = network[0].layers
    hidden.weights[:], hidden.biases[:] = [[0.5, -0.5], [-1, 1]], [[0.25], [0]]
    output.weights[:], output.biases[:] = [[2, 3]], -1.5
    example = Examples.of(np.array([[1.0], [-1.0]]), np.array([[1.0]]))
    # Hidden sums 1.25 and -2, so values 1.25 and 0. The output's sum is 2.5 - 1.5 = 1.
    y = 1 / (1 + exp(-1))
    assert measure(network, example, LOSSES["cross-entropy"]).error[0] == pytest.approx(-log(y))

    Descent(network, LOSSES["cross-entropy"], 0.5).step(network.forward(example.inputs), example)
    step = 0.5 * (1 - y)
    np.testing.assert_allclose(output.weights, [[2 + 1.25 * step, 3]])
    np.testing.assert_allclose(output.biases, [[-1.5 + step]])
    np.testing.assert_allclose(hidden.weights, [[0.5 + 2 * step, -0.5 - 2 * step], [-1, 1]])
    np.testing.assert_allclose(hidden.biases, [[0.25 + 2 * step], [0]])


@pytest.mark.parametrize("output", ["sigmoid", "softmax"])
def test_cross_entropy_is_exact_at_huge_logits(output):
    network = Network.zeros(Architecture((1, 2), (output,)), 1)
    network.layers[0].biases[0, :, 0] = [1e4, -1e4]
    examples = Examples.of(np.zeros((1, 1)), np.array([[0.0], [1.0]]))
    loss = LOSSES["cross-entropy"]
    assert measure(network, examples, loss).error[0] == (1e4 if output == "sigmoid" else 2e4)
    assert list(np.sign(gradient_of(network, examples, loss).layers[0].biases.ravel())) == [1, -1]


def test_levenberg_marquardt_solves_a_linear_model_as_least_squares_does():
    network, examples = problem("linear", "linear", hidden=())
    optimizer = LevenbergMarquardt(network, LOSSES["squared"], rate=1000, tolerance=0.1)
    for _ in range(4):
        optimizer.step(network.forward(examples.inputs), examples)
    rows = np.vstack([examples.inputs[0], np.ones(8)]).T
    for unit, taught in enumerate(examples.taught[0] == 1):
        best = np.linalg.lstsq(rows[taught], examples.targets[0, unit, taught])[0]
        np.testing.assert_allclose(network[0].layers[0].with_biases[unit], best, atol=1e-6)


def test_batches_cover_each_row_once_and_average_to_the_whole_gradient():
    network, examples = problem("tanh", "sigmoid")
    parts = list(batches(examples, 2, [np.random.default_rng(0)]))
    assert sorted(x for part in parts for x in part.inputs[0, 0]) == sorted(examples.inputs[0, 0])
    gradients = [gradient_of(network, e, LOSSES["squared"]).parameters for e in (examples, *parts)]
    np.testing.assert_allclose(np.mean(gradients[1:], axis=0), gradients[0], atol=1e-7)


def test_each_epoch_takes_the_rows_in_a_new_order():
    _, examples = problem("tanh", "sigmoid")
    rngs = [np.random.default_rng(0)]
    first, second = (
        [x for part in batches(examples, 2, rngs) for x in part.inputs[0, 0]] for _ in range(2)
    )
    assert len({tuple(first), tuple(second), tuple(examples.inputs[0, 0])}) == 3


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        (Descent, [1, -2]),
        (Momentum, [1, 0.9 - 2]),
        # After two steps, m = 0.8·0.2·1 - 0.2·2 and v = 0.95·0.05·1 + 0.05·4.
        (Adam, [1, -0.24 / (1 - 0.8**2) / (0.2475 / (1 - 0.95**2)) ** 0.5]),
    ],
)
def test_directions_worked_by_hand_and_forgotten(kind, expected):
    network = Network.zeros(Architecture((1, 1), ("linear",)), 1)
    kept, cleared, fed = (kind(network, LOSSES["squared"], 1) for _ in range(3))
    for optimizer, first in ((kept, [1, 1]), (cleared, [1, 1]), (fed, [1, 0])):
        optimizer.steps = 1
        direction = optimizer.direction(np.array([first], float))
        assert direction[0, 0] == pytest.approx(expected[0])
        optimizer.steps = 2
    cleared.forget(0, np.array([False, True]))
    second = np.full((1, 2), -2.0)
    assert kept.direction(second)[0] == pytest.approx([expected[1]] * 2)
    assert cleared.direction(second) == pytest.approx(fed.direction(second))


def test_a_redrawn_unit_leaves_its_mean_in_the_next_bias():
    stack, examples = problem("relu", "sigmoid", hidden=(4,))
    hidden = stack[0].layers[0]
    hidden.weights[2], hidden.biases[:, 0] = 0, [0, 0, 3, 0]  # always 3, so the least useful
    before = stack.outputs(examples.inputs)
    assert redraw_least_useful(stack[0], examples.inputs[0], np.random.default_rng(1)) == (0, 2)
    np.testing.assert_allclose(stack.outputs(examples.inputs), before)


@pytest.mark.parametrize(
    ("method", "variance"),
    [
        ("he", 2 / 200),
        ("xavier", 2 / 300),
        ("uniform", 1 / 3),
        ("scaled-uniform", 2 / 600),
        ("zeros", 0),
    ],
)
def test_first_weights_have_the_textbook_variance(method, variance):
    layer = draw(Architecture((200, 100), ("relu",)), method, [np.random.default_rng(0)]).layers[0]
    assert layer.weights.var() == pytest.approx(variance, rel=0.05)
    assert not layer.biases.any()


@pytest.mark.parametrize("unit", HIDDEN_UNITS)
def test_widening_keeps_the_answers(unit):
    stack, examples = problem(unit, "sigmoid", hidden=(4,))
    wider = widened(stack[0], 9, np.random.default_rng(1))
    assert wider.architecture.sizes == (3, 9, 3)
    np.testing.assert_allclose(wider.outputs(examples.inputs), stack.outputs(examples.inputs))


def test_a_dead_unit_is_the_one_redrawn_and_the_answers_stay():
    stack, examples = problem("relu", "sigmoid", hidden=(4,))
    stack[0].layers[0].biases[:, 0] = [0, 0, -100, 0]
    before = stack.outputs(examples.inputs)
    assert redraw_least_useful(stack[0], examples.inputs[0], np.random.default_rng(1)) == (0, 2)
    assert stack.forward(examples.inputs).values[1][0, 2].any()
    np.testing.assert_allclose(stack.outputs(examples.inputs), before)


@pytest.mark.parametrize("kind", [Descent, Momentum, Adam])
@pytest.mark.parametrize(("unit", "output", "loss"), PAIRINGS)
def test_steps_match_pytorch(unit, output, loss, kind):
    torch = pytest.importorskip("torch")
    functions = torch.nn.functional
    network, examples = problem(unit, output)
    layers = [
        [torch.tensor(array, requires_grad=True) for array in layer[1:]]
        for layer in network[0].layers
    ]
    parameters = [array for layer in layers for array in layer]
    theirs = {
        Descent: lambda: torch.optim.SGD(parameters, 0.05),
        Momentum: lambda: torch.optim.SGD(parameters, 0.05, momentum=Momentum.BETA),
        Adam: lambda: torch.optim.Adam(parameters, 0.05, betas=(Adam.BETA1, Adam.BETA2)),
    }[kind]()
    units = {
        "relu": torch.relu, "abs": torch.abs, "sigmoid": torch.sigmoid, "tanh": torch.tanh,
        "leaky-relu": lambda z: functions.leaky_relu(z, 0.1), "linear": lambda z: z,
        "maxout": lambda z: z.reshape(8, -1, 2).amax(2), "softmax": lambda z: z.softmax(1),
    }  # fmt: skip
    targets, taught = (
        torch.tensor(examples.targets[0].T).double(),
        torch.tensor(examples.taught[0].T == 1),
    )
    ours = kind(network, LOSSES[loss], 0.05)
    for _ in range(3):
        ours.step(network.forward(examples.inputs), examples)
        a = torch.tensor(examples.inputs[0].T)
        for name, (weights, biases, slopes) in zip(network.architecture.activations, layers):
            z = functions.linear(a, weights, biases[:, 0])
            a = functions.prelu(z, slopes[:, 0]) if name == "prelu" else units[name](z)
        if (output, loss) == ("softmax", "cross-entropy"):
            error = functions.cross_entropy(z, targets)
        else:
            named = {"squared": functions.mse_loss, "absolute": functions.l1_loss}
            error = named.get(loss, functions.binary_cross_entropy)(a[taught], targets[taught])
        theirs.zero_grad()
        error.backward()
        theirs.step()
    expected = np.concatenate([array.detach().numpy().ravel() for array in parameters])
    np.testing.assert_allclose(network.parameters[0], expected, atol=1e-5)
