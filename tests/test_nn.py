import copy
import subprocess
import sys
from math import exp, log

import numpy as np
import pytest
from conftest import PAIRINGS, problem

from gatebrain import nn
from gatebrain.nn.initializers import INITIALIZERS

LOSSES = nn.Loss.built_in


def error_of(network, examples, loss):
    return loss.error(network.forward(examples.inputs), examples.targets, examples.sample_weight)


def gradient_of(network, examples, loss):
    trace = network.forward(examples.inputs)
    return network.backward(trace, loss.gradient(trace, examples.targets, examples.sample_weight))


def test_it_needs_nothing_else_from_gatebrain():
    code = "import sys, gatebrain.nn; print(*(m for m in sys.modules if 'gatebrain.' in m))"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name.split(".")[1] for name in modules} == {"nn", "errors", "hooks"}  # from __init__


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize(("unit", "output", "loss"), PAIRINGS)
def test_gradients_match_finite_differences(unit, output, loss, bias):
    network, examples = problem(unit, output, bias)
    nudges = 1e-6 * np.eye(network.parameters.size)
    above, below = (
        error_of(nn.Network(network.architecture, network.parameters + n), examples, LOSSES[loss])
        for n in (nudges, -nudges)
    )
    gradient = gradient_of(network, examples, LOSSES[loss])
    assert np.abs(gradient).max() > 1e-3
    np.testing.assert_allclose(gradient, (above - below) / 2e-6, rtol=1e-5, atol=1e-7)


def test_one_step_worked_by_hand():
    network = nn.Network(nn.Architecture((2, 2, 1), (nn.ReLU(), nn.Sigmoid())), np.zeros(9))
    hidden, output = network.layers
    hidden.weights[:], hidden.biases[:] = [[0.5, -0.5], [-1, 1]], [[0.25], [0]]
    output.weights[:], output.biases[:] = [[2, 3]], -1.5
    example = nn.Examples(np.array([[1.0], [-1.0]]), np.array([[1.0]]))
    # Hidden sums 1.25 and -2, so values 1.25 and 0. The output's sum is 2.5 - 1.5 = 1.
    y = 1 / (1 + exp(-1))
    assert error_of(network, example, nn.CrossEntropy()) == pytest.approx(-log(y))

    list(nn.descend(network, [example], nn.CrossEntropy(), nn.Descent(), 0.5))
    step = 0.5 * (1 - y)
    np.testing.assert_allclose(output.weights, [[2 + 1.25 * step, 3]])
    np.testing.assert_allclose(output.biases, [[-1.5 + step]])
    np.testing.assert_allclose(hidden.weights, [[0.5 + 2 * step, -0.5 - 2 * step], [-1, 1]])
    np.testing.assert_allclose(hidden.biases, [[0.25 + 2 * step], [0]])


def test_the_layers_follow_the_parameters_however_they_are_changed_or_copied():
    network = copy.deepcopy(problem("relu", "sigmoid")[0])
    network.parameters = network.parameters * 0 + 7
    assert all((layer.weights == 7).all() for layer in network.layers)


@pytest.mark.parametrize("output", [nn.Sigmoid(), nn.Softmax()], ids=str)
def test_cross_entropy_is_exact_at_huge_sums(output):
    network = nn.Network(nn.Architecture((1, 2), (output,)), np.array([0, 0, 1e4, -1e4]))
    examples = nn.Examples(np.zeros((1, 1)), np.array([[0.0], [1.0]]))
    expected = 1e4 if output.name == "sigmoid" else 2e4
    assert error_of(network, examples, nn.CrossEntropy()) == expected
    assert list(np.sign(gradient_of(network, examples, nn.CrossEntropy())[2:])) == [1, -1]


def test_batches_follow_the_order_and_average_to_the_whole_gradient():
    network, examples = problem("tanh", "sigmoid")
    order = np.array([3, 1, 7, 0, 2, 6, 5, 4])
    parts = list(nn.mini_batches(examples, 2, order))
    assert np.array_equal(np.hstack([part.inputs for part in parts]), examples.inputs[:, order])
    whole, *each = (gradient_of(network, e, nn.Squared()) for e in (examples, *parts))
    np.testing.assert_allclose(np.mean(each, axis=0), whole, atol=1e-7)


@pytest.mark.parametrize(
    ("kind", "second"),
    [
        (nn.Descent, -2),
        (nn.Momentum, 0.9 - 2),
        # After two steps, m = 0.8·0.2·1 - 0.2·2 and v = 0.95·0.05·1 + 0.05·4.
        (nn.Adam, -0.24 / (1 - 0.8**2) / (0.2475 / (1 - 0.95**2)) ** 0.5),
    ],
)
def test_directions_worked_by_hand(kind, second):
    optimizer = kind()
    assert optimizer.direction(np.array([1.0])) == pytest.approx([1])
    assert optimizer.direction(np.array([-2.0])) == pytest.approx([second])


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
    architecture = nn.Architecture((200, 100), (nn.ReLU(),))
    (layer,) = nn.random_network(
        architecture, np.random.default_rng(0), INITIALIZERS[method]
    ).layers
    assert layer.weights.var() == pytest.approx(variance, rel=0.05)
    assert not layer.biases.any()


@pytest.mark.parametrize("kind", [nn.Descent, nn.Momentum, nn.Adam])
@pytest.mark.parametrize(("unit", "output", "loss"), PAIRINGS)
@pytest.mark.peer
def test_steps_match_pytorch(unit, output, loss, kind):
    torch = pytest.importorskip("torch")
    functions = torch.nn.functional
    network, examples = problem(unit, output)
    layers = [
        [
            torch.tensor(array, requires_grad=True)
            for array in (weights, biases, getattr(activation, "slopes", np.empty((0, 1))))
        ]
        for weights, biases, activation in network.layers
    ]
    parameters = [array for layer in layers for array in layer]
    theirs = {
        nn.Descent: lambda: torch.optim.SGD(parameters, 0.05),
        nn.Momentum: lambda: torch.optim.SGD(parameters, 0.05, momentum=0.9),
        nn.Adam: lambda: torch.optim.Adam(parameters, 0.05, betas=(0.8, 0.95)),
    }[kind]()
    units = {
        "relu": torch.relu, "abs": torch.abs, "sigmoid": torch.sigmoid, "tanh": torch.tanh,
        "leaky-relu": lambda z: functions.leaky_relu(z, 0.1), "linear": lambda z: z,
        "maxout": lambda z: z.reshape(8, -1, 2).amax(2), "softmax": lambda z: z.softmax(1),
    }  # fmt: skip
    targets, taught = torch.tensor(examples.targets.T), torch.tensor(examples.sample_weight.T > 0)
    list(nn.descend(network, [examples] * 3, LOSSES[loss], kind(), 0.05))
    for _ in range(3):
        a = torch.tensor(examples.inputs.T)
        for name, (weights, biases, slopes) in zip((unit, unit, output), layers):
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
    np.testing.assert_allclose(network.parameters, expected, atol=1e-5)
