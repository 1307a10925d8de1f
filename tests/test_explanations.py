import re
from math import log

import numpy as np
import pytest
from conftest import PAIRINGS

import gatebrain
from gatebrain.inspect.backprop.explanation import Explanation
from gatebrain.inspect.backprop.step import BackpropStep
from gatebrain.inspect.backprop.worksheet import worksheet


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
    lines = [
        line for page in Explanation(BackpropStep(brain, 60)).sections() for line in page.lines()
    ]
    assert len(lines) > 2 * brain.network.parameters.size
    for name, working, value, remark, _ in lines:
        if working and not working.startswith(("prelu", "softmax")):
            assert by_hand(working) == pytest.approx(value, abs=1e-4, rel=1e-4), name
        if remark.startswith("numerical"):
            assert float(remark.split()[1]) == pytest.approx(value, abs=1e-5, rel=1e-4), name


def test_a_worksheet_hides_its_answers(half_trained):
    explanation = Explanation(BackpropStep(half_trained, 18))
    answer = f"{half_trained.query('xor', 1, 0).value:.6g}"
    assert answer in worksheet(explanation, answers=True)
    blank = worksheet(explanation, answers=False)
    assert answer not in blank and f"{half_trained.network.parameters[0]:.6g}" in blank
    assert "adam, would step differently" in blank
