"""Exports, in the programs that read them."""

import csv
import io
import re
import runpy
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from conftest import PAIRINGS, flower_brain

import gatebrain
from gatebrain import Table
from gatebrain.storage.export_onnx import to_onnx
from gatebrain.storage.export_python import to_python
from gatebrain.tables.builtin import BUILTINS
from gatebrain.tables.spreadsheet import csv_text
from gatebrain.tables.writing import WRITERS

ROWS = np.random.default_rng(0).uniform(0, 8, (50, 4)).astype(np.float32)
BIT_TABLES = [name for name in BUILTINS if gatebrain.read_table(name).is_logic]


def exported(brain):
    Path("exported.py").write_text(to_python(brain), encoding="utf-8")
    return runpy.run_path("exported.py")


def in_onnxruntime(model, rows):
    return pytest.importorskip("onnxruntime").InferenceSession(model).run(None, {"inputs": rows})[0]


def in_opencv(model, rows):
    network = pytest.importorskip("cv2").dnn.readNetFromONNX(np.frombuffer(model, np.uint8))
    network.setInput(rows)
    return network.forward()


def stated_agreement(note):
    return float(re.search(r"to (\S+)\.$", note)[1])


@pytest.mark.parametrize("pairing", PAIRINGS, ids="-".join)
def test_every_pairing_runs_as_python(pairing):
    brain = flower_brain(*pairing)
    np.testing.assert_allclose(exported(brain)["predict"](ROWS), brain.predict(ROWS), atol=1e-9)


def test_names_stay_text_in_exported_code():
    names = ('"""; raise SystemExit #', "$layers {x} \\")
    table = Table('"""', names, ("'",), np.eye(2), np.eye(2)[:, :1])
    assert exported(gatebrain.train(table))["INPUTS"] == list(names)


@pytest.mark.parametrize("program", [in_onnxruntime, in_opencv])
@pytest.mark.peer
def test_every_pairing_runs_as_onnx(program):
    checker = pytest.importorskip("onnx").checker
    for brain in [gatebrain.train(), *(flower_brain(*pairing) for pairing in PAIRINGS)]:
        model, note = to_onnx(brain)
        checker.check_model(model, full_check=True)
        error = np.abs(program(model, brain.table.inputs.astype(np.float32)) - brain.outputs).max()
        assert "float32 inputs" in note and error <= stated_agreement(note) <= 1e-4, brain.network


@pytest.mark.parametrize(("middle", "spread"), [(1.7e9, 100), (48.137, 0.001)])
@pytest.mark.peer
def test_inputs_that_float32_cannot_hold_are_float64(middle, spread):
    pytest.importorskip("onnx")
    inputs = np.random.default_rng(0).normal(middle, spread, (200, 1))
    brain = gatebrain.train(Table("t", ("when",), ("late",), inputs, inputs > middle))
    model, note = to_onnx(brain)
    assert "float64" in note and "when" in note
    error = np.abs(in_onnxruntime(model, inputs) - brain.outputs).max()
    assert error <= stated_agreement(note) <= 1e-4


@pytest.mark.parametrize(
    "name", [*BIT_TABLES, "Out = In & in; wire = in_ | a__b; out_1 = !in", "y = d[1] & d[0]"]
)
def test_csv_has_names_that_logisim_accepts(name):
    header, *rows = csv.reader(io.StringIO(WRITERS["csv"](gatebrain.read_table(name))))
    header.remove("|")
    for title in header:
        assert re.fullmatch(r"[A-Za-z](_?[A-Za-z0-9])*(:\d+)?", title)
        assert title.lower() not in ("in", "out", "wire", "and", "or")
    assert len({title.lower() for title in header}) == len(header)
    assert {cell for row in rows for cell in row} <= set("01x|")


def test_a_brain_can_be_checked_against_its_tables_csv(run):
    gatebrain.train("out = in & sel").save("b")
    assert "out is out_1" in run("table", "out = in & sel", "--to", "csv", "-o", "t.csv").stderr
    assert "4/4" in run("check", "b", "--table", "t.csv").stdout


@pytest.mark.parametrize("rows", [slice(24), slice(3, None, 7), slice(1)], ids=str)
def test_logisim_text_covers_each_row_once_and_reads_back(rows, read):
    whole = gatebrain.read_table("random:5:2")
    table = replace(whole, inputs=whole.inputs[rows], targets=whole.targets[rows])
    text = WRITERS["logisim"](table)
    covered = [
        bits
        for line in text.splitlines()[2:]
        for bits in product(*(cell.replace("-", "01") for cell in line.split("|")[0].split()))
    ]
    assert sorted(covered) == list(product("01", repeat=5))
    assert np.array_equal(read(text, "t.txt").inputs, table.inputs)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("before", ["", " ", "a;", "a; ", 'a;"', "a\t"])
def test_no_cell_becomes_a_formula_however_a_spreadsheet_splits_it(before, separator):
    text = csv_text([["first", f"{before}{sign}SUM(A1)"] for sign in "=+-@＝＋－＠"])
    for row in csv.reader(io.StringIO(text), delimiter=separator):
        assert not any(re.match(r'[\s"]*[-=+@＝＋－＠]', cell) for cell in row)
