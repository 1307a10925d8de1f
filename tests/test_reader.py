"""Files as students really write them: right, or a question."""

import json
import zipfile
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gatebrain import GatebrainError, read_table
from gatebrain.errors import AmbiguousTable
from gatebrain.tables.cubes import Contradiction

AWKWARD = Path(__file__).parent / "fixtures" / "awkward"
ADDER = [(a, b, c, a ^ b ^ c, int(a + b + c > 1)) for a, b, c in product((0, 1), repeat=3)]


def reading(table):
    """Such as "P Q > Y", with any classes or the sign of a quantity."""
    sides = (
        " ".join(c.name for c in table.columns if c.role == role) for role in ("input", "output")
    )
    return " > ".join(sides) + (
        f" {len(table.output_names)}" if table.classes else " ~" * table.quantities
    )


def as_lines(header, rows, separator=","):
    return (
        "\n".join(separator.join(map(str, row)) for row in [*filter(None, [header]), *rows]) + "\n"
    )


@pytest.mark.parametrize(
    ("name", "expected", "last_output"),
    [
        ("label_column.md", "P Q > Borrow", "0100"),
        ("remark_column.csv", "P Q > Y", "0110"),
        ("name_column.csv", "wings legs > kind 3", "000011"),
        ("class_first.csv", "width weight > label 2", "000111"),
        ("time_column.csv", "P Q > Diff Borrow", "0100"),
        ("dont_care_output.csv", "now next > S R", "-010"),
        ("pandas_print.txt", "P Q > Y", "1101"),
        ("underscore_rule.txt", "A B > Y", "0111"),
        ("logisim_width.csv", "A[1] A[0] > Y", "0110"),
        ("western.csv", "Größe B > ¬Y", "1000"),
        ("spaced_name.txt", "P Q > P and Q", "0001"),
        ("two_outputs.md", "P Q > Diff Borrow", "0100"),
        ("output_first.csv", "P Q > Y", "0001"),
        ("short_rule.md", "P Q > Out", "1000"),
        ("readme_with_prose.md", "P Q > Y", "1110"),
        ("table.tex", "P Q > Y", "0111"),
        ("yes_no.csv", "rain windy > walk", "1100"),
        ("high_low.txt", "P Q > Y", "1110"),
        ("classes_m_f.csv", "h w > sex 2", "0110"),
        ("first_row_gap.csv", "length width > kind 2", "0110"),
        ("gaps_and_words.csv", "site length > kind 2", "0110"),
        ("preamble.csv", "P Q R > Result", "11111101"),
        ("grouped_header.csv", "key armed > bell lamp lock", "001101"),
    ],
)
def test_awkward_files(name, expected, last_output):
    table = read_table(AWKWARD / name)
    column = "".join("-" if np.isnan(t) else str(int(t)) for t in table.targets[:, -1])
    assert (reading(table), column) == (expected, last_output)
    left_out = [c for c in table.columns if c.role == "left out"]
    assert sum("olumn" in note and "left out" in note for note in table.notes) == len(left_out)


def offered(read_with_choices):
    """The reading that each choice of a file's question leads to."""
    with pytest.raises(AmbiguousTable) as caught:
        read_with_choices()
    question = caught.value
    readings = []
    for choice in question.readings:
        with suppress(Contradiction):  # any column is offered, even one that the rest cannot tell
            readings.append(reading(read_with_choices(**{question.option: choice})))
    return readings


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("one_choice.cmp", "a b > out"),
        ("hex_rows_as_header.txt", "A B > Y"),
        ("counting_input.csv", "hours slept > pass"),
        ("word_inputs.csv", "cell1 cell2 > wins 2"),
        ("only_words.csv", "colour smell place > safe 2"),
        ("next_state.md", "Present State Input > Next State Output"),
        ("next_state_named.md", "Present State Input > Next State Output"),
        ("inline_logic.md", "p q > ∨"),
        ("spaces_then_tab.data", "column2 column3 column4 > column1 ~"),
    ],
)
def test_a_question_offers_the_right_reading(name, expected):
    assert expected in offered(partial(read_table, AWKWARD / name))


def test_named_states_among_the_outputs_are_a_bit_each():
    table = read_table(AWKWARD / "next_state_named.md", outputs="Next State,Output")
    assert table.output_names == ("Next State=idle", "Next State=one", "Next State=two", "Output")
    assert table.targets[[0, 1, 5]].tolist() == [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 1]]


