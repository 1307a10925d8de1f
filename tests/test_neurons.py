import numpy as np

import gatebrain
from gatebrain.inspect.weights.weight import Weight, with_weight
from gatebrain.ui.activity import Neuron, NeuronActivity, hidden_neurons


def test_a_neurons_expression_is_true_exactly_where_it_fires(brain):
    activity = NeuronActivity(brain)
    layer = brain.network.layers[0]
    fires = (2 * brain.table.inputs - 1) @ layer.weights.T + layer.biases.T > 0
    for neuron in hidden_neurons(brain.network.architecture):
        text = activity.expression(neuron).replace("always", "1").replace("never", "0")
        truth = gatebrain.read_table(f"0 & op2 & op1 & op0 & A & B | {text}").targets[:24, 0]
        assert np.array_equal(truth, fires[:, neuron.unit])


def test_switching_off_is_the_same_as_a_neuron_that_never_fires(brain):
    needed = []
    for unit in range(10):
        silent = with_weight(brain, Weight(0, unit, 5), "-1000")
        assert NeuronActivity(silent).is_dead(Neuron(0, unit))
        needed.append(NeuronActivity(brain).needed_for(Neuron(0, unit)).tolist())
        assert needed[-1] == silent.score.wrong.tolist()
    assert any(needed) and brain.learned
