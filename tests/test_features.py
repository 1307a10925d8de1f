"""Features: further inputs that belong to the brain."""

import json
import pickle
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from driver import opened
from test_exports import in_onnxruntime, in_opencv

import gatebrain
from gatebrain import GatebrainError, Recipe, Table
from gatebrain.brains.features import features_on_offer
from gatebrain.course.lesson import read_lesson
from gatebrain.course.marking.lesson_goal import LessonGoal
from gatebrain.course.marking.marker import Marker, Submission
from gatebrain.course.staging import check
from gatebrain.recipe import TableSource
from gatebrain.recipe_file import read_recipe, recipe_text
from gatebrain.storage.export_onnx import to_onnx
from gatebrain.storage.export_python import to_python
from gatebrain.tables.reading import read_table

FIXTURES = Path(__file__).parent / "fixtures"
ALL = "x^2, y^2, x*y, sin(x), sin(y)"
ROWS = np.random.default_rng(1).uniform(-1.5, 1.5, (300, 2))


@pytest.fixture(scope="module")
def brain():
    return gatebrain.train("wave", hidden=4, features=ALL, epochs=30)


def test_the_usual_spellings_are_one_recipe():
    spelt = Recipe(features="x**2, y ^ 2,x * y, SIN( x ), sin y, z*z, a×b")
    assert spelt.features == ("x²", "y²", "x·y", "sin(x)", "sin(y)", "z²", "a·b")
    assert Recipe(features=spelt.text("features")) == spelt
    assert Recipe(features=Recipe().text("features")) == Recipe(features=[]) == Recipe()


def test_it_is_fed_the_forms_of_its_scaled_inputs(brain):
    inputs = brain.table.inputs.astype(float)
    u, v = ((ROWS - inputs.mean(axis=0)) / inputs.std(axis=0)).T
    fed = [u, v, u * u, v * v, u * v, np.sin(np.pi * u), np.sin(np.pi * v)]
    assert brain.fed_names == ("x", "y", "x²", "y²", "x·y", "sin(x)", "sin(y)")
    np.testing.assert_allclose(brain.encoding(ROWS), fed, atol=1e-9)
    np.testing.assert_allclose(brain.predict(brain.table.inputs), brain.outputs)
    with pytest.raises(GatebrainError, match="needs 2 inputs"):
        brain.predict(np.zeros((1, 7)))


@pytest.mark.parametrize(
    ("table", "features"), [("circle", "x^2, y^2"), ("quadrants", "x*y"), ("xor", "A*B")]
)
def test_one_neuron_gets_every_row_right_only_with_them(table, features):
    assert gatebrain.train(table, hidden=0, features=features).score.accuracy == 1
    assert gatebrain.train(table, hidden=0).score.accuracy <= 0.75


def test_they_do_the_same_in_any_units(brain):
    table = replace(brain.table, inputs=brain.table.inputs * [1e4, 0.01] + [1.7e9, 51])
    other = gatebrain.train(table, hidden=4, features=ALL, epochs=30)
    np.testing.assert_allclose(other.outputs, brain.outputs, atol=1e-3)


@pytest.mark.parametrize(
    ("table", "features", "cause"),
    [
        ("circle", "x^3", "is not a feature"),
        ("circle", "x", "is not a feature"),
        ("circle", "x*y*x", "is not a feature"),
        ("circle", "__import__('os')", "is not a feature"),
        ("circle", "z^2", "which are x, y"),
        ("circle", "sin(x*y)", "which are x, y"),
        ("circle", "x*y, Y*X", "given twice"),
        ("circle", 3, "must be none, or a list"),
        ("circle", ["x^2"] * 65, "limit of 64"),
        ("xor", "A^2", "only ever 0 or 1"),
        ("gates", "A*B", "six gates take no features"),
    ],
)
def test_bad_features_are_refused_with_the_cause(table, features, cause):
    with pytest.raises(GatebrainError, match=cause):
        gatebrain.train(table, features=features)


def test_all_that_is_on_offer_can_be_trained():
    assert features_on_offer(read_table("circle")) == ["x²", "y²", "x·y", "sin(x)", "sin(y)"]
    assert features_on_offer(read_table("xor")) == ["A·B"]
    assert features_on_offer(read_table("gates")) == []
    names = ("length (cm)", "a, b", "w*h", "w", "w²", *"cdefgh")
    inputs = np.random.default_rng(0).normal(size=(9, len(names)))
    table = Table("odd", names, ("out",), inputs, inputs[:, :1] > 0)
    offered = features_on_offer(table)
    assert "sin(length (cm))" in offered
    trained = gatebrain.train(table, features=",".join(offered), epochs=1)
    assert trained.fed_names == (*names, *offered)


