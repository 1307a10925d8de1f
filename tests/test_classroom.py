import gc
import json
import re
import sys
import weakref
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from conftest import as_csv, as_json

import gatebrain
from gatebrain.course.lesson import find_lesson
from gatebrain.course.marking import roster
from gatebrain.course.marking.copies import Copies
from gatebrain.course.marking.lesson_goal import LessonGoal

ROSTER = 'brain,table\nada.json,xor\nbo.json,"y = a | b"\ncy.json,and\n'


def text_of(path):
    return Path(path).read_text(encoding="utf-8")


def by_hand(sheet):
    """The answers in exact fractions, from nothing but what the sheet shows."""
    picture = "\n".join(line for line in sheet.splitlines() if re.search("[│┌└]", line))
    wa1, wb1, b1, v1, b3, wa2, v2, wb2, b2 = map(Fraction, re.findall(r"[-+]0\.\d(?!\d)", picture))
    a, b, t = (int(re.search(rf"\b{name} = (\d)", picture)[1]) for name in "ABt")
    z1, z2 = wa1 * a + wb1 * b + b1, wa2 * a + wb2 * b + b2
    h1, h2 = max(z1, 0), max(z2, 0)
    y = v1 * h1 + v2 * h2 + b3
    d = 2 * (y - t)
    d1, d2 = v1 * d * (z1 > 0), v2 * d * (z2 > 0)
    assert t == a ^ b and (z1 > 0) != (z2 > 0) and z1 and z2 and d
    found = {"z(h1)": z1, "a(h1)": h1, "z(h2)": z2, "a(h2)": h2, "z(out)": y, "E": (y - t) ** 2}
    found |= {"δ(out)": d, "δ(h1)": d1, "δ(h2)": d2}
    for name, weight, gradient in [
        ("h1→out", v1, d * h1), ("h2→out", v2, d * h2), ("A→h1", wa1, d1 * a),
        ("B→h1", wb1, d1 * b), ("A→h2", wa2, d2 * a), ("B→h2", wb2, d2 * b),
    ]:  # fmt: skip
        found |= {f"dE/dw({name})": gradient, f"new w({name})": weight - gradient / 10}
    return [found[name] for name in re.findall(r"\d\. (.*?) += _+", sheet)]


def test_every_key_is_what_a_student_gets_by_hand(run):
    run("homework", "--students", 120, "--seed", 5, "-o", "hw")
    rows = as_csv(text_of("hw/keys/all.csv"))
    for row in rows:
        name = row.pop("student")
        wanted = by_hand(text_of(f"hw/sheets/{name}.md"))
        printed = re.findall(r"(?m)^ +\d+\. .* = (\S+)$", text_of(f"hw/keys/{name}.md"))
        assert len(wanted) == 15
        assert list(map(Fraction, printed)) == wanted == list(map(Fraction, row.values()))
    assert len({tuple(row.values()) for row in rows}) == 120
    assert text_of("hw/sheets/all.html").count("<section>") == 120


def test_a_sheet_does_not_lead_to_its_key(run):
    seed = re.search(r"--seed (\d+)", run("homework", "-o", "a").stdout)[1]
    run("homework", "-o", "b")
    run("homework", "-o", "c", "--seed", seed, "--students", 3)
    a, b, c = (text_of(f"{folder}/sheets/student-01.md") for folder in "abc")
    assert a == c != b
    assert not any(re.search(f"seed|{seed}", text_of(path)) for path in Path("a/sheets").iterdir())
    run("explain", "xor", 1, 0, "--seed", 4321, "--epochs", 0, "--worksheet", "w.md")
    assert "4321" not in text_of("w.md")