def test_a_wide_sheet_is_parted_by_its_own_row_or_else_asked_about(read):
    rng = np.random.default_rng(0)
    rows = [[*f"{n:08b}", *rng.integers(0, 2, 18)] for n in rng.choice(256, 40, replace=False)]
    inputs, outputs = [f"i{n}" for n in range(8)], [*(f"c{n}" for n in range(17)), "out"]
    text, expected = as_lines(inputs + outputs, rows), " ".join([*inputs, ">", *outputs])
    assert expected in offered(partial(read, text))
    assert (
        reading(read("Control unit\nBy,Sam,week,3\n\nINPUTS" + "," * 8 + "OUTPUTS\n" + text))
        == expected
    )
    assert expected in offered(partial(read, ",,,Inputs" + "," * 13 + "Outputs\n" + text))


def test_the_column_that_is_learned_is_named(run):
    shown = run("table", AWKWARD / "price_then_town.csv").stdout
    assert "Classes of coast" in shown and "Learning coast" in shown and "--outputs" in shown


def test_bits_after_0b_and_numbers_among_words():
    table = read_table(AWKWARD / "digital_0b.txt")
    assert table.input_names + table.output_names == ("N[1]", "N[0]", "K", "S[1]", "S[0]")
    assert np.isnan(table.targets[table.find([1, 1, 0])]).all()
    assert reading(read_table(AWKWARD / "ticket.csv")) == "Age Fare > Survived"


def test_a_row_of_units_is_refused_for_its_true_cause():
    with pytest.raises(GatebrainError, match="row of units"):
        read_table(AWKWARD / "units_row.csv")


def test_a_file_of_one_class_can_test_a_brain(run):
    run("train", AWKWARD / "three_kinds.csv", "--save", "b")
    shown = run("check", "b", "--table", AWKWARD / "one_kind.csv", "--json").stdout
    assert json.loads(shown)[0]["rows_right"] == 2


def test_long_markdown_is_read_if_it_has_one_table(read):
    rows = [(n + 0.5, n % 7, "pq"[n % 2]) for n in range(6000)]
    table = markdown(["a", "b", "kind"], rows)
    assert len(read(f"# Notes\n\nSome prose.\n\n{table}\nThe end.\n", "t.md")) == 6000
    with pytest.raises(GatebrainError, match="over 5,000 lines"):
        read(f"{table}\n{table}", "t.md")


def test_an_untitled_column_that_may_be_ids_is_asked_about(read):
    assert offered(partial(read, data_set("immw"))) == [
        "column2 column3 > column4 3",
        "column1 column2 column3 > column4 3",
    ]


@pytest.mark.parametrize("text", ["p /\\ T", "P -> F", "p & T"])
def test_t_and_f_in_logic_are_asked_about(text):
    with pytest.raises(GatebrainError, match=r"may be (true|false), or an input") as question:
        read_table(text)
    assert len(read_table(str(question.value).rpartition("write:")[2].strip())) == 4
    assert read_table("Q ^ T").input_names == ("Q", "T")


@pytest.mark.parametrize(("name", "cell"), [("first_row_word.md", "hold"), ("hold_state.md", "Q")])
def test_a_bad_cell_in_the_first_row_is_reported_as_that_cell(name, cell):
    with pytest.raises(GatebrainError, match=f"line 3: '{cell}' in column 3"):
        read_table(AWKWARD / name)


def test_logisim_test_vectors(read):
    with pytest.raises(AmbiguousTable, match="D EN → Q Z"):
        read_table(AWKWARD / "logisim_vector.txt")
    table = read_table(AWKWARD / "logisim_vector.txt", outputs="Q,Z")
    assert table.input_names + table.output_names == (
        "D[2]",
        "D[1]",
        "D[0]",
        "EN",
        "Q[2]",
        "Q[1]",
        "Q[0]",
        "Z",
    )
    mixed = read("A[4] Y\n0xA 1\n0o7 0\n12 1\n0001 0\n-1 1\n", "t.txt")
    assert (mixed.inputs @ [8, 4, 2, 1]).tolist() == [10, 7, 12, 1, 15]


def markdown(header, rows):
    return as_lines(header, [["-"] * len(header), *rows], " | ")


NAMES = ["A", "B", "Cin", "S", "Cout"]
GRAY = [ADDER[n ^ n >> 1] for n in range(8)]


