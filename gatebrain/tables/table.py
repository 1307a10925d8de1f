"""A table: inputs, and the outputs wanted for them."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from gatebrain.errors import GatebrainError, counted, printable, quoted
from gatebrain.hooks import ShownAsHtml
from gatebrain.recipe import TableSource

Array = NDArray[Any]

MAX_ROWS = 2**20
MAX_INPUTS = 64
MAX_SPREAD_INPUTS = 1024  # once each category is spread into an input for each of its words
MAX_OUTPUTS = 256
MAX_COLUMNS = 2 * (MAX_INPUTS + MAX_OUTPUTS)  # of a file
MAX_TARGETS = 2**25  # rows × outputs: keeps training within 2 GB
MAX_NUMBER = 1e30
HOW_TO_CHOOSE = "To learn another column, name it with --outputs."


class DataFrame(Protocol):
    """As much of a pandas or Polars DataFrame as is used, so that neither need be installed."""

    @property
    def columns(self) -> Any: ...

    def __getitem__(self, name: Any, /) -> Any: ...


class FileColumn(NamedTuple):
    """How one column of a table's file was read."""

    name: str  # as --outputs and --ignore take it
    kind: str  # "bits", "numbers", "categories" or "labels"
    role: str  # "input", "output" or "left out"


class InputField(NamedTuple):
    """One thing that a question gives: a bit, a number, or one of some `words`."""

    name: str
    start: int  # its first column of `Table.inputs`
    words: tuple[str, ...] = ()

    @property
    def columns(self) -> slice:
        return slice(self.start, self.start + max(1, len(self.words)))


@dataclass(frozen=True, eq=False, repr=False)
class Table(ShownAsHtml):
    """Rows of inputs, with the outputs that are wanted for them.

    `inputs` is (rows, inputs): bits, or any numbers. `targets` is (rows, outputs).

    A target is 0, 1, or NaN for "don't care". With `classes`, each output stands for one class,
    and each row has a single 1. With `quantities`, the targets are any numbers.

    A category, such as site, has an input for each of its words: `site=north` is 1 or 0.
    """

    name: str
    input_names: tuple[str, ...]
    output_names: tuple[str, ...]
    inputs: Array
    targets: Array
    classes: bool = False
    notes: tuple[str, ...] = ()  # choices made while reading it
    source: TableSource | None = None
    quantities: bool = False
    categories: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # each one's words
    observed: bool = False  # its rows of bits were observed, so they may repeat and contradict
    columns: tuple[FileColumn, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", printable(self.name))
        for side in ("input_names", "output_names"):
            object.__setattr__(self, side, tuple(map(printable, getattr(self, side))))
        categories = {printable(k): tuple(map(printable, v)) for k, v in self.categories.items()}
        object.__setattr__(self, "categories", categories)
        object.__setattr__(self, "inputs", own_copy(self.inputs))
        precision = np.float64 if self.quantities else np.float32
        object.__setattr__(self, "targets", own_copy(self.targets, precision))
        if problem := self._problem():
            raise GatebrainError(f"{self.name}: {problem}")

    def _problem(self) -> str | None:
        rows, inputs, outputs = len(self.inputs), len(self.input_names), len(self.output_names)
        check_size(self.name, rows, len(self.fields), outputs, spread=inputs)
        if (self.inputs.shape, self.targets.shape) != ((rows, inputs), (rows, outputs)):
            return "the rows do not match the column names."
        if not (rows and inputs and outputs):
            return "a table needs at least one input, one output and one row."
        for names in (self.input_names, self.output_names):
            if len(set(names)) < len(names):
                return f"two columns are named {quoted(Counter(names).most_common(1)[0][0])}."
        if not -MAX_NUMBER <= self.inputs.min() <= self.inputs.max() <= MAX_NUMBER:
            return f"inputs must be numbers within ±{MAX_NUMBER:g}."
        spread = [field for field in self.fields if field.words]
        if len(spread) != len(self.categories) or not all(
            is_bit(self.inputs[:, f.columns]).all()
            and (self.inputs[:, f.columns].sum(axis=1) == 1).all()
            for f in spread
        ):
            return "a category needs an input for each of its words, and a 1 in just one of them."
        if self.quantities:
            if self.classes or not (np.abs(self.targets) <= MAX_NUMBER).all():
                return f"quantities must be numbers within ±{MAX_NUMBER:g}, and not classes."
        elif not (is_bit(self.targets) | np.isnan(self.targets)).all():
            return "targets must be 0, 1 or don't-care."
        if self.classes and not (self.targets.sum(axis=1) == 1).all():
            return "each row must have exactly one class."
        return None

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickled or copied table is built anew, so that its arrays are read-only too."""
        return Table, tuple(getattr(self, part.name) for part in fields(self))

    def __len__(self) -> int:
        return len(self.inputs)

    def __repr__(self) -> str:
        return f"Table({self.name!r}: {self.size})"

    @property
    def size(self) -> str:
        outputs = len(self.output_names)
        wanted = f"{outputs} classes" if self.classes else counted(outputs, "output")
        return f"{counted(len(self.fields), 'input')}, {wanted}, {counted(len(self), 'row')}"

    @cached_property
    def fields(self) -> tuple[InputField, ...]:
        """The inputs as users give them, with each category as one."""
        spread = {
            tuple(one_hot_names(name, words)): name
            for name, words in self.categories.items()
            if words
        }
        starts = {names[0]: names for names in spread}
        found, start = [], 0
        while start < len(self.input_names):
            names = starts.get(self.input_names[start], ())
            if names and self.input_names[start : start + len(names)] == names:
                found.append(InputField(spread[names], start, self.categories[spread[names]]))
            else:
                found.append(InputField(self.input_names[start], start))
            start = found[-1].columns.stop
        return tuple(found)

    def cells(self, row: Sequence[float] | Array) -> list[float | str]:
        """A row of inputs as users give it: a number or a word for each field."""
        return [
            f.words[int(np.argmax(row[f.columns]))] if f.words else float(row[f.start])
            for f in self.fields
        ]

    @cached_property
    def bit_columns(self) -> Array:
        """For each input, whether it holds only bits."""
        return frozen(is_bit(self.inputs).all(axis=0))

    @cached_property
    def is_logic(self) -> bool:
        """Whether it is a truth table, which can be learned exactly. Otherwise it is a data set."""
        is_data_set = self.quantities or self.categories or self.observed
        return not is_data_set and bool(self.bit_columns.all())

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


def one_hot_names(category: str, words: Sequence[str]) -> list[str]:
    return [f"{category}={word}" for word in words]


def check_size(
    name: str, rows: int = 0, inputs: int = 0, outputs: int = 0, spread: int = 0
) -> None:
    for count, limit, noun in (
        (inputs, MAX_INPUTS, "inputs"),
        (spread, MAX_SPREAD_INPUTS, "words and inputs"),
        (outputs, MAX_OUTPUTS, "outputs"),
        (rows, MAX_ROWS, "rows"),
    ):
        if count > limit:
            raise GatebrainError(f"{name}: {count:,} {noun} is past the limit of {limit:,} {noun}.")
    if rows * spread > MAX_ROWS * MAX_INPUTS:
        raise GatebrainError(
            f"{name}: {rows:,} rows × {spread} words and inputs is past the limit of "
            f"{MAX_ROWS * MAX_INPUTS:,}."
        )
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