def test_names_from_a_roster_stay_text_and_inside_the_folder(run, tmp_path):
    names = ["../up", "a/b", "A:B", "<img src=x>", "=1+1", "Zoë", "CON", "007"]
    Path("class.csv").write_text("\n".join(["Name", *names]), encoding="utf-8")
    run("homework", "--roster", "class.csv", "-o", "hw")
    assert len(list(tmp_path.rglob("*.md"))) == 2 * len(list(Path("hw/keys").glob("*.md"))) == 16
    assert "<img" not in text_of("hw/sheets/all.html") and "\n'=1+1" in text_of("hw/keys/all.csv")
    assert "007" in text_of("hw/sheets/007.md")


def test_a_class_set_is_not_partly_replaced(run):
    run("homework", "-o", "hw")
    Path("hw/sheets/all.html").unlink()
    assert "exists" in run("homework", "-o", "hw", "--students", 2, status=2).stderr
    assert [path.name for path in Path("hw/sheets").iterdir()] == ["student-01.md"]


@pytest.fixture
def handed_in():
    Path("class").mkdir()
    for name, table in (("ada", "xor"), ("bo", "y = a | b"), ("cy", "xor")):
        gatebrain.train(table).save(f"class/{name}.json")


def marks(run, roster):
    reports = as_json(run("check", "--roster", roster, "--json", status=1))
    return [(each["brain"], each["rows_right"], each["same_as"]) for each in reports]


@pytest.mark.parametrize(
    "text, encoding",
    [
        (ROSTER, "utf-8"),
        (ROSTER.replace(",", ";").replace("\n", "\r\n"), "utf-8-sig"),
        (ROSTER.replace(",", "\t"), "utf-16"),
        (
            "Klasse für Logik, 2027\n\n" + ROSTER.replace("brain,table", " Brain , TABLE") + ",\n",
            "cp1252",
        ),
        ("table,name,brain\nxor,A,ada.json\n\ny = a | b,B,bo.json\nand,C,cy.json", "ascii"),
    ],
)
def test_a_roster_marks_each_brain_on_its_own_table(run, handed_in, text, encoding):
    Path("class/roster.csv").write_bytes(text.encode(encoding))
    wanted = [("ada.json", 4, None), ("bo.json", 4, None), ("cy.json", 1, "ada.json")]
    assert marks(run, "class/roster.csv") == wanted


@pytest.mark.usefixtures("workbooks")
def test_a_roster_may_be_a_workbook_and_name_tables_beside_it(run, handed_in):
    Path("class/t.csv").write_text("B,A,out\n0,0,0\n0,1,1\n1,0,1\n1,1,1\n")
    book = openpyxl.Workbook()
    for row in (["Marks"], ["brain", "table"], ["ada", "t.csv"]):
        book.active.append(row)
    book.save("class/roster.xlsx")
    assert marks(run, "class/roster.xlsx") == [("ada", 3, None)]


def test_each_broken_line_gets_its_line_and_the_rest_go_on(run, handed_in):
    Path("class/bad.json").write_text("{")
    lines = ["gone.json,xor", "bad.json,xor", "ada.json,no.csv", "bo.json", ",xor", "bo.json,iris"]
    Path("class/r.csv").write_text("\n".join(["brain,table", *lines, "cy.json,xor"]))
    *broken, good = as_csv(run("check", "--roster", "class/r.csv", "--csv", status=2).stdout)
    causes = ["gone.json", "bad.json", "line 4", "no table", "no brain", "columns"]
    assert [cause in row["error"] for cause, row in zip(causes, broken)] == [True] * 6
    assert list(good)[:7] == "brain table rows rows_right learned wrong_rows error".split()  # noqa: SIM905
    brain = gatebrain.load("class/cy.json")
    assert (good["shape"], good["epochs"]) == (brain.shape_text, str(brain.epochs))


@pytest.mark.parametrize(
    "text, cause",
    [
        ("name,file\na,b\n", "column called brain"),
        ("brain,table\n", "1 to"),
        ("brain,table\na,Σm(1,2)", "line 2"),
    ],
)
def test_a_file_that_is_no_roster_is_refused(run, text, cause):
    Path("r.csv").write_text(text, encoding="utf-8")
    assert cause in run("check", "--roster", "r.csv", status=2).stderr


