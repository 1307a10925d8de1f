"""Asking a brain a whole file of questions."""

import re
from pathlib import Path

import msgspec
import numpy as np

from gatebrain import files
from gatebrain.brains.brain import Brain
from gatebrain.brains.score import to_answers
from gatebrain.errors import error_at
from gatebrain.tables.gates import GATE_NAMES, gate_named
from gatebrain.tables.grid import read_rows
from gatebrain.tables.spreadsheet import csv_text
from gatebrain.tables.table import Array, bit_text, is_bit, to_numbers
from gatebrain.tables.writing import class_cells


def read_questions(brain: Brain, path: Path) -> Array:
    """Rows of inputs. For the six gates, a line may begin with a gate's name, as in `xor 1 0`."""
    text = files.read_text(path)
    if brain.knows_gates:
        named = re.compile(rf'^([ \t|"]*)({"|".join(GATE_NAMES)})\b', re.IGNORECASE | re.MULTILINE)
        if named.search(text) and (
            odd := re.search(r"(?m)^[ \t]*([A-Za-z]+)[ \t,;]+[01]", named.sub("", text))
        ):
            line = odd.string.count("\n", 0, odd.start()) + 1
            raise error_at(str(path), line, f"'{odd[1]}' is not a gate: {', '.join(GATE_NAMES)}.")
        text = named.sub(lambda match: f"{match[1]}{gate_named(match[2]).opcode:03b}", text)
    return read_rows(text, str(path), brain.table.input_names)


def untaught_count(brain: Brain, rows: Array) -> int:
    """How many of `rows` the brain was not trained on. Measurements are expected to be new."""
    if not brain.table.is_logic:
        return 0
    taught = np.isin(to_numbers(rows == 1), to_numbers(brain.table.inputs[brain.taught]))
    return int(np.count_nonzero(~(taught & is_bit(rows).all(axis=1))))


def answers_csv(brain: Brain, rows: Array, outputs: Array) -> str:
    table = brain.table
    if table.classes:
        answers = class_cells(table, outputs)
    else:
        answers = bit_text(to_answers(outputs, classes=False), separator=",")
    inputs = bit_text(rows, separator=",") if is_bit(rows).all() else _number_text(rows)
    titles = ["class"] if table.classes else table.output_names
    header = [*table.input_names, *titles, *(f"{name} raw" for name in table.output_names)]
    lines = map(",".join, zip(inputs, answers, _number_text(outputs.round(6))))
    return csv_text([header]) + "\n".join(lines) + "\n"


def _number_text(rows: Array) -> list[str]:
    """A JSON encoder writes numbers many times faster than a loop of format calls."""
    return msgspec.json.encode(rows.tolist())[2:-2].decode().split("],[")