@pytest.mark.parametrize(
    "text",
    [
        as_lines(NAMES, ADDER),
        as_lines(NAMES, ADDER[::-1]),
        as_lines(NAMES, GRAY),
        as_lines(["dec", *NAMES], [(n, *row) for n, row in enumerate(ADDER)]),
        as_lines([*NAMES, "total"], [(*row, sum(row[:3])) for row in ADDER]),
        as_lines([*NAMES, "does"], [(*row, ["nothing", "carry"][row[4]]) for row in ADDER]),
        as_lines(NAMES, [[("off", "on")[bit] for bit in row] for row in ADDER]),
        "# Adder\n\n| pin | use |\n|-|-|\n| A | first |\n| B | second |\n\n"
        + markdown(NAMES, ADDER)
        + "Done.",
        markdown(
            ["Inputs", "", "", "Outputs", ""], [NAMES, *([f"`{bit}`" for bit in r] for r in ADDER)]
        ),
        "Prose, with 1 comma.\n\n```\n" + as_lines(NAMES, ADDER, " ") + "```\n\nMore of it.\n",
        "\\begin{tabular}{|ccc||cc|}\\hline\n"
        + as_lines([f"${n}$" for n in NAMES], ADDER, " & ").replace("\n", " \\\\ % x\n")
        + "\\end{tabular}",
        "opened\n"
        + "".join(
            "t={} A={} B={} Cin={} S={} Cout={}\n".format(5 * n, *r) for n, r in enumerate(ADDER)
        ),
        "┌───┬───┐\n"
        + "".join(f"│ {line} │\n" for line in as_lines(NAMES, ADDER, " │ ").splitlines()),
    ],
    ids=range(13),
)
def test_ways_to_write_a_full_adder(read, text):
    table = read(text, "t.md" if "```" in text else "t.txt")
    assert reading(table) == "A B Cin > S Cout"
    assert sorted(map(tuple, np.hstack([table.inputs, table.targets]).tolist())) == ADDER


def test_each_choice_of_a_question_can_be_read_and_one_is_right(read):
    rows = [[*(["0"] * (3 - n)), "1", *(["x"] * n), n >> 1, n & 1] for n in range(4)]
    text = as_lines(["d3", "d2", "d1", "d0", "hi", "lo"], rows)
    with pytest.raises(AmbiguousTable) as question:
        read(text)
    readings = [reading(read(text, outputs=choice)) for choice in question.value.readings]
    assert len(readings) > 1 and "d3 d2 d1 d0 > hi lo" in readings


def test_several_tables_are_asked_about(read):
    text = "# Sum\n" + markdown(NAMES, ADDER) + "\n# Not\n" + markdown(["a", "y"], [(0, 1), (1, 0)])
    with pytest.raises(AmbiguousTable, match=r"--pick 1 .*Sum.*\n.*--pick 2 .*Not"):
        read(text, "README.md")
    assert reading(read(text, "README.md", pick=2)) == "a > y"
    with pytest.raises(GatebrainError, match="from 1 to 2"):
        read(text, "README.md", pick=3)


def test_any_column_can_have_any_role(read):
    assert reading(read(as_lines(NAMES, ADDER), outputs="A", ignore=["cout"])) == "B Cin S > A"
    assert reading(read(as_lines(None, ADDER), outputs="column4", ignore="column5")) == (
        "column1 column2 column3 > column4"
    )
    flowers = read_table("iris", outputs="petal_width", ignore="sepal_length")
    assert reading(flowers) == "sepal_width petal_length class > petal_width ~"


def data_set(kinds, header=None, rows=60):
    """A column for each letter: measured, counted, few values, bit, word, unique name, id."""
    rng = np.random.default_rng(0)
    make = {
        "m": lambda: rng.normal(5, 1, rows).round(2),
        "c": lambda: rng.integers(200, 1600, rows),
        "f": lambda: rng.integers(1, 4, rows),
        "b": lambda: rng.integers(0, 2, rows),
        "w": lambda: rng.choice(["x", "o", "b"], rows),
        "y": lambda: rng.choice(["y", "n"] * 30 + ["?"], rows),
        "u": lambda: [f"name_{n}" for n in range(rows)],
        "i": lambda: np.arange(1, rows + 1),
    }
    return as_lines(header and header.split(), zip(*(make[kind]() for kind in kinds)))


@pytest.mark.parametrize(
    ("kinds", "header", "expected"),
    [
        ("ubbbff", None, ["column6"]),  # as Zoo
        ("wwww", None, ["column4"]),  # as tic-tac-toe
        ("wyyy", None, ["column1"]),  # as House votes
        ("iwwmcf", "rowid species island bill mass year", "island bill mass year > species 3"),
        ("wmmm", None, ["column1"]),
        ("mmmw", None, "column1 column2 column3 > column4 3"),
        ("mmc", "area rooms price", ["price"]),
        ("mmc", "x1 x2 y", "x1 x2 > y ~"),
        ("fmmc", None, ["column1", "column4"]),  # as Wine
        ("bfffu", None, ["column1", "column4"]),  # as MONK
        ("wmmc", None, ["column1", "column4"]),  # as Abalone
        ("mwm", "age smoker charges", ["smoker", "charges"]),
    ],
)
def test_the_output_of_a_data_set(read, kinds, header, expected):
    if isinstance(expected, str):
        assert reading(read(data_set(kinds, header))) == expected
    else:
        with pytest.raises(AmbiguousTable) as question:
            read(data_set(kinds, header))
        assert question.value.readings.keys() >= set(expected)


