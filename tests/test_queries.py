import numpy as np
import pytest
from conftest import GATES, TRUTH

import gatebrain
from gatebrain import GatebrainError


def test_the_table_is_the_six_gates_in_counting_order():
    assert ["".join(str(int(bit)) for bit in row) for row in GATES.inputs] == [
        f"{n:05b}" for n in range(24)
    ]
    assert "".join(str(int(bit)) for bit in GATES.targets[:, 0]) == "".join(TRUTH.values())


def test_queries(brain):
    for gate, truth in (TRUTH | {"NXOR": TRUTH["xnor"]}).items():
        assert "".join(str(brain.query(gate, a, b).bit) for a in (0, 1) for b in (0, 1)) == truth
    same = [
        ("xor 1 0",),
        ("10010",),
        ([1, 0, 0, 1, 0],),
        ("XOR", True, False),
        ("op2=1 op1=0 op0=0 b=0 a=1",),
    ]
    assert {brain.query(*question).value for question in same} == {
        brain.predict([[1, 0, 0, 1, 0]])[0, 0]
    }
    assert not brain.query(1, 1, 0, 1, 0).taught


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("xro 1 0", "or, nor, and, nand, xor, xnor"),
        ("xor 1", "xor 1 0"),
        ("xor 2 0", "A must be"),
        ("xor 1 nan", "B must be"),
    ],
)
def test_bad_questions(brain, question, message):
    with pytest.raises(GatebrainError, match=message):
        brain.query(question)


@pytest.mark.parametrize(
    "rows", [[[1, 0]], [[1, 0, 0, 0, np.nan]], [["a"] * 5], [[1], [1, 0]], None, [[1j] * 5]]
)
def test_bad_rows(brain, rows):
    with pytest.raises(GatebrainError):
        brain.predict(rows)


def test_an_untrained_brain_is_wrong_and_says_so():
    brain = gatebrain.train(epochs=0)
    assert brain.state == "untrained" and brain.score.rows_right < 20


def test_an_output_of_exactly_a_half_is_not_right():
    assert gatebrain.train(init="zeros", epochs=0).score.rows_right == 0
