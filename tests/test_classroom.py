import re
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest
from conftest import as_csv, as_json

import gatebrain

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
    few = gatebrain.train(hidden=3, hold_out=0.8)
    assert few.learned
    run("check", few.save("few"), "--lesson", "six-gates", status=1)
    names = ["narrow", "wide", "early", "easy"]
    rows = as_csv(run("check", *names, "--lesson", "six-gates", "--csv", status=1).stdout)
    assert [row["passed"] for row in rows] == ["True", "False", "False", "False"]
    assert "10 hidden" in rows[1]["lacking"] and "of 24 right" in rows[3]["lacking"]


@pytest.mark.parametrize("name", range(1, 11))
def test_each_lessons_own_solution_passes_once_saved(run, name):
    from gatebrain.classroom.marking import LessonGoal
    from gatebrain.lessons.lesson import find_lesson

    solved = LessonGoal(find_lesson(str(name))).stage.brain
    solved.save("solved")
    idle = gatebrain.train(solved.table, recipe=solved.recipe, epochs=0)
    network = idle.network.copy()
    network.parameters[:] = 3
    idle.with_network(network).save("idle")
    reports = as_json(run("check", "solved", "idle", "--lesson", name, "--json", status=1))
    assert [report["passed"] for report in reports] == [True, False]
