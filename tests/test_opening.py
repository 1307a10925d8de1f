from pathlib import Path

import pytest
from conftest import write
from driver import Driver

from gatebrain import GatebrainError
from gatebrain.app.main import Gatebrain, open_session
from gatebrain.app.opening import kind_of, put_on_workbench


def test_kinds():
    write(b_json="{}", t_csv="a,y", t_cmp="|a|", c_V="x", p_prog="halt")
    write(l_toml="[[step]]", r_toml="hidden = 3")
    kinds = {"b.json": "brain", "t.csv": "table", "t.cmp": "table", "l.toml": "lesson"}
    kinds |= {"r.toml": "recipe"} | dict.fromkeys(["c.V", "p.prog", "New.hdl"], "circuit")
    assert {name: kind_of(Path(name)) for name in kinds} == kinds


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("no.csv", "There is no file no.csv"),
        (".", "is a folder"),
        ("bad.toml", "not a lesson or a recipe"),
        ("t.csv --table xor", "leave out --table"),
        ("New.hdl --lesson 1", "leave out --lesson"),
    ],
)
def test_bad_arguments(run, arguments, message):
    write(bad_toml="= =", t_csv="a,y")
    assert message in run("app", *arguments.split(), status=2).output


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Bad.hdl", "Bad.hdl, line 1"),
        ("no/New.hdl", "there is no folder"),
        ("two words.hdl", "two words"),
        ("c.circ", "Logisim"),
    ],
)
def test_bad_circuits(name, message):
    write(Bad_hdl="CHIP Bad { IN", c_circ="<project/>")
    with pytest.raises(GatebrainError, match=message):
        put_on_workbench(Path(name), open_session())


@pytest.mark.parametrize(
    ("name", "shown"), [("New.hdl", "Press a to add its inputs"), ("my own.prog", "0 set A 42")]
)
async def test_a_circuit_opens_on_circuits(name, shown):
    Path("my own.prog").write_text("set A 42")
    put_on_workbench(Path(name), session := open_session())
    async with Gatebrain(session).run_test() as pilot:
        user = Driver(pilot)
        await user.sees(shown)
        await user.press("escape", "Query gates")
    assert not Path("New.hdl").exists()
