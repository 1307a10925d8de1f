"""Tables in rows and columns: CSV, TSV, Markdown, Logisim, Digital and Logic Friday."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from gatebrain.errors import AmbiguousTable, GatebrainError, error_at, quoted, shortened, unknown
from gatebrain.tables.columns import Column, ColumnReader
from gatebrain.tables.cubes import DASH, Contradiction, Coverage, Cubes, with_dont_cares
from gatebrain.tables.layout import find_layout
from gatebrain.tables.logisim import without_unlisted
from gatebrain.tables.spreadsheet import unmarked
from gatebrain.tables.table import MAX_OUTPUTS, Array, Table, check_size, fold, numbered

UNLISTED = {
    "zero": "they are 0, and lines combine by OR (as Digital and Logic Friday mean it)",
    "skip": "they do not matter, and each line stands as typed",
}
_ROW_LABEL = re.compile(r"#|id|index|row|no\.?|unnamed: 0", re.IGNORECASE)


def read_grid(
    text: str, source: str, name: str, outputs: int | str | None = None, unlisted: str | None = None
) -> Table:
    return _Grid(text, source, has_outputs=True).table(name, outputs, unlisted)


def read_rows(text: str, source: str, input_names: Sequence[str]) -> Array:
    """Rows of inputs to put to a brain, in the file's order. Named columns are matched by name."""
    return _Grid(text, source, has_outputs=False).rows(input_names)


