import json
from pathlib import Path

import numpy as np
import pytest
from conftest import PAIRINGS, flower_brain
from hypothesis import given
from hypothesis import strategies as st

import gatebrain
from gatebrain import GatebrainError
from gatebrain.storage import brain_file
from gatebrain.storage.folder import entries

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"


@pytest.mark.parametrize("pairing", PAIRINGS, ids="-".join)
def test_every_pairing_is_saved_and_loaded(pairing):
    brain = flower_brain(*pairing)
    loaded = gatebrain.load(brain.save("b"))
    rows = np.random.default_rng(0).uniform(0, 8, (50, 4))
    assert np.array_equal(loaded.predict(rows), brain.predict(rows))
    assert brain_file.dumps(loaded) == brain_file.dumps(brain) and loaded.recipe == brain.recipe


def test_another_language_can_run_the_file(brain):
    file = json.loads(brain.save("b").read_text())
    values = brain.table.inputs * file["input_scale"] + file["input_shift"]
    hidden, output = file["layers"]
    values = np.maximum(values @ hidden["weights"] + hidden["biases"], 0)
    values = 1 / (1 + np.exp(-(values @ output["weights"] + output["biases"])))
    np.testing.assert_allclose(values, brain.outputs, atol=1e-12)


def test_the_score_comes_from_the_weights(brain):
    path = brain.save("b")
    file = json.loads(path.read_text())
    file["layers"][1] |= {"weights": [[0]] * 10, "biases": [5]}
    path.write_text(json.dumps(file | {"learned": True}), encoding="utf-16")
    assert (gatebrain.load(path).learned, gatebrain.load(path).score.rows_right) == (False, 12)


def test_format_1_still_opens():
    brain = gatebrain.load(FIXTURES / "brain-format-1.json")
    assert repr(brain.network) == "Network(5-6-4-1, prelu, maxout, sigmoid)"
    assert (brain.shape, brain.epochs, brain.held_out_score.rows) == ((5, 6, 4, 1), 172, 4)
    assert brain.learned and brain.history.events and brain.recipe.hold_out == "xnor"
    assert brain.query("xor", 1, 0).value == pytest.approx(0.9928123915136269, abs=1e-12)
    trained = gatebrain.train(recipe=FIXTURES / "recipe-format-1.json")
    assert (trained.shape, trained.table.output_names) == ((2, 6, 4, 2), ("S", "C"))
    assert (trained.recipe.optimizer, trained.recipe.learning_rate, trained.recipe.seed) == (
        "momentum",
        0.1,
        7,
    )


def test_format_3_still_opens():
    brain = gatebrain.load(FIXTURES / "brain-format-3.json")
    assert (brain.epochs, brain.penalty.l2, brain.checkpoint.optimizer["t"]) == (12, 0.03, 12)
    assert not gatebrain.train(start=brain, epochs=5).history.gentle_starts


def test_the_shipped_brain_has_learned():
    assert gatebrain.load(ROOT / "saved_weights" / "six-gates.json").state == "learned 24/24"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: "", "cut short"),
        (lambda text: "[]", 'no "format"'),
        (lambda text: "[" * 200_000, "nested"),
        (lambda text: text.replace('"format": 3', '"format": 4'), "newer"),
        (
            lambda text: text.replace('"biases": [', '"biases": [1,', 1),
            r"layers\[0\].biases has the shape",
        ),
        (lambda text: text.replace('"input_scale": [2.0', '"input_scale": [NaN'), "not finite"),
        (lambda text: text.replace('"input_scale": [2.0', '"input_scale": [1e999'), "not finite"),
        (lambda text: text.replace('"relu"', '"os.system"', 1), "Unknown activation"),
        (lambda text: text.replace('"00001"', '"0001"'), "table.inputs"),
    ],
)
def test_a_damaged_file_gets_a_message_and_hides_nothing(brain, damage, message):
    path = brain.save("good").with_name("bad.json")
    path.write_text(damage(brain_file.dumps(brain).decode()))
    with pytest.raises(GatebrainError, match=f"bad.json.*{message}"):
        gatebrain.load("bad")
    assert [(entry.name, entry.learned) for entry in entries()] == [("bad", False), ("good", True)]


def test_an_oversized_file_is_refused_unread():
    with Path("big.json").open("wb") as file:
        file.truncate(brain_file.MAX_BYTES + 1)
    with pytest.raises(GatebrainError, match="too large"):
        gatebrain.load("big.json")


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=5,
)


@given(st.data(), JSON)
def test_no_edit_to_a_file_raises_anything_but_our_error(brain, data, value):
    document = place = json.loads(brain_file.dumps(brain))
    while True:
        key = data.draw(
            st.sampled_from(list(place) if isinstance(place, dict) else range(len(place)))
        )
        if not isinstance(place[key], dict | list) or not place[key] or data.draw(st.booleans()):
            break
        place = place[key]
    place[key] = value
    Path("b.json").write_text(json.dumps(document))
    try:
        loaded = gatebrain.load("b.json")
    except GatebrainError as error:
        assert "b.json" in str(error)
    else:
        assert np.isfinite(loaded.outputs).all() and loaded.state
