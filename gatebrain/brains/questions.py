"""From a question as typed, such as `xor 1 0`, to a row of inputs, and back."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from gatebrain.errors import GatebrainError, counted, quoted, shortened, unknown
from gatebrain.tables.gates import GATE_NAMES, GATES, Gate, gate_named, is_six_gates
from gatebrain.tables.table import MAX_NUMBER, Array, Table, is_bit

_TRUTH = {"true": "1", "t": "1", "false": "0", "f": "0"}


def parse_question(table: Table, question: Sequence[Any]) -> Array:
    """Takes the inputs one by one, as a string of bits, or as NAME=VALUE, in any mix of types."""
    parts = [item for part in question for item in np.ravel(np.array(part, object)).tolist()]
    words = re.findall(r"[^\s,]+", " ".join(map(str, parts)))
    names, gates = table.input_names, is_six_gates(table)
    if words and words[0].isalpha() and words[0].lower() not in _TRUTH:
        if gates:
            words[:1] = map(str, gate_named(words[0]).bits)
        elif words[0].lower() == table.name and table.name in GATE_NAMES:
            del words[0]
        else:
            raise GatebrainError(f"This brain's table is {table.name}. {_usage(table, gates)}")
    if words and all("=" in word for word in words):
        words = _by_name(words, names)
    if table.is_logic and len(words) < len(names):
        words = [bit for w in words for bit in (w if re.fullmatch("[01]+", w) else [w])]
    if len(words) != len(names):
        raise GatebrainError(_usage(table, gates))
    return np.array([_value(*item) for item in zip(words, names, table.bit_columns)])


def _usage(table: Table, gates: bool) -> str:
    if gates:
        return "Give a gate, then A and B, such as: xor 1 0."
    names = shortened(" ".join(table.input_names), 200)
    return f"Give {counted(len(table.input_names), 'input')}: {names}."


def _by_name(words: list[str], names: tuple[str, ...]) -> list[str]:
    given = {}
    for word in words:
        name, _, value = word.rpartition("=")
        matches = [n for n in names if n == name] or [n for n in names if n.lower() == name.lower()]
        if len(matches) != 1:
            raise unknown("input", name, names)
        given[matches[0]] = value
    return [given[name] for name in names] if len(given) == len(words) == len(names) else []


def _value(word: str, name: str, is_a_bit: bool) -> float:
    try:
        value = float(_TRUTH.get(word.lower(), word))
    except ValueError:
        value = float("nan")
    if is_a_bit and not 0 <= value <= 1:
        raise GatebrainError(f"{name} must be 0, 1 or a number between them, not {quoted(word)}.")
    if not abs(value) <= MAX_NUMBER:
        raise GatebrainError(f"{name} must be a finite number, not {quoted(word)}.")
    return value


def gate_of(row: Sequence[float] | Array) -> Gate | None:
    """The gate that a row of the six-gate table asks for. Opcodes 110 and 111 have none."""
    return next((gate for gate in GATES if gate.bits == tuple(row[:3])), None)


def row_text(table: Table, row: Sequence[float] | Array) -> str:
    """A row as a user would ask it."""
    values = [f"{value:g}" for value in row]
    if is_six_gates(table) and (gate := gate_of(row)):
        return " ".join([gate.label, *values[3:]])
    return ("" if len(row) > 4 and is_bit(np.asarray(row)).all() else " ").join(values)
