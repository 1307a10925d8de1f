"""The tables that come with gatebrain."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gatebrain.errors import GatebrainError, quoted
from gatebrain.recipe import TableSource
from gatebrain.tables import points
from gatebrain.tables.gates import GATES, Gate, six_gates
from gatebrain.tables.table import Array, Table, check_size, every_row, numbered, to_bits

_SEGMENTS = "abcdef bc abdeg abcdg bcfg acdfg acdefg abc abcdefg abcdfg".split()  # noqa: SIM905
_WHOLE, _DECIMAL = "[0-9]{1,9}", r"[0-9]{1,9}\.?[0-9]{0,9}|\.[0-9]{1,9}"
FRESH_POINTS = 10_000
_FRESH_SEED = 10**9  # a digit longer than any that a table's name may have
_IRIS = Path(__file__).with_name("iris.csv")


class BuiltinTable(NamedTuple):
    """A table that comes with gatebrain."""

    make: Callable[..., Table]
    about: str
    numbers: tuple[float, ...] = ()  # defaults for what may follow the name, as in parity:8
    counts_inputs: bool = True  # the first number does, so the rows are 2 to that power


def _logic(name: str, inputs: Sequence[str], outputs: Sequence[str], targets: Array) -> Table:
    rows = every_row(len(inputs))
    return Table(name, tuple(inputs), tuple(outputs), rows, targets.reshape(len(rows), -1))


def _ones(inputs: int) -> Array:
    """How many inputs are 1, for each row."""
    return np.asarray(np.bitwise_count(np.arange(2**inputs)))


def _gate(gate: Gate) -> Table:
    return _logic(gate.name, "AB", ["out"], np.array(gate.truth))


def _adder(name: str, inputs: Sequence[str], outputs: Sequence[str]) -> Table:
    return _logic(name, inputs, outputs, to_bits(_ones(len(inputs)), 2)[:, ::-1])


def _multiplexer() -> Table:
    select, a, b = every_row(3).T
    return _logic("multiplexer", "SAB", ["out"], np.where(select, b, a))


def _majority(inputs: int) -> Table:
    return _logic(f"majority:{inputs}", numbered("in", inputs), ["out"], _ones(inputs) > inputs / 2)


def _parity(inputs: int) -> Table:
    return _logic(f"parity:{inputs}", numbered("in", inputs), ["odd"], _ones(inputs) % 2)


def _seven_segment() -> Table:
    targets = np.full((16, 7), np.nan)
    targets[:10] = [[segment in lit for segment in "abcdefg"] for lit in _SEGMENTS]
    return _logic("seven-segment", ["D3", "D2", "D1", "D0"], "abcdefg", targets)


def _all_functions() -> Table:
    """The opcode's four bits are the function's answers for A B = 00, 01, 10 and 11."""
    names = ["op3", "op2", "op1", "op0", "A", "B"]
    return _logic("all-functions", names, ["out"], every_row(4))


def _random(inputs: int, outputs: int, seed: int) -> Table:
    check_size("random", 2**inputs, inputs, outputs)
    targets = np.random.default_rng(seed).integers(0, 2, (2**inputs, outputs), np.uint8)
    name = f"random:{inputs}:{outputs}:{seed}"
    return _logic(name, numbered("in", inputs), numbered("out", outputs), targets)


def _iris() -> Table:
    header, *rows = (
        line.split(",") for line in _IRIS.read_text("utf-8").splitlines() if line[:1] != "#"
    )
    species = [row.pop() for row in rows]
    names = tuple(dict.fromkeys(species))
    targets = np.equal.outer(species, names)
    return Table("iris", tuple(header[:-1]), names, np.array(rows, float), targets, classes=True)


def _points(pattern: points.Pattern, about: str, count: int, noise: float) -> BuiltinTable:
    about = f"{about}: {pattern.__name__}:POINTS:NOISE:SEED"
    return BuiltinTable(partial(points.points_table, pattern), about, (count, noise, 0), False)


BUILTINS = {
    "gates": BuiltinTable(six_gates, "the six gates, chosen by a 3-bit opcode"),
    **{gate.name: BuiltinTable(partial(_gate, gate), f"{gate.label} alone") for gate in GATES},
    "half-adder": BuiltinTable(partial(_adder, "half-adder", "AB", "SC"), "adds two bits"),
    "full-adder": BuiltinTable(
        partial(_adder, "full-adder", ["A", "B", "Cin"], ["S", "Cout"]), "adds three bits"
    ),
    "multiplexer": BuiltinTable(_multiplexer, "A when S is 0, B when S is 1"),
    "majority": BuiltinTable(_majority, "are most of N inputs 1?", (3,)),
    "parity": BuiltinTable(_parity, "is an odd number of N inputs 1?", (4,)),
    "seven-segment": BuiltinTable(_seven_segment, "the bars that draw each digit"),
    "all-functions": BuiltinTable(_all_functions, "all 16 functions of A and B, by opcode"),
    "random": BuiltinTable(_random, "coin tosses: random:INPUTS:OUTPUTS:SEED", (6, 1, 0)),
    "iris": BuiltinTable(_iris, "Fisher's 150 flowers (UCI, via scikit-learn)"),
    "circle": _points(points.circle, "a disc in a ring", 200, 0.03),
    "spiral": _points(points.spiral, "two wound arms", 300, 0.02),
    "moons": _points(points.moons, "two half circles", 200, 0.06),
    "blobs": _points(points.blobs, "three classes", 150, 0.08),
    "quadrants": _points(points.quadrants, "XOR, as points", 200, 0.02),
    "wave": _points(points.wave, "a height to follow", 300, 0.03),
}
_OTHER_NAMES = {"six-gates": "gates", "nxor": "xnor", "mux": "multiplexer"}


def builtin_table(text: str) -> Table | None:
    """The built-in table that `text` names, if it names one."""
    name, *given = re.sub("[_ ]", "-", text.strip().lower()).split(":")
    builtin = BUILTINS.get(_OTHER_NAMES.get(name, name))
    if builtin is None:
        return None
    numbers = _numbers(given, builtin.numbers)
    if numbers is None:
        example = ":".join(map(str, [name, *builtin.numbers]))
        raise GatebrainError(f"{quoted(text)} is not a table. Write it like {example}.")
    if given and builtin.counts_inputs:
        check_size(text, 2 ** min(numbers[0], 64), numbers[0])
    table = builtin.make(*numbers)
    return table if table.source else replace(table, source=TableSource(table.name))


def point_numbers(table: Table) -> tuple[float, ...] | None:
    """Its count, noise and seed, if `table` is a built-in table of points."""
    if table.source != TableSource(table.name):
        return None
    name, *numbers = table.name.split(":")
    if name not in BUILTINS or BUILTINS[name].counts_inputs:
        return None
    return tuple(map(float, numbers))


def fresh_points(table: Table) -> Table | None:
    """More points of the same pattern and noise, if `table` is a built-in table of points."""
    if (numbers := point_numbers(table)) is None:
        return None
    return BUILTINS[table.name.split(":")[0]].make(FRESH_POINTS, numbers[1], _FRESH_SEED)


def _numbers(words: list[str], defaults: tuple[float, ...]) -> list[Any] | None:
    """Each word read as its default's type, or None if one cannot be. A blank keeps the default."""
    if len(words) > len(defaults) or words[-1:] == [""]:
        return None
    numbers = list(defaults)
    for place, (word, default) in enumerate(zip(words, defaults)):
        is_whole = isinstance(default, int)
        if re.fullmatch(_WHOLE if is_whole else _DECIMAL, word):
            numbers[place] = int(word) if is_whole else float(word)
        elif word:
            return None
        if is_whole and default > 0 and numbers[place] == 0:  # a count, not a seed
            return None
    return numbers
