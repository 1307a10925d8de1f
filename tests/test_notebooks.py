import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import GATES, as_json

import gatebrain
from gatebrain import GatebrainError

ROOT = Path(__file__).parent.parent
BITS = [[0, 0], [0, 1], [1, 0], [1, 1]]


class Page(HTMLParser):
    def __init__(self, thing):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(thing._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, text):
        self.texts.append(text)


@pytest.mark.peer
def test_the_example_notebook_runs():
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    book = nbformat.read(ROOT / "examples" / "six-gates.ipynb", 4)
    nbclient.NotebookClient(book, timeout=300).execute()
    shown = [out.get("data", {}) for cell in book.cells for out in cell.get("outputs", [])]
    assert sum("image/png" in data for data in shown) == 3
    assert any("activation=sine" in data.get("text/html", "") for data in shown)


def test_a_brain_shows_its_own_answers(brain, half_trained):
    assert "".join(Page(brain).texts).count("✓") == 24
    text = "".join(Page(half_trained).texts)
    assert text.count("✗") == len(half_trained.score.wrong) and "half-trained" in text
    assert "untrained" in gatebrain.train(epochs=0)._repr_html_()


def test_users_text_is_escaped():
    name = "<script>x</script>"
    table = gatebrain.Table(name, (name, "b"), (f"{name}&",), np.array(BITS), np.eye(4)[:, :1])
    brain = gatebrain.train(table)
    results = gatebrain.sweep(table, seeds=2)
    for thing in (table, brain, gatebrain.explain(brain, 1, 0), results, results[0]):
        page = Page(thing)
        assert "table" in page.tags and "script" not in page.tags and name in "".join(page.texts)


def test_large_things_are_cut_short():
    brain = gatebrain.train("random:14:40", hidden="200,200", epochs=0)
    for thing in (brain.table, brain, gatebrain.explain(brain, *[0] * 14)):
        assert len(thing._repr_html_()) < 100_000 and "…" in thing._repr_html_()
    assert "16,374 more rows" in brain.table._repr_html_()


def test_arrays_and_lists_are_tables():
    for brain in (
        gatebrain.train((BITS, [0, 1, 1, 0])),
        gatebrain.train(np.array(BITS) > 0, [0, 1, 1, 0]),
    ):
        assert brain.learned and brain.predict(BITS).round().ravel().tolist() == [0, 1, 1, 0]
    digits = gatebrain.read_table("seven-segment")
    table = gatebrain.read_table((digits.inputs, digits.targets))
    assert np.array_equal(table.targets, digits.targets, equal_nan=True)
    assert np.array_equal(gatebrain.read_table((GATES.inputs, GATES.targets)).inputs, GATES.inputs)


def test_no_column_of_x_is_left_out_and_classes_are_sorted():
    y = np.tile([10, 2, 0], 20)
    x = np.column_stack([np.arange(60), np.ones(60), y * 1.5, y % 4, y * 0])
    brain = gatebrain.train(x, y)
    assert np.array_equal(brain.table.inputs, x) and brain.table.output_names == ("0", "2", "10")
    assert np.array([0, 2, 10])[brain.predict(x).argmax(axis=1)].tolist() == y.tolist()
    brain.save("xy.json")
    assert np.array_equal(gatebrain.load("xy.json").predict(x), brain.predict(x))


def test_y_may_be_words_quantities_or_noisy_bits():
    x = np.linspace(-1, 1, 40)
    assert gatebrain.read_table((x, np.where(x > 0, "up", "down"))).output_names == ("down", "up")
    assert gatebrain.train(x, 50 * x + 100).predict([[0.5]]) == pytest.approx(125, abs=3)
    assert len(gatebrain.read_table((BITS * 10, np.arange(40) % 3 == 0))) == 40
    mixed = gatebrain.read_table(([[1.5, "red"], [2, "blue"], [3, "red"]], [0, 1, 0]))
    assert mixed.inputs.tolist() == [[1.5, 1, 0], [2, 0, 1], [3, 1, 0]]


