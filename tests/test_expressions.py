import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gatebrain import GatebrainError, read_circuit, read_table
from gatebrain.tables.spelling import is_expression, looks_like_file_name


def majority(a, b, c):
    return a + b + c > 1


def column(table):
    return "".join("-" if np.isnan(value) else str(int(value)) for value in table.targets[:, -1])


def truth(rule, inputs):
    return "".join(str(int(rule(*row))) for row in product((0, 1), repeat=inputs))


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("a & !b | c", lambda a, b, c: (a and not b) or c),
        ("a and not b OR c", lambda a, b, c: (a and not b) or c),
        ("a*b' + c", lambda a, b, c: (a and not b) or c),
        ("¬a ∧ b ⊕ c", lambda a, b, c: (not a and b) != c),
        ("a | b ^ c & a", lambda a, b, c: a or b != (c and a)),
        ("(a nand b) xnor c''", lambda a, b, c: (not (a and b)) == c),
        ("y = ~(android || order) && notes && 1", lambda a, b, c: not (a or b) and c),
        ("(" * 1000 + "a nor b" + ")" * 1000 + " | c & false", lambda a, b, c: not (a or b)),
        ("!" * 5001 + "a" + " ^ b ^ c" * 2001, lambda a, b, c: (a + b + c + 1) % 2),
        ("a'b + " * 8000 + "bc", lambda a, b, c: b and (c or not a)),
        (r"a /\ b \/ c", lambda a, b, c: (a and b) or c),
        ("a | b -> c", lambda a, b, c: (a or b) <= c),
        ("a → b => c", lambda a, b, c: a <= (b <= c)),
        ("a -> b <-> c", lambda a, b, c: (a <= b) == c),
        ("a | b ↔ c <=> 1", lambda a, b, c: (a or b) == c),
    ],
    ids=range(15),
)
def test_operators(text, rule):
    assert column(read_table(text)) == truth(rule, 3)


@pytest.mark.parametrize(
    ("text", "names", "rule"),
    [
        ("Cout = AB + BC + AC", "A B C", majority),
        ("Y = PQ + R*(P^Q)", "P Q R", majority),
        ("Cout = AB + Cin(A ^ B)", "A B Cin", majority),
        ("Cout = AB + BCin + ACin", "A B Cin", majority),
        ("s = a^b^cin; cout = ab + acin + bcin", "a b cin", majority),
        ("P = A^B; G = AB; C = G + PCin", "A B Cin", majority),
        ("P’Q + PQ'", "P Q", lambda p, q: p != q),
        ("A̅B + AB̅", "A B", lambda a, b: a != b),
        ("ĀB + AB̄", "A B", lambda a, b: a != b),
        ("(P+Q)(P+R)", "P Q R", lambda p, q, r: p or (q and r)),
        ("A B", "A B", lambda a, b: a and b),
        ("x1x2'", "x1 x2", lambda a, b: a and not b),
        ("ab'c", "a b c", lambda a, b, c: a and not b and c),
        ("!AB + A!B", "A B", lambda a, b: a != b),
        ("JQ' + K'Q", "J Q K", lambda j, q, k: not k if q else j),
        ("S'A + SB", "S A B", lambda s, a, b: b if s else a),
        ("EN(A + B)", "EN A B", lambda en, a, b: en and (a or b)),
        ("A'B + CLK", "A B CLK", lambda a, b, clk: a < b or clk),
        ("F(C,B,A) = AB", "C B A", lambda c, b, a: a and b),
        ("F(A,B,AB) = AB", "A B AB", lambda a, b, ab: ab),
        ("output(sel, a, b) = sel'a + selb", "sel a b", lambda s, a, b: b if s else a),
        ("F(A,B) = A^B; G(B,C) = FC", "A B C", lambda a, b, c: a != b and c),
        ("F(P,Q,R) = Σm(3,5-7)", "P Q R", majority),
        ("F(P,Q,R) = ΠM(0,1,2,4)", "P Q R", majority),
        ("F(A) = Σm(1); G = !F", "A", lambda a: not a),
        ("sum(a,b) = Σm()", "a b", lambda a, b: 0),
    ],
)
def test_textbook_notation_as_a_table_and_as_a_circuit(text, names, rule):
    table, circuit = read_table(text), read_circuit(text)
    assert table.input_names == circuit.inputs == tuple(names.split())
    assert column(table) == truth(rule, len(table.input_names))
    assert np.array_equal(circuit.run(None, table.inputs), table.targets)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("y = sel & data | en", "sel data en"),
        ("alarm = smoke + heat", "smoke heat"),
        ("EN & CLK", "EN CLK"),
        ("CLK + RST", "CLK RST"),
        ("RAIN + WIND'", "RAIN WIND"),
        ("A ^ B ^ Cin", "A B Cin"),
        ("tea | eat", "tea eat"),
        ("SensorA + SensorB", "SensorA SensorB"),
        ("q = qa + qb; r = !q", "qa qb"),
        ("ab = a & b; y = ab | carry_in", "a b carry_in"),
        ("Σ = d[1] ^ x10", "d[1] x10"),
    ],
)
def test_whole_words_stay_names(text, names):
    table = read_table(text)
    assert (table.input_names, table.notes) == (tuple(names.split()), ())


def test_a_note_says_what_was_split():
    assert read_table("AB + BC").notes == ("Words are split into products: AB as A*B, BC as B*C.",)


