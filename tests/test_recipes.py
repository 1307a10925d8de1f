import json
from pathlib import Path

import pytest

import gatebrain
from gatebrain import GatebrainError, Recipe
from gatebrain.recipe import TableSource
from gatebrain.recipe_file import read_recipe, recipe_text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"learnig_rate": 1}, "Did you mean learning_rate"),
        ({"activation": "rleu"}, "Did you mean relu"),
        ({"learning_rate": float("nan")}, "above 0"),
        ({"tolerance": 0.5}, "below 0.5"),
        ({"epochs": 1.5}, "whole number"),
        ({"seed": -1}, "whole number"),
        ({"hidden": 10**9}, "4096"),
        ({"hidden": "4096,4096"}, "limit of 2,000,000"),
        ({"hidden": "8,0"}, "hidden must be"),
        ({"activation": "relu,tanh"}, "2 activations"),
        ({"output_activation": "linear", "loss": "cross-entropy"}, "squared loss"),
        ({"output_activation": "softmax"}, "sigmoid output"),
        ({"optimizer": "lm", "batch_size": 4}, "cannot use batches of rows"),
        ({"optimizer": "lm", "table": "parity:14"}, "small tables"),
        ({"hold_out": "xnr"}, "Did you mean"),
        ({"hold_out": 0.99}, "no rows left"),
        ({"recipe": "clasic"}, "Did you mean classic"),
    ],
)
def test_bad_recipes(options, message):
    with pytest.raises(GatebrainError, match=message):
        gatebrain.train(**options)


def test_a_recipe_file_finds_its_table_beside_it_and_flags_override_it():
    Path("class").mkdir()
    Path("class/t.csv").write_text("a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    recipe = Recipe(hidden="6,4", activation="tanh,relu", bias=False, levels=(0.1, 0.9), epochs=3)
    path = Path("class/r.json")
    path.write_text(recipe_text(recipe, TableSource("class/t.csv"), path))
    assert json.loads(path.read_text())["table"] == "t.csv"
    assert read_recipe(path)[0] == recipe
    brain = gatebrain.train(recipe=path, epochs=2)
    Path("class/t.csv").rename("t.csv")
    with pytest.raises(GatebrainError, match="no file"):
        gatebrain.train(recipe=path)
    assert (brain.shape, brain.epochs) == ((2, 6, 4, 1), 2)
    assert repr(brain.network) == "Network(2-6-4-1, tanh, relu, sigmoid)"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"epochs": 5,\n}', "line [12]"),
        ('{"epohcs": 5}', "Did you mean epochs"),
        ('{"layers": [{"sise": 3}]}', "Did you mean size"),
        ('{"format": 4}', "newer"),
        ('{"seed": 1, "Seed": 2}', "twice"),
        ('{"table": 5}', "r.json"),
        ("[" * 100_000, "r.json"),
    ],
    ids=range(7),
)
def test_bad_recipe_files(text, message):
    Path("r.json").write_text(text)
    with pytest.raises(GatebrainError, match=message):
        gatebrain.train(recipe="r.json")