def test_a_lesson_marks_by_its_last_goal_on_its_own_table(run):
    gatebrain.train(hidden=3, epochs=3000).save("narrow")
    gatebrain.train().save("wide")
    gatebrain.train(hidden=3, epochs=4).save("early")
    easy = gatebrain.read_table("gates")
    easy = gatebrain.Table(
        "six gates", easy.input_names, ("out",), easy.inputs, easy.inputs[:, 3:4]
    )
    gatebrain.train(easy, hidden=2).save("easy")
    run("check", "narrow", "--lesson", "six-gates")
    four = gatebrain.train(hidden=4, epochs=3000)
    assert four.learned
    assert "4 hidden" in run("check", four.save("four"), "--lesson", "six-gates", status=1).stdout
    few = gatebrain.train(hidden=3, hold_out=0.8)
    assert few.learned
    run("check", few.save("few"), "--lesson", "six-gates", status=1)
    names = ["narrow", "wide", "early", "easy"]
    rows = as_csv(run("check", *names, "--lesson", "six-gates", "--csv", status=1).stdout)
    assert [row["passed"] for row in rows] == ["True", "False", "False", "False"]
    assert "10 hidden" in rows[1]["lacking"] and "of 24 right" in rows[3]["lacking"]


@pytest.mark.parametrize("name", range(1, 11))
def test_each_lessons_own_solution_passes_once_saved(run, name):
    solved = LessonGoal(find_lesson(str(name))).solution
    solved.save("solved")
    idle = gatebrain.train(solved.table, recipe=solved.recipe, epochs=0)
    network = idle.network.copy()
    network.parameters[:] = 3
    idle.with_network(network).save("idle")
    reports = as_json(run("check", "solved", "idle", "--lesson", name, "--json", status=1))
    assert [report["passed"] for report in reports] == [None if name in (2, 5) else True, False]


def forged(brain, name, change=lambda document: None):
    document = json.loads(text_of(brain.save(name)))
    change(document)
    Path(name).write_text(json.dumps(document))
    return name


def marked(run, *arguments, status):
    (report,) = as_json(run("check", *arguments, "--json", status=status))
    return report


def lesson(recipe, goal):
    step = (
        f"recipe = {{ {recipe} }}\ngoal = {{ {goal} }}\nsolution = {{ text = 's', train = true }}"
    )
    Path("l.toml").write_text(f"title = 'T'\n[[step]]\ntext = 't'\n{step}")
    return "--lesson", "l.toml"


def test_the_error_is_measured_with_the_lessons_loss(run):
    brain = gatebrain.train("circle:200:0.2", hold_out=0.5, loss="squared", epochs=1)
    assert brain.held_out_error < 0.5
    report = marked(run, brain.save("b"), "--lesson", "overfitting", status=1)
    fresh = gatebrain.read_table("circle:20000:0.2:77")
    right = 1 - np.abs(brain.predict(fresh.inputs) - fresh.targets)
    said = float(re.search(r"error is ([\d.]+)\. ", report["lacking"])[1])
    assert said == pytest.approx(-np.log(right).mean(), rel=0.03)


def test_an_output_whose_loss_is_always_0_does_not_pass(run):
    brain = gatebrain.train("circle:200:0.2", hold_out=0.5, epochs=1)
    name = forged(brain, "b.json", lambda file: file["layers"][-1].update(activation="softmax"))
    assert "softmax" in marked(run, name, "--lesson", "overfitting", status=1)["lacking"]


def with_pasted_split(table, **settings):
    split = gatebrain.train(table, hold_out=0.5, epochs=0).held_out
    return replace(gatebrain.train(table, **settings), held_out=split)


def test_a_pasted_split_of_points_is_found_out_on_fresh_ones(run):
    cheat = with_pasted_split("circle:200:0.2", hidden="32,32", epochs=1500, l2=1e-9)
    assert cheat.held_out_error < 0.5
    report = marked(run, cheat.save("b"), "--lesson", "overfitting", status=1)
    assert report["passed"] is False and report["on_trust"] == ["epochs"]
    assert (report["rows"], report["held_out"]["rows"]) == (100, 10_000)


