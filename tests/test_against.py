from pathlib import Path

import pytest
from conftest import as_json, write
from driver import opened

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
    passed = as_json(run("circuit", "Add.hdl", "--against", name, "--json"))
    assert passed["rows"] + passed["blank_rows"] == 3 and not passed["unchecked"]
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
    assert "row 2 of X.cmp" in text and "(line 3)" in text and "out: wanted 0, got 1" in text
    assert text.startswith("The design passes: on ideal gates, X matches all 2 rows")
    assert "The brain is at fault" in text and "out (X.hdl, line 2), whose XOR of 1 and 1" in text
    text = run("circuit", "X.hdl", "--against", "Y.cmp", status=1).stdout
    assert "The design is wrong: even on ideal gates, X fails row 2" in text and "brain" not in text
    text = run("circuit", "X.hdl", "--against", "Y.cmp", "--brain", "half", status=1).stdout
    assert "differs from ideal gates at row 1" in text and "ideal gates, X fails row 2" in text
    # This brain's XOR is an OR, which happens to hide the circuit's mistake.
    assert (
        "The design is wrong"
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


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("t.cmp", "|a|b|out|\n|0|0|*|\n|1|1|x|"),
        ("t.csv", "a,b,out\n0,0,x\n1,1,x"),
        ("t.cmp", "|time|a|b|out|\n|0+|0|0|*|\n|1|1|1|*|"),
        ("t.csv", "a,b,|,out,other\n0,x,|,x,1\n1,x,|,x,0"),
    ],
)
def test_a_table_that_compares_nothing_is_refused(run, name, table):
    write(X_hdl=XOR)
    Path(name).write_text(table)
    assert "would test nothing" in run("circuit", "X.hdl", "--against", name, status=2).stderr


def test_what_is_never_compared_is_not_counted_as_matched(run):
    write(
        Add_hdl=ADD,
        t_cmp="|a|b|sum|\n|1|1|x010|\n|2|2|****|\n|0|0|x000|",
        t_csv="A,B,S,C\n1,1,0,x",
    )
    result = as_json(run("circuit", "Add.hdl", "--against", "t.cmp", "--json"))
    assert (result["rows"], result["blank_rows"], result["unchecked"]) == (2, 1, ["sum3"])
    text = run("circuit", "Add.hdl", "--against", "t.cmp").stdout
    assert "matches 2 rows" in text and "nothing is compared in 1 more" in text
    text = run("circuit", "half-adder", "--against", "t.csv").stdout
    assert "only partly tested" in text and "Never compared: C." in text and "passes" not in text


@pytest.mark.parametrize("error", ["#N/A", "#DIV/0!", "#NAME?"])
def test_a_spreadsheets_error_is_not_dropped_as_a_comment(run, error):
    write(X_hdl=XOR, t_csv=f"a,b,out\n{error},0,1\n1,1,0")
    assert "line 2" in run("circuit", "X.hdl", "--against", "t.csv", status=2).stderr


def test_no_table_that_is_named_is_dropped(run):
    assert "only once" in run("circuit", "y=a^b", *("--against", "xor") * 2, status=2).stderr
    assert "Name the circuit" in run("circuit", "--against", "xor", status=2).stderr


def test_agreeing_with_ideal_gates_does_not_praise_a_wrong_design(run):
    text = run("circuit", "S = A & !A; C = B & !B", "--check").stdout
    assert text.startswith("The brain agrees with ideal gates on all 4 inputs")
    assert "design itself is right is not tested" in text


async def test_the_app_keeps_the_two_questions_apart_and_reads_the_file_afresh(brain):
    brain.save("b")
    write(X_hdl=XOR.replace("Xor", "Or"))
    async with opened(brain="b") as user:
        await user.press("6 c")
        await user.type("X.hdl", "Its truth table")
        await user.press("v", "is not tested", "Press W")
        write(X_cmp="|a|b|out|\n|0|1|1|\n|1|1|0|\n")
        await user.press("v", "wanted 0, got 1", "The design is wrong", "design 1/2")
        write(X_hdl=XOR)
        await user.press("v", "The design passes", "The brain agrees", "design 2/2")
        assert "fails" not in user.text
        write(X_hdl=XOR[:-1])
        await user.press("v", "X.hdl, line 2")
        assert "passes" not in user.text


def test_a_table_whose_clocks_are_in_its_script_gives_no_verdict_without_it(run):
    write(
        Keep_hdl="CHIP Keep { IN in; OUT out; PARTS: DFF(in=in, out=out); }",
        Keep_cmp="|in|out|\n|1|0|\n|1|0|\n|1|1|\n",
        Keep_tst="load Keep.hdl, compare-to Keep.cmp, output-list in%B1.1.1 out%B1.1.1;"
        "set in 1, eval, output; tick, output; tock, output;",
    )
    assert "Keep.tst" in run("circuit", "Keep.hdl", "--against", "Keep.cmp", status=2).stderr
    run("circuit", "Keep.tst")
