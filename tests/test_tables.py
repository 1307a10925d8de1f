import csv
import io
from itertools import count, product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gatebrain
from gatebrain import GatebrainError, Table, read_table
from gatebrain.errors import AmbiguousTable
from gatebrain.tables.writing import WRITERS, to_csv


def rows(table):
    """{"01": "1-"}: each row's inputs to its outputs."""
    sides = (
        ["".join("-" if v != v else f"{v:g}" for v in row) for row in side]
        for side in (table.inputs, table.targets)
    )
    return dict(zip(*sides))


XOR = {"00": "0", "01": "1", "10": "1", "11": "0"}
CLEAN = "A,B,Y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\r\n") + ",,,\r\n",
        CLEAN.replace("0", "FALSE").replace("1", "True"),
        CLEAN.replace("0", "f").replace("1", "T"),
        CLEAN.replace("0", "0.0").replace("1", "1.0"),
        CLEAN.replace("1", "１"),
        "My table\n\n" + CLEAN,
        "My table,,\n" + CLEAN,
        "2027\n" + CLEAN,
        "Author,Sam\nWeek,3\n\n" + CLEAN,
        "sep=,\n" + CLEAN,
        CLEAN.replace("Y\n", "Y\n-,-,-\n"),
        "# a, b and c\n% more\n" + CLEAN.replace("1,1,0", "\n1,1,0 # both"),
        "```csv\n" + CLEAN + "```\n",
        '"A","B","Y"\n"0","0","0"\n"0","1","1"\n"1","0","1"\n"1","1","0"',
        ",A,B,Y\n0,0,0,0\n1,0,1,1\n2,1,0,1\n3,1,1,0\n",
        "#,A,B,Y\n1,0,0,0\n2,0,1,1\n3,1,0,1\n4,1,1,0\n",
        "A,B,,Y\n0,0,,0\n0,1,,1\n1,0,,1\n1,1,,0\n",
        "A,B,|,Y\n0,0,|,0\n0,1,|,1\n1,0,|,1\n1,1,|,0\n",
        "XOR gate\n| A | B | Y |\n|:-:|---|--:|\n| 0 | 0 | **0** |\n"
        "| 0 | 1 | 1 |\n| 1 | 0 | 1 |\n| 1 | 1 | 0 |\n",
        "A | B | Y\n- | - | -\n0 | 0 | 0\n0 | 1 | 1\n1 | 0 | 1\n1 | 1 | 0\n",
        "A B|Y\n----+--\n0 0|0\n0 1|1\n1 0|1\n1 1|0\n",
        "A\tB | Y\n0\t0 | 0\n0\t1 | 1\n1\t0 | 1\n1\t1 | 0\n",
        CLEAN + "0,1,1\n",
        '"A\n",B,"\nY"' + CLEAN[5:],
        "A B -> Y\n0 0 -> 0\n0 1 -> 1\n1 0 -> 1\n1 1 -> 0",
        CLEAN.replace("\n", ",checked\n"),
        "A B | Y note\n0 0 | 0 none\n0 1 | 1 one\n1 0 | 1 one\n1 1 | 0 both",
    ],
)
def test_ways_to_type_the_same_table(read, text):
    table = read(text)
    assert (table.input_names, table.output_names, rows(table)) == (("A", "B"), ("Y",), XOR)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(read, encoding):
    table = read(CLEAN.replace("Y", "résultat"), encoding=encoding)
    assert (table.input_names, table.output_names, rows(table)) == (("A", "B"), ("résultat",), XOR)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("00,0\n01,1\n10,1\n11,0", ("in1", "in2")),
        ("x,T,F" + CLEAN[5:], ("x", "T")),
        ("D,y\n00,0\n01,1\n10,1\n11,0", ("D[1]", "D[0]")),
    ],
)
def test_headers_and_bit_strings(read, text, names):
    assert (read(text).input_names, rows(read(text))) == (names, XOR)


def test_dont_cares(read):
    assert rows(read("a,b,|,y,z\n0,x,|,1,-\n1,1,|,X,0\n0,1,|,1,0")) == {
        "00": "1-",
        "01": "10",
        "11": "-0",
    }


