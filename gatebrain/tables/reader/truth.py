"""Finding where the inputs of a truth table end, from its bits alone."""

from contextlib import suppress

import numpy as np

from gatebrain.errors import GatebrainError
from gatebrain.tables.cubes import DASH, Contradiction, Coverage, Cubes
from gatebrain.tables.reader import naming
from gatebrain.tables.reader.kinds import Column
from gatebrain.tables.reader.naming import is_named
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
        constant = [column for column in outputs if len(set(column.bit_strings)) == 1]
        if len(outputs) > 1 and not all(is_named(c, naming.FORMULA) for c in constant):
            return []
        # In a priority encoder, the last input can look like an output with don't-cares.
        if len(outputs) > 1 and _has_dashes(inputs[-1:]) and _has_dashes(outputs[:1]):
            return []
        return outputs
    return []


def _check(inputs: list[Column], outputs: list[Column]) -> Coverage:
    coverage, wanted = _coverage(inputs, outputs), bits_of(outputs)
    coverage.agreed(wanted == 1, wanted == 0)
    return coverage


def stand_alone(columns: list[Column]) -> bool:
    """Whether these columns make a truth table without any other."""
    bits = [column for column in columns if column.kind == "bits"]
    with suppress(GatebrainError):
        return len(bits) > 1 and (is_complete(bits) or bool(_check(bits[:-1], bits[-1:])))
    return False


def readings(columns: list[Column]) -> list[list[Column]]:
    """The ways to choose the outputs, the likeliest first. Just one means that it is sure."""
    last = columns[-1:]
    for index, column in enumerate(columns[1:], 1):
        if is_named(column, naming.PIN_OUTPUT):
            return [columns[index:]]
    if len(columns) == 2 or _width(columns[:-1]) > MAX_INPUTS:
        return [last]
    leading = [columns[:n] for n in range(1, len(columns) - 1) if _counts_in_order(columns[n:])]
    try:
        is_sure = _covers_most(_check(columns[:-1], last))
    except Contradiction:
        named = [[column] for column in columns if is_named(column, naming.TARGET)]
        return (leading or named or [last])[:1]
    except GatebrainError:  # too many rows, so the outputs' don't-cares were taken for inputs
        is_sure = False
    if is_sure and not leading and not _has_dashes(columns[:-1]):
        return [last]

    full, partial = _several_outputs(columns)
    # Don't-cares in an output can make it look like an input that covers its rows.
    if is_sure and not leading and not any(_has_dashes(outputs[:-1]) for outputs in full):
        return [last]
    like_outputs = [column for column in columns if is_named(column, naming.GATE_OUTPUT)]
    if like_outputs == last and not (full or leading):
        return [last]
    return [*full, last, *leading[:1], *partial]


def _covers_most(coverage: Coverage) -> bool:
    return bool(2 * len(coverage.keys) > 2**coverage.width)


def _several_outputs(columns: list[Column]) -> tuple[list[list[Column]], list[list[Column]]]:
    """Runs of last columns that could be the outputs, by whether the rest cover most rows."""
    full: list[list[Column]] = []
    partial: list[list[Column]] = []
    for split in range(len(columns) - 2, 0, -1):
        try:
            coverage = _check(columns[:split], columns[split:])
        except Contradiction:
            break  # fewer inputs can only contradict each other more
        except GatebrainError:
            continue
        (full if _covers_most(coverage) else partial).append(columns[split:])
    return full, partial
