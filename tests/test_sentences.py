"""What is said about a brain is true of it."""

import re

import numpy as np
import pytest

import gatebrain
from gatebrain.api import resolve
from gatebrain.inspect.surfaces.picture import plane_picture
from gatebrain.inspect.surfaces.plane import Plane
from gatebrain.training.advice import find_advice
from gatebrain.training.run import Run
from gatebrain.ui.activity import NeuronActivity
from gatebrain.ui.diagram import diagram
from gatebrain.ui.palette import DARK
from gatebrain.ui.sentences import weakest


def text_of(canvas):
    return "\n".join(map("".join, canvas.characters))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"recipe": "xor", "seed": 0}, "another seed"),
        ({"recipe": "perceptron-xor"}, "a hidden layer"),
        ({"recipe": "dead-relus"}, "a lower learning rate"),
        ({"recipe": "initial-weights"}, "random first weights"),
        ({"recipe": "losses"}, "cross-entropy"),
        ({"table": "and", "hidden": 0, "bias": False, "activation": "relu"}, "hidden layer|biases"),
        ({"learning_rate": 1e-5, "epochs": 200}, "a higher learning rate"),
        ({"learning_rate": 1e8}, "a lower learning rate"),
        ({"table": "iris", "optimizer": "sgd", "learning_rate": 300}, "a lower learning rate"),
    ],
    ids=str,
)
def test_following_the_advice_works(options, words):
    run = Run(*resolve(**options))
    run.finish()
    advice = find_advice(run)
    assert re.search(words, advice.change)
    followed = gatebrain.train(**options | advice.settings)
    assert followed.learned or followed.ending == "converged"
    assert followed.epochs == advice.epochs


def test_there_is_no_advice_where_nothing_would_help(run):
    said = run("train", "--train-noise", 0.499, "--hidden", 1, "--epochs", 400, status=1).stdout
    assert "Stuck" in said and "Try" not in said


def test_an_accuracy_says_which_rows_it_is_on(run):
    said = run("train", "iris").stdout
    assert "of the rows it was taught" in said and "hold-out" in said
    assert "taught rows" in run("sweep", "iris", "--seeds", 2).stdout


def test_the_wrong_rows_are_counted(half_trained):
    count = np.count_nonzero((half_trained.outputs > 0.5) != half_trained.table.targets)
    assert count > 1 and weakest(half_trained).startswith(f"wrong about {count} rows")


def test_undecided_outputs_are_shown_so(run):
    stuck = gatebrain.train(recipe="perceptron-xor")
    picture = text_of(plane_picture(stuck, Plane((0, 0), 0, 1), 30, 12, DARK))
    assert "░" in picture and not re.search("[█▀▄✓]", picture) and picture.count("?") == 4
    result = run("query", 1, 0, "--recipe", "perceptron-xor")
    assert "-> ?" in result.stdout and "undecided" in result.stdout and "stuck" in result.stderr


def test_a_sigmoid_neuron_is_lit_only_above_a_half():
    brain = gatebrain.train(recipe="xor")
    lamps = []
    for row in brain.table.inputs:
        drawn = text_of(diagram(NeuronActivity(brain), row, None, 78, 12, DARK))
        lamps += re.findall(r"([○●])h\d +([\d.]+)", drawn)
    assert len(lamps) == 8 and {lamp for lamp, _ in lamps} == {"○", "●"}
    assert all((lamp == "●") == (float(value) > 0.5) for lamp, value in lamps)