class _Grid:
    """A file's columns, on their way to being a table."""

    def __init__(self, text: str, source: str, has_outputs: bool) -> None:
        self.source = source
        self.layout = find_layout(without_unlisted(text), source, has_outputs)
        self.reader = ColumnReader(self.layout, source)
        self.notes: list[str] = []
        self.columns: list[Column] = []
        self.dividers: dict[str, list[int]] = {"bar": [], "gap": []}  # columns left of each
        for column in self.reader.columns():
            if column.kind == "gap" and column.title:
                raise GatebrainError(f"{source}: the column {quoted(column.title)} is empty.")
            if column.kind in self.dividers:
                self.dividers[column.kind].append(len(self.columns))
            elif self._is_remarks(column):
                title = quoted(column.title or column.cells[0])
                self.notes.append(f"The column {title} holds remarks, so it is left out.")
            elif self.columns or not has_outputs or not self._numbers_the_rows(column):
                self.columns.append(column)
        self._refuse_slips()

    def _is_remarks(self, column: Column) -> bool:
        """Words cannot be classes if they never vary, or if they follow other outputs."""
        if column.kind != "words":
            return False
        dividers = self.dividers["bar"] or self.dividers["gap"]
        after_outputs = bool(dividers) and 0 < dividers[-1] < len(self.columns)
        return after_outputs or (len(column.cells) > 1 and len(set(column.cells)) == 1)

    def _numbers_the_rows(self, column: Column) -> bool:
        if column.kind != "numbers" or len(self.layout.columns) < 3 or len(column.cells) < 4:
            return False
        values = column.values[:, 0]
        if not (values[0] in (0, 1) and (np.diff(values) == 1).all()):
            return False
        rest_are_bits = all(set(cells) <= set("01xX-|") for cells in self.layout.columns[1:])
        unnamed = self.layout.header is not None and not column.title
        if skip := bool(rest_are_bits or unnamed or _ROW_LABEL.fullmatch(column.title)):
            self.notes.append("The first column only numbers the rows, so it is left out.")
        return skip

    def _refuse_slips(self) -> None:
        """A lone 2 in a table of bits is a slip of the finger, not a column of measurements."""
        numeric = [column for column in self.columns if column.kind == "numbers"]
        if len(numeric) == 1 and len(self.columns) > 1 and "." not in numeric[0].cells[0]:
            cells = numeric[0].cells
            strays = [cell for cell in cells if not re.fullmatch(r"\s*[01]+\s*", cell)]
            if 0 < len(strays) <= max(1, len(cells) // 20) < len(cells):
                raise self.reader.error(cells, strays[0], "is not a bit, though the rest are.")

    def table(self, name: str, outputs: int | str | None, unlisted: str | None) -> Table:
        if len(self.columns) < 2:
            raise GatebrainError(f"{self.source}: a table needs an input and an output column.")
        left, right, by_gap = self._sides(outputs)
        input_names = _names(left, "in")
        check_size(self.source, inputs=len(input_names))
        inputs = self._values(left)
        classes = len(right) == 1 and right[0].kind != "bits"
        if classes:
            output_names, wanted = self._classes(right[0])
        else:
            output_names, wanted = _names(right, "out"), self._bits(right)

        if all(column.kind == "bits" for column in left):
            cubes = Cubes(self.source, self.layout.lines, inputs, output_names)
            if classes and unlisted == "zero":
                raise GatebrainError(f"{self.source}: a row of classes cannot be all zero.")
            inputs, targets = self._expand(cubes, wanted, unlisted, by_gap and not classes)
        else:
            self._refuse_dont_cares(left, "cannot be used beside columns of numbers.")
            targets = with_dont_cares(wanted, wanted == DASH)
        if np.isnan(targets).all():
            raise GatebrainError(f"{self.source}: every output is a don't-care.")
        return Table(name, input_names, output_names, inputs, targets, classes, tuple(self.notes))

    def rows(self, input_names: Sequence[str]) -> Array:
        columns = self.columns
        given = [fold(name) for column in columns for name in column.names or [column.title]]
        wanted = list(map(fold, input_names))
        if set(wanted) <= set(given) and len(set(wanted)) == len(wanted):
            columns = [column for column in columns if set(map(fold, column.names)) & set(wanted)]
            given = [fold(name) for column in columns for name in column.names]
            order: list[int] | slice = [given.index(name) for name in wanted]
        elif len(given) != len(wanted) or any(
            n in wanted and n != w for n, w in zip(given, wanted)
        ):
            raise GatebrainError(
                f"{self.source}: its {len(given)} columns are not the brain's {len(wanted)} "
                f"inputs ({shortened(', '.join(input_names), 200)})."
            )
        else:
            order = slice(None)
        self._refuse_dont_cares(columns, "is a don't-care, and a question needs 0 or 1.")
        return self._values(columns)[:, order]

    def _sides(self, outputs: int | str | None) -> tuple[list[Column], list[Column], bool]:
        """The input columns, the output columns, and whether an empty column parts them."""
        columns = self.columns
        kind = "bar" if self.dividers["bar"] else "gap"
        places = sorted({place for place in self.dividers[kind] if 0 < place < len(columns)})
        by_gap = kind == "gap" and bool(places)
        if outputs is None and len(places) > 1:
            readings = {str(len(columns) - place): self._reading(place) for place in places}
            question = f"{self.source} has several dividing columns. Which outputs does it have?"
            raise AmbiguousTable(question, "outputs", readings)
        words = [column for column in columns if column.kind == "words"]
        if outputs is None and not places and len(words) == 1:  # classes, wherever they stand
            return [column for column in columns if column is not words[0]], words, False
        if outputs is None:
            split = places[0] if places else self._guess_split()
        elif re.fullmatch(r"\s*-?[0-9]{1,9}\s*", str(outputs)):
            split = len(columns) - int(outputs)
        else:
            chosen = list(dict.fromkeys(map(self._column_named, str(outputs).split(","))))
            rest = [index for index in range(len(columns)) if index not in chosen]
            columns, split = [columns[index] for index in rest + sorted(chosen)], len(rest)
        if not 0 < split < len(columns):
            raise GatebrainError(
                f"{self.source} has {len(columns)} columns, so --outputs must leave at least one "
                "input and one output."
            )
        return columns[:split], columns[split:], by_gap

    def _column_named(self, name: str) -> int:
        for spelling in (str.strip, fold, lambda text: fold(text.partition("[")[0])):
            found = [n for n, c in enumerate(self.columns) if spelling(c.title) == spelling(name)]
            if len(found) == 1:
                return found[0]
        titles = [column.title for column in self.columns if column.title]
        raise GatebrainError(f"{self.source}: {unknown('column', name.strip(), titles)}")

    def _guess_split(self) -> int:
        last = len(self.columns) - 1
        if last == 1 or any(column.kind != "bits" for column in self.columns):
            return last
        if self._covers_most(last):
            return last
        likely = []
        for split in range(last, 0, -1):
            try:
                cubes = self._cubes(split)
                wanted = self._bits(self.columns[split:])
                Coverage(cubes).agreed(wanted == 1, wanted == 0)
            except Contradiction:
                if split == last:
                    raise
                break  # fewer inputs can only contradict each other more
            except GatebrainError:
                continue
            if split == last or self._covers_most(split):
                likely.append(split)
        if not likely:
            return last
        readings = {str(last + 1 - split): self._reading(split) for split in reversed(likely)}
        question = f"{self.source} does not say where its inputs end. Which outputs does it have?"
        raise AmbiguousTable(question, "outputs", readings)

    def _cubes(self, split: int) -> Cubes:
        names = _names(self.columns[split:], "out")
        return Cubes(self.source, self.layout.lines, self._values(self.columns[:split]), names)

    def _covers_most(self, split: int) -> bool:
        with suppress(GatebrainError):
            coverage = Coverage(self._cubes(split))
            return bool(2 * len(coverage.keys) > 2**coverage.width)
        return False

    def _reading(self, split: int) -> str:
        inputs, outputs = _names(self.columns[:split], "in"), _names(self.columns[split:], "out")
        return f"{shortened(' '.join(inputs))} → {shortened(' '.join(outputs))}"

    def _expand(
        self, cubes: Cubes, wanted: Array, unlisted: str | None, by_gap: bool
    ) -> tuple[Array, Array]:
        coverage = Coverage(cubes, complete=unlisted == "zero")
        on, off = wanted == 1, wanted == 0
        if by_gap and unlisted is None:
            with suppress(Contradiction):
                if coverage.is_complete:
                    return coverage.inputs, self._same_either_way(coverage, wanted)
            question = (
                f"{self.source} has an empty column before its outputs, and rows that are missing "
                "or overlap. What do such rows mean?"
            )
            if not coverage.dashes.any():
                coverage.agreed(on, off)  # plain rows that contradict are no product terms
            raise AmbiguousTable(question, "unlisted", UNLISTED)
        if unlisted != "zero":
            return coverage.inputs, coverage.agreed(on, off)
        if not by_gap:
            targets = coverage.agreed(on, off)
            return coverage.inputs, np.where(coverage.any(wanted <= DASH), targets, 0)
        return coverage.inputs, _combined_by_or(coverage, wanted)

    def _same_either_way(self, coverage: Coverage, wanted: Array) -> Array:
        targets = coverage.agreed(wanted == 1, wanted == 0)
        if not np.array_equal(targets, _combined_by_or(coverage, wanted), equal_nan=True):
            raise Contradiction
        return targets

    def _values(self, columns: list[Column]) -> Array:
        for column in columns:
            if column.kind == "words":
                cause = "is a word. Only the one output column may hold words (see --outputs)."
                raise self.reader.error(column.cells, column.cells[0], cause)
        return np.hstack([column.values for column in columns])

    def _bits(self, columns: list[Column]) -> Array:
        for column in columns:
            if column.kind != "bits":
                cell = next((c for c in column.cells if c.strip() not in "01"), column.cells[0])
                raise self.reader.error(column.cells, cell, "is an output, so it must be a bit.")
        return self._values(columns)

    def _refuse_dont_cares(self, columns: list[Column], cause: str) -> None:
        for column in columns:
            if column.kind == "bits" and (dashes := (column.values == DASH).any(axis=1)).any():
                raise self.reader.error(column.cells, column.cells[dashes.argmax()], cause)

    def _classes(self, column: Column) -> tuple[tuple[str, ...], Array]:
        """One output for each label, in order of first appearance, whatever its letter case."""
        if column.kind == "numbers" and (fractional := column.values[:, 0] % 1 != 0).any():
            cause = "is an output, so it must be a bit or the name of a class."
            raise self.reader.error(column.cells, column.cells[fractional.argmax()], cause)
        label_of = {cell: unmarked(cell.strip()) for cell in dict.fromkeys(column.cells)}
        labels: dict[str, str] = {}
        for label in label_of.values():
            labels.setdefault(fold(label), unicodedata.normalize("NFC", label))
        if not 2 <= len(labels) <= MAX_OUTPUTS:
            cause = f"the outputs name {len(labels):,} classes; there must be 2 to {MAX_OUTPUTS}."
            raise error_at(self.source, self.layout.lines[0], cause)
        check_size(self.source, len(column.cells), outputs=len(labels))
        order = list(labels)
        number = {cell: order.index(fold(label)) for cell, label in label_of.items()}
        one_hot = np.eye(len(labels), dtype=np.uint8)[[number[cell] for cell in column.cells]]
        counts = one_hot.sum(axis=0)
        if counts.min() == 1 and counts.max() > 3:
            lone = quoted(list(labels.values())[counts.argmin()])
            self.notes.append(f"The class {lone} has only one row. Is it misspelt?")
        return tuple(labels.values()), one_hot


def _combined_by_or(coverage: Coverage, wanted: Array) -> Array:
    ones = coverage.any(wanted == 1)
    return with_dont_cares(ones, coverage.any(wanted == DASH) & ~ones)


def _names(columns: list[Column], prefix: str) -> tuple[str, ...]:
    names = [name for column in columns for name in column.names or [column.title]]
    taken = Counter(names)
    return tuple(
        name or (spare + "_" * taken[spare])
        for name, spare in zip(names, numbered(prefix, len(names)))
    )