@pytest.mark.parametrize(
    "pair, cause",
    [
        ((BITS, [0, 1]), "X has 4 rows, but y has 2"),
        (([[0, 1], [1]], [0, 1]), "equally long"),
        (([[0.5, 1], [np.nan, 2]], [0, 1]), r"X has no value at \[1, 0\]"),
        (([[0.5], [np.inf]], [0, 1]), "not a number"),
        (([[0.5], [2]], [1.5, None]), r"y has no value at \[1, 0\]"),
        (([], []), "nothing"),
        ((np.zeros((2, 2, 2)), [0, 1]), "shape"),
        ((np.zeros((2, 900)), [0, 1]), "900 inputs"),
        (np.zeros((4, 3)), "pair of arrays"),
    ],
)
def test_bad_arrays_are_named(pair, cause):
    with pytest.raises(GatebrainError, match=cause):
        gatebrain.train(pair)


def test_a_data_frame_reads_as_its_file_does():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "id": range(30),
            "species": pd.Categorical(rng.choice(["ant", "bee", "fly"], 30)),
            "mass": pd.array([None, *rng.normal(size=29).round(3)], "Float64"),
            "site": [*rng.choice(["north", "south"], 29), None],
            "winged": rng.random(30) > 0.5,
        }
    )
    frame.to_csv("bugs.csv", index=False)
    ours, files = (gatebrain.read_table(each, outputs="species") for each in (frame, "bugs.csv"))
    assert (ours.input_names, ours.output_names) == (files.input_names, files.output_names)
    assert np.array_equal(ours.inputs, files.inputs) and np.array_equal(ours.targets, files.targets)
    assert len(ours) == 28 and ours.source is None

    brain, whole = gatebrain.train(frame, outputs="species", epochs=5), frame.dropna()
    assert np.allclose(brain.predict(whole[whole.columns[::-1]]), brain.outputs)
    with pytest.raises(GatebrainError, match="needs the columns mass, site, winged"):
        brain.predict(whole.rename(columns={"mass": "weight"}))
    named = gatebrain.read_table((whole[["mass", "site"]], whole["winged"]))
    assert named.output_names == ("winged",) and named.input_names[0] == "mass"


def test_histories_and_sweeps_go_into_a_data_frame(run, brain):
    history = pd.DataFrame(brain.history)
    assert history.error.tolist() == brain.history.error.errors.tolist()
    held_out = pd.DataFrame(gatebrain.train("iris", hold_out=0.2, epochs=3).history)
    assert list(held_out) == ["epoch", "error", "held_out_error"] and len(held_out) == 4
    frame = pd.DataFrame(gatebrain.sweep(seeds=5, vary={"hidden": [6, 10]}))
    printed = as_json(run("sweep", "--seeds", 5, "--vary", "hidden=6,10", "--json"))
    assert frame.to_dict("records") == printed and list(frame) == list(printed[0])


def test_pandas_and_matplotlib_stay_optional():
    code = (
        "import sys, gatebrain; gatebrain.train([[0], [1]], [1, 0])._repr_html_(); "
        "assert not {'pandas', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("dtype", [object, "string", "category"])
@pytest.mark.parametrize("gap", [None, pd.NaT, pd.NA, np.nan], ids=str)
def test_the_word_none_is_a_word_and_only_a_missing_value_is_a_gap(dtype, gap):
    pain = pd.Series(["None", "Mild", "NaT"] * 4 + [gap], dtype=dtype)
    frame = pd.DataFrame({"pain": pain, "age": np.arange(13) + 20.5, "class": [*"ab" * 6, "a"]})
    for data in (frame, (frame[["pain", "age"]][:12], frame["class"][:12])):
        brain = gatebrain.train(data, epochs=1)
        assert len(brain.table) == 12 and brain.table.categories == {
            "pain": ("None", "Mild", "NaT")
        }
        assert np.allclose(brain.predict(frame[:12]), brain.outputs, atol=1e-5)
