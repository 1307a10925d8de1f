import runpy
from pathlib import Path

import numpy as np
import pytest
from conftest import as_csv, as_json

import gatebrain


def test_train_save_list_query_check(run, folder):
    result = run("train", "--seed", 4, "--save", "mine", "--history", "h.csv")
    assert "Learned in" in result.stdout and str(folder / "mine.json") in result.stdout
    expected = gatebrain.train(seed=4)
    assert np.array_equal(gatebrain.load("mine").network.parameters, expected.network.parameters)
    assert [
        float(row["error"]) for row in as_csv(Path("h.csv").read_text())
    ] == expected.history.error.errors.tolist()
    assert "5-10-1" in run("list").stdout and as_json(run("list", "--json"))[0]["rows_right"] == 24
    answer = as_json(run("query", "xor", 1, 0, "--brain", "mine", "--json"))
    assert (answer["bits"], answer["values"]) == ([1], [expected.query("xor", 1, 0).value])
    assert "24/24 rows right on six gates" in run("check", "mine").stdout


def test_train_json_and_statuses(run):
    facts = {"learned": True, "rows": 24, "rows_right": 24, "shape": [5, 10, 1]}
    assert as_json(run("train", "--json")).items() >= facts.items()
    assert as_json(run("train", "--epochs", 3, "--save", "b", "--json", status=1))["epochs"] == 3
    assert as_json(run("train", "--from", "b", "--epochs", 2, "--json", status=1))["epochs"] == 5
    assert "learning rate" in run("train", "--learning-rate", "1e30", "--json", status=1).stderr
    assert as_json(run("train", "iris", "--hidden", 0, "--json"))["ending"] == "converged"
    flags = ["--levels", "-1,1", "--no-bias", "--no-rescue", "--hold-out", "XNOR", "--epochs", 0]
    assert as_json(run("train", *flags, "--json", status=1))["held_out"]["rows"] == 4


def test_a_clash_is_found_before_training(run, brain, monkeypatch):
    brain.save("b")
    run("train", "--save", "b", "--seed", 2, "--force")
    assert gatebrain.load("b").recipe.seed == 2
    monkeypatch.setattr("gatebrain.training.run.Run", None)
    assert "--force" in run("train", "--save", "b", status=2).stderr
    assert "no folder" in run("train", "--save", "nowhere/b.json", status=2).stderr


def test_queries_say_when_they_cannot_be_trusted(run):
    assert "trained just now" in run("query", "xor", 1, 0).stderr
    assert "untrained" in run("query", "xor", 1, 0, "--epochs", 0).stderr
    assert "never taught" in run("query", "11010").stdout
    assert "or, nor, and" in run("query", "maybe", 1, 0, status=2).stderr
    assert "--brian" in run("query", "xor", 1, 0, "--brian", status=2).stderr
    run("train", "iris", "--save", "i")
    assert "-> setosa" in run("query", 5, 3.5, 1.4, -0.1, "--brain", "i").stdout


@pytest.mark.parametrize(
    "text",
    [
        "xor 1 0\nAND 1 0\nxor 1 0\n",
        "gate,A,B\nxor,1,0\nand,1,0\nxor,1,0",
        "10010\n01010\n10010",
        "B;A;op2;op1;op0;out\n0;1;1;0;0;0\n0;1;0;1;0;0\n0;1;1;0;0;0",
    ],
)
def test_query_file(run, text):
    Path("q.txt").write_text(text)
    assert [row["out"] for row in as_csv(run("query", "--file", "q.txt").stdout)] == ["1", "0", "1"]
    assert as_json(run("query", "--file", "q.txt", "--json"))["bits"] == [[1], [0], [1]]


def test_grading_a_class(run):
    gatebrain.train("y = a & !b").save("right.json")
    gatebrain.train("Y = !B & A").save("=other-order.json")
    gatebrain.train("y = a | b").save("wrong.json")
    gatebrain.train("y = p | q").save("strange.json")
    Path("broken.json").write_text("{")
    files = ["right.json", "=other-order.json", "wrong.json", "strange.json", "broken.json"]
    rows = as_csv(run("check", *files, "--table", "y = a & !b", "--csv", status=2).stdout)
    assert [row["rows_right"] for row in rows] == ["4", "4", "2", "", ""]
    assert rows[1]["brain"] == "'=other-order.json" and rows[2]["wrong_rows"] == "0 1; 1 1"
    assert "columns" in rows[3]["error"] and "cut short" in rows[4]["error"]
    assert len(as_json(run("check", *files[:3], "--table", "y = a & !b", "--json", status=1))) == 3


def test_a_brain_cannot_set_its_own_pass_mark(run):
    gatebrain.train(tolerance=0.45).save("lax")

    def learned(*options, status=0):
        return as_json(run("check", "lax", "--json", *options, status=status))[0]["learned"]

    assert learned() and not learned("--table", "gates")
    assert learned("--table", "gates", "--tolerance", 0.45)
    assert not learned("--tolerance", 0.1, status=1)
    assert "below 0.5" in run("check", "lax", "--tolerance", 2, status=2).stderr


