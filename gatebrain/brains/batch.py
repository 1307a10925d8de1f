"""Asking a brain a whole file of questions. Each column is read as the input that it is for."""

import re
from pathlib import Path

import numpy as np

from gatebrain.brains.brain import Brain
from gatebrain.brains.score import to_answers
from gatebrain.errors import GatebrainError, error_at, shortened
from gatebrain.tables.cubes import DASH
from gatebrain.tables.gates import GATE_NAMES, gate_named
from gatebrain.tables.reader import opening
from gatebrain.tables.reader.kinds import Column, columns_in
from gatebrain.tables.reader.words import GAPS
from gatebrain.tables.spreadsheet import csv_text
from gatebrain.tables.table import Array, InputField, Table, bit_text, fold, is_bit, to_numbers
from gatebrain.tables.writing import class_cells, input_cells, number_cells


def read_questions(brain: Brain, path: Path) -> Array:
    """Rows of inputs. For the six gates, a line may begin with a gate's name, as in `xor 1 0`."""
    table = brain.table
    text = None if opening.is_workbook(path) else opening.read_text(path)
    if text is not None and brain.knows_gates:
        text = _with_opcodes(text, path)
    known = {fold(word) for words in table.categories.values() for word in words}
    sheet = opening.chosen_sheet(opening.grids_of(path, text), str(path), None, known)
    columns = [
        column
        for column in columns_in(sheet)
        if column.kind != "bar" and (column.title or column.kind != "gap")
    ]
    sources = _by_name(table, columns) or _by_position(table, columns, path)
    arrays = [_values(table, field, *source) for field, source in zip(table.fields, sources)]
    return np.hstack(arrays)


def _with_opcodes(text: str, path: Path) -> str:
    named = re.compile(rf'^([ \t|"]*)({"|".join(GATE_NAMES)})\b', re.IGNORECASE | re.MULTILINE)
    odd = re.search(r"(?m)^[ \t]*([A-Za-z]+)[ \t,;]+[01]", named.sub("", text))
    if odd and named.search(text):
        line = odd.string.count("\n", 0, odd.start()) + 1
        raise error_at(str(path), line, f"'{odd[1]}' is not a gate: {', '.join(GATE_NAMES)}.")
    return named.sub(lambda match: f"{match[1]}{gate_named(match[2]).opcode:03b}", text)


Source = tuple[Column, int | None]  # a column and, if it is a string of bits, which of them


def _by_name(table: Table, columns: list[Column]) -> list[Source] | None:
    wanted = [fold(field.name) for field in table.fields]
    found: dict[str, Source] = {}
    for column in columns:
        if fold(column.title) in wanted and not column.declared_width:
            found[fold(column.title)] = column, None
        elif column.kind == "bits" and any(
            name.startswith(f"{fold(column.stem)}[") for name in wanted
        ):
            found |= {fold(name): (column, bit) for bit, name in enumerate(column.names)}
    if len(set(wanted)) == len(wanted) and found.keys() >= set(wanted):
        return [found[name] for name in wanted]
    return None


def _by_position(table: Table, columns: list[Column], path: Path) -> list[Source]:
    sources: list[Source] = [(column, None) for column in columns]
    if len(columns) < len(table.fields) and all(column.kind == "bits" for column in columns):
        sources = [(column, bit) for column in columns for bit in range(len(column.names))]
    wanted = [fold(field.name) for field in table.fields]
    given = [fold(column.title) for column, _ in sources]
    is_misplaced = any(title in wanted and title != name for title, name in zip(given, wanted))
    if len(sources) != len(wanted) or is_misplaced:
        names = shortened(", ".join(field.name for field in table.fields), 200)
        raise GatebrainError(
            f"{path}: its {len(sources)} columns are not the brain's inputs ({names})."
        )
    return sources


def _values(table: Table, field: InputField, column: Column, bit: int | None) -> Array:
    """(rows, 1), or for a category a 0 or 1 for each of its words."""
    if field.words:
        words = list(map(fold, field.words))
        if any(strange := [fold(text) not in words for text in column.texts]):
            raise column.error(
                strange, f"is no {field.name}: {shortened(', '.join(field.words), 200)}."
            )
        places = np.array([words.index(fold(text)) for text in column.texts])
        return np.asarray(places[column.cells.codes, None] == np.arange(len(words)))
    if bit is None and (not table.bit_columns[field.start] or column.kind != "bits"):
        column.kind = "numbers"
    if column.gaps.any():
        raise column.error([text in GAPS | {"-"} for text in column.texts], "needs a value.")
    if column.kind == "numbers":
        return column.numbers[:, None]
    if bit is None and len(column.names) > 1:
        raise column.error([True] * len(column.texts), f"is not one bit, as {field.name} is.")
    if (column.bits == DASH).any():
        dashes = ["x" in bits for bits in column.bit_strings]
        raise column.error(dashes, "is a don't-care, and a question needs 0 or 1.")
    return column.bits[:, [bit or 0]]


def untaught_count(brain: Brain, rows: Array) -> int:
    """How many of `rows` the brain was not trained on. Measurements are expected to be new."""
    if not brain.table.is_logic:
        return 0
    taught = np.isin(to_numbers(rows == 1), to_numbers(brain.table.inputs[brain.taught]))
    return int(np.count_nonzero(~(taught & is_bit(rows).all(axis=1))))


def answers_csv(brain: Brain, rows: Array, outputs: Array) -> str:
    table = brain.table
    header, parts = [field.name for field in table.fields], [input_cells(table, rows)]
    if table.quantities:
        header += table.output_names
        parts.append(number_cells(outputs))
    else:
        if table.classes:
            header.append("class")
            parts.append(class_cells(table, outputs))
        else:
            header += table.output_names
            parts.append(bit_text(to_answers(outputs, classes=False), separator=","))
        header += [f"{name} raw" for name in table.output_names]
        parts.append(number_cells(outputs.round(6)))
    return csv_text([header]) + "\n".join(map(",".join, zip(*parts))) + "\n"