def test_a_split_that_cannot_be_checked_is_never_a_pass(run):
    options = lesson("table = 'iris', hold_out = 0.5, epochs = 30", "held_out_error_below = 0.4")
    name = with_pasted_split("iris").save("b")
    report = marked(run, name, *options, status=1)
    assert report["passed"] is None and "held_out" in report["on_trust"]
    assert "goal not proved" in run("check", name, *options, status=1).stdout
    other = gatebrain.train("iris", hold_out=0.5, seed=1).save("other")
    assert marked(run, other, *options, status=1)["passed"] is False


@pytest.mark.parametrize("asked, trained, status", [(0.01, 0.1, 1), (0.3, 0.3, 0), (0.1, 0.3, 1)])
def test_the_pass_mark_is_the_lessons(run, asked, trained, status):
    options = lesson(f"table = 'gates', tolerance = {asked}", "learned = true")
    brain = gatebrain.train(tolerance=trained)
    assert trained / 2 < brain.score.worst_miss <= trained
    assert marked(run, brain.save("b"), *options, status=status)["passed"] == (not status)
    run("check", "b", *options, "--tolerance", 0.4)


def test_a_forged_output_scale_changes_no_mark(run):
    def inflate(file):
        last = file["layers"][-1]
        last["weights"] = (np.array(last["weights"]) / 1000).tolist()
        last["biases"][0] /= 1000
        file["output_scale"][0] *= 1000

    brain = gatebrain.train("wave", epochs=1)
    names = forged(brain, "honest.json"), forged(brain, "forged.json", inflate)
    assert gatebrain.load("forged.json").learned
    typical = np.abs(brain.outputs - brain.table.targets).mean()
    for options in (
        ("--table", "wave", "--tolerance", 0.1),
        lesson("table = 'wave', epochs = 100", "error_below = 0.1"),
    ):
        honest, cheat = (marked(run, name, *options, status=1) for name in names)
        assert cheat["typical_error"] == pytest.approx(typical) and not cheat["learned"]
        assert cheat.get("lacking") == honest.get("lacking")


def test_answers_that_overflow_are_not_right(run):
    brain = gatebrain.train("wave", hidden=[4] * 16, activation="prelu", epochs=0)
    network = brain.network.copy()
    network.parameters[:] = np.random.default_rng(0).choice([-1e12, 1e12], network.parameters.size)
    name = forged(brain.with_network(network), "b.json", lambda f: f.update(input_scale=[1e31] * 2))
    assert "not numbers" in marked(run, name, "--table", "wave", status=2)["error"]


def test_a_quantity_must_be_closer_than_guessing(run):
    for seed in range(10):
        name = gatebrain.train("wave", epochs=0, seed=seed).save(f"b{seed}")
        assert "far off" in run("check", name, "--table", "wave", status=1).stdout
    run("check", "b0", status=1)
    run("check", gatebrain.train("wave").save("good"), "--table", "wave")


def test_a_brains_own_table_is_said_to_be_its_word(run):
    result = run("check", gatebrain.train("xor").save("b"), "--json")
    assert "own file" in result.stderr and "table" in as_json(result)[0]["on_trust"]
    assert marked(run, "b", "--table", "xor", status=0)["on_trust"] == ["epochs"]