def test_dont_cares_are_left_out_of_the_score():
    assert str(gatebrain.train("seven-segment").score) == "10/10"


def test_numbers_and_classes(read):
    table = read("len;wet;kind\n1,5;0;Cat\n-2,25;1;dog\n3;1;cat \n")
    assert table.inputs.tolist() == [[1.5, 0], [-2.25, 1], [3, 1]]
    assert (table.output_names, table.targets.argmax(1).tolist()) == (("Cat", "dog"), [0, 1, 0])
    assert rows(read(to_csv(table))) == rows(table)
    assert rows(read("kind,len,wet\nCat,1.5,0\ndog,-2.25,1\ncat,3,1")) == rows(table)


@pytest.mark.parametrize("separator", [",", "\t", " ", " , ", " | ", '","'])
def test_measurements_are_read_exactly_however_they_are_parted(read, separator):
    numbers = np.random.default_rng(0).normal(size=(30, 2)) * 10.0 ** np.arange(-15, 15)[:, None]
    lines = [
        separator.join([*map(repr, row), "pq"[n % 2]]) for n, row in enumerate(numbers.tolist())
    ]
    table = read("\n".join(f'"{line}"' if '"' in line else line for line in lines))
    assert np.array_equal(table.inputs, numbers) and table.output_names == ("p", "q")


def test_a_hash_inside_a_name_is_no_comment(read):
    table = read("pin #1,gain % max,kind\n1.5,2,type #1\n2.5,3,type #2\n3.5,4,type #1")
    assert (table.input_names, table.output_names) == (
        ("pin #1", "gain % max"),
        ("type #1", "type #2"),
    )
    assert rows(read("A B | Y # a, b\n0 0 | 0 # no, none\n0 1 | 1\n1 0 | 1\n1 1 | 0")) == XOR


def test_a_class_that_may_be_a_slip_is_pointed_out(read):
    assert "'cta' has only one row" in read("1.5,cat\n2.5,dog\n" * 4 + "3.5,cta").notes[-1]


def test_where_the_outputs_start_is_asked_not_guessed(read):
    text = "A,B,S,C\n0,0,0,0\n1,1,0,1\n0,1,1,0\n1,0,1,0\n"  # in no order
    with pytest.raises(AmbiguousTable, match="--outputs 2  A B → S C"):
        read(text)
    for outputs in (2, "2", "s, c", ["S", "C"]):
        assert rows(read(text, outputs=outputs)) == {"00": "00", "01": "10", "10": "10", "11": "01"}
    assert read(text, outputs="A").input_names == ("B", "S", "C")


def test_product_terms_are_asked_about(read):
    text = "% Logic Friday\nA,B,,Y,Z\n1,X,,1,0\nX,1,,0,1\n"
    with pytest.raises(AmbiguousTable, match="--unlisted zero"):
        read(text)
    assert rows(read(text, unlisted="zero")) == {"00": "00", "01": "01", "10": "10", "11": "11"}
    with pytest.raises(GatebrainError, match="lines 3 and 4"):
        read(text, unlisted="skip")


