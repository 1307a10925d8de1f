import subprocess
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from gatebrain import GatebrainError, read_table
from gatebrain.tables.table import bit_text
from gatebrain.tables.writing import WRITERS


def outputs(table):
    return " ".join(bit_text(table.targets))


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("f", "1 0 0 0"),
        ("fd", "1 - 0 0"),
        ("fr", "1 - 0 -"),
        ("fdr", "1 - 0 -"),
        ("r", "1 1 0 1"),
        ("dr", "1 - 0 1"),
    ],
)
@pytest.mark.parametrize("zero", "03")
def test_types(read, kind, zero, expected):
    cubes = f"0 0|4 # on\n01\n2\n10 {zero}\n11 ~"
    table = read(f"a title\n.i 2\n.o 1\n.type {kind}\n{cubes}\n.e\njunk", "t.pla")
    assert outputs(table) == expected


@pytest.mark.parametrize("cubes", ["01 1 10 1", "01|1|10|1 # both", "011101", "00 0 01 1\n10\n1"])
def test_several_cubes_on_a_line(read, cubes):
    assert outputs(read(f".i 2\n.o 1\n{cubes}\n", "t.pla")) == "0 1 1 0"


@pytest.mark.parametrize(
    ("written", "names"),
    [
        ("a b\n  c", "a b c"),
        ("\na # first\n\n# more\nb\nc # last", "a b c"),
        ("a \\\n b c", "a b c"),
        ("x0\nx1 x2", "x0 x1 x2"),
        ("cs# #b c#1", "cs# #b c#1"),
        ("cs# b c #the inputs", "cs# b c"),
        ("a b c#the inputs", "a b c"),
    ],
)
def test_names_may_wrap_and_hold_a_hash(read, written, names):
    table = read(f".i 3\n.o 2\n.ilb {written}\n.ob y\nz#\n--1 10\n", "t.pla")
    assert (table.input_names, table.output_names) == (tuple(names.split()), ("y", "z#"))
    assert outputs(table) == " ".join(["00", "10"] * 4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (".i 60\n.o 1\n" + "-" * 60 + " 1", "line 3: .* limit of 1,048,576 rows"),
        (".i 2\n.o 999999999", "line 2: .* limit of 256"),
        (".i 20\n.o 1\n" + ("-" * 20 + " 1\n") * 100, "counting overlaps"),
        (".i 2\n.o 1\n.type fr\n0- 1\n-0 0", "lines 4 and 5"),
        (".i 2\n.o 1\n00 1\n0 1\n11 1\n", "line 4: a cube needs"),
        (".i 2\n.o 1\n00 1\n0q 1", "line 4: 'q'"),
        (".i 2\n.o 2\n.ob y\n", "line 3: .ob has too few"),
        (".mv 3 2\n", "line 1: .mv is not supported"),
        (".i 2\n.o 2\n.ob y\n00 11\n", "line 3: .ob has too few"),
        (".i 2\n.o 1\n.ob y z\n", "line 3: .ob has too many"),
        (".i 2\n.o 1\n0011 11\n", "line 3: a cube needs"),
        (".i 2\n.o 1\n00 1 01 1\n10 1 11\n", "line 4: a cube needs"),
        (".i 2\n.o 1\n00 1 0q 1\n", "line 3: 'q'"),
        (".i 2\n.o 1\n.type d\n", "line 3: .type must be"),
    ],
    ids=count(),
)
def test_bad_files(read, text, message):
    with pytest.raises(GatebrainError, match=f"t.pla.*{message}"):
        read(text, "t.pla")


def abc_truths(abc, path):
    subprocess.run(
        [abc, "-q", f"read_pla {path}; strash; &get; &write_truths -x out.txt"], check=True
    )
    lines = Path("out.txt").read_text().split()
    return np.array([np.frombuffer(line[::-1].encode(), np.uint8) - 48 for line in lines]).T


@pytest.mark.parametrize("name", "5xp1 9sym alu4 bw con1 inc misex1 rd53 t481 wim xor5".split())  # noqa: SIM905
def test_pla_samples_agree_with_abc_and_abc_reads_ours(samples, abc, name):
    table = read_table(samples / "pla" / f"{name}.pla")
    Path("ours.pla").write_text(WRITERS["pla"](table))
    order = (table.inputs @ 2 ** np.arange(table.inputs.shape[1])).astype(int)
    cared = ~np.isnan(table.targets)
    for path in (samples / "pla" / f"{name}.pla", "ours.pla"):
        assert np.array_equal(abc_truths(abc, path)[order][cared], table.targets[cared])