@pytest.mark.parametrize("change", ["", "longer", "gap", "quoted"])
def test_a_long_file_is_read_like_its_short_parts(read, change):
    lines = data_set("mbcww", "a b c d kind", rows=600).splitlines()
    last = {
        "": "1,1,7,x,o",
        "longer": "1,1,7,a much longer word,o",
        "gap": "NA,1,7,x,o",
        "quoted": '"1",1,7,"x","o"',
    }
    lines.append(last[change])
    whole, tail = read("\n".join(lines)), read("\n".join([lines[0], *lines[-50:]]))
    assert len(whole) == 601 - (change == "gap")
    assert list(map(whole.cells, whole.inputs[-len(tail) :])) == list(map(tail.cells, tail.inputs))


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save("t.xlsx")
    return book


@pytest.mark.usefixtures("workbooks")
def test_workbooks():
    typed = [[None, a, bool(b), str(c), float(s), k] for a, b, c, s, k in ADDER]
    workbook([["An adder"], [], [None, *NAMES], *typed], [], [["Made in the lab"]])
    table = read_table("t.xlsx")
    assert np.hstack([table.inputs, table.targets]).tolist() == list(map(list, ADDER))
    workbook([NAMES, *ADDER], [NAMES, (0, 0, 0, "#DIV/0!", 0), *ADDER[1:]])
    with pytest.raises(AmbiguousTable, match="--pick 2"):
        read_table("t.xlsx")
    with pytest.raises(GatebrainError, match=r"line 2: .* column 4"):
        read_table("t.xlsx", pick=2)


@pytest.mark.usefixtures("workbooks")
def test_bad_workbooks():
    book = workbook([NAMES, *ADDER])
    book.worksheets[0]["XFD1048576"] = 1
    book.save("t.xlsx")
    with pytest.raises(GatebrainError, match="spans more than the limit"):
        read_table("t.xlsx")
    with zipfile.ZipFile("zip.xlsx", "w") as archive:
        archive.writestr("a.txt", "a")
    Path("text.xlsx").write_text("a,b")
    for name in ("zip.xlsx", "text.xlsx"):
        with pytest.raises(GatebrainError, match="not a workbook"):
            read_table(name)


@pytest.mark.parametrize(
    ("name", "words"),
    [("a.circ", "Logisim.*Export"), ("a.dig", "Digital.*CSV"), ("a.PNG", "an image")],
)
def test_other_kinds_of_file_are_named(read, name, words):
    with pytest.raises(GatebrainError, match=words):
        read("<xml/>", name)


PIECES = [
    *'0011x-,,,|| \n\n\n\t;"#&?',
    "1.5",
    "yes",
    "no",
    "A",
    "y",
    "D[2]",
    "Q[1..0]",
    "---",
    "0x3",
    "a=1",
    "\\\\",
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=7), max_size=6), st.sampled_from(", |"))
def test_no_text_raises_anything_but_our_error(read, rows, separator):
    try:
        assert len(read(as_lines(None, rows, separator), "t.md"))
    except AmbiguousTable as question:
        assert len(question.readings) > 1
    except GatebrainError as error:
        assert "t.md" in str(error)


def read_with(title, cells, place=0, **choices):
    """A small data set, with one more column at `place`."""
    rows = [[n * 7 % 11 + 0.5, n * 5 % 13 + 0.5, "ab"[n % 2]] for n in range(len(cells))]
    lines = [
        [*r[:place], c, *r[place:]] for r, c in zip([["w", "h", "class"], *rows], [title, *cells])
    ]
    Path("t.csv").write_text(as_lines(None, lines))
    return read_table("t.csv", **choices)


@pytest.mark.parametrize("place", [0, 3])
@pytest.mark.parametrize(
    "words, reason", [(300, "it has more than 64 different words"), (1200, "nearly all differ")]
)
def test_a_column_of_many_words_is_left_out_for_the_true_reason(words, reason, place):
    note, _ = read_with("town", [f"town{n % words}" for n in range(1200)], place).notes
    assert "town" in note and reason in note


def test_a_kind_keeps_many_words_or_leaves_out_a_few():
    towns = [f"town{n % 300}" for n in range(1200)]
    assert len(read_with("town", towns, kinds="town=categories").input_names) == 302
    note, _ = read_with("town", towns[:3] * 9, kinds="town=labels").notes
    assert "as you asked" in note


@pytest.mark.parametrize("values, expected", [(40, "w h"), (36, "w h"), (20, "site_id w h")])
def test_an_id_numbers_the_rows_only_if_it_hardly_repeats(values, expected):
    table = read_with("site_id", [2 + n % values for n in range(40)])
    assert reading(table) == f"{expected} > class 2"