def test_only_what_is_beside_the_roster_was_handed_in(run, handed_in):
    brain = gatebrain.train("xor")
    brain.save("here.json"), brain.save("saved")
    Path("t.csv").write_text("A,B,out\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    Path("class/r.csv").write_text("brain,table\nhere.json,xor\nsaved,xor\nada,t.csv")
    reports = as_json(run("check", "--roster", "class/r.csv", "--json", status=2))
    assert [report["rows_right"] for report in reports] == [None] * 3
    assert "not handed in" in reports[0]["error"] and "t.csv" in reports[2]["error"]


@pytest.mark.skipif(sys.platform == "win32", reason="links need special rights")
def test_a_link_is_not_a_brain(run, handed_in):
    Path("class/link.json").symlink_to(gatebrain.train("xor").save("solution"))
    Path("class/r.csv").write_text("brain,table\nlink.json,xor")
    assert "is a link" in run("check", "--roster", "class/r.csv", status=2).stderr


def test_a_file_cannot_stand_in_for_a_built_in_table_or_lesson(run):
    for name in ("xor", "hidden"):
        Path(name).write_text("A,B,out\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n")
    gatebrain.train("and").save("b.json")
    Path("r.csv").write_text("brain,table\nb.json,xor")
    assert marked(run, "--roster", "r.csv", status=1)["rows_right"] == 1
    assert marked(run, "b.json", "--lesson", "hidden", status=1)["rows_right"] == 1


def test_a_roster_lets_go_of_its_tables(run, handed_in, monkeypatch):
    tables, kept, read = [], [], roster.read_table_in

    def watched(*arguments):
        gc.collect(1)
        kept.append(sum(table() is not None for table in tables))
        tables.append(weakref.ref(table := read(*arguments)))
        return table

    monkeypatch.setattr(roster, "read_table_in", watched)
    Path("class/r.csv").write_text(
        "brain,table" + "".join(f"\nada,random:2:1:{n}" for n in range(20))
    )
    run("check", "--roster", "class/r.csv", status=1)
    assert len(kept) == 20 and max(kept) <= 5


@pytest.mark.parametrize(
    "hidden, noise, seed", [("10", 1e-4, 7), ("6,4", 1e-5, 0), ("3", 1e-5, 0), ("3", 1e-9, 7)]
)
def test_a_copy_is_found_when_nudged_and_reordered(hidden, noise, seed):
    brain, copies = gatebrain.train(hidden=hidden, epochs=50), Copies()
    network = brain.network.copy()
    for layer, after in zip(network.layers, network.layers[1:]):
        for array, axis in ((layer.weights, 0), (layer.biases, 0), (after.weights, 1)):
            array[:] = np.roll(array, 1, axis)
    network.parameters += np.random.default_rng(0).uniform(-noise, noise, network.parameters.size)
    copy = replace(brain.with_network(network), recipe=brain.recipe.but({"seed": seed}))
    assert (copies.earlier(brain, "first"), copies.earlier(copy, "copy")) == (None, "first")


@pytest.mark.parametrize(
    "table, settings",
    [
        ("gates", {}),
        ("moons:60", {"hidden": 8, "activation": "tanh", "l2": 0.02}),
        ("wave:60", {"hidden": 0, "optimizer": "lm"}),
        ("wave:60", {"hidden": 2, "activation": "tanh", "optimizer": "lm"}),
    ],
)
def test_other_seeds_are_no_copies_even_where_they_end_alike(table, settings):
    copies = Copies()
    for seed in range(60):
        assert (
            copies.earlier(gatebrain.train(table, seed=seed, epochs=300, **settings), "b") is None
        )


def test_force_removes_the_old_set_and_nothing_else(run):
    Path("old.csv").write_text("name\nAda\n=Bo\nZoë\n007\nCy", encoding="utf-8")
    run("homework", "--roster", "old.csv", "-o", "hw")
    Path("hw/sheets/Cy.md").write_text(text_of("hw/sheets/Cy.md") + "Well done", encoding="utf-8")
    Path("hw/sheets/spare.md").write_bytes(Path("hw/sheets/Ada.md").read_bytes())
    assert "sheets/Cy.md, sheets/spare.md" in run("homework", "-o", "hw", "--force").stderr
    left = {part: {path.name for path in Path("hw", part).iterdir()} for part in ("sheets", "keys")}
    assert left["sheets"] == {"all.html", "student-01.md", "Cy.md", "spare.md"}
    assert left["keys"] == {"all.html", "all.csv", "student-01.md"}
