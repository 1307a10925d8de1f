"""Brains with words among their inputs, and with quantities as their outputs."""

import json
import runpy
from pathlib import Path

import numpy as np
import pytest
from conftest import as_csv, as_json

import gatebrain
from gatebrain import GatebrainError
from gatebrain.storage.export_onnx import to_onnx

BONUS = {"New York": 50_000, "Oslo": 20_000, "Lima": 0}
FIXTURES = Path(__file__).parent / "fixtures"


def price(city, age):
    return 300_000 + BONUS[city] - 2000 * age


@pytest.fixture
def houses(run):
    rows = [f"{city},{age},{price(city, age)}" for city in BONUS for age in range(40)]
    Path("houses.csv").write_text("\n".join(["city,age,price", *rows]))
    result = run("train", "houses.csv", "--outputs", "price", "--save", "b")
    assert "typical error" in result.stdout and "quantity" in result.stderr
    return gatebrain.load("b")


def test_a_quantity_is_answered_and_scored_in_its_own_units(houses, run):
    assert houses.query("oslo", 10).value == pytest.approx(price("Oslo", 10), abs=3000)
    assert houses.predict([["Oslo", 10]])[0, 0] == houses.query("age=10", "city=Oslo").value
    typical = np.abs(houses.predict(houses.table.inputs) - houses.table.targets).mean()
    assert as_json(run("check", "b", "--json"))[0]["typical_error"] == pytest.approx(typical)
    assert "New York, 10 -> price=3" in run("query", "New York", 10, "--brain", "b").stdout
    assert "Oslo" in run("query", "Olso", 10, "--brain", "b", status=2).stderr
    for command in (["inspect"], ["explain", "Lima", 3], ["table", "--to", "csv"]):
        run(*command, "--brain", "b")
    assert (
        "±" in run("list").stdout
        and "±" in run("sweep", "houses.csv", "--outputs", 1, "--seeds", 2).stdout
    )


@pytest.mark.parametrize("text", ["age,city\n10,OSLO\n11,Lima\n", "Oslo,10\nLima,11\n"])
def test_a_file_of_questions_is_read_as_the_brains_kinds(houses, run, text):
    Path("q.csv").write_text(text)
    rows = as_csv(run("query", "--file", "q.csv", "--brain", "b").stdout)
    assert [(row["city"], float(row["age"])) for row in rows] == [("Oslo", 10), ("Lima", 11)]
    assert float(rows[0]["price"]) == pytest.approx(houses.query("Oslo", 10).value)
    Path("q.csv").write_text("city,age\nOslo,1\nRome,2\n")
    assert "line 3: 'Rome'" in run("query", "--file", "q.csv", "--brain", "b", status=2).stderr


@pytest.mark.peer
def test_exports_take_words_and_give_units(houses, run):
    run("export", "b", "--to", "python", "-o", "b.py")
    assert runpy.run_path("b.py")["predict"](["new york", 7]) == pytest.approx(
        houses.query("New York", 7).values
    )
    runtime = pytest.importorskip("onnxruntime")
    session = runtime.InferenceSession(to_onnx(houses).data)
    (outputs,) = session.run(None, {"inputs": houses.table.inputs.astype(np.float32)})
    np.testing.assert_allclose(outputs, houses.outputs, rtol=1e-5)
    assert json.loads(session.get_modelmeta().custom_metadata_map["categories"]) == {
        "city": list(BONUS)
    }


def test_another_file_is_matched_by_names_and_words(houses, run):
    Path("test.csv").write_text(
        f"age,city,price\n5,lima,{price('Lima', 5)}\n9,Oslo,{price('Oslo', 9)}\n"
    )
    options = ["--table", "test.csv", "--outputs", "price", "--kinds", "price=quantity", "--json"]
    assert as_json(run("check", "b", *options))[0]["typical_error"] < 3000
    with pytest.raises(GatebrainError, match="linear output"):
        gatebrain.train(houses.table, output_activation="sigmoid")


def test_format_2_still_opens():
    brain = gatebrain.load(FIXTURES / "brain-format-2.json")
    assert brain.table.categories == {"site": ("north", "south"), "kind": ("a", "b")}
    assert brain.query("north", "b").value == pytest.approx(2.1718918806574696, abs=1e-12)
    assert gatebrain.train(recipe=FIXTURES / "recipe-format-2.json").table.fields[1].words == (
        "2",
        "4",
        "6",
    )
