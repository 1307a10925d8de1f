"""A table: inputs, and the outputs wanted for them."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from gatebrain.errors import GatebrainError, counted, printable, quoted
from gatebrain.recipe import TableSource

Array = NDArray[Any]

MAX_ROWS = 2**20
MAX_INPUTS = 64
MAX_OUTPUTS = 256
MAX_TARGETS = 2**25  # rows × outputs: keeps training within 2 GB
MAX_NUMBER = 1e30


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """`inputs` is (rows, inputs): bits, or any numbers. `targets` is (rows, outputs).

    A target is 0, 1, or NaN for "don't care". With `classes`, each output stands for one class,
    and each row has a single 1.
    """

    name: str
    input_names: tuple[str, ...]
    output_names: tuple[str, ...]
    inputs: Array
    targets: Array
    classes: bool = False
    notes: tuple[str, ...] = ()  # choices made while reading it
    source: TableSource | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", printable(self.name))
        for field in ("input_names", "output_names"):
            object.__setattr__(self, field, tuple(map(printable, getattr(self, field))))
        object.__setattr__(self, "inputs", own_copy(self.inputs))
        object.__setattr__(self, "targets", own_copy(self.targets, np.float32))
        if problem := self._problem():
            raise GatebrainError(f"{self.name}: {problem}")

    def _problem(self) -> str | None:
        rows, inputs, outputs = len(self.inputs), len(self.input_names), len(self.output_names)
        check_size(self.name, rows, inputs, outputs)
        if (self.inputs.shape, self.targets.shape) != ((rows, inputs), (rows, outputs)):
            return "the rows do not match the column names."
        if not (rows and inputs and outputs):
            return "a table needs at least one input, one output and one row."
        for names in (self.input_names, self.output_names):
            if len(set(names)) < len(names):
                return f"two columns are named {quoted(Counter(names).most_common(1)[0][0])}."
        if not -MAX_NUMBER <= self.inputs.min() <= self.inputs.max() <= MAX_NUMBER:
            return f"inputs must be numbers within ±{MAX_NUMBER:g}."
        if not (is_bit(self.targets) | np.isnan(self.targets)).all():
            return "targets must be 0, 1 or don't-care."
        if self.classes and not (self.targets.sum(axis=1) == 1).all():
            return "each row must have exactly one class."
        return None

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickled or copied table is built anew, so that its arrays are read-only too."""
        return Table, tuple(getattr(self, field.name) for field in fields(self))

    def __len__(self) -> int:
        return len(self.inputs)

    def __repr__(self) -> str:
        return f"Table({self.name!r}: {self.size})"

    @property
    def size(self) -> str:
        outputs = len(self.output_names)
        wanted = f"{outputs} classes" if self.classes else counted(outputs, "output")
        return f"{counted(len(self.input_names), 'input')}, {wanted}, {counted(len(self), 'row')}"

    @cached_property
    def bit_columns(self) -> Array:
        """For each input, whether it holds only bits."""
        return frozen(is_bit(self.inputs).all(axis=0))

    @cached_property
    def is_logic(self) -> bool:
        """Whether all inputs are bits, so that the table can be learned exactly."""
        return bool(self.bit_columns.all())

    @cached_property
    def specified(self) -> Array:
        """For each row, whether it asks for anything: some output is not a don't-care."""
        return frozen(~np.isnan(self.targets).all(axis=1))

    def taught(self, held_out: Array) -> Array:
        """For each row, whether it is trained on when the rows `held_out` are not."""
        taught = self.specified.copy()
        taught[held_out] = False
        return taught

    def find(self, row: Sequence[float] | Array) -> int | None:
        """The index of the row with these inputs."""
        matches = np.flatnonzero(self.inputs[:, 0] == row[0])
        matches = matches[(self.inputs[matches] == np.asarray(row)).all(axis=1)]
        return int(matches[0]) if len(matches) else None


def frozen(array: Any) -> Array:
    """Make a new array read-only, so that whatever is worked out from it cannot go stale."""
    result = np.asarray(array)
    result.flags.writeable = False
    return result


def own_copy(values: ArrayLike, dtype: DTypeLike | None = None) -> Array:
    """A read-only array that the caller cannot change through its own. One that is, is shared."""
    array = np.asarray(values, dtype)
    if array.flags.owndata and not array.flags.writeable:
        return array
    return frozen(array.copy())


def is_bit(values: Array) -> Array:
    return np.asarray((values == 0) | (values == 1))


def check_size(name: str, rows: int = 0, inputs: int = 0, outputs: int = 0) -> None:
    for count, limit, noun in (
        (inputs, MAX_INPUTS, "inputs"),
        (outputs, MAX_OUTPUTS, "outputs"),
        (rows, MAX_ROWS, "rows"),
    ):
        if count > limit:
            raise GatebrainError(f"{name}: {count:,} {noun} is past the limit of {limit:,} {noun}.")
    if rows * outputs > MAX_TARGETS:
        raise GatebrainError(
            f"{name}: {rows:,} rows × {outputs} outputs is past the limit of {MAX_TARGETS:,}."
        )


def _bytes_for(bits: int) -> int:
    return next(size for size in (1, 2, 4, 8) if bits <= 8 * size)


def to_bits(numbers: Array, width: int) -> Array:
    """Each number as a row of `width` bits, most significant first."""
    size = _bytes_for(width)
    octets = np.asarray(numbers).astype(f">u{size}").view(np.uint8)
    return np.unpackbits(octets).reshape(-1, 8 * size)[:, -width:]


def to_numbers(bits: Array) -> Array:
    """Each row of up to 64 bits as a number: the inverse of `to_bits`."""
    size = _bytes_for(bits.shape[1])
    padded = np.zeros((len(bits), 8 * size), np.uint8)
    padded[:, 8 * size - bits.shape[1] :] = bits
    return np.packbits(padded.ravel()).view(f">u{size}").astype(np.uint64)


def every_row(inputs: int) -> Array:
    """All combinations of `inputs` bits, in counting order."""
    return to_bits(np.arange(2**inputs), inputs).astype(np.float32)


def fold(name: str) -> str:
    """A name as it is compared: without regard to case, spacing or how accents are stored."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def numbered(prefix: str, count: int) -> tuple[str, ...]:
    return (prefix,) if count == 1 else tuple(f"{prefix}{n + 1}" for n in range(count))


def bit_text(rows: Array, dont_care: str = "-", separator: str = "") -> list[str]:
    """Rows of 0, 1 and NaN as strings such as "01-"."""
    if not len(rows):
        return []
    step = 1 + len(separator)
    width = rows.shape[1] * step - len(separator)
    characters = np.full((len(rows), width + 1), ord(separator or " "), np.uint8)
    characters[:, :width:step] = (rows == 1).view(np.uint8) + np.uint8(ord("0"))
    characters[:, :width:step][np.isnan(rows)] = ord(dont_care)
    characters[:, width] = ord("\n")
    return characters.tobytes().decode().splitlines()
