"""From a question as typed, such as `xor 1 0`, to a row of inputs, and back."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from gatebrain.errors import GatebrainError, counted, quoted, shortened, unknown
from gatebrain.tables.gates import GATE_NAMES, GATES, Gate, gate_named, is_six_gates
from gatebrain.tables.reader.words import BIT_WORDS
from gatebrain.tables.table import MAX_NUMBER, Array, InputField, Table, fold, is_bit, numbered


def parse_question(table: Table, question: Sequence[Any]) -> Array:
    """Takes the inputs one by one, as a string of bits, or as NAME=VALUE, in any mix of types."""
    parts = [str(item) for part in question for item in np.ravel(np.array(part, object)).tolist()]
    fields, gates = table.fields, is_six_gates(table)
    words = _words(parts, table)
    if words and words[0].isalpha() and words[0].lower() not in BIT_WORDS and table.is_logic:
        if gates:
            words[:1] = map(str, gate_named(words[0]).bits)
        elif words[0].lower() == table.name and table.name in GATE_NAMES:
            del words[0]
        else:
            raise GatebrainError(f"This brain's table is {table.name}. {_usage(table, gates)}")
    if words and all("=" in word for word in words):
        words = _by_name(words, [field.name for field in fields])
    if table.is_logic and len(words) < len(fields):
        words = [bit for w in words for bit in (w if re.fullmatch("[01]+", w) else [w])]
    if len(words) != len(fields):
        raise GatebrainError(_usage(table, gates))
    row: list[float] = []
    for word, field in zip(words, fields):
        if field.words:
            row += _one_hot(word, field)
        else:
            row.append(_value(word, field.name, table.bit_columns[field.start]))
    return np.array(row)


def _words(parts: list[str], table: Table) -> list[str]:
    """Names and words may hold spaces, if they come one by one or are parted by commas."""
    text = " ".join(parts)
    for pieces in (parts, text.split(",")):
        has_spaces = table.categories or all("=" in piece for piece in pieces)
        if has_spaces and len(pieces) == len(table.fields):
            return [piece.strip(" ,") for piece in pieces]
    return re.findall(r"[^\s,]+", text)


def _usage(table: Table, gates: bool) -> str:
    if gates:
        return "Give a gate, then A and B, such as: xor 1 0."
    names = shortened(" ".join(field.name for field in table.fields), 200)
    return f"Give {counted(len(table.fields), 'input')}: {names}."


def _by_name(words: list[str], names: list[str]) -> list[str]:
    given = {}
    for word in words:
        name, _, value = (piece.strip() for piece in word.rpartition("="))
        matches = [n for n in names if n == name] or [n for n in names if n.lower() == name.lower()]
        if len(matches) != 1:
            raise unknown("input", name, names)
        given[matches[0]] = value
    return [given[name] for name in names] if len(given) == len(words) == len(names) else []


def _one_hot(word: str, field: InputField) -> list[float]:
    matches = [float(fold(known) == fold(word)) for known in field.words]
    if sum(matches) != 1:
        raise unknown(field.name, word, field.words)
    return matches


def _value(word: str, name: str, is_a_bit: bool) -> float:
    try:
        value = float(BIT_WORDS.get(word.lower(), word) if is_a_bit else word)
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
    values = [cell if isinstance(cell, str) else f"{cell:g}" for cell in table.cells(row)]
    if is_six_gates(table) and (gate := gate_of(row)):
        return " ".join([gate.label, *values[3:]])
    if len(row) > 4 and table.is_logic and is_bit(np.asarray(row)).all():
        return "".join(values)
    return (", " if any(" " in value for value in values) else " ").join(values)


def columns_asked(table: Table, frame: Any) -> Array:
    """A DataFrame's columns in the table's order. Those that were never named go by position."""
    titles = list(frame.columns)
    for names in ([field.name for field in table.fields], table.input_names):
        for spelling in (str, fold):
            places = {spelling(str(title)): title for title in titles}
            if len(places) == len(titles) and all(spelling(name) in places for name in names):
                columns = [np.asarray(frame[places[spelling(name)]]) for name in names]
                has_words = any(column.dtype.kind not in "biuf" for column in columns)
                return np.array(columns, object if has_words else float).T
    names = [field.name for field in table.fields]
    if tuple(names) == numbered("in", len(names)) or not any(isinstance(t, str) for t in titles):
        return np.asarray(frame)
    raise GatebrainError(
        f"The DataFrame needs the columns {shortened(', '.join(names), 200)}, once each."
    )
