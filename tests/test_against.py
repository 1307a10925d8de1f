from pathlib import Path

import pytest
from conftest import as_json, write

XOR = "CHIP X { IN a, b; OUT out; PARTS:\nXor(a=a, b=b, out=out); }"
ADD = "CHIP Add { IN a[4], b[4]; OUT sum[4]; PARTS: Add16(a[0..3]=a, b[0..3]=b, out[0..3]=sum); }"
BIT = "CHIP Keep { IN in, load; OUT out; PARTS: Bit(in=in, load=load, out=out); }"


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("t.cmp", "|  a  |  b  | su |\n|0011|   -1|   2|\n|   7|0001|1000|\n|0|0|****|"),
        ("t.csv", "Sum,B,A\n2,15,3\n8,1,0x7\nx,0,0"),
        ("t.csv", "My tests\n\na;b;sum;remark\n3;15;2;wraps\n7;1;8;\n0;0;0;zero"),
        ("t.md", "Some, words.\n\n|a|b|sum|\n|-|-|-|\n|3|15|2|\n|7|1|8|\n|0|0|0|\n\nThe end."),
        ("t.txt", "# vectors\na[4] b[4] sum[4]\n0011 1111 0010\n7 1 8\n0 0 0"),
        ("t.txt", "a[3..0] b[3..0] | sum[3..0]\n3 f | 2\n011x 0000 | 011x"),
    ],
)
def test_tables_as_people_write_them(run, name, table):
    write(Add_hdl=ADD)
    Path(name).write_text(table)
    assert "matches all 3 rows" in run("circuit", "Add.hdl", "--against", name).stdout
    write(Add_hdl=ADD.replace("Add16", "Or16"))
    wrong = as_json(run("circuit", "Add.hdl", "--against", name, "--json", status=1))["wrong"]
    assert (wrong["inputs"], wrong["wanted"], wrong["got"]) == (
        {"a": 3, "b": 15},
        {"sum": 2},
        {"sum": 15},
    )


def test_built_in_tables_expressions_and_rows_that_stand_for_several(run):
    write(
        X_hdl=XOR,
        t_csv="a,b,out\n0,0,0\n1,x,1\n0,1,1",
        t_pla=".i 2\n.o 1\n.ilb b a\n.ob out\n10 1\n01 1\n",
    )
    for table in ("xor", "out = b & !a | a & !b", "t.pla"):
        assert "matches all 4 rows" in run("circuit", "X.hdl", "--against", table).stdout
    assert "With a=1,b=1" in run("circuit", "X.hdl", "--against", "t.csv", status=1).stdout
    run("circuit", "full-adder", "--against", "full-adder")


def test_the_blame_falls_on_the_circuit_or_on_one_gate(run, half_trained):
    half_trained.save("half")
    write(X_hdl=XOR, X_cmp="|a|b|out|\n|0|1|1|\n|1|1|0|\n", Y_cmp="|a|b|out|\n|1|1|0|\n|0|0|1|\n")
    text = run("circuit", "X.hdl", "--against", "X.cmp", "--brain", "half", status=1).stdout
    assert "row 2 of X.cmp (line 3)" in text and "out: wanted 0, got 1" in text
    assert "The brain is at fault" in text and "out (X.hdl, line 2), whose XOR of 1 and 1" in text
    text = run("circuit", "X.hdl", "--against", "Y.cmp", status=1).stdout
    assert "row 2" in text and "wrong even on ideal gates" in text
    text = run("circuit", "X.hdl", "--against", "Y.cmp", "--brain", "half", status=1).stdout
    assert "row 1" in text and "even ideal gates fail row 2" in text
    # This brain's XOR is an OR, which happens to hide the circuit's mistake.
    assert (
        "ideal gates"
        in run("circuit", "X.hdl", "--against", "or", "--brain", "half", status=1).stdout
    )


def test_flip_flops_sample_at_a_plus_and_show_it_at_the_next_number(run):
    rows = "|time|in|load|out|\n|0+|1|1|0|\n|1|0|1|1|\n|1|0|0|1|\n"
    rows += "|1+|0|0|1|\n|2|0|1|1|\n|2+|0|1|1|\n|3+|1|0|{}|"
    write(Keep_hdl=BIT, good_cmp=rows.format(0), bad_cmp=rows.format(1))
    run("circuit", "Keep.hdl", "--against", "good.cmp")
    assert (
        "(line 8, time 3+)" in run("circuit", "Keep.hdl", "--against", "bad.cmp", status=1).stdout
    )


def test_without_times_each_row_is_a_clock(run, half_trained):
    half_trained.save("half")
    write(t_csv="EN,Q\n" + "".join(f"1,{n % 16}\n" for n in range(5000)))
    assert "5,000 rows" in run("circuit", "counter", "--against", "t.csv").stdout
    result = as_json(
        run("circuit", "counter", "--against", "t.csv", "--brain", "half", "--json", status=1)
    )
    wrong = result["wrong"]
    assert (wrong["row"], wrong["got"], wrong["fault"]["gate"]) == (3, {"Q": 3}, "XOR")


def test_a_latch_is_checked_row_after_row(run):
    write(t_csv="S,R,Q\n1,0,1\n0,0,1\n0,1,0\n0,0,0")
    assert "no column for 'Qn'" in run("circuit", "sr-latch", "--against", "t.csv").stderr


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("|in|out|\n|0|0|", "no column for the input 'load'"),
        ("|in|load|uot|\n|0|0|0|", "the column 'uot' is no pin"),
        ("|in|load|\n|0|0|", "no column for any output"),
        ("|in|in|load|out|\n|0|0|0|0|", "two columns for 'in'"),
        ("|clk|in|load|out|\n|0|0|0|0|", "leave the clock's column out"),
        ("|in|load|out|\n|0|0|0|\n|2|0|0|", "line 3: 'in' has 1 bit, which cannot be '2'"),
        ("|in|load|out|\n|*|0|0|", "line 2: the input 'in' needs a value"),
        ("|time|in|load|out|\n|3|0|0|0|\n|2|0|0|0|", "line 3: the time '2' does not follow 3"),
        ("|in|load|out|\n|0|0|0|\n|0|0|0|\n|0|0|", "line 4: 'out' has 1 bit"),
    ],
)
def test_tables_that_do_not_fit(run, table, message):
    write(Keep_hdl=BIT, t_cmp=table)
    assert message in run("circuit", "Keep.hdl", "--against", "t.cmp", status=2).stderr
