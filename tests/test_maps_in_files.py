from pathlib import Path

import numpy as np
import pytest
from openpyxl import Workbook

from gatebrain import GatebrainError, read_table

AWKWARD = Path(__file__).parent / "fixtures" / "awkward"
WANTED = [0, 1, 0, np.nan, 1, 1, 0, 1]
BODY = "0,0,1,x,0\n1,1,1,1,0\n"
LATEX = "\\begin{tabular}{c|cccc}\n%s & 00 & 01 & 11 & 10 \\\\ \\hline\n" + (
    "0 & 0 & 1 & $\\times$ & 0 \\\\\n1 & 1 & 1 & 1 & 0\n\\end{tabular}"
)
MAPS = [
    ("t.csv", "A\\BC,00,01,11,10\n" + BODY),
    ("t.csv", "Question 3\n\nA/BC,0,1,11,10\n" + BODY),
    ("t.csv", "A\\BC,00,01,10,11\n1,1,1,0,1\n0,0,1,0,d\n"),
    ("t.csv", "A\\BC,0.0,1.0,11.0,10.0\n0.0,0.0,1.0,x,0.0\n1.0,1.0,1.0,1.0,0.0\n"),
    ("t.csv", ",BC,,,\nA,00,01,11,10\n" + BODY),
    ("t.csv", ",,BC,,,\n,,00,01,11,10\nA,0,0,1,x,0\n,1,1,1,1,0\n"),
    ("t.csv", ",BC=00,BC=01,BC=11,BC=10\nA=0,0,1,x,0\nA=1,1,1,1,0\n"),
    ("t.csv", ",B'C',B'C,BC,BC'\nA',0,1,x,0\nA,1,1,1,0\n"),
    ("t.csv", "AB\\C,0,1\n00,0,1\n01,0,-\n11,0,1\n10,1,1\n"),
    ("t.txt", "A \\ BC  00 01 11 10\n0 | 0 1 X 0\n1 | 1 1 1 0\n"),
    ("t.txt", "     BC\nA  00 01 11 10\n0  0 1 X 0\n1  1 1 1 0\n"),
    ("t.md", "# F\n\n|A \\\\ B, C|00|01|11|10|\n|-|-|-|-|-|\n|**0**|0|1|-|0|\n|**1**|1|1|1|0|\n"),
    ("t.tex", LATEX % "\\diagbox{$A$}{$BC$}"),
    ("t.tex", LATEX % "$A \\backslash BC$"),
]


def is_the_wanted_table(table):
    has_names = table.input_names + table.output_names == ("A", "B", "C", "out")
    return has_names and np.array_equal(table.targets[:, 0], WANTED, equal_nan=True)


@pytest.mark.parametrize(("name", "text"), MAPS)
def test_a_map_is_read_however_it_is_written(name, text, read):
    assert is_the_wanted_table(read(text, name))


def test_a_map_in_a_workbook_has_lost_its_leading_zeros():
    book = Workbook()
    for row in ([], [None, "A\\BC", 0, 1, 11, 10], [None, 0, 0, 1, "x", 0], [None, 1, 1, 1, 1, 0]):
        book.active.append(row)
    book.save("map.xlsx")
    assert is_the_wanted_table(read_table("map.xlsx"))


def test_maps_whose_columns_could_pass_for_outputs():
    assert read_table(AWKWARD / "kmap.md").targets[:, 0].tolist() == [0, 0, 0, 1, 0, 1, 1, 1]
    assert read_table(AWKWARD / "kmap_flat.md").targets[:, 0].tolist() == [0] * 4 + [1] * 4


@pytest.mark.parametrize(
    ("corner", "names"), [("t\\x1x0", "t x1 x0"), ("id\\BCin", "id B Cin"), ("sel\\a b", "sel a b")]
)
def test_the_corner_names_the_inputs(corner, names, read):
    assert read(f"{corner},00,01,11,10\n{BODY}").input_names == tuple(names.split())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *[(f"{c},00,01,11,10\n{BODY}", "line 1: which are") for c in ("", "F", "BC\\A", "A\\AB")],
        ("A\\BC,00,01,11,11\n" + BODY, "each label once"),
        ("AB\\CD,00,01,11,10\n00,0,0,0,0\n01,1,1,1,1\n11,0,0,0,0\n", "each label once"),
        ("A\\BC,00,01,11,10\n0,0,,1,0\n1,1,1,1,0\n", "line 2: the map's cell under 01 is empty"),
        ("A\\BC,00,01,11,10\n0,0,1,1,0\n1,1,1,2,0\n", "line 3: the map's cell under 11 holds '2'"),
    ],
)
def test_an_unclear_map_is_not_guessed_at(text, cause, read):
    with pytest.raises(GatebrainError, match=cause):
        read(text)


def test_an_output_and_its_complement_are_no_edge_of_a_map(read):
    assert read("D,Q,Q'\n0,0,1\n1,1,0\n", outputs=2).output_names == ("Q", "Q'")