def test_a_saved_brain_answers_and_trains_on_as_before(brain, tmp_path):
    for again in (gatebrain.load(brain.save(tmp_path / "b")), pickle.loads(pickle.dumps(brain))):
        assert (again.predict(ROWS) == brain.predict(ROWS)).all()
        further = gatebrain.train(start=again, epochs=10)
        whole = gatebrain.train("wave", hidden=4, features=ALL, epochs=40)
        assert (further.network.parameters == whole.network.parameters).all()
    with pytest.raises(GatebrainError, match="features cannot change"):
        gatebrain.train(start=brain, features="x^2")


def test_a_file_whose_features_were_altered_is_refused(brain, tmp_path):
    path = brain.save(tmp_path / "b.json")
    document = json.loads(path.read_bytes())
    document["features"][0]["inputs"] = [9]
    path.write_text(json.dumps(document))
    with pytest.raises(GatebrainError, match="not those of its recipe"):
        gatebrain.load(path)


def test_recipe_files_keep_them(tmp_path):
    recipe, _ = read_recipe(FIXTURES / "recipe-format-3.json")
    assert recipe == Recipe(hidden=0, features="x^2,y^2")
    path = tmp_path / "r.json"
    path.write_text(recipe_text(recipe, TableSource("circle"), path))
    assert read_recipe(path)[0] == recipe
    assert json.loads(path.read_text())["format"] == 3


def test_the_python_export_takes_only_the_tables_inputs(brain, tmp_path):
    (path := tmp_path / "exported.py").write_text(to_python(brain), "utf-8")
    answers = runpy.run_path(str(path))["predict"](ROWS.tolist())
    np.testing.assert_allclose(answers, brain.predict(ROWS), atol=1e-9)


@pytest.mark.parametrize("program", [in_onnxruntime, in_opencv])
@pytest.mark.peer
def test_the_onnx_export_takes_only_the_tables_inputs(brain, program):
    pytest.importorskip("onnx")
    answers = program(to_onnx(brain).data, ROWS.astype(np.float32))
    np.testing.assert_allclose(answers, brain.predict(ROWS), atol=1e-4)


def test_the_explained_step_works_each_one_out(brain):
    inputs = gatebrain.explain(brain, *brain.table.inputs[0]).sections()[0]
    lines = list(inputs.lines())
    assert [line.name for line in lines] == [f"a({name})" for name in brain.fed_names]
    for line in lines:
        working = line.working.replace("·", "*")
        assert eval(working, {"sin": np.sin, "π": np.pi}) == pytest.approx(line.value, abs=1e-4)


def test_a_sweep_varies_them():
    results = gatebrain.sweep("xor", seeds=3, hidden=0, epochs=100, vary="features=none, A * B")
    assert [result.settings["features"] for result in results] == [[], ["A·B"]]
    assert [result.learned for result in results] == [0, 3]


LESSON = """
title = "The circle"
[[step]]
text = "Learn it with few neurons."
screen = "train"
recipe = {{ table = "circle", hidden = 0 }}
goal = {{ right = "all", hidden_at_most = 8 }}
solution = {{ text = "So.", recipe = {{ {solution} }}, train = true }}
"""


@pytest.mark.parametrize(
    ("solution", "passes"), [("hidden = 8", False), ('features = "y^2, x^2, x*y"', True)]
)
def test_a_lesson_takes_only_the_features_of_its_solution(solution, passes, tmp_path):
    (path := tmp_path / "lesson.toml").write_text(LESSON.format(solution=solution))
    check(lesson := read_lesson(path))
    goal = LessonGoal(lesson)
    judgement = goal.judge(gatebrain.train("circle", hidden=0, features="x^2,y^2"), goal.table)
    assert judgement.passed is passes
    assert passes or "without the feature x²" in judgement.lacking


def test_a_feature_with_no_weight_does_not_hide_a_copy(tmp_path):
    own = gatebrain.train("circle", hidden=4, epochs=20)
    other = gatebrain.train("circle", hidden=4, epochs=20, features="x*y")
    network = other.network.copy()
    for old, new in zip(own.network.layers, network.layers):
        new.weights[:], new.biases[:] = 0, old.biases
        new.weights[:, : old.weights.shape[1]] = old.weights
    marker, brains = Marker(), {"own": own, "other": other, "copy": other.with_network(network)}
    marks = [marker.mark(Submission(name, b.save(tmp_path / name))) for name, b in brains.items()]
    assert [mark["same_as"] for mark in marks] == [None, None, "own"]


@pytest.mark.parametrize(
    ("table", "hidden", "features"),
    [("circle", 0, "x^2,y^2"), ("full-adder", 3, "A*B"), ("iris", 4, "sin(petal_width)")],
)
async def test_every_view_of_the_numbers_names_them(table, hidden, features):
    brain = gatebrain.train(table, hidden=hidden, features=features, epochs=5)
    brain.save("b")
    name = brain.fed_names[-1][:4]
    async with opened((140, 45), brain="b") as user:
        await user.press("1", brain.shape_text)
        await user.press("2 escape 5 i", "Lit by", name)
        seen = ""
        for _ in range(5):
            await user.press("tab")
            seen += user.text
        assert "a straight line" in seen and "One step of learning" in seen
