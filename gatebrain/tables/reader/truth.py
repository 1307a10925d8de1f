"""Finding where the inputs of a truth table end, from its bits alone."""

import numpy as np

from gatebrain.errors import GatebrainError
from gatebrain.tables.cubes import DASH, Contradiction, Coverage, Cubes
from gatebrain.tables.reader.kinds import Column
from gatebrain.tables.table import MAX_INPUTS, Array, to_numbers


def bits_of(columns: list[Column]) -> Array:
    return np.vstack([column.bits.T for column in columns]).T  # much quicker than hstack


def _width(columns: list[Column]) -> int:
    return sum(len(column.bit_strings[0]) for column in columns)


def _coverage(inputs: list[Column], outputs: list[Column]) -> Coverage:
    sheet = inputs[0].sheet
    names = [name or f"column {c.number}" for c in outputs for name in c.names]
    return Coverage(Cubes(sheet.source, sheet.lines, bits_of(inputs), names))


def is_complete(columns: list[Column]) -> bool:
    """Whether the rows hold every combination of these bits, each just once."""
    if any(column.kind != "bits" for column in columns) or not 0 < _width(columns) <= 20:
        return False
    covered = len(columns[0].sheet.lines)
    if _has_dashes(columns):
        covered = np.exp2(np.count_nonzero(bits_of(columns) == DASH, axis=1)).sum()
    return covered == 2 ** _width(columns) and _coverage(columns, []).is_complete


def _has_dashes(columns: list[Column]) -> bool:
    return any("x" in bits for column in columns for bits in column.bit_strings)


def _counts_in_order(columns: list[Column]) -> bool:
    """Up or down, with either end changing fastest, or in Gray code. Don't-cares have no order."""
    if not is_complete(columns):
        return False
    if _has_dashes(columns):
        return True
    bits = bits_of(columns)
    up = np.arange(len(bits), dtype=np.uint64)
    counts = [to_numbers(bits), to_numbers(bits[:, ::-1])]
    is_counting = any(np.array_equal(count, order) for count in counts for order in (up, up[::-1]))
    return is_counting or (len(bits) > 4 and np.array_equal(counts[0], up ^ (up >> np.uint64(1))))


def outputs_after_counting(columns: list[Column]) -> list[Column]:
    """If the leading columns count through all their combinations, the rest are the outputs."""
    rows = len(columns[0].sheet.lines) if columns else 0
    for split in range(1, len(columns)):
        inputs, outputs = columns[:split], columns[split:]
        if 2 ** _width(inputs) < rows or not _counts_in_order(inputs):
            continue
        # A constant column may be an input of which only half the table is listed.
        if len(outputs) > 1 and any(len(set(column.bit_strings)) == 1 for column in outputs):
            return []
        # In a priority encoder, the last input can look like an output with don't-cares.
        if len(outputs) > 1 and _has_dashes(inputs[-1:]) and _has_dashes(outputs[:1]):
            return []
        return outputs
    return []


def possible_outputs(columns: list[Column]) -> list[list[Column]]:
    """Each run of last columns that follows from the rest, and any before columns that count.

    If there is none it is the last column, whose contradiction will then be reported.
    """
    found: list[list[Column]] = []
    for split in range(len(columns) - 1, 0, -1):
        inputs, outputs = columns[:split], columns[split:]
        if _width(inputs) > MAX_INPUTS:
            continue
        try:
            coverage, wanted = _coverage(inputs, outputs), bits_of(outputs)
            coverage.agreed(wanted == 1, wanted == 0)
        except Contradiction:
            break  # fewer inputs can only contradict each other more
        except GatebrainError:
            continue  # too many rows: the outputs' don't-cares were taken for inputs
        found.insert(0, outputs)
        if len(coverage.keys) > 2 ** _width(inputs[:-1]) and not _has_dashes(inputs):
            break  # fewer inputs could not tell this many rows apart
    splits = range(1, len(columns) - 1)
    found += [columns[:split] for split in splits if _counts_in_order(columns[split:])][:1]
    return found or [columns[-1:]]


def after_key(columns: list[Column]) -> list[list[Column]]:
    """The several outputs of a state table: all that follows the columns which tell rows apart."""
    if not all(column.kind != "numbers" or column.could_be_classes for column in columns):
        return []
    keys = np.zeros(len(columns[0].sheet.lines), np.int64)
    found = []
    for split, column in enumerate(columns[:-2], 1):
        pairs = keys * len(column.texts) + column.cells.codes
        distinct, keys = np.unique(pairs, return_inverse=True)
        if len(distinct) == len(keys):
            found.append(columns[split:])
    return found