def test_logisim(read):
    table = read(
        "# made up\nK[4..0] e | Y[3..0]\n~~~~~~\n1A 0 | c\n0000x 1 | x # any\n11111 - | 01-1\n",
        "t.txt",
    )
    assert table.input_names == ("K[4]", "K[3]", "K[2]", "K[1]", "K[0]", "e")
    assert rows(table) == {
        "110100": "1100",
        "000001": "----",
        "000011": "----",
        "111110": "01-1",
        "111111": "01-1",
    }
    for header in ('"B[1..0]",,"|","Y"', "B:1,B:0,|,Y"):
        table = read(header + '\n0,0,"|",0\n0,1,"|",1\n1,-,"|",1\n')
        assert (table.input_names, rows(table)) == (("B[1]", "B[0]"), XOR | {"11": "1"})


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.csv", "in,out\n01100,1\n00000,0\n01100,0", "lines 2 and 4: for inputs 01100"),
        ("t.csv", "a,b,c,y\n0,1,1,1\n0,1,1,0", "lines 2 and 3"),
        ("t.csv", CLEAN.replace("1,0,1", "1,O,1"), "line 4: 'O' in column 2"),
        ("t.csv", CLEAN.replace("0,0,0", "O,0,0"), "line 2: 'O' in column 1"),
        ("t.csv", CLEAN.replace("0,0,0", "0,0,o")[6:], "line 1: 'o' in column 3"),
        ("t.csv", CLEAN.replace("1,0,1", "1,2,1"), "line 4: '2' .* not a bit"),
        ("t.csv", CLEAN.replace("1,0,1", "1,0,2"), "line 4: '2' .* not a bit"),
        ("t.csv", CLEAN.replace("1,0,1", "1,,1"), "line 4: an empty cell"),
        ("t.csv", CLEAN.replace("1,0,1", "1,0"), "line 4: this row has 2 cells"),
        ("t.csv", CLEAN.replace("A,B,Y", "A,B,C,Y"), "line 1: there are 4 column names"),
        ("t.csv", CLEAN.replace("B", "A"), "two columns are named 'A'"),
        ("t.csv", "in,in,out\n" + CLEAN, "lines 1 and 2"),
        ("t.csv", "in,y\n0,0\n1,1\n10,1\n11,0", "leading zeros"),
        ("t.csv", "a;y\n1,234;p\n2,500;q", "line 2: .* thousands"),
        ("t.csv", "A,B,Y\n", "no rows"),
        ("t.csv", CLEAN.replace("1,0,1", "#DIV/0!,0,1"), "line 4: '#DIV/0!'"),
        ("t.csv", CLEAN.replace("1,0,1", "1, 0, #N/A"), "line 4: '#N/A'"),
        ("t.csv", " \n", "empty"),
        ("t.csv", CLEAN.replace("0,0,0", "0"), "line 2: this row has 1 cell"),
        pytest.param("t.csv", "1," * 10**6, "line 1: longer than the limit", id="long"),
        ("t.csv", "in,y\n" + "x" * 40 + ",1", "line 2: .* limit of 1,048,576 rows"),
        ("t.txt", "K[4..0] | y\n3F | 1", "line 2: '3F' .* 5 bits"),
    ],
    ids=count(),
)
def test_bad_files(read, name, text, message):
    with pytest.raises(GatebrainError, match=f"{name}.*{message}"):
        read(text, name)


def test_built_in_tables():
    for name, expression in {
        "full-adder": "s = a^b^c; k = a&b | a&c | b&c",
        "majority": "a&b | a&c | b&c",
        "parity:5": "a^b^c^d^e",
        "mux": "!s&a | s&b",
        "nand": "!(a&b)",
        "all-functions": "0&p&q&r&s | !a&!b&p | !a&b&q | a&!b&r | a&b&s",
    }.items():
        assert rows(read_table(name)) == rows(read_table(expression))
    digits = list(rows(read_table("seven-segment")).values())
    assert [int(bits, 2) for bits in digits[:10]] == [
        0x7E,
        0x30,
        0x6D,
        0x79,
        0x33,
        0x5B,
        0x5F,
        0x70,
        0x7F,
        0x7B,
    ]
    assert (
        rows(read_table("random:5:2:1"))
        == rows(read_table("random:5:2:1"))
        != rows(read_table("random:5:2:2"))
    )
    assert read_table("iris").targets.sum(axis=0).tolist() == [50, 50, 50]


@st.composite
def tables(draw, names):
    inputs, outputs = draw(st.integers(1, 5)), draw(st.integers(1, 4))
    labels = tuple(
        draw(st.lists(names, min_size=inputs + outputs, max_size=inputs + outputs, unique=True))
    )
    keys = draw(
        st.lists(st.tuples(*[st.integers(0, 1)] * inputs), min_size=1, max_size=9, unique=True)
    )
    targets = np.array(
        [[draw(st.sampled_from([0, 1, np.nan])) for _ in range(outputs)] for _ in keys]
    )
    targets[0, 0] = 1
    return Table("t", labels[:inputs], labels[inputs:], np.array(keys), targets)