@pytest.mark.parametrize(
    ("text", "as_product", "as_name"),
    [
        ("Y = AB + C", "A B C", "AB C"),
        ("Y = AB", "A B", "AB"),
        ("AX + BY", "A X B Y", "AX BY"),
        ("ab & c", "a b c", "ab c"),
        ("sel'a + selb", "sel a b", "sel a selb"),
        ("# two\ny := AB + C # one\n\nz = y | door\n", "A B C door", "AB C door"),
        ("AB + C; !C", "A B C", "AB C"),
    ],
)
def test_a_doubt_is_a_question_whose_answers_both_parse(text, as_product, as_name):
    with pytest.raises(GatebrainError, match="may be one name") as question:
        read_table(text)
    spellings = [line.partition("write:")[2] for line in str(question.value).split("\n")[-2:]]
    assert [" ".join(read_table(s).input_names) for s in spellings] == [as_product, as_name]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Y(P,Q,R) = Σm(1,4,6) + d(7)", "0100101-"),
        ("Y(P,Q,R) = sum m(1, 4, 6), d(7)", "0100101-"),
        ("∑(1,4,6) + Σd(7)", "0100101-"),
        ("Y = ΠM(0,2,3,5) · D(7)", "0100101-"),
        ("Y = prod M(0,2-3,5) D(7)", "0100101-"),
        ("∏M(1)", "10"),
        ("Y(a,b,c) = m(1)", "01000000"),
        ("F(a,b) = ab; G(b) = Σm() + d(1)", "0-0-"),
    ],
)
def test_lists_of_rows(text, expected):
    assert column(read_table(text)) == expected


def test_made_up_inputs_get_a_note_and_avoid_the_outputs():
    table = read_table("B = Σm(5)")
    assert table.input_names == ("A", "C", "D") and "3 inputs" in table.notes[0]


@given(st.sets(st.integers(0, 15), min_size=1), st.sampled_from(["ABCD", "wxyz", "PQRS"]))
def test_a_sum_of_minterms_is_its_list_of_rows(rows, names):
    terms = [
        "".join(name + "'" * (bit == "0") for name, bit in zip(names, f"{row:04b}")) for row in rows
    ]
    expected = "".join(str(int(row in rows)) for row in range(16))
    head = f"Y({','.join(names)}) = "
    assert column(read_table(head + " + ".join(terms))) == expected
    assert column(read_table(f"{head}Σm({','.join(map(str, rows))})")) == expected
    if rows != {15}:  # ABCD alone is a question
        assert column(read_table("Y = " + " + ".join(terms))) == expected


def test_named_outputs_may_use_earlier_ones():
    table = read_table("s = b ^ a; c = a & !s")
    assert (table.input_names, table.output_names) == (("b", "a"), ("s", "c"))
    assert np.array_equal(table.targets, read_table("half-adder").targets)


BAD = [
    ("a & $b", r"character 5: '\$'.*\n  a & \$b\n      \^"),
    ("a 1 | c", "character 3: an operator"),
    ("a & (b", r"\) is missing"),
    ("a = a & b", "already an input"),
    ("(" * 1001 + "a" + ")" * 1001 + "&b", "limit of 1,000"),
    ("&".join(f"v{n}" for n in range(40)), "limit of 1,048,576"),
    ("a+" * 250_001, "limit of 500,000"),
    ("ful-adder", "Did you mean full-adder"),
    ("missing+1.csv", "no file missing"),
    ("p v q", "character 3: 'v' is not an operator"),
    ("y = a adn b", "'adn' is not an operator"),
    ("a(1) & a(0)", r"a\[1\]"),
    ("A̅B̅", "one long bar"),
    ("F(A,B) = AC", "character 10: 'AC' is not one of the inputs"),
    ("F(A) = B; G(B) = B", "'B' is not one of the inputs of 'F'"),
    ("F(a,ab,bc,c) = abc", r"a\*bc or ab\*c"),
    ("F(A,A) = A", "twice"),
    ("F(A+B) = A", "must list the inputs"),
    ("F(A,B) = Σm(1,4)", "character 15: there is no row 4"),
    ("F(A,B) = Σm(1) + d(4)", "there is no row 4"),
    ("Σm(1,a)", "'a' is no row number"),
    ("Σm(1,2", r"\) is missing"),
    ("Σm(01,10)", "binary"),
    ("Σm(1) + d(1)", "both"),
    ("Σm(0-99999999)", "limit of 16,384"),
    ("Σm(9999999999999999999)", "limit"),
    ("a + d(1)", "stands alone"),
    ("F = Σm(1); G = a", "order of the inputs"),
    ("F(A) = Σm(1) + d(0); G = !F", "has don't-cares"),
]


@pytest.mark.parametrize(("text", "message"), BAD, ids=range(len(BAD)))
def test_bad_expressions(text, message):
    with pytest.raises(GatebrainError, match=message):
        read_table(text)


PIECES = [*"ABab1()'+&!=,; \n", "AB", "sel", "F(A,B)=", "Y=", "Σm(", "1,2)", "d(0)", "->", "\u0305"]


@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_no_text_raises_anything_but_our_error(text):
    for reader in (read_table, read_circuit):
        try:
            assert reader(text).name
        except GatebrainError as error:
            assert str(error)


def test_expressions_file_names_and_neither():
    for text in (r"p /\ q", r"p\/q", "Y = AB", "(a)(b)", "A B", "p->q", "Σm(1)", "not a"):
        assert is_expression(text) and not looks_like_file_name(text)
    for text in ("missing+1.csv", "dir/x", r"dir\x", "table (1).xlsx"):
        assert looks_like_file_name(text) and not is_expression(text)
    for text in ("ful-adder", "full adder", "parity:0", "AB"):
        assert not is_expression(text) and not looks_like_file_name(text)


def test_telling_them_apart_loads_no_parser():
    code = "import sys, gatebrain.tables.spelling; sys.exit('lark' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parent.parent)
