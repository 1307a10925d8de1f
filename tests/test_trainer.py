"""What training does around the loop: shuffling, forgetting, surgery, and lm's steps."""

from itertools import islice

import numpy as np
import pytest
from conftest import GATES, problem

import gatebrain
from gatebrain import Recipe, nn
from gatebrain.brains.layers import with_biases
from gatebrain.brains.measuring import outputs_of
from gatebrain.recipe import HIDDEN_UNITS
from gatebrain.training.run import Run
from gatebrain.training.surgery import redraw_least_useful, widened


def test_levenberg_marquardt_solves_a_linear_model_as_least_squares_does():
    network, examples = problem("linear", "linear", hidden=())
    list(islice(nn.LevenbergMarquardt().take_steps(network, [examples], nn.Squared(), 1000), 5))
    rows = np.vstack([examples.inputs, np.ones(8)]).T
    for unit, taught in enumerate(examples.sample_weight > 0):
        best = np.linalg.lstsq(rows[taught], examples.targets[unit, taught])[0]
        np.testing.assert_allclose(with_biases(network.layers[0])[unit], best, atol=1e-6)


def test_each_epoch_takes_every_row_once_in_a_new_order():
    seen = []

    class Watched(nn.Squared):
        def gradient(self, trace, *rest):
            seen.append(int((trace.values[0][:, 0] > 0) @ [16, 8, 4, 2, 1]))
            return super().gradient(trace, *rest)

    gatebrain.train(loss=Watched(), batch_size=1, epochs=2)
    first, second = seen[:24], seen[24:]
    assert sorted(first) == sorted(second) == list(range(24))
    assert first != second and sorted(first) not in (first, second)


def test_a_redraw_clears_what_adam_remembers_of_that_unit_alone():
    run = Run(GATES, Recipe(hidden=2, activation="tanh"))
    while not run.supervisor.windows.is_full(run.epoch) or run.epoch < 200:
        run.step()
    before, memory = run.trainer.network.parameters.copy(), run.trainer.optimizer.v.copy()
    assert run.supervisor.rescue()
    changed = run.trainer.network.parameters != before
    assert memory[changed].all() and not run.trainer.optimizer.v[changed].any()
    assert np.array_equal(run.trainer.optimizer.v[~changed], memory[~changed])


@pytest.mark.parametrize("unit", HIDDEN_UNITS)
def test_widening_keeps_the_answers(unit):
    network, (inputs, _, _) = problem(unit, "sigmoid", hidden=(4,))
    wider = widened(network, 9, np.random.default_rng(1))
    assert wider.architecture.sizes == (3, 9, 3)
    np.testing.assert_allclose(outputs_of(wider, inputs), outputs_of(network, inputs))


@pytest.mark.parametrize("bias", [-100, 3], ids=["dead", "always 3"])
def test_a_useless_unit_is_the_one_redrawn_and_the_answers_stay(bias):
    network, (inputs, _, _) = problem("relu", "sigmoid", hidden=(4,))
    network.layers[0].weights[2], network.layers[0].biases[:, 0] = 0, [0, 0, bias, 0]
    before = outputs_of(network, inputs)
    assert redraw_least_useful(network, inputs, np.random.default_rng(1)) == (0, 2)
    assert np.ptp(network.forward(inputs).values[1][2]) > 0
    np.testing.assert_allclose(outputs_of(network, inputs), before)


@pytest.mark.parametrize(
    "options", [{}, {"table": "iris", "hold_out": 0.2}, {"seed": 5, "hidden": 4}]
)
def test_on_epoch_sees_every_brain_of_the_very_same_run(options):
    seen = []
    brain, unwatched = gatebrain.train(on_epoch=seen.append, **options), gatebrain.train(**options)
    assert [each.epochs for each in seen] == list(range(1, brain.epochs + 1))
    assert np.array_equal(seen[2].outputs, gatebrain.train(epochs=3, **options).outputs)
    assert np.array_equal(brain.history.error.errors, unwatched.history.error.errors)
    assert np.array_equal(brain.history.held_out.errors, unwatched.history.held_out.errors)