def assert_same(table, other):
    assert (table.input_names, table.output_names) == (other.input_names, other.output_names)
    assert list(rows(table).items()) == list(rows(other).items())


@pytest.mark.parametrize("kind", WRITERS)
@given(tables(st.from_regex(r"[xTFabY][a1]?", fullmatch=True)))
def test_write_then_read_is_the_identity(read, kind, table):
    assert_same(read(WRITERS[kind](table)), table)


@given(
    tables(
        st.text("=+-@＝'\",;#%|a1é[/ ", min_size=1, max_size=4)
        .map(str.strip)
        .filter(lambda n: n.strip("|"))
    )
)
def test_any_name_survives_csv_and_none_is_a_formula(read, table):
    text = to_csv(table)
    assert not any(
        cell.startswith(tuple("=+-@")) for row in csv.reader(io.StringIO(text)) for cell in row
    )
    assert_same(read(text), table)


@pytest.mark.parametrize("labels", [("-ve", "+ve"), ("-1", "1"), ("'a", "=b"), ("@x", "y")])
def test_class_labels_survive_csv(read, labels):
    table = read("a,b,kind\n0.5,1.5,{}\n1.5,2.5,{}\n".format(*labels))
    again = read(to_csv(table))
    assert again.classes and again.output_names == labels


PIECES = [
    *'01x-,;|\t \n\n\n"#%~a2²٣.\0',
    "1.5",
    "1e999",
    "true",
    ".i 2\n",
    ".o 1\n",
    ".type fr\n",
    ".ilb",
    "B[3..0]",
    "D:1",
    *"()&!='",
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text(max_size=40),
    st.sampled_from(["", CLEAN, ".i 2\n.o 1\n"]),
)
def test_no_text_raises_anything_but_our_error(text, start):
    for name in ("t.csv", "t.pla"):
        Path(name).write_text(start + text, encoding="utf-8")
        for reader, source in product((read_table, gatebrain.read_circuit), (name, text)):
            try:
                assert reader(source).name
            except GatebrainError as error:
                assert str(error)


def test_the_awkward_samples(samples):
    assert read_table(samples / "pla/opa.pla").targets.shape == (2**17, 69)
    assert rows(read_table(samples / "pla/mytest.pla")) == {
        "00": "1",
        "11": "1",
        "01": "-",
        "10": "0",
    }
    assert read_table(samples / "tables/iris.data").size == "4 inputs, 3 classes, 150 rows"
    with pytest.raises(GatebrainError, match="too few"):
        read_table(samples / "pla/newxcpla1.pla")
    assert read_table(samples / "tables/student_adder3.csv").size == "7 inputs, 4 outputs, 128 rows"


def test_every_small_sample_is_learned_on_twenty_seeds(samples):
    names = "5xp1 9sym bw con1 inc misex1 mytest rd53 wim xor5"
    paths = [samples / "pla" / f"{name}.pla" for name in names.split()]
    for path in [*paths, *samples.glob("tables/*.txt"), *samples.glob("tables/*.csv")]:
        table = read_table(path, outputs=4 if "adder3" in path.name else None)
        assert all(gatebrain.train(table, seed=seed).learned for seed in range(20)), path


@pytest.mark.parametrize("name", ["amd", "t481", "alu4"])
def test_the_large_samples_are_learned(samples, name):
    brain = gatebrain.train(samples / "pla" / f"{name}.pla")
    assert np.array_equal(brain.predict(brain.table.inputs) > 0.5, brain.table.targets)


@pytest.mark.parametrize("name", ["random:20:256", "random:20:33", "random:18:129"])
def test_too_many_rows_times_outputs_are_refused(name):
    with pytest.raises(GatebrainError, match="outputs is past the limit of 33,554,432"):
        read_table(name)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ful-adder", "Did you mean full-adder"),
        ("missing+1.csv", "no file missing"),
        ("parity:99", "limit"),
        ("parity:0", "parity:4"),
    ],
)
def test_bad_names(text, message):
    with pytest.raises(GatebrainError, match=message):
        read_table(text)