def test_the_csv_of_a_check_has_the_held_out_rows(run):
    brain = gatebrain.train(hold_out="xnor")
    right = np.count_nonzero((brain.outputs > 0.5)[20:, 0] == [1, 0, 0, 1])
    (row,) = as_csv(run("check", brain.save("b"), "--csv").stdout)
    assert (row["rows"], row["held_out_rows"], row["held_out_right"]) == ("20", "4", str(right))


@pytest.mark.parametrize(
    "command",
    [
        "train --save",
        "train --history",
        "explain xor 1 0 --worksheet",
        "table xor --to csv -o",
        "export b --to python -o",
    ],
)
@pytest.mark.parametrize(("name", "cause"), [("./nodir/", "a folder"), ("./w.pdf", "not a .pdf")])
def test_a_name_that_promises_something_else_is_not_written(run, brain, command, name, cause):
    brain.save("b")
    assert cause in run(*command.split(), name, status=2).stderr and not Path(name).exists()


def test_tables_out(run, half_trained):
    assert "Inputs: A, B, Cin" in run("table", "full-adder").stdout
    half_trained.save("h")
    Path("back.txt").write_text(run("table", "gates", "--brain", "h", "--to", "logisim").stdout)
    assert np.array_equal(gatebrain.read_table("back.txt").targets, half_trained.outputs > 0.5)
    assert "only bits" in run("table", "iris", "--to", "pla", status=2).stderr
    run("export", "h", "--to", "python", "-o", "h.py")
    assert runpy.run_path("h.py")["predict"]([1, 0, 0, 1, 0]) == pytest.approx(
        half_trained.outputs[18]
    )
    run("export", "h", "--to", "python", "-o", "h.py", status=2)


def test_names_are_shown_as_typed_and_never_obeyed(run):
    Path("t.csv").write_text(
        "[/b],[red]x :smile:,y\u202e\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n", encoding="utf-8"
    )
    run("train", "t.csv", "--save", "[b]")
    for command in (
        ["table", "t.csv"],
        ["inspect", "--brain", "[b]"],
        ["explain", 1, 0, "--brain", "[b]"],
    ):
        printed = run(*command).stdout
        assert "[/b]" in printed and "[red]x :smile:" in printed and "\u202e" not in printed
    assert "[b] " in run("list").stdout
    assert "\x1b" not in run("query", "\x1b[2J", 1, 0, status=2).stderr


def test_sweep_lessons_inspect_explain(run, brain):
    arguments = ["sweep", "--seeds", 10, "--vary", "hidden=0,10", "--epochs", 300]
    assert [(r["settings"], r["learned"]) for r in as_json(run(*arguments, "--json"))] == [
        ({"hidden": 0}, 0),
        ({"hidden": 10}, 10),
    ]
    assert as_csv(run(*arguments, "--csv").stdout)[1]["learned"] == "10"
    assert "10/10 100%" in run(*arguments).stdout
    assert "dead-relus" in run("lessons").stdout and "What to watch" in run("lessons", "xor").stdout
    assert (
        as_json(run("inspect", "--json"))["noise_margin"]["xor"]
        == gatebrain.noise_margins(brain)["xor"].proven
    )
    assert f"{brain.query('xor', 1, 0).value:.6g}" in run("explain", "xor", 1, 0).stdout
    for seed in (1, 2):
        run("explain", "xor", 1, 0, "--seed", seed, "--epochs", 0, "--worksheet", f"{seed}.md")
    assert (
        Path("1.md").read_bytes().split(b"Given")[1] != Path("2.md").read_bytes().split(b"Given")[1]
    )


def test_circuits(run, half_trained):
    assert as_json(run("circuit", "full-adder", "--set", "A=1,B=0", "--set", "Cin=1", "--json"))[
        "outputs"
    ] == {"S": 0, "Cout": 1}
    assert "S = 22" in run("circuit", "adder", "--set", "A=13,B=0b1001").stdout
    assert as_json(run("circuit", "counter", "--set", "EN=1", "--clocks", 21, "--json"))[
        "buses"
    ] == {"Q": 5}
    assert "adder:4: the input 'B0'" in run("circuit", "adder", "--set", "A=1", status=2).stderr
    assert "0 to 15" in run("circuit", "adder", "--set", "A=16,B=1", status=2).stderr
    assert (
        "N = 2"
        in run("circuit", "half-adder", "--bus", "N=S..C", "--bus", "I=B,A", "--set", "I=3").stdout
    )
    assert "all 1,048,576 inputs" in run("circuit", "adder:10", "--check").stdout
    assert "seeded random" in run("circuit", "adder:11", "--check").stdout
    assert (
        "provably agree with ideal gates"
        in run("circuit", "adder", "--check", "--noise", 0.2, "--recipe", "robust").stderr
    )
    half_trained.save("h")
    assert "Counter-example" in run("circuit", "adder", "--check", "--brain", "h", status=1).stdout
